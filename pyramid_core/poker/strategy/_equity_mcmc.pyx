"""Guesses the face-down cards by a Metropolis walk over the ways that the unseen cards could lie.

Face-up cards say something about the rest: two hearts on the bottom are there for a reason. So a hand is as
likely as its face-up cards are well placed, and each step trades unseen cards between two hands if both stay
likely enough. Every card is in one place at a time, which matters at a full table, where nearly all are dealt.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport INT64_MAX, int32_t, uint8_t, uint64_t

from pyramid_core.poker.strategy._layouts cimport (
    CERTAINTY, KEY_BITS, Layout, Plan, LayoutPolicy, Subsets,
    best_layout, make_plan, random_below, row_key, shuffle_front, weigh,
)

cdef enum:
    MOST_HANDS = 8

# People arrange in their own ways. A layout that gives up this much of a row's chance is half as likely as
# the best one, and none is ever ruled out. A looser figure walks faster, but takes opponents for weaker than
# they are: at ten times this one, a player expects about seven points of the pot too much.
cdef double TOLERANCE = 0.015 * CERTAINTY

ctypedef struct Reading:
    Layout layout  # the best that fits the face-up cards
    double likelihood

# A player's cards, or the stub: those that nobody still in holds.
ctypedef struct Holding:
    uint8_t cards[52]  # the face-up ones first
    int known, hidden
    Plan *plan  # NULL for the stub
    Reading reading


@cython.final
cdef class EquitySampler:
    """`hands` lists each player's known cards as (code, row). The first player's shares are measured."""

    cdef LayoutPolicy policy
    cdef Plan plans[MOST_HANDS]
    cdef Holding hands[MOST_HANDS + 1]  # the stub comes after the players
    cdef int players
    cdef Holding *holders[52]  # one entry for each unseen card, the players' first
    cdef int unseen, hidden  # how many entries there are, and how many are the players'
    cdef int next_holder
    cdef uint64_t random

    def __init__(self, LayoutPolicy policy not None, hands, bytes unseen, uint64_t seed):
        _check(hands, unseen, policy.deal)
        self.policy, self.random, self.players, self.unseen = policy, seed, len(hands), 0
        cdef bytearray pack = bytearray(unseen)
        shuffle_front(&self.random, pack, len(pack), len(pack))

        cdef int index, position
        cdef int rows[6]
        cdef Holding *hand
        for index, known in enumerate(hands):
            hand = &self.hands[index]
            hand.known, hand.plan = len(known), &self.plans[index]
            for position, (code, row) in enumerate(known):
                hand.cards[position], rows[position] = code, row
            # A pyramid that is all known has one layout, whatever was burnt, so it takes no unseen cards.
            self.deal_to(hand, pack, policy.deal - hand.known if hand.known < 6 else 0)
            make_plan(hand.plan, policy, hand.cards, rows, hand.known, hand.known + hand.hidden)
            hand.reading = self.read(hand, 0)
        self.hidden, hand = self.unseen, &self.hands[self.players]
        self.deal_to(hand, pack, len(pack) - self.hidden)
        hand.reading = self.read(hand, 0)

    cdef void deal_to(self, Holding *hand, const uint8_t *pack, int count) noexcept:
        cdef int position
        hand.hidden = count
        for position in range(hand.known, hand.known + count):
            hand.cards[position], self.holders[self.unseen] = pack[self.unseen], hand
            self.unseen += 1

    def run(self, int steps):
        """Walks on, and returns the first player's mean share of each row over these steps."""
        cdef double shares[3]
        cdef int looks = max(1, steps // 2) if self.hidden else 1
        shares[0] = shares[1] = shares[2] = 0
        with nogil:
            for _ in range(looks):
                for _ in range(2 if self.hidden else 0):
                    self.step()
                self.add_shares(shares)
        return shares[0] / looks, shares[1] / looks, shares[2] / looks

    cdef void step(self) noexcept nogil:
        """Trades a few unseen cards between two holders, and trades them back if that is too unlikely."""
        # The first is taken in turn, so that none waits long. Neither choice looks at the cards, which
        # keeps every trade as likely as its reverse.
        cdef Holding *first = self.holders[self.next_holder]
        cdef int after = self.next_holder + first.hidden
        cdef int drawn = after + random_below(&self.random, self.unseen - first.hidden)
        cdef Holding *second = self.holders[drawn if drawn < self.unseen else drawn - self.unseen]
        self.next_holder = after if after < self.hidden else 0
        if first == second:
            return

        # About half of each changes them most: trading all of their cards would only exchange the hands.
        cdef int count = min(first.hidden, second.hidden, (max(first.hidden, second.hidden) + 1) // 2)
        shuffle_front(&self.random, first.cards + first.known, first.hidden, count)
        shuffle_front(&self.random, second.cards + second.known, second.hidden, count)
        _trade(first, second, count)

        # The trade is kept if the two likelihoods together reach the bar. Neither is above 1, so a first
        # one that is under the bar settles it.
        cdef double bar = random_below(&self.random, 1 << 30) / <double>(1 << 30)
        bar *= first.reading.likelihood * second.reading.likelihood
        cdef Reading other, one = self.read(first, bar)
        if one.likelihood > bar:
            other = self.read(second, bar / one.likelihood)
            if one.likelihood * other.likelihood > bar:
                first.reading, second.reading = one, other
                return
        _trade(first, second, count)

    cdef Reading read(self, const Holding *hand, double bar) noexcept nogil:
        """How a hand would be laid. A likelihood under the `bar` is not worked out to the end."""
        if hand.plan == NULL:
            return Reading(0, 1)
        cdef Subsets subsets
        weigh(&subsets, hand.cards, hand.known + hand.hidden)
        cdef Layout laid = best_layout(self.policy, hand.plan, &subsets, INT64_MAX)
        if not (hand.known and hand.hidden):
            return Reading(laid, 1)
        cdef Layout damning = laid + (<Layout>(TOLERANCE * sqrt(1 / max(bar, 1e-9) - 1) + 1) << KEY_BITS)
        cdef Layout best = best_layout(self.policy, &self.policy.unconstrained, &subsets, damning)
        cdef double regret = (best - laid >> KEY_BITS) / TOLERANCE
        return Reading(laid, 1 / (1 + regret * regret))

    cdef void add_shares(self, double *shares) noexcept nogil:
        cdef int row, player, better, level
        cdef int32_t mine, theirs
        for row in range(3):
            mine, better, level = row_key(self.hands[0].reading.layout, row), 0, 1
            for player in range(1, self.players):
                theirs = row_key(self.hands[player].reading.layout, row)
                better += theirs > mine
                level += theirs == mine
            shares[row] += (better == 0) / <double>level


cdef inline void _trade(Holding *first, Holding *second, int count) noexcept nogil:
    cdef uint8_t *ours = first.cards + first.known
    cdef uint8_t *theirs = second.cards + second.known
    cdef int position
    for position in range(count):
        ours[position], theirs[position] = theirs[position], ours[position]


cdef _check(hands, bytes unseen, int deal):
    """What keeps the tables' indices in range. A View has already refused bad input in plainer words."""
    codes = [code for known in hands for code, _ in known] + list(unseen)
    rows_fit = all([
        len(known) == sum([min(row + 1, [r for _, r in known].count(row)) for row in range(3)]) for known in hands
    ])
    needed = sum([deal - len(known) for known in hands if len(known) < 6])
    in_pack = len(codes) == len(set(codes) & set(range(52)))
    if not (0 < len(hands) <= MOST_HANDS and rows_fit and in_pack and needed <= len(unseen)):
        raise ValueError("these hands cannot come from one pack")
