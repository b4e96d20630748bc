"""Lists the shapes that a removal leads to."""

from ._bits cimport Tally, at_least, bit, greater, lowest, one
from ._deal cimport Deal, after_card, after_pair, mates_of, tally_of
from ._meter cimport reserve
from ._open_pile cimport can_clear
from ._problem cimport KING
from ._shapes cimport COLUMN, SHAPES
from ._waste_graph cimport Reach


cdef void list_outcomes(Graph* graph, Front* front, int shape, Tally cards, Tally partners) noexcept nogil:
    """Lists a shape, and those that pairs within the pyramid lead on to.

    Such a pair is taken the moment that it appears, or never, since waiting changes nothing for the waste.
    """
    cdef Deal* deal = graph.deal
    cdef Reach* reach = graph.reach + shape
    cdef Bits exposed = SHAPES[shape].exposed, mates
    cdef int place, rank
    if reach.listing == graph.listing or front.open_pile and not can_clear(front.open_pile, shape, partners):
        return
    if not reserve(&deal.meter, &graph.outcomes, (graph.outcome_count + 1) * sizeof(uint16_t)):
        return
    (<uint16_t*>graph.outcomes.data)[graph.outcome_count] = shape
    graph.outcome_count += 1
    reach.listing, reach.cards, reach.partners = graph.listing, cards, greater(reach.partners, partners)
    while exposed:
        place = lowest(exposed)
        exposed &= exposed - 1
        mates, rank = mates_of(deal, shape, place), deal.problem.pyramid[place]
        if mates and SHAPES[front.shape].exposed & bit(place):
            mates &= ~mates_of(deal, front.shape, place)
        while mates:
            list_outcomes(
                graph, front, after_pair(deal, shape, place, lowest(mates)), cards - one(rank) - one(KING - rank),
                partners,
            )
            mates &= mates - 1


cdef void list_after(Graph* graph, Front* front, int place) noexcept nogil:
    cdef Reach* reach = graph.reach + front.shape
    cdef Tally card = one(graph.deal.problem.pyramid[place])
    graph.listing += 1
    front.listed |= bit(place)
    front.first[COLUMN[place]] = graph.outcome_count
    if at_least(reach.partners, card):  # only a relaxed graph can ask for a partner that is already spent
        list_outcomes(graph, front, after_card(graph.deal, front.shape, place), reach.cards - card, reach.partners - card)
    front.end[COLUMN[place]] = graph.outcome_count


cdef void list_first(Graph* graph, Front* front) noexcept nogil:
    cdef Deal* deal = graph.deal
    turn_to(graph, front, 0)
    graph.listing += 1
    list_outcomes(graph, front, deal.start, tally_of(deal, deal.start), deal.partners)


cdef Bits turn_to(Graph* graph, Front* front, int shape) noexcept nogil:
    cdef Bits exposed = SHAPES[shape].exposed, wanted = 0
    front.shape, front.listed, graph.outcome_count = shape, 0, 0
    while exposed:
        wanted |= graph.of_rank[KING - graph.deal.problem.pyramid[lowest(exposed)]]
        exposed &= exposed - 1
    return wanted
