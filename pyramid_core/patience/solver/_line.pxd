# Lines, as Python keeps them: four bytes a move, each a Play. Solutions are pickled so, which fixes the format.

from ._problem cimport Answer, Problem

cdef bytes line_of(const Problem* problem, const Answer* answer)
