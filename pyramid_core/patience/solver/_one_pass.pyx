"""Takes moves back from the end of the game to its start, through the nodes of the relaxed graph.

Going backwards the whole waste is known, so a line that gets there is real. The graph rules out nearly every
wrong turn. If it lets too many through, the search starts again and asks `is_real` at each step.
"""

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from ._bits cimport below, bit, highest, lowest
from ._deal cimport step
from ._meter cimport release, tick
from ._origins cimport Origins, forget, is_real
from ._problem cimport KING, NO_CARD, PILE, Answer
from ._relaxed_graph cimport (
    ANY_WASTE, EMPTY, Edge, Graph, build, discard, lies_on, partners_of, reach_of, tops_at, was_just_drawn,
)
from ._seen cimport Seen, is_earliest
from ._shapes cimport SHAPES

cdef enum:
    GUESSES_PER_SHAPE = 4  # nodes before the search turns careful; about what the graph itself cost

cdef struct Search:
    Graph graph
    Seen seen
    Origins origins
    int64_t guesses  # that are left
    bint is_careful


cdef inline Bits top_of(Bits waste) noexcept nogil:
    return bit(highest(waste)) if waste else ~<Bits>0


cdef inline int last_removed(Search* search, int shape, int level, Bits waste, Bits cards) noexcept nogil:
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


cdef inline bint is_worth_trying(Search* search, int shape, int level, Bits waste) noexcept nogil:
    if search.is_careful:
        return is_real(&search.origins, shape, level, waste)
    search.guesses -= 1
    return search.guesses >= 0 and is_earliest(&search.seen, &search.graph.deal.meter, waste, shape << 8 | level, 1)


cdef inline bint note(Answer* answer, int card, int mate) noexcept nogil:
    answer.steps[answer.length] = step(card, mate, 0)
    answer.length += 1
    return True


cdef bint has_line(Search* search, int shape, int level, Bits waste) noexcept nogil:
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
                return note(deal.answer, edge.place, edge.mate)
        elif level >= graph.first_level:
            card = last_removed(search, edge.shape, level, waste, partners_of(graph, edge.place))
            if card != EMPTY:
                return note(deal.answer, PILE + graph.index[card], edge.place)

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
    return note(deal.answer, PILE + graph.index[level], PILE + graph.index[card])


cdef bint has_line_to_end(Search* search, int shape, int level, Bits waste) noexcept nogil:
    if has_line(search, shape, level, waste):
        return True
    if search.is_careful or search.guesses >= 0:
        return False
    search.is_careful = True
    return has_line(search, shape, level, waste)


cdef bint ends_at(Search* search, int shape) noexcept nogil:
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


cdef void end_with_fewest(Search* search) noexcept nogil:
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


cdef bint begin(Search* search, Deal* deal, bint must_clear, Bits witness) noexcept nogil:
    memset(&search.seen, 0, sizeof(Seen))
    memset(&search.origins, 0, sizeof(Origins))
    cdef bint is_built = build(&search.graph, deal, must_clear, witness)
    search.origins.graph, search.is_careful = &search.graph, False
    search.guesses = GUESSES_PER_SHAPE * search.graph.reach_count
    return is_built


cdef void end(Search* search) noexcept nogil:
    forget(&search.origins)
    release(&search.graph.deal.meter, &search.seen.visits)
    discard(&search.graph)


cdef bint win_in_one_pass(Deal* deal, Bits witness) noexcept nogil:
    cdef Search search
    cdef bint won = begin(&search, deal, True, witness) and ends_at(&search, 0)
    end(&search)
    return won


cdef void score_in_one_pass(Deal* deal) noexcept nogil:
    cdef Search search
    if begin(&search, deal, False, 0):
        end_with_fewest(&search)
    end(&search)


cdef bint may_win_in_one_pass(Deal* deal, Bits witness) noexcept nogil:
    cdef Graph graph
    cdef bint may_win = build(&graph, deal, True, witness) and (
        tops_at(&graph, 0, graph.last_level) & bit(EMPTY) if graph.takes_all else reach_of(&graph, 0).levels
    ) != 0
    discard(&graph)
    return may_win
