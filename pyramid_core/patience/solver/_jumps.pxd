# The game as jumps: "draw, and redeal if need be, up to a card, and remove it". Any rules, any passes.
#
# Drawing is only ever a way to reach a removal, and going twice round the stock reaches nothing that once
# does not. So jumps can do all that single moves can, and a line is no longer than the cards are many.

from libc.stdint cimport uint8_t, uint16_t

from ._bits cimport Bits, Tally
from ._deal cimport Deal
from ._problem cimport Step

cdef enum:
    # Nine exposed cards, each with 15 partners in all, and a pair or a king for each card of the pile.
    MAX_JUMPS = 9 * 15 + 64

cdef struct State:
    Bits pile        # its cards that remain, less any kings that `first_state` left out
    Tally partners   # as in Deal
    uint16_t shape
    uint8_t cursor   # the pile's cards before this index are in the waste
    uint8_t redeals  # made so far
    Step step        # the jump that led here
    uint8_t fresh    # only ever at the start, since a jump ends in a removal

# Without `keep_kings`, the stock's kings are left out: each is to be removed as it comes up.
cdef State first_state(const Deal* deal, bint keep_kings) noexcept nogil

# Writes the states that are one jump on, nearest first, and returns how many.
cdef int jumps(const Deal* deal, const State* state, State* found) noexcept nogil
