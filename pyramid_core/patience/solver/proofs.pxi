# Pairings
# --------
# Whether the open pile (open_pile.pxi) can clear the whole pyramid, found without playing a move.
#
# Where the pile has too few partners for a rank, so many of its cards have to pair within the pyramid. The pyramid
# can be cleared just when such pairs can be chosen with no ring of them that wait for each other. The choice is a
# witness, which still serves after any removal that leaves its cards and the shortfalls alone.

cdef enum:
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


cdef void find_far_beneath() noexcept nogil:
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
    """`shortfall` is how far each rank's `cards` exceed their partners. A rank that has just become harder to pair is
    the `suspect`, and is tried first; 0 suspects them all. If the answer is yes, `witness` gets the pairs' cards."""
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


find_far_beneath()


# Stranded cards
# --------------

cdef inline Tally mirrored(Tally tally) noexcept nogil:
    """Each rank's count, moved to its partner's."""
    cdef Tally result = 0
    cdef int rank
    for rank in range(1, KING):
        result = result << 5 | tally & 15
        tally >>= 5
    return result


cdef inline bint strands_a_waste_card(Tally partners, Tally in_waste, Tally pyramid) noexcept nogil:
    """On the last pass, two cards that lie in one waste never pair, but for waste_pairing or the fresh pair. So when
    every card has to go, each needs a partner from elsewhere."""
    return not at_least(pyramid + mirrored(partners - in_waste), in_waste)


# Crossing pairs
# --------------
# When every card has to go, the pile cards that the pyramid has no partners for must pair with each other. Two
# pile cards pair only once those between them are gone, so two such pairs cannot cross, as in 4 5 9 8.
#
# Looks for enough pairs in the pile, none of which crosses another.

cdef enum:
    MOST_TRIES = 200  # tries, after which the pile gets the benefit of the doubt


cdef bint pairs_must_cross(const Deal* deal, Bits pile, Tally partners, Tally pyramid) noexcept nogil:
    """True only if the pairs that `pile` has to make are bound to cross, however many passes are left."""
    cdef Tally pairs = excess(partners, pyramid) & one(LOW_RANKS + 1) - 1
    cdef Bits cards = 0
    cdef int rank, ranks = 0, tries = MOST_TRIES
    for rank in range(1, LOW_RANKS + 1):
        if of_rank(pairs, rank):
            cards |= deal.in_pile[rank] | deal.in_pile[KING - rank]
            ranks += 1
    return ranks > 1 and not can_pair(deal, pile & cards, pairs, &tries)


cdef bint can_pair(const Deal* deal, Bits cards, Tally pairs, int* tries) noexcept nogil:
    """Whether these pairs can be made. Whichever cards are left over, the pyramid will take."""
    cdef Bits rest = cards, later
    cdef int card, rank
    tries[0] -= 1
    if not pairs or tries[0] < 0:
        return True

    # 1. Neighbours may as well pair: if they had other partners, those can take each other instead.
    while rest & rest - 1:
        card = lowest(rest)
        rest &= rest - 1
        if deal.problem.pile[card] + deal.problem.pile[lowest(rest)] == KING:
            return can_pair_after(deal, cards, pairs, card, lowest(rest), tries)

    # 2. Some pair has no other inside it, and then its cards may as well be the nearest of their ranks.
    rest = cards
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        rank = deal.problem.pile[card]
        later = rest & (deal.in_pile[rank] | deal.in_pile[KING - rank])
        if later and deal.problem.pile[lowest(later)] != rank:
            if can_pair_after(deal, cards, pairs, card, lowest(later), tries):
                return True
    return False


cdef inline bint can_pair_after(
    const Deal* deal, Bits cards, Tally pairs, int first, int last, int* tries
) noexcept nogil:
    cdef int rank = min(deal.problem.pile[first], deal.problem.pile[last])
    cards &= below(first) | ~below(last) << 1
    pairs -= one(rank)
    if not of_rank(pairs, rank):
        cards &= ~(deal.in_pile[rank] | deal.in_pile[KING - rank])
    return can_pair(deal, cards, pairs, tries)


# Subgames
# --------
# Smaller games, in which a rank and its partner are kings. If cards are drawn singly, without must_play, every real
# line is a line of such a game too, so its loss is a proof, and one several times cheaper.

cdef inline void give_back(Deal* deal, const Deal* smaller) noexcept nogil:
    deal.meter = smaller.meter


cdef void make_kings(Deal* deal, int rank) noexcept nogil:
    cdef Bits cards = deal.in_pyramid[rank]
    while cards:
        deal.problem.pyramid[lowest(cards)] = KING
        cards &= cards - 1
    cards = deal.in_pile[rank]
    while cards:
        deal.problem.pile[lowest(cards)] = KING
        cards &= cards - 1
    cards = deal.in_reserve[rank]
    while cards:
        deal.problem.reserve[lowest(cards)] = KING
        cards &= cards - 1
    deal.in_reserve[KING] |= deal.in_reserve[rank]
    deal.in_pyramid[KING] |= deal.in_pyramid[rank]
    deal.in_pile[KING] |= deal.in_pile[rank]
    deal.in_pyramid[rank] = deal.in_pile[rank] = deal.in_reserve[rank] = 0
    deal.partners &= ~(15 * one(rank))


cdef void drop_rank(Deal* smaller, int low_rank) noexcept nogil:
    """For a copy of the deal, which has taken over its meter. `give_back` returns that."""
    make_kings(smaller, low_rank)
    make_kings(smaller, KING - low_rank)
    smaller.start = past_kings(smaller, smaller.start)
