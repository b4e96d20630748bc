"""Chooses the search that suits the rules and the objective."""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from ._bits cimport Bits, bit, one
from ._deal cimport past_kings
from ._meter cimport start
from ._one_pass cimport play_out
from ._open_pile cimport OpenPile, begin, can_clear, end
from ._problem cimport KING, LOST, MAX_PILE, MAX_PLACES, NO_MEMORY, SCORE, SHORTEST, STOPPED, UNLIMITED, WIN, WON
from ._shapes cimport SHAPES, shape_of
from ._beam_search cimport improve


cdef int copy_ranks(tuple cards, uint8_t* ranks, int filled, int room, bint gaps) except -1:
    cdef int rank
    for card in cards:
        rank = 0 if card is None else card[0]
        if filled == room or not (0 if gaps else 1) <= rank <= KING:
            raise ValueError("not a position that the solver can hold")
        ranks[filled] = rank
        filled += 1
    return filled


cdef int read_problem(object position, Problem* problem) except -1:
    cdef int index
    cdef int[KING + 1] copies = [0] * 14
    cdef Bits cards = 0
    rules, redeals = position.rules, position.passes_left
    memset(problem, 0, sizeof(Problem))
    copy_ranks(position.pyramid, problem.pyramid, 0, MAX_PLACES, True)
    problem.waste_size = copy_ranks(position.waste, problem.pile, 0, MAX_PILE, False)
    problem.pile_size = copy_ranks(position.stock, problem.pile, problem.waste_size, MAX_PILE, False)
    problem.redeals = UNLIMITED if redeals is None else max(0, min(redeals, UNLIMITED))
    problem.fresh, problem.clear_all = position.fresh, rules.goal == "all"
    problem.face_up_stock, problem.waste_pairing = rules.face_up_stock, rules.waste_pairing
    problem.must_play, problem.cover_pair = rules.must_play, rules.cover_pair
    for index in range(MAX_PLACES):
        copies[problem.pyramid[index]] += 1
        cards |= bit(index) if problem.pyramid[index] else 0
    for index in range(problem.pile_size):
        copies[problem.pile[index]] += 1
    for index in range(1, KING):
        if copies[index] > 15:
            raise ValueError("not a position that the solver can hold")
    if shape_of(cards) < 0:
        raise ValueError("not a position that the solver can hold")
    return 0


cdef void sort_by_rank(Deal* deal, const Problem* problem) noexcept nogil:
    cdef int index, rank
    cdef Bits cards = 0
    memset(deal, 0, sizeof(Deal))
    deal.problem = problem[0]
    deal.problem.fresh = problem.fresh and not problem.face_up_stock
    for index in range(MAX_PLACES):
        if problem.pyramid[index]:
            deal.in_pyramid[problem.pyramid[index]] |= bit(index)
            cards |= bit(index)
    for index in range(problem.pile_size):
        rank = problem.pile[index]
        deal.in_pile[rank] |= bit(index)
        if rank != KING:
            deal.partners += one(KING - rank)
    deal.start = past_kings(deal, shape_of(cards))


cdef bint search(Deal* deal, Objective objective, OpenPile* open_pile) noexcept nogil:
    cdef Problem* problem = &deal.problem
    cdef bint one_pass = not (problem.redeals or problem.must_play), won
    if one_pass and objective == SCORE:
        return play_out(deal, NULL)

    won = begin(open_pile, deal, 0) and can_clear(open_pile, deal.start, deal.partners)
    won = won and (play_out(deal, open_pile) if one_pass else improve(deal, open_pile, WIN))

    # When every card has to be drawn once and removed once, all wins are as long as each other.
    if won and objective == SHORTEST and (problem.redeals or problem.face_up_stock or not problem.clear_all):
        improve(deal, open_pile, SHORTEST)
    if not won and objective == SCORE:
        while deal.answer.left and begin(open_pile, deal, deal.answer.left - 1) and improve(deal, open_pile, SCORE):
            pass
    return won


cdef void solve(const Problem* problem, Objective objective, const Limits* limits, Answer* answer) noexcept nogil:
    cdef Deal deal
    cdef OpenPile open_pile
    sort_by_rank(&deal, problem)
    start(&deal.meter, limits)
    deal.answer, answer.length, answer.implied, answer.left = answer, 0, 0, SHAPES[deal.start].size
    memset(&open_pile, 0, sizeof(OpenPile))
    open_pile.deal = &deal
    answer.verdict = WON if search(&deal, objective, &open_pile) else LOST
    end(&open_pile)
    answer.nodes = deal.meter.nodes
    if deal.meter.stopped:
        answer.verdict = NO_MEMORY if deal.meter.no_memory else STOPPED
