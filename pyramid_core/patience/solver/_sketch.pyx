"""Draws the sketch forwards from the deal, then traces the wins in it backwards."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from ._bits cimport Bits, Tally, at_least, bit, each, lesser, lowest, of_rank
from ._meter cimport Buffer, release, reserve, tick, zeroed
from ._outcomes cimport Front, list_after, list_first, outcome, turn_to
from ._problem cimport KING, MAX_PILE
from ._shapes cimport COLUMN, SHAPES
from ._waste_graph cimport EMPTY

cdef enum:
    CARDS = MAX_PILE + 1
    SLOT_BITS = 15  # nearly two slots for every shape
    QUIVER_SIZE = 15
    NO_FAMILY = 0   # its landing for EMPTY is the waste that the game starts from

# As in Node.
cdef struct Wastes:
    Bits tops
    Tally needs

# The shapes with one surplus are a family. A landing is all that one card is drawn onto in one family, and is
# numbered CARDS * family + card.
cdef struct Slot:
    uint32_t surplus
    uint32_t family

# The removal of a landing's card from the top of the waste.
cdef struct Arrow:
    uint32_t landing
    uint16_t cause      # the shape before it
    uint8_t level       # after it
    uint8_t took_stock  # its partner was the next card of the stock

# Arrows into one shape. They are kept together since reading them one by one would mostly miss the cache.
cdef struct Quiver:
    uint32_t next
    uint32_t size
    Arrow arrows[QUIVER_SIZE]

cdef struct Sketch:
    Graph* graph
    uint32_t surplus[CARDS]  # of the stock, by level
    Wastes wastes[CARDS]     # of the shape that is being expanded, by level
    Buffer slots, landings, quivers
    Buffer first_quivers     # by shape
    uint32_t family_count, quiver_count


cdef uint32_t surplus_of(Tally cards) noexcept nogil:
    """Five bits for each pair of ranks, so that surpluses can be added."""
    cdef uint32_t surplus = 0
    cdef int rank
    for rank in range(1, KING // 2 + 1):
        surplus = 32 * surplus + of_rank(cards, rank) - of_rank(cards, KING - rank)
    return surplus


cdef inline void merge(Wastes* wastes, Wastes more) noexcept nogil:
    wastes.tops, wastes.needs = wastes.tops | more.tops, lesser(wastes.needs, more.needs)


cdef inline void forget(Wastes* wastes) noexcept nogil:
    cdef int index
    for index in range(CARDS):
        wastes[index] = Wastes(0, each(15))


cdef inline Wastes* landing_at(const Sketch* sketch, uint32_t landing) noexcept nogil:
    return <Wastes*>sketch.landings.data + landing


cdef inline Quiver* quiver_at(const Sketch* sketch, uint32_t index) noexcept nogil:
    return <Quiver*>sketch.quivers.data + index


cdef inline Slot* slot_for(const Sketch* sketch, uint32_t surplus) noexcept nogil:
    cdef Slot* slots = <Slot*>sketch.slots.data
    cdef uint32_t index = <uint32_t>(surplus * 0x9E3779B1U) >> (32 - SLOT_BITS)
    while slots[index].family and slots[index].surplus != surplus:
        index = (index + 1) % (1 << SLOT_BITS)
    return slots + index


cdef bint add_family(Sketch* sketch) noexcept nogil:
    if not reserve(&sketch.graph.deal.meter, &sketch.landings, (sketch.family_count + 1) * CARDS * sizeof(Wastes)):
        return False
    forget(landing_at(sketch, sketch.family_count * CARDS))
    sketch.family_count += 1
    return True


cdef inline bint add_arrow(Sketch* sketch, int shape, Arrow arrow) noexcept nogil:
    cdef Graph* graph = sketch.graph
    cdef uint32_t* first = <uint32_t*>sketch.first_quivers.data + shape
    if not at_least(graph.reach[shape].cards + graph.to_come[arrow.level], landing_at(sketch, arrow.landing).needs):
        return False
    if not first[0] or quiver_at(sketch, first[0]).size == QUIVER_SIZE:
        if not reserve(&graph.deal.meter, &sketch.quivers, (sketch.quiver_count + 2) * sizeof(Quiver)):
            return False
        sketch.quiver_count += 1
        quiver_at(sketch, sketch.quiver_count).next = first[0]
        quiver_at(sketch, sketch.quiver_count).size = 0
        first[0] = sketch.quiver_count
    cdef Quiver* quiver = quiver_at(sketch, first[0])
    quiver.arrows[quiver.size] = arrow
    quiver.size += 1
    return True


cdef inline void remove_top(Sketch* sketch, Front* front, uint32_t landing) noexcept nogil:
    cdef Graph* graph = sketch.graph
    cdef int card = landing % CARDS, place
    cdef Bits places = SHAPES[front.shape].exposed & graph.deal.in_pyramid[KING - graph.rank[card]]
    cdef uint32_t index
    if graph.lands_on[front.level] & bit(card):
        if add_arrow(sketch, front.shape, Arrow(landing, front.shape, front.level + 1, True)):
            merge(sketch.wastes + front.level + 1, landing_at(sketch, landing)[0])
    while places and front.level >= graph.first_level:
        place = lowest(places)
        places &= places - 1
        if not front.listed & bit(place):
            list_after(graph, front, place)
        for index in range(front.first[COLUMN[place]], front.end[COLUMN[place]]):
            add_arrow(sketch, outcome(graph, index), Arrow(landing, front.shape, front.level, False))


cdef void gather(Sketch* sketch, int shape) noexcept nogil:
    cdef uint32_t index = (<uint32_t*>sketch.first_quivers.data)[shape]
    cdef Quiver* quiver
    cdef Arrow arrow
    forget(sketch.wastes)
    while index:
        quiver = quiver_at(sketch, index)
        for arrow in quiver.arrows[: quiver.size]:
            merge(sketch.wastes + arrow.level, landing_at(sketch, arrow.landing)[0])
        index = quiver.next


cdef void expand(Sketch* sketch, Front* front, int shape) noexcept nogil:
    cdef Graph* graph = sketch.graph
    cdef Bits for_pyramid = turn_to(graph, front, shape), wanted
    cdef Tally cards = graph.reach[shape].cards, needs
    cdef uint32_t surplus = surplus_of(cards), drawn_in
    cdef Slot* own = slot_for(sketch, surplus)
    cdef Wastes* wastes
    cdef int level, card
    if not own.family and add_family(sketch):
        own[0] = Slot(surplus, sketch.family_count - 1)
    for level in range(graph.last_level + 1):
        wastes, front.level = sketch.wastes + level, level
        if not wastes.tops:
            continue
        wanted = wastes.tops & (for_pyramid | graph.lands_on[level])
        while wanted and tick(&graph.deal.meter):
            card = lowest(wanted)
            wanted &= wanted - 1
            drawn_in = slot_for(sketch, surplus + sketch.surplus[level] - sketch.surplus[card]).family
            remove_top(sketch, front, CARDS * drawn_in + card)
        if level < graph.last_level:
            needs = wastes.needs + graph.needs[level + 1]
            if at_least(cards + graph.to_come[level + 1], needs):
                merge(wastes + 1, Wastes(bit(level + 1), needs))
                merge(landing_at(sketch, CARDS * own.family + level + 1), wastes[0])


cdef bint draw_forwards(Sketch* sketch, OpenPile* open_pile) noexcept nogil:
    """Whether the sketch has a win."""
    cdef Graph* graph = sketch.graph
    cdef Front front
    cdef uint32_t index
    cdef int shape
    front.open_pile = open_pile
    landing_at(sketch, CARDS * NO_FAMILY + EMPTY)[0] = Wastes(bit(EMPTY), 0)
    list_first(graph, &front)
    for index in range(graph.outcome_count):
        add_arrow(sketch, outcome(graph, index), Arrow(CARDS * NO_FAMILY + EMPTY, graph.deal.start, 0, False))
    for shape in range(graph.deal.start, -1, -1):
        if graph.deal.meter.stopped:
            return False
        if (<uint32_t*>sketch.first_quivers.data)[shape] or not shape:
            gather(sketch, shape)
            expand(sketch, &front, shape)
    return sketch.wastes[graph.last_level].tops & bit(EMPTY) != 0


cdef void trace_shape(Sketch* sketch, int shape, Bits* winning, Bits* uncovered) noexcept nogil:
    """`winning` has the tops that lead on to a win, by shape and level; `uncovered` the same, by landing."""
    cdef Graph* graph = sketch.graph
    cdef int levels = graph.last_level + 1, level
    cdef uint32_t index, family = slot_for(sketch, surplus_of(graph.reach[shape].cards)).family
    cdef Quiver* quiver
    cdef Arrow arrow
    cdef Bits tops
    for level in range(graph.last_level, -1, -1):
        tops = winning[shape * levels + level]
        if not tops:
            continue
        graph.reach[shape].dead ^= bit(level)
        index = (<uint32_t*>sketch.first_quivers.data)[shape] if level else 0
        while index:
            quiver = quiver_at(sketch, index)
            for arrow in quiver.arrows[: quiver.size]:
                if arrow.level == level and landing_at(sketch, arrow.landing).tops & tops:
                    uncovered[arrow.landing] |= landing_at(sketch, arrow.landing).tops & tops
                    winning[arrow.cause * levels + level - arrow.took_stock] |= bit(arrow.landing % CARDS)
            index = quiver.next
        if level and tops & bit(level):
            winning[shape * levels + level - 1] |= uncovered[CARDS * family + level]


cdef bint trace_backwards(Sketch* sketch) noexcept nogil:
    cdef Graph* graph = sketch.graph
    cdef size_t nodes = (graph.deal.start + 1) * (graph.last_level + 1)
    cdef Buffer marks = Buffer(NULL, 0)
    cdef int shape
    if not zeroed(&graph.deal.meter, &marks, (nodes + CARDS * sketch.family_count) * sizeof(Bits)):
        return False
    (<Bits*>marks.data)[graph.last_level] = bit(EMPTY)
    for shape in range(graph.deal.start + 1):
        graph.reach[shape].dead = ~<Bits>0
        if (<uint32_t*>sketch.first_quivers.data)[shape]:
            trace_shape(sketch, shape, <Bits*>marks.data, <Bits*>marks.data + nodes)
    release(&graph.deal.meter, &marks)
    return True


cdef bint rule_out(Graph* graph, OpenPile* open_pile) noexcept nogil:
    cdef Sketch sketch
    cdef int level
    meter = &graph.deal.meter
    memset(&sketch, 0, sizeof(Sketch))
    sketch.graph = graph
    for level in range(graph.last_level + 1):
        sketch.surplus[level] = surplus_of(graph.to_come[level])
    cdef bint may_win = (
        zeroed(meter, &sketch.slots, sizeof(Slot) << SLOT_BITS)
        and zeroed(meter, &sketch.first_quivers, (graph.deal.start + 1) * sizeof(uint32_t))
        and add_family(&sketch)
        and draw_forwards(&sketch, open_pile)
        and trace_backwards(&sketch)
    )
    release(meter, &sketch.slots)
    release(meter, &sketch.first_quivers)
    release(meter, &sketch.landings)
    release(meter, &sketch.quivers)
    return may_win
