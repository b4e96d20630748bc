"""The table's storage."""

from ._meter cimport release, zeroed

cdef enum:
    FEWEST_SLOTS = 256


cdef bint grow(Seen* seen, Meter* meter) noexcept nogil:
    cdef size_t slots = 4 * (<size_t>seen.mask + 1) if seen.mask else FEWEST_SLOTS
    cdef Seen larger = Seen(Buffer(NULL, 0), seen.size, slots - 1)
    cdef Visit* visits = <Visit*>seen.visits.data
    cdef size_t index
    if not zeroed(meter, &larger.visits, slots * sizeof(Visit)):
        return False
    for index in range(<size_t>seen.mask + 1 if seen.mask else 0):
        if visits[index].time:
            slot_for(&larger, visits[index].cards, visits[index].number)[0] = visits[index]
    release(meter, &seen.visits)
    seen[0] = larger
    return True
