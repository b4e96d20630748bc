"""One pass, as reachability in a pushdown system. _waste_graph.pxd describes what is built here."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from ._bits cimport Bits, Tally, at_least, bit, each, lesser, lowest, one
from ._meter cimport release, reserve, tick, zeroed
from ._outcomes cimport Front, list_after, list_first, outcome, turn_to
from ._problem cimport KING, NO_CARD, PILE, Problem
from ._extract_line cimport extract_arrival, extract_clearance
from ._shapes cimport COLUMN, SHAPES
from ._relaxed_graph cimport rule_out
from ._waste_graph cimport EMPTY, Graph, Link, Node, Reach, Spot, node_at

cdef enum:
    SHAPES_OF_SEVEN_ROWS = 1430  # with no more than these, the graph costs less than a relaxed copy


cdef void number_the_pile(Graph* graph, bint clear_all) noexcept nogil:
    cdef Problem* problem = &graph.deal.problem
    cdef int index, rank, level = 0
    cdef Bits behind_king = 0, under
    for index in range(problem.pile_size):
        rank = problem.pile[index]
        if rank == KING:
            behind_king = bit(level)
            continue
        under = graph.of_rank[KING - rank]
        if index < problem.waste_size:
            graph.first_level = level + 1
            if problem.waste_pairing or problem.fresh and index == problem.waste_size - 1:
                under &= bit(level) & ~behind_king
            else:
                under = 0
        graph.lands_on[level] = under
        level += 1
        graph.rank[level], graph.index[level] = rank, index
        graph.needs[level] = one(KING - rank) if clear_all else 0
        graph.of_rank[rank] |= bit(level)
    graph.last_level = level
    for level in range(graph.last_level, 0, -1):
        graph.to_come[level - 1] = graph.to_come[level] + one(graph.rank[level])


cdef inline bint is_hopeful(const Graph* graph, const Reach* reach, int level, Tally needs) noexcept nogil:
    """Two waste cards never pair. So every one needs its own partner in the pyramid or the stock."""
    return (
        at_least(reach.cards + graph.to_come[level], needs)
        and at_least(graph.most_needs, needs)
        and not reach.dead & bit(level)
    )


cdef inline void add_link(Graph* graph, int shape, int level, const Link* link, Tally needs) noexcept nogil:
    cdef Reach* reach = graph.reach + shape
    cdef Node* node
    if not is_hopeful(graph, reach, level, needs):
        return
    if not reserve(&graph.deal.meter, &graph.links, (graph.link_count + 2) * sizeof(Link)):
        return
    if not reach.linked:
        reach.nodes = graph.node_count
        graph.node_count += graph.last_level + 1
        if not reserve(&graph.deal.meter, &graph.nodes, graph.node_count * sizeof(Node)):
            return
    node = node_at(graph, shape, level)
    if not reach.linked & bit(level):
        reach.linked |= bit(level)
        node[0] = Node(0, needs, 0, 0)
    graph.link_count += 1
    (<Link*>graph.links.data)[graph.link_count] = link[0]
    (<Link*>graph.links.data)[graph.link_count].next = node.first_link
    node.tops, node.needs, node.first_link = node.tops | link.tops, lesser(node.needs, needs), graph.link_count


cdef inline void remove_top(Graph* graph, Front* front, Spot drawn, const Node* source) noexcept nogil:
    """Takes the card that was drawn to reach `drawn` off the waste, in each way that it can go."""
    cdef Link link = Link(source.tops, 0, Spot(drawn.shape, drawn.level - 1), front.shape, NO_CARD)
    cdef Tally needs = source.needs
    cdef int rank = KING - graph.rank[drawn.level]
    cdef Bits places = SHAPES[front.shape].exposed & graph.deal.in_pyramid[rank]
    cdef uint32_t index
    if graph.lands_on[front.level] & bit(drawn.level):
        add_link(graph, front.shape, front.level + 1, &link, needs)
    while places and front.level >= graph.first_level:
        link.place = lowest(places)
        places &= places - 1
        if not front.listed & bit(link.place):
            list_after(graph, front, link.place)
        for index in range(front.first[COLUMN[link.place]], front.end[COLUMN[link.place]]):
            add_link(graph, outcome(graph, index), front.level, &link, needs)


cdef void walk_back(Graph* graph, Front* front, Spot spot, Bits wanted) noexcept nogil:
    """Finds every node at which a wanted top card can have been drawn."""
    cdef Node* node = node_at(graph, spot.shape, spot.level)
    cdef Link* link
    cdef uint32_t index = node.first_link
    if node.walk == graph.walk:
        return
    node.walk = graph.walk
    if node.tops & wanted & bit(spot.level):
        remove_top(graph, front, spot, node - 1)
    while index:
        link = <Link*>graph.links.data + index
        index = link.next
        if link.tops & wanted:
            walk_back(graph, front, link.source, wanted)


cdef void expand(Graph* graph, Front* front, int shape) noexcept nogil:
    cdef Reach* reach = graph.reach + shape
    cdef Bits for_pyramid = turn_to(graph, front, shape), wanted
    cdef bint can_draw = False
    cdef Tally needs = 0
    cdef Node* node
    cdef int level
    for level in range(lowest(reach.linked), graph.last_level + 1):
        node = node_at(graph, front.shape, level)
        needs += graph.needs[level]
        can_draw = can_draw and is_hopeful(graph, reach, level, needs)
        if reach.linked & bit(level):
            if can_draw:
                node.tops, node.needs = node.tops | bit(level), lesser(node.needs, needs)
        elif can_draw:
            node[0] = Node(bit(level), needs, 0, 0)
        elif reach.linked >> level:
            needs = 0
            continue
        else:
            return
        can_draw, needs = True, node.needs
        wanted = node.tops & (graph.lands_on[level] | (for_pyramid if level >= graph.first_level else 0))
        if wanted and tick(&graph.deal.meter):
            graph.walk += 1
            front.level = level
            walk_back(graph, front, Spot(front.shape, level), wanted)


cdef int build(Graph* graph, OpenPile* open_pile, int most_of_a_rank) noexcept nogil:
    """Expands the shapes, larger before smaller, and returns the one with the fewest cards."""
    cdef Deal* deal = graph.deal
    cdef Link start = Link(bit(EMPTY), 0, Spot(deal.start, 0), deal.start, NO_CARD)
    cdef Front front
    cdef int shape, best = deal.start
    cdef uint32_t index
    front.open_pile, graph.most_needs = open_pile, each(most_of_a_rank)
    list_first(graph, &front)
    for index in range(graph.outcome_count):
        add_link(graph, outcome(graph, index), 0, &start, 0)
    for shape in range(deal.start, -1, -1):
        if graph.reach[shape].linked and not deal.meter.stopped:
            expand(graph, &front, shape)
            if SHAPES[shape].size < SHAPES[best].size:
                best = shape
    return best


cdef bint conclude(Graph* graph, int best, bint for_score) noexcept nogil:
    cdef Deal* deal = graph.deal
    cdef bint won = best == 0
    if deal.meter.stopped:
        return False
    if won and deal.problem.clear_all:
        won = graph.reach.linked >> graph.last_level != 0 and node_at(graph, 0, graph.last_level).tops & bit(EMPTY) != 0
    if won and deal.problem.clear_all:
        extract_clearance(graph)
    elif won or for_score:
        extract_arrival(graph, best)
    else:
        return False
    deal.answer.left = SHAPES[best].size
    deal.answer.implied[0] |= deal.in_pile[KING]
    return won


cdef bint clear_by_degrees(Graph* graph, OpenPile* open_pile) noexcept nogil:
    """A deal with many wins has a large graph, but then one of them keeps the waste short."""
    cdef int attempt, shape
    for attempt in range(1, 4):
        if conclude(graph, build(graph, open_pile, attempt if attempt < 3 else 15), False):
            return True
        graph.node_count = graph.link_count = 0
        for shape in range(graph.deal.start + 1):
            graph.reach[shape].linked = 0
    return False


cdef bint play_out(Deal* deal, OpenPile* open_pile) noexcept nogil:
    cdef Graph graph
    cdef bint won = False, clear_all = deal.problem.clear_all and open_pile != NULL
    memset(&graph, 0, sizeof(Graph))
    graph.deal = deal
    number_the_pile(&graph, clear_all)
    if zeroed(&deal.meter, &graph.reaches, (deal.start + 1) * sizeof(Reach)):
        graph.reach = <Reach*>graph.reaches.data
        if clear_all and deal.start >= SHAPES_OF_SEVEN_ROWS:
            won = rule_out(&graph, open_pile) and clear_by_degrees(&graph, open_pile)
        else:
            won = conclude(&graph, build(&graph, open_pile, 15), open_pile == NULL)
    release(&deal.meter, &graph.reaches)
    release(&deal.meter, &graph.nodes)
    release(&deal.meter, &graph.links)
    release(&deal.meter, &graph.outcomes)
    return won
