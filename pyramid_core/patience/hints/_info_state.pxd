# What a player knows of a game under any rules, and what each move does to it.
#
# A card that has not been seen has no rank here, so nothing that reads an InfoState can peek. When a move
# turns such cards up, the caller asks `next_unseen` for each, and gives it a rank with `reveal`.
# Unlike the solver, the searches over it cannot jump to a useful card, since they do not know where it lies.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..solver._bits cimport Bits, Tally, bit, lowest, one
from ..solver._problem cimport KING, MAX_CARDS, MAX_PLACES, MAX_RESERVE, MAX_WASTES, NO_CARD, PILE
from ..solver._shapes cimport SHAPES, without

cdef enum:
    UNSEEN = 0
    MAX_TALON = MAX_CARDS  # a multiple of eight, since it is hashed by the word
    # A byte of the talon is a rank, plus this many times the number of the waste that the card is on.
    PER_WASTE = 16
    # A move names a pyramid card by its place, and any other card by one of these spots.
    STOCK = PILE
    WASTE = STOCK + 1            # plus the number of the waste
    UNDER = WASTE + MAX_WASTES   # the card under the waste's top
    RESERVE = UNDER + 1          # plus the card's index in `reserve_ranks`

# A pyramid card comes before a pile's. With no card at all, it is a turn: a draw, or else a redeal.
cdef struct Move:
    uint8_t card
    uint8_t mate

cdef struct InfoState:
    Bits in_pyramid[KING + 1]  # the places dealt each rank; those under UNSEEN lie face down
    Tally pyramid              # its cards that have been seen, without the kings
    Tally waste
    Tally to_come              # all other cards in play: the stock, the reserve and whatever is face down
    Tally in_reserve           # a part of `to_come`
    Tally unseen               # another part, which a player can count without knowing where each lies
    Tally partners             # as in the solver's Deal; of no use while the pyramid has face-down cards
    uint8_t talon[MAX_TALON]   # the wastes, oldest card first; zeros; and from `cursor` the stock, top first
    uint8_t ranks[MAX_PLACES]
    uint8_t reserve_ranks[MAX_RESERVE]  # the reserve's cards or the columns, each pile from its bottom
    uint32_t reserve           # those of them that remain
    uint32_t pile_bottoms      # those that lie on no other
    uint16_t shape
    uint8_t waste_size, cursor, talon_size, unseen_in_stock
    uint8_t redeals            # still allowed
    uint8_t fresh              # the last move was a draw
    uint8_t idle               # nothing has been removed since the last redeal
    # The rules.
    uint8_t draw, wastes, clear_all, fresh_pair, waste_pairing, face_up_stock, must_play, cover_pair, face_down


cdef inline int stock_size(const InfoState* state) noexcept nogil:
    return state.talon_size - state.cursor


cdef inline int talon_rank(const InfoState* state, int index) noexcept nogil:
    return state.talon[index] & (PER_WASTE - 1)


cdef inline int talon_index(const InfoState* state, int spot) noexcept nogil:
    """Where STOCK, UNDER or the top of a waste is; below zero if that waste has no such card."""
    cdef int index = state.waste_size - 1
    if spot == STOCK:
        return state.cursor
    if spot == UNDER:
        return index - 1
    while index >= 0 and state.talon[index] // PER_WASTE != spot - WASTE:
        index -= 1
    return index


cdef inline int rank_at(const InfoState* state, int spot) noexcept nogil:
    """There must be a card there."""
    if spot < PILE:
        return state.ranks[spot]
    if spot >= RESERVE:
        return state.reserve_ranks[spot - RESERVE]
    return talon_rank(state, talon_index(state, spot))


cdef inline bint is_in_talon(int spot) noexcept nogil:
    return STOCK <= spot <= UNDER


cdef inline Bits reserve_tops(const InfoState* state) noexcept nogil:
    cdef uint32_t covered = (state.reserve & ~state.pile_bottoms) >> 1
    return state.reserve & ~covered


cdef inline Bits face_down_cards(const InfoState* state) noexcept nogil:
    return state.in_pyramid[UNSEEN]


cdef inline int without_kings(const InfoState* state, int shape) noexcept nogil:
    """Pyramid kings go as soon as a removal exposes them, which is sound for the reason in _deal.pxd."""
    while SHAPES[shape].exposed & state.in_pyramid[KING]:
        shape = without(shape, lowest(SHAPES[shape].exposed & state.in_pyramid[KING]))
    return shape


cdef inline void take(InfoState* state, int spot) noexcept nogil:
    cdef int rank = rank_at(state, spot), index
    if spot < PILE:
        state.shape = without(state.shape, spot)
        state.pyramid -= one(rank) if rank != KING else 0
        return
    state.partners -= one(KING - rank) if rank != KING else 0
    if spot >= RESERVE:
        state.reserve ^= <uint32_t>bit(spot - RESERVE)
        state.in_reserve -= one(rank)
        state.to_come -= one(rank)
    elif spot == STOCK:
        state.talon[state.cursor] = 0
        state.cursor += 1
        state.to_come -= one(rank)
    else:
        for index in range(talon_index(state, spot), state.waste_size - 1):
            state.talon[index] = state.talon[index + 1]
        state.waste_size -= 1
        state.talon[state.waste_size] = 0
        state.waste -= one(rank)


cdef inline void draw(InfoState* state) noexcept nogil:
    cdef int turned, rank
    for turned in range(min(state.draw, stock_size(state))):
        rank = state.talon[state.cursor]
        state.talon[state.cursor] = 0
        state.talon[state.waste_size] = rank + (PER_WASTE * turned if state.wastes > 1 else 0)
        state.cursor += 1
        state.waste_size += 1
        if rank != UNSEEN:
            state.to_come -= one(rank)
            state.waste += one(rank)


cdef inline void redeal(InfoState* state) noexcept nogil:
    """The last waste's oldest card comes first (P7, P13)."""
    cdef uint8_t stock[MAX_TALON]
    cdef int size = 0, waste, index
    for waste in range(state.wastes - 1, -1, -1):
        for index in range(state.waste_size):
            if state.talon[index] // PER_WASTE == waste:
                stock[size] = talon_rank(state, index)
                size += 1
    state.cursor, state.waste_size = state.talon_size - size, 0
    memset(state.talon, 0, state.cursor)
    memcpy(state.talon + state.cursor, stock, size)
    state.to_come += state.waste
    state.waste, state.idle = 0, True
    state.redeals -= 1


cdef inline void play(InfoState* state, Move move) noexcept nogil:
    state.fresh = move.card == NO_CARD and stock_size(state) > 0
    if state.fresh:
        draw(state)
    elif move.card != NO_CARD:
        if move.mate != NO_CARD:  # it is the later spot: the card on top, in a cover pair
            take(state, move.mate)
        take(state, move.card)
        state.shape, state.idle = without_kings(state, state.shape), False
    elif state.redeals:
        redeal(state)


cdef inline int next_unseen(const InfoState* state) noexcept nogil:
    """A card that has come face up and has no rank yet: its place, or PILE plus its index; or else NO_CARD."""
    cdef int index
    if not state.unseen:
        return NO_CARD
    if SHAPES[state.shape].exposed & face_down_cards(state):
        return lowest(SHAPES[state.shape].exposed & face_down_cards(state))
    for index in range(max(state.waste_size - state.draw, 0), state.waste_size):
        if talon_rank(state, index) == UNSEEN:
            return PILE + index
    if state.face_up_stock and stock_size(state) and state.talon[state.cursor] == UNSEEN:
        return PILE + state.cursor
    return NO_CARD


cdef inline void reveal(InfoState* state, int where, int rank) noexcept nogil:
    """Gives a rank from `state.unseen` to the card that `next_unseen` named."""
    state.unseen -= one(rank)
    if where < PILE:
        state.ranks[where] = rank
        state.in_pyramid[UNSEEN] ^= bit(where)
        state.in_pyramid[rank] |= bit(where)
        state.to_come -= one(rank)
        state.pyramid += one(rank) if rank != KING else 0
        return
    state.talon[where - PILE] += rank
    state.unseen_in_stock -= 1
    if where - PILE < state.waste_size:
        state.to_come -= one(rank)
        state.waste += one(rank)


cdef inline uint64_t mixed(uint64_t key, uint64_t more) noexcept nogil:
    """One step of a hash."""
    key = (key ^ more) * 0x9E3779B97F4A7C15ULL
    return key ^ key >> 32


cdef inline uint64_t key_of(const InfoState* state, uint64_t key) noexcept nogil:
    """A hash of which cards are left and where, but for the ranks in the pyramid and those unseen."""
    cdef uint64_t word = ((<uint64_t>state.reserve << 16 | state.shape) << 8 | state.waste_size) << 8 | state.cursor
    cdef int index
    key = mixed(mixed(key, state.redeals * 4 + state.fresh * 2 + state.idle), word)
    for index in range(0, state.talon_size, 8):
        memcpy(&word, state.talon + index, 8)
        key = mixed(key, word)
    return key
