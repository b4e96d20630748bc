"""A layer's storage."""

from ._meter cimport release, reserve, zeroed

cdef enum:
    FEWEST_SLOTS = 64


cdef bint make_room(Layer* layer, Meter* meter, size_t slots) noexcept nogil:
    if not (
        reserve(meter, &layer.states, slots // 2 * sizeof(State))
        and zeroed(meter, &layer.slots, slots * sizeof(uint32_t))
    ):
        return False
    layer.mask = slots - 1
    return True


cdef bint empty(Layer* layer, Meter* meter, size_t expected) noexcept nogil:
    cdef size_t slots = FEWEST_SLOTS
    while slots < 2 * expected:
        slots *= 2
    layer.size = 0
    return make_room(layer, meter, slots)


cdef bint grow(Layer* layer, Meter* meter) noexcept nogil:
    cdef uint32_t index, slot
    if not make_room(layer, meter, 2 * (<size_t>layer.mask + 1)):
        return False
    cdef uint32_t* slots = <uint32_t*>layer.slots.data
    for index in range(layer.size):
        slot = home(layer, <State*>layer.states.data + index)
        while slots[slot]:
            slot = (slot + 1) & layer.mask
        slots[slot] = index + 1
    return True


cdef void discard(Layer* layer, Meter* meter) noexcept nogil:
    release(meter, &layer.states)
    release(meter, &layer.slots)
