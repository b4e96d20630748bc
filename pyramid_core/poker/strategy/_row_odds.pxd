# How strong a row is likely to be, given only its own face-up cards, among players who arrange well.
#
# These are the strategy's first guesses, at a few nanoseconds each. They know nothing of the other rows or of the
# betting: the networks add that.

from libc.stdint cimport uint8_t

from pyramid_core.poker.ranking.rows cimport BOTTOM_STRENGTHS, MIDDLE_STRENGTHS, TOP_STRENGTHS
from pyramid_core.poker.ranking.rows cimport bottom_strength, middle_strength, top_strength
from pyramid_core.poker.strategy._layouts cimport LayoutPolicy

cdef enum:
    # A look is what a row shows: nothing, one rank, or two ranks that are suited or not.
    ONE_CARD_LOOKS = 1 + TOP_STRENGTHS
    LOOKS = ONE_CARD_LOOKS + 2 * MIDDLE_STRENGTHS

ctypedef struct Range:
    const float *below  # the chance of being under each strength; NULL for a row that is all face up
    float standing  # the chance of beating a row that shows nothing
    int typical[3]  # the strengths a sixth, a half and five sixths of the way up


cdef class RowOdds:
    cdef readonly LayoutPolicy layouts
    cdef Range ranges[3][LOOKS]
    cdef float top[TOP_STRENGTHS + 1]
    cdef float middle[ONE_CARD_LOOKS][MIDDLE_STRENGTHS + 1]
    cdef float bottom[LOOKS][BOTTOM_STRENGTHS + 1]


cdef inline int look_of(const uint8_t *cards, int shown) noexcept nogil:
    if shown < 2:
        return 1 + top_strength(cards[0]) if shown else 0
    return ONE_CARD_LOOKS + 2 * middle_strength(cards[0], cards[1]) + ((cards[0] ^ cards[1]) & 3 == 0)


cdef inline int strength_of(const uint8_t *cards, int row) noexcept nogil:
    if row == 2:
        return bottom_strength(cards[0], cards[1], cards[2])
    return middle_strength(cards[0], cards[1]) if row else top_strength(cards[0])


cdef inline float chance_against(const Range *rival, int strength, float on_a_tie) noexcept nogil:
    if rival.below == NULL:
        return on_a_tie if strength == rival.typical[0] else strength > rival.typical[0]
    return rival.below[strength] + on_a_tie * (rival.below[strength + 1] - rival.below[strength])


cdef inline Range range_of(RowOdds odds, int row, const uint8_t *cards, int shown) noexcept nogil:
    if shown <= row:
        return odds.ranges[row][look_of(cards, shown)]
    cdef Range known
    known.below = NULL
    known.typical[0] = known.typical[1] = known.typical[2] = strength_of(cards, row)
    known.standing = chance_against(&odds.ranges[row][0], known.typical[0], 0.5)
    return known
