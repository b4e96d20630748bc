# Shapes
# ------
# Every shape that a pyramid of up to nine rows can be left in: 16,796 of them, in one shared table.
#
# A shape is its index in SHAPES, which is sorted by `cards`. So 0 is the cleared pyramid, a removal always
# leads to a lower index, and the 1,430 shapes of seven rows come first.

cdef enum:
    MAX_ROWS = 9
    SHAPE_COUNT = 16796
    SHAPES_OF_SEVEN_ROWS = 1430

cdef struct Shape:
    Bits cards
    Bits exposed
    uint16_t without[MAX_ROWS]  # by COLUMN, since a column has at most one exposed card
    uint8_t size
    uint8_t rows                # that are not yet empty

cdef Shape SHAPES[SHAPE_COUNT]
cdef uint8_t COLUMN[MAX_PLACES]  # a place's distance from the left end of its row
cdef Bits BENEATH[MAX_PLACES]    # the places that cannot be exposed until this one is empty


cdef inline int without(int shape, int place) noexcept nogil:
    """The shape once the exposed card at `place` is gone."""
    return SHAPES[shape].without[COLUMN[place]]


cdef Bits LYING_ON[MAX_PLACES]
cdef uint8_t ROW[MAX_PLACES]


cdef int shape_of(Bits cards) noexcept nogil:
    """The shape that has exactly these cards, or -1 if they are not a shape."""
    cdef int low = 0, high = SHAPE_COUNT - 1, middle
    while low < high:
        middle = (low + high) // 2
        if SHAPES[middle].cards < cards:
            low = middle + 1
        else:
            high = middle
    return low if SHAPES[low].cards == cards else -1


cdef int list_shapes(int place, Bits cards, Bits exposed, int listed) noexcept nogil:
    """Decides the places from the last to the apex, empty before full, which lists the shapes in order."""
    if place < 0:
        SHAPES[listed].cards, SHAPES[listed].exposed, SHAPES[listed].size = cards, exposed, count(cards)
        SHAPES[listed].rows = ROW[highest(cards)] + 1 if cards else 0
        return listed + 1
    if not cards & LYING_ON[place]:
        listed = list_shapes(place - 1, cards, exposed, listed)
        exposed |= bit(place)
    return list_shapes(place - 1, cards | bit(place), exposed, listed)


cdef void build_shapes() noexcept nogil:
    cdef int row, column, shape, place = 0
    cdef int smaller[MAX_PLACES]
    cdef Bits exposed
    for row in range(MAX_ROWS):
        for column in range(row + 1):
            ROW[place], COLUMN[place], LYING_ON[place], smaller[place] = row, column, 3 * bit(place + row + 1), 0
            if column:
                BENEATH[place] |= bit(place - row - 1) | BENEATH[place - row - 1]
            if column < row:
                BENEATH[place] |= bit(place - row) | BENEATH[place - row]
            place += 1
    list_shapes(MAX_PLACES - 1, 0, 0, 0)
    # Taking the same card from each of two shapes keeps their order, so each place's cursor only advances.
    for shape in range(SHAPE_COUNT):
        exposed = SHAPES[shape].exposed
        while exposed:
            place = lowest(exposed)
            exposed &= exposed - 1
            while SHAPES[smaller[place]].cards != SHAPES[shape].cards ^ bit(place):
                smaller[place] += 1
            SHAPES[shape].without[COLUMN[place]] = smaller[place]


build_shapes()


# The deal
# --------
# A problem sorted by rank, as every search wants it, and the moves within its pyramid.
#
# A pyramid king goes as soon as it is exposed. That is sound under all rules: it has to go some time if
# anything beneath it is to, it is nobody's partner, and taking it forbids nothing but a fresh pair, which
# the searches offer first.

cdef struct Deal:
    Problem problem
    Bits in_pyramid[KING + 1]  # by rank
    Bits in_pile[KING + 1]     # of its first MAX_PILE cards
    uint32_t in_reserve[KING + 1]
    Tally partners             # for each rank, the pile and reserve cards that it can pair with
    int shape                  # as it lies
    int start                  # the shape to start from, its exposed kings gone
    Meter meter
    Answer* answer


cdef inline int past_kings(const Deal* deal, int shape) noexcept nogil:
    while SHAPES[shape].exposed & deal.in_pyramid[KING]:
        shape = without(shape, lowest(SHAPES[shape].exposed & deal.in_pyramid[KING]))
    return shape


cdef inline int after_card(const Deal* deal, int shape, int place) noexcept nogil:
    return past_kings(deal, without(shape, place))


cdef inline int after_pair(const Deal* deal, int shape, int place, int mate) noexcept nogil:
    return past_kings(deal, without(without(shape, place), mate))


cdef inline Bits mates_of(const Deal* deal, int shape, int place) noexcept nogil:
    """The earlier places that an exposed card can pair with. So each pair is found once."""
    if deal.problem.cover_pair:
        shape = without(shape, place)
    return SHAPES[shape].exposed & deal.in_pyramid[KING - deal.problem.pyramid[place]] & below(place)


cdef inline Tally tally_of(const Deal* deal, int shape) noexcept nogil:
    cdef Bits cards = SHAPES[shape].cards & ~deal.in_pyramid[KING]
    cdef Tally tally = 0
    while cards:
        tally += one(deal.problem.pyramid[lowest(cards)])
        cards &= cards - 1
    return tally


cdef inline Step step(int card, int mate, int turns) noexcept nogil:
    return Step(<uint8_t>card, <uint8_t>mate, <uint16_t>turns)


cdef void sort_by_rank(Deal* deal, const Problem* problem) noexcept nogil:
    """Fills in all of `deal` but its meter and answer, which are zeroed."""
    cdef int index, rank
    cdef Bits cards = 0
    memset(deal, 0, sizeof(Deal))
    deal.problem = problem[0]
    deal.problem.fresh = problem.fresh and problem.fresh_pair
    for index in range(MAX_PLACES):
        if problem.pyramid[index]:
            deal.in_pyramid[problem.pyramid[index]] |= bit(index)
            cards |= bit(index)
    for index in range(problem.pile_size):
        rank = problem.pile[index]
        deal.in_pile[rank] |= bit(index) if index < MAX_PILE else 0
        deal.partners += one(KING - rank) if rank != KING else 0
    for index in range(problem.reserve_size):
        rank = problem.reserve[index]
        deal.in_reserve[rank] |= 1U << index
        deal.partners += one(KING - rank) if rank != KING else 0
    deal.shape = shape_of(cards)
    deal.start = past_kings(deal, deal.shape)
