# The states that are the same number of jumps from the start, each with its best ways of being reached.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from ._bits cimport Bits, Tally
from ._meter cimport Buffer, Meter
from ._problem cimport Step

cdef struct State:
    # Which cards are left, and in what order:
    Bits pile[2]
    uint32_t reserve
    uint32_t order    # see _orders.pxd
    Tally partners    # as in Deal
    uint16_t shape
    uint8_t removals  # those made so far that count towards the goal
    # How far play has got through them:
    uint8_t drawn     # how many of `pile` are in the wastes
    uint8_t redeals   # made so far; always 0 if they are unlimited
    uint8_t tolls     # implied kings that have cost a move each to get past
    uint16_t moves    # 0 where moves do not matter
    # How it was reached:
    uint32_t parent   # in the beam search's trail
    Step step

# How one state can become another by drawing alone.
cdef struct Drawing:
    int cards         # turned at a time; 0 if drawing may be forbidden
    int cost          # of a draw or a redeal, in `State.moves`
    bint keeps_order  # a redeal does
    bint unlimited

# All zeros is an empty layer.
cdef struct Layer:
    Buffer states
    Buffer slots      # a hash table: 0, or an index into `states` plus one
    uint32_t size
    uint32_t mask     # the number of slots, less one
    Drawing drawing

# Both return False if the meter stopped.
cdef bint empty(Layer* layer, Meter* meter, size_t expected) noexcept nogil
cdef bint grow(Layer* layer, Meter* meter) noexcept nogil

cdef void discard(Layer* layer, Meter* meter) noexcept nogil


cdef inline uint32_t home(const Layer* layer, const State* state) noexcept nogil:
    cdef uint64_t rest = (<uint64_t>(state.reserve + state.order) << 16) + state.shape + (state.pile[1] << 23)
    return ((state.pile[0] * 0x9E3779B97F4A7C15ULL + rest) * 0xD6E8FEB86659FD93ULL) >> 32 & layer.mask


cdef inline bint has_same_cards(const State* a, const State* b) noexcept nogil:
    return not (
        a.pile[0] ^ b.pile[0] | a.pile[1] ^ b.pile[1] | a.reserve ^ b.reserve | a.order ^ b.order | a.shape ^ b.shape
    )


cdef inline bint dominates(const Drawing* drawing, const State* a, const State* b, int pile_size) noexcept nogil:
    """Whether `a`, which has the same cards, can do all that `b` can: by drawing up to it, in no more moves."""
    cdef int cards = drawing.cards, gap = b.drawn - a.drawn, turns
    cdef bint may_wrap = drawing.keeps_order and (a.redeals < b.redeals or drawing.unlimited)
    if a.redeals > b.redeals or a.tolls > b.tolls:
        return False
    if cards == 1:
        if gap < 0 and not may_wrap:
            return False
        turns = gap if gap >= 0 else gap + pile_size + 1
    elif not gap:
        turns = 0
    elif not cards:
        return False
    elif gap > 0 and (gap % cards == 0 or b.drawn == pile_size):
        turns = (gap + cards - 1) // cards
    elif may_wrap and b.drawn % cards == 0:
        turns = (pile_size - a.drawn + cards - 1) // cards + 1 + b.drawn // cards
    else:
        return False
    return a.moves - a.tolls + turns * drawing.cost <= b.moves - b.tolls


cdef inline void offer(Layer* layer, Meter* meter, const State* state, int pile_size) noexcept nogil:
    """Adds a state that has so many cards in its pile, unless one that is there dominates it."""
    if 2 * layer.size > layer.mask and not grow(layer, meter):
        return
    cdef uint32_t* slots = <uint32_t*>layer.slots.data
    cdef uint32_t slot = home(layer, state)
    cdef State* outdone = NULL
    cdef State* rival
    while slots[slot]:
        rival = <State*>layer.states.data + slots[slot] - 1
        if has_same_cards(rival, state):
            if dominates(&layer.drawing, rival, state, pile_size):
                return
            if dominates(&layer.drawing, state, rival, pile_size):
                outdone = rival
        slot = (slot + 1) & layer.mask
    if not outdone:
        outdone = <State*>layer.states.data + layer.size
        layer.size += 1
        slots[slot] = layer.size
    outdone[0] = state[0]


cdef inline bint is_first(const State* state) noexcept nogil:
    """The state that the search starts from has a step of all zeros."""
    return state.step.card == state.step.mate
