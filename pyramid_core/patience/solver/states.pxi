# Layers
# ------
# The states that are the same number of jumps from the start, each with its best ways of being reached.

cdef struct State:
    # Which cards are left, and in what order:
    Bits pile[2]
    uint32_t reserve
    uint32_t order    # see Orders, below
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
    if 2 * layer.size > layer.mask and not grow_layer(layer, meter):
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


cdef enum:
    FEWEST_STATES = 64


cdef bint resize_layer(Layer* layer, Meter* meter, size_t slots) noexcept nogil:
    if not (
        ensure(meter, &layer.states, slots // 2 * sizeof(State))
        and zeroed(meter, &layer.slots, slots * sizeof(uint32_t))
    ):
        return False
    layer.mask = slots - 1
    return True


cdef bint empty_layer(Layer* layer, Meter* meter, size_t expected) noexcept nogil:
    """Both return False if the meter stopped."""
    cdef size_t slots = FEWEST_STATES
    while slots < 2 * expected:
        slots *= 2
    layer.size = 0
    return resize_layer(layer, meter, slots)


cdef bint grow_layer(Layer* layer, Meter* meter) noexcept nogil:
    cdef uint32_t index, slot
    if not resize_layer(layer, meter, 2 * (<size_t>layer.mask + 1)):
        return False
    cdef uint32_t* slots = <uint32_t*>layer.slots.data
    for index in range(layer.size):
        slot = home(layer, <State*>layer.states.data + index)
        while slots[slot]:
            slot = (slot + 1) & layer.mask
        slots[slot] = index + 1
    return True


cdef void discard_layer(Layer* layer, Meter* meter) noexcept nogil:
    release(meter, &layer.states)
    release(meter, &layer.slots)


# Orders
# ------
# The orders that the pile is put in by redeals. With one waste there is only the first. Several wastes are stacked
# to be turned over (P13), so each redeal makes another, which depends on the cards that have gone.
#
# Gives each order of the pile a number, so that a state need not carry it.

cdef enum:
    FIRST_ORDER = 0  # that of `Problem.pile`; it is not stored

# All zeros but `stride` is an empty collection.
cdef struct Orders:
    size_t stride  # one more than the most cards in an order
    Buffer bytes   # for each order, its length and then its cards, as a Step names them
    Buffer slots   # a hash table of order numbers
    uint32_t count, mask


cdef inline uint8_t* stored(const Orders* orders, uint32_t number) noexcept nogil:
    return <uint8_t*>orders.bytes.data + (number - 1) * orders.stride


cdef enum:
    FEWEST_ORDERS = 256


cdef uint32_t* order_slot(const Orders* orders, const uint8_t* cards, int size) noexcept nogil:
    cdef uint32_t* slots = <uint32_t*>orders.slots.data
    cdef uint64_t mixed = 0
    cdef int index
    for index in range(size):
        mixed = 127 * mixed + cards[index] + 1
    cdef uint32_t slot = mixed * 0x9E3779B97F4A7C15ULL >> 32 & orders.mask
    while slots[slot]:
        if stored(orders, slots[slot])[0] == size and not memcmp(stored(orders, slots[slot]) + 1, cards, size):
            break
        slot = (slot + 1) & orders.mask
    return slots + slot


cdef bint grow_orders(Orders* orders, Meter* meter) noexcept nogil:
    cdef size_t slots = max(2 * (<size_t>orders.mask + 1), <size_t>FEWEST_ORDERS)
    cdef uint32_t number
    if not (
        ensure(meter, &orders.bytes, slots // 2 * orders.stride)
        and zeroed(meter, &orders.slots, slots * sizeof(uint32_t))
    ):
        return False
    orders.mask = slots - 1
    for number in range(1, orders.count + 1):
        order_slot(orders, stored(orders, number) + 1, stored(orders, number)[0])[0] = number
    return True


cdef uint32_t number_of(Orders* orders, Meter* meter, const uint8_t* cards, int size) noexcept nogil:
    """The number of this order, which is added if it is new. FIRST_ORDER if the meter stopped."""
    if 2 * orders.count >= orders.mask and not grow_orders(orders, meter):
        return FIRST_ORDER
    cdef uint32_t* slot = order_slot(orders, cards, size)
    if not slot[0]:
        orders.count += 1
        slot[0] = orders.count
        stored(orders, orders.count)[0] = size
        memcpy(stored(orders, orders.count) + 1, cards, size)
    return slot[0]


cdef void forget_orders(Orders* orders, Meter* meter) noexcept nogil:
    release(meter, &orders.bytes)
    release(meter, &orders.slots)
    orders.count = orders.mask = 0
