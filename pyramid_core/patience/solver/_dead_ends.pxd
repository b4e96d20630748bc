# Signs in the pile that a state of the general search cannot reach its goal. The open pile sees only the pyramid.

from ._jumps cimport Jumps
from ._layer cimport State

# `shape` is the state's, past its exposed kings, and the open pile must have been asked about it.
cdef bint is_dead_end(const Jumps* jumps, const State* state, int shape) noexcept nogil
