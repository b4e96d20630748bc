# The removals that one state of the general search offers at one turn of its stock, each made and passed on.

from libc.stdint cimport uint8_t, uint32_t

from ._bits cimport Bits, Tally, bit, highest, lowest, one
from ._deal cimport Deal, mates_of, step
from ._goal cimport Goal, moves_at_least
from ._layer cimport Layer, State, offer
from ._problem cimport KING, MAX_CARDS, NO_CARD, PILE, RESERVE, UNLIMITED
from ._shapes cimport SHAPES, without

cdef struct Turn:
    # For the whole search:
    Deal* deal
    Goal* goal
    uint8_t rank[NO_CARD + 1]      # by card, as a Step names it; 0 for NO_CARD
    uint8_t tolls[MAX_CARDS + 1]   # by pile card, those before it; last, all of them
    Tally partner[KING + 1]        # by rank, what a pile card adds to `State.partners`
    # For the state that is being expanded:
    Layer* into
    State state                    # as the turns so far have left it
    int turns
    int most_moves                 # with which it can still beat the best line
    uint8_t pile[MAX_CARDS]        # its cards in order
    int pile_size
    uint32_t reserve_tops
    uint32_t wanted                # a bit for each rank that can go with the pyramid or the reserve, or alone
    uint32_t for_pyramid           # the same, for the pyramid only


cdef inline int lift(const Turn* turn, State* state, int card) noexcept nogil:
    """Takes a card off the table. Returns 1 if it was the pile's."""
    if card < PILE:
        state.shape = without(state.shape, card)
        return 0
    state.partners -= turn.partner[turn.rank[card]]
    if card >= RESERVE:
        state.reserve ^= 1U << (card - RESERVE)
        return 0
    card -= PILE
    state.pile[card >> 6] ^= bit(card & 63)
    if turn.tolls[card] > state.tolls:
        state.moves += turn.tolls[card] - state.tolls
        state.tolls = turn.tolls[card]
    return 1


cdef inline void take_implied_kings(const Goal* goal, State* state) noexcept nogil:
    while SHAPES[state.shape].exposed & goal.implied_kings:
        state.shape = without(state.shape, lowest(SHAPES[state.shape].exposed & goal.implied_kings))
        state.moves += goal.counts_moves
        state.removals += goal.counts[KING]


cdef inline void remove(Turn* turn, int card, int mate, int from_waste) noexcept nogil:
    cdef const Goal* goal = turn.goal
    cdef State state = turn.state
    cdef int from_pile = lift(turn, &state, card)
    if mate != NO_CARD:
        from_pile += lift(turn, &state, mate)
    state.drawn -= from_waste
    state.moves += goal.counts_moves
    state.removals += goal.counts[turn.rank[card]]
    state.step = step(card, mate, turn.turns)
    take_implied_kings(goal, &state)
    if not goal.counts_moves or moves_at_least(goal, &state) < goal.to_beat:
        offer(turn.into, &turn.deal.meter, &state, turn.pile_size - from_pile)


cdef inline uint32_t tops_of_rank(const Turn* turn, int rank) noexcept nogil:
    """The available reserve cards of a rank. Of those that lie on nothing, one is as good as another."""
    cdef uint32_t tops = turn.reserve_tops & turn.deal.in_reserve[rank]
    cdef uint32_t alone = tops & ~(turn.deal.problem.covered << 1)
    return tops & ~(alone & (alone - 1))


cdef inline void remove_with_reserve(Turn* turn, int card, int from_waste) noexcept nogil:
    cdef uint32_t tops = tops_of_rank(turn, KING - turn.rank[card])
    while tops:
        remove(turn, card, RESERVE + lowest(tops), from_waste)
        tops &= tops - 1


cdef inline void remove_with_pyramid(Turn* turn, int card, int from_waste) noexcept nogil:
    cdef Bits places = SHAPES[turn.state.shape].exposed & turn.deal.in_pyramid[KING - turn.rank[card]]
    while places:
        remove(turn, card, highest(places), from_waste)
        places ^= bit(highest(places))


cdef inline void remove_pile_card(Turn* turn, int card, int from_waste) noexcept nogil:
    """In each way that needs no other card of the pile."""
    if turn.rank[card] == KING:
        remove(turn, card, NO_CARD, from_waste)
        return
    remove_with_pyramid(turn, card, from_waste)
    if turn.reserve_tops:
        remove_with_reserve(turn, card, from_waste)


cdef inline void remove_within_reserve(Turn* turn) noexcept nogil:
    cdef uint32_t tops
    cdef int rank
    for rank in range(KING // 2 + 1, KING + 1):
        tops = tops_of_rank(turn, rank)
        while tops:
            if rank == KING:
                remove(turn, RESERVE + lowest(tops), NO_CARD, 0)
            else:
                remove_with_reserve(turn, RESERVE + lowest(tops), 0)
            tops &= tops - 1


cdef inline bint remove_without_pile(Turn* turn) noexcept nogil:
    """Returns whether a pyramid card can go so."""
    cdef Bits exposed = SHAPES[turn.state.shape].exposed, mates
    cdef bint can_go = False
    cdef int place
    while exposed:
        place = highest(exposed)
        exposed ^= bit(place)
        if turn.rank[place] == KING:
            remove(turn, place, NO_CARD, 0)
            can_go = True
            continue
        mates = mates_of(turn.deal, turn.state.shape, place)
        can_go |= mates != 0
        while mates:
            remove(turn, place, lowest(mates), 0)
            mates &= mates - 1
        if turn.reserve_tops & turn.deal.in_reserve[KING - turn.rank[place]]:
            remove_with_reserve(turn, place, 0)
            can_go = True
    if turn.reserve_tops:
        remove_within_reserve(turn)
    return can_go


cdef inline bint count_turn(Turn* turn) noexcept nogil:
    """False if no line that makes this draw or redeal is worth having."""
    turn.turns += 1
    turn.state.moves += turn.goal.counts_moves
    return turn.state.moves <= turn.most_moves


cdef inline bint count_redeal(Turn* turn) noexcept nogil:
    """False if it is not allowed, or not worth making."""
    cdef State* state = &turn.state
    cdef int redeals = turn.deal.problem.redeals
    if not turn.pile_size or state.redeals == redeals:
        return False
    state.moves += turn.tolls[MAX_CARDS] - state.tolls
    state.drawn, state.tolls = 0, turn.tolls[MAX_CARDS]
    state.redeals += redeals != UNLIMITED
    return count_turn(turn)
