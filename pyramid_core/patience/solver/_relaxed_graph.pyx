"""Builds the relaxed graph forwards from the deal, then traces the wins in it backwards."""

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
    BLOCK_SIZE = 15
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
cdef struct Edge:
    uint32_t landing
    uint16_t cause      # the shape before it
    uint8_t level       # after it
    uint8_t took_stock  # its partner was the next card of the stock

# Edges into one shape. They are kept together since reading them one by one would mostly miss the cache.
cdef struct EdgeBlock:
    uint32_t next
    uint32_t size
    Edge edges[BLOCK_SIZE]

cdef struct RelaxedGraph:
    Graph* graph
    uint32_t surplus[CARDS]  # of the stock, by level
    Wastes wastes[CARDS]     # of the shape that is being expanded, by level
    Buffer slots, landings, blocks
    Buffer first_blocks     # by shape
    uint32_t family_count, block_count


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


cdef inline Wastes* landing_at(const RelaxedGraph* relaxed, uint32_t landing) noexcept nogil:
    return <Wastes*>relaxed.landings.data + landing


cdef inline EdgeBlock* block_at(const RelaxedGraph* relaxed, uint32_t index) noexcept nogil:
    return <EdgeBlock*>relaxed.blocks.data + index


cdef inline Slot* slot_for(const RelaxedGraph* relaxed, uint32_t surplus) noexcept nogil:
    cdef Slot* slots = <Slot*>relaxed.slots.data
    cdef uint32_t index = <uint32_t>(surplus * 0x9E3779B1U) >> (32 - SLOT_BITS)
    while slots[index].family and slots[index].surplus != surplus:
        index = (index + 1) % (1 << SLOT_BITS)
    return slots + index


cdef bint add_family(RelaxedGraph* relaxed) noexcept nogil:
    if not reserve(&relaxed.graph.deal.meter, &relaxed.landings, (relaxed.family_count + 1) * CARDS * sizeof(Wastes)):
        return False
    forget(landing_at(relaxed, relaxed.family_count * CARDS))
    relaxed.family_count += 1
    return True


cdef inline bint add_edge(RelaxedGraph* relaxed, int shape, Edge edge) noexcept nogil:
    cdef Graph* graph = relaxed.graph
    cdef uint32_t* first = <uint32_t*>relaxed.first_blocks.data + shape
    if not at_least(graph.reach[shape].cards + graph.to_come[edge.level], landing_at(relaxed, edge.landing).needs):
        return False
    if not first[0] or block_at(relaxed, first[0]).size == BLOCK_SIZE:
        if not reserve(&graph.deal.meter, &relaxed.blocks, (relaxed.block_count + 2) * sizeof(EdgeBlock)):
            return False
        relaxed.block_count += 1
        block_at(relaxed, relaxed.block_count).next = first[0]
        block_at(relaxed, relaxed.block_count).size = 0
        first[0] = relaxed.block_count
    cdef EdgeBlock* block = block_at(relaxed, first[0])
    block.edges[block.size] = edge
    block.size += 1
    return True


cdef inline void remove_top(RelaxedGraph* relaxed, Front* front, uint32_t landing) noexcept nogil:
    cdef Graph* graph = relaxed.graph
    cdef int card = landing % CARDS, place
    cdef Bits places = SHAPES[front.shape].exposed & graph.deal.in_pyramid[KING - graph.rank[card]]
    cdef uint32_t index
    if graph.lands_on[front.level] & bit(card):
        if add_edge(relaxed, front.shape, Edge(landing, front.shape, front.level + 1, True)):
            merge(relaxed.wastes + front.level + 1, landing_at(relaxed, landing)[0])
    while places and front.level >= graph.first_level:
        place = lowest(places)
        places &= places - 1
        if not front.listed & bit(place):
            list_after(graph, front, place)
        for index in range(front.first[COLUMN[place]], front.end[COLUMN[place]]):
            add_edge(relaxed, outcome(graph, index), Edge(landing, front.shape, front.level, False))


cdef void gather(RelaxedGraph* relaxed, int shape) noexcept nogil:
    cdef uint32_t index = (<uint32_t*>relaxed.first_blocks.data)[shape]
    cdef EdgeBlock* block
    cdef Edge edge
    forget(relaxed.wastes)
    while index:
        block = block_at(relaxed, index)
        for edge in block.edges[: block.size]:
            merge(relaxed.wastes + edge.level, landing_at(relaxed, edge.landing)[0])
        index = block.next


cdef void expand(RelaxedGraph* relaxed, Front* front, int shape) noexcept nogil:
    cdef Graph* graph = relaxed.graph
    cdef Bits for_pyramid = turn_to(graph, front, shape), wanted
    cdef Tally cards = graph.reach[shape].cards, needs
    cdef uint32_t surplus = surplus_of(cards), drawn_in
    cdef Slot* own = slot_for(relaxed, surplus)
    cdef Wastes* wastes
    cdef int level, card
    if not own.family and add_family(relaxed):
        own[0] = Slot(surplus, relaxed.family_count - 1)
    for level in range(graph.last_level + 1):
        wastes, front.level = relaxed.wastes + level, level
        if not wastes.tops:
            continue
        wanted = wastes.tops & (for_pyramid | graph.lands_on[level])
        while wanted and tick(&graph.deal.meter):
            card = lowest(wanted)
            wanted &= wanted - 1
            drawn_in = slot_for(relaxed, surplus + relaxed.surplus[level] - relaxed.surplus[card]).family
            remove_top(relaxed, front, CARDS * drawn_in + card)
        if level < graph.last_level:
            needs = wastes.needs + graph.needs[level + 1]
            if at_least(cards + graph.to_come[level + 1], needs):
                merge(wastes + 1, Wastes(bit(level + 1), needs))
                merge(landing_at(relaxed, CARDS * own.family + level + 1), wastes[0])


cdef bint build_forwards(RelaxedGraph* relaxed, OpenPile* open_pile) noexcept nogil:
    """Whether the relaxed graph has a win."""
    cdef Graph* graph = relaxed.graph
    cdef Front front
    cdef uint32_t index
    cdef int shape
    front.open_pile = open_pile
    landing_at(relaxed, CARDS * NO_FAMILY + EMPTY)[0] = Wastes(bit(EMPTY), 0)
    list_first(graph, &front)
    for index in range(graph.outcome_count):
        add_edge(relaxed, outcome(graph, index), Edge(CARDS * NO_FAMILY + EMPTY, graph.deal.start, 0, False))
    for shape in range(graph.deal.start, -1, -1):
        if graph.deal.meter.stopped:
            return False
        if (<uint32_t*>relaxed.first_blocks.data)[shape] or not shape:
            gather(relaxed, shape)
            expand(relaxed, &front, shape)
    return relaxed.wastes[graph.last_level].tops & bit(EMPTY) != 0


cdef void trace_shape(RelaxedGraph* relaxed, int shape, Bits* winning, Bits* uncovered) noexcept nogil:
    """`winning` has the tops that lead on to a win, by shape and level; `uncovered` the same, by landing."""
    cdef Graph* graph = relaxed.graph
    cdef int levels = graph.last_level + 1, level
    cdef uint32_t index, family = slot_for(relaxed, surplus_of(graph.reach[shape].cards)).family
    cdef EdgeBlock* block
    cdef Edge edge
    cdef Bits tops
    for level in range(graph.last_level, -1, -1):
        tops = winning[shape * levels + level]
        if not tops:
            continue
        graph.reach[shape].dead ^= bit(level)
        index = (<uint32_t*>relaxed.first_blocks.data)[shape] if level else 0
        while index:
            block = block_at(relaxed, index)
            for edge in block.edges[: block.size]:
                if edge.level == level and landing_at(relaxed, edge.landing).tops & tops:
                    uncovered[edge.landing] |= landing_at(relaxed, edge.landing).tops & tops
                    winning[edge.cause * levels + level - edge.took_stock] |= bit(edge.landing % CARDS)
            index = block.next
        if level and tops & bit(level):
            winning[shape * levels + level - 1] |= uncovered[CARDS * family + level]


cdef bint trace_backwards(RelaxedGraph* relaxed) noexcept nogil:
    cdef Graph* graph = relaxed.graph
    cdef size_t nodes = (graph.deal.start + 1) * (graph.last_level + 1)
    cdef Buffer marks = Buffer(NULL, 0)
    cdef int shape
    if not zeroed(&graph.deal.meter, &marks, (nodes + CARDS * relaxed.family_count) * sizeof(Bits)):
        return False
    (<Bits*>marks.data)[graph.last_level] = bit(EMPTY)
    for shape in range(graph.deal.start + 1):
        graph.reach[shape].dead = ~<Bits>0
        if (<uint32_t*>relaxed.first_blocks.data)[shape]:
            trace_shape(relaxed, shape, <Bits*>marks.data, <Bits*>marks.data + nodes)
    release(&graph.deal.meter, &marks)
    return True


cdef bint rule_out(Graph* graph, OpenPile* open_pile) noexcept nogil:
    cdef RelaxedGraph relaxed
    cdef int level
    meter = &graph.deal.meter
    memset(&relaxed, 0, sizeof(RelaxedGraph))
    relaxed.graph = graph
    for level in range(graph.last_level + 1):
        relaxed.surplus[level] = surplus_of(graph.to_come[level])
    cdef bint may_win = (
        zeroed(meter, &relaxed.slots, sizeof(Slot) << SLOT_BITS)
        and zeroed(meter, &relaxed.first_blocks, (graph.deal.start + 1) * sizeof(uint32_t))
        and add_family(&relaxed)
        and build_forwards(&relaxed, open_pile)
        and trace_backwards(&relaxed)
    )
    release(meter, &relaxed.slots)
    release(meter, &relaxed.first_blocks)
    release(meter, &relaxed.landings)
    release(meter, &relaxed.blocks)
    return may_win
