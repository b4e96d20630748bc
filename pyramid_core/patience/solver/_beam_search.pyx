"""Goes through the game a jump at a time, keeping only the most promising states of each layer.

A narrow beam finds most wins at once. A beam that had to drop nothing has seen everything, and is a proof.
Every way to a state takes the same number of jumps, so no state is expanded twice in a run, and only two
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
from ._crossing_pairs cimport pairs_must_cross

cdef enum:
    FIRST_WIDTH = 2
    WIDENING = 8
    GRADES = 128
    NO_LINE = 1 << 30

cdef struct BackPointer:
    uint32_t parent
    Step step

cdef struct Beam:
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
    Buffer trail      # a back pointer for each state that was expanded
    uint32_t trail_size
    Buffer order      # the indexes of a layer's entries, best first


cdef bint count_removals(Beam* beam) noexcept nogil:
    cdef Deal* deal = beam.deal
    cdef Bits exposed, mates
    cdef int shape, place, after, fewest
    if not reserve(&deal.meter, &beam.removals, deal.start + 1):
        return False
    cdef uint8_t* removals = <uint8_t*>beam.removals.data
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


cdef inline int clock_of(const Beam* beam, const State* state, int pile_size) noexcept nogil:
    if state.redeals:
        return state.redeals * (pile_size + 1) + count(beam.tolls) + count(state.pile & below(state.cursor))
    return count((state.pile | beam.tolls) & below(state.cursor))


cdef inline int shortest_through(const Beam* beam, const Entry* entry) noexcept nogil:
    return entry.clock + entry.extra + (<uint8_t*>beam.removals.data)[entry.state.shape]


cdef inline int priority(const Beam* beam, const Entry* entry) noexcept nogil:
    """Lower is better. It only decides what is tried first, so it needs no proof."""
    if beam.counts_moves:
        return shortest_through(beam, entry) + SHAPES[entry.state.shape].size // 2
    return entry.clock + SHAPES[entry.state.shape].size


cdef bint rank_entries(Beam* beam, const Layer* layer) noexcept nogil:
    """A counting sort."""
    cdef const Entry* entries = <Entry*>layer.entries.data
    cdef uint32_t starts[GRADES + 1]
    cdef uint32_t index
    cdef int grade, best = NO_LINE, worst = 0
    if not reserve(&beam.deal.meter, &beam.order, layer.size * sizeof(uint32_t)):
        return False
    for index in range(layer.size):
        grade = priority(beam, entries + index)
        best, worst = min(best, grade), max(worst, grade)
    worst = min(worst - best, GRADES - 1)
    memset(starts, 0, (worst + 2) * sizeof(uint32_t))
    for index in range(layer.size):
        starts[min(priority(beam, entries + index) - best, worst) + 1] += 1
    for grade in range(worst):
        starts[grade + 1] += starts[grade]
    for index in range(layer.size):
        grade = min(priority(beam, entries + index) - best, worst)
        (<uint32_t*>beam.order.data)[starts[grade]] = index
        starts[grade] += 1
    return True


cdef inline bint is_goal(const Beam* beam, const State* state) noexcept nogil:
    return SHAPES[state.shape].size <= beam.open_pile.spare and not (beam.clear_all and state.pile)


cdef inline bint is_alive(Beam* beam, const Entry* entry) noexcept nogil:
    cdef const State* state = &entry.state
    if beam.counts_moves and shortest_through(beam, entry) >= beam.to_beat:
        return False
    return can_clear(beam.open_pile, state.shape, state.partners) and not (
        beam.clear_all
        and pairs_must_cross(beam.deal, state.pile, state.partners, cards_in(beam.open_pile, state.shape))
    )


cdef void write_line(Beam* beam, const Entry* last, int length) noexcept nogil:
    cdef BackPointer back = BackPointer(last.parent, last.state.step)
    cdef Deal* deal = beam.deal
    beam.to_beat = last.clock + last.extra
    deal.answer.length, deal.answer.left = length, SHAPES[last.state.shape].size
    deal.answer.implied = below(deal.problem.pile_size) ^ beam.start.pile
    while length:
        length -= 1
        deal.answer.steps[length] = back.step
        back = (<BackPointer*>beam.trail.data)[back.parent]


cdef void expand(Beam* beam, const Entry* entry, Layer* into) noexcept nogil:
    cdef Deal* deal = beam.deal
    cdef State found[MAX_JUMPS]
    cdef Entry child
    cdef const State* state
    cdef int index, taken, pile_size = count(entry.state.pile)
    if not reserve(&deal.meter, &beam.trail, (beam.trail_size + 1) * sizeof(BackPointer)):
        return
    (<BackPointer*>beam.trail.data)[beam.trail_size] = BackPointer(entry.parent, entry.state.step)
    child.parent, child.extra = beam.trail_size, 0
    beam.trail_size += 1
    for index in range(jumps(deal, &entry.state, found)):
        state = found + index
        taken = (state.step.card >= PILE) + (PILE <= state.step.mate != NO_CARD)
        child.state, child.clock = state[0], clock_of(beam, state, pile_size - taken)
        if beam.counts_moves:
            # The clock no longer counts the draws of the cards that are gone. A face-up card is spared its last.
            child.extra = entry.extra + 1 + taken * (state.redeals + 1)
            if deal.problem.face_up_stock and (state.step.redeal or state.cursor != entry.state.cursor):
                child.extra -= 1
            if shortest_through(beam, &child) >= beam.to_beat:
                continue
        offer(into, &deal.meter, &child)


cdef void run(Beam* beam, size_t width) noexcept nogil:
    cdef Deal* deal = beam.deal
    cdef Layer* layer = beam.layers
    cdef Layer* following = beam.layers + 1
    cdef Entry first = Entry(beam.start, 0, clock_of(beam, &beam.start, 0), 0)
    cdef const Entry* entry
    cdef uint32_t index
    cdef size_t room
    cdef int length = 0
    beam.trail_size, beam.dropped = 0, False
    if not empty(layer, &deal.meter, 1):
        return
    offer(layer, &deal.meter, &first)
    while layer.size and empty(following, &deal.meter, layer.size):
        if layer.size > width and not rank_entries(beam, layer):
            return
        room = width
        for index in range(layer.size):
            entry = <Entry*>layer.entries.data + ((<uint32_t*>beam.order.data)[index] if layer.size > width else index)
            if not is_alive(beam, entry):
                continue
            if is_goal(beam, &entry.state):
                write_line(beam, entry, length)
                if not beam.counts_moves:
                    return
            elif not room:
                beam.dropped = True
                break
            elif tick(&deal.meter):
                expand(beam, entry, following)
                room -= 1
            else:
                return
        layer, following, length = following, layer, length + 1


cdef bint improve(Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil:
    cdef Problem* problem = &deal.problem
    cdef size_t width = FIRST_WIDTH
    cdef Beam beam
    memset(&beam, 0, sizeof(Beam))
    beam.deal, beam.open_pile, beam.to_beat = deal, open_pile, NO_LINE
    beam.clear_all, beam.counts_moves = problem.clear_all and objective != SCORE, objective == SHORTEST
    beam.layers[0].pinned = beam.layers[1].pinned = problem.must_play

    # A stock king is best removed at once. But under must_play it can screen the waste, and if it has to be
    # drawn first and need not go at all, then removing it may be a move wasted.
    beam.start = first_state(
        deal, problem.must_play or beam.counts_moves and not (problem.face_up_stock or problem.clear_all)
    )
    if beam.counts_moves and not problem.clear_all:
        beam.tolls = below(problem.pile_size) ^ beam.start.pile

    if not beam.counts_moves or count_removals(&beam):
        run(&beam, width)
        while beam.dropped and not deal.meter.stopped and (beam.counts_moves or beam.to_beat == NO_LINE):
            width *= WIDENING
            run(&beam, width)
    discard(beam.layers, &deal.meter)
    discard(beam.layers + 1, &deal.meter)
    release(&deal.meter, &beam.removals)
    release(&deal.meter, &beam.trail)
    release(&deal.meter, &beam.order)
    return beam.to_beat != NO_LINE
