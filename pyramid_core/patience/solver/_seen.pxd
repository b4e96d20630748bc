# The states that a depth-first search has been to: a hash table from a set of cards and a number to a time.

from libc.stdint cimport uint32_t

from ._bits cimport Bits
from ._meter cimport Buffer, Meter

cdef struct Visit:
    Bits cards
    uint32_t number
    uint32_t time  # 0 in an empty slot

# All zeros is an empty table.
cdef struct Seen:
    Buffer visits
    uint32_t size, mask

cdef bint grow(Seen* seen, Meter* meter) noexcept nogil


cdef inline Visit* slot_for(const Seen* seen, Bits cards, uint32_t number) noexcept nogil:
    cdef Visit* visits = <Visit*>seen.visits.data
    cdef uint32_t slot = (cards + (<Bits>number << 40)) * 0x9E3779B97F4A7C15ULL >> 32
    slot = (slot ^ slot >> 15) & seen.mask
    while visits[slot].time and (visits[slot].cards != cards or visits[slot].number != number):
        slot = (slot + 1) & seen.mask
    return visits + slot


cdef inline bint is_earliest(Seen* seen, Meter* meter, Bits cards, uint32_t number, uint32_t time) noexcept nogil:
    """Notes a visit at a time from 1 up. False if there has been one as early, or the meter stopped."""
    if 2 * seen.size >= seen.mask and not grow(seen, meter):
        return False
    cdef Visit* visit = slot_for(seen, cards, number)
    if visit.time and visit.time <= time:
        return False
    seen.size += not visit.time
    visit[0] = Visit(cards, number, time)
    return True
