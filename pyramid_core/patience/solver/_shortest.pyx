"""A* search for a shortest win."""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memset

from ._bits cimport Bits, below, bit, count, excess, highest, lowest, of_rank, Tally
from ._jumps cimport MAX_JUMPS, State, first_state, jumps
from ._meter cimport Buffer, release, reserve, tick, zeroed
from ._open_pile cimport can_clear, cards_in
from ._problem cimport KING, MAX_STEPS, PILE, UNLIMITED, Problem
from ._shapes cimport SHAPES
from ._visited cimport Visit, Visited, is_new

cdef enum:
    LONGEST_LINE = 66 * MAX_STEPS

cdef struct Node:
    State state
    uint32_t parent
    uint32_t next   # in its queue
    uint16_t moves
    uint16_t clock

cdef struct Search:
    Deal* deal
    OpenPile* open_pile
    Bits tolls
    Visited visited
    Buffer nodes
    uint32_t node_count
    Buffer queues
    int bound


cdef inline int clock_of(const Search* search, Bits pile, int redeals, int cursor) noexcept nogil:
    if redeals:
        return redeals * (count(pile) + 1) + count(search.tolls) + count(pile & below(cursor))
    return count((pile | search.tolls) & below(cursor))


cdef inline int still_needed(const Search* search, const State* state) noexcept nogil:
    cdef Tally cards = cards_in(search.open_pile, state.shape)
    cdef int rank, moves = SHAPES[state.shape].size
    for rank in range(1, 7):
        moves -= min(of_rank(cards, rank), of_rank(cards, KING - rank))
    return moves


cdef void offer(Search* search, const State* state, uint32_t parent, int moves) noexcept nogil:
    cdef Deal* deal = search.deal
    if not can_clear(search.open_pile, state.shape, state.partners):
        return
    cdef int clock = clock_of(search, state.pile, state.redeals, state.cursor)
    cdef Visit visit = Visit(state.pile, state.shape + 1, clock, moves - clock + LONGEST_LINE)
    if deal.problem.must_play:
        visit.tag += count(state.pile & below(state.cursor)) << 16
        visit.clock, visit.cost = state.redeals, moves
    if not is_new(&search.visited, &deal.meter, visit):
        return
    if not reserve(&deal.meter, &search.nodes, (search.node_count + 2) * sizeof(Node)):
        return
    cdef int bound = max(search.bound, moves + still_needed(search, state))
    cdef uint32_t* queue = <uint32_t*>search.queues.data + bound
    search.node_count += 1
    (<Node*>search.nodes.data)[search.node_count] = Node(state[0], parent, queue[0], moves, clock)
    queue[0] = search.node_count


cdef int cost_of(const Search* search, const Node* node, const State* after) noexcept nogil:
    cdef const Deal* deal = search.deal
    cdef const State* before = &node.state
    cdef int moves = 1 + count((SHAPES[before.shape].cards ^ SHAPES[after.shape].cards) & deal.in_pyramid[KING])
    if after.step.redeal or after.cursor != before.cursor:
        moves += clock_of(search, before.pile, after.redeals, after.cursor) - node.clock
        moves -= deal.problem.face_up_stock
    return moves


cdef void write_line(Search* search, uint32_t last) noexcept nogil:
    cdef Node* nodes = <Node*>search.nodes.data
    cdef uint32_t index = last
    cdef int length = 0
    while nodes[index].parent:
        index, length = nodes[index].parent, length + 1
    search.deal.answer.length = length
    while length:
        length -= 1
        search.deal.answer.steps[length] = nodes[last].state.step
        last = nodes[last].parent


cdef void run(Search* search, State start) noexcept nogil:
    cdef Deal* deal = search.deal
    cdef State found[MAX_JUMPS]
    cdef uint32_t* queues = <uint32_t*>search.queues.data
    cdef uint32_t index
    cdef Node node
    cdef int i
    offer(search, &start, 0, 0)
    while search.bound < LONGEST_LINE and tick(&deal.meter):
        index = queues[search.bound]
        if not index:
            search.bound += 1
            continue
        node = (<Node*>search.nodes.data)[index]
        queues[search.bound] = node.next
        if not node.state.shape and not (deal.problem.clear_all and node.state.pile):
            write_line(search, index)
            deal.answer.implied = below(deal.problem.pile_size) ^ start.pile
            return
        for i in range(jumps(deal, &node.state, found)):
            offer(search, found + i, index, node.moves + cost_of(search, &node, found + i))


cdef void shorten(Deal* deal, OpenPile* open_pile) noexcept nogil:
    cdef Problem* problem = &deal.problem
    cdef State start = first_state(deal, problem.must_play or not (problem.face_up_stock or problem.clear_all))
    cdef Search search
    memset(&search, 0, sizeof(Search))
    search.deal, search.open_pile = deal, open_pile
    if not problem.clear_all:
        search.tolls = below(problem.pile_size) & ~start.pile
    if zeroed(&deal.meter, &search.queues, LONGEST_LINE * sizeof(uint32_t)):
        run(&search, start)
    release(&deal.meter, &search.queues)
    release(&deal.meter, &search.nodes)
    release(&deal.meter, &search.visited.slots)
