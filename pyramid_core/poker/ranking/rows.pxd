# Row strengths (K6) for other extensions.
#
# A card is its code: its index in `cards.DECK`, so 4 * (rank - 1) + suit. A strength counts up from 0, the
# worst row of that size, and leaves no gaps. Nothing here checks that codes are in range or distinct.

from libc.stdint cimport uint8_t, uint16_t

cdef enum:
    TOP_STRENGTHS = 13
    MIDDLE_STRENGTHS = 91
    BOTTOM_STRENGTHS = 741

# Indexed by rank - 1 for each card, in any order.
ctypedef struct Strengths:
    uint8_t top[16]
    uint8_t middle[16][16]
    uint16_t bottom[2][16][16][16]  # the first index is 1 for three cards of one suit

cdef Strengths STRENGTHS


cdef inline int top_strength(int a) noexcept nogil:
    return STRENGTHS.top[a >> 2]


cdef inline int middle_strength(int a, int b) noexcept nogil:
    return STRENGTHS.middle[a >> 2][b >> 2]


cdef inline int bottom_strength(int a, int b, int c) noexcept nogil:
    return STRENGTHS.bottom[(((a ^ b) | (a ^ c)) & 3) == 0][a >> 2][b >> 2][c >> 2]
