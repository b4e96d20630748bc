# The meter
# ---------
# Counts what a search spends, in nodes, seconds and bytes, and tells it when to stop.

from cpython.time cimport monotonic
from libc.stdlib cimport calloc, free, realloc

cdef struct Meter:
    Limits limits
    int64_t nodes
    int64_t next_check  # the clock is read only when `nodes` gets here
    double began
    size_t held         # bytes
    bint stopped        # once set, a search unwinds, and nothing that it reports is a proof
    Limit limit         # the one that did it
    bint no_memory      # it was the system that stopped it

# An array that grows. All zeros is an empty one.
cdef struct Buffer:
    void* data
    size_t size


cdef inline bint tick(Meter* meter) noexcept nogil:
    """Counts a node. False if the search has to stop."""
    meter.nodes += 1
    return meter.nodes < meter.next_check or check(meter)


cdef inline bint ensure(Meter* meter, Buffer* buffer, size_t size) noexcept nogil:
    return size <= buffer.size or enlarge(meter, buffer, size)


cdef enum:
    NODES_BETWEEN_CHECKS = 2048
    SMALLEST_BUFFER = 4096


cdef void start_meter(Meter* meter, const Limits* limits) noexcept nogil:
    memset(meter, 0, sizeof(Meter))
    if limits:
        meter.limits = limits[0]
    if meter.limits.seconds:
        meter.began = monotonic()


cdef bint stop(Meter* meter, Limit limit) noexcept nogil:
    """Returns False."""
    if not meter.stopped:
        meter.stopped, meter.limit, meter.next_check = True, limit, 0
    return False


cdef bint check(Meter* meter) noexcept nogil:
    cdef Limits* limits = &meter.limits
    if meter.stopped:
        return False
    if 0 < limits.nodes < meter.nodes:
        return stop(meter, NODES)
    if limits.seconds and limits.seconds <= monotonic() - meter.began:
        return stop(meter, SECONDS)
    if limits.interrupted and limits.interrupted(limits.context):
        return stop(meter, INTERRUPTED)
    meter.next_check = meter.nodes + NODES_BETWEEN_CHECKS
    if limits.nodes:
        meter.next_check = min(meter.next_check, limits.nodes + 1)
    return True


cdef bint enlarge(Meter* meter, Buffer* buffer, size_t size) noexcept nogil:
    """Makes the buffer at least `size` bytes long. It may move. False, with the meter stopped, if there is no
    room."""
    cdef size_t others = meter.held - buffer.size, roomy = max(size, 2 * buffer.size, <size_t>SMALLEST_BUFFER)
    if meter.limits.memory:
        if others + size > meter.limits.memory:
            return stop(meter, BYTES)
        roomy = min(roomy, size + (meter.limits.memory - others - size) // 2)
    cdef void* data = realloc(buffer.data, roomy)
    if not data:
        meter.no_memory = True
        return stop(meter, BYTES)
    buffer.data, buffer.size, meter.held = data, roomy, others + roomy
    return True


cdef bint zeroed(Meter* meter, Buffer* buffer, size_t size) noexcept nogil:
    """The same for a buffer that is to hold `size` zeros, whatever it held before."""
    if not ensure(meter, buffer, size):
        return False
    memset(buffer.data, 0, size)
    return True


cdef void release(Meter* meter, Buffer* buffer) noexcept nogil:
    free(buffer.data)
    meter.held -= buffer.size
    buffer.data, buffer.size = NULL, 0


# The table of visits
# -------------------
# The states that a depth-first search has been to: a hash table from a set of cards and a number to a time.

cdef struct Visit:
    Bits cards
    uint32_t number
    uint32_t time  # 0 in an empty slot

# All zeros is an empty table.
cdef struct Seen:
    Buffer visits
    uint32_t size, mask


cdef inline Visit* slot_for(const Seen* seen, Bits cards, uint32_t number) noexcept nogil:
    cdef Visit* visits = <Visit*>seen.visits.data
    cdef uint32_t slot = (cards + (<Bits>number << 40)) * 0x9E3779B97F4A7C15ULL >> 32
    slot = (slot ^ slot >> 15) & seen.mask
    while visits[slot].time and (visits[slot].cards != cards or visits[slot].number != number):
        slot = (slot + 1) & seen.mask
    return visits + slot


cdef inline bint is_earliest(Seen* seen, Meter* meter, Bits cards, uint32_t number, uint32_t time) noexcept nogil:
    """Notes a visit at a time from 1 up. False if there has been one as early, or the meter stopped."""
    if 2 * seen.size >= seen.mask and not grow_seen(seen, meter):
        return False
    cdef Visit* visit = slot_for(seen, cards, number)
    if visit.time and visit.time <= time:
        return False
    seen.size += not visit.time
    visit[0] = Visit(cards, number, time)
    return True


cdef enum:
    FEWEST_VISITS = 256


cdef bint grow_seen(Seen* seen, Meter* meter) noexcept nogil:
    cdef size_t slots = 4 * (<size_t>seen.mask + 1) if seen.mask else FEWEST_VISITS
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
