# The public side of a hand, compiled: turns, bets and face-up cards (K3, K4, K9), and the payout (K5 to K8).
#
# It follows `play.Hand`, and a test plays the two side by side. Seats count from the dealer's left, and a set of
# seats has a bit for each. Rounds count from 0. Nothing here checks that an action is legal.

cdef enum:
    MOST_SEATS = 8
    BETTING_ROUNDS = 5
    NOBODY = -1

cdef enum:  # with nothing to call, CALL is a check and RAISE a bet
    FOLD, CALL, RAISE

ctypedef struct Seat:
    int64_t stack, paid
    uint8_t shown[3]  # how many cards of each row are face up
    uint8_t face_up[3][3]  # by row, in the order that they were flipped
    uint8_t last_row  # of the latest flip
    uint8_t raises[BETTING_ROUNDS]  # bets included
    uint8_t calls[BETTING_ROUNDS]
    uint8_t checks[BETTING_ROUNDS]

ctypedef struct State:
    Seat seats[MOST_SEATS]
    int players
    int64_t bet_sizes[BETTING_ROUNDS]
    int most_bets  # in a round: the bet and the raises
    int round, bets
    bint flipping  # or else betting
    int turn  # NOBODY once no choice is left that could matter
    int still_in, waiting  # sets of seats
    int acted  # those who have acted since the last full bet, and so may not raise
    uint64_t face_up  # a bit for each card's code


cdef inline int size_of(int seats) noexcept nogil:
    seats = (seats & 0x55) + (seats >> 1 & 0x55)
    seats = (seats & 0x33) + (seats >> 2 & 0x33)
    return (seats & 15) + (seats >> 4)


cdef inline int cards_shown(const Seat *seat) noexcept nogil:
    return seat.shown[0] + seat.shown[1] + seat.shown[2]


cdef void start(State *state, int64_t ante) noexcept nogil:
    """Takes the antes. `players`, `bet_sizes`, `most_bets` and the stacks are set, and everything else is zero."""
    cdef int seat
    for seat in range(state.players):
        _pay(&state.seats[seat], ante)
    state.still_in = (1 << state.players) - 1
    _begin_round(state, 0)
    _move_on(state, 0)


cdef void flip(State *state, int seat, int row, int card) noexcept nogil:
    cdef Seat *player = &state.seats[seat]
    player.face_up[row][player.shown[row]] = card
    player.shown[row] += 1
    player.last_row = row
    state.face_up |= <uint64_t>1 << card
    skip_flip(state, seat)


cdef void skip_flip(State *state, int seat) noexcept nogil:
    """Goes on as if this seat had flipped, for a table that does not say what was turned up."""
    if state.flipping and state.turn != NOBODY:
        state.waiting &= ~(1 << seat)
        _move_on(state, state.round)


cdef void act(State *state, int action) noexcept nogil:
    cdef int seat = state.turn
    cdef Seat *player = &state.seats[seat]
    cdef int64_t to_call = owed(state, seat), bet = state.bet_sizes[state.round], increase
    state.waiting &= ~(1 << seat)
    state.acted |= 1 << seat
    if action == FOLD:
        state.still_in &= ~(1 << seat)
    elif action == RAISE:
        increase = _pay(player, to_call + bet) - to_call
        player.raises[state.round] += 1
        state.waiting = state.still_in & ~(1 << seat)
        if 2 * increase >= bet:  # less than half a bet must be matched, but reopens nothing (K9)
            state.bets += 1
            state.acted = 1 << seat
    elif to_call:
        _pay(player, to_call)
        player.calls[state.round] += 1
    else:
        player.checks[state.round] += 1
    _move_on(state, seat + 1)


cdef void forfeit(State *state, int seat) noexcept nogil:
    cdef int other
    state.still_in &= ~(1 << seat)
    for other in range(state.players):
        _pay(&state.seats[other], min(0, owed(state, other)))
    if state.turn != NOBODY:
        _move_on(state, state.turn)


cdef int64_t owed(const State *state, int seat) noexcept nogil:
    cdef int64_t most = 0
    cdef int other
    for other in range(state.players):
        if state.still_in >> other & 1:
            most = max(most, state.seats[other].paid)
    return most - state.seats[seat].paid


cdef bint may_raise(const State *state) noexcept nogil:
    return (
        state.bets < state.most_bets
        and not state.acted >> state.turn & 1
        and state.seats[state.turn].stack > owed(state, state.turn)
        and size_of(_able_to_bet(state)) > 1
    )


cdef double payout(const State *state, const int32_t *keys, int seat) noexcept nogil:
    """What a seat takes from the pots, given everyone's layout keys. A split is exact, with no odd chip.

    Each pot ends at what one of those still in has paid.
    """
    cdef int64_t floor = 0, level, chips
    cdef int other, contenders
    cdef double won = 0
    while state.still_in >> seat & 1 and floor < state.seats[seat].paid:
        level, chips, contenders = state.seats[seat].paid, 0, 0
        for other in range(state.players):
            if state.still_in >> other & 1 and state.seats[other].paid > floor:
                level = min(level, state.seats[other].paid)
                contenders |= 1 << other
        for other in range(state.players):
            chips += max(0, min(level, state.seats[other].paid) - floor)
        won += _part_of_pot(chips, contenders, keys, seat)
        floor = level
    return won


cdef double _part_of_pot(int64_t chips, int contenders, const int32_t *keys, int seat) noexcept nogil:
    cdef int row, other, better, level
    cdef double won = 0
    for row in range(3):
        better = level = 0
        for other in range(MOST_SEATS):
            if contenders >> other & 1:
                better += row_key(keys[other], row) > row_key(keys[seat], row)
                level += row_key(keys[other], row) == row_key(keys[seat], row)
        if not better:  # the first odd chip goes with the bottom, and the second with the middle (K8)
            won += (chips // 3 + (chips % 3 > 2 - row)) / <double>level
    return won


cdef inline int64_t _pay(Seat *seat, int64_t chips) noexcept nogil:
    chips = min(chips, seat.stack)
    seat.stack -= chips
    seat.paid += chips
    return chips


cdef inline int _able_to_bet(const State *state) noexcept nogil:
    cdef int seat, with_chips = 0
    for seat in range(state.players):
        with_chips |= (state.seats[seat].stack > 0) << seat
    return with_chips & state.still_in


cdef inline int _first_from(const State *state, int seats, int seat) noexcept nogil:
    seat %= state.players
    while not seats >> seat & 1:
        seat = seat + 1 if seat + 1 < state.players else 0
    return seat


cdef void _begin_round(State *state, int round) noexcept nogil:
    cdef int seat
    state.round, state.flipping = round, True
    state.bets = state.acted = state.waiting = 0
    for seat in range(state.players):
        state.waiting |= (cards_shown(&state.seats[seat]) <= round) << seat  # but for an early flip (K12)


cdef void _move_on(State *state, int next_seat) noexcept nogil:
    """Finds the next choice, looking clockwise from `next_seat`. A round's number is also its lead (K3)."""
    cdef int able = _able_to_bet(state)
    while size_of(state.still_in) > 1:
        state.waiting &= state.still_in if state.flipping else able
        if not state.flipping and size_of(able) == 1 and not owed(state, _first_from(state, able, 0)):
            break
        if state.waiting:
            state.turn = _first_from(state, state.waiting, next_seat)
            return
        if state.flipping:
            state.flipping, state.waiting = False, able
        elif state.round + 1 < BETTING_ROUNDS and size_of(able) > 1:
            _begin_round(state, state.round + 1)
        else:
            break
        next_seat = state.round
    state.turn = NOBODY
