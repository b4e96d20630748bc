# How a good player lays six, seven or eight cards, fast enough to do for millions of imagined opponents.
#
# A layout is a split of the hand into two triples: the upper one makes the top and the middle, the other the
# bottom. A Strategy knows what every triple is worth in either part, with the upper one's top well chosen,
# so the best of 1,680 layouts takes 112 look-ups and 560 sums. Nothing here checks its arguments.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

cdef enum:
    MOST_CARDS = 8
    MOST_TRIPLES = 56
    MOST_SPLITS = 560
    TRIOS = 1 << 12  # a trio is the ranks of three cards, four bits each
    CERTAINTY = 1 << 19  # the worth of a row that is sure to win

    # A layout's key holds its strengths from the top down, so comparing keys walks K7's chain of ties.
    # Masking off the rows above gives the key for the middle or for the bottom.
    MIDDLE_SHIFT = 10
    TOP_SHIFT = 17
    MIDDLE_MASK = (1 << 17) - 1
    BOTTOM_MASK = (1 << 10) - 1

# Which cards of an upper triple may go on top, as bits. Cards that are known to lie in a row narrow it.
cdef enum:
    ANY_ON_TOP = 7
    CHOICES = 8

ctypedef struct Split:
    uint8_t upper, bottom  # two triples with no card in common

# The layouts that a hand may take.
ctypedef struct Options:
    int may_top
    int count
    Split splits[MOST_SPLITS]

ctypedef struct Worths:
    int32_t upper[CHOICES][TRIOS]  # the chances at the top and the middle together
    int32_t upper_key[CHOICES][TRIOS]
    int32_t bottom[2][TRIOS]  # the first index is 1 for three cards of one suit

# One hand's triples, in the order of `Shapes.triples`.
ctypedef struct Triples:
    uint16_t trio[MOST_TRIPLES]
    int32_t as_upper[MOST_TRIPLES]
    int32_t as_bottom[MOST_TRIPLES]

ctypedef struct Layout:
    Split split
    int32_t worth

ctypedef struct Shapes:
    uint8_t triples[MOST_TRIPLES][3]  # positions in the hand, rising; a smaller hand's triples come first

cdef Shapes SHAPES


cdef class Strategy:
    cdef readonly int deal
    cdef Worths worths
    cdef Options every_layout


# `rows` gives the row (0 to 2) of each of the hand's first `known` cards, and must not fall.
cdef void list_options(Options *options, int deal, const int *rows, int known) noexcept nogil

# Fills `triples` for a hand, and returns its best layout.
cdef Layout best_layout(Strategy strategy, const uint8_t *cards, Triples *triples) noexcept nogil

# The best layout among `options`, of a hand whose `triples` are filled.
cdef Layout best_among(Strategy strategy, const Triples *triples, const Options *options) noexcept nogil

cdef int32_t key_of(
    Strategy strategy, const uint8_t *cards, const Triples *triples, Split split, int may_top
) noexcept nogil


cdef inline int32_t row_key(int32_t key, int row) noexcept nogil:
    return key if row == 0 else key & MIDDLE_MASK if row == 1 else key & BOTTOM_MASK


cdef inline uint32_t random_below(uint64_t *state, uint32_t bound) noexcept nogil:
    """The high bits of a 64-bit congruential generator, scaled. A seed gives the same run everywhere."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return <uint32_t>((state[0] >> 32) * bound >> 32)


cdef inline void shuffle_front(uint64_t *state, uint8_t *cards, int count, int front) noexcept nogil:
    """Makes the first `front` of `count` cards a random draw from them all."""
    cdef int place, other
    for place in range(front):
        other = place + random_below(state, count - place)
        cards[place], cards[other] = cards[other], cards[place]
