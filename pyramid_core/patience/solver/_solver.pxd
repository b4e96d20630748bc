# What the hints call. The structs are described in _problem.pxd.

from ._problem cimport Answer, Limits, Objective, Problem

cdef void solve(const Problem* problem, Objective objective, const Limits* limits, Answer* answer) noexcept nogil
