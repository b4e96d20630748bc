# How a good player lays six, seven or eight cards, fast enough to do for millions of imagined opponents.
#
# Suits matter only on the bottom. So once the bottom is chosen, the best top and middle depend only on the
# ranks that are left, and can be looked up: the best of 1,680 layouts is the best of 56 sums.
# Nothing here checks its arguments.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from pyramid_core.poker.ranking.rows cimport MIDDLE_STRENGTHS, TOP_STRENGTHS

cdef enum:
    MOST_CARDS = 8
    MOST_BOTTOMS = 56

    # Each card has a weight, and the sum of up to five tells what they are. Its low bits are their bag: their
    # ranks, in no order. Above those, three bits for each suit count its cards.
    BAG_BITS = 19
    BAG_MASK = (1 << 19) - 1
    ONE_OF_EACH_SUIT = 0o1111 << 19
    BAGS = 6188

    # A key holds a layout's strengths from the top down, so comparing keys walks K7's chain of ties.
    # Masking off the rows above gives the key for the middle or for the bottom.
    MIDDLE_SHIFT = 10
    TOP_SHIFT = 17
    KEY_BITS = 21

    CERTAINTY = 1 << 15  # the worth of a row that is sure to win

# The worth of some rows, with their key in the low bits. Rows add up, and one maximum finds both.
ctypedef int64_t Layout

# The weight of every subset of one hand's first four cards, and of its others.
ctypedef struct Subsets:
    uint32_t low[16]
    uint32_t high[16]

# The ways to finish a pyramid whose first cards, if any, are known to lie in certain rows.
ctypedef struct Plan:
    int usable  # the subset that is not known to lie above the bottom. A subset has a bit for each position.
    int count
    uint8_t bottoms[MOST_BOTTOMS]  # the subsets that may be the bottom
    Layout upper[BAGS]  # the best top and middle, by the bag of usable cards that the bottom leaves

ctypedef struct Weights:
    uint32_t of_card[52]
    uint16_t bag_number[1 << 19]  # closes the gaps between bags. Those of different sizes may share a number.

cdef Weights WEIGHTS


cdef class LayoutPolicy:
    cdef readonly int deal
    cdef uint16_t upper_worth[TOP_STRENGTHS][MIDDLE_STRENGTHS]
    cdef Layout bottom[2][BAGS]  # the first index is 1 for three cards of one suit
    cdef Plan unconstrained


# `rows` gives the row (0 to 2) of each of the first `known` cards, in a hand of `size`.
cdef void make_plan(
    Plan *plan, LayoutPolicy policy, const uint8_t *cards, const int *rows, int known, int size
) noexcept nogil

cdef Layout upper_layout(LayoutPolicy policy, int top, int left, int right) noexcept nogil

# Puts six of a hand's cards in the places of a layout that they can make. The first `known` keep their `rows`.
cdef void lay_out(
    Layout layout, const uint8_t *cards, const int *rows, int known, int size, uint8_t *laid
) noexcept nogil

# Lays the first cards of a pack in the best way, and returns the layout's key.
cdef int32_t deal_and_lay(LayoutPolicy policy, const uint8_t *pack, uint8_t *laid) noexcept nogil


cdef inline int first_place(int row) noexcept nogil:
    return row * (row + 1) // 2


cdef inline int row_of(int place) noexcept nogil:
    return (place > 0) + (place > 2)


cdef inline void weigh(Subsets *subsets, const uint8_t *cards, int size) noexcept nogil:
    """Each card doubles the subsets: those so far, and the same again with it."""
    cdef uint32_t low, high
    cdef int position, subset
    subsets.low[0] = subsets.high[0] = 0
    for position in range(4):
        low = WEIGHTS.of_card[cards[position]]
        high = WEIGHTS.of_card[cards[position + 4]] if position + 4 < size else 0
        for subset in range(1 << position):
            subsets.low[subset + (1 << position)] = subsets.low[subset] + low
            subsets.high[subset + (1 << position)] = subsets.high[subset] + high


cdef inline uint32_t weight_of(const Subsets *subsets, size_t subset) noexcept nogil:
    return subsets.low[subset & 15] + subsets.high[subset >> 4]


cdef inline size_t bag_of(uint32_t weight) noexcept nogil:
    return WEIGHTS.bag_number[weight & BAG_MASK]


cdef inline Layout bottom_layout(LayoutPolicy policy, uint32_t weight) noexcept nogil:
    # One more of each suit makes four of a suit that has three.
    return policy.bottom[(weight + ONE_OF_EACH_SUIT) & (ONE_OF_EACH_SUIT << 2) != 0][bag_of(weight)]


cdef inline Layout best_layout(
    LayoutPolicy policy, const Plan *plan, const Subsets *subsets, Layout enough
) noexcept nogil:
    """The best layout that a plan allows, or the first that is found above `enough`."""
    cdef uint32_t bottom, usable = weight_of(subsets, plan.usable)
    cdef Layout layout, best = 0
    cdef int index
    for index in range(plan.count):
        bottom = weight_of(subsets, plan.bottoms[index])
        layout = bottom_layout(policy, bottom) + plan.upper[bag_of(usable - bottom)]
        if layout > enough:
            return layout
        best = max(best, layout)
    return best


cdef inline int32_t row_key(Layout layout, int row) noexcept nogil:
    return <int32_t>(layout & (1 << (KEY_BITS if row == 0 else TOP_SHIFT if row == 1 else MIDDLE_SHIFT)) - 1)


cdef inline int row_strength(Layout layout, int row) noexcept nogil:
    return row_key(layout, row) >> (TOP_SHIFT if row == 0 else MIDDLE_SHIFT if row == 1 else 0)


cdef inline uint32_t random_below(uint64_t *state, uint32_t bound) noexcept nogil:
    """The high bits of a 64-bit congruential generator, scaled. A seed gives the same run everywhere."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return <uint32_t>((state[0] >> 32) * bound >> 32)


cdef inline double random_fraction(uint64_t *state) noexcept nogil:
    return random_below(state, 1 << 30) / <double>(1 << 30)


cdef inline void shuffle_front(uint64_t *state, uint8_t *cards, int count, int front) noexcept nogil:
    """Makes the first `front` of `count` cards a random draw from them all."""
    cdef int place, other
    for place in range(front):
        other = place + random_below(state, count - place)
        cards[place], cards[other] = cards[other], cards[place]
