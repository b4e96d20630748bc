"""One pass, as reachability in a pushdown system.

The waste is a stack, and its possible contents are far too many to list. So a node is only a shape and a level
(how many pile cards have been drawn), and stands for every waste that can lie there. Those are of two kinds:

- The node one level down, with the card just drawn on top. That needs no record: once a shape has been
  reached, it is there at every later level.
- Whatever lay at an earlier node, because every card drawn since has been removed again. That is a link.

When a card leaves the waste, the links are followed back to each node at which it can have been drawn, and a
new link is made from there. Each node knows which cards can be on top, so only useful links are followed.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from ._bits cimport Bits, Tally, below, bit, greater, highest, lowest, one
from ._deal cimport after_card, after_pair, mates_of, step
from ._meter cimport Buffer, release, reserve, tick, zeroed
from ._open_pile cimport can_clear
from ._problem cimport KING, MAX_PILE, NO_CARD, PILE, Answer, Problem, Step
from ._shapes cimport COLUMN, MAX_ROWS, SHAPES

cdef enum:
    # Kings are left out, and the other pile cards numbered from 1, so that card n is drawn to reach level n.
    # The empty waste counts as card 0.
    EMPTY = 0

cdef struct Spot:
    uint16_t shape
    uint8_t level

cdef struct Link:
    Bits tops        # those of `source`
    uint32_t next    # into the same node
    uint32_t cause   # the shape from which the last pair was taken; for a pyramid pair, the link before it
    Spot source
    uint8_t card     # the last pair. A pile card is PILE plus its number
    uint8_t mate

cdef struct Node:
    Bits tops  # the cards that can be on top by way of links
    uint32_t first_link
    uint32_t walk  # the last walk that came here

# What is known of a shape.
cdef struct Reach:
    Bits linked      # the levels that have links; only their nodes are initialised
    Tally partners   # the most that the pile can still hold
    uint32_t nodes   # where its nodes start

cdef struct Search:
    Deal* deal
    int last_level
    int first_level          # the waste that we start with counts as drawn, with the pyramid waiting
    uint8_t rank[MAX_PILE + 1]
    uint8_t index[MAX_PILE + 1]  # in the problem's pile
    Bits of_rank[KING + 1]
    Bits lands_on[MAX_PILE + 1]  # by level: the cards that the next one can pair with
    Bits neighbours          # the levels at which that includes the card just drawn
    Reach* reach
    Buffer reaches, nodes, links, trail
    uint32_t node_count, link_count, walk


cdef void number_the_pile(Search* search) noexcept nogil:
    cdef Problem* problem = &search.deal.problem
    cdef int index, rank, level = 0
    cdef Bits screened = 0, under
    for index in range(problem.pile_size):
        rank = problem.pile[index]
        if rank == KING:
            screened = below(level) << 1
            continue
        under = search.of_rank[KING - rank]
        if index < problem.waste_size:
            search.first_level = level + 1
            if problem.waste_pairing or problem.fresh and index == problem.waste_size - 1:
                under &= ~screened & bit(level)
            else:
                under = 0
        search.lands_on[level] = under
        search.neighbours |= under & bit(level)
        level += 1
        search.rank[level], search.index[level] = rank, index
        search.of_rank[rank] |= bit(level)
    search.last_level = level


cdef inline Node* node_at(const Search* search, int shape, int level) noexcept nogil:
    return <Node*>search.nodes.data + search.reach[shape].nodes + level


cdef inline Bits drawn_over(const Search* search, int shape) noexcept nogil:
    """The cards that can be drawn while the pyramid has this shape: all after the level that first has it."""
    cdef Bits linked = search.reach[shape].linked
    return ~(linked ^ (linked - 1))


cdef inline Bits tops_at(const Search* search, Spot spot) noexcept nogil:
    cdef Bits tops = drawn_over(search, spot.shape) & bit(spot.level)
    if search.reach[spot.shape].linked & bit(spot.level):
        tops |= node_at(search, spot.shape, spot.level).tops
    return tops


cdef inline void add_link(Search* search, int shape, int level, Link link) noexcept nogil:
    cdef Reach* reach = search.reach + shape
    cdef Node* node
    if not reserve(&search.deal.meter, &search.links, (search.link_count + 2) * sizeof(Link)):
        return
    if not reach.linked:
        reach.nodes = search.node_count
        search.node_count += search.last_level + 1
        if not reserve(&search.deal.meter, &search.nodes, search.node_count * sizeof(Node)):
            return
        memset(node_at(search, shape, 0), 0, (search.last_level + 1) * sizeof(Node))
    reach.linked |= bit(level)
    node = node_at(search, shape, level)
    search.link_count += 1
    link.next, node.first_link = node.first_link, search.link_count
    node.tops |= link.tops
    (<Link*>search.links.data)[search.link_count] = link


# A shape that is being expanded.
cdef struct Front:
    int shape
    int level
    Bits wanted                 # the pile cards that pair with an exposed card
    int after[MAX_ROWS]         # by column: the shape once that card has gone


cdef void remove_top(Search* search, const Front* front, Spot drawn) noexcept nogil:
    """Takes the card that was drawn to reach `drawn` off the waste, in each way that it can go."""
    cdef Spot source = Spot(drawn.shape, drawn.level - 1)
    cdef Link link = Link(tops_at(search, source), 0, front.shape, source, PILE + drawn.level, PILE + front.level + 1)
    cdef Bits places
    if search.lands_on[front.level] & bit(drawn.level):
        add_link(search, front.shape, front.level + 1, link)
    if front.level >= search.first_level:
        places = SHAPES[front.shape].exposed & search.deal.in_pyramid[KING - search.rank[drawn.level]]
        while places:
            link.mate = lowest(places)
            add_link(search, front.after[COLUMN[link.mate]], front.level, link)
            places &= places - 1


cdef void walk_back(Search* search, const Front* front, Spot spot, Bits wanted) noexcept nogil:
    cdef Node* node = node_at(search, spot.shape, spot.level)
    cdef Link* link
    cdef uint32_t index = node.first_link if node.tops & wanted else 0
    if node.walk == search.walk:
        return
    node.walk = search.walk
    if wanted & bit(spot.level) & drawn_over(search, spot.shape):
        remove_top(search, front, spot)
    while index:
        link = <Link*>search.links.data + index
        index = link.next
        if link.tops & wanted:
            walk_back(search, front, link.source, wanted)


cdef void pair_up(Search* search, int shape, int place, int mate) noexcept nogil:
    """A pyramid pair is taken as soon as it can be, or never: waiting changes nothing for the waste."""
    cdef int after = after_pair(search.deal, shape, place, mate), level
    cdef Bits levels = search.reach[shape].linked, exposed
    cdef uint32_t index
    cdef Link link
    search.reach[after].partners = greater(search.reach[after].partners, search.reach[shape].partners)
    while levels:
        level = lowest(levels)
        levels &= levels - 1
        index = node_at(search, shape, level).first_link
        while index:
            link = (<Link*>search.links.data)[index]
            exposed = SHAPES[link.source.shape].exposed
            if level == 0 or not (exposed & bit(place) and mates_of(search.deal, link.source.shape, place) & bit(mate)):
                add_link(search, after, level, Link(link.tops, 0, index, link.source, place, mate))
            index = link.next


cdef void expand(Search* search, int shape) noexcept nogil:
    cdef Deal* deal = search.deal
    cdef Reach* reach = search.reach + shape
    cdef Reach* after
    cdef Bits exposed = SHAPES[shape].exposed, levels, wanted, mates
    cdef Front front
    cdef int place, rank
    front.shape, front.wanted = shape, 0
    while exposed:
        place = lowest(exposed)
        exposed &= exposed - 1
        rank = deal.problem.pyramid[place]
        if reach.partners & 15 * one(rank):
            front.wanted |= search.of_rank[KING - rank]
        front.after[COLUMN[place]] = after_card(deal, shape, place)
        if reach.partners & 15 * one(rank):
            after = search.reach + front.after[COLUMN[place]]
            after.partners = greater(after.partners, reach.partners - one(rank))

    cdef Bits fresh_tops = drawn_over(search, shape) & (front.wanted | search.neighbours)
    levels = reach.linked | fresh_tops
    while levels and tick(&deal.meter):
        front.level = lowest(levels)
        wanted = search.lands_on[front.level] | (front.wanted if front.level >= search.first_level else 0)
        search.walk += 1
        walk_back(search, &front, Spot(shape, front.level), wanted)
        levels = (reach.linked | fresh_tops | bit(search.first_level)) & ~below(front.level) << 1

    exposed = SHAPES[shape].exposed
    while exposed:
        place = lowest(exposed)
        exposed &= exposed - 1
        mates = mates_of(deal, shape, place)
        while mates:
            pair_up(search, shape, place, lowest(mates))
            mates &= mates - 1


cdef void note(Search* search, int card, int mate) noexcept nogil:
    cdef Answer* answer = search.deal.answer
    cdef int i, at = answer.length
    if card >= PILE and mate >= PILE:
        card, mate = mate, card
        if card - PILE <= search.first_level:
            if search.deal.problem.waste_pairing:
                answer.implied |= bit(search.index[card - PILE]) | bit(search.index[mate - PILE])
                return
            for i in range(at, 0, -1):
                answer.steps[i] = answer.steps[i - 1]
            at = 0
        mate = PILE + search.index[mate - PILE]
    answer.steps[at] = step(PILE + search.index[card - PILE] if card >= PILE else card, mate, False)
    answer.length += 1


cdef void retell(Search* search, uint32_t index, int level) noexcept nogil:
    """Writes the steps that a link into `level` stands for."""
    cdef Link link = (<Link*>search.links.data)[index]
    if link.card == NO_CARD:
        return
    if link.card < PILE:
        retell(search, link.cause, level)
    else:
        search.walk += 1
        retell_chain(search, Spot(link.source.shape, link.source.level + 1), Spot(link.cause, level - (link.mate >= PILE)))
    note(search, link.card, link.mate)


cdef bint retell_chain(Search* search, Spot start, Spot end) noexcept nogil:
    cdef Node* node = node_at(search, end.shape, end.level)
    cdef uint32_t index = node.first_link
    cdef Link* link
    if end.level == start.level and (end.shape == start.shape or not end.level):
        if not end.level:
            retell(search, index, 0)
        return True
    if node.walk == search.walk:
        return False
    node.walk = search.walk
    while index:
        link = <Link*>search.links.data + index
        if link.tops & bit(start.level) and retell_chain(search, start, link.source):
            retell(search, index, end.level)
            return True
        index = link.next
    return False


cdef void retell_arrival(Search* search, int shape) noexcept nogil:
    cdef int level = lowest(search.reach[shape].linked)
    cdef uint32_t index = node_at(search, shape, level).first_link
    if level:
        retell_arrival(search, (<Link*>search.links.data)[index].source.shape)
    retell(search, index, level)


cdef bint run(Search* search, OpenPile* open_pile) noexcept nogil:
    cdef Deal* deal = search.deal
    cdef int shape, best = deal.start
    cdef Spot start = Spot(deal.start, 0), end = Spot(0, search.last_level)
    add_link(search, deal.start, 0, Link(bit(EMPTY), 0, 0, start, NO_CARD, NO_CARD))
    search.reach[deal.start].partners = deal.partners
    for shape in range(deal.start, -1, -1):
        if search.reach[shape].linked and (not open_pile or can_clear(open_pile, shape, search.reach[shape].partners)):
            expand(search, shape)
            if SHAPES[shape].size < SHAPES[best].size:
                best = shape
        if deal.meter.stopped:
            break
    cdef bint won = best == 0 and not deal.meter.stopped
    if won and deal.problem.clear_all:
        won = tops_at(search, end) & bit(EMPTY) != 0
    if won and deal.problem.clear_all:
        search.walk += 1
        retell_chain(search, start, end)
    elif (won or not open_pile) and search.reach[best].linked:
        retell_arrival(search, best)
    else:
        return False
    deal.answer.left = SHAPES[best].size
    deal.answer.implied |= deal.in_pile[KING]
    return won


cdef bint play_out(Deal* deal, OpenPile* open_pile) noexcept nogil:
    cdef Search search
    cdef bint won = False
    memset(&search, 0, sizeof(Search))
    search.deal = deal
    number_the_pile(&search)
    if zeroed(&deal.meter, &search.reaches, (deal.start + 1) * sizeof(Reach)):
        search.reach = <Reach*>search.reaches.data
        won = run(&search, open_pile)
    release(&deal.meter, &search.reaches)
    release(&deal.meter, &search.nodes)
    release(&deal.meter, &search.links)
    return won
