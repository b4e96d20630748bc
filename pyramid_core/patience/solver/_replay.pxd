# Puts back the draws, redeals and kings that a search's steps leave out.

from libc.stdint cimport uint8_t

from ._problem cimport Answer, Problem

# Where a pile card is taken from. The second and third wastes follow the first.
cdef enum:
    STOCK = 0
    WASTE = 1
    UNDER = 4

# One move. Its cards are named as in a Step. A draw is NO_CARD from the STOCK, and a redeal NO_CARD from the WASTE.
cdef struct Play:
    uint8_t card, card_from, mate, mate_from

# Returns the number of moves in the answer's line, and writes them to `plays` unless that is NULL.
cdef int replay(const Problem* problem, const Answer* answer, Play* plays) noexcept nogil
