# The compiled solver's front door. The structs are described in _problem.pxd.

from ._deal cimport Deal
from ._problem cimport Answer, Limits, Objective, Problem

# From a Position whose cards are all known. Raises ValueError at whatever would break the contract of a Problem.
cdef int read_problem(object position, Problem* problem) except -1

# Fills in all of `deal` but its meter and answer, which are zeroed.
cdef void sort_by_rank(Deal* deal, const Problem* problem) noexcept nogil

# Fills in `answer`. `limits` may be NULL. Keeps no state between calls, so any number of threads may be in it.
cdef void solve(const Problem* problem, Objective objective, const Limits* limits, Answer* answer) noexcept nogil
