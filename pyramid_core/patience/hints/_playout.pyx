"""Plays a game to its end: by the policy while cards are unseen, and by the solver once they are not."""

from libc.stdint cimport uint8_t
from libc.string cimport memcmp, memcpy, memset

from ..solver._bits cimport Bits, bit, of_rank
from ..solver._meter cimport start
from ..solver._open_pile cimport begin, can_clear, end
from ..solver._problem cimport (
    KING, LOST, MAX_PLACES, MAX_RESERVE, NO_CARD, SCORE, WIN, WON, Answer, Limits, Problem,
)
from ..solver._search cimport solve, sort_by_rank
from ..solver._shapes cimport SHAPES
from ._choices cimport MAX_MOVES, list_choices
from ._info_state cimport (
    PER_WASTE, face_down_cards, key_of, mixed, play, rank_at, reserve_tops, stock_size, talon_rank, without_kings,
)
from ._policy cimport Features, describe, rating
from ._world cimport turn_up

cdef enum:
    MOST_REDEALS = 3    # more would make playouts longer, and hardly better
    AMPLE_REDEALS = 10  # with this many, a pass spent on looking at the stock is never missed
    TURNS_CACHED = 64
    NEW_PYRAMID_WORK = 20


cdef void describe_pyramid(const InfoState* state, Problem* problem) noexcept nogil:
    cdef int place
    memset(problem, 0, sizeof(Problem))
    for place in range(MAX_PLACES):
        problem.pyramid[place] = state.ranks[place] if SHAPES[state.shape].cards & bit(place) else 0
    problem.cover_pair = state.cover_pair


cdef void describe_piles(const InfoState* state, Problem* problem) noexcept nogil:
    cdef Bits covered = state.reserve ^ reserve_tops(state)
    cdef int waste, index
    for waste in range(state.wastes):
        for index in range(state.waste_size):
            if state.talon[index] // PER_WASTE == waste:
                problem.pile[problem.waste_size] = talon_rank(state, index)
                problem.waste_size += 1
                if waste:
                    problem.later_wastes[waste - 1] += 1
    memcpy(problem.pile + problem.waste_size, state.talon + state.cursor, stock_size(state))
    problem.pile_size = problem.waste_size + stock_size(state)
    for index in range(MAX_RESERVE if state.reserve else 0):
        if state.reserve & bit(index):
            problem.reserve[problem.reserve_size] = state.reserve_ranks[index]
            problem.covered |= (covered >> index & 1) << problem.reserve_size
            problem.reserve_size += 1


cdef bint enter(Player* player, const World* world) noexcept nogil:
    cdef Problem problem
    player.world = world[0]
    player.shuffles += 1
    if face_down_cards(&world.start):
        return True
    describe_pyramid(&world.start, &problem)
    if player.open_pile.deal and not memcmp(&problem, &player.deal.problem, sizeof(Problem)):
        return True
    unload(player)
    player.work += NEW_PYRAMID_WORK + player.deal.meter.nodes
    memset(&player.open_pile, 0, sizeof(OpenPile))
    sort_by_rank(&player.deal, &problem)
    start(&player.deal.meter, NULL)
    return begin(&player.open_pile, &player.deal, 0)


cdef void unload(Player* player) noexcept nogil:
    if player.open_pile.deal:
        end(&player.open_pile)


cdef int random_below(Player* player, int limit) noexcept nogil:
    """SplitMix64, scaled to the limit."""
    player.random += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = (player.random ^ player.random >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return <int>((bits >> 32) * <uint64_t>limit >> 32)


cdef void shuffle_hidden(Player* player) noexcept nogil:
    cdef uint8_t* hidden = player.world.hidden
    cdef int index, other
    for index in range(1, player.world.hidden_count):
        other = random_below(player, index + 1)
        hidden[index], hidden[other] = hidden[other], hidden[index]
    player.shuffles += 1
    player.work += 2


cdef bint is_finished(const Player* player, const InfoState* state) noexcept nogil:
    return not state.shape and (player.for_score or not state.clear_all or not state.to_come + state.waste)


cdef int points_at_end(const Player* player, const InfoState* state) noexcept nogil:
    return -SHAPES[state.shape].size if player.for_score else is_finished(player, state)


cdef bint may_clear(Player* player, const InfoState* state) noexcept nogil:
    return can_clear(&player.open_pile, without_kings(state, state.shape), state.partners)


cdef inline bint is_stranded(const InfoState* state, int rank) noexcept nogil:
    """Whether the waste holds more of a rank than have partners outside it, and they cannot pair within it."""
    if state.redeals or state.waste_pairing or state.wastes > 1 or not state.clear_all or rank == KING:
        return False
    return of_rank(state.waste, rank) > of_rank(state.pyramid + state.to_come, KING - rank)


cdef bint is_hopeless(Player* player, const InfoState* before, Move move, const InfoState* after) noexcept nogil:
    cdef int rank
    if player.for_score:
        return False
    if move.card == NO_CARD:
        return before.waste_size and is_stranded(before, talon_rank(before, before.waste_size - 1))
    rank = rank_at(before, move.card)
    if rank != KING and (is_stranded(after, rank) or is_stranded(after, KING - rank)):
        return True
    return not face_down_cards(&player.world.start) and not can_clear(&player.open_pile, after.shape, after.partners)


cdef int rate(Player* player, const InfoState* state, Move move) noexcept nogil:
    cdef InfoState after
    cdef Features features
    if move.card == NO_CARD:
        return HOPELESS if is_hopeless(player, state, move, NULL) else 0
    after = state[0]
    play(&after, move)
    if is_hopeless(player, state, move, &after):
        return HOPELESS
    describe(state, move, &after, &features)
    player.work += 2
    return rating(player.weights, &features)


cdef bint is_for_solver(const InfoState* state) noexcept nogil:
    return not state.unseen and (state.redeals or stock_size(state) or state.reserve & ~state.pile_bottoms)


cdef int solved(Player* player, const InfoState* state, int64_t nodes) noexcept nogil:
    cdef Problem problem
    cdef Limits limits
    cdef Answer answer
    memset(&limits, 0, sizeof(Limits))
    limits.nodes = nodes
    describe_pyramid(state, &problem)
    describe_piles(state, &problem)
    problem.redeals, problem.fresh, problem.fresh_pair = state.redeals, state.fresh, state.fresh_pair
    problem.draw, problem.wastes, problem.must_play = state.draw, state.wastes, state.must_play
    problem.face_up_stock, problem.waste_pairing = state.face_up_stock, state.waste_pairing
    problem.clear_all = state.clear_all and not player.for_score
    solve(&problem, SCORE if player.for_score else WIN, &limits, &answer)
    player.work += 10 + answer.nodes
    if answer.verdict != WON and answer.verdict != LOST:
        return UNSETTLED
    return -answer.left if player.for_score else answer.verdict == WON


cdef inline bint choose(Player* player, const InfoState* state, bint may_solve, Move* best) noexcept nogil:
    """False if there is no move worth making."""
    cdef Move moves[MAX_MOVES]
    cdef int size = list_choices(state, moves), top = HOPELESS, index, value
    player.work += 1
    if not size:
        return False
    best[0] = moves[size - 1]
    if size == 1 and best.card != NO_CARD:
        return True
    if best.card == NO_CARD and may_solve and state.unseen_in_stock and state.redeals >= AMPLE_REDEALS:
        return True
    for index in range(size):
        value = rate(player, state, moves[index])
        if player.noise and value > HOPELESS:
            value += random_below(player, player.noise)
        if value > top:
            top, best[0] = value, moves[index]
    return top > HOPELESS


cdef int play_on(Player* player, InfoState* state) noexcept nogil:
    cdef Move move
    cdef uint64_t keys[TURNS_CACHED]
    cdef uint64_t key
    cdef int points = UNSETTLED, turns = 0, turn
    cdef bint may_solve = player.solver_nodes > 0
    while True:
        turn_up(&player.world, state)
        if is_finished(player, state):
            break
        if may_solve and is_for_solver(state):
            points, may_solve = solved(player, state, player.solver_nodes), False
        if points != UNSETTLED or not choose(player, state, may_solve, &move):
            break
        if not player.noise and not (may_solve and (state.unseen_in_stock or not face_down_cards(state))):
            state.redeals = min(state.redeals, MOST_REDEALS)
        play(state, move)
        if move.card == NO_CARD and turns < TURNS_CACHED:
            key = keys[turns] = key_of(state, mixed(1, player.shuffles))
            if player.outcomes[key % CACHED_OUTCOMES].key == key:
                points = player.outcomes[key % CACHED_OUTCOMES].points
                break
            turns += 1
    if points == UNSETTLED:
        points = points_at_end(player, state)
    for turn in range(turns):
        player.outcomes[keys[turn] % CACHED_OUTCOMES] = CachedOutcome(keys[turn], points)
    return points


cdef int play_out(Player* player, const InfoState* state, Move move) noexcept nogil:
    cdef InfoState after = state[0]
    play(&after, move)
    return 0 if is_hopeless(player, state, move, &after) else play_on(player, &after)
