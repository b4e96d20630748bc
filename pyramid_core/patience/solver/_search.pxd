# The compiled solver's front door. The structs are described in _problem.pxd.

from ._problem cimport Answer, Limits, Objective, Problem

# Fills in `answer`. `limits` may be NULL. Keeps no state between calls, so any number of threads may be in it.
cdef void solve(const Problem* problem, Objective objective, const Limits* limits, Answer* answer) noexcept nogil
