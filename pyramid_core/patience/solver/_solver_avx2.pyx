"""The searches again, which setup.py builds for processors with AVX2. _solver.pyx imports this only on those."""

from cpython.pycapsule cimport PyCapsule_New

include "search.pxi"

SOLVE = PyCapsule_New(<void*>solve_here, "solve", NULL)
