"""Builds the table of shapes, once, at import."""

from ._bits cimport bit, count, highest, lowest

cdef Bits LYING_ON[MAX_PLACES]
cdef uint8_t ROW[MAX_PLACES]


cdef int shape_of(Bits cards) noexcept nogil:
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


cdef void build() noexcept nogil:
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


build()
