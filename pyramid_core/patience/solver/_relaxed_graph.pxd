# Everything that can happen in one pass, and a little more, as a graph of polynomial size.
#
# The waste is a stack, and its possible contents are far too many to list. So a node is only a shape and a level
# (how many pile cards have been drawn), and knows only which cards can be on top of the waste there.
#
# That leaves the question of what a removed card uncovers. Between the drawing of a card and its removal, only whole
# pairs leave the table. So for each pair of ranks, the surplus of low cards over high ones, in the pyramid and the
# stock together, is the same at both moments. A removed card is taken to uncover whatever it was ever drawn onto at
# that surplus. This allows every real line and few others: what the graph cannot reach cannot be reached.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from ._bits cimport Bits, Tally
from ._deal cimport Deal
from ._meter cimport Buffer
from ._problem cimport KING, MAX_PILE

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
    Bits witness          # see _pairings.pxd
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

# `graph` need not be initialised. With `must_clear`, shapes that the open pile cannot clear are left out, and
# `witness` is that of the start. False if the meter stopped.
cdef bint build(Graph* graph, Deal* deal, bint must_clear, Bits witness) noexcept nogil
cdef void discard(Graph* graph) noexcept nogil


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
