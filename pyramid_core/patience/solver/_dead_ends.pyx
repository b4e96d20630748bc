"""Counts the partners that the pile's cards can still meet, when every card has to go."""

from ._bits cimport Bits, Tally, at_least, lowest, one
from ._crossing_pairs cimport pairs_must_cross
from ._deal cimport Deal
from ._layer cimport is_first
from ._open_pile cimport cards_in
from ._problem cimport KING, MAX_PILE, PILE, SHORTEST, Problem, has_pile_pairs, is_classic
from ._spare_moves cimport is_short_of_moves


cdef inline Tally mirrored(Tally tally) noexcept nogil:
    """Each rank's count, moved to its partner's."""
    cdef Tally result = 0
    cdef int rank
    for rank in range(1, KING):
        result = result << 5 | tally & 15
        tally >>= 5
    return result


cdef bint strands_a_waste_card(const Jumps* jumps, const State* state, Tally pyramid) noexcept nogil:
    """On the last pass, two cards that lie in one waste never pair. So each needs a partner from elsewhere."""
    cdef Bits cards = state.pile[0]
    cdef Tally needs = 0
    cdef int drawn
    for drawn in range(state.drawn):
        needs += jumps.turn.partner[jumps.turn.rank[PILE + lowest(cards)]]
        cards &= cards - 1
    return not at_least(pyramid + mirrored(state.partners - needs), needs)


cdef bint is_dead_end(const Jumps* jumps, const State* state, int shape) noexcept nogil:
    cdef const Deal* deal = jumps.turn.deal
    cdef const Problem* problem = &deal.problem
    if jumps.turn.goal.objective == SHORTEST and is_classic(problem) and not problem.waste_pairing:
        if is_short_of_moves(&jumps.turn, state, shape):
            return True
    if not jumps.turn.goal.takes_all or problem.wastes > 1 or not problem.pile_size:
        return False
    cdef Tally pyramid = cards_in(jumps.turn.goal.open_pile, shape)
    if not (has_pile_pairs(problem) or state.reserve):
        return not at_least(pyramid, state.partners)
    if problem.pile_size > MAX_PILE:
        return False
    if state.redeals == problem.redeals and not problem.waste_pairing and not is_first(state):
        if strands_a_waste_card(jumps, state, pyramid):
            return True
    return not state.reserve and pairs_must_cross(deal, state.pile[0], state.partners, pyramid)
