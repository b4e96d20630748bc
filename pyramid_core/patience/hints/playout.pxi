# Playouts
# --------
# A player who follows the policy through one world.
#
# Plays a game to its end: by the policy while cards are unseen, and by the solver once they are not.

# A game's points are 1 for a win and 0 for a loss or, when it is played for the score, minus the cards left.
cdef enum:
    UNSETTLED = 2
    HOPELESS = -(1 << 24)  # the rating of a move that is proved to lose
    CACHED_OUTCOMES = 512
    PLAYOUT_NODES = 3000   # the solver's usual allowance at the end of one playout

# Lines that part soon meet again, so each turn of the stock remembers how its game ended.
cdef struct CachedOutcome:
    uint64_t key
    int points

cdef struct Player:
    World world
    Deal deal  # only the pyramid, for the open pile
    OpenPile open_pile
    const int16_t* weights
    bint for_score
    int64_t solver_nodes  # for each playout; with none, the policy plays to the end
    int noise     # up to this much is added to each rating, at random
    int64_t work  # a measure of time that is the same on every machine: about a tenth of a microsecond
    uint64_t random
    uint64_t shuffles
    CachedOutcome outcomes[CACHED_OUTCOMES]


cdef enum:
    MOST_REDEALS = 3    # more would make playouts longer, and hardly better
    AMPLE_REDEALS = 10  # with this many, a pass spent on looking at the stock is never missed
    TURNS_CACHED = 64
    NEW_PYRAMID_WORK = 20


cdef void describe_pyramid(const InfoState* state, Problem* problem) noexcept nogil:
    cdef int place
    memset(problem, 0, sizeof(Problem))
    for place in range(MAX_PLACES):
        problem.pyramid[place] = state.ranks[place] if SHAPES[state.shape].cards & bit(place) else 0
    problem.cover_pair = state.cover_pair


cdef void describe_piles(const InfoState* state, Problem* problem) noexcept nogil:
    cdef Bits covered = state.reserve ^ reserve_tops(state)
    cdef int waste, index
    for waste in range(state.wastes):
        for index in range(state.waste_size):
            if state.talon[index] // PER_WASTE == waste:
                problem.pile[problem.waste_size] = talon_rank(state, index)
                problem.waste_size += 1
                if waste:
                    problem.later_wastes[waste - 1] += 1
    memcpy(problem.pile + problem.waste_size, state.talon + state.cursor, stock_size(state))
    problem.pile_size = problem.waste_size + stock_size(state)
    for index in range(MAX_RESERVE if state.reserve else 0):
        if state.reserve & bit(index):
            problem.reserve[problem.reserve_size] = state.reserve_ranks[index]
            problem.covered |= (covered >> index & 1) << problem.reserve_size
            problem.reserve_size += 1


cdef bint enter(Player* player, const World* world) noexcept nogil:
    """Takes up a world, and keeps what was learnt if its pyramid is the last one's. The player must be all zeros
    before the first. False if there was no memory."""
    cdef Problem problem
    player.world = world[0]
    player.shuffles += 1
    if face_down_cards(&world.start):
        return True
    describe_pyramid(&world.start, &problem)
    if player.open_pile.deal and not memcmp(&problem, &player.deal.problem, sizeof(Problem)):
        return True
    unload(player)
    player.work += NEW_PYRAMID_WORK + player.deal.meter.nodes
    memset(&player.open_pile, 0, sizeof(OpenPile))
    sort_by_rank(&player.deal, &problem)
    start_meter(&player.deal.meter, NULL)
    return begin_open_pile(&player.open_pile, &player.deal, 0)


cdef void unload(Player* player) noexcept nogil:
    if player.open_pile.deal:
        end_open_pile(&player.open_pile)


cdef int random_below(Player* player, int limit) noexcept nogil:
    """SplitMix64, scaled to the limit."""
    player.random += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = (player.random ^ player.random >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return <int>((bits >> 32) * <uint64_t>limit >> 32)


cdef void shuffle_hidden(Player* player) noexcept nogil:
    cdef uint8_t* hidden = player.world.hidden
    cdef int index, other
    for index in range(1, player.world.hidden_count):
        other = random_below(player, index + 1)
        hidden[index], hidden[other] = hidden[other], hidden[index]
    player.shuffles += 1
    player.work += 2


cdef bint is_finished(const Player* player, const InfoState* state) noexcept nogil:
    return not state.shape and (player.for_score or not state.clear_all or not state.to_come + state.waste)


cdef int points_at_end(const Player* player, const InfoState* state) noexcept nogil:
    return -SHAPES[state.shape].size if player.for_score else is_finished(player, state)


cdef bint may_clear(Player* player, const InfoState* state) noexcept nogil:
    """Whether the pyramid could be cleared with a free pick of all other cards. None of its own may be face down."""
    return can_clear(&player.open_pile, without_kings(state, state.shape), state.partners)


cdef inline bint is_stranded(const InfoState* state, int rank) noexcept nogil:
    """Whether the waste holds more of a rank than have partners outside it, and they cannot pair within it."""
    if state.redeals or state.waste_pairing or state.wastes > 1 or not state.clear_all or rank == KING:
        return False
    return of_rank(state.waste, rank) > of_rank(state.pyramid + state.to_come, KING - rank)


cdef bint is_hopeless(Player* player, const InfoState* before, Move move, const InfoState* after) noexcept nogil:
    """Whether a move loses however the unseen cards lie. Never, when playing for the score."""
    cdef int rank
    if player.for_score:
        return False
    if move.card == NO_CARD:
        return before.waste_size and is_stranded(before, talon_rank(before, before.waste_size - 1))
    rank = rank_at(before, move.card)
    if rank != KING and (is_stranded(after, rank) or is_stranded(after, KING - rank)):
        return True
    return not face_down_cards(&player.world.start) and not can_clear(&player.open_pile, after.shape, after.partners)


cdef int rate(Player* player, const InfoState* state, Move move) noexcept nogil:
    """The policy's rating of a move. A turn, unless it is hopeless, is 0."""
    cdef InfoState after
    cdef Features features
    if move.card == NO_CARD:
        return HOPELESS if is_hopeless(player, state, move, NULL) else 0
    after = state[0]
    play(&after, move)
    if is_hopeless(player, state, move, &after):
        return HOPELESS
    describe(state, move, &after, &features)
    player.work += 2
    return rating(player.weights, &features)


cdef bint is_for_solver(const InfoState* state) noexcept nogil:
    """Whether the solver takes over here: every card has been seen, and more is left than the end of a last pass."""
    return not state.unseen and (state.redeals or stock_size(state) or state.reserve & ~state.pile_bottoms)


cdef int solved(Player* player, const InfoState* state, int64_t nodes) noexcept nogil:
    """The points of perfect play with every card known, or UNSETTLED if the solver needs more than `nodes`."""
    cdef Problem problem
    cdef Limits limits
    cdef Answer answer
    memset(&limits, 0, sizeof(Limits))
    limits.nodes = nodes
    describe_pyramid(state, &problem)
    describe_piles(state, &problem)
    problem.redeals, problem.fresh, problem.fresh_pair = state.redeals, state.fresh, state.fresh_pair
    problem.draw, problem.wastes, problem.must_play = state.draw, state.wastes, state.must_play
    problem.face_up_stock, problem.waste_pairing = state.face_up_stock, state.waste_pairing
    problem.clear_all = state.clear_all and not player.for_score
    solve(&problem, SCORE if player.for_score else WIN, &limits, &answer)
    player.work += 10 + answer.nodes
    if answer.verdict != WON and answer.verdict != LOST:
        return UNSETTLED
    return -answer.left if player.for_score else answer.verdict == WON


cdef inline bint choose(Player* player, const InfoState* state, bint may_solve, Move* best) noexcept nogil:
    """False if there is no move worth making."""
    cdef Move moves[MAX_MOVES]
    cdef int size = list_choices(state, moves), top = HOPELESS, index, value
    player.work += 1
    if not size:
        return False
    best[0] = moves[size - 1]
    if size == 1 and best.card != NO_CARD:
        return True
    if best.card == NO_CARD and may_solve and state.unseen_in_stock and state.redeals >= AMPLE_REDEALS:
        return True
    for index in range(size):
        value = rate(player, state, moves[index])
        if player.noise and value > HOPELESS:
            value += random_below(player, player.noise)
        if value > top:
            top, best[0] = value, moves[index]
    return top > HOPELESS


cdef int play_on(Player* player, InfoState* state) noexcept nogil:
    """The points that come of playing on, and of making a move first."""
    cdef Move move
    cdef uint64_t keys[TURNS_CACHED]
    cdef uint64_t key
    cdef int points = UNSETTLED, turns = 0, turn
    cdef bint may_solve = player.solver_nodes > 0
    while True:
        turn_up(&player.world, state)
        if is_finished(player, state):
            break
        if may_solve and is_for_solver(state):
            points, may_solve = solved(player, state, player.solver_nodes), False
        if points != UNSETTLED or not choose(player, state, may_solve, &move):
            break
        if not player.noise and not (may_solve and (state.unseen_in_stock or not face_down_cards(state))):
            state.redeals = min(state.redeals, MOST_REDEALS)
        play(state, move)
        if move.card == NO_CARD and turns < TURNS_CACHED:
            key = keys[turns] = key_of(state, mixed(1, player.shuffles))
            if player.outcomes[key % CACHED_OUTCOMES].key == key:
                points = player.outcomes[key % CACHED_OUTCOMES].points
                break
            turns += 1
    if points == UNSETTLED:
        points = points_at_end(player, state)
    for turn in range(turns):
        player.outcomes[keys[turn] % CACHED_OUTCOMES] = CachedOutcome(keys[turn], points)
    return points


cdef int play_out(Player* player, const InfoState* state, Move move) noexcept nogil:
    cdef InfoState after = state[0]
    play(&after, move)
    return 0 if is_hopeless(player, state, move, &after) else play_on(player, &after)


# Expectimax
# ----------
# Expectimax: tries every move, and at each unseen card every rank that it could be, by their counts.

cdef enum:
    FEWEST_MEMO_BITS = 16
    MOST_MEMO_BITS = 22
    DEEPEST = 200  # moves, so that the search fits in the half megabyte of a thread's stack

cdef struct Memo:
    uint64_t key
    double points

cdef struct Expectimax:
    Player* player
    Memo* memos
    int memo_bits
    int64_t work_limit
    int depth
    bint gave_up


cdef bint expect(Player* player, const Move* moves, int size, int64_t work, double* points) noexcept nogil:
    """Writes each move's expected points under perfect play by someone who cannot see the hidden cards. False if that
    would take more than `work`, or there was no memory."""
    # With no card unseen, the solver does nearly all of the work.
    cdef int bits = highest(work | 1) if player.world.hidden_count else 0
    bits = max(<int>FEWEST_MEMO_BITS, min(bits, <int>MOST_MEMO_BITS))
    cdef Memo* memos = <Memo*>calloc(<size_t>1 << bits, sizeof(Memo))
    cdef Expectimax search = Expectimax(player, memos, bits, player.work + work, 0, False)
    cdef int index
    if not memos:
        return False
    for index in range(size):
        points[index] = after_move(&search, &player.world.start, moves[index])
    free(memos)
    return not search.gave_up


cdef double after_move(Expectimax* search, const InfoState* state, Move move) noexcept nogil:
    cdef InfoState after = state[0]
    play(&after, move)
    return 0 if is_hopeless(search.player, state, move, &after) else after_turning_up(search, &after)


cdef double after_turning_up(Expectimax* search, const InfoState* state) noexcept nogil:
    """The mean over what the cards that have just come face up may be."""
    cdef InfoState shown
    cdef int where = next_unseen(state), rank, copies, cards = 0
    cdef double total = 0
    if where == NO_CARD:
        return at_best(search, state)
    for rank in range(1, KING + 1):
        copies = of_rank(state.unseen, rank)
        if copies and not search.gave_up:
            shown = state[0]
            reveal(&shown, where, rank)
            total += copies * after_turning_up(search, &shown)
        cards += copies
    return total / cards


cdef uint64_t memo_key(const InfoState* state) noexcept nogil:
    cdef Bits turned_up = SHAPES[state.shape].exposed if state.face_down else 0
    cdef uint64_t key = key_of(state, mixed(1, state.unseen))
    while turned_up:
        key = mixed(key, state.ranks[lowest(turned_up)])
        turned_up &= turned_up - 1
    return key


cdef double at_best(Expectimax* search, const InfoState* state) noexcept nogil:
    cdef Player* player = search.player
    if is_finished(player, state):
        return points_at_end(player, state)
    player.work += 1
    search.gave_up |= player.work > search.work_limit or search.depth > DEEPEST
    if search.gave_up:
        return 0
    cdef uint64_t key = memo_key(state)
    cdef Memo* memo = search.memos + (key >> (64 - search.memo_bits))
    cdef double points
    if memo.key == key:
        return memo.points
    if is_for_solver(state):
        points = solved(player, state, search.work_limit - player.work + 1)
        search.gave_up |= points == UNSETTLED
    else:
        points = of_best_move(search, state)
    memo[0] = Memo(key, points)
    return points


cdef double of_best_move(Expectimax* search, const InfoState* state) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int size = list_choices(state, moves), index
    cdef double best = points_at_end(search.player, state), perfect = not search.player.for_score
    search.depth += 1
    for index in range(size):
        best = max(best, after_move(search, state, moves[index]))
        if best == perfect:
            break
    search.depth -= 1
    return best
