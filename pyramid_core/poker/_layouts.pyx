"""Finds the best layout of a hand under a stored strategy. The contract is in the .pxd."""

from pyramid_core.poker.rows cimport (
    BOTTOM_STRENGTHS, MIDDLE_STRENGTHS, TOP_STRENGTHS, bottom_strength, middle_strength, top_strength,
)

from itertools import combinations

cdef enum:
    UPPER_CHANCES = TOP_STRENGTHS * MIDDLE_STRENGTHS
    SCALE = CERTAINTY >> 15
    # A worth carries its split's index in the low bits, so that one maximum finds both, without a branch.
    INDEX_BITS = 10


cdef void _list_triples():
    cdef int index, place
    for index, triple in enumerate(sorted(combinations(range(MOST_CARDS), 3), key=max)):
        for place in range(3):
            SHAPES.triples[index][place] = triple[place]


_list_triples()


cdef class Strategy:
    """What each row is worth at one kind of table.

    `chances` are out of 2**15: one for each top with each middle (the two rows' chances added, since the
    middle also breaks the top's ties), then one for each bottom.
    """

    def __init__(self, int deal, const unsigned short[::1] chances):
        if not 6 <= deal <= MOST_CARDS or len(chances) != UPPER_CHANCES + BOTTOM_STRENGTHS:
            raise ValueError("this is not a strategy for six, seven or eight cards")
        self.deal = deal
        list_options(&self.every_layout, deal, NULL, 0)
        cdef int a, b, c
        for a in range(13):
            for b in range(13):
                for c in range(13):
                    _enter_trio(&self.worths, &chances[0], [4 * a, 4 * b, 4 * c])


cdef void _enter_trio(Worths *worths, const unsigned short *chances, int *cards) noexcept nogil:
    """Values three clubs. A little is added for strength, so that even a hopeless row prefers better cards."""
    cdef int trio = _trio(cards[0], cards[1], cards[2])
    cdef int suited, bottom, place, top, middle, worth, may_top
    for suited in range(2):
        bottom = bottom_strength(cards[0], cards[1], cards[2] + 1 - suited)
        worths.bottom[suited][trio] = min(chances[UPPER_CHANCES + bottom], 1 << 15) * SCALE + bottom
    for place in range(3):
        top, middle = top_strength(cards[place]), middle_strength(cards[(place + 1) % 3], cards[(place + 2) % 3])
        worth = chances[top * MIDDLE_STRENGTHS + middle] * SCALE + 8 * top + middle + 1
        for may_top in range(CHOICES):
            if may_top >> place & 1 and worth > worths.upper[may_top][trio]:
                worths.upper[may_top][trio] = worth
                worths.upper_key[may_top][trio] = top << TOP_SHIFT | middle << MIDDLE_SHIFT


cdef inline int _trio(int a, int b, int c) noexcept nogil:
    return (a >> 2) << 8 | (b >> 2) << 4 | c >> 2


cdef inline int _mask(int triple) noexcept nogil:
    cdef const uint8_t *cards = SHAPES.triples[triple]
    return 1 << cards[0] | 1 << cards[1] | 1 << cards[2]


cdef void list_options(Options *options, int deal, const int *rows, int known) noexcept nogil:
    cdef int needed[3]  # for each row, the positions that must be in it
    cdef int position, upper, bottom, triples = deal * (deal - 1) * (deal - 2) // 6
    needed[0] = needed[1] = needed[2] = 0
    for position in range(known):
        needed[rows[position]] |= 1 << position

    # The known cards of the upper rows are first in the hand, and so first in any triple that has them all.
    options.may_top = needed[0] or ANY_ON_TOP & ~needed[1]
    options.count = 0
    for upper in range(triples):
        if (needed[0] | needed[1]) & ~_mask(upper):
            continue
        for bottom in range(triples):
            if not (_mask(upper) & _mask(bottom) or needed[2] & ~_mask(bottom)):
                options.splits[options.count].upper, options.splits[options.count].bottom = upper, bottom
                options.count += 1


cdef inline void _weigh(const Worths *worths, const uint8_t *cards, int deal, Triples *triples) noexcept nogil:
    cdef int ranks[MOST_CARDS]
    cdef int suits[MOST_CARDS]
    cdef int i, j, k, trio, triple = 0
    for i in range(deal):
        ranks[i], suits[i] = cards[i] >> 2, 1 << (cards[i] & 3)
    for k in range(2, deal):
        for i in range(k - 1):
            for j in range(i + 1, k):
                trio = ranks[i] << 8 | ranks[j] << 4 | ranks[k]
                triples.trio[triple] = trio
                triples.as_upper[triple] = worths.upper[ANY_ON_TOP][trio]
                triples.as_bottom[triple] = worths.bottom[(suits[i] & suits[j] & suits[k]) != 0][trio]
                triple += 1


cdef Layout best_layout(Strategy strategy, const uint8_t *cards, Triples *triples) noexcept nogil:
    cdef const Split *splits = strategy.every_layout.splits
    cdef int32_t best = 0
    cdef int index
    if strategy.deal == 6:
        _weigh(&strategy.worths, cards, 6, triples)  # a constant size lets the compiler unroll it
        for index in range(20):
            best = _better(best, triples.as_upper[index] + triples.as_bottom[splits[index].bottom], index)
        return _unpacked(best, splits)

    # Every upper triple has the same number of bottoms to go with it. They need no look if even the hand's
    # best bottom would not be enough.
    _weigh(&strategy.worths, cards, strategy.deal, triples)
    cdef int count = 35 if strategy.deal == 7 else 56, bottoms = strategy.every_layout.count // count
    cdef int upper
    cdef int32_t best_bottom = 0
    for index in range(count):
        best_bottom = max(best_bottom, triples.as_bottom[index])
    for upper in range(count):
        if triples.as_upper[upper] + best_bottom > best >> INDEX_BITS:
            for index in range(upper * bottoms, (upper + 1) * bottoms):
                best = _better(best, triples.as_upper[upper] + triples.as_bottom[splits[index].bottom], index)
    return _unpacked(best, splits)


cdef Layout best_among(Strategy strategy, const Triples *triples, const Options *options) noexcept nogil:
    cdef const int32_t *as_upper = strategy.worths.upper[options.may_top]
    cdef int32_t best = 0
    cdef int index
    cdef Split split
    for index in range(options.count):
        split = options.splits[index]
        best = _better(best, as_upper[triples.trio[split.upper]] + triples.as_bottom[split.bottom], index)
    return _unpacked(best, options.splits)


cdef inline int32_t _better(int32_t best, int32_t worth, int index) noexcept nogil:
    return max(best, worth << INDEX_BITS | index)


cdef inline Layout _unpacked(int32_t best, const Split *splits) noexcept nogil:
    cdef Layout layout
    layout.split, layout.worth = splits[best & (1 << INDEX_BITS) - 1], best >> INDEX_BITS
    return layout


cdef int32_t key_of(
    Strategy strategy, const uint8_t *cards, const Triples *triples, Split split, int may_top
) noexcept nogil:
    cdef const uint8_t *bottom = SHAPES.triples[split.bottom]
    return (
        strategy.worths.upper_key[may_top][triples.trio[split.upper]]
        | bottom_strength(cards[bottom[0]], cards[bottom[1]], cards[bottom[2]])
    )
