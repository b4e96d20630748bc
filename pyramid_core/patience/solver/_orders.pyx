"""Gives each order of the pile a number, so that a state need not carry it."""

from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

from ._meter cimport release, reserve, zeroed

cdef enum:
    FEWEST_SLOTS = 256


cdef uint32_t* slot_for(const Orders* orders, const uint8_t* cards, int size) noexcept nogil:
    cdef uint32_t* slots = <uint32_t*>orders.slots.data
    cdef uint64_t mixed = 0
    cdef int index
    for index in range(size):
        mixed = 127 * mixed + cards[index] + 1
    cdef uint32_t slot = mixed * 0x9E3779B97F4A7C15ULL >> 32 & orders.mask
    while slots[slot]:
        if stored(orders, slots[slot])[0] == size and not memcmp(stored(orders, slots[slot]) + 1, cards, size):
            break
        slot = (slot + 1) & orders.mask
    return slots + slot


cdef bint grow(Orders* orders, Meter* meter) noexcept nogil:
    cdef size_t slots = max(2 * (<size_t>orders.mask + 1), <size_t>FEWEST_SLOTS)
    cdef uint32_t number
    if not (
        reserve(meter, &orders.bytes, slots // 2 * orders.stride)
        and zeroed(meter, &orders.slots, slots * sizeof(uint32_t))
    ):
        return False
    orders.mask = slots - 1
    for number in range(1, orders.count + 1):
        slot_for(orders, stored(orders, number) + 1, stored(orders, number)[0])[0] = number
    return True


cdef uint32_t number_of(Orders* orders, Meter* meter, const uint8_t* cards, int size) noexcept nogil:
    if 2 * orders.count >= orders.mask and not grow(orders, meter):
        return FIRST_ORDER
    cdef uint32_t* slot = slot_for(orders, cards, size)
    if not slot[0]:
        orders.count += 1
        slot[0] = orders.count
        stored(orders, orders.count)[0] = size
        memcpy(stored(orders, orders.count) + 1, cards, size)
    return slot[0]


cdef void forget(Orders* orders, Meter* meter) noexcept nogil:
    release(meter, &orders.bytes)
    release(meter, &orders.slots)
    orders.count = orders.mask = 0
