"""Works out origins as they are asked for, and remembers them."""

from libc.stdint cimport uint16_t

from ._bits cimport below, bit, highest, lowest
from ._meter cimport Meter, release, reserve, tick, zeroed
from ._problem cimport NO_CARD
from ._relaxed_graph cimport ANY_WASTE, EMPTY, Edge, lies_on, partners_of, reach_of, tops_at, was_just_drawn
from ._seen cimport is_earliest, slot_for

cdef enum:
    NO_ORIGINS = 0  # where an empty list starts


cdef inline uint16_t* list_at(const Origins* origins, uint32_t start) noexcept nogil:
    return <uint16_t*>origins.lists.data + start


cdef void gather(Origins* origins, int shape) noexcept nogil:
    if reserve(&origins.graph.deal.meter, &origins.pending, (origins.pending_size + 1) * sizeof(uint16_t)):
        (<uint16_t*>origins.pending.data)[origins.pending_size] = shape
        origins.pending_size += 1


cdef void gather_from(Origins* origins, int shape, int level, int card) noexcept nogil:
    cdef uint32_t start = origins_of(origins, shape, level, card), index
    for index in range(list_at(origins, start)[0]):
        gather(origins, list_at(origins, start)[1 + index])


cdef void gather_from_beneath(Origins* origins, int shape, int level, int card, Bits covers) noexcept nogil:
    """By way of each of `covers` that can be on top at this node, lying on the card."""
    cdef uint32_t start, index
    covers &= tops_at(origins.graph, shape, level) & ~below(card) << 1
    while covers:
        if lies_on(origins.graph, shape, level, lowest(covers), bit(card)):
            start = origins_of(origins, shape, level, lowest(covers))
            for index in range(list_at(origins, start)[0]):
                gather_from(origins, list_at(origins, start)[1 + index], lowest(covers) - 1, card)
        covers &= covers - 1


cdef uint32_t make_list(Origins* origins, uint32_t first) noexcept nogil:
    """Of the shapes gathered since `first`, once each."""
    cdef uint32_t start = origins.lists_size, size = 0, index, end = origins.pending_size
    cdef uint32_t* marks = <uint32_t*>origins.marks.data
    cdef int shape
    origins.pending_size = first
    if not reserve(&origins.graph.deal.meter, &origins.lists, (start + 1 + end - first) * sizeof(uint16_t)):
        return NO_ORIGINS
    for index in range(first, end):
        shape = (<uint16_t*>origins.pending.data)[index]
        if marks[shape] != start:
            marks[shape], size = start, size + 1
            list_at(origins, start)[size] = shape
    list_at(origins, start)[0], origins.lists_size = size, start + 1 + size
    return start


cdef uint32_t origins_of(Origins* origins, int shape, int level, int card) noexcept nogil:
    """Where their list starts. EMPTY counts as drawn at the start of the game."""
    cdef const Graph* graph = origins.graph
    cdef Meter* meter = &origins.graph.deal.meter
    cdef uint32_t first = origins.pending_size, index = reach_of(graph, shape).first_edge, start
    cdef const Edge* edge
    if not tops_at(graph, shape, level) & bit(card):
        return NO_ORIGINS
    start = slot_for(&origins.known, card, shape << 8 | level).time if origins.known.size else NO_ORIGINS
    if start != NO_ORIGINS or not tick(meter):
        return start
    if was_just_drawn(graph, shape, level, card):
        gather(origins, shape)
        index = 0
    while index:
        edge = <Edge*>graph.edges.data + index
        index = edge.next
        if edge.mate != NO_CARD:
            gather_from(origins, edge.shape, level, card)
        elif level >= graph.first_level:
            gather_from_beneath(origins, edge.shape, level, card, partners_of(graph, edge.place))
    if card < level:
        gather_from_beneath(origins, shape, level - 1, card, graph.lands_on[level - 1])
    start = make_list(origins, first)
    if start != NO_ORIGINS:
        is_earliest(&origins.known, meter, card, shape << 8 | level, start)
    return start


cdef bint leads_back(Origins* origins, int shape, int level, Bits waste) noexcept nogil:
    cdef Bits tops = bit(highest(waste)) if waste != ANY_WASTE else tops_at(origins.graph, shape, level)
    cdef uint32_t start, index
    cdef int card
    if origins.unreal.size and slot_for(&origins.unreal, waste, shape << 8 | level).time:
        return False
    while tops:
        card = highest(tops)
        tops ^= bit(card)
        start = origins_of(origins, shape, level, card)
        for index in range(list_at(origins, start)[0]):
            if card == EMPTY or leads_back(origins, list_at(origins, start)[1 + index], card - 1, waste & ~bit(card)):
                return True
    is_earliest(&origins.unreal, &origins.graph.deal.meter, waste, shape << 8 | level, 1)
    return False


cdef bint is_real(Origins* origins, int shape, int level, Bits waste) noexcept nogil:
    cdef Meter* meter = &origins.graph.deal.meter
    if not origins.lists_size:
        if not zeroed(meter, &origins.lists, sizeof(uint16_t)):
            return False
        if not zeroed(meter, &origins.marks, (origins.graph.deal.start + 1) * sizeof(uint32_t)):
            return False
        origins.lists_size = 1
    return not meter.stopped and leads_back(origins, shape, level, waste)


cdef void forget(Origins* origins) noexcept nogil:
    cdef Meter* meter = &origins.graph.deal.meter
    release(meter, &origins.known.visits)
    release(meter, &origins.unreal.visits)
    release(meter, &origins.lists)
    release(meter, &origins.pending)
    release(meter, &origins.marks)
