"""Counts how rows turn out, by what they show. The contract is in the .pxd."""

from libc.stdint cimport uint64_t

from pyramid_core.poker.strategy._layouts cimport deal_and_lay, first_place, shuffle_front

cdef enum:
    HANDS = 60_000  # about 10 ms. The networks were trained on exactly these, so a change needs training again.


cdef class RowOdds:
    def __init__(self, LayoutPolicy layouts not None):
        cdef int row, look
        self.layouts = layouts
        self.ranges[0][0].below = self.top
        for look in range(ONE_CARD_LOOKS):
            self.ranges[1][look].below = self.middle[look]
        for look in range(LOOKS):
            self.ranges[2][look].below = self.bottom[look]
        _count(self)
        for row, looks, strengths in (
            (0, 1, TOP_STRENGTHS), (1, ONE_CARD_LOOKS, MIDDLE_STRENGTHS), (2, LOOKS, BOTTOM_STRENGTHS)
        ):
            for look in range(looks):
                _sum_up(&self.ranges[row][look], &self.ranges[row][0], strengths)


cdef void _count(RowOdds odds) noexcept:
    """Tallies each strength, one place up, under every look that its row could have."""
    cdef uint8_t pack[52]
    cdef uint8_t laid[6]
    cdef uint8_t two[2]
    cdef uint8_t *cards
    cdef uint64_t random = 0
    cdef int row, place, strength
    for place in range(52):
        pack[place] = place
    for _ in range(HANDS):
        shuffle_front(&random, pack, 52, odds.layouts.deal)
        deal_and_lay(odds.layouts, pack, laid)
        for row in range(3):
            cards = laid + first_place(row)
            strength = strength_of(cards, row) + 1
            (<float *>odds.ranges[row][0].below)[strength] += 1
            for place in range(row + 1 if row else 0):
                (<float *>odds.ranges[row][look_of(cards + place, 1)].below)[strength] += 1
                if row == 2:
                    two[0], two[1] = cards[place], cards[(place + 1) % 3]
                    odds.bottom[look_of(two, 2)][strength] += 1


cdef void _sum_up(Range *tallied, const Range *unseen, int strengths) noexcept:
    cdef float *below = <float *>tallied.below
    cdef int strength, sixth
    for strength in range(strengths):
        below[strength + 1] += below[strength]
    cdef float total = max(below[strengths], 1)
    for strength in range(strengths + 1):
        below[strength] /= total
    for strength in range(strengths):
        tallied.standing += (below[strength + 1] - below[strength]) * chance_against(unseen, strength, 0.5)
        for sixth in range(3):
            if 6 * below[strength] < 2 * sixth + 1:
                tallied.typical[sixth] = strength
