"""Chooses pairs within the pyramid, by backtracking."""

from ._bits cimport bit, count, highest, lowest, of_rank
from ._problem cimport KING, MAX_PLACES
from ._shapes cimport BENEATH

cdef enum:
    LOW_RANKS = 6
    MAX_PAIRS = MAX_PLACES // 2

# The cards of a rank and of its partner, and how many pairs they have to make.
cdef struct Demand:
    Bits lows, highs
    int pairs

cdef struct Pairing:
    Demand demands[LOW_RANKS + 1]  # the last has no pairs
    Bits cards[MAX_PAIRS]          # by pair
    Bits later[MAX_PAIRS]          # by pair, the cards that have to wait for it
    const Bits* out_of_reach       # by place, the cards beneath it that it cannot pair with
    Bits witness

# Under cover_pair a card can pair with the two that it lies on.
cdef Bits FAR_BENEATH[MAX_PLACES]


cdef void build() noexcept nogil:
    cdef Bits beneath
    cdef int place
    for place in range(MAX_PLACES):
        beneath = BENEATH[place]
        while beneath:
            FAR_BENEATH[place] |= BENEATH[lowest(beneath)]
            beneath &= beneath - 1


cdef inline Bits waiting_through_pairs(const Pairing* pairing, int made, int place) noexcept nogil:
    """The cards that wait for a pair which has a card beneath this one."""
    cdef Bits waiting = 0
    cdef int pair
    for pair in range(made):
        waiting |= pairing.later[pair] if pairing.cards[pair] & BENEATH[place] else 0
    return waiting


cdef bint choose(Pairing* pairing, int made, const Demand* demand, Bits lows, Bits highs, int pairs) noexcept nogil:
    cdef Bits before[MAX_PAIRS]
    cdef Bits after_low, after_high, candidates, cards, later
    cdef int low, high, pair
    if not pairs:
        demand += 1
        lows, highs, pairs = demand.lows, demand.highs, demand.pairs
        if not pairs:
            return True
    while lows and (pairs == 1 or count(lows) >= pairs):
        low = highest(lows)
        lows ^= bit(low)
        after_low = waiting_through_pairs(pairing, made, low)
        candidates = highs & ~(after_low | pairing.out_of_reach[low])
        while candidates:
            high = highest(candidates)
            candidates ^= bit(high)
            after_high = waiting_through_pairs(pairing, made, high)
            if (after_high | pairing.out_of_reach[high]) & bit(low):
                continue
            cards, later = bit(low) | bit(high), after_low | after_high | BENEATH[low] | BENEATH[high]
            for pair in range(made):
                before[pair] = pairing.later[pair]
                pairing.later[pair] |= later if before[pair] & cards else 0
            pairing.cards[made], pairing.later[made] = cards, later
            if choose(pairing, made + 1, demand, lows, highs ^ bit(high), pairs - 1):
                pairing.witness |= cards
                return True
            for pair in range(made):
                pairing.later[pair] = before[pair]
    return False


cdef inline bint meet_demands(Pairing* pairing, const Demand* first) noexcept nogil:
    pairing.witness = 0
    return not first.pairs or choose(pairing, 0, first, first.lows, first.highs, first.pairs)


cdef bint can_pair_up(const Deal* deal, Bits cards, Tally shortfall, int suspect, Bits* witness) noexcept nogil:
    cdef Pairing pairing
    cdef Demand alone[2]
    cdef int index, low = max(min(suspect, KING - suspect), 1), size = 0
    pairing.out_of_reach = &FAR_BENEATH[0] if deal.problem.cover_pair else &BENEATH[0]
    for index in range(LOW_RANKS):
        pairing.demands[size] = Demand(
            cards & deal.in_pyramid[low],
            cards & deal.in_pyramid[KING - low],
            max(of_rank(shortfall, low), of_rank(shortfall, KING - low)),
        )
        size += pairing.demands[size].pairs != 0
        low = low + 1 if low < LOW_RANKS else 1
    pairing.demands[size].pairs = alone[1].pairs = 0
    for index in range(1, 0 if suspect else size):
        alone[0] = pairing.demands[index]
        if not meet_demands(&pairing, alone):
            return False
    if not meet_demands(&pairing, pairing.demands):
        return False
    witness[0] = pairing.witness
    return True


build()
