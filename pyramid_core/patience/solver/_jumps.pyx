"""Lists the jumps from a state."""

from ._bits cimport below, bit, highest, lowest, one, through_lowest
from ._deal cimport after_card, after_pair, mates_of, step
from ._problem cimport KING, NO_CARD, PILE, Problem
from ._shapes cimport SHAPES


cdef State first_state(const Deal* deal, bint keep_kings) noexcept nogil:
    cdef const Problem* problem = &deal.problem
    cdef State state
    state.pile = below(problem.pile_size)
    if not keep_kings:
        state.pile &= ~deal.in_pile[KING] | below(problem.waste_size)
    state.partners, state.shape, state.cursor, state.redeals = deal.partners, deal.start, problem.waste_size, 0
    state.step, state.fresh = step(NO_CARD, NO_CARD, False), problem.fresh
    return state


cdef inline Bits after_their_partners(const Deal* deal, Bits pile) noexcept nogil:
    """The pile cards that make thirteen with the one before. A carry runs from each card to the next."""
    cdef Bits found = 0
    cdef int rank
    for rank in range(1, KING):
        found |= (((pile & deal.in_pile[rank]) << 1) + ~pile) & deal.in_pile[KING - rank]
    return found & pile


cdef inline State* taking(State* found, const State* state, int card, int mate, bint redeal) noexcept nogil:
    """Starts on the state that is left by drawing up to a pile card and removing it."""
    found[0] = state[0]
    found.pile ^= bit(card)
    found.step, found.fresh = step(PILE + card, mate, redeal), False
    found.redeals += redeal
    if redeal or card >= state.cursor:
        found.cursor = card + 1
    return found


cdef inline State* pile_jumps(
    const Deal* deal, const State* state, Bits cards, Bits paired, bint redeal, State* found
) noexcept nogil:
    """Each way to remove one of `cards`. Those in `paired` may also go with the card before them."""
    cdef Bits places
    cdef int card, rank, under
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        rank = deal.problem.pile[card]
        if rank == KING:
            found = taking(found, state, card, NO_CARD, redeal) + 1
            continue
        places = SHAPES[state.shape].exposed & deal.in_pyramid[KING - rank]
        while places:
            taking(found, state, card, highest(places), redeal)
            found.shape = after_card(deal, state.shape, highest(places))
            found.partners -= one(KING - rank)
            found += 1
            places ^= bit(highest(places))
        if paired & bit(card):
            under = highest(state.pile & below(card))
            taking(found, state, card, PILE + under, redeal)
            found.pile ^= bit(under)
            found.partners -= one(rank) + one(KING - rank)
            found += 1
    return found


cdef int jumps(const Deal* deal, const State* state, State* found) noexcept nogil:
    cdef const Problem* problem = &deal.problem
    cdef State* first = found
    cdef Bits waste = state.pile & below(state.cursor), stock = state.pile ^ waste
    cdef Bits top = bit(highest(waste)) if waste else 0
    cdef Bits exposed = SHAPES[state.shape].exposed, wanted = 0, mates
    cdef Bits paired = after_their_partners(deal, state.pile)
    cdef Bits this_pass = stock, next_pass = waste if state.redeals < problem.redeals else 0
    cdef int place

    # 1. Pairs within the pyramid. They gain nothing by waiting for a draw.
    while exposed:
        place = highest(exposed)
        exposed ^= bit(place)
        wanted |= deal.in_pile[KING - problem.pyramid[place]]
        mates = mates_of(deal, state.shape, place)
        while mates:
            found[0] = state[0]
            found.shape = after_pair(deal, state.shape, place, lowest(mates))
            found.step, found.fresh = step(place, lowest(mates), False), False
            found += 1
            mates &= mates - 1

    # 2. Under must_play, drawing stops wherever a pyramid card can be removed.
    if problem.must_play:
        if found != first or top & wanted:
            this_pass, next_pass = stock & through_lowest(stock) if problem.face_up_stock else 0, 0
        elif stock & wanted:
            this_pass, next_pass = stock & through_lowest(stock & wanted), 0
        else:
            next_pass &= through_lowest(waste & wanted)

    # 3. The waste's top, the stock, and the waste once it has been turned over. What the top can do now, it
    #    need not do again a whole pass later.
    wanted |= deal.in_pile[KING]
    cdef Bits paired_now = paired if problem.waste_pairing or state.fresh else paired & stock
    found = pile_jumps(deal, state, (top | this_pass) & (wanted | paired_now), paired_now, False, found)
    found = pile_jumps(deal, state, next_pass & (wanted & ~top | paired & ~paired_now | paired & ~top), paired, True, found)
    return found - first
