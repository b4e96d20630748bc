"""Chooses the search that suits the rules and the objective."""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from ._beam_search cimport maximise, minimise_moves, reach
from ._bits cimport Bits, bit, one
from ._deal cimport past_kings
from ._goal cimport Goal, drop_goal, require_redeal, set_goal
from ._meter cimport start
from ._one_pass cimport score_in_one_pass
from ._open_pile cimport OpenPile, begin, end
from ._problem cimport (
    CHALLENGE, KING, LOST, MAX_CARDS, MAX_PILE, MAX_PLACES, MAX_RESERVE, MAX_WASTES, NO_MEMORY, SCORE, SHORTEST,
    STOPPED, UNLIMITED, WON,
)
from ._shapes cimport SHAPES, shape_of
from ._verdict cimport find_win, is_one_pass, needs_redeal

cdef str CANNOT_HOLD = "not a position that the solver can hold"


cdef int copy_ranks(tuple cards, uint8_t* ranks, int filled, int room, bint gaps) except -1:
    cdef int rank
    for card in cards:
        rank = 0 if card is None else card[0] if isinstance(card, tuple) else -1
        if filled == room or not (0 if gaps else 1) <= rank <= KING:
            raise ValueError(CANNOT_HOLD)
        ranks[filled] = rank
        filled += 1
    return filled


cdef int read_piles(object position, Problem* problem) except -1:
    cdef int index = 0, bottom
    problem.waste_size = copy_ranks(position.waste, problem.pile, 0, MAX_CARDS, False)
    for cards, _ in position.side_piles:
        if index < problem.wastes - 1:
            problem.waste_size = copy_ranks(cards, problem.pile, problem.waste_size, MAX_CARDS, False)
            problem.later_wastes[index] = len(cards)
        elif cards:
            bottom = problem.reserve_size
            problem.reserve_size = copy_ranks(cards, problem.reserve, bottom, MAX_RESERVE, False)
            problem.covered |= bit(problem.reserve_size - 1) - bit(bottom)
        index += 1
    problem.pile_size = copy_ranks(position.stock, problem.pile, problem.waste_size, MAX_CARDS - 1, False)
    return 0


cdef bint is_sound(const Problem* problem) noexcept nogil:
    cdef int[KING + 1] copies = [0] * 14
    cdef Bits cards = 0
    cdef int index
    for index in range(MAX_PLACES):
        copies[problem.pyramid[index]] += 1
        cards |= bit(index) if problem.pyramid[index] else 0
    for index in range(problem.pile_size):
        copies[problem.pile[index]] += 1
    for index in range(problem.reserve_size):
        copies[problem.reserve[index]] += 1
    for index in range(1, KING):
        if copies[index] > 15:
            return False
    return shape_of(cards) >= 0 and MAX_PLACES - copies[0] + problem.pile_size + problem.reserve_size <= MAX_CARDS


cdef int read_problem(object position, Problem* problem) except -1:
    rules, redeals = position.rules, position.passes_left
    memset(problem, 0, sizeof(Problem))
    problem.redeals = UNLIMITED if redeals is None else max(0, min(redeals, UNLIMITED))
    problem.draw, problem.wastes, problem.fresh_pair = rules.draw, rules.wastes, rules.allows_fresh_pair
    problem.fresh, problem.clear_all = position.fresh, rules.goal == "all"
    problem.face_up_stock, problem.waste_pairing = rules.face_up_stock, rules.waste_pairing
    problem.must_play, problem.cover_pair = rules.must_play, rules.cover_pair
    if problem.draw < 1 or not 1 <= problem.wastes <= MAX_WASTES:
        raise ValueError(CANNOT_HOLD)
    if problem.wastes > 1 and (problem.face_up_stock or problem.draw != problem.wastes):
        raise ValueError(CANNOT_HOLD)
    copy_ranks(position.pyramid, problem.pyramid, 0, MAX_PLACES, True)
    read_piles(position, problem)
    if not is_sound(problem):
        raise ValueError(CANNOT_HOLD)
    return 0


cdef void sort_by_rank(Deal* deal, const Problem* problem) noexcept nogil:
    cdef int index, rank
    cdef Bits cards = 0
    memset(deal, 0, sizeof(Deal))
    deal.problem = problem[0]
    deal.problem.fresh = problem.fresh and problem.fresh_pair
    for index in range(MAX_PLACES):
        if problem.pyramid[index]:
            deal.in_pyramid[problem.pyramid[index]] |= bit(index)
            cards |= bit(index)
    for index in range(problem.pile_size):
        rank = problem.pile[index]
        deal.in_pile[rank] |= bit(index) if index < MAX_PILE else 0
        deal.partners += one(KING - rank) if rank != KING else 0
    for index in range(problem.reserve_size):
        rank = problem.reserve[index]
        deal.in_reserve[rank] |= 1U << index
        deal.partners += one(KING - rank) if rank != KING else 0
    deal.shape = shape_of(cards)
    deal.start = past_kings(deal, deal.shape)


cdef bint meet_challenge(Goal* goal, Deal* deal, OpenPile* open_pile) noexcept nogil:
    cdef int target = deal.problem.challenge.target
    if not set_goal(goal, deal, open_pile, CHALLENGE):
        return False
    cdef int best = min(target, goal.ceiling)
    if not reach(goal, best):
        best = maximise(goal, best - 1)
    return best >= 0 and minimise_moves(goal, best) and best >= target


cdef bint search(Goal* goal, Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil:
    cdef Problem* problem = &deal.problem
    if objective == CHALLENGE:
        return meet_challenge(goal, deal, open_pile)
    cdef bint won
    if objective == SCORE and is_one_pass(problem):
        won = problem.clear_all and find_win(deal, goal, open_pile)
        if not won:
            score_in_one_pass(deal)
            won = not (problem.clear_all or deal.answer.left)
    else:
        won = find_win(deal, goal, open_pile)
        if not won and objective == SCORE and set_goal(goal, deal, open_pile, SCORE):
            maximise(goal, goal.ceiling - (not problem.clear_all))
    deal.answer.takes_all = won and problem.clear_all

    # When every card has to be drawn once and removed once, all wins are as long as each other.
    if won and objective == SHORTEST and (problem.redeals or problem.face_up_stock or not problem.clear_all):
        if set_goal(goal, deal, open_pile, SHORTEST) and begin(open_pile, deal, 0):
            if not needs_redeal(deal) or require_redeal(goal):
                minimise_moves(goal, 0)
    return won


cdef void solve(const Problem* problem, Objective objective, const Limits* limits, Answer* answer) noexcept nogil:
    cdef Deal deal
    cdef OpenPile open_pile
    cdef Goal goal
    sort_by_rank(&deal, problem)
    start(&deal.meter, limits)
    deal.answer, answer.length, answer.left, answer.gained = answer, 0, SHAPES[deal.start].size, 0
    answer.implied[0] = answer.implied[1] = answer.kept_kings = answer.takes_all = 0
    memset(&open_pile, 0, sizeof(OpenPile))
    open_pile.deal, goal.deal = &deal, NULL
    answer.verdict = WON if search(&goal, &deal, &open_pile, objective) else LOST
    if goal.deal:
        drop_goal(&goal)
    end(&open_pile)
    answer.nodes, answer.limit = deal.meter.nodes, deal.meter.limit
    if deal.meter.stopped:
        answer.verdict = NO_MEMORY if deal.meter.no_memory else STOPPED
