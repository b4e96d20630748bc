# Everything that can happen in one pass, and a little more, as a graph of polynomial size.
#
# The waste is a stack, and its possible contents are far too many to list. So a node is only a shape and a level
# (how many pile cards have been drawn), and knows only which cards can be on top of the waste there.
#
# That leaves the question of what a removed card uncovers. Between the drawing of a card and its removal, only whole
# pairs leave the table. So for each pair of ranks, the surplus of low cards over high ones, in the pyramid and the
# stock together, is the same at both moments. A removed card is taken to uncover whatever it was ever drawn onto at
# that surplus. This allows every real line and few others: what the graph cannot reach cannot be reached.
#
# Builds the graph, a shape at a time: larger before smaller, so that each has all its ways in by its turn.

cdef enum:
    # Kings are left out, and the other pile cards numbered from 1, so that card n is drawn to reach level n.
    # The empty waste counts as card 0.
    EMPTY = 0
    LEVELS = MAX_PILE + 2
    # One waste is a set of cards. It holds EMPTY if there are no others; without that, any may lie beneath.
    ANY_WASTE = 0

# Any number of wastes.
cdef struct Wastes:
    Bits tops       # the cards that can be on top
    uint32_t lows   # as a Tally of the ranks from ace to six: the fewest that any holds. 0 unless all cards must go

# What is known of a shape. Its Wastes follow it, by level; only those of `levels` are initialised.
cdef struct Reach:
    Bits levels
    Tally cards
    Tally partners        # the most that the pile can still hold
    Bits witness          # see proofs.pxi
    uint32_t highs        # its high cards, each counted under the low rank that it can take
    uint32_t surplus
    uint32_t first_edge
    bint can_clear

# A removal that leads to a shape.
cdef struct Edge:
    uint32_t next
    uint16_t shape  # before it
    uint8_t place
    uint8_t mate    # NO_CARD for the top of the waste

# The shapes with one surplus are a family. Its Wastes follow it: by card, all that the card is drawn onto there.
cdef struct Family:
    Bits cards  # those whose Wastes are initialised
    uint32_t surplus

cdef struct Graph:
    Deal* deal
    bint takes_all   # wastes that lack the partners to be cleared are left out
    int last_level
    int first_level  # the waste that we start with counts as drawn, with the pyramid waiting
    Bits of_rank[KING + 1]
    # By card, or by the level that it is drawn to reach:
    uint8_t rank[LEVELS]
    uint8_t index[LEVELS]          # in the problem's pile
    Bits lands_on[LEVELS]          # the cards that the next one can pair with
    uint32_t lows[LEVELS]          # what it adds to Wastes.lows
    uint32_t highs_to_come[LEVELS] # as Reach.highs, of the cards after it
    uint32_t surplus[LEVELS]       # of the cards after it
    size_t reach_size, family_size # in bytes, with their Wastes
    Buffer reach_numbers           # by shape; 0 for none
    Buffer family_numbers          # a hash table, by surplus; 0 for none
    Buffer reaches, families, edges
    uint32_t reach_count, family_count, edge_count
    int family_bits


cdef inline Reach* reach_of(const Graph* graph, int shape) noexcept nogil:
    """That of a shape which was never come to has no levels."""
    return <Reach*>(<char*>graph.reaches.data + (<uint16_t*>graph.reach_numbers.data)[shape] * graph.reach_size)


cdef inline Wastes* wastes_of(const Reach* reach) noexcept nogil:
    return <Wastes*>(reach + 1)


cdef inline Family* family_at(const Graph* graph, uint32_t number) noexcept nogil:
    return <Family*>(<char*>graph.families.data + number * graph.family_size)


cdef inline uint16_t* family_slot(const Graph* graph, uint32_t surplus) noexcept nogil:
    cdef uint16_t* numbers = <uint16_t*>graph.family_numbers.data
    cdef uint32_t slot = <uint32_t>(surplus * 0x9E3779B1U) >> (32 - graph.family_bits)
    while numbers[slot] and family_at(graph, numbers[slot]).surplus != surplus:
        slot = (slot + 1) & ((1U << graph.family_bits) - 1)
    return numbers + slot


cdef inline const Wastes* uncovered(const Graph* graph, const Reach* reach, int level, int card) noexcept nogil:
    """What can lie under a card that is on top at a node; NULL if nothing can."""
    if card == level and level > graph.first_level:
        return wastes_of(reach) + level - 1
    cdef uint32_t surplus = reach.surplus + graph.surplus[level] - graph.surplus[card]
    cdef Family* family = family_at(graph, family_slot(graph, surplus)[0])
    return <Wastes*>(family + 1) + card if family.cards >> card & 1 else NULL


cdef inline Bits partners_of(const Graph* graph, int place) noexcept nogil:
    return graph.of_rank[KING - graph.deal.problem.pyramid[place]]


cdef inline Bits tops_at(const Graph* graph, int shape, int level) noexcept nogil:
    cdef const Reach* reach = reach_of(graph, shape)
    return wastes_of(reach)[level].tops if reach.levels >> level & 1 else 0


cdef inline bint lies_on(const Graph* graph, int shape, int level, int card, Bits beneath) noexcept nogil:
    """Whether a card that is on top at a node can lie on one of those `beneath`."""
    cdef const Wastes* under = uncovered(graph, reach_of(graph, shape), level, card)
    return under != NULL and under.tops & beneath != 0


cdef inline bint was_just_drawn(const Graph* graph, int shape, int level, int card) noexcept nogil:
    """Whether the last move can be taken to have been the draw of this top card. Whatever has happened since it was
    the last card drawn could have come before, unless it lay in the waste from the start."""
    return card == level and (level > graph.first_level or shape == graph.deal.start)


cdef enum:
    BORROWS = 0x21084210  # the fifth bit of each low rank's count
    MOST_EDGES = MAX_ROWS * (MAX_ROWS + 5) // 2  # from one shape: each exposed card with the pile, or another

# Wastes by level. Only those of `levels` are initialised.
cdef struct Column:
    Bits levels
    Wastes wastes[LEVELS]


cdef inline uint32_t highs_of(Tally cards) noexcept nogil:
    """The high cards, each counted under the low rank that it can take."""
    cdef uint32_t highs = 0
    cdef int rank
    for rank in range(LOW_RANKS + 1, KING):
        highs = highs << 5 | of_rank(cards, rank)
    return highs


cdef inline uint32_t lows_of(Tally cards) noexcept nogil:
    return cards & (one(LOW_RANKS + 1) - 1)


cdef inline bint has_partners(uint32_t lows, uint32_t highs) noexcept nogil:
    """Two waste cards never pair, so each low one needs its own high one from elsewhere. The high ones then have
    theirs too, since the table holds as many of one as of the other."""
    return (highs + BORROWS - lows) & BORROWS == BORROWS


cdef inline Wastes merged(Wastes a, Wastes b) noexcept nogil:
    cdef uint32_t difference = a.lows + BORROWS - b.lows, kept = difference & BORROWS
    return Wastes(a.tops | b.tops, a.lows - (difference & (kept - (kept >> 4))))


cdef inline void add_wastes(Wastes* wastes, Bits* levels, int level, Wastes more) noexcept nogil:
    cdef const Wastes* already = wastes + level if levels[0] >> level & 1 else &more
    wastes[level] = merged(already[0], more)
    levels[0] |= bit(level)


cdef void number_the_pile(Graph* graph) noexcept nogil:
    cdef Problem* problem = &graph.deal.problem
    cdef int index, rank, level = 0
    cdef Bits behind_king = 0, under
    cdef Tally to_come = 0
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
        graph.lows[level] = one(rank) if graph.takes_all and rank <= LOW_RANKS else 0
        graph.of_rank[rank] |= bit(level)
    graph.last_level = level
    for level in range(graph.last_level, 0, -1):
        to_come += one(graph.rank[level])
        graph.highs_to_come[level - 1] = highs_of(to_come)
        graph.surplus[level - 1] = lows_of(to_come) - highs_of(to_come)


cdef inline Reach* new_reach(Graph* graph, int shape, Tally cards, Tally partners) noexcept nogil:
    graph.reach_count += 1
    (<uint16_t*>graph.reach_numbers.data)[shape] = graph.reach_count
    cdef Reach* reach = reach_of(graph, shape)
    cdef uint32_t highs = highs_of(cards)
    reach[0] = Reach(0, cards, partners, 0, highs, lows_of(cards) - highs, 0, False)
    return reach


cdef inline Reach* follow(Graph* graph, int shape, int place, int mate) noexcept nogil:
    """Adds the edge for a removal, and returns where it leads; or NULL if that is a dead end."""
    cdef Deal* deal = graph.deal
    cdef const Reach* source = reach_of(graph, shape)
    cdef int rank = deal.problem.pyramid[place], after
    cdef Tally cards = source.cards - one(rank), partners = source.partners
    if mate != NO_CARD:
        after, cards = after_pair(deal, shape, place, mate), cards - one(KING - rank)
    elif of_rank(partners, rank):
        after, partners = after_card(deal, shape, place), partners - one(rank)
    else:
        return NULL
    cdef Reach* reach = reach_of(graph, after)
    if reach == graph.reaches.data:
        reach = new_reach(graph, after, cards, partners)
    elif not reach.can_clear and at_least(reach.partners, partners):
        return NULL
    reach.partners = greater(reach.partners, partners)
    if not reach.can_clear:
        reach.witness = source.witness
        reach.can_clear = not source.witness & ~SHAPES[after].cards or can_pair_up(
            deal, SHAPES[after].cards, excess(cards, reach.partners), rank, &reach.witness
        )
        if not reach.can_clear:
            return NULL
    graph.edge_count += 1
    (<Edge*>graph.edges.data)[graph.edge_count] = Edge(reach.first_edge, shape, place, mate)
    reach.first_edge = graph.edge_count
    return reach


cdef inline void pass_on(const Graph* graph, const Wastes* wastes, Bits levels, Reach* into) noexcept nogil:
    cdef uint32_t highs = into.highs
    cdef Bits reached = into.levels
    cdef int level
    while levels:
        level = lowest(levels)
        levels &= levels - 1
        if has_partners(wastes[level].lows, highs + graph.highs_to_come[level]):
            add_wastes(wastes_of(into), &reached, level, wastes[level])
    into.levels = reached


cdef inline Family* family_of(Graph* graph, uint32_t surplus) noexcept nogil:
    cdef uint16_t* number = family_slot(graph, surplus)
    if not number[0]:
        graph.family_count += 1
        number[0] = graph.family_count
        family_at(graph, number[0])[0] = Family(0, surplus)
    return family_at(graph, number[0])


cdef inline void draw_through(Graph* graph, Reach* reach, Bits wanted, Column* left_by) noexcept nogil:
    """Finishes a shape's nodes. `left_by` gets, by rank, the wastes that the removal of a wanted card leaves."""
    cdef Family* family = family_of(graph, reach.surplus)
    cdef Wastes* wastes = wastes_of(reach)
    cdef uint32_t highs = reach.highs, lows
    cdef Bits ahead = reach.levels, finished = 0, cards
    cdef const Wastes* under
    cdef int level, card
    while ahead:
        level = lowest(ahead)
        lows = wastes[level].lows + graph.lows[level + 1]
        if level < graph.last_level and has_partners(lows, highs + graph.highs_to_come[level + 1]):
            add_wastes(wastes, &ahead, level + 1, Wastes(bit(level + 1), lows))
            add_wastes(<Wastes*>(family + 1), &family.cards, level + 1, wastes[level])
        cards = wastes[level].tops & graph.lands_on[level]
        while cards:
            under = uncovered(graph, reach, level, lowest(cards))
            cards &= cards - 1
            if under != NULL and has_partners(under.lows, highs + graph.highs_to_come[level + 1]):
                add_wastes(wastes, &ahead, level + 1, under[0])
        cards = wastes[level].tops & wanted if level >= graph.first_level else 0
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            under = uncovered(graph, reach, level, card)
            if under:
                add_wastes(left_by[graph.rank[card]].wastes, &left_by[graph.rank[card]].levels, level, under[0])
        finished, ahead = finished | bit(level), ahead ^ bit(level)
    reach.levels = finished


cdef inline void follow_pairs(Graph* graph, int shape, Bits levels) noexcept nogil:
    cdef Bits exposed = SHAPES[shape].exposed, mates
    cdef Reach* into
    while exposed:
        mates = mates_of(graph.deal, shape, lowest(exposed))
        while mates:
            into = follow(graph, shape, lowest(exposed), lowest(mates))
            if into:
                pass_on(graph, wastes_of(reach_of(graph, shape)), levels, into)
            mates &= mates - 1
        exposed &= exposed - 1


cdef void expand_shape(Graph* graph, int shape) noexcept nogil:
    cdef Deal* deal = graph.deal
    cdef Reach* reach = reach_of(graph, shape)
    cdef Reach* into
    cdef Column left_by[KING]
    cdef Column* left
    cdef Bits exposed = SHAPES[shape].exposed, wanted = 0
    cdef bint is_waiting = shape == deal.start and graph.first_level != 0
    cdef int rank
    while exposed:
        rank = KING - deal.problem.pyramid[lowest(exposed)]
        wanted, left_by[rank].levels = wanted | graph.of_rank[rank], 0
        exposed &= exposed - 1

    # A pair within the pyramid may as well come before a draw as after it.
    if not is_waiting:
        follow_pairs(graph, shape, reach.levels)
    draw_through(graph, reach, wanted, left_by)
    if is_waiting:
        follow_pairs(graph, shape, reach.levels & bit(graph.first_level))
    exposed = SHAPES[shape].exposed
    while exposed:
        left = left_by + KING - deal.problem.pyramid[lowest(exposed)]
        into = follow(graph, shape, lowest(exposed), NO_CARD) if left.levels else NULL
        if into:
            pass_on(graph, left.wastes, left.levels, into)
        exposed &= exposed - 1


cdef inline bint make_room_for_shape(Graph* graph) noexcept nogil:
    """For all that one shape can add, so that nothing moves while it is expanded."""
    meter = &graph.deal.meter
    return (
        ensure(meter, &graph.reaches, (graph.reach_count + MOST_EDGES + 2) * graph.reach_size)
        and ensure(meter, &graph.edges, (graph.edge_count + MOST_EDGES + 1) * sizeof(Edge))
        and ensure(meter, &graph.families, (graph.family_count + 2) * graph.family_size)
    )


cdef bint build_graph(Graph* graph, Deal* deal, bint must_clear, Bits witness) noexcept nogil:
    """`graph` need not be initialised. With `must_clear`, shapes that the open pile cannot clear are left out, and
    `witness` is that of the start. False if the meter stopped."""
    cdef int shape
    memset(graph, 0, sizeof(Graph))
    graph.deal, graph.takes_all = deal, must_clear and deal.problem.clear_all
    number_the_pile(graph)
    graph.reach_size = sizeof(Reach) + (graph.last_level + 1) * sizeof(Wastes)
    graph.family_size = sizeof(Family) + (graph.last_level + 1) * sizeof(Wastes)
    graph.family_bits = 4
    while 1 << graph.family_bits < 2 * (deal.start + 1):
        graph.family_bits += 1
    if not (
        zeroed(&deal.meter, &graph.reach_numbers, (deal.start + 1) * sizeof(uint16_t))
        and zeroed(&deal.meter, &graph.family_numbers, sizeof(uint16_t) << graph.family_bits)
        and make_room_for_shape(graph)
    ):
        return False
    reach_of(graph, deal.start).levels = family_at(graph, 0).cards = 0  # those that stand for none
    cdef Reach* start = new_reach(graph, deal.start, tally_of(deal, deal.start), deal.partners)
    start.levels, start.witness, start.can_clear = bit(0), witness if must_clear else 0, True
    wastes_of(start)[0] = Wastes(bit(EMPTY), 0)
    for shape in range(deal.start, -1, -1):
        if (<uint16_t*>graph.reach_numbers.data)[shape] and reach_of(graph, shape).levels:
            if not (make_room_for_shape(graph) and tick(&deal.meter)):
                return False
            expand_shape(graph, shape)
    return True


cdef void discard_graph(Graph* graph) noexcept nogil:
    release(&graph.deal.meter, &graph.reach_numbers)
    release(&graph.deal.meter, &graph.family_numbers)
    release(&graph.deal.meter, &graph.reaches)
    release(&graph.deal.meter, &graph.families)
    release(&graph.deal.meter, &graph.edges)
