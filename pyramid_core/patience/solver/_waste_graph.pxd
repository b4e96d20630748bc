# Everything that can happen in one pass, as a graph of polynomial size.
#
# The waste is a stack, and its possible contents are far too many to list. So a node is only a shape and a level
# (how many pile cards have been drawn), and stands for every waste that can lie there. Those are of two kinds:
#
# - Whatever lay at the node one level down, with the card just drawn on top.
# - Whatever lay at an earlier node, because every card drawn since has been removed again. That is a link.
#
# When a card leaves the waste, the links are followed back to each node at which it can have been drawn, and a
# new link is made from just below there. Each node knows which cards can be on top, so only useful links are
# followed.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from ._bits cimport Bits, Tally
from ._deal cimport Deal
from ._meter cimport Buffer
from ._problem cimport KING, MAX_PILE

cdef enum:
    # Kings are left out, and the other pile cards numbered from 1, so that card n is drawn to reach level n.
    # The empty waste counts as card 0.
    EMPTY = 0

cdef struct Spot:
    uint16_t shape
    uint8_t level

# It ends with the removal of the card that was drawn at `source`, and then any pairs within the pyramid.
cdef struct Link:
    Bits tops       # those of `source`
    uint32_t next   # into the same node
    Spot source
    uint16_t cause  # the shape just before that removal
    uint8_t place   # the card's partner; NO_CARD if that was the next card of the stock

cdef struct Node:
    Bits tops       # the cards that can be on top of the waste
    Tally needs     # the partners that every one of its wastes needs, if the goal is every card
    uint32_t first_link
    uint32_t walk   # the last walk that came here

# What is known of a shape.
cdef struct Reach:
    Bits linked     # the levels that have links
    Bits dead       # the levels from which the relaxed graph found no way to win
    Tally cards
    Tally partners  # the most that the pile can still hold
    uint32_t nodes  # where its nodes start. Only those that can be reached are initialised
    uint32_t listing  # the last list of outcomes that it was put on

cdef struct Graph:
    Deal* deal
    int last_level
    int first_level  # the waste that we start with counts as drawn, with the pyramid waiting
    Tally most_needs  # wastes that need more are left out, so a loss is no proof unless this is each(15)
    Bits of_rank[KING + 1]
    # By card, or by the level that it is drawn to reach:
    uint8_t rank[MAX_PILE + 1]
    uint8_t index[MAX_PILE + 1]  # in the problem's pile
    Bits lands_on[MAX_PILE + 1]  # the cards that the next one can pair with
    Tally needs[MAX_PILE + 1]    # what it adds to Node.needs
    Tally to_come[MAX_PILE + 1]  # the cards after it
    Reach* reach                 # by shape
    Buffer reaches, nodes, links, outcomes
    uint32_t node_count, link_count, outcome_count, walk, listing


cdef inline Node* node_at(const Graph* graph, int shape, int level) noexcept nogil:
    return <Node*>graph.nodes.data + graph.reach[shape].nodes + level
