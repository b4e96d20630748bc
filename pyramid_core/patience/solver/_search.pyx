"""Chooses the search that suits the rules and the objective."""

from libc.string cimport memset

from ._bits cimport Bits, bit, one
from ._deal cimport Deal, past_kings
from ._depth_first cimport find_line
from ._meter cimport start
from ._one_pass cimport play_out
from ._open_pile cimport OpenPile, begin, can_clear, end
from ._problem cimport KING, LOST, MAX_PLACES, NO_MEMORY, SCORE, SHORTEST, STOPPED, WON
from ._shapes cimport SHAPES, shape_of
from ._shortest cimport shorten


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
    won = won and (play_out(deal, open_pile) if one_pass else find_line(deal, open_pile, problem.clear_all))

    # When every card has to be drawn once and removed once, all wins are as long as each other.
    if won and objective == SHORTEST and (problem.redeals or problem.face_up_stock or not problem.clear_all):
        shorten(deal, open_pile)
    if not won and objective == SCORE:
        while deal.answer.left and begin(open_pile, deal, deal.answer.left - 1) and find_line(deal, open_pile, False):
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
