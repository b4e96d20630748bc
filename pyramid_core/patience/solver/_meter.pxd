# Counts what a search spends, in nodes, seconds and bytes, and tells it when to stop.

from libc.stdint cimport int64_t

from ._problem cimport Limit, Limits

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

cdef void start(Meter* meter, const Limits* limits) noexcept nogil
cdef bint check(Meter* meter) noexcept nogil
cdef bint stop(Meter* meter, Limit limit) noexcept nogil  # returns False

# Makes the buffer at least `size` bytes long. It may move. False, with the meter stopped, if there is no room.
cdef bint enlarge(Meter* meter, Buffer* buffer, size_t size) noexcept nogil

# The same for a buffer that is to hold `size` zeros, whatever it held before.
cdef bint zeroed(Meter* meter, Buffer* buffer, size_t size) noexcept nogil

cdef void release(Meter* meter, Buffer* buffer) noexcept nogil


cdef inline bint tick(Meter* meter) noexcept nogil:
    """Counts a node. False if the search has to stop."""
    meter.nodes += 1
    return meter.nodes < meter.next_check or check(meter)


cdef inline bint reserve(Meter* meter, Buffer* buffer, size_t size) noexcept nogil:
    return size <= buffer.size or enlarge(meter, buffer, size)
