# What the general search is after: a line whose value reaches a target, or that wins, or both.
#
# A line's value is so much for each removal that counts, and so much for the shape that it leaves.
#
# Works out what each shape of the pyramid can be worth, and how far it is from those that are worth enough.

cdef enum:
    NO_LINE = 1 << 20

cdef struct Goal:
    Deal* deal
    OpenPile* open_pile
    Objective objective
    bint must_win
    bint must_redeal          # it is proved that this pass cannot win
    uint8_t counts[KING + 1]  # 1 for each rank whose removals count
    int per_removal, per_pyramid_card
    int for_rows[MAX_ROWS + 1]
    int ceiling               # no line is worth more
    Buffer ceilings           # by shape, the same for lines that end there. Only under CHALLENGE

    # Set by `aim`:
    int target
    bint counts_moves
    int to_beat               # the moves of the best line so far, as `State.moves` counts them
    bint takes_all            # every card has to go
    bint implies_stock_kings  # they are left out of the pile, each to be removed as it comes up
    int tolls                 # the moves that those cost, in a whole pass
    Bits implied_kings        # pyramid kings that go as soon as they are exposed
    # Ending with fewer rows takes more removals in the pyramid, and needs fewer in all. Each choice is an ending.
    int endings
    int removals_for[MAX_ROWS + 1]  # by ending: how many have to count
    Buffer distances          # by shape, then ending: the fewest removals that get there


cdef inline int value_of(const Goal* goal, const State* state) noexcept nogil:
    cdef int pyramid_cards = SHAPES[goal.deal.shape].size - SHAPES[state.shape].size
    return (
        goal.per_removal * state.removals
        + goal.per_pyramid_card * pyramid_cards
        + goal.for_rows[SHAPES[state.shape].rows]
    )


cdef inline bint is_won(const Goal* goal, const State* state) noexcept nogil:
    return not state.shape and not (goal.deal.problem.clear_all and state.pile[0] | state.pile[1] | state.reserve)


cdef inline int removals_at_least(const Goal* goal, const State* state) noexcept nogil:
    """That are still to be made. Only where moves are counted."""
    if goal.endings == 1:
        return max((<uint8_t*>goal.distances.data)[state.shape], goal.removals_for[0] - state.removals)
    cdef const uint8_t* distances = <uint8_t*>goal.distances.data + state.shape * goal.endings
    cdef int ending, fewest = max(distances[0], goal.removals_for[0] - state.removals)
    for ending in range(1, goal.endings):
        fewest = min(fewest, max(distances[ending], goal.removals_for[ending] - state.removals))
    return fewest


cdef inline int moves_at_least(const Goal* goal, const State* state) noexcept nogil:
    """No line through this state is shorter."""
    cdef int stock, fewest = removals_at_least(goal, state)
    if goal.must_redeal and not state.redeals:
        stock = count(state.pile[0]) - state.drawn
        # A face-up card may go in the move that gets past it.
        fewest = max(fewest, stock) if goal.deal.problem.face_up_stock else fewest + stock
        fewest += 1 + goal.tolls - state.tolls
    return state.moves + fewest


cdef enum:
    FAR = 200  # removals: more than any line has


cdef inline bint can_arise(const Deal* deal, int shape) noexcept nogil:
    return not SHAPES[shape].cards & ~SHAPES[deal.shape].cards


cdef int stock_kings(const Problem* problem) noexcept nogil:
    cdef int index, kings = 0
    for index in range(problem.waste_size, problem.pile_size):
        kings += problem.pile[index] == KING
    return kings


cdef int kings_outside(const Deal* deal) noexcept nogil:
    cdef int index, kings = count(deal.in_reserve[KING]) + stock_kings(&deal.problem)
    for index in range(deal.problem.waste_size):
        kings += deal.problem.pile[index] == KING
    return kings


cdef int most_removals(const Goal* goal, Tally taken, int kings) noexcept nogil:
    """Of those that count, if these cards and no others leave the pyramid."""
    cdef const Deal* deal = goal.deal
    cdef const Problem* problem = &deal.problem
    cdef bint all_need_the_pyramid = not (has_pile_pairs(problem) or problem.wastes > 1 or problem.reserve_size)
    cdef int low, high, pairs, removals = goal.counts[KING] * kings
    for low in range(1, KING // 2 + 1):
        high = KING - low
        pairs = min(
            of_rank(taken, low) + of_rank(deal.partners, high), of_rank(taken, high) + of_rank(deal.partners, low)
        )
        if all_need_the_pyramid:
            pairs = min(pairs, of_rank(taken, low) + of_rank(taken, high))
        removals += goal.counts[low] * pairs
    return removals


cdef bint find_ceilings(Goal* goal) noexcept nogil:
    cdef Deal* deal = goal.deal
    cdef Tally cards = tally_of(deal, deal.shape)
    cdef int shape, removals, kings = kings_outside(deal)
    if not ensure(&deal.meter, &goal.ceilings, (deal.shape + 1) * sizeof(int16_t)):
        return False
    cdef int16_t* ceilings = <int16_t*>goal.ceilings.data
    for shape in range(deal.shape + 1):
        ceilings[shape] = -1
        if can_arise(deal, shape) and not (goal.must_win and shape):
            removals = most_removals(
                goal, cards - tally_of(deal, shape), kings + count(deal.in_pyramid[KING] & ~SHAPES[shape].cards)
            )
            ceilings[shape] = goal.per_removal * removals + goal.for_rows[SHAPES[shape].rows]
    goal.ceiling = ceilings[0]
    return True


cdef bint set_goal(Goal* goal, Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil:
    """False if the meter stopped. `goal` need not be initialised."""
    cdef int rank, rows, wanted = deal.problem.challenge.rank if objective == CHALLENGE else 0
    memset(goal, 0, sizeof(Goal))
    goal.deal, goal.open_pile, goal.objective = deal, open_pile, objective
    for rank in range(1, KING + 1):
        goal.counts[rank] = wanted in (0, rank) or rank != KING and rank == KING - wanted
    if objective == CHALLENGE:
        goal.must_win, goal.per_removal = deal.problem.challenge.must_win, deal.problem.challenge.per_removal
        for rows in range(MAX_ROWS + 1):
            goal.for_rows[rows] = deal.problem.challenge.for_rows[rows]
        return find_ceilings(goal)
    if objective == SCORE:
        goal.per_pyramid_card, goal.ceiling = 1, SHAPES[deal.shape].size
    else:
        goal.must_win = True
    return True


cdef inline bint may_end_at(const Goal* goal, int shape) noexcept nogil:
    return (<int16_t*>goal.ceilings.data)[shape] >= goal.target if goal.objective == CHALLENGE else not shape


cdef void choose_implied_kings(Goal* goal) noexcept nogil:
    """A king is best removed at once, unless that wastes a move, ends the game early, or shifts later draws."""
    cdef const Problem* problem = &goal.deal.problem
    cdef bint are_worth_something = goal.per_removal and goal.counts[KING]
    cdef bint cost_nothing = not goal.counts_moves or problem.face_up_stock or goal.must_win and problem.clear_all
    cdef int shape
    # Under must_play a king in the waste can also screen the card beneath it.
    goal.implies_stock_kings = problem.draw == 1 and not problem.must_play and cost_nothing and not are_worth_something
    # Where every card has to go, they add the same to every line.
    if goal.implies_stock_kings and goal.counts_moves and not (goal.must_win and problem.clear_all):
        goal.tolls = stock_kings(problem)
    goal.implied_kings = goal.deal.in_pyramid[KING]
    if goal.objective == CHALLENGE:
        goal.implied_kings &= ~bit(0)
        for shape in range(goal.deal.shape + 1 if goal.counts_moves else 0):
            if may_end_at(goal, shape):
                goal.implied_kings &= ~SHAPES[shape].cards


cdef void list_endings(Goal* goal, int* most_rows) noexcept nogil:
    cdef const Deal* deal = goal.deal
    cdef int rows, needed, kings
    goal.endings, most_rows[0] = 1, 0
    if goal.objective != CHALLENGE:
        kings = count(deal.in_pyramid[KING]) + kings_outside(deal)
        kings -= goal.implies_stock_kings * stock_kings(&deal.problem)
        goal.removals_for[0] = most_removals(goal, tally_of(deal, deal.shape), kings) if goal.takes_all else 0
        return
    goal.endings = 0
    for rows in range(1 if goal.must_win else SHAPES[deal.shape].rows + 1):
        needed = (max(goal.target - goal.for_rows[rows], 0) + goal.per_removal - 1) // goal.per_removal
        if goal.endings and needed == goal.removals_for[goal.endings - 1]:
            goal.endings -= 1
        if not goal.endings or needed <= (goal.ceiling - goal.for_rows[0]) // goal.per_removal:
            most_rows[goal.endings], goal.removals_for[goal.endings] = rows, needed
            goal.endings += 1


cdef bint find_distances(Goal* goal) noexcept nogil:
    """As if the pile had a partner for every card."""
    cdef Deal* deal = goal.deal
    cdef int most_rows[MAX_ROWS + 1]
    cdef int shape, place, after, fewest, ending
    cdef Bits exposed, mates
    cdef uint8_t* distances
    list_endings(goal, most_rows)
    cdef int stride = goal.endings
    if not ensure(&deal.meter, &goal.distances, (deal.shape + 1) * stride):
        return False
    for ending in range(goal.endings):
        distances = <uint8_t*>goal.distances.data + ending
        for shape in range(deal.shape + 1):
            fewest = 0 if may_end_at(goal, shape) and SHAPES[shape].rows <= most_rows[ending] else FAR
            exposed = SHAPES[shape].exposed if fewest and can_arise(deal, shape) else 0
            while exposed:
                place = lowest(exposed)
                exposed &= exposed - 1
                after, mates = without(shape, place), mates_of(deal, shape, place)
                fewest = min(fewest, distances[after * stride] + 1)
                while mates:
                    fewest = min(fewest, distances[without(after, lowest(mates)) * stride] + 1)
                    mates &= mates - 1
            distances[shape * stride] = fewest
    return True


cdef bint aim(Goal* goal, int target, bint counts_moves) noexcept nogil:
    """Sets the target, and has the open pile play for it. False if it is plainly out of reach, or the meter
    stopped."""
    cdef Deal* deal = goal.deal
    cdef int every_removal = 0
    if target > goal.ceiling:
        return False
    goal.target, goal.counts_moves, goal.to_beat, goal.tolls = target, counts_moves, NO_LINE, 0
    goal.takes_all = goal.must_win and deal.problem.clear_all
    choose_implied_kings(goal)
    if goal.objective == SCORE and not begin_open_pile(goal.open_pile, deal, goal.ceiling - target):
        return False
    if goal.objective == CHALLENGE:
        if not begin_open_pile(goal.open_pile, deal, 0):
            return False
        goal.open_pile.ceilings, goal.open_pile.target = <int16_t*>goal.ceilings.data, target
        if not deal.problem.challenge.rank:
            every_removal = (SHAPES[deal.shape].size + deal.problem.pile_size + deal.problem.reserve_size) // 2
            every_removal += (count(deal.in_pyramid[KING]) + kings_outside(deal) + 1) // 2
            goal.takes_all |= target > goal.for_rows[0] + goal.per_removal * (every_removal - 1)
    return can_clear(goal.open_pile, deal.start, deal.partners) and (not counts_moves or find_distances(goal))


cdef void drop_goal(Goal* goal) noexcept nogil:
    release(&goal.deal.meter, &goal.ceilings)
    release(&goal.deal.meter, &goal.distances)
