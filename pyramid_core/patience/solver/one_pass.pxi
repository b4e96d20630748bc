# Origins
# -------
# Tells the real states of the relaxed graph from the others, in polynomial time.
#
# What happens while a card lies in the waste does not depend on what is under it. So it is enough to know, for a
# node and a top card, the shapes at which that card can really have been drawn: its origins.

# All zeros but `graph` has learnt nothing.
cdef struct Origins:
    Graph* graph
    Seen known     # by node and top card, where its list starts
    Seen unreal    # nodes and wastes
    Buffer lists   # each is its length and then its shapes
    Buffer pending # the shapes gathered for the lists that are being made
    Buffer marks   # by shape, the last list that it was put on
    uint32_t lists_size, pending_size


cdef enum:
    NO_ORIGINS = 0  # where an empty list starts


cdef inline uint16_t* list_at(const Origins* origins, uint32_t start) noexcept nogil:
    return <uint16_t*>origins.lists.data + start


cdef void gather(Origins* origins, int shape) noexcept nogil:
    if ensure(&origins.graph.deal.meter, &origins.pending, (origins.pending_size + 1) * sizeof(uint16_t)):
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
    if not ensure(&origins.graph.deal.meter, &origins.lists, (start + 1 + end - first) * sizeof(uint16_t)):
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
    """Whether any real line leads to this node with this waste. False if the meter stopped."""
    cdef Meter* meter = &origins.graph.deal.meter
    if not origins.lists_size:
        if not zeroed(meter, &origins.lists, sizeof(uint16_t)):
            return False
        if not zeroed(meter, &origins.marks, (origins.graph.deal.start + 1) * sizeof(uint32_t)):
            return False
        origins.lists_size = 1
    return not meter.stopped and leads_back(origins, shape, level, waste)


cdef void forget_origins(Origins* origins) noexcept nogil:
    cdef Meter* meter = &origins.graph.deal.meter
    release(meter, &origins.known.visits)
    release(meter, &origins.unreal.visits)
    release(meter, &origins.lists)
    release(meter, &origins.pending)
    release(meter, &origins.marks)


# The search backwards
# --------------------
# The tuned search for the last pass through the stock: classic rules (see `is_classic`), without must_play.
#
# Takes moves back from the end of the game to its start, through the nodes of the relaxed graph.
#
# Going backwards the whole waste is known, so a line that gets there is real. The graph rules out nearly every
# wrong turn. If it lets too many through, the search starts again and asks `is_real` at each step.

cdef enum:
    GUESSES_PER_SHAPE = 4  # nodes before the search turns careful; about what the graph itself cost

cdef struct Retrace:
    Graph graph
    Seen seen
    Origins origins
    int64_t guesses  # that are left
    bint is_careful


cdef inline Bits top_of(Bits waste) noexcept nogil:
    return bit(highest(waste)) if waste else ~<Bits>0


cdef inline int last_removed(Retrace* search, int shape, int level, Bits waste, Bits cards) noexcept nogil:
    """One of `cards` that a real line has on top of this waste at this node, or EMPTY if there is none."""
    cdef int card
    cards &= tops_at(&search.graph, shape, level) & ~below(highest(waste) if waste else EMPTY) << 1
    while cards:
        card = highest(cards)
        cards ^= bit(card)
        if lies_on(&search.graph, shape, level, card, top_of(waste)):
            if has_line(search, shape, level, waste | bit(card)):
                return card
    return EMPTY


cdef inline bint is_worth_trying(Retrace* search, int shape, int level, Bits waste) noexcept nogil:
    if search.is_careful:
        return is_real(&search.origins, shape, level, waste)
    search.guesses -= 1
    return search.guesses >= 0 and is_earliest(&search.seen, &search.graph.deal.meter, waste, shape << 8 | level, 1)


cdef inline bint note_step(Answer* answer, int card, int mate) noexcept nogil:
    answer.steps[answer.length] = step(card, mate, 0)
    answer.length += 1
    return True


cdef bint has_line(Retrace* search, int shape, int level, Bits waste) noexcept nogil:
    """Whether a real line gets here. If so, its steps are written to the answer."""
    cdef Graph* graph = &search.graph
    cdef Deal* deal = graph.deal
    cdef const Edge* edge
    cdef uint32_t index = reach_of(graph, shape).first_edge
    cdef int card
    if not tops_at(graph, shape, level) & top_of(waste):
        return False
    if not level and shape == deal.start:
        return True
    if not (is_worth_trying(search, shape, level, waste) and tick(&deal.meter)):
        return False

    # 1. A draw.
    if waste and was_just_drawn(graph, shape, level, highest(waste)):
        return has_line(search, shape, level - 1, waste ^ bit(level))

    # 2. The removal of a pyramid card.
    while index:
        edge = <Edge*>graph.edges.data + index
        index = edge.next
        if edge.mate != NO_CARD:
            if has_line(search, edge.shape, level, waste):
                return note_step(deal.answer, edge.place, edge.mate)
        elif level >= graph.first_level:
            card = last_removed(search, edge.shape, level, waste, partners_of(graph, edge.place))
            if card != EMPTY:
                return note_step(deal.answer, PILE + graph.index[card], edge.place)

    # 3. The last card drawn going with the one that it landed on.
    if not level or waste >> level:
        return False
    card = last_removed(search, shape, level - 1, waste, graph.lands_on[level - 1])
    if card == EMPTY:
        return waste == ANY_WASTE and has_line(search, shape, level - 1, waste)
    if level <= graph.first_level and deal.problem.waste_pairing:
        # The pair lay in the waste from the start, and in real play it goes when it comes to the top.
        deal.answer.implied[0] |= bit(graph.index[level]) | bit(graph.index[card])
        return True
    return note_step(deal.answer, PILE + graph.index[level], PILE + graph.index[card])


cdef bint has_line_to_end(Retrace* search, int shape, int level, Bits waste) noexcept nogil:
    if has_line(search, shape, level, waste):
        return True
    if search.is_careful or search.guesses >= 0:
        return False
    search.is_careful = True
    return has_line(search, shape, level, waste)


cdef bint ends_at(Retrace* search, int shape) noexcept nogil:
    cdef Graph* graph = &search.graph
    cdef int earliest = graph.last_level if graph.takes_all else graph.first_level
    cdef Bits levels = reach_of(graph, shape).levels & ~below(earliest)
    while levels:
        if has_line_to_end(search, shape, lowest(levels), bit(EMPTY) if graph.takes_all else ANY_WASTE):
            graph.deal.answer.left = SHAPES[shape].size
            graph.deal.answer.implied[0] |= graph.deal.in_pile[KING]
            return True
        levels &= levels - 1
    return False


cdef void end_with_fewest(Retrace* search) noexcept nogil:
    cdef int start = search.graph.deal.start, shape, size
    cdef Bits sizes = 0
    for shape in range(start + 1):
        sizes |= bit(SHAPES[shape].size) if reach_of(&search.graph, shape).levels else 0
    while sizes:
        size = lowest(sizes)
        sizes &= sizes - 1
        for shape in range(start + 1):
            if SHAPES[shape].size == size and ends_at(search, shape):
                return


cdef bint begin_retrace(Retrace* search, Deal* deal, bint must_clear, Bits witness) noexcept nogil:
    memset(&search.seen, 0, sizeof(Seen))
    memset(&search.origins, 0, sizeof(Origins))
    cdef bint is_built = build_graph(&search.graph, deal, must_clear, witness)
    search.origins.graph, search.is_careful = &search.graph, False
    search.guesses = GUESSES_PER_SHAPE * search.graph.reach_count
    return is_built


cdef void end_retrace(Retrace* search) noexcept nogil:
    forget_origins(&search.origins)
    release(&search.graph.deal.meter, &search.seen.visits)
    discard_graph(&search.graph)


cdef bint win_in_one_pass(Deal* deal, Bits witness) noexcept nogil:
    """Writes to the answer a win that draws as few cards as any. `witness` is that of `can_pair_up`."""
    cdef Retrace search
    cdef bint won = begin_retrace(&search, deal, True, witness) and ends_at(&search, 0)
    end_retrace(&search)
    return won


cdef void score_in_one_pass(Deal* deal) noexcept nogil:
    """Writes a line that leaves the fewest pyramid cards."""
    cdef Retrace search
    if begin_retrace(&search, deal, False, 0):
        end_with_fewest(&search)
    end_retrace(&search)


cdef bint may_win_in_one_pass(Deal* deal, Bits witness) noexcept nogil:
    """False if the relaxed graph alone proves the game lost, or the meter stopped."""
    cdef Graph graph
    cdef bint may_win = build_graph(&graph, deal, True, witness) and (
        tops_at(&graph, 0, graph.last_level) & bit(EMPTY) if graph.takes_all else reach_of(&graph, 0).levels
    ) != 0
    discard_graph(&graph)
    return may_win
