"""Deals many tables of opponents who arrange well, and tries every layout of one hand against them."""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from pyramid_core.poker.strategy._layouts cimport (
    KEY_BITS, MIDDLE_SHIFT, TOP_SHIFT, Layout, LayoutPolicy, Subsets,
    best_layout, bottom_layout, row_key, shuffle_front, upper_layout, weigh, weight_of,
)
from pyramid_core.poker.ranking.rows cimport MIDDLE_STRENGTHS

from array import array

cdef enum:
    MOST_LAYOUTS = 1680

ctypedef struct Trial:
    uint8_t top, left, right  # positions in the hand
    uint8_t bottom  # a subset of them
    Layout layout
    int32_t halves_won[3]  # by row: two for each table beaten and one for each tie
    int64_t merit  # the halves won, with the policy's own opinion to break ties


@cython.final
cdef class LayoutValues:
    """The row to beat at each of many tables, dealt from the `unseen` cards."""

    cdef LayoutPolicy policy
    cdef int tables
    cdef int32_t[::1] to_beat  # the best key at each table for the top, then the middle, then the bottom

    def __init__(self, LayoutPolicy policy not None, bytes unseen, int opponents, int tables, uint64_t seed):
        cdef int count = len(unseen), dealt = opponents * policy.deal
        if not (0 < opponents <= 8 and dealt <= count <= 52 and max(unseen) < 52 and 0 < tables < 1 << 24):
            raise ValueError("these opponents cannot be dealt from these cards")
        self.policy, self.tables = policy, tables
        self.to_beat = array("i", bytes(12 * tables))

        cdef uint8_t pack[52]
        cdef Subsets subsets
        cdef Layout layout
        cdef int table, opponent, row
        cdef int32_t *to_beat = &self.to_beat[0]
        memcpy(pack, <const char *>unseen, count)
        with nogil:
            for table in range(tables):
                shuffle_front(&seed, pack, count, dealt)
                for opponent in range(opponents):
                    weigh(&subsets, pack + opponent * policy.deal, policy.deal)
                    layout = best_layout(policy, &policy.unconstrained, &subsets, INT64_MAX)
                    for row in range(3):
                        to_beat[row * tables + table] = max(to_beat[row * tables + table], row_key(layout, row))

    def leaders(self, int row):
        """The strength that leads a row at each table. A top is counted with its middle, as in a LayoutPolicy."""
        if not 0 <= row < 3:
            raise ValueError("a row is 0, 1 or 2")
        cdef int32_t[::1] leaders = self.to_beat[row * self.tables : (row + 1) * self.tables].copy()
        cdef int table
        for table in range(self.tables if row < 2 else 0):
            leaders[table] = (
                (leaders[table] >> TOP_SHIFT) * MIDDLE_STRENGTHS + (row_key(leaders[table], 1) >> MIDDLE_SHIFT)
            )
        return leaders

    def best_layouts(self, bytes hand, wanted):
        """The best layouts that differ in strength, as (six positions in `hand`, chance at each row, spread).

        The spread is the standard deviation, from table to table, of the share of the pot.
        """
        if len(hand) != self.policy.deal or max(hand) >= 52:
            raise ValueError("this hand does not suit the policy")
        cdef const uint8_t *cards = hand
        cdef Trial trials[MOST_LAYOUTS]
        cdef int index, best, count
        with nogil:
            count = self.try_all(cards, trials)

        found = []
        while len(found) < wanted:
            best = 0
            for index in range(count):
                if trials[index].merit > trials[best].merit:
                    best = index
            if trials[best].merit < 0:
                break
            found.append(self.described(trials[best]))
            for index in range(count):
                if trials[index].layout == trials[best].layout:
                    trials[index].merit = -1
        return found

    cdef int try_all(self, const uint8_t *cards, Trial *trials) noexcept nogil:
        """Fills in a trial for every layout, and returns how many there are."""
        cdef Subsets subsets
        cdef Layout below
        cdef Trial trial
        cdef int index, top, left, right, count = 0, deal = self.policy.deal
        weigh(&subsets, cards, deal)
        for index in range(self.policy.unconstrained.count):
            trial.bottom = self.policy.unconstrained.bottoms[index]
            below = bottom_layout(self.policy, weight_of(&subsets, trial.bottom))
            trial.halves_won[2] = self.halves_won(below, 2)
            for top in range(deal):
                for right in range(deal):
                    for left in range(right):
                        if top == left or top == right or trial.bottom & (1 << top | 1 << left | 1 << right):
                            continue
                        trial.top, trial.left, trial.right = top, left, right
                        trial.layout = below + upper_layout(self.policy, cards[top], cards[left], cards[right])
                        trials[count] = self.scored(trial)
                        count += 1
        return count

    cdef Trial scored(self, Trial trial) noexcept nogil:
        trial.halves_won[0] = self.halves_won(trial.layout, 0)
        trial.halves_won[1] = self.halves_won(trial.layout, 1)
        trial.merit = <int64_t>(trial.halves_won[0] + trial.halves_won[1] + trial.halves_won[2]) << 32
        trial.merit += trial.layout >> KEY_BITS
        return trial

    cdef int32_t halves_won(self, Layout layout, int row) noexcept nogil:
        cdef const int32_t *rivals = &self.to_beat[row * self.tables]
        cdef int32_t won = 0, key = row_key(layout, row)
        cdef int table
        for table in range(self.tables):
            won += (key > rivals[table]) + (key >= rivals[table])
        return won

    cdef tuple described(self, Trial trial):
        cdef int table, row, won
        cdef int32_t key, rival
        cdef int64_t total = 0, squares = 0
        for table in range(self.tables):
            won = 0
            for row in range(3):
                key, rival = row_key(trial.layout, row), self.to_beat[row * self.tables + table]
                won += (key > rival) + (key >= rival)
            total += won
            squares += won * won
        bottom = [position for position in range(self.policy.deal) if trial.bottom >> position & 1]
        chances = [trial.halves_won[row] / (2.0 * self.tables) for row in range(3)]
        spread = sqrt(<double>(squares * self.tables - total * total)) / self.tables / 6
        return [trial.top, trial.left, trial.right, *bottom], chances, spread
