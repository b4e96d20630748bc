# Removals
# --------
# The removals that one state of the general search offers at one turn of its stock, each made and passed on.

cdef enum:
    REMOVALS_HELD = 32
    EXPOSURES_KEPT = 512

# How far play has got through the cards, as a removal finds it.
cdef struct Removal:
    Step step
    uint32_t order
    uint16_t moves
    uint8_t drawn, redeals, tolls  # `drawn` is without the cards that it takes

# What a shape's exposed cards allow. Many states have the same shape.
cdef struct Exposure:
    Bits pile_cards  # those of the first MAX_PILE that can go with one of them, or alone
    Bits can_go      # the kings, and the later card of each pair
    Tally ready      # the fifth bit for each rank that has a card whose partners in the pyramid are all exposed
    uint16_t ranks   # a bit for each that can go with one of them
    uint16_t shape   # plus one

cdef struct Turn:
    # For the whole search:
    Deal* deal
    Goal* goal
    uint8_t rank[NO_CARD + 1]      # by card, as a Step names it; 0 for NO_CARD
    uint8_t tolls[MAX_CARDS + 1]   # by pile card, those before it; last, all of them
    Tally partner[KING + 1]        # by rank, what a pile card adds to `State.partners`
    Exposure exposures[EXPOSURES_KEPT]
    # For the state that is being expanded:
    const Exposure* exposure
    Removal removals[REMOVALS_HELD]  # those that have yet to be made
    int held
    Layer* into
    State state                    # as the turns so far have left it
    int turns
    int most_moves                 # with which it can still beat the best line
    uint8_t pile[MAX_CARDS]        # its cards in order
    int pile_size
    uint32_t reserve_tops
    uint32_t wanted                # a bit for each rank that can go with the pyramid or the reserve, or alone
    Bits wanted_cards              # the same, of the pile's first MAX_PILE cards


cdef inline int lift(const Turn* turn, State* state, int card) noexcept nogil:
    """Takes a card off the table. Returns 1 if it was the pile's."""
    if card < PILE:
        state.shape = without(state.shape, card)
        return 0
    state.partners -= turn.partner[turn.rank[card]]
    if card >= RESERVE:
        state.reserve ^= 1U << (card - RESERVE)
        return 0
    card -= PILE
    if card < 64:
        state.pile[0] ^= bit(card)
    else:
        state.pile[1] ^= bit(card - 64)
    cdef int tolls = max(state.tolls, turn.tolls[card])
    state.moves, state.tolls = state.moves + tolls - state.tolls, tolls
    return 1


cdef inline void take_implied_kings(const Goal* goal, State* state) noexcept nogil:
    while SHAPES[state.shape].exposed & goal.implied_kings:
        state.shape = without(state.shape, lowest(SHAPES[state.shape].exposed & goal.implied_kings))
        state.moves += goal.counts_moves
        state.removals += goal.counts[KING]


cdef void make_removals(Turn* turn) noexcept nogil:
    """Makes those that are held, in one loop, so that each new state stays in registers until it is wanted."""
    cdef const Goal* goal = turn.goal
    cdef const Removal* removal
    cdef State state
    cdef int index, from_pile
    for index in range(turn.held):
        removal = turn.removals + index
        state.pile[0], state.pile[1], state.reserve = turn.state.pile[0], turn.state.pile[1], turn.state.reserve
        state.partners, state.shape, state.parent = turn.state.partners, turn.state.shape, turn.state.parent
        state.order, state.drawn, state.redeals = removal.order, removal.drawn, removal.redeals
        state.tolls, state.moves, state.step = removal.tolls, removal.moves + goal.counts_moves, removal.step
        state.removals = turn.state.removals + goal.counts[turn.rank[removal.step.card]]
        from_pile = lift(turn, &state, removal.step.card)
        if removal.step.mate != NO_CARD:
            from_pile += lift(turn, &state, removal.step.mate)
        take_implied_kings(goal, &state)
        if not goal.counts_moves or moves_at_least(goal, &state) < goal.to_beat:
            offer(turn.into, &turn.deal.meter, &state, turn.pile_size - from_pile)
    turn.held = 0


cdef inline void remove(Turn* turn, int card, int mate, int from_waste) noexcept nogil:
    cdef const State* state = &turn.state
    if turn.held == REMOVALS_HELD:
        make_removals(turn)
    turn.removals[turn.held] = Removal(
        step(card, mate, turn.turns), state.order, state.moves, state.drawn - from_waste, state.redeals, state.tolls
    )
    turn.held += 1


cdef inline uint32_t tops_of_rank(const Turn* turn, int rank) noexcept nogil:
    """The available reserve cards of a rank. Of those that lie on nothing, one is as good as another."""
    cdef uint32_t tops = turn.reserve_tops & turn.deal.in_reserve[rank]
    cdef uint32_t alone = tops & ~(turn.deal.problem.covered << 1)
    return tops & ~(alone & (alone - 1))


cdef inline void remove_with_reserve(Turn* turn, int card, int from_waste) noexcept nogil:
    cdef uint32_t tops = tops_of_rank(turn, KING - turn.rank[card])
    while tops:
        remove(turn, card, RESERVE + lowest(tops), from_waste)
        tops &= tops - 1


cdef inline void remove_with_pyramid(Turn* turn, int card, int from_waste) noexcept nogil:
    cdef Bits places = SHAPES[turn.state.shape].exposed & turn.deal.in_pyramid[KING - turn.rank[card]]
    while places:
        remove(turn, card, highest(places), from_waste)
        places ^= bit(highest(places))


cdef inline void remove_pile_card(Turn* turn, int card, int from_waste) noexcept nogil:
    """In each way that needs no other card of the pile."""
    if turn.rank[card] == KING:
        remove(turn, card, NO_CARD, from_waste)
        return
    remove_with_pyramid(turn, card, from_waste)
    if turn.reserve_tops:
        remove_with_reserve(turn, card, from_waste)


cdef inline void remove_within_reserve(Turn* turn) noexcept nogil:
    cdef uint32_t tops
    cdef int rank
    for rank in range(KING // 2 + 1, KING + 1):
        tops = tops_of_rank(turn, rank)
        while tops:
            if rank == KING:
                remove(turn, RESERVE + lowest(tops), NO_CARD, 0)
            else:
                remove_with_reserve(turn, RESERVE + lowest(tops), 0)
            tops &= tops - 1


cdef inline bint remove_without_pile(Turn* turn) noexcept nogil:
    """Returns whether a pyramid card can go so."""
    cdef Bits exposed = turn.exposure.can_go, mates
    cdef bint can_go = False
    cdef int place
    if turn.reserve_tops:
        exposed = SHAPES[turn.state.shape].exposed
    while exposed:
        place = highest(exposed)
        exposed ^= bit(place)
        if turn.rank[place] == KING:
            remove(turn, place, NO_CARD, 0)
            can_go = True
            continue
        mates = mates_of(turn.deal, turn.state.shape, place)
        can_go |= mates != 0
        while mates:
            remove(turn, place, lowest(mates), 0)
            mates &= mates - 1
        if turn.reserve_tops & turn.deal.in_reserve[KING - turn.rank[place]]:
            remove_with_reserve(turn, place, 0)
            can_go = True
    if turn.reserve_tops:
        remove_within_reserve(turn)
    return can_go


cdef inline bint count_turn(Turn* turn) noexcept nogil:
    """False if no line that makes this draw or redeal is worth having."""
    turn.turns += 1
    turn.state.moves += turn.goal.counts_moves
    return turn.state.moves <= turn.most_moves


cdef inline bint count_redeal(Turn* turn) noexcept nogil:
    """False if it is not allowed, or not worth making."""
    cdef State* state = &turn.state
    cdef int redeals = turn.deal.problem.redeals
    if not turn.pile_size or state.redeals == redeals:
        return False
    state.moves += turn.tolls[MAX_CARDS] - state.tolls
    state.drawn, state.tolls = 0, turn.tolls[MAX_CARDS]
    state.redeals += redeals != UNLIMITED
    return count_turn(turn)


# Single draws
# ------------
# The general search's way through a stock that is drawn a card at a time, when nothing can forbid a draw.
#
# It goes straight to each card that can be removed, which is faster than turning every one.

cdef inline bint draws_singly(const Problem* problem) noexcept nogil:
    return problem.draw == 1 and not problem.must_play and problem.pile_size <= MAX_PILE


cdef inline Bits paired_with_previous(const Deal* deal, Bits pile) noexcept nogil:
    cdef Bits paired = 0
    cdef int rank
    for rank in range(1, KING):  # the sum carries each card's bit across the gap to the next card
        paired |= (((deal.in_pile[rank] & pile) << 1) + ~pile) & deal.in_pile[KING - rank]
    return paired & pile


cdef inline bint remove_in_turn(Turn* turn, Bits cards, Bits wanted, Bits paired) noexcept nogil:
    """Brings up each of `cards` that can be removed. False if it is no use going further."""
    cdef State* state = &turn.state
    cdef Bits pile = state.pile[0], before
    cdef int card, draws, is_drawn = not turn.deal.problem.face_up_stock
    cards &= wanted | paired
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        before = pile & below(card)
        draws = count(before) + is_drawn - state.drawn
        state.drawn, state.moves, turn.turns = (
            state.drawn + draws, state.moves + draws * turn.goal.counts_moves, turn.turns + draws
        )
        if state.moves > turn.most_moves:
            return False
        if wanted & bit(card):
            remove_pile_card(turn, PILE + card, is_drawn)
        if paired & bit(card):
            remove(turn, PILE + card, PILE + highest(before), 1 + is_drawn)
        elif not is_drawn and turn.rank[PILE + card] == KING:  # removing it costs the same move as drawing it
            return False
    return True


cdef inline void draw_singly(Turn* turn, bint fresh) noexcept nogil:
    cdef const Problem* problem = &turn.deal.problem
    cdef State* state = &turn.state
    cdef Bits pile = state.pile[0], waste = chosen(pile, below(state.drawn)), stock = pile ^ waste
    cdef Bits wanted = turn.wanted_cards, paired = paired_with_previous(turn.deal, pile)
    cdef int top, draws

    # 1. The waste's top.
    if waste:
        top = highest(waste)
        if wanted & bit(top):
            remove_pile_card(turn, PILE + top, 1)
        if paired & bit(top) and (fresh or problem.waste_pairing):
            remove(turn, PILE + top, PILE + highest(waste ^ bit(top)), 2)

    # 2. The stock.
    if not has_pile_pairs(problem):
        paired = 0
    if not remove_in_turn(turn, stock, wanted, paired):
        return

    # 3. The waste, once it has been turned over.
    draws = turn.pile_size - state.drawn
    state.moves, turn.turns = state.moves + draws * turn.goal.counts_moves, turn.turns + draws
    if count_redeal(turn):
        remove_in_turn(turn, waste, wanted, paired)


# Jumps
# -----
# The game as jumps: "draw, and redeal if need be, up to a removal, and make it". Any rules.
#
# Drawing is only ever a way to reach a removal, and once the pile is back in an order that it has been in, going
# on reaches nothing new. So jumps can do all that single moves can, and a line has no more of them than of cards.
#
# Goes through the stock from a state, as a player would, and makes each removal at the first turn that allows it.

cdef struct Jumps:
    Turn turn
    Orders orders
    Seen columns  # what `clears_past` has found


cdef enum:
    MOST_MOVES = 60000  # that a State and a Step have room for. Only restacked wastes can take so many


cdef State first_state(Jumps* jumps, Goal* goal) noexcept nogil:
    """Readies `jumps` for the goal as it is aimed, and returns the state to start from. `orders` must be all zeros at
    first."""
    cdef const Problem* problem = &goal.deal.problem
    cdef Turn* turn = &jumps.turn
    cdef int index, tolls = 0
    cdef State state
    memset(&state, 0, sizeof(State))
    turn.deal, turn.goal, jumps.orders.stride = goal.deal, goal, problem.pile_size + 1
    memcpy(turn.rank, problem.pyramid, MAX_PLACES)
    memcpy(turn.rank + PILE, problem.pile, problem.pile_size)
    memcpy(turn.rank + RESERVE, problem.reserve, problem.reserve_size)
    turn.rank[NO_CARD] = turn.partner[KING] = 0
    for index in range(1, KING):
        turn.partner[index] = one(KING - index)
    for index in range(problem.pile_size):
        turn.tolls[index] = tolls
        if goal.implies_stock_kings and problem.pile[index] == KING and index >= problem.waste_size:
            tolls += goal.tolls != 0
        else:
            state.pile[index >> 6] |= bit(index & 63)
    turn.tolls[MAX_CARDS] = tolls
    state.reserve, state.partners = below(problem.reserve_size), goal.deal.partners
    state.shape, state.drawn = goal.deal.shape, problem.waste_size
    take_implied_kings(goal, &state)
    return state


cdef inline bint is_left(const State* state, int card) noexcept nogil:
    return state.pile[card >> 6] >> (card & 63) & 1


cdef void find_exposure(const Deal* deal, int shape, Exposure* exposure) noexcept nogil:
    cdef Bits exposed = SHAPES[shape].exposed, places = exposed & ~deal.in_pyramid[KING], covered
    cdef int place, rank
    exposure[0] = Exposure(deal.in_pile[KING], exposed & deal.in_pyramid[KING], 0, 0, shape + 1)
    while places:
        place = lowest(places)
        places &= places - 1
        rank = deal.problem.pyramid[place]
        exposure.pile_cards |= deal.in_pile[KING - rank]
        exposure.ranks |= 1U << (KING - rank)
        exposure.can_go |= <Bits>(mates_of(deal, shape, place) != 0) << place
        covered = (SHAPES[shape].cards ^ exposed) & deal.in_pyramid[KING - rank]
        if not covered & ~(0 if deal.problem.cover_pair else BENEATH[place]):
            exposure.ready |= 16 * one(rank)


cdef inline void look_at(Turn* turn, const State* state) noexcept nogil:
    """Sees what the pyramid and the reserve can take."""
    cdef Exposure* exposure = turn.exposures + state.shape % EXPOSURES_KEPT
    cdef Bits cards = state.reserve & ~(state.reserve >> 1 & turn.deal.problem.covered)
    cdef int rank
    if exposure.shape != state.shape + 1:
        find_exposure(turn.deal, state.shape, exposure)
    turn.state, turn.turns, turn.exposure, turn.reserve_tops = state[0], 0, exposure, cards
    turn.wanted, turn.wanted_cards = exposure.ranks | 1U << KING, exposure.pile_cards
    while cards:
        rank = KING - turn.rank[RESERVE + lowest(cards)]
        turn.wanted |= 1U << rank & ~1U
        turn.wanted_cards |= turn.deal.in_pile[rank]
        cards &= cards - 1


cdef inline bint has_partners_ready(const Turn* turn, int card, int* how_many) noexcept nogil:
    """Whether every card that this one could ever go with is available now, and none is in the pile."""
    cdef const Deal* deal = turn.deal
    cdef int rank = turn.rank[card], index = card - RESERVE
    cdef Bits places = SHAPES[turn.state.shape].cards & deal.in_pyramid[KING - rank]
    cdef uint32_t reserve = turn.state.reserve & deal.in_reserve[KING - rank]
    if of_rank(turn.state.partners, rank) != (count(reserve) if reserve else 0):
        return False
    if card < PILE and not deal.problem.cover_pair:
        places &= ~BENEATH[card]
    while index > 0 and deal.problem.covered >> (index - 1) & 1:
        index -= 1
        reserve &= ~(1U << index)
    if places & ~SHAPES[turn.state.shape].exposed or reserve & ~turn.reserve_tops:
        return False
    how_many[0] = count(places) + count(reserve)
    return True


cdef inline bint make_forced_removal(Turn* turn) noexcept nogil:
    """A card that has to go, and whose partners are all ready, may as well go now: that disturbs no draw.

    Returns whether there was one. Its removals, which may be none, are then the only ones worth trying.
    """
    cdef const Goal* goal = turn.goal
    cdef bint clear_all = turn.deal.problem.clear_all
    cdef Bits kings = turn.reserve_tops & turn.deal.in_reserve[KING], cards
    cdef int card, partners = 0, fewest = MAX_CARDS, best = NO_CARD
    if not (turn.reserve_tops or turn.exposure.ready & ~(turn.state.partners + each(15))):
        return False
    if kings and (clear_all or not goal.counts_moves):
        remove(turn, RESERVE + lowest(kings), NO_CARD, 0)
        return True
    cards = SHAPES[turn.state.shape].exposed
    while cards:
        if has_partners_ready(turn, lowest(cards), &partners) and partners < fewest:
            best, fewest = lowest(cards), partners
        cards &= cards - 1
    cards = turn.reserve_tops if clear_all else 0
    while cards:
        if has_partners_ready(turn, RESERVE + lowest(cards), &partners) and partners < fewest:
            best, fewest = RESERVE + lowest(cards), partners
        cards &= cards - 1
    if best == NO_CARD:
        return False
    remove_with_pyramid(turn, best, 0)
    remove_with_reserve(turn, best, 0)
    return True


cdef inline void turn_one_waste(Turn* turn, bint fresh, bint pyramid_can_go) noexcept nogil:
    cdef const Problem* problem = &turn.deal.problem
    cdef State* state = &turn.state
    cdef const uint8_t* rank = turn.rank
    cdef int size = turn.pile_size, began = state.drawn, top, under, upcoming
    # A face-up card that is drawn alone can do nothing in the waste that it could not do before.
    cdef bint draw_brings_news = not (problem.face_up_stock and problem.draw == 1), is_news = True, redealt = False
    # Once it is in step with the first, the next pass brings up the same cards.
    cdef int last_drawn = began if problem.draw == 1 or began % problem.draw == 0 else size
    cdef bint takes_every_king = problem.face_up_stock and problem.draw == 1 and not problem.must_play
    while True:
        top = turn.pile[state.drawn - 1] if state.drawn else NO_CARD
        upcoming = turn.pile[state.drawn] if problem.face_up_stock and state.drawn < size else NO_CARD
        if is_news:
            if turn.wanted >> rank[top] & 1:
                remove_pile_card(turn, top, 1)
            if state.drawn > 1 and (fresh or problem.waste_pairing):
                under = turn.pile[state.drawn - 2]
                if rank[top] + rank[under] == KING:
                    remove(turn, top, under, 2)
        if upcoming != NO_CARD:
            if turn.wanted >> rank[upcoming] & 1:
                remove_pile_card(turn, upcoming, 0)
            if rank[upcoming] == KING:
                if takes_every_king:  # removing it costs the same move as drawing it
                    return
            elif rank[top] + rank[upcoming] == KING:
                remove(turn, upcoming, top, 1)
        if problem.must_play and (pyramid_can_go or turn.exposure.ranks & (1U << rank[top] | 1U << rank[upcoming])):
            return
        if state.drawn < size:
            state.drawn, fresh, is_news = min(state.drawn + problem.draw, size), problem.fresh_pair, draw_brings_news
            if redealt and state.drawn > last_drawn or not count_turn(turn):
                return
        elif redealt or not count_redeal(turn):
            return
        else:
            redealt = True
        if problem.must_play and turn.reserve_tops:  # it may uncover a card that forbids the draw, so it can wait
            remove_within_reserve(turn)


cdef inline int waste_of(const Problem* problem, uint32_t order, int index) noexcept nogil:
    """The waste that the card at this index of an order lies in, or will be dealt to."""
    if order != FIRST_ORDER:
        return index % problem.wastes
    if index >= problem.waste_size:
        return (index - problem.waste_size) % problem.wastes
    index = problem.waste_size - index
    return (index <= problem.later_wastes[1]) + (index <= problem.later_wastes[1] + problem.later_wastes[0])


cdef inline bint remove_from_wastes(Turn* turn, const int* tops, int changed) noexcept nogil:
    """The removals that involve one of the first `changed` wastes. Returns whether a pyramid card can go."""
    cdef int waste, other, rank
    cdef uint32_t ranks = 0
    for waste in range(changed):
        rank = turn.rank[tops[waste]]
        ranks |= 1U << rank
        if turn.wanted >> rank & 1:
            remove_pile_card(turn, tops[waste], 1)
        for other in range(waste + 1, MAX_WASTES if 0 < rank < KING else 0):
            if rank + turn.rank[tops[other]] == KING:
                remove(turn, tops[waste], tops[other], 2)
    return ranks & turn.exposure.ranks != 0


cdef void restack(Turn* turn, uint8_t* waste) noexcept nogil:
    """Turns the wastes over: the last one's oldest card comes first (P13)."""
    cdef uint8_t cards[MAX_CARDS]
    cdef int wastes = turn.deal.problem.wastes, size = 0, index, which
    for which in range(wastes - 1, -1, -1):
        for index in range(turn.pile_size):
            cards[size] = turn.pile[index]
            size += waste[index] == which
    memcpy(turn.pile, cards, size)
    for index in range(size):
        waste[index] = index % wastes


cdef void turn_several_wastes(Jumps* jumps, uint8_t* waste, bint pyramid_can_go) noexcept nogil:
    cdef Turn* turn = &jumps.turn
    cdef const Problem* problem = &turn.deal.problem
    cdef State* state = &turn.state
    cdef int[MAX_WASTES] tops = [NO_CARD, NO_CARD, NO_CARD]
    cdef int index, changed = problem.wastes
    cdef uint32_t first_restacked = FIRST_ORDER
    for index in range(state.drawn):
        tops[waste[index]] = turn.pile[index]
    while True:
        # Under must_play a removal may uncover a card that forbids the draw, so each can wait.
        pyramid_can_go |= remove_from_wastes(turn, tops, problem.wastes if problem.must_play else changed)
        if problem.must_play and pyramid_can_go:
            return
        changed = min(problem.wastes, turn.pile_size - state.drawn)
        if changed:
            for index in range(changed):
                tops[index] = turn.pile[state.drawn + index]
            state.drawn += changed
            if not count_turn(turn):
                return
        else:
            if not (count_redeal(turn) and tick(&turn.deal.meter)):
                return
            if max(turn.turns, state.moves) > MOST_MOVES:
                stop(&turn.deal.meter, NODES)
                return
            restack(turn, waste)
            state.order = number_of(&jumps.orders, &turn.deal.meter, turn.pile, turn.pile_size)
            if state.order in (FIRST_ORDER, first_restacked):
                return
            if first_restacked == FIRST_ORDER:
                first_restacked = state.order
            tops[0] = tops[1] = tops[2] = NO_CARD
        if problem.must_play and turn.reserve_tops:
            remove_within_reserve(turn)


cdef void expand(Jumps* jumps, const State* state, uint32_t parent, bint fresh, Layer* into) noexcept nogil:
    """Offers each state that is one jump on, with `parent` as its parent. Only the first state can be `fresh`
    (P6)."""
    cdef Turn* turn = &jumps.turn
    cdef const Problem* problem = &turn.deal.problem
    cdef uint8_t waste[MAX_CARDS]
    cdef const uint8_t* order = NULL if state.order == FIRST_ORDER else stored(&jumps.orders, state.order)
    cdef int index, card, size = 0
    cdef Bits cards
    look_at(turn, state)
    turn.into, turn.state.parent, turn.most_moves = into, parent, 0
    if turn.goal.counts_moves:
        turn.most_moves = turn.goal.to_beat - 1 - removals_at_least(turn.goal, state)
    if draws_singly(problem):
        size = count(state.pile[0])
    elif problem.wastes == 1:
        for index in range(2):
            cards = state.pile[index]
            while cards:
                turn.pile[size] = PILE + 64 * index + lowest(cards)
                cards &= cards - 1
                size += 1
    else:
        for index in range(order[0] if order else problem.pile_size):
            card = order[index + 1] if order else PILE + index
            turn.pile[size], waste[size] = card, waste_of(problem, state.order, index)
            size += is_left(state, card - PILE)
    turn.pile_size = size

    cdef bint only_wins_matter = turn.goal.objective not in (SCORE, CHALLENGE)
    cdef bint pyramid_can_go
    if not (only_wins_matter and not (fresh or problem.must_play) and make_forced_removal(turn)):
        pyramid_can_go = remove_without_pile(turn)
        if draws_singly(problem):
            draw_singly(turn, fresh)
        elif problem.wastes == 1:
            turn_one_waste(turn, fresh, pyramid_can_go)
        else:
            turn_several_wastes(jumps, waste, pyramid_can_go)
    make_removals(turn)
