# How a shape can take a card of the pile, if pairs within the pyramid wait until a card beneath them is wanted.
#
# Such a pair costs one move whenever it is made, and disturbs no draw. So nothing is lost by the wait, and a search
# need not tell a line that has made the pair from one that has yet to.

cdef enum:
    MOST_PAIRS = MAX_ROWS * (MAX_ROWS + 3) // 2  # that a shape offers
    NO_WAY = 255                                 # the `pairs` of what ends a list

cdef struct Couple:
    uint16_t after
    uint8_t place, mate

cdef struct Way:
    uint16_t after  # the shape that it leaves
    uint16_t pairs  # that have to be made first

cdef struct Ways:
    Deal* deal
    # Each is 0 until it is asked for:
    Buffer unwanted  # by shape, the opposite of `wanted_by`
    Buffer starts    # by shape and rank, where its list starts
    Buffer lists     # the first is empty
    uint32_t size

cdef Bits CLEARS_ITSELF = bit(MAX_PILE)


cdef inline int list_pairs(const Deal* deal, int shape, Couple* pairs) noexcept nogil:
    """Returns how many there are."""
    cdef Bits exposed = SHAPES[shape].exposed, mates
    cdef int place, listed = 0
    while exposed:
        place = lowest(exposed)
        mates = mates_of(deal, shape, place)
        while mates:
            pairs[listed] = Couple(after_pair(deal, shape, place, lowest(mates)), place, lowest(mates))
            listed += 1
            mates &= mates - 1
        exposed &= exposed - 1
    return listed


cdef inline Bits wanted_by(Ways* ways, size_t shape) noexcept nogil:
    """The pile cards that it has a way for; and CLEARS_ITSELF, if its own pairs are enough."""
    cdef Bits unwanted = (<Bits*>ways.unwanted.data)[shape]
    return ~unwanted if unwanted else find_wanted(ways, shape)


cdef Bits find_wanted(Ways* ways, int shape) noexcept nogil:
    cdef const Deal* deal = ways.deal
    cdef Couple pairs[MOST_PAIRS]
    cdef Bits exposed = SHAPES[shape].exposed, wanted = deal.in_pile[KING] | (0 if shape else CLEARS_ITSELF)
    while exposed:
        wanted |= deal.in_pile[KING - deal.problem.pyramid[lowest(exposed)]]
        exposed &= exposed - 1
    for pair in range(list_pairs(deal, shape, pairs)):
        wanted |= wanted_by(ways, pairs[pair].after)
    (<Bits*>ways.unwanted.data)[shape] = ~wanted
    return wanted


cdef inline Way way_at(const Ways* ways, uint32_t index) noexcept nogil:
    return (<Way*>ways.lists.data)[index]


cdef inline uint32_t* start_of(const Ways* ways, size_t shape, size_t rank) noexcept nogil:
    return <uint32_t*>ways.starts.data + shape * KING + rank - 1


cdef inline uint32_t ways_for(Ways* ways, int shape, int rank) noexcept nogil:
    """Where their list starts. It is empty if the meter stopped."""
    return start_of(ways, shape, rank)[0] or find_ways(ways, shape, rank)


cdef void add_way(Ways* ways, uint32_t start, Way way) noexcept nogil:
    for index in range(start, ways.size):
        if way_at(ways, index).after == way.after and way.pairs != NO_WAY:
            return
    if ensure(&ways.deal.meter, &ways.lists, (ways.size + 1) * sizeof(Way)):
        (<Way*>ways.lists.data)[ways.size] = way
        ways.size += 1


cdef uint32_t find_ways(Ways* ways, int shape, int rank) noexcept nogil:
    cdef const Deal* deal = ways.deal
    cdef Couple pairs[MOST_PAIRS]
    cdef uint32_t later[MOST_PAIRS]
    cdef bint is_wanted
    cdef int pair, listed = list_pairs(deal, shape, pairs)
    for pair in range(listed):
        is_wanted = wanted_by(ways, pairs[pair].after) & deal.in_pile[rank] != 0 and not deal.meter.stopped
        later[pair] = ways_for(ways, pairs[pair].after, rank) if is_wanted else 0

    cdef uint32_t start = ways.size, index
    cdef Bits places = SHAPES[shape].exposed & deal.in_pyramid[KING - rank], beneath
    cdef Way way
    if rank == KING:
        add_way(ways, start, Way(shape, 0))
    while places:
        add_way(ways, start, Way(after_card(deal, shape, lowest(places)), 0))
        places &= places - 1
    for pair in range(listed):
        beneath = (BENEATH[pairs[pair].place] | BENEATH[pairs[pair].mate]) & ~deal.in_pyramid[KING]
        beneath, index = beneath & SHAPES[pairs[pair].after].cards, later[pair]
        while way_at(ways, index).pairs != NO_WAY:
            way, index = way_at(ways, index), index + 1
            if beneath & ~SHAPES[way.after].cards:
                add_way(ways, start, Way(way.after, way.pairs + 1))
    add_way(ways, start, Way(0, NO_WAY))
    start_of(ways, shape, rank)[0] = 0 if deal.meter.stopped else start
    return start_of(ways, shape, rank)[0]


cdef bint begin_ways(Ways* ways, Deal* deal) noexcept nogil:
    """`ways` must be all zeros. False if the meter stopped."""
    ways.deal = deal
    add_way(ways, 0, Way(0, NO_WAY))
    return (
        ways.size != 0
        and zeroed(&deal.meter, &ways.unwanted, (deal.start + 1) * sizeof(Bits))
        and zeroed(&deal.meter, &ways.starts, (deal.start + 1) * KING * sizeof(uint32_t))
    )


cdef void end_ways(Ways* ways) noexcept nogil:
    release(&ways.deal.meter, &ways.unwanted)
    release(&ways.deal.meter, &ways.starts)
    release(&ways.deal.meter, &ways.lists)


cdef bint write_way(Deal* deal, int shape, int card, int after) noexcept nogil:
    """Adds to the answer the steps between two shapes: pairs, and then the pile's `card` unless it is NO_CARD."""
    cdef Couple pairs[MOST_PAIRS]
    cdef Bits places = SHAPES[shape].exposed & ~SHAPES[after].cards
    if shape == after:
        return card == NO_CARD
    places &= 0 if card == NO_CARD else deal.in_pyramid[KING - deal.problem.pile[card]]
    while places:
        if after_card(deal, shape, lowest(places)) == after:
            return note_step(deal.answer, PILE + card, lowest(places))
        places &= places - 1
    for pair in range(list_pairs(deal, shape, pairs)):
        if not SHAPES[after].cards & ~SHAPES[pairs[pair].after].cards:
            note_step(deal.answer, pairs[pair].place, pairs[pair].mate)
            if write_way(deal, pairs[pair].after, card, after):
                return True
            deal.answer.length -= 1
    return False
