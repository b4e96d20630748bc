# The state
# ---------
# What a player knows of a game under any rules, and what each move does to it.
#
# A card that has not been seen has no rank here, so nothing that reads an InfoState can peek. When a move
# turns such cards up, the caller asks `next_unseen` for each, and gives it a rank with `reveal`.
# Unlike the solver, the searches over it cannot jump to a useful card, since they do not know where it lies.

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
    """Pyramid kings go as soon as a removal exposes them, which is sound for the reason in pyramid.pxi."""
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


# Choices
# -------
# The legal moves of an InfoState, and the few of them among which the best is certain to be.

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


# Worlds
# ------
# A world: what a player knows, and one way in which the unseen cards may lie.
#
# Brings worlds and moves over from Python.

cdef struct World:
    InfoState start
    uint8_t hidden[MAX_TALON]  # the face-down places in order, and then the unseen stock from its bottom
    int hidden_count


REFUSAL = "not a position that the hints can hold"


cdef int copy_ranks(ranks, uint8_t* into, int filled, int room, int least) except -1:
    cdef int rank
    for rank in ranks:
        if filled >= room or not least <= rank <= KING:
            raise ValueError(REFUSAL)
        into[filled] = rank
        filled += 1
    return filled


cdef int read_talon(source, InfoState* state) except -1:
    """The wastes are shuffled together with their tops last, as if they had been dealt so."""
    cdef int size = 0, depth, number
    wastes = [source.piles[rule.name] for rule in source.rules.piles if rule.role == "waste"]
    for depth in range(max(map(len, wastes), default=0), 0, -1):
        for number, ranks in enumerate(wastes):
            if depth <= len(ranks):
                size = copy_ranks([ranks[len(ranks) - depth]], state.talon, size, MAX_TALON, 1)
                state.talon[size - 1] += PER_WASTE * number
    state.waste_size = state.cursor = size
    state.talon_size = copy_ranks(reversed(source.piles.get("stock", ())), state.talon, size, MAX_TALON, UNSEEN)
    return 0


cdef int read_reserve(source, InfoState* state) except -1:
    """Each pile keeps the room that it was dealt, so that its spots are the same in every world."""
    cdef int bottom = 0, end
    for rule in source.rules.piles:
        if rule.role == "reserve":
            end = copy_ranks(source.piles[rule.name], state.reserve_ranks, bottom, MAX_RESERVE, 1)
            state.reserve |= <uint32_t>(below(end) ^ below(bottom))
            state.pile_bottoms |= <uint32_t>bit(bottom)
            bottom += len(rule.dealt)
    return 0


cdef int read_world(object source, World* world) except -1:
    """From the World of worlds.py. Raises ValueError at whatever an InfoState cannot hold."""
    cdef InfoState* state = &world.start
    cdef Bits cards = 0
    cdef int place, shape
    rules = source.rules
    memset(world, 0, sizeof(World))
    copy_ranks([rank or UNSEEN for rank in source.pyramid], state.ranks, 0, MAX_PLACES, UNSEEN)
    for place, rank in enumerate(source.pyramid):
        cards |= 0 if rank is None else bit(place)
    shape = shape_of(cards)
    if shape < 0 or not 1 <= rules.wastes <= MAX_WASTES:
        raise ValueError(REFUSAL)
    state.shape, state.fresh = shape, source.fresh
    state.redeals = UNLIMITED if source.redeals is None else min(source.redeals, UNLIMITED)
    state.draw, state.wastes, state.clear_all = rules.draw, rules.wastes, rules.goal == "all"
    state.fresh_pair, state.waste_pairing = rules.allows_fresh_pair, rules.waste_pairing
    state.face_up_stock, state.face_down = rules.face_up_stock, rules.face_down
    state.must_play, state.cover_pair = rules.must_play, rules.cover_pair
    read_talon(source, state)
    read_reserve(source, state)
    world.hidden_count = copy_ranks(source.hidden, world.hidden, 0, MAX_TALON, 1)
    recount(world)
    if world.hidden_count != count(face_down_cards(state)) + state.unseen_in_stock or next_unseen(state) != NO_CARD:
        raise ValueError(REFUSAL)
    return 0


cdef void recount(World* world) noexcept nogil:
    """Works out the sets and tallies of `start` from the ranks, as is needed after any of them was changed."""
    cdef InfoState* state = &world.start
    cdef int index, rank
    memset(state.in_pyramid, 0, sizeof(state.in_pyramid))
    state.pyramid = state.waste = state.in_reserve = state.unseen = state.partners = state.unseen_in_stock = 0
    for index in range(MAX_PLACES):
        if SHAPES[state.shape].cards & bit(index):
            rank = state.ranks[index]
            state.in_pyramid[rank] |= bit(index)
            state.pyramid += one(rank) if UNSEEN < rank < KING else 0
    for index in range(MAX_RESERVE):
        if state.reserve & bit(index):
            state.in_reserve += one(state.reserve_ranks[index])
    for index in range(world.hidden_count):
        state.unseen += one(world.hidden[index])
    for index in range(state.waste_size):
        state.waste += one(talon_rank(state, index))
    state.to_come = state.in_reserve + state.unseen
    for index in range(state.cursor, state.talon_size):
        if state.talon[index] == UNSEEN:
            state.unseen_in_stock += 1
        else:
            state.to_come += one(state.talon[index])
    for rank in range(1, KING):
        state.partners += one(KING - rank) * of_rank(state.to_come + state.waste, rank)


cdef int spot_of(source, place) except -1:
    cdef int waste = WASTE, bottom = RESERVE
    if not isinstance(place, str):
        return place
    if place == "stock" or place == "under":
        return STOCK if place == "stock" else UNDER
    for rule in source.rules.piles:
        if rule.name == place:
            return waste if rule.role == "waste" else bottom + len(source.piles[place]) - 1
        waste += rule.role == "waste"
        bottom += len(rule.dealt) if rule.role == "reserve" else 0
    raise ValueError(REFUSAL)


cdef Move read_move(object source, object move) except *:
    """A legal move of the position that the world was made for."""
    spots = [spot_of(source, place) for place in move.places] + [NO_CARD, NO_CARD]
    return Move(spots[0], spots[1])


cdef void turn_up(const World* world, InfoState* state) noexcept nogil:
    """Gives each card that has come face up the rank that it has in this world."""
    cdef Bits face_down = face_down_cards(&world.start)
    cdef int where = next_unseen(state), index
    while where != NO_CARD:
        if where < PILE:
            index = count(face_down & below(where))
        else:
            index = world.hidden_count - world.start.unseen_in_stock + state.unseen_in_stock - 1
        reveal(state, where, world.hidden[index])
        where = next_unseen(state)
