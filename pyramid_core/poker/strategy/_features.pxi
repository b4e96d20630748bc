# How strong a row is likely to be, given only its own face-up cards, among players who arrange well.
#
# These are the strategy's first guesses, at a few nanoseconds each. They know nothing of the other rows or of the
# betting: the networks add that.

cdef enum:
    # A look is what a row shows: nothing, one rank, or two ranks that are suited or not.
    ONE_CARD_LOOKS = 1 + TOP_STRENGTHS
    LOOKS = ONE_CARD_LOOKS + 2 * MIDDLE_STRENGTHS

ctypedef struct Range:
    const float *below  # the chance of being under each strength; NULL for a row that is all face up
    float standing  # the chance of beating a row that shows nothing
    int typical[3]  # the strengths a sixth, a half and five sixths of the way up

cdef enum:
    HANDS = 60_000  # about 10 ms. The networks were trained on exactly these, so a change needs training again.


cdef inline int look_of(const uint8_t *cards, int shown) noexcept nogil:
    if shown < 2:
        return 1 + top_strength(cards[0]) if shown else 0
    return ONE_CARD_LOOKS + 2 * middle_strength(cards[0], cards[1]) + ((cards[0] ^ cards[1]) & 3 == 0)


cdef inline int strength_of(const uint8_t *cards, int row) noexcept nogil:
    if row == 2:
        return bottom_strength(cards[0], cards[1], cards[2])
    return middle_strength(cards[0], cards[1]) if row else top_strength(cards[0])


cdef inline float chance_against(const Range *rival, int strength, float on_a_tie) noexcept nogil:
    if rival.below == NULL:
        return on_a_tie if strength == rival.typical[0] else strength > rival.typical[0]
    return rival.below[strength] + on_a_tie * (rival.below[strength + 1] - rival.below[strength])


cdef inline Range range_of(RowOdds odds, int row, const uint8_t *cards, int shown) noexcept nogil:
    if shown <= row:
        return odds.ranges[row][look_of(cards, shown)]
    cdef Range known
    known.below = NULL
    known.typical[0] = known.typical[1] = known.typical[2] = strength_of(cards, row)
    known.standing = chance_against(&odds.ranges[row][0], known.typical[0], 0.5)
    return known


@cython.final
cdef class RowOdds:
    cdef readonly LayoutPolicy layouts
    cdef Range ranges[3][LOOKS]
    cdef float top[TOP_STRENGTHS + 1]
    cdef float middle[ONE_CARD_LOOKS][MIDDLE_STRENGTHS + 1]
    cdef float bottom[LOOKS][BOTTOM_STRENGTHS + 1]

    def __init__(self, LayoutPolicy layouts not None):
        cdef int row, look
        self.layouts = layouts
        self.ranges[0][0].below = self.top
        for look in range(ONE_CARD_LOOKS):
            self.ranges[1][look].below = self.middle[look]
        for look in range(LOOKS):
            self.ranges[2][look].below = self.bottom[look]
        _count(self)
        for row, looks, strengths in (
            (0, 1, TOP_STRENGTHS), (1, ONE_CARD_LOOKS, MIDDLE_STRENGTHS), (2, LOOKS, BOTTOM_STRENGTHS)
        ):
            for look in range(looks):
                _sum_up(&self.ranges[row][look], &self.ranges[row][0], strengths)


cdef void _count(RowOdds odds) noexcept:
    """Tallies each strength, one place up, under every look that its row could have."""
    cdef uint8_t pack[52]
    cdef uint8_t laid[6]
    cdef uint8_t two[2]
    cdef uint8_t *cards
    cdef uint64_t random = 0
    cdef int row, place, strength
    for place in range(52):
        pack[place] = place
    for _ in range(HANDS):
        shuffle_front(&random, pack, 52, odds.layouts.deal)
        deal_and_lay(odds.layouts, pack, laid)
        for row in range(3):
            cards = laid + first_place(row)
            strength = strength_of(cards, row) + 1
            (<float *>odds.ranges[row][0].below)[strength] += 1
            for place in range(row + 1 if row else 0):
                (<float *>odds.ranges[row][look_of(cards + place, 1)].below)[strength] += 1
                if row == 2:
                    two[0], two[1] = cards[place], cards[(place + 1) % 3]
                    odds.bottom[look_of(two, 2)][strength] += 1


cdef void _sum_up(Range *tallied, const Range *unseen, int strengths) noexcept:
    cdef float *below = <float *>tallied.below
    cdef int strength, sixth
    for strength in range(strengths):
        below[strength + 1] += below[strength]
    cdef float total = max(below[strengths], 1)
    for strength in range(strengths + 1):
        below[strength] /= total
    for strength in range(strengths):
        tallied.standing += (below[strength + 1] - below[strength]) * chance_against(unseen, strength, 0.5)
        for sixth in range(3):
            if 6 * below[strength] < 2 * sixth + 1:
                tallied.typical[sixth] = strength


# What the networks are told about a choice.
#
# A player's own cards enter only through their layout's key, so hands that rank alike are played alike. A flip is
# the choice of a slot: the places from the top down, with each row's cards from high to low.

cdef enum:
    FEATURES = 106

ctypedef struct Slots:
    uint8_t heights[6]  # as `top_strength` gives them
    int face_down  # a bit for each slot

cdef enum:
    ACE = TOP_STRENGTHS - 1
    DEEP = 12  # bets behind, past which a stack's size is taken not to matter

# Most of the description is of the player and of one rival: the opponent who has bet the most.
ctypedef struct Player:
    float hidden[3]
    float standing[3]
    float raised[4]  # in this round, the last, the one before, and all earlier
    float checked[2]  # in this round, and earlier
    float called[2]

ctypedef struct Description:
    float against_all[3]
    float against_rival[3]
    float against_unseen[3]
    float against_own_look[3]  # where each row stands among those that would show the same cards
    float seeming[3]  # against the rival, to an onlooker
    float even_shares, top_tie
    Player me, rival
    float rival_heights[6]
    float rival_last_row[3]
    float rival_last_height, rival_suited
    float aces_out, higher_tops_out, rival_pairs_out
    float others_standing[3]
    float others_raised[2]
    float others_called[2]
    float round[BETTING_ROUNDS]
    float to_call, pot_odds, price_to_showdown, pot, bets, raises_barred, shortness, later_bets
    float odd_chips[2]
    float yet_to_act, leads_next, opponents, all_in, folded, burns
    float flip_changes[6]  # in the row's standing, if this slot were turned up
    float flip_heights[6]
    float flip_face_down[6]
    float is_adversary

cdef uint8_t MIDDLE_HEIGHTS[MIDDLE_STRENGTHS][2]
cdef uint8_t BOTTOM_HEIGHTS[BOTTOM_STRENGTHS][3]
cdef bint IS_FLUSH[BOTTOM_STRENGTHS]


cdef inline int _card(int height, int suit) noexcept nogil:
    return 4 * ((height + 1) % 13) + suit


cdef void _fill_heights():
    cdef int a, b, c, suited, strength
    for a in range(13):
        for b in range(a + 1):
            MIDDLE_HEIGHTS[middle_strength(_card(a, 0), _card(b, 1))] = [a, b]
            for c in range(b + 1):
                for suited in range(1 + (a > b > c)):
                    strength = bottom_strength(_card(a, 0), _card(b, 0), _card(c, 1 - suited))
                    BOTTOM_HEIGHTS[strength], IS_FLUSH[strength] = [a, b, c], suited


_fill_heights()
assert sizeof(Description) == FEATURES * sizeof(float)


cdef Slots slots_of(int32_t key, const Seat *seat) noexcept nogil:
    cdef Slots slots
    cdef int row, shown, slot
    slots.heights[0], slots.face_down = row_strength(key, 0), 0b111111
    memcpy(slots.heights + 1, MIDDLE_HEIGHTS[row_strength(key, 1)], 2)
    memcpy(slots.heights + 3, BOTTOM_HEIGHTS[row_strength(key, 2)], 3)
    for row in range(3):
        for shown in range(seat.shown[row]):
            for slot in range(first_place(row), first_place(row + 1)):
                if slots.face_down >> slot & 1 and slots.heights[slot] == top_strength(seat.face_up[row][shown]):
                    slots.face_down ^= 1 << slot
                    break
    return slots


cdef void describe(
    RowOdds odds, const State *state, int32_t key, const Slots *slots, bint is_adversary, float *features
) noexcept nogil:
    """Describes the choice of the player on turn, whose layout has this key. Only training has adversaries."""
    cdef Description *out = <Description *>features
    cdef int rival = _rival(state)
    memset(out, 0, sizeof(Description))
    _rows(odds, state, key, rival, out)
    _history(&state.seats[state.turn], state.round, &out.me)
    _history(&state.seats[rival], state.round, &out.rival)
    _rival_cards(state, &state.seats[rival], slots, out)
    _stakes(state, out)
    _table(state, rival, out)
    out.burns, out.is_adversary = (odds.layouts.deal - 6) * 0.5, is_adversary
    if state.flipping:
        _flips(odds, &state.seats[state.turn], key, slots, out)


cdef int _rival(const State *state) noexcept nogil:
    cdef int step, seat, round, pressure, most = -1, rival = 0
    for step in range(1, state.players):
        seat = state.turn + step - state.players * (state.turn + step >= state.players)
        if state.still_in >> seat & 1:
            pressure = 0
            for round in range(state.round + 1):
                pressure += (round + 1) * (4 * state.seats[seat].raises[round] + state.seats[seat].calls[round])
            if pressure > most:
                most, rival = pressure, seat
    return rival


cdef inline float _centred(float chance) noexcept nogil:
    return 4 * chance - 2


cdef void _rows(RowOdds odds, const State *state, int32_t key, int rival, Description *out) noexcept nogil:
    cdef Range mine[3]
    cdef Range theirs
    cdef float against_all[3]
    cdef float chance
    cdef int row, seat, sixth, strength
    cdef const Seat *player = &state.seats[state.turn]
    for row in range(3):
        mine[row], strength = range_of(odds, row, player.face_up[row], player.shown[row]), row_strength(key, row)
        out.me.standing[row] = _centred(mine[row].standing)
        out.against_own_look[row] = _centred(chance_against(&mine[row], strength, 0.5))
        out.against_unseen[row] = _centred(chance_against(&odds.ranges[row][0], strength, 0.5))
        against_all[row] = 1
    for seat in range(state.players):
        if seat == state.turn or not state.still_in >> seat & 1:
            continue
        player = &state.seats[seat]
        chance = 0.5
        for row in range(2, -1, -1):  # from the bottom up, since a tie goes to the row below (K7)
            theirs, strength = range_of(odds, row, player.face_up[row], player.shown[row]), row_strength(key, row)
            chance = chance_against(&theirs, strength, chance)
            against_all[row] *= chance
            if seat != rival:
                out.others_standing[row] = max(out.others_standing[row], 2 * theirs.standing)
                continue
            out.against_rival[row], out.rival.standing[row] = _centred(chance), _centred(theirs.standing)
            for sixth in range(3):
                out.seeming[row] += _centred(chance_against(&theirs, mine[row].typical[sixth], 0.5)) / 3
            if row == 0:
                out.top_tie = 2 * (chance_against(&theirs, strength, 1) - chance_against(&theirs, strength, 0))
    for row in range(3):
        out.against_all[row] = _centred(against_all[row])
    out.even_shares = (against_all[0] + against_all[1] + against_all[2]) * size_of(state.still_in) / 1.5 - 2


cdef void _history(const Seat *seat, int now, Player *out) noexcept nogil:
    cdef int row, round
    for row in range(3):
        out.hidden[row] = (row + 1 - seat.shown[row]) / (1 + 0.5 * row)
    for round in range(now + 1):
        out.raised[min(now - round, 3)] += min(seat.raises[round], 3)
        out.checked[round < now] += seat.checks[round] * (0.5 if round < now else 1)
        out.called[round < now] += min(seat.calls[round], 3) * 0.5


cdef inline int _out(const State *state, const Slots *slots, int height) noexcept nogil:
    """How many cards of a rank the player has not seen."""
    cdef int slot, count = 4 - size_of(<int>(state.face_up >> _card(height, 0) & 15))
    for slot in range(6):
        count -= (slots.heights[slot] == height) & slots.face_down >> slot
    return count


cdef void _rival_cards(const State *state, const Seat *rival, const Slots *slots, Description *out) noexcept nogil:
    cdef int row, shown, other, place, height
    for row in range(3):
        for shown in range(rival.shown[row]):
            height, place = top_strength(rival.face_up[row][shown]), first_place(row)
            for other in range(rival.shown[row]):  # from high to low
                place += top_strength(rival.face_up[row][other]) + (other < shown) > height
            out.rival_heights[place] = (height - 5.5) / 5
    if cards_shown(rival):
        row = rival.last_row
        out.rival_last_row[row] = 1
        out.rival_last_height = (top_strength(rival.face_up[row][rival.shown[row] - 1]) - 5.5) / 5
    out.rival_suited = rival.shown[2] == 2 and (rival.face_up[2][0] ^ rival.face_up[2][1]) & 3 == 0
    out.aces_out = (_out(state, slots, ACE) - 3) * 0.5
    if not rival.shown[0]:
        for height in range(slots.heights[0], TOP_STRENGTHS):  # how many are known to be elsewhere
            out.higher_tops_out += (_out(state, slots, height) - 4) * (0.4 if height > ACE - 3 else 0.1)
    if rival.shown[1] == 1:
        out.rival_pairs_out = _out(state, slots, top_strength(rival.face_up[1][0])) - 3


cdef void _stakes(const State *state, Description *out) noexcept nogil:
    """Amounts are in bets of this round, and go no further than the player's own chips do (K9)."""
    cdef const Seat *me = &state.seats[state.turn]
    cdef int64_t bet = state.bet_sizes[state.round], to_call = min(me.stack, owed(state, state.turn))
    cdef int64_t pot = 0, deepest = 0, later = 0
    cdef int seat, round
    for seat in range(state.players):
        pot += min(state.seats[seat].paid, me.paid + me.stack)
        if seat != state.turn and state.still_in >> seat & 1:
            deepest = max(deepest, state.seats[seat].stack)
    cdef int64_t behind = min(me.stack - to_call, deepest)
    for round in range(state.round + 1, BETTING_ROUNDS):
        later = min(behind, later + state.bet_sizes[round])
    out.round[state.round] = 1
    out.pot = log(min(<double>pot / bet, 100.0) + 0.5) - 1.5
    out.later_bets = 0.4 * later / bet
    out.bets = 0.5 * min(state.bets, 6)
    out.raises_barred = 0.5 * max(0, 3 - (state.most_bets - state.bets))
    out.shortness = 2 * max(0.0, 1 - <double>behind / (DEEP * bet)) ** 2
    if to_call:
        out.to_call = min(<double>to_call / bet, 4.0)
        out.pot_odds = 5.0 * to_call / (pot + to_call)
        out.price_to_showdown = 4.0 * (to_call + later) / (pot + to_call + 2 * later)
    if (pot + to_call) % 3:  # where a bet is one chip, the odd chips are a fair part of a small pot (K8)
        out.odd_chips[(pot + to_call) % 3 - 1] = 1.0 / bet


cdef void _table(const State *state, int rival, Description *out) noexcept nogil:
    cdef int seat, round, opponents = size_of(state.still_in) - 1
    cdef const Seat *other
    for seat in range(state.players):
        other = &state.seats[seat]
        if seat != state.turn and state.still_in >> seat & 1:
            out.all_in += other.stack == 0
            for round in range(state.round + 1 if seat != rival else 0):
                out.others_raised[round < state.round] += min(other.raises[round], 3) * 0.5
                out.others_called[round < state.round] += min(other.calls[round], 3) * 0.25
    out.yet_to_act = size_of(state.waiting & ~(1 << state.turn)) / <float>opponents
    cdef int lead = (state.round + 1) % state.players
    cdef int my_place = (state.turn - lead + state.players) % state.players
    out.leads_next = my_place < (rival - lead + state.players) % state.players
    out.opponents = (opponents - 1) * 0.4
    out.folded = (state.players - 1 - opponents) * 0.3


cdef void _flips(RowOdds odds, const Seat *me, int32_t key, const Slots *slots, Description *out) noexcept nogil:
    cdef uint8_t showing[3]
    cdef int slot, row, shown
    for slot in range(6):
        if slots.face_down >> slot & 1:
            row = row_of(slot)
            shown = me.shown[row]
            memcpy(showing, me.face_up[row], 3)
            showing[shown] = _card(slots.heights[slot], (showing[0] & 3) ^ (not IS_FLUSH[row_strength(key, 2)]))
            out.flip_changes[slot] = _centred(range_of(odds, row, showing, shown + 1).standing) - out.me.standing[row]
            out.flip_heights[slot] = (slots.heights[slot] - 5.5) / 5
            out.flip_face_down[slot] = 1
