# Every shape that a pyramid of up to nine rows can be left in: 16,796 of them, in one shared table.
#
# A shape is its index in SHAPES, which is sorted by `cards`. So 0 is the cleared pyramid, a removal always
# leads to a lower index, and the 1,430 shapes of seven rows come first.

from libc.stdint cimport uint8_t, uint16_t

from ._bits cimport Bits
from ._problem cimport MAX_PLACES

cdef enum:
    MAX_ROWS = 9
    SHAPE_COUNT = 16796

cdef struct Shape:
    Bits cards
    Bits exposed
    uint16_t without[MAX_ROWS]  # by COLUMN, since a column has at most one exposed card
    uint8_t size
    uint8_t rows                # that are not yet empty

cdef Shape SHAPES[SHAPE_COUNT]
cdef uint8_t COLUMN[MAX_PLACES]  # a place's distance from the left end of its row
cdef Bits BENEATH[MAX_PLACES]    # the places that cannot be exposed until this one is empty

# The shape that has exactly these cards, or -1 if they are not a shape.
cdef int shape_of(Bits cards) noexcept nogil


cdef inline int without(int shape, int place) noexcept nogil:
    """The shape once the exposed card at `place` is gone."""
    return SHAPES[shape].without[COLUMN[place]]
