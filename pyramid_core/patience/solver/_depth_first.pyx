"""Finds a line, or proves that there is none, under any rules."""

from libc.string cimport memset

from ._bits cimport Bits, below, highest
from ._jumps cimport MAX_JUMPS, State, first_state, jumps
from ._meter cimport Buffer, release, reserve, tick
from ._open_pile cimport can_clear
from ._problem cimport UNLIMITED, Problem
from ._shapes cimport SHAPES
from ._visited cimport Visit, Visited, is_new

cdef struct Search:
    Deal* deal
    OpenPile* open_pile
    bint clear_all
    Visited visited
    Buffer pending  # the jumps not yet tried, from every state on the present line


cdef bint find_line(Deal* deal, OpenPile* open_pile, bint clear_all) noexcept nogil:
    cdef Search search
    memset(&search, 0, sizeof(Search))
    search.deal, search.open_pile, search.clear_all = deal, open_pile, clear_all
    # A king in the stock is best removed at once, except that under must_play it can screen the waste.
    cdef State start = first_state(deal, deal.problem.must_play)
    cdef bint found = descend(&search, start, 0, 0)
    if found:
        deal.answer.implied = below(deal.problem.pile_size) ^ start.pile
    release(&deal.meter, &search.visited.slots)
    release(&deal.meter, &search.pending)
    return found


cdef inline Visit visit_to(const Problem* problem, const State* state) noexcept nogil:
    """The same cards at an earlier point in the passes can do all that these can, by drawing up to here."""
    cdef Bits waste = state.pile & below(state.cursor)
    cdef int cursor = highest(waste) + 1 if waste else 0
    cdef Visit visit = Visit(state.pile, state.shape + 1, 0, 0)
    if problem.must_play:  # which may forbid those draws
        visit.tag += cursor << 16
    if problem.redeals != UNLIMITED:
        visit.clock = 64 * state.redeals + cursor
    return visit


cdef bint descend(Search* search, State state, int depth, size_t offset) noexcept nogil:
    cdef Deal* deal = search.deal
    cdef size_t index, end
    if SHAPES[state.shape].size <= search.open_pile.spare and not (search.clear_all and state.pile):
        deal.answer.length, deal.answer.left = depth, SHAPES[state.shape].size
        return True
    if not (
        can_clear(search.open_pile, state.shape, state.partners)
        and is_new(&search.visited, &deal.meter, visit_to(&deal.problem, &state))
        and tick(&deal.meter)
        and reserve(&deal.meter, &search.pending, (offset + MAX_JUMPS) * sizeof(State))
    ):
        return False
    end = offset + jumps(deal, &state, <State*>search.pending.data + offset)
    for index in range(offset, end):
        if descend(search, (<State*>search.pending.data)[index], depth + 1, end):
            deal.answer.steps[depth] = (<State*>search.pending.data)[index].step
            return True
    return False
