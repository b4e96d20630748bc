"""Finds the best layout of a hand under a stored policy. The contract is in the .pxd."""

from libc.stdint cimport INT64_MAX
from libc.string cimport memset

from pyramid_core.poker.ranking.rows cimport BOTTOM_STRENGTHS, bottom_strength, middle_strength, top_strength

from itertools import combinations_with_replacement

cdef enum:
    UPPER_CHANCES = TOP_STRENGTHS * MIDDLE_STRENGTHS
    FREE = -1  # in place of a card that is not known

# Each is the least that keeps all sums of five apart, repeats allowed.
_RANK_WEIGHTS = (0, 1, 6, 31, 108, 366, 926, 2286, 5733, 12905, 27316, 44676, 94545)


cdef void _fill_weights():
    cdef int card, number
    for card in range(52):
        WEIGHTS.of_card[card] = _RANK_WEIGHTS[card >> 2] + (1 << BAG_BITS + 3 * (card & 3))
    for number, bag in enumerate(map(sum, combinations_with_replacement(_RANK_WEIGHTS, 5))):
        WEIGHTS.bag_number[bag] = number


_fill_weights()


cdef class LayoutPolicy:
    """What each row is worth at one kind of table.

    `chances` are out of 2**15: one for each top with each middle (the two rows' chances added, since the
    middle also breaks the top's ties), then one for each bottom.
    """

    def __init__(self, int deal, const unsigned short[::1] chances):
        if not 6 <= deal <= MOST_CARDS or len(chances) != UPPER_CHANCES + BOTTOM_STRENGTHS:
            raise ValueError("this is not a policy for six, seven or eight cards")
        self.deal = deal
        cdef int index, a, b, c, suited, strength
        for index in range(UPPER_CHANCES):
            self.upper_worth[index // MIDDLE_STRENGTHS][index % MIDDLE_STRENGTHS] = chances[index]
        for index in range(2 * 13 * 13 * 13):
            a, b, c, suited = 4 * (index % 13), 4 * (index // 13 % 13), 4 * (index // 169 % 13), index // 2197
            strength = bottom_strength(a, b, c + 1 - suited)
            self.bottom[suited][bag_of(WEIGHTS.of_card[a] + WEIGHTS.of_card[b] + WEIGHTS.of_card[c])] = (
                <Layout>chances[UPPER_CHANCES + strength] << KEY_BITS | strength
            )
        make_plan(&self.unconstrained, self, NULL, NULL, 0, deal)


cdef Layout upper_layout(LayoutPolicy policy, int top, int left, int right) noexcept nogil:
    cdef int above = top_strength(top), middle = middle_strength(left, right)
    return <Layout>policy.upper_worth[above][middle] << KEY_BITS | above << TOP_SHIFT | middle << MIDDLE_SHIFT


cdef int32_t deal_and_lay(LayoutPolicy policy, const uint8_t *pack, uint8_t *laid) noexcept nogil:
    cdef Subsets subsets
    weigh(&subsets, pack, policy.deal)
    cdef Layout layout = best_layout(policy, &policy.unconstrained, &subsets, INT64_MAX)
    lay_out(layout, pack, NULL, 0, policy.deal, laid)
    return row_key(layout, 0)


cdef void lay_out(
    Layout layout, const uint8_t *cards, const int *rows, int known, int size, uint8_t *laid
) noexcept nogil:
    """Any cards that make a row's strength have the same ranks, so the first that are found will do."""
    cdef int fixed[3]
    cdef int row, position, free = (1 << size) - (1 << known)
    fixed[0] = fixed[1] = fixed[2] = 0
    for position in range(known):
        fixed[rows[position]] |= 1 << position
    for row in range(2, -1, -1):
        free &= ~_find_row(cards, size, row, row_strength(layout, row), fixed[row], free, laid + first_place(row))


cdef int _find_row(
    const uint8_t *cards, int size, int row, int strength, int fixed, int free, uint8_t *found
) noexcept nogil:
    """The subset with every `fixed` card, and others that are `free`, that has this strength."""
    cdef int a, b, c, subset
    for a in range(size):
        for b in range(a if row else 1):
            for c in range(b if row == 2 else 1):
                subset = 1 << a | (row > 0) << b | (row > 1) << c
                if subset & ~free == fixed and strength == (
                    bottom_strength(cards[a], cards[b], cards[c]) if row == 2
                    else middle_strength(cards[a], cards[b]) if row
                    else top_strength(cards[a])
                ):
                    found[row] = cards[c]
                    found[row > 0] = cards[b]
                    found[0] = cards[a]
                    return subset
    return 0


cdef void make_plan(
    Plan *plan, LayoutPolicy policy, const uint8_t *cards, const int *rows, int known, int size
) noexcept nogil:
    cdef int upper[3]  # the top and the middle's two
    cdef int position, subset, on_bottom = 0
    upper[0] = upper[1] = upper[2] = FREE
    for position in range(known):
        if rows[position] == 2:
            on_bottom |= 1 << position
        else:
            upper[rows[position] + (rows[position] == 1 and upper[1] != FREE)] = cards[position]

    cdef int free = (1 << size) - (1 << known)
    plan.usable, plan.count = free | on_bottom, 0
    for subset in range(1 << size):
        if subset & ~free == on_bottom and _size(subset) == 3:
            plan.bottoms[plan.count] = subset
            plan.count += 1
    _fill_upper(plan.upper, policy, upper, size - 6)


cdef void _fill_upper(Layout *best, LayoutPolicy policy, const int *upper, int burns) noexcept nogil:
    """Tries every rank in each free place."""
    cdef int cards[3]
    cdef int filling, digits, place, fillings = 1
    cdef uint32_t weight
    memset(best, 0, BAGS * sizeof(Layout))
    for place in range(3):
        fillings *= 13 if upper[place] == FREE else 1
    for filling in range(fillings):
        digits, weight = filling, 0
        for place in range(3):
            cards[place] = upper[place]
            if upper[place] == FREE:
                cards[place], digits = 4 * (digits % 13), digits // 13
                weight += WEIGHTS.of_card[cards[place]]
        _offer(best, upper_layout(policy, cards[0], cards[1], cards[2]), weight, burns, 0)


cdef void _offer(Layout *best, Layout layout, uint32_t weight, int burns, int lowest) noexcept nogil:
    """Offers a layout to every bag that holds its cards and `burns` more, of rank `lowest` or above."""
    cdef int rank
    if not burns:
        best[bag_of(weight)] = max(best[bag_of(weight)], layout)
        return
    for rank in range(lowest, 13):
        _offer(best, layout, weight + WEIGHTS.of_card[4 * rank], burns - 1, rank)


cdef inline int _size(int subset) noexcept nogil:
    return 1 + _size(subset & subset - 1) if subset else 0
