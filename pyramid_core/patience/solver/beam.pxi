# Spare moves
# -----------
# A line that is to beat the best has only so many moves besides those that take the pyramid's cards. Partners that
# lie further up the stock than that, and deeper in the waste, are of no use to it.

cdef inline Bits out_of_reach(const Turn* turn, Bits cards, bint upwards, Tally takers, int* spare) noexcept nogil:
    """Those of a run of cards that cannot come up, if each that the pyramid cannot take costs a spare move to pass."""
    cdef int card, left = spare[0]
    cdef Tally taker
    cdef bint is_taken
    while cards and left >= 0:
        card = lowest(cards) if upwards else highest(cards)
        cards ^= bit(card)
        taker = turn.partner[turn.rank[PILE + card]]
        is_taken = takers & 15 * taker != 0
        takers -= taker & -<Tally>is_taken
        left -= not is_taken
    spare[0] = left
    return cards


cdef inline bint is_short_of_moves(const Turn* turn, const State* state, int shape) noexcept nogil:
    """For classic rules without waste pairing. `shape` is as for `is_dead_end`."""
    cdef const Goal* goal = turn.goal
    cdef const Problem* problem = &turn.deal.problem
    cdef int spare = goal.to_beat - 1 - state.moves - (<uint8_t*>goal.distances.data)[state.shape], to_dig = spare
    if spare >= problem.pile_size or goal.must_redeal and not state.redeals:  # then it seldom pays
        return False
    cdef Tally pyramid = cards_in(goal.open_pile, shape), takers = pyramid if problem.face_up_stock else 0
    cdef Bits waste = chosen(state.pile[0], below(state.drawn))
    cdef Bits useless = out_of_reach(turn, waste, False, pyramid, &to_dig)
    spare -= not problem.face_up_stock
    cdef Bits too_far = out_of_reach(turn, state.pile[0] ^ waste, True, takers, &spare)
    if state.redeals != problem.redeals and useless:
        spare -= 1
        useless &= out_of_reach(turn, waste, True, takers, &spare)
    useless |= too_far
    if not useless:
        return False
    cdef Tally partners = state.partners
    while useless:
        partners -= turn.partner[turn.rank[PILE + lowest(useless)]]
        useless &= useless - 1
    return not can_clear(goal.open_pile, shape, partners)


# Dead ends
# ---------
# Signs in the pile that a state of the general search cannot reach its goal. The open pile sees only the pyramid.

cdef enum:
    MOST_IN_COLUMN = 4
    FAILS = 1
    CLEARS = 2


cdef inline Tally partners_in_waste(const Turn* turn, const State* state) noexcept nogil:
    cdef Bits cards = chosen(state.pile[0], below(state.drawn))
    cdef Tally partners = 0
    while cards:
        partners += turn.partner[turn.rank[PILE + lowest(cards)]]
        cards &= cards - 1
    return partners


cdef inline bint has_first_draw_column(const Problem* problem) noexcept nogil:
    return problem.draw > 1 and problem.wastes == 1 and not (has_pile_pairs(problem) or problem.reserve_size)


cdef bint clears_past(Jumps* jumps, int shape, Tally partners, uint32_t column) noexcept nogil:
    """Whether the open pile can clear a shape with these partners and a column: a rank in each four bits, top first."""
    cdef Deal* deal = jumps.turn.deal
    cdef OpenPile* open_pile = jumps.turn.goal.open_pile
    cdef uint32_t rest = column, key = column << 16 | shape
    cdef Tally with_column = partners
    while rest:
        with_column, rest = with_column + jumps.turn.partner[rest & 15], rest >> 4
    if column & 15 == KING:
        return clears_past(jumps, shape, partners, column >> 4)
    if can_clear(open_pile, shape, partners):
        return True
    if not (column and can_clear(open_pile, shape, with_column)):
        return False
    cdef uint32_t known = slot_for(&jumps.columns, partners, key).time if jumps.columns.size else 0
    if known or not tick(&deal.meter):
        return known == CLEARS

    cdef Bits exposed = SHAPES[shape].exposed, mates
    cdef bint clears = False
    cdef int place, rank
    while exposed and not clears:
        place = highest(exposed)
        exposed ^= bit(place)
        rank, mates = deal.problem.pyramid[place], mates_of(deal, shape, place)
        if rank + (column & 15) == KING:
            clears = clears_past(jumps, after_card(deal, shape, place), partners, column >> 4)
        while mates and not clears:
            clears = clears_past(jumps, after_pair(deal, shape, place, lowest(mates)), partners, column)
            mates &= mates - 1
        if of_rank(partners, rank) and not clears:
            clears = clears_past(jumps, after_card(deal, shape, place), partners - one(rank), column)
    is_earliest(&jumps.columns, &deal.meter, partners, key, CLEARS if clears else FAILS)
    return clears


cdef bint is_held_up_by_first_draw(Jumps* jumps, const State* state, int shape) noexcept nogil:
    """The cards of a pass's first draw land on an empty waste, so they can only go from the top down, like a column."""
    cdef const Problem* problem = &jumps.turn.deal.problem
    cdef Bits cards = chosen(state.pile[0], below(min(problem.draw, state.drawn or MOST_IN_COLUMN, MOST_IN_COLUMN)))
    cdef Tally partners = state.partners
    cdef uint32_t column = 0
    while cards:
        column = column << 4 | problem.pile[lowest(cards)]
        partners -= jumps.turn.partner[column & 15]
        cards &= cards - 1
    return not clears_past(jumps, shape, partners, column)


cdef bint is_dead_end(Jumps* jumps, const State* state, int shape) noexcept nogil:
    """`shape` is the state's, past its exposed kings, and the open pile must have been asked about it."""
    cdef const Deal* deal = jumps.turn.deal
    cdef const Problem* problem = &deal.problem
    if jumps.turn.goal.objective == SHORTEST and is_classic(problem) and not problem.waste_pairing:
        if is_short_of_moves(&jumps.turn, state, shape):
            return True
    if jumps.turn.goal.must_win and has_first_draw_column(problem) and is_held_up_by_first_draw(jumps, state, shape):
        return True
    if not jumps.turn.goal.takes_all or problem.wastes > 1 or not problem.pile_size:
        return False
    cdef Tally pyramid = cards_in(jumps.turn.goal.open_pile, shape)
    if not (has_pile_pairs(problem) or state.reserve):
        return not at_least(pyramid, state.partners)
    if problem.pile_size > MAX_PILE:
        return False
    if state.redeals == problem.redeals and not problem.waste_pairing and not is_first(state):
        if strands_a_waste_card(state.partners, partners_in_waste(&jumps.turn, state), pyramid):
            return True
    return not state.reserve and pairs_must_cross(deal, state.pile[0], state.partners, pyramid)


# The beam
# --------
# The general search: a widening beam over jumps. It plays any rules, for any goal.
#
# Each function writes the line that it finds to the answer, and leaves the answer alone if it finds none.
#
# Goes through the game a jump at a time, keeping only the most promising states of each layer.
#
# A narrow beam finds most wins at once. A beam that had to drop nothing has seen everything, and is a proof.
# Every way to a state takes the same number of jumps, so no state is expanded twice in a run, and only two
# layers are ever held.

cdef enum:
    ANY_WIDTH = 0


cdef enum:
    # The widths and the priorities were tuned on the node counts of `bench solver`.
    FIRST_WIDTH = 2
    WIDENING = 8
    # The fewest moves are nearly always found by the second beam, and all that is left then is the proof.
    FIRST_WIDTH_FOR_MOVES = 16
    WIDTH_FOR_PROOF = 1 << 16
    GRADES = 128
    UNPROVED = -2

cdef struct BackPointer:
    uint32_t parent
    Step step

cdef struct Beam:
    Deal* deal
    Goal* goal
    Jumps jumps
    State start
    int enough    # a line worth less than this raises the target; one worth as much ends the search
    int best      # the value of the best line so far, or -1
    bint dropped  # a state that might have led somewhere
    bint weighs_pyramid
    Layer layers[2]
    Buffer trail  # a back pointer for each state that was expanded
    uint32_t trail_size
    Buffer order  # the indexes of a layer's states, best first; and then their priorities


cdef inline int priority(const Beam* beam, const State* state) noexcept nogil:
    """Lower is better. It only decides what is tried first, so it needs no proof."""
    cdef const Problem* problem = &beam.deal.problem
    cdef int size = SHAPES[state.shape].size, in_pile = count(state.pile[0])
    if beam.goal.objective == SHORTEST:
        return 2 * moves_at_least(beam.goal, state) + state.moves + in_pile - size
    if beam.goal.counts_moves:
        return 2 * moves_at_least(beam.goal, state) + state.moves + removals_at_least(beam.goal, state)
    if problem.redeals == UNLIMITED:
        return 4 * size + state.drawn + 2 * in_pile
    cdef int clock = state.redeals * (problem.pile_size * 2 // 3 + 1) + state.drawn
    return clock + size if beam.weighs_pyramid else 2 * clock + in_pile


cdef bint rank_states(Beam* beam, const Layer* layer) noexcept nogil:
    """A counting sort."""
    cdef const State* states = <State*>layer.states.data
    cdef uint32_t starts[GRADES + 1]
    cdef uint32_t index
    cdef int grade, best = NO_LINE, worst = -NO_LINE
    if not ensure(&beam.deal.meter, &beam.order, layer.size * 2 * sizeof(uint32_t)):
        return False
    cdef int* priorities = <int*>beam.order.data + layer.size
    for index in range(layer.size):
        grade = priorities[index] = priority(beam, states + index)
        best, worst = min(best, grade), max(worst, grade)
    worst = max(0, min(worst - best, GRADES - 1))
    memset(starts, 0, (worst + 2) * sizeof(uint32_t))
    for index in range(layer.size):
        starts[min(priorities[index] - best, worst) + 1] += 1
    for grade in range(worst):
        starts[grade + 1] += starts[grade]
    for index in range(layer.size):
        grade = min(priorities[index] - best, worst)
        (<uint32_t*>beam.order.data)[starts[grade]] = index
        starts[grade] += 1
    return True


cdef inline bint is_alive(Beam* beam, const State* state) noexcept nogil:
    cdef Goal* goal = beam.goal
    if goal.counts_moves and moves_at_least(goal, state) >= goal.to_beat:
        return False
    cdef int shape = past_kings(beam.deal, state.shape)
    return can_clear(goal.open_pile, shape, state.partners) and not is_dead_end(&beam.jumps, state, shape)


cdef void write_line(Beam* beam, const State* last, int length) noexcept nogil:
    cdef BackPointer back = BackPointer(last.parent, last.step)
    cdef Answer* answer = beam.deal.answer
    cdef int pile_size = beam.deal.problem.pile_size
    answer.length, answer.left, answer.gained = length, SHAPES[last.shape].size, value_of(beam.goal, last)
    answer.implied[0] = ~beam.start.pile[0] & (below(pile_size) if pile_size < 64 else ~0ULL)
    answer.implied[1] = ~beam.start.pile[1] & below(max(pile_size - 64, 0))
    answer.kept_kings = beam.deal.in_pyramid[KING] & ~beam.goal.implied_kings
    answer.takes_all = beam.goal.must_win and beam.deal.problem.clear_all
    while length:
        length -= 1
        answer.steps[length] = back.step
        back = (<BackPointer*>beam.trail.data)[back.parent]


cdef inline bint is_finished(const Beam* beam) noexcept nogil:
    return beam.best >= beam.enough and not beam.goal.counts_moves


cdef inline bint ends_here(Beam* beam, const State* state, int length) noexcept nogil:
    """Whether there is no point in going on from this state. If its line is the best so far, that is written down."""
    cdef Goal* goal = beam.goal
    cdef bint won = is_won(goal, state)
    if goal.must_win and not won:
        return False
    cdef int value = value_of(goal, state)
    if goal.counts_moves:
        if value >= goal.target and state.moves < goal.to_beat:
            beam.best, goal.to_beat = value, state.moves
            write_line(beam, state, length)
    elif value > beam.best and value >= goal.target:
        beam.best = value
        write_line(beam, state, length)
    return won or value >= beam.enough


cdef void run_beam(Beam* beam, size_t width) noexcept nogil:
    cdef Deal* deal = beam.deal
    cdef Layer* layer = beam.layers
    cdef Layer* following = beam.layers + 1
    cdef const State* state
    cdef uint32_t index
    cdef size_t room
    cdef int length = 0
    beam.trail_size, beam.dropped = 0, False
    if not empty_layer(layer, &deal.meter, 1):
        return
    offer(layer, &deal.meter, &beam.start, 0)
    while layer.size and empty_layer(following, &deal.meter, layer.size):
        if layer.size > width and not rank_states(beam, layer):
            return
        room = width
        for index in range(layer.size):
            state = <State*>layer.states.data + ((<uint32_t*>beam.order.data)[index] if layer.size > width else index)
            if ends_here(beam, state, length):
                if is_finished(beam):
                    return
            elif not is_alive(beam, state):
                continue
            elif not room:
                beam.dropped = True
                break
            elif tick(&deal.meter) and ensure(&deal.meter, &beam.trail, (beam.trail_size + 1) * sizeof(BackPointer)):
                (<BackPointer*>beam.trail.data)[beam.trail_size] = BackPointer(state.parent, state.step)
                expand(&beam.jumps, state, beam.trail_size, deal.problem.fresh and not length, following)
                beam.trail_size += 1
                room -= 1
            else:
                return
        layer, following, length = following, layer, length + 1


cdef int widen(Goal* goal, int target, int enough, bint counts_moves, size_t width, size_t widest) noexcept nogil:
    """Widens the beam until it is finished or has dropped nothing. Returns the value of the line found, or -1.

    Returns UNPROVED rather than go beyond `widest`, unless that is ANY_WIDTH.
    """
    cdef Deal* deal = goal.deal
    cdef const Problem* problem = &deal.problem
    cdef Beam beam
    if not aim(goal, target, counts_moves):
        return -1
    memset(&beam, 0, sizeof(Beam))
    beam.deal, beam.goal, beam.enough, beam.best = deal, goal, enough, -1
    beam.weighs_pyramid = not (goal.must_win and is_classic(problem))
    beam.start = first_state(&beam.jumps, goal)
    beam.layers[0].drawing = beam.layers[1].drawing = Drawing(
        0 if problem.must_play else problem.draw, counts_moves, problem.wastes == 1, problem.redeals == UNLIMITED
    )
    while True:
        run_beam(&beam, width)
        if not beam.dropped or deal.meter.stopped or is_finished(&beam):
            break
        if not counts_moves and beam.best >= goal.target and not aim(goal, beam.best + 1, False):
            break
        width = WIDTH_FOR_PROOF if counts_moves and width == FIRST_WIDTH_FOR_MOVES * WIDENING else width * WIDENING
        if width > widest != ANY_WIDTH:
            beam.best = UNPROVED
            break
    discard_layer(beam.layers, &deal.meter)
    discard_layer(beam.layers + 1, &deal.meter)
    forget_orders(&beam.jumps.orders, &deal.meter)
    release(&deal.meter, &beam.jumps.columns.visits)
    release(&deal.meter, &beam.trail)
    release(&deal.meter, &beam.order)
    return beam.best


cdef bint reach(Goal* goal, int target) noexcept nogil:
    """Looks for any line that reaches the target."""
    return widen(goal, target, target, False, FIRST_WIDTH, ANY_WIDTH) >= 0


cdef Verdict win_within(Goal* goal, size_t narrowest, size_t widest) noexcept nogil:
    """Looks for a win with beams between these widths. STOPPED if they find none and prove nothing."""
    cdef int best = widen(goal, 0, 0, False, narrowest, widest)
    return WON if best >= 0 else STOPPED if best == UNPROVED else LOST


cdef int maximise(Goal* goal, int enough) noexcept nogil:
    """Looks for the line of the highest value, and returns that value. It stops short at one that is worth
    `enough`."""
    return widen(goal, 0, enough, False, FIRST_WIDTH, ANY_WIDTH)


cdef bint minimise_moves(Goal* goal, int target) noexcept nogil:
    """Looks for the fewest moves that reach the target."""
    return widen(goal, target, target, True, FIRST_WIDTH_FOR_MOVES, ANY_WIDTH) >= 0
