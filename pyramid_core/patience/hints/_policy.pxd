# The policy: a tiny network that rates a removal against turning the stock, from what a player can see.
#
# A removal is described by a few dozen features, each a row of weights. The rows are summed; the rating is
# the positive part of the first half of that sum, less the positive part of the second. It is all in integers,
# so that it is the same on every machine.

from libc.stdint cimport int16_t, uint16_t

from ._info_state cimport InfoState, Move

cdef enum:
    WIDTH = 32
    UNIT = 256  # a rating of 1: the removal is e times as likely as a turn to be the one that does better
    MAX_FEATURES = 79

cdef struct Features:
    uint16_t count
    uint16_t rows[MAX_FEATURES]  # a zero follows the last

cdef void describe(const InfoState* before, Move move, const InfoState* after, Features* features) noexcept nogil

cdef int rating(const int16_t* weights, const Features* features) noexcept nogil
