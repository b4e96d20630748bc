# The states that are the same number of jumps from the start, each with its best ways of being reached.

from libc.stdint cimport uint16_t, uint32_t

from ._bits cimport below
from ._jumps cimport State
from ._meter cimport Buffer, Meter

cdef struct Entry:
    State state
    uint32_t parent  # in the beam search's trail
    uint16_t clock   # how far through the passes, in draws and redeals
    uint16_t extra   # the moves made beyond those; 0 where moves do not matter

# All zeros is an empty layer.
cdef struct Layer:
    Buffer entries
    Buffer slots     # a hash table: 0, or an index into `entries` plus one
    uint32_t size
    uint32_t mask    # the number of slots, less one
    bint pinned      # drawing may be forbidden, so that states with different wastes are different

# Both return False if the meter stopped.
cdef bint empty(Layer* layer, Meter* meter, size_t expected) noexcept nogil
cdef bint grow(Layer* layer, Meter* meter) noexcept nogil

cdef void discard(Layer* layer, Meter* meter) noexcept nogil


cdef inline uint32_t home(const Layer* layer, const State* state) noexcept nogil:
    return ((state.pile * 0x9E3779B97F4A7C15ULL + state.shape) * 0xD6E8FEB86659FD93ULL) >> 32 & layer.mask


cdef inline bint is_same(const Layer* layer, const State* a, const State* b) noexcept nogil:
    return (
        a.pile == b.pile
        and a.shape == b.shape
        and not (layer.pinned and a.pile & (below(a.cursor) ^ below(b.cursor)))
    )


cdef inline void offer(Layer* layer, Meter* meter, const Entry* entry) noexcept nogil:
    """The same cards at an earlier clock can do all that these can, by drawing up to here."""
    if 2 * layer.size > layer.mask and not grow(layer, meter):
        return
    cdef uint32_t* slots = <uint32_t*>layer.slots.data
    cdef uint32_t slot = home(layer, &entry.state)
    cdef Entry* outdone = NULL
    cdef Entry* rival
    while slots[slot]:
        rival = <Entry*>layer.entries.data + slots[slot] - 1
        if is_same(layer, &rival.state, &entry.state):
            if rival.clock <= entry.clock and rival.extra <= entry.extra:
                return
            if rival.clock >= entry.clock and rival.extra >= entry.extra:
                outdone = rival
        slot = (slot + 1) & layer.mask
    if not outdone:
        outdone = <Entry*>layer.entries.data + layer.size
        layer.size += 1
        slots[slot] = layer.size
    outdone[0] = entry[0]
