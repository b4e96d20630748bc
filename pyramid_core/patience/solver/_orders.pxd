# The orders that the pile is put in by redeals. With one waste there is only the first. Several wastes are stacked
# to be turned over (P13), so each redeal makes another, which depends on the cards that have gone.

from libc.stdint cimport uint8_t, uint32_t

from ._meter cimport Buffer, Meter

cdef enum:
    FIRST_ORDER = 0  # that of `Problem.pile`; it is not stored

# All zeros but `stride` is an empty collection.
cdef struct Orders:
    size_t stride  # one more than the most cards in an order
    Buffer bytes   # for each order, its length and then its cards, as a Step names them
    Buffer slots   # a hash table of order numbers
    uint32_t count, mask

# The number of this order, which is added if it is new. FIRST_ORDER if the meter stopped.
cdef uint32_t number_of(Orders* orders, Meter* meter, const uint8_t* cards, int size) noexcept nogil

cdef void forget(Orders* orders, Meter* meter) noexcept nogil


cdef inline uint8_t* stored(const Orders* orders, uint32_t number) noexcept nogil:
    return <uint8_t*>orders.bytes.data + (number - 1) * orders.stride
