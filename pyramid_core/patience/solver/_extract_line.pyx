"""Unfolds links into the steps that they stand for."""

from libc.stdint cimport uint32_t

from ._bits cimport Bits, bit, lowest
from ._deal cimport Deal, after_card, after_pair, mates_of, step
from ._problem cimport NO_CARD, PILE, Answer
from ._shapes cimport SHAPES
from ._waste_graph cimport EMPTY, Link, Node, Spot, node_at


cdef void extract_clearance(Graph* graph) noexcept nogil:
    graph.walk += 1
    extract_chain(graph, Spot(graph.deal.start, EMPTY), Spot(0, graph.last_level))


cdef void extract_arrival(Graph* graph, int shape) noexcept nogil:
    cdef Spot first = Spot(shape, lowest(graph.reach[shape].linked))
    cdef Link* link = <Link*>graph.links.data + node_at(graph, shape, first.level).first_link
    if first.level:
        extract_arrival(graph, link.source.shape)
    extract_link(graph, link, first)


cdef bint extract_chain(Graph* graph, Spot drawn, Spot end) noexcept nogil:
    """Finds links that lead from the drawing of a card to a node at which it is on top again."""
    cdef Node* node = node_at(graph, end.shape, end.level)
    cdef uint32_t index = node.first_link
    cdef Link* link
    if end.level == drawn.level:
        return extract_pairs(graph.deal, drawn.shape, end.shape) if end.level == EMPTY else end.shape == drawn.shape
    if node.walk == graph.walk:
        return False
    node.walk = graph.walk
    while index:
        link = <Link*>graph.links.data + index
        if link.tops & bit(drawn.level) and extract_chain(graph, drawn, link.source):
            extract_link(graph, link, end)
            return True
        index = link.next
    return False


cdef void extract_link(Graph* graph, const Link* link, Spot end) noexcept nogil:
    cdef Deal* deal = graph.deal
    cdef Spot drawn = Spot(link.source.shape, link.source.level + 1)
    if end.level == EMPTY:
        extract_pairs(deal, deal.start, end.shape)
        return
    graph.walk += 1
    extract_chain(graph, drawn, Spot(link.cause, end.level - (link.place == NO_CARD)))
    if link.place == NO_CARD:
        note_pile_pair(graph, end.level, drawn.level)
    else:
        deal.answer.steps[deal.answer.length] = step(PILE + graph.index[drawn.level], link.place, 0)
        deal.answer.length += 1
        extract_pairs(deal, after_card(deal, link.cause, link.place), end.shape)


cdef void note_pile_pair(Graph* graph, int card, int under) noexcept nogil:
    cdef Answer* answer = graph.deal.answer
    cdef int at = answer.length
    if card <= graph.first_level and graph.deal.problem.waste_pairing:
        # The pair lay in the waste from the start, and in real play it goes when it comes to the top.
        answer.implied[0] |= bit(graph.index[card]) | bit(graph.index[under])
        return
    while card <= graph.first_level and at:  # the fresh pair has to be the very next move (P6)
        answer.steps[at] = answer.steps[at - 1]
        at -= 1
    answer.steps[at] = step(PILE + graph.index[card], PILE + graph.index[under], 0)
    answer.length += 1


cdef bint extract_pairs(Deal* deal, int shape, int end) noexcept nogil:
    """Finds pairs within the pyramid that lead from one shape to another."""
    cdef Bits places = SHAPES[shape].exposed & ~SHAPES[end].cards, mates
    cdef int place
    while places:
        place = lowest(places)
        places &= places - 1
        mates = mates_of(deal, shape, place) & ~SHAPES[end].cards
        while mates:
            deal.answer.steps[deal.answer.length] = step(place, lowest(mates), 0)
            deal.answer.length += 1
            if extract_pairs(deal, after_pair(deal, shape, place, lowest(mates)), end):
                return True
            deal.answer.length -= 1
            mates &= mates - 1
    return shape == end
