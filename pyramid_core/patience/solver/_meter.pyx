"""Limits on a search's time and memory."""

from cpython.time cimport monotonic
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from ._problem cimport BYTES, INTERRUPTED, NODES, SECONDS

cdef enum:
    NODES_BETWEEN_CHECKS = 2048
    SMALLEST_BUFFER = 4096


cdef void start(Meter* meter, const Limits* limits) noexcept nogil:
    memset(meter, 0, sizeof(Meter))
    if limits:
        meter.limits = limits[0]
    if meter.limits.seconds:
        meter.began = monotonic()


cdef bint stop(Meter* meter, Limit limit) noexcept nogil:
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
    if not reserve(meter, buffer, size):
        return False
    memset(buffer.data, 0, size)
    return True


cdef void release(Meter* meter, Buffer* buffer) noexcept nogil:
    free(buffer.data)
    meter.held -= buffer.size
    buffer.data, buffer.size = NULL, 0
