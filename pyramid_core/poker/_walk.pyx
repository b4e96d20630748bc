"""Guesses the face-down cards by a Metropolis walk over the ways that the unseen cards could lie.

Face-up cards say something about the rest: two hearts on the bottom are there for a reason. So a hand is as
likely as its face-up cards are well placed, and each step swaps two unseen cards if the hands stay likely
enough. Every card is in one place at a time, which matters at a full table, where nearly all are dealt.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from pyramid_core.poker._layouts cimport (
    CERTAINTY, MOST_CARDS,
    Layout, Options, Strategy, Triples,
    best_among, best_layout, key_of, list_options, random_below, row_key, shuffle_front,
)

from operator import itemgetter

cdef enum:
    MOST_HANDS = 8
    STRIDE = 8  # steps between looks at who is winning, which one step seldom changes
    STUB = MOST_HANDS  # in place of a hand, for a card that nobody still in holds

# People arrange in their own ways. A layout that gives up this much of a row's chance is half as likely as
# the best one, and none is ever ruled out.
cdef double TOLERANCE = 0.15

ctypedef struct Reading:
    int32_t key  # of the best layout that fits the face-up cards
    double likelihood

ctypedef struct Holding:
    uint8_t cards[MOST_CARDS]  # the face-up ones first
    int known
    Options options
    Reading reading

ctypedef struct Slot:
    int hand
    uint8_t *card


@cython.final
cdef class Walk:
    """`hands` lists each player's known cards as (code, row). The first player's shares are measured."""

    cdef Strategy strategy
    cdef Holding hands[MOST_HANDS]
    cdef uint8_t stub[52]
    cdef Slot slots[52]  # every place where an unseen card lies, those in hands first
    cdef int hand_count, slot_count, next_slot
    cdef readonly int hidden  # how many of the slots are in hands
    cdef uint64_t random

    def __init__(self, Strategy strategy not None, hands, bytes unseen, uint64_t seed):
        _check(hands, unseen, strategy.deal)
        self.strategy, self.random = strategy, seed
        self.hand_count, self.slot_count, self.hidden = len(hands), len(unseen), 0
        cdef int index, position
        cdef int rows[6]
        cdef Holding *hand
        for index in range(self.slot_count):
            self.stub[index] = unseen[index]
            self.slots[index] = Slot(STUB, &self.stub[index])
        shuffle_front(&self.random, self.stub, self.slot_count, self.slot_count)

        for index, known in enumerate(hands):
            hand = &self.hands[index]
            hand.known = len(known)
            for position, (code, row) in enumerate(sorted(known, key=itemgetter(1))):
                hand.cards[position], rows[position] = code, row
            list_options(&hand.options, strategy.deal, rows, hand.known)
            # A pyramid that is all known has one layout, whatever was burnt, so it takes no unseen cards.
            for position in range(hand.known, strategy.deal if hand.known < 6 else 0):
                hand.cards[position] = self.stub[self.hidden]
                self.slots[self.hidden] = Slot(index, &hand.cards[position])
                self.hidden += 1
            hand.reading = self.read(hand)

    def run(self, int steps):
        """Walks on, and returns the first player's mean share of each row over these steps."""
        cdef double shares[3]
        cdef int looks = max(1, steps // STRIDE)
        shares[0] = shares[1] = shares[2] = 0
        with nogil:
            for _ in range(looks):
                for _ in range(STRIDE if self.hidden else 0):
                    self.step()
                self.add_shares(shares)
        return shares[0] / looks, shares[1] / looks, shares[2] / looks

    cdef void step(self) noexcept nogil:
        """Swaps two unseen cards, and swaps them back if the hands became too unlikely."""
        # Taking the hidden cards in turn, not at random, leaves none of them unmoved for long.
        self.next_slot = self.next_slot + 1 if self.next_slot + 1 < self.hidden else 0
        cdef Slot first = self.slots[self.next_slot]
        cdef Slot second = self.slots[random_below(&self.random, self.slot_count)]
        if first.hand == second.hand:
            return
        first.card[0], second.card[0] = second.card[0], first.card[0]

        # The swap is kept if the two likelihoods together reach the bar. Neither is above 1, so a first
        # one that is under the bar settles it.
        cdef double bar = random_below(&self.random, 1 << 30) / <double>(1 << 30)
        bar *= self.hands[first.hand].reading.likelihood
        if second.hand != STUB:
            bar *= self.hands[second.hand].reading.likelihood
        cdef Reading other, one = self.read(&self.hands[first.hand])
        cdef bint kept = one.likelihood > bar
        if kept and second.hand != STUB:
            other = self.read(&self.hands[second.hand])
            kept = one.likelihood * other.likelihood > bar
            if kept:
                self.hands[second.hand].reading = other
        if kept:
            self.hands[first.hand].reading = one
        else:
            first.card[0], second.card[0] = second.card[0], first.card[0]

    cdef Reading read(self, const Holding *hand) noexcept nogil:
        cdef Triples triples
        cdef Layout best = best_layout(self.strategy, hand.cards, &triples)
        cdef Layout laid = best_among(self.strategy, &triples, &hand.options) if hand.known else best
        cdef double regret = (best.worth - laid.worth) * (1 / (TOLERANCE * CERTAINTY))
        cdef int32_t key = key_of(self.strategy, hand.cards, &triples, laid.split, hand.options.may_top)
        return Reading(key, 1 / (1 + regret * regret))

    cdef void add_shares(self, double *shares) noexcept nogil:
        cdef int row, hand, better, level
        cdef int32_t mine, theirs
        for row in range(3):
            mine, better, level = row_key(self.hands[0].reading.key, row), 0, 1
            for hand in range(1, self.hand_count):
                theirs = row_key(self.hands[hand].reading.key, row)
                better += theirs > mine
                level += theirs == mine
            shares[row] += (better == 0) / <double>level


cdef _check(hands, bytes unseen, int deal):
    """What keeps the tables' indices in range. `advice` has already refused bad input in plainer words."""
    codes = [code for known in hands for code, _ in known] + list(unseen)
    rows_fit = all([
        len(known) == sum([min(row + 1, [r for _, r in known].count(row)) for row in range(3)]) for known in hands
    ])
    needed = sum([deal - len(known) for known in hands if len(known) < 6])
    in_pack = len(codes) == len(set(codes) & set(range(52)))
    if not (0 < len(hands) <= MOST_HANDS and rows_fit and in_pack and needed <= len(unseen)):
        raise ValueError("these hands cannot come from one pack")
