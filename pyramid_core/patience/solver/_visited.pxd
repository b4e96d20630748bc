# The states that a search has met, each with the earliest and cheapest ways in which it was reached.

from libc.stdint cimport uint16_t, uint32_t

from ._bits cimport Bits
from ._meter cimport Buffer, Meter

cdef struct Visit:
    Bits pile
    uint32_t tag    # whatever else tells states apart; never 0, which marks a free slot
    uint16_t clock  # how far through the passes
    uint16_t cost

cdef struct Visited:
    Buffer slots
    size_t capacity  # a power of two
    size_t used

# Moves to a larger table. All zeros is a table with no room. False if the meter stopped.
cdef bint grow(Visited* visited, Meter* meter) noexcept nogil


cdef inline size_t home(const Visited* visited, const Visit* visit) noexcept nogil:
    cdef Bits mixed = (visit.pile * 0x9E3779B97F4A7C15ULL + visit.tag) * 0xD6E8FEB86659FD93ULL
    return <size_t>(mixed >> 32) & (visited.capacity - 1)


cdef inline bint is_new(Visited* visited, Meter* meter, Visit visit) noexcept nogil:
    """Records a visit, unless the state was reached before both as early and as cheaply."""
    if 2 * visited.used >= visited.capacity and not grow(visited, meter):
        return False
    cdef Visit* slots = <Visit*>visited.slots.data
    cdef Visit* outdone = NULL
    cdef size_t index = home(visited, &visit)
    while slots[index].tag:
        if slots[index].pile == visit.pile and slots[index].tag == visit.tag:
            if slots[index].clock <= visit.clock and slots[index].cost <= visit.cost:
                return False
            if slots[index].clock >= visit.clock and slots[index].cost >= visit.cost:
                outdone = slots + index
        index = (index + 1) & (visited.capacity - 1)
    if not outdone:
        outdone = slots + index
        visited.used += 1
    outdone[0] = visit
    return True
