"""Growth of the table of visited states."""

from ._meter cimport release, zeroed


cdef bint grow(Visited* visited, Meter* meter) noexcept nogil:
    cdef Visited larger = Visited(Buffer(NULL, 0), max(<size_t>256, 4 * visited.capacity), visited.used)
    cdef Visit* visit
    cdef size_t old, new
    if not zeroed(meter, &larger.slots, larger.capacity * sizeof(Visit)):
        return False
    cdef Visit* slots = <Visit*>larger.slots.data
    for old in range(visited.capacity):
        visit = <Visit*>visited.slots.data + old
        if visit.tag:
            new = home(&larger, visit)
            while slots[new].tag:
                new = (new + 1) & (larger.capacity - 1)
            slots[new] = visit[0]
    release(meter, &visited.slots)
    visited[0] = larger
    return True
