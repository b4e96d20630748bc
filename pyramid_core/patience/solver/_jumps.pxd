# The game as jumps: "draw, and redeal if need be, up to a removal, and make it". Any rules.
#
# Drawing is only ever a way to reach a removal, and once the pile is back in an order that it has been in, going
# on reaches nothing new. So jumps can do all that single moves can, and a line has no more of them than of cards.

from libc.stdint cimport uint32_t

from ._goal cimport Goal
from ._layer cimport Layer, State
from ._orders cimport Orders
from ._removals cimport Turn

cdef struct Jumps:
    Turn turn
    Orders orders

# Readies `jumps` for the goal as it is aimed, and returns the state to start from. `orders` must be all zeros at first.
cdef State first_state(Jumps* jumps, Goal* goal) noexcept nogil

# Offers each state that is one jump on, with `parent` as its parent. Only the first state can be `fresh` (P6).
cdef void expand(Jumps* jumps, const State* state, uint32_t parent, bint fresh, Layer* into) noexcept nogil
