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
# The graph is built a shape at a time, larger before smaller, so that each has all its ways in by its turn. A shape's
# levels are one row of words, which is worked on a vector at a time.

# With AVX2 a vector is four words. In the plain build it is one.
cdef extern from *:
    """
    #ifdef __AVX2__
    #include <immintrin.h>
    typedef __m256i pyramid_vector;
    #define pyramid_load(at) _mm256_loadu_si256((const __m256i*)(at))
    #define pyramid_store(at, v) _mm256_storeu_si256((__m256i*)(at), v)
    #define pyramid_spread(word) _mm256_set1_epi64x(word)
    #define pyramid_zeros(v) _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(v, _mm256_setzero_si256())))
    #else
    typedef uint64_t pyramid_vector;
    #define pyramid_load(at) (*(at))
    #define pyramid_store(at, v) (*(at) = (v))
    #define pyramid_spread(word) (word)
    #define pyramid_zeros(v) ((v) == 0)
    #endif
    #ifdef __GNUC__
    #define pyramid_prefetch(at) __builtin_prefetch(at)
    #else
    #define pyramid_prefetch(at) ((void)(at))
    #endif
    #define PYRAMID_LANES (int)(sizeof(pyramid_vector) / sizeof(uint64_t))
    """
    ctypedef uint64_t Vector "pyramid_vector"  # only for & and |
    const int LANES "PYRAMID_LANES"
    Vector load "pyramid_load" (const Bits* words) noexcept nogil
    void store "pyramid_store" (Bits* words, Vector vector) noexcept nogil
    Vector spread "pyramid_spread" (Bits word) noexcept nogil
    int zeros "pyramid_zeros" (Vector vector) noexcept nogil  # a bit for each word that is zero
    void prefetch "pyramid_prefetch" (const void* memory) noexcept nogil

cdef enum:
    # Kings are left out, and the other pile cards numbered from 1, so that card n is drawn to reach level n.
    # The empty waste counts as card 0.
    EMPTY = 0
    MOST_LANES = 4  # a row is a whole number of vectors in either build
    LEVELS = MAX_PILE + 1
    # One waste is a set of cards. It holds EMPTY if there are no others; without that, any may lie beneath.
    ANY_WASTE = 0
    MOST_EDGES = MAX_ROWS * (MAX_ROWS + 5) // 2  # from one shape: each exposed card with the pile, or another
    USUAL_SHAPES = 600
    CACHE_LINE = 64  # bytes

# What is known of a shape. A row follows it: by level, the cards that can be on top of the waste.
cdef struct Reach:
    Bits levels
    Tally cards
    Tally partners  # the most that the pile can still hold
    Bits witness    # see proofs.pxi
    uint32_t surplus
    uint32_t first_edge
    bint can_clear

# A removal that leads to a shape.
cdef struct Edge:
    uint32_t next
    uint16_t shape  # before it
    uint8_t place
    uint8_t mate    # NO_CARD for the top of the waste

cdef struct Graph:
    Deal* deal
    bint takes_all
    int last_level
    int first_level  # the waste that we start with counts as drawn, with the pyramid waiting
    size_t width      # of a row
    Bits partners[KING + 1]  # by rank, the cards that it can pair with
    # By card, or by the level that it is drawn to reach:
    uint8_t rank[LEVELS]
    uint8_t index[LEVELS]     # in the problem's pile
    Bits own_bit[LEVELS]
    Bits lands_on[LEVELS]     # the cards that the next one can pair with
    uint32_t surplus[LEVELS]  # of the cards after it
    Bits older[LEVELS]        # the cards that the pyramid can take there, but for one that has just been drawn
    Bits takes_drawn[KING][LEVELS]  # by a pyramid card's rank: all ones where it can take the card just drawn
    Bits waiting[(SHAPE_COUNT >> 6) + 1]  # the shapes that have yet to be expanded
    size_t reach_size     # in bytes, with its row
    Buffer reach_numbers  # by shape; 0 for none
    # The shapes with one surplus are a family. Its row has, by card less one, all that the card is drawn onto there.
    # A surplus is kept as its hash, and two that collide share a row, which only lets a little more through.
    Buffer family_numbers  # by hash; 0 for none
    Buffer reaches, family_rows, edges
    uint32_t reach_count, family_count, edge_count
    int family_shift  # from a hash to its slot

# What a card of each rank adds to the hash of a surplus. Partners cancel out.
cdef uint32_t[KING] SURPLUS = [
    0, 0x9E3779B1U, 0x85EBCA77U, 0xC2B2AE3DU, 0x27D4EB2FU, 0x165667B1U, 0x6C8E9CF5U,
    -0x6C8E9CF5U, -0x165667B1U, -0x27D4EB2FU, -0xC2B2AE3DU, -0x85EBCA77U, -0x9E3779B1U,
]


cdef inline Reach* reach_of(const Graph* graph, int shape) noexcept nogil:
    """That of a shape which was never come to has no levels."""
    return <Reach*>(<char*>graph.reaches.data + (<uint16_t*>graph.reach_numbers.data)[shape] * graph.reach_size)


cdef inline Bits* tops_of(const Reach* reach) noexcept nogil:
    return <Bits*>(reach + 1)


cdef inline uint16_t* family_of(const Graph* graph, uint32_t surplus) noexcept nogil:
    return <uint16_t*>graph.family_numbers.data + (surplus >> graph.family_shift)


cdef inline Bits* row_of(const Graph* graph, size_t family) noexcept nogil:
    return <Bits*>graph.family_rows.data + family * graph.width


cdef inline Bits ever_under(const Graph* graph, uint32_t surplus, size_t card) noexcept nogil:
    """What a card was drawn onto, if it is on top where the pyramid and the stock together have this surplus."""
    return row_of(graph, family_of(graph, surplus - graph.surplus[card])[0])[card - 1]


cdef inline Bits uncovered(const Graph* graph, const Reach* reach, int level, int card) noexcept nogil:
    """What can lie under a card that is on top at a node."""
    if card == level and level > graph.first_level:
        return tops_of(reach)[card - 1]
    return ever_under(graph, reach.surplus + graph.surplus[level], card)


cdef inline Bits partners_of(const Graph* graph, int place) noexcept nogil:
    return graph.partners[graph.deal.problem.pyramid[place]]


cdef inline Bits tops_at(const Graph* graph, int shape, int level) noexcept nogil:
    cdef const Reach* reach = reach_of(graph, shape)
    return tops_of(reach)[level] if reach.levels else 0


cdef inline bint lies_on(const Graph* graph, int shape, int level, int card, Bits beneath) noexcept nogil:
    """Whether a card that is on top at a node can lie on one of those `beneath`."""
    return uncovered(graph, reach_of(graph, shape), level, card) & beneath != 0


cdef inline bint was_just_drawn(const Graph* graph, int shape, int level, int card) noexcept nogil:
    """Whether the last move can be taken to have been the draw of this top card. Whatever has happened since it was
    the last card drawn could have come before, unless it lay in the waste from the start."""
    return card == level and (level > graph.first_level or shape == graph.deal.start)


cdef void number_the_pile(Graph* graph) noexcept nogil:
    cdef Problem* problem = &graph.deal.problem
    cdef int index, rank, level = 0
    cdef Bits behind_king = 0, under
    for index in range(problem.pile_size):
        rank = problem.pile[index]
        if rank == KING:
            behind_king = bit(level)
            continue
        under = graph.partners[rank]
        if index < problem.waste_size:
            graph.first_level = level + 1
            if problem.waste_pairing or problem.fresh and index == problem.waste_size - 1:
                under &= bit(level) & ~behind_king
            else:
                under = 0
        graph.lands_on[level] = under
        level += 1
        graph.rank[level], graph.index[level], graph.own_bit[level] = rank, index, bit(level)
        graph.partners[KING - rank] |= bit(level)
    graph.last_level, graph.width = level, (level // MOST_LANES + 1) * MOST_LANES
    for level in range(graph.last_level, 0, -1):
        graph.surplus[level - 1] = graph.surplus[level] + SURPLUS[graph.rank[level]]
    for level in range(graph.first_level, graph.last_level + 1):
        graph.older[level] = ~<Bits>0
    for level in range(graph.first_level + 1, graph.last_level + 1):
        graph.older[level] = ~bit(level)
        graph.takes_drawn[KING - graph.rank[level]][level] = ~<Bits>0


cdef inline Bits gathered(Vector vector) noexcept nogil:
    cdef Bits words[MOST_LANES]
    cdef Bits together = 0
    cdef int lane
    store(words, vector)
    for lane in range(LANES):
        together |= words[lane]
    return together


cdef inline void clear_row(const Graph* graph, Bits* row) noexcept nogil:
    cdef const Bits* end = row + graph.width
    while row < end:
        store(row, spread(0))
        row += LANES


cdef inline Reach* new_reach(Graph* graph, int shape, Tally cards, Tally partners, uint32_t surplus) noexcept nogil:
    graph.reach_count += 1
    (<uint16_t*>graph.reach_numbers.data)[shape] = graph.reach_count
    cdef Reach* reach = reach_of(graph, shape)
    reach[0] = Reach(0, cards, partners, 0, surplus, 0, False)
    return reach


cdef inline Reach* open_up(Graph* graph, const Reach* source, int shape, int rank, bint is_pair) noexcept nogil:
    """For a shape that no removal has yet been let into. NULL if this one leads to a dead end too."""
    cdef Reach* reach = reach_of(graph, shape)
    cdef Tally cards = source.cards - one(rank) - (one(KING - rank) if is_pair else 0)
    cdef Tally partners = source.partners - (0 if is_pair else one(rank))
    if reach == graph.reaches.data:
        reach = new_reach(graph, shape, cards, partners, source.surplus - (0 if is_pair else SURPLUS[rank]))
    elif at_least(reach.partners, partners):
        return NULL
    else:
        reach.partners = greater(reach.partners, partners)
    reach.witness = source.witness
    if source.witness & ~SHAPES[shape].cards and not can_pair_up(
        graph.deal, SHAPES[shape].cards, excess(cards, reach.partners), rank, &reach.witness
    ):
        return NULL
    reach.can_clear = True
    clear_row(graph, tops_of(reach))
    graph.waiting[shape >> 6] |= bit(shape & 63)
    return reach


cdef inline Reach* follow(Graph* graph, const Reach* source, int shape, int place, int mate) noexcept nogil:
    """Adds the edge for a removal, and returns where it leads; or NULL if that is a dead end."""
    cdef int rank = graph.deal.problem.pyramid[place]
    cdef bint is_pair = mate != NO_CARD
    if not (is_pair or of_rank(source.partners, rank)):
        return NULL
    cdef int after = after_pair(graph.deal, shape, place, mate) if is_pair else after_card(graph.deal, shape, place)
    cdef Reach* reach = reach_of(graph, after)
    if reach.can_clear:
        reach.partners = greater(reach.partners, source.partners - (0 if is_pair else one(rank)))
    else:
        reach = open_up(graph, source, after, rank, is_pair)
        if not reach:
            return NULL
    graph.edge_count += 1
    (<Edge*>graph.edges.data)[graph.edge_count] = Edge(reach.first_edge, shape, place, mate)
    reach.first_edge = graph.edge_count
    return reach


cdef inline Bits draw_through(Graph* graph, Reach* reach) noexcept nogil:
    """Finishes a shape's row, with the draws and the pairs within the pile. Returns the tops at all of its levels."""
    cdef uint16_t* family = family_of(graph, reach.surplus)
    if not family[0]:
        graph.family_count += 1
        family[0] = graph.family_count
        clear_row(graph, row_of(graph, family[0]))
    cdef Bits* onto = row_of(graph, family[0])
    cdef Bits* tops = tops_of(reach)
    cdef Bits drawn = ~(reach.levels ^ (reach.levels - 1)), unpaired = 0, cards, under
    cdef Vector any_drawn = spread(drawn), any_top = spread(0), here
    cdef size_t level = graph.width
    reach.levels = (reach.levels | drawn) & (bit(graph.last_level) << 1) - 1
    while level:
        level -= LANES
        here = load(tops + level) | load(graph.own_bit + level) & any_drawn
        store(tops + level, here)
        store(onto + level, load(onto + level) | here)
        any_top |= here
        unpaired = unpaired << LANES | zeros(here & load(graph.lands_on + level))

    cdef Bits levels = reach.levels & ~unpaired, all_tops = gathered(any_top)
    while levels:
        level = lowest(levels)
        cards, under = tops[level] & graph.lands_on[level], 0
        while cards:
            under |= uncovered(graph, reach, level, lowest(cards))
            cards &= cards - 1
        tops[level + 1] |= under
        onto[level + 1] |= under
        all_tops |= under
        levels = levels & (levels - 1) | <Bits>(under & graph.lands_on[level + 1] != 0) << (level + 1)
    return all_tops


cdef inline void take_from_waste(Graph* graph, const Reach* reach, int shape, int place) noexcept nogil:
    cdef Reach* after = follow(graph, reach, shape, place, NO_CARD)
    if not after:
        return
    cdef int rank = graph.deal.problem.pyramid[place]
    cdef const Bits* tops = tops_of(reach)
    cdef const Bits* takes_drawn = graph.takes_drawn[rank]
    cdef Bits* into = tops_of(after)
    cdef Bits partners = graph.partners[rank], without_older = 0, cards, under
    cdef Vector any_partner = spread(partners)
    cdef size_t level = graph.width
    cdef uint32_t surplus

    # 1. A card that has just been drawn leaves the waste as it was.
    while level:
        level -= LANES
        store(into + level, load(into + level) | load(tops - 1 + level) & load(takes_drawn + level))
        without_older = without_older << LANES | zeros(load(tops + level) & load(graph.older + level) & any_partner)

    # 2. Any other.
    cdef Bits levels = reach.levels & ~without_older
    after.levels |= levels | partners & (reach.levels << 1) & ~below(graph.first_level) << 1
    while levels:
        level = lowest(levels)
        levels &= levels - 1
        cards, under, surplus = tops[level] & graph.older[level] & partners, 0, reach.surplus + graph.surplus[level]
        while cards:
            under |= ever_under(graph, surplus, lowest(cards))
            cards &= cards - 1
        into[level] |= under


cdef inline void take_pair(Graph* graph, const Reach* reach, int shape, int place, int mate) noexcept nogil:
    cdef Reach* after = follow(graph, reach, shape, place, mate)
    if not after:
        return
    cdef Bits* into = tops_of(after)
    cdef size_t level = graph.width
    after.levels |= reach.levels & ~below(graph.first_level)
    while level:
        level -= LANES
        store(into + level, load(into + level) | load(tops_of(reach) + level))
    if graph.first_level:  # the pyramid was waiting until then
        memset(into, 0, graph.first_level * sizeof(Bits))


cdef inline void fetch_ahead(const Graph* graph, int shape) noexcept nogil:
    """What its removals will touch. The graph of a large pyramid outgrows the processor's cache."""
    cdef Bits places = SHAPES[shape].exposed
    cdef size_t line
    cdef int after
    while places:
        after = without(shape, lowest(places))
        prefetch(&SHAPES[after])
        for line in range(graph.reach_size // CACHE_LINE):
            prefetch(<char*>reach_of(graph, after) + line * CACHE_LINE)
        places &= places - 1


cdef void expand_shape(Graph* graph, int shape) noexcept nogil:
    cdef Deal* deal = graph.deal
    cdef Reach* reach = reach_of(graph, shape)
    cdef Bits exposed = SHAPES[shape].exposed, tops = draw_through(graph, reach), takers = 0, paired = 0, mates
    cdef Bits places = exposed
    cdef int rank, level
    if graph.first_level and shape == deal.start:  # leave out the tops that were covered before play began
        tops = 0
        for level in range(graph.first_level, graph.last_level + 1):
            tops |= tops_of(reach)[level]
    while places:
        rank = deal.problem.pyramid[lowest(places)]
        takers |= <Bits>(tops & graph.partners[rank] != 0) << lowest(places)
        paired |= deal.in_pyramid[KING - rank]
        places &= places - 1
    while takers:
        take_from_waste(graph, reach, shape, lowest(takers))
        takers &= takers - 1

    # Each pair is found from its later place, which is never the first of those that have a mate.
    places = exposed & paired
    places = exposed if deal.problem.cover_pair else places & (places - 1)
    while places:
        mates = mates_of(deal, shape, lowest(places))
        while mates:
            take_pair(graph, reach, shape, lowest(places), lowest(mates))
            mates &= mates - 1
        places &= places - 1


cdef inline bint make_room_for_shapes(Graph* graph, size_t shapes) noexcept nogil:
    """For all that expanding them usually adds, and all that one can, so that nothing moves while it is expanded."""
    meter = &graph.deal.meter
    return (
        ensure(meter, &graph.reaches, (graph.reach_count + MOST_EDGES + 1 + shapes) * graph.reach_size)
        and ensure(meter, &graph.edges, (graph.edge_count + MOST_EDGES + 3 * shapes) * sizeof(Edge))
        and ensure(meter, &graph.family_rows, (graph.family_count + 2 + shapes // 3) * graph.width * sizeof(Bits))
    )


cdef bint build_graph(Graph* graph, Deal* deal, bint must_clear, Bits witness) noexcept nogil:
    """`graph` need not be initialised. With `must_clear`, shapes that the open pile cannot clear are left out, and
    `witness` is that of the start. False if the meter stopped."""
    cdef int shape, word
    memset(graph, 0, sizeof(Graph))
    graph.deal, graph.takes_all = deal, must_clear and deal.problem.clear_all
    number_the_pile(graph)
    cdef int family_bits = min(highest(deal.start + 1) + 2, 16)
    graph.reach_size, graph.family_shift = sizeof(Reach) + graph.width * sizeof(Bits), 32 - family_bits
    if not (
        zeroed(&deal.meter, &graph.reach_numbers, (deal.start + 1) * sizeof(uint16_t))
        and zeroed(&deal.meter, &graph.family_numbers, sizeof(uint16_t) << family_bits)
        and make_room_for_shapes(graph, min(deal.start + 1, <int>USUAL_SHAPES))
    ):
        return False
    memset(graph.reaches.data, 0, graph.reach_size)  # those that stand for none
    memset(graph.family_rows.data, 0, graph.width * sizeof(Bits))
    cdef Reach* start = new_reach(graph, deal.start, tally_of(deal, deal.start), deal.partners, 0)
    start.levels, start.witness, start.can_clear = bit(0), witness if must_clear else 0, True
    clear_row(graph, tops_of(start))
    tops_of(start)[0] = bit(EMPTY)
    graph.waiting[deal.start >> 6] = bit(deal.start & 63)
    for word in range(deal.start >> 6, -1, -1):
        while graph.waiting[word]:
            shape = 64 * word + highest(graph.waiting[word])
            graph.waiting[word] ^= bit(shape & 63)
            if not (make_room_for_shapes(graph, 1) and tick(&deal.meter)):
                return False
            if deal.start >= SHAPES_OF_SEVEN_ROWS:
                fetch_ahead(graph, shape)
            expand_shape(graph, shape)
    return True


cdef void discard_graph(Graph* graph) noexcept nogil:
    release(&graph.deal.meter, &graph.reach_numbers)
    release(&graph.deal.meter, &graph.family_numbers)
    release(&graph.deal.meter, &graph.reaches)
    release(&graph.deal.meter, &graph.family_rows)
    release(&graph.deal.meter, &graph.edges)
