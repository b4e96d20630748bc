"""Brings worlds and moves over from Python."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from ..solver._bits cimport Bits, below, bit, count, of_rank, one
from ..solver._problem cimport KING, MAX_PLACES, MAX_RESERVE, MAX_WASTES, NO_CARD, PILE, UNLIMITED
from ..solver._shapes cimport SHAPES, shape_of
from ._info_state cimport (
    PER_WASTE, RESERVE, STOCK, UNDER, UNSEEN, WASTE, face_down_cards, next_unseen,
    reveal, talon_rank,
)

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
    spots = [spot_of(source, place) for place in move.places] + [NO_CARD, NO_CARD]
    return Move(spots[0], spots[1])


cdef void turn_up(const World* world, InfoState* state) noexcept nogil:
    cdef Bits face_down = face_down_cards(&world.start)
    cdef int where = next_unseen(state), index
    while where != NO_CARD:
        if where < PILE:
            index = count(face_down & below(where))
        else:
            index = world.hidden_count - world.start.unseen_in_stock + state.unseen_in_stock - 1
        reveal(state, where, world.hidden[index])
        where = next_unseen(state)
