"""Plays a game to its end: by the policy while cards are hidden, and by the solver once they are not."""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from ..solver._bits cimport bit, lowest, of_rank
from ..solver._meter cimport start
from ..solver._open_pile cimport begin, can_clear, end
from ..solver._problem cimport KING, LOST, MAX_PILE, MAX_PLACES, NO_CARD, SCORE, WIN, WON, Answer, Limits
from ..solver._search cimport solve, sort_by_rank
from ..solver._shapes cimport SHAPES
from ._policy cimport Features, describe, rating
from ._state cimport MAX_MOVES, WASTE, list_choices, play, rank_at, stock_of, waste_of

cdef enum:
    PLAYOUT_NODES = 3000  # the solver's allowance at the end of one playout
    MOST_REDEALS = 3      # the policy gains nothing from more


cdef bint load_pyramid(Player* player, const Problem* problem) noexcept nogil:
    unload(player)
    memset(&player.open_pile, 0, sizeof(OpenPile))
    sort_by_rank(&player.deal, problem)
    start(&player.deal.meter, NULL)
    player.guess += 1
    return begin(&player.open_pile, &player.deal, 0)


cdef void load_piles(Player* player, const Problem* problem) noexcept nogil:
    meter = player.deal.meter
    sort_by_rank(&player.deal, problem)
    player.deal.meter = meter


cdef void unload(Player* player) noexcept nogil:
    if player.open_pile.deal:
        end(&player.open_pile)


cdef int random_below(Player* player, int limit) noexcept nogil:
    """SplitMix64, scaled to the limit."""
    player.random += 0x9E3779B97F4A7C15ULL
    cdef uint64_t mixed = (player.random ^ player.random >> 30) * 0xBF58476D1CE4E5B9ULL
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBULL
    return <int>((mixed >> 32) * <uint64_t>limit >> 32)


cdef void shuffle_hidden(Player* player) noexcept nogil:
    cdef uint8_t* pile = player.deal.problem.pile
    cdef int slots[MAX_PILE]
    cdef Bits hidden = player.hidden
    cdef int size = 0, index, other
    while hidden:
        slots[size] = index = lowest(hidden)
        size += 1
        other = slots[random_below(player, size)]
        pile[index], pile[other] = pile[other], pile[index]
        hidden &= hidden - 1
    for index in range(KING + 1):
        player.deal.in_pile[index] &= ~player.hidden
    for index in range(size):
        player.deal.in_pile[pile[slots[index]]] |= bit(slots[index])
    player.guess += 1
    player.work += 2


cdef bint is_finished(const Player* player, const State* state) noexcept nogil:
    return not state.shape and (player.for_score or not player.deal.problem.clear_all or not state.pile)


cdef int points_at_end(const Player* player, const State* state) noexcept nogil:
    return -SHAPES[state.shape].size if player.for_score else is_finished(player, state)


cdef inline bint is_stranded(const Player* player, const State* state, int rank) noexcept nogil:
    """Whether the waste holds more of a rank than have partners outside it, and they cannot pair within it."""
    cdef const Problem* problem = &player.deal.problem
    if state.redeals or problem.waste_pairing or not problem.clear_all or rank == KING:
        return False
    return of_rank(state.waste, rank) > of_rank(state.pyramid + state.stock, KING - rank)


cdef bint is_hopeless(Player* player, const State* before, Move move, const State* after) noexcept nogil:
    cdef int rank
    if player.for_score:
        return False
    if move.card == NO_CARD:
        return waste_of(before) and is_stranded(player, before, rank_at(&player.deal, before, WASTE))
    rank = rank_at(&player.deal, before, move.card)
    if rank != KING and (is_stranded(player, after, rank) or is_stranded(player, after, KING - rank)):
        return True
    return not can_clear(&player.open_pile, after.shape, after.partners)


cdef int rate(Player* player, const State* state, Move move) noexcept nogil:
    cdef State after = state[0]
    cdef Features features
    if move.card == NO_CARD:
        return HOPELESS if is_hopeless(player, state, move, NULL) else 0
    play(&player.deal, &after, move)
    if is_hopeless(player, state, move, &after):
        return HOPELESS
    describe(&player.deal, state, move, &after, &features)
    player.work += 2
    return rating(player.weights, &features)


cdef int solved(Player* player, const State* state, int64_t nodes) noexcept nogil:
    cdef Problem problem = player.deal.problem
    cdef Limits limits = Limits(nodes, 0, 0, NULL, NULL)
    cdef Answer answer
    cdef Bits pile = state.pile
    cdef int place
    for place in range(MAX_PLACES):
        if not SHAPES[state.shape].cards & bit(place):
            problem.pyramid[place] = 0
    problem.pile_size = problem.waste_size = 0
    while pile:
        problem.pile[problem.pile_size] = player.deal.problem.pile[lowest(pile)]
        problem.pile_size += 1
        problem.waste_size += lowest(pile) < state.cursor
        pile &= pile - 1
    problem.redeals, problem.fresh = state.redeals, state.fresh
    problem.clear_all = problem.clear_all and not player.for_score
    solve(&problem, SCORE if player.for_score else WIN, &limits, &answer)
    player.work += 10 + answer.nodes
    if answer.verdict != WON and answer.verdict != LOST:
        return UNSETTLED
    return -answer.left if player.for_score else answer.verdict == WON


cdef bint has_seen_all(const Player* player, const State* state) noexcept nogil:
    return not player.hidden >> state.cursor and (state.redeals or stock_of(state))


cdef inline bint choose(Player* player, const State* state, Move* best) noexcept nogil:
    """False if there is no move worth making."""
    cdef Move moves[MAX_MOVES]
    cdef int size = list_choices(&player.deal, state, moves), top = HOPELESS, index, value
    player.work += 1
    if size == 1 and moves[0].card != NO_CARD:
        best[0] = moves[0]
        return True
    for index in range(size):
        value = rate(player, state, moves[index])
        if value > top:
            top, best[0] = value, moves[index]
    return top > HOPELESS


cdef int play_on(Player* player, State state, bint may_solve) noexcept nogil:
    cdef Move move
    cdef CachedOutcome* outcome
    cdef uint32_t rest
    cdef int points
    while not is_finished(player, &state):
        if may_solve and has_seen_all(player, &state):
            points = solved(player, &state, PLAYOUT_NODES)
            if points != UNSETTLED:
                return points
            may_solve = False
        if not choose(player, &state, &move):
            break
        if move.card != NO_CARD:
            play(&player.deal, &state, move)
            continue
        if not may_solve:
            state.redeals = min(state.redeals, MOST_REDEALS)
        play(&player.deal, &state, move)
        rest = (<uint32_t>state.shape << 16) + (state.cursor << 8) + state.redeals
        outcome = player.outcomes + mixed(state.pile, <uint64_t>rest << 32) % CACHED_OUTCOMES
        if outcome.guess != player.guess or outcome.pile != state.pile or outcome.rest != rest:
            points = play_on(player, state, may_solve)
            outcome[0] = CachedOutcome(state.pile, rest, player.guess, points)
        return outcome.points
    return points_at_end(player, &state)


cdef int play_out(Player* player, const State* state, Move move) noexcept nogil:
    cdef State after = state[0]
    play(&player.deal, &after, move)
    if is_hopeless(player, state, move, &after):
        return 0
    # Solving for the score is too slow to do for every guess.
    return play_on(player, after, not player.for_score)
