# The legal moves of an InfoState, and the few of them among which the best is certain to be.

from libc.stdint cimport uint8_t

from ..solver._bits cimport Bits, Tally, below, lowest, of_rank
from ..solver._problem cimport KING, MAX_RESERVE, MAX_WASTES, NO_CARD, PILE
from ..solver._shapes cimport SHAPES, without
from ._info_state cimport (
    RESERVE, STOCK, UNDER, WASTE, InfoState, Move, face_down_cards, is_in_talon,
    rank_at, reserve_tops, stock_size, talon_index, talon_rank, without_kings,
)

cdef enum:
    MAX_TOPS = 1 + MAX_WASTES + MAX_RESERVE
    # From two packs, 37 available cards make at most 134 pairs; then 18 cover pairs, a fresh pair and a turn.
    MAX_MOVES = 160

# The available cards that are not in the pyramid.
cdef struct Tops:
    int count
    uint8_t spots[MAX_TOPS]
    uint8_t ranks[MAX_TOPS]


cdef inline void add_top(Tops* tops, int spot, int rank) noexcept nogil:
    tops.spots[tops.count], tops.ranks[tops.count] = spot, rank
    tops.count += 1


cdef inline void find_tops(const InfoState* state, Tops* tops) noexcept nogil:
    cdef Bits rest = reserve_tops(state)
    cdef int waste, index
    tops.count = 0
    for waste in range(state.wastes):
        index = talon_index(state, WASTE + waste)
        if index >= 0:
            add_top(tops, WASTE + waste, talon_rank(state, index))
    if state.face_up_stock and stock_size(state):
        add_top(tops, STOCK, state.talon[state.cursor])
    while rest:
        add_top(tops, RESERVE + lowest(rest), state.reserve_ranks[lowest(rest)])
        rest &= rest - 1


cdef inline Bits partners_of(const InfoState* state, int rank) noexcept nogil:
    """The places, emptied ones too, whose cards are known to make 13 with this rank."""
    return state.in_pyramid[KING - rank] if 0 < rank < KING else 0


cdef inline bint can_turn(const InfoState* state) noexcept nogil:
    """A second redeal of one waste with no removal between would only bring back the same stock."""
    if stock_size(state):
        return True
    return state.waste_size and state.redeals and not (state.idle and state.wastes == 1)


cdef inline bint has_fresh_pair(const InfoState* state) noexcept nogil:
    """Whether the waste's top two cards may pair (P6)."""
    if state.waste_size < 2 or not (state.waste_pairing or (state.fresh and state.fresh_pair)):
        return False
    return state.talon[state.waste_size - 1] + state.talon[state.waste_size - 2] == KING


cdef inline int add_moves(int count, Move* moves, Bits places, int mate) noexcept nogil:
    while places:
        moves[count] = Move(lowest(places), mate)
        places &= places - 1
        count += 1
    return count


cdef inline int list_moves(const InfoState* state, const Tops* tops, Move* moves) noexcept nogil:
    """Writes the legal moves, any turn last, and returns how many. Every card on show must have its rank."""
    cdef Bits exposed = SHAPES[state.shape].exposed, rest = exposed, mates
    cdef int count = add_moves(0, moves, exposed & state.in_pyramid[KING], NO_CARD), top, other, place
    cdef bint may_turn
    for top in range(tops.count):
        count = add_moves(count, moves, exposed & partners_of(state, tops.ranks[top]), tops.spots[top])
    while rest:
        place = lowest(rest)
        rest &= rest - 1
        mates = SHAPES[without(state.shape, place)].exposed if state.cover_pair else exposed
        count = add_moves(count, moves, mates & partners_of(state, state.ranks[place]) & below(place), place)
    may_turn = can_turn(state) and not (count and state.must_play)
    for top in range(tops.count):
        if tops.ranks[top] == KING:
            moves[count] = Move(tops.spots[top], NO_CARD)
            count += 1
        for other in range(top):
            if tops.ranks[top] + tops.ranks[other] == KING:
                moves[count] = Move(tops.spots[top], tops.spots[other])
                count += 1
    if has_fresh_pair(state):
        moves[count] = Move(WASTE, UNDER)
        count += 1
    moves[count] = Move(NO_CARD, NO_CARD)
    return count + may_turn


cdef inline bint shifts_draws(const InfoState* state, int spot) noexcept nogil:
    """Whether taking this card changes which cards later draws leave on top (P12)."""
    return state.draw > 1 and is_in_talon(spot) and (spot == STOCK or state.redeals)


cdef inline bint is_sure(const InfoState* state, Move move) noexcept nogil:
    """Whether no move can be better: a king, or the last cards of their ranks, which have no other use.

    Removing such cards forbids nothing but a fresh pair, or under must_play a turn.
    """
    if move.card == NO_CARD:
        return False
    cdef int rank = rank_at(state, move.card)
    cdef Tally left = state.pyramid + state.to_come + state.waste
    if rank != KING and of_rank(left, rank) + of_rank(left, KING - rank) > 2:
        return False
    if state.must_play and (rank != KING or move.card >= PILE):
        return False
    if shifts_draws(state, move.card) or shifts_draws(state, move.mate):
        return False
    return move.mate == UNDER or not has_fresh_pair(state)


cdef inline Bits within_reach(const InfoState* state, Bits paired_in_reserve) noexcept nogil:
    """The covered cards that moves off the talon might expose; perhaps more, but never fewer."""
    cdef int shape = state.shape, before = -1, place
    cdef Bits first = SHAPES[shape].exposed, reached = first, rest, lone = state.in_pyramid[KING] | paired_in_reserve
    while shape != before:
        before, rest = shape, SHAPES[shape].exposed
        while rest:
            place = lowest(rest)
            if lone >> place & 1 or reached & partners_of(state, state.ranks[place]):
                shape = without_kings(state, without(shape, place))
                rest &= SHAPES[shape].cards
            else:
                rest &= rest - 1
        reached |= SHAPES[shape].exposed
    return reached ^ first


cdef inline bint pairs_can_wait(const InfoState* state, const Tops* tops) noexcept nogil:
    """Whether the pairs that leave the talon alone can free nothing that it wants now, and show nothing new.

    They will then still be there after a turn, which may show a better use for one of their cards.
    """
    cdef Bits wanted = 0, paired_in_reserve = 0
    cdef int top
    if state.must_play or state.cover_pair or face_down_cards(state) or not can_turn(state):
        return False
    if state.reserve & ~state.pile_bottoms:
        return False
    for top in range(tops.count):
        if is_in_talon(tops.spots[top]):
            wanted |= partners_of(state, tops.ranks[top])
        else:
            paired_in_reserve |= partners_of(state, tops.ranks[top])
    return not wanted or not wanted & within_reach(state, paired_in_reserve)


cdef inline bint touches_talon(Move move) noexcept nogil:
    return move.card == NO_CARD or is_in_talon(move.card) or is_in_talon(move.mate)


cdef inline int list_choices(const InfoState* state, Move* moves) noexcept nogil:
    """Like `list_moves`, but only those among which the best is certain to be."""
    cdef Tops tops
    find_tops(state, &tops)
    cdef int size = list_moves(state, &tops, moves), kept = 0, index
    for index in range(size):
        if is_sure(state, moves[index]):
            moves[0] = moves[index]
            return 1
        kept += touches_talon(moves[index])
    if kept == size or not pairs_can_wait(state, &tops):
        return size
    kept = 0
    for index in range(size):
        moves[kept] = moves[index]
        kept += touches_talon(moves[index])
    return kept
