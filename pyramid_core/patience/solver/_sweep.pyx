"""Sweeps through the game a jump at a time, keeping only the most promising states of each layer.

A narrow sweep finds most wins at once. A sweep that had to drop nothing has seen everything, and is a proof.
Every way to a state takes the same number of jumps, so no state is expanded twice in a sweep, and only two
layers are ever held.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from ._bits cimport Bits, below, count, lowest
from ._deal cimport mates_of
from ._jumps cimport MAX_JUMPS, State, first_state, jumps
from ._layer cimport Entry, Layer, discard, empty, offer
from ._meter cimport Buffer, release, reserve, tick
from ._open_pile cimport can_clear, cards_in
from ._problem cimport KING, NO_CARD, PILE, SCORE, SHORTEST, Problem, Step
from ._shapes cimport SHAPES, without
from ._tangles cimport is_tangled

cdef enum:
    FIRST_WIDTH = 2
    WIDENING = 8
    GRADES = 128
    NO_LINE = 1 << 30

cdef struct Footprint:
    uint32_t parent
    Step step

cdef struct Sweep:
    Deal* deal
    OpenPile* open_pile
    bint clear_all
    bint counts_moves
    State start
    Bits tolls        # stock kings that were left out, but cost a move each to get past
    Buffer removals   # by shape: the fewest moves that clear it, not counting its kings
    int to_beat       # the length of the best line so far, in the same terms
    bint dropped      # a state that might have led somewhere
    Layer layers[2]
    Buffer trail      # a footprint for each state that was expanded
    uint32_t trail_size
    Buffer order      # the indexes of a layer's entries, best first


cdef bint count_removals(Sweep* sweep) noexcept nogil:
    cdef Deal* deal = sweep.deal
    cdef Bits exposed, mates
    cdef int shape, place, after, fewest
    if not reserve(&deal.meter, &sweep.removals, deal.start + 1):
        return False
    cdef uint8_t* removals = <uint8_t*>sweep.removals.data
    for shape in range(deal.start + 1):
        fewest = SHAPES[shape].size
        exposed = 0 if SHAPES[shape].cards & ~SHAPES[deal.start].cards else SHAPES[shape].exposed
        while exposed:
            place = lowest(exposed)
            exposed &= exposed - 1
            after, mates = without(shape, place), mates_of(deal, shape, place)
            fewest = min(fewest, removals[after] + (deal.problem.pyramid[place] != KING))
            while mates:
                fewest = min(fewest, removals[without(after, lowest(mates))] + 1)
                mates &= mates - 1
        removals[shape] = fewest
    return True


cdef inline int clock_of(const Sweep* sweep, const State* state, int pile_size) noexcept nogil:
    if state.redeals:
        return state.redeals * (pile_size + 1) + count(sweep.tolls) + count(state.pile & below(state.cursor))
    return count((state.pile | sweep.tolls) & below(state.cursor))


cdef inline int shortest_through(const Sweep* sweep, const Entry* entry) noexcept nogil:
    return entry.clock + entry.extra + (<uint8_t*>sweep.removals.data)[entry.state.shape]


cdef inline int promise(const Sweep* sweep, const Entry* entry) noexcept nogil:
    """Lower is better. It only decides what is tried first, so it needs no proof."""
    if sweep.counts_moves:
        return shortest_through(sweep, entry) + SHAPES[entry.state.shape].size // 2
    return entry.clock + SHAPES[entry.state.shape].size


cdef bint rank_entries(Sweep* sweep, const Layer* layer) noexcept nogil:
    """A counting sort."""
    cdef const Entry* entries = <Entry*>layer.entries.data
    cdef uint32_t starts[GRADES + 1]
    cdef uint32_t index
    cdef int grade, best = NO_LINE, worst = 0
    if not reserve(&sweep.deal.meter, &sweep.order, layer.size * sizeof(uint32_t)):
        return False
    for index in range(layer.size):
        grade = promise(sweep, entries + index)
        best, worst = min(best, grade), max(worst, grade)
    worst = min(worst - best, GRADES - 1)
    memset(starts, 0, (worst + 2) * sizeof(uint32_t))
    for index in range(layer.size):
        starts[min(promise(sweep, entries + index) - best, worst) + 1] += 1
    for grade in range(worst):
        starts[grade + 1] += starts[grade]
    for index in range(layer.size):
        grade = min(promise(sweep, entries + index) - best, worst)
        (<uint32_t*>sweep.order.data)[starts[grade]] = index
        starts[grade] += 1
    return True


cdef inline bint is_goal(const Sweep* sweep, const State* state) noexcept nogil:
    return SHAPES[state.shape].size <= sweep.open_pile.spare and not (sweep.clear_all and state.pile)


cdef inline bint is_alive(Sweep* sweep, const Entry* entry) noexcept nogil:
    cdef const State* state = &entry.state
    if sweep.counts_moves and shortest_through(sweep, entry) >= sweep.to_beat:
        return False
    return can_clear(sweep.open_pile, state.shape, state.partners) and not (
        sweep.clear_all
        and is_tangled(sweep.deal, state.pile, state.partners, cards_in(sweep.open_pile, state.shape))
    )


cdef void write_line(Sweep* sweep, const Entry* last, int length) noexcept nogil:
    cdef Footprint footprint = Footprint(last.parent, last.state.step)
    cdef Deal* deal = sweep.deal
    sweep.to_beat = last.clock + last.extra
    deal.answer.length, deal.answer.left = length, SHAPES[last.state.shape].size
    deal.answer.implied = below(deal.problem.pile_size) ^ sweep.start.pile
    while length:
        length -= 1
        deal.answer.steps[length] = footprint.step
        footprint = (<Footprint*>sweep.trail.data)[footprint.parent]


cdef void expand(Sweep* sweep, const Entry* entry, Layer* into) noexcept nogil:
    cdef Deal* deal = sweep.deal
    cdef State found[MAX_JUMPS]
    cdef Entry child
    cdef const State* state
    cdef int index, taken, pile_size = count(entry.state.pile)
    if not reserve(&deal.meter, &sweep.trail, (sweep.trail_size + 1) * sizeof(Footprint)):
        return
    (<Footprint*>sweep.trail.data)[sweep.trail_size] = Footprint(entry.parent, entry.state.step)
    child.parent, child.extra = sweep.trail_size, 0
    sweep.trail_size += 1
    for index in range(jumps(deal, &entry.state, found)):
        state = found + index
        taken = (state.step.card >= PILE) + (PILE <= state.step.mate != NO_CARD)
        child.state, child.clock = state[0], clock_of(sweep, state, pile_size - taken)
        if sweep.counts_moves:
            # The clock no longer counts the draws of the cards that are gone. A face-up card is spared its last.
            child.extra = entry.extra + 1 + taken * (state.redeals + 1)
            if deal.problem.face_up_stock and (state.step.redeal or state.cursor != entry.state.cursor):
                child.extra -= 1
            if shortest_through(sweep, &child) >= sweep.to_beat:
                continue
        offer(into, &deal.meter, &child)


cdef void run(Sweep* sweep, size_t width) noexcept nogil:
    cdef Deal* deal = sweep.deal
    cdef Layer* layer = sweep.layers
    cdef Layer* following = sweep.layers + 1
    cdef Entry first = Entry(sweep.start, 0, clock_of(sweep, &sweep.start, 0), 0)
    cdef const Entry* entry
    cdef uint32_t index
    cdef size_t room
    cdef int length = 0
    sweep.trail_size, sweep.dropped = 0, False
    if not empty(layer, &deal.meter, 1):
        return
    offer(layer, &deal.meter, &first)
    while layer.size and empty(following, &deal.meter, layer.size):
        if layer.size > width and not rank_entries(sweep, layer):
            return
        room = width
        for index in range(layer.size):
            entry = <Entry*>layer.entries.data + ((<uint32_t*>sweep.order.data)[index] if layer.size > width else index)
            if not is_alive(sweep, entry):
                continue
            if is_goal(sweep, &entry.state):
                write_line(sweep, entry, length)
                if not sweep.counts_moves:
                    return
            elif not room:
                sweep.dropped = True
                break
            elif tick(&deal.meter):
                expand(sweep, entry, following)
                room -= 1
            else:
                return
        layer, following, length = following, layer, length + 1


cdef bint improve(Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil:
    cdef Problem* problem = &deal.problem
    cdef size_t width = FIRST_WIDTH
    cdef Sweep sweep
    memset(&sweep, 0, sizeof(Sweep))
    sweep.deal, sweep.open_pile, sweep.to_beat = deal, open_pile, NO_LINE
    sweep.clear_all, sweep.counts_moves = problem.clear_all and objective != SCORE, objective == SHORTEST
    sweep.layers[0].pinned = sweep.layers[1].pinned = problem.must_play

    # A stock king is best removed at once. But under must_play it can screen the waste, and if it has to be
    # drawn first and need not go at all, then removing it may be a move wasted.
    sweep.start = first_state(
        deal, problem.must_play or sweep.counts_moves and not (problem.face_up_stock or problem.clear_all)
    )
    if sweep.counts_moves and not problem.clear_all:
        sweep.tolls = below(problem.pile_size) ^ sweep.start.pile

    if not sweep.counts_moves or count_removals(&sweep):
        run(&sweep, width)
        while sweep.dropped and not deal.meter.stopped and (sweep.counts_moves or sweep.to_beat == NO_LINE):
            width *= WIDENING
            run(&sweep, width)
    discard(sweep.layers, &deal.meter)
    discard(sweep.layers + 1, &deal.meter)
    release(&deal.meter, &sweep.removals)
    release(&deal.meter, &sweep.trail)
    release(&deal.meter, &sweep.order)
    return sweep.to_beat != NO_LINE
