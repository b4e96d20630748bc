"""Deals many tables of opponents who arrange well, and tries every layout of one hand against them."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from pyramid_core.poker._layouts cimport (
    ANY_ON_TOP, BOTTOM_MASK, MIDDLE_SHIFT, MOST_SPLITS, MOST_TRIPLES, SHAPES, TOP_SHIFT,
    Layout, Split, Strategy, Triples, best_layout, key_of, row_key, shuffle_front,
)

from array import array

ctypedef struct Trial:
    Split split
    int top  # which card of the upper triple
    int32_t key
    int32_t halves_won[3]  # by row: two for each table beaten and one for each tie
    int64_t merit  # the halves won, with the strategy's own opinion to break ties


@cython.final
cdef class Field:
    """The row to beat at each of many tables, dealt from the `unseen` cards."""

    cdef Strategy strategy
    cdef int tables
    cdef int32_t[::1] to_beat  # the best key at each table for the top, then the middle, then the bottom

    def __init__(self, Strategy strategy not None, bytes unseen, int opponents, int tables, uint64_t seed):
        cdef int count = len(unseen), dealt = opponents * strategy.deal
        if not (0 < dealt <= count <= 52 and 0 < opponents < 8 and max(unseen) < 52 and 0 < tables < 1 << 24):
            raise ValueError("these opponents cannot be dealt from these cards")
        self.strategy, self.tables = strategy, tables
        self.to_beat = array("i", bytes(12 * tables))

        cdef uint8_t pack[52]
        cdef Triples triples
        cdef Layout layout
        cdef int table, opponent, row
        cdef int32_t key
        cdef uint8_t *cards
        memcpy(pack, <const char *>unseen, count)
        with nogil:
            for table in range(tables):
                shuffle_front(&seed, pack, count, dealt)
                for opponent in range(opponents):
                    cards = pack + opponent * strategy.deal
                    layout = best_layout(strategy, cards, &triples)
                    key = key_of(strategy, cards, &triples, layout.split, ANY_ON_TOP)
                    for row in range(3):
                        self.to_beat[row * tables + table] = max(
                            self.to_beat[row * tables + table], row_key(key, row)
                        )

    def leaders(self, int row):
        """For each table, the (top, middle, bottom) strengths that lead a row. Rows above it read 0."""
        if not 0 <= row < 3:
            raise ValueError("a row is 0, 1 or 2")
        cdef int32_t key
        return [
            (key >> TOP_SHIFT, row_key(key, 1) >> MIDDLE_SHIFT, key & BOTTOM_MASK)
            for key in self.to_beat[row * self.tables : (row + 1) * self.tables]
        ]

    def best_layouts(self, bytes hand, int wanted):
        """The best layouts that differ in strength, as (six positions in `hand`, chance at each row, spread).

        The spread is the standard deviation, from table to table, of the share of the pot.
        """
        if len(hand) != self.strategy.deal or max(hand) >= 52:
            raise ValueError("this hand does not suit the strategy")
        cdef const uint8_t *cards = hand
        cdef Trial trials[3 * MOST_SPLITS]
        cdef int index, best, count = 3 * self.strategy.every_layout.count
        with nogil:
            self.try_all(cards, trials)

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
                if trials[index].key == trials[best].key:
                    trials[index].merit = -1
        return found

    cdef void try_all(self, const uint8_t *cards, Trial *trials) noexcept nogil:
        cdef int32_t bottoms_won[MOST_TRIPLES]
        cdef Triples triples
        cdef Trial *trial
        cdef int index, bottom
        best_layout(self.strategy, cards, &triples)
        for bottom in range(MOST_TRIPLES):
            bottoms_won[bottom] = -1
        for index in range(3 * self.strategy.every_layout.count):
            trial = trials + index
            trial.split, trial.top = self.strategy.every_layout.splits[index // 3], index % 3
            trial.key = key_of(self.strategy, cards, &triples, trial.split, 1 << trial.top)
            bottom = trial.split.bottom
            if bottoms_won[bottom] < 0:
                bottoms_won[bottom] = self.halves_won(trial.key, 2)
            trial.halves_won = [self.halves_won(trial.key, 0), self.halves_won(trial.key, 1), bottoms_won[bottom]]
            trial.merit = <int64_t>(trial.halves_won[0] + trial.halves_won[1] + trial.halves_won[2]) << 32
            trial.merit += self.strategy.worths.upper[1 << trial.top][triples.trio[trial.split.upper]]
            trial.merit += triples.as_bottom[bottom]

    cdef int32_t halves_won(self, int32_t key, int row) noexcept nogil:
        cdef const int32_t *rivals = &self.to_beat[row * self.tables]
        cdef int32_t won = 0
        cdef int table
        key = row_key(key, row)
        for table in range(self.tables):
            won += (key > rivals[table]) + (key >= rivals[table])
        return won

    cdef tuple described(self, Trial trial):
        cdef int table, row, won
        cdef int32_t rival
        cdef double total = 0, squares = 0
        for table in range(self.tables):
            won = 0
            for row in range(3):
                rival = self.to_beat[row * self.tables + table]
                won += (row_key(trial.key, row) > rival) + (row_key(trial.key, row) >= rival)
            total += won
            squares += won * won
        positions = [SHAPES.triples[trial.split.upper][(trial.top + place) % 3] for place in range(3)]
        positions += [SHAPES.triples[trial.split.bottom][place] for place in range(3)]
        chances = [trial.halves_won[row] / (2.0 * self.tables) for row in range(3)]
        variance = max(0.0, squares / self.tables - (total / self.tables) ** 2)
        return positions, chances, variance**0.5 / 6
