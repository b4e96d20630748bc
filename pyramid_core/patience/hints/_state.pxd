# The game one move at a time, as the playouts and the exact search play it.
#
# Unlike the solver, these may not jump to a useful card, since they do not know where it lies. The pile is
# the solver's: the waste from its bottom and then the stock. Pyramid kings go as soon as they are exposed.

from libc.stdint cimport uint8_t, uint16_t

from ..solver._bits cimport Bits, Tally, below, bit, highest, lowest, of_rank, one
from ..solver._deal cimport Deal, after_card, after_pair, mates_of, tally_of
from ..solver._problem cimport KING, NO_CARD, PILE
from ..solver._shapes cimport SHAPES

cdef enum:
    # A move names a pyramid card by its place, and a pile card by one of these.
    STOCK = PILE
    WASTE = PILE + 1
    UNDER = PILE + 2
    # Nine exposed cards make at most 20 pairs, 18 cover pairs and 18 with the piles; then three more.
    MAX_MOVES = 60

# A pyramid card comes before a pile card. With no card at all, it is a turn: a draw, or else a redeal.
cdef struct Move:
    uint8_t card
    uint8_t mate

cdef struct State:
    Bits pile        # its cards that remain
    Tally pyramid    # by rank, without the kings
    Tally stock      # by rank; a player can count these without knowing their order
    Tally waste
    Tally partners   # as in Deal
    uint16_t shape
    uint8_t cursor   # the pile's cards before this index are in the waste
    uint8_t redeals  # still allowed
    bint fresh


cdef inline Bits waste_of(const State* state) noexcept nogil:
    return state.pile & below(state.cursor)


cdef inline Bits stock_of(const State* state) noexcept nogil:
    return state.pile & ~below(state.cursor)


cdef inline State first_state(const Deal* deal) noexcept nogil:
    cdef State state = State(
        below(deal.problem.pile_size), tally_of(deal, deal.start), 0, 0, deal.partners, deal.start,
        deal.problem.waste_size, deal.problem.redeals, deal.problem.fresh,
    )
    cdef int index
    for index in range(deal.problem.pile_size):
        if index < state.cursor:
            state.waste += one(deal.problem.pile[index])
        else:
            state.stock += one(deal.problem.pile[index])
    return state


cdef inline int index_of(const State* state, int spot) noexcept nogil:
    """Where in the pile STOCK, WASTE or UNDER is. There must be such a card."""
    cdef Bits waste = waste_of(state)
    if spot == STOCK:
        return lowest(stock_of(state))
    return highest(waste if spot == WASTE else waste ^ bit(highest(waste)))


cdef inline int rank_at(const Deal* deal, const State* state, int spot) noexcept nogil:
    return deal.problem.pyramid[spot] if spot < PILE else deal.problem.pile[index_of(state, spot)]


cdef inline bint can_turn(const State* state) noexcept nogil:
    return stock_of(state) or (state.pile and state.redeals)


cdef inline bint has_fresh_pair(const Deal* deal, const State* state) noexcept nogil:
    """Whether the waste's top two cards may pair (P6)."""
    cdef Bits waste = waste_of(state)
    if not (deal.problem.waste_pairing or (state.fresh and not deal.problem.face_up_stock)):
        return False
    return waste & (waste - 1) and rank_at(deal, state, WASTE) + rank_at(deal, state, UNDER) == KING


cdef inline int add_pairs(int count, Move* moves, Bits places, int mate) noexcept nogil:
    while places:
        moves[count] = Move(lowest(places), mate)
        places &= places - 1
        count += 1
    return count


cdef inline int list_moves(const Deal* deal, const State* state, Move* moves) noexcept nogil:
    """Writes the legal moves, any turn last, and returns how many."""
    cdef Bits exposed = SHAPES[state.shape].exposed, rest = exposed
    cdef int count = 0, top = 0, face_up = 0
    cdef bint may_turn
    if waste_of(state):
        top = rank_at(deal, state, WASTE)
        count = add_pairs(count, moves, exposed & deal.in_pyramid[KING - top], WASTE)
    if deal.problem.face_up_stock and stock_of(state):
        face_up = rank_at(deal, state, STOCK)
        count = add_pairs(count, moves, exposed & deal.in_pyramid[KING - face_up], STOCK)
    while rest:
        count = add_pairs(count, moves, mates_of(deal, state.shape, lowest(rest)), lowest(rest))
        rest &= rest - 1
    may_turn = can_turn(state) and not (count and deal.problem.must_play)
    if top == KING or has_fresh_pair(deal, state):
        moves[count] = Move(WASTE, NO_CARD if top == KING else UNDER)
        count += 1
    if face_up and (face_up == KING or face_up + top == KING):
        moves[count] = Move(STOCK, NO_CARD if face_up == KING else WASTE)
        count += 1
    moves[count] = Move(NO_CARD, NO_CARD)
    return count + may_turn


cdef inline bint is_sure(const Deal* deal, const State* state, Move move) noexcept nogil:
    """Whether no move can be better: a king, or the last cards of their ranks, which have no other use.

    Removing such cards forbids nothing but a fresh pair, or under must_play a turn.
    """
    if move.card == NO_CARD:
        return False
    cdef int rank = rank_at(deal, state, move.card)
    cdef Tally left = state.pyramid + state.stock + state.waste
    if rank != KING and of_rank(left, rank) + of_rank(left, KING - rank) > 2:
        return False
    if deal.problem.must_play and (rank != KING or move.card >= PILE):
        return False
    return move.mate == UNDER or not has_fresh_pair(deal, state)


cdef inline Bits within_reach(const Deal* deal, int shape) noexcept nogil:
    """The covered cards that pairs within the pyramid might expose; perhaps more, but never fewer."""
    cdef Bits first = SHAPES[shape].exposed, reached = first, rest
    cdef int before = -1
    while shape != before:
        before, rest = shape, SHAPES[shape].exposed
        while rest:
            if reached & deal.in_pyramid[KING - deal.problem.pyramid[lowest(rest)]]:
                shape = after_card(deal, shape, lowest(rest))
            rest &= rest - 1
        reached |= SHAPES[shape].exposed
    return reached ^ first


cdef inline bint pairs_can_wait(const Deal* deal, const State* state) noexcept nogil:
    """Whether pairs within the pyramid can free nothing that the piles want now.

    They will then still be there after a turn, which may show a better use for one of their cards.
    """
    cdef Bits wanted = 0
    if deal.problem.must_play or deal.problem.cover_pair or not can_turn(state):
        return False
    if waste_of(state):
        wanted = deal.in_pyramid[KING - rank_at(deal, state, WASTE)]
    if deal.problem.face_up_stock and stock_of(state):
        wanted |= deal.in_pyramid[KING - rank_at(deal, state, STOCK)]
    return not wanted & within_reach(deal, state.shape)


cdef inline int list_choices(const Deal* deal, const State* state, Move* moves) noexcept nogil:
    """Like `list_moves`, but only those among which the best is certain to be."""
    cdef int size = list_moves(deal, state, moves), kept = 0, index
    for index in range(size):
        if is_sure(deal, state, moves[index]):
            moves[0] = moves[index]
            return 1
        kept += moves[index].mate >= PILE
    if kept == size or not pairs_can_wait(deal, state):
        return size
    kept = 0
    for index in range(size):
        moves[kept] = moves[index]
        kept += moves[index].mate >= PILE
    return kept


cdef inline void take_from_pile(const Deal* deal, State* state, int spot) noexcept nogil:
    cdef int index = index_of(state, spot), rank = deal.problem.pile[index]
    state.pile ^= bit(index)
    if spot == STOCK:
        state.stock -= one(rank)
        state.cursor = index + 1
    else:
        state.waste -= one(rank)
    if rank != KING:
        state.partners -= one(KING - rank)


cdef inline void turn(const Deal* deal, State* state) noexcept nogil:
    cdef int index
    state.fresh = stock_of(state) != 0
    if state.fresh:
        index = lowest(stock_of(state))
        state.cursor = index + 1
        state.stock -= one(deal.problem.pile[index])
        state.waste += one(deal.problem.pile[index])
    elif state.redeals:
        state.cursor, state.stock, state.waste = 0, state.waste, 0
        state.redeals -= 1


cdef inline void play(const Deal* deal, State* state, Move move) noexcept nogil:
    if move.card == NO_CARD:
        turn(deal, state)
        return
    state.fresh = False
    if PILE <= move.mate != NO_CARD:
        take_from_pile(deal, state, move.mate)
    if move.card >= PILE:
        take_from_pile(deal, state, move.card)
    elif move.mate < PILE:
        state.shape = after_pair(deal, state.shape, max(move.card, move.mate), min(move.card, move.mate))
        state.pyramid -= one(deal.problem.pyramid[move.card]) + one(deal.problem.pyramid[move.mate])
    elif move.mate != NO_CARD:  # else it is a king, which the shape has lost already
        state.shape = after_card(deal, state.shape, move.card)
        state.pyramid -= one(deal.problem.pyramid[move.card])
