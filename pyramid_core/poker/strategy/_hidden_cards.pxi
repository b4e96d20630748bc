# A hand as one player finds it: where it stands, and the choices that each of the others has been seen to make.

cdef enum:
    REMEMBERED = 1 << 13

ctypedef struct Observation:
    State state  # just before it
    int choice  # for a flip, the row
    int height  # of the card that was flipped

ctypedef struct Remembered:
    int32_t seat_and_key
    float likelihood

# People do not play by the strategy. So this much of each choice is put down to whim, and rules nothing out.
cdef double WHIM_IN_A_BET = 0.03
cdef double WHIM_IN_A_FLIP = 0.15

cdef dict BETTING = {"fold": FOLD, "check": CALL, "call": CALL, "bet": RAISE, "raise": RAISE}


@cython.final
cdef class Situation:
    """The player at `seat` holds `cards`, from the top down, and plays by `own`. The rest play by `others`.

    An event is (seat, what it did, row, card), where a flip that was not chosen is "early".
    """

    cdef Policy own, others
    cdef RowOdds odds
    cdef State state
    cdef int seat
    cdef int32_t key
    cdef Observation *observations
    cdef int observed
    cdef Remembered remembered[REMEMBERED]
    cdef int64_t decisions  # how often a network has been run, or about that: the measure of work

    def __init__(
        self, Policy own not None, Policy others not None, RowOdds odds not None, *,
        stacks, int64_t ante, bet_sizes, int most_bets, events, int seat, bytes cards not None,
    ):
        if not (0 <= seat < len(stacks) <= MOST_SEATS and len(cards) == 6 and max(cards) < 52 and min(bet_sizes) > 0):
            raise ValueError("this is not a hand of Pyramid poker")
        self.own, self.others, self.odds, self.seat = own, others, odds, seat
        cdef const uint8_t *laid = cards
        self.key = strength_of(laid, 0) << TOP_SHIFT | strength_of(laid + 1, 1) << MIDDLE_SHIFT
        self.key |= strength_of(laid + 3, 2)
        self.state.players, self.state.bet_sizes, self.state.most_bets = len(stacks), bet_sizes, most_bets
        for index, stack in enumerate(stacks):
            self.state.seats[index].stack = stack
        start(&self.state, ante)
        self.observations = <Observation *>PyMem_Malloc((len(events) + 1) * sizeof(Observation))
        if self.observations == NULL:
            raise MemoryError
        for event in events:
            self.replay(event)

    def __dealloc__(self):
        PyMem_Free(self.observations)

    @property
    def is_open(self):
        """Whether any more betting can come."""
        return self.state.turn != NOBODY

    def choices(self, bint flipping):
        """The player's next flip or present bet, as (the network's inputs, its outputs)."""
        cdef State state = self.at_choice(flipping)
        cdef Decision decision
        decide(self.own, self.odds, &state, self.key, &decision)
        return decision.features, decision.outputs

    cdef void replay(self, tuple event) except *:
        cdef int seat, row, card
        seat, do, row, card = event
        if not (0 <= seat < self.state.players and 0 <= row < 3 and 0 <= card < 52):
            raise ValueError(f"{event} cannot happen")
        if do == "forfeit":
            forfeit(&self.state, seat)
        elif do in BETTING:
            self.pass_unseen_flips(&self.state)
            if self.state.turn != seat:
                raise ValueError(f"{event} is out of turn")
            self.observe(seat, BETTING[do], 0)
            act(&self.state, BETTING[do])
        elif self.state.seats[seat].shown[row] > row:
            raise ValueError(f"{event} is a card too many")
        else:
            if do == "flip" and self.state.flipping and self.state.turn != NOBODY and self.state.waiting >> seat & 1:
                self.observe(seat, row, top_strength(card))
            flip(&self.state, seat, row, card)

    cdef void observe(self, int seat, int choice, int height) noexcept:
        cdef Observation *observation = &self.observations[self.observed]
        observation.state, observation.choice, observation.height = self.state, choice, height
        observation.state.turn = seat
        self.observed += seat != self.seat

    cdef void pass_unseen_flips(self, State *state) noexcept nogil:
        while state.flipping and state.turn != NOBODY:
            skip_flip(state, state.turn)

    cdef State at_choice(self, bint flipping) except *:
        cdef State state = self.state
        cdef int seat
        if not flipping:
            self.pass_unseen_flips(&state)
            if state.turn != self.seat:
                raise ValueError("it is not this player's turn to bet")
        elif size_of(state.still_in) < 2 or not state.still_in >> self.seat & 1:
            raise ValueError("this player has nothing to flip for")
        elif not (state.flipping and state.waiting >> self.seat & 1):  # asked ahead of time
            state.round = min(state.round + (cards_shown(&state.seats[self.seat]) > state.round), BETTING_ROUNDS - 1)
            state.flipping, state.waiting, state.bets = True, state.still_in, 0
            for seat in range(state.players):  # as if the present bet had been called
                if state.still_in >> seat & 1:
                    state.seats[seat].paid += min(state.seats[seat].stack, owed(&state, seat))
        state.turn = self.seat
        return state

    cdef double likelihood(self, int seat, int32_t key) noexcept nogil:
        """The chance that a seat would have done all that it did, if its layout had this key."""
        cdef int32_t tag = (seat + 1) << KEY_BITS | key
        cdef Remembered *known = &self.remembered[(<uint32_t>tag * 2654435761U >> 16) % REMEMBERED]
        cdef Decision decision
        cdef int index
        if known.seat_and_key != tag:
            known.seat_and_key, known.likelihood = tag, 1
            for index in range(self.observed):
                if self.observations[index].state.turn == seat:
                    decide(self.others, self.odds, &self.observations[index].state, key, &decision)
                    known.likelihood = max(1e-30, known.likelihood * _chance_of(&self.observations[index], &decision))
                    self.decisions += 1
        return known.likelihood

    cdef void play_out_bets(self, const State *state, Deal *deal, double *chips) noexcept nogil:
        """What CALL and RAISE each win from here on, in one deal. The player is on turn."""
        cdef State after
        cdef int action
        chips[RAISE] = 0
        for action in range(CALL, CALL + 1 + may_raise(state)):
            after = state[0]
            act(&after, action)
            chips[action] = play_out(self.own, self.others, self.odds, &after, deal, self.seat)
            chips[action] -= state.seats[self.seat].stack
            self.decisions += 1 + _choices_made(&after) - _choices_made(state)


cdef double _chance_of(const Observation *seen, const Decision *decision) noexcept nogil:
    if not seen.state.flipping:
        return (1 - WHIM_IN_A_BET) * decision.mix[seen.choice] + WHIM_IN_A_BET / size_of(decision.legal)
    cdef double total = 0
    cdef int slot, alike = 0  # either card of a pair is as likely
    for slot in range(first_place(seen.choice), first_place(seen.choice + 1)):
        if decision.legal >> slot & 1 and decision.heights[slot] == seen.height:
            total += decision.mix[slot]
            alike += 1
    return (1 - WHIM_IN_A_FLIP) * total / max(alike, 1) + WHIM_IN_A_FLIP / size_of(decision.legal)


cdef int _choices_made(const State *state) noexcept nogil:
    """Flips count a half, since the play-outs of one deal share them."""
    cdef int seat, round, halves = 0
    cdef const Seat *player
    for seat in range(state.players):
        player = &state.seats[seat]
        halves += cards_shown(player)
        for round in range(BETTING_ROUNDS):
            halves += 2 * (player.raises[round] + player.calls[round] + player.checks[round])
    return halves // 2


# Guesses the face-down cards by a Metropolis walk over the ways that the unseen cards could lie.
#
# Face-up cards say something about the rest: two hearts on the bottom are there for a reason. So a hand is as
# likely as its face-up cards are well placed and, given a Situation, as the strategy is to have played it that way.
# Each step trades unseen cards between two hands if both stay likely enough. Every card is in one place at a time,
# which matters at a full table, where nearly all are dealt.

# People arrange in their own ways. A layout that gives up this much of a row's chance is half as likely as
# the best one, and none is ever ruled out. A looser figure walks faster, but takes opponents for weaker than
# they are: at ten times this one, a player expects about seven points of the pot too much.
cdef double TOLERANCE = 0.015 * CERTAINTY
# Those who play by the strategy also lay well. With the figure above, shares against them are a point or two high.
cdef double TOLERANCE_IN_A_SITUATION = 0.006 * CERTAINTY

# What work is counted in: each is about the nanoseconds that it takes on a laptop.
cdef enum:
    STEP_WORK = 70
    BOTTOM_WORK = 3
    DECISION_WORK = 1500

ctypedef struct Fit:
    Layout layout  # the best that fits the face-up cards
    double likelihood  # of laying it so

# A player's cards, or the stub: those that were dealt to nobody who is followed.
ctypedef struct Holding:
    uint8_t cards[52]  # the face-up ones first
    int rows[6]  # of the face-up ones
    int known, hidden, seat
    Plan *plan  # NULL for the stub
    Fit fit
    double as_played  # the likelihood of its flips and bets


@cython.final
cdef class EquitySampler:
    """`hands` has each player's seat and known cards, as (code, row). The first player's shares are measured.

    All but the first `contenders` have folded. They matter only for the cards that they are likely to have held.
    """

    cdef LayoutPolicy policy
    cdef Situation situation
    cdef Plan plans[MOST_SEATS]
    cdef Holding hands[MOST_SEATS + 1]  # the stub comes after the players
    cdef int contenders
    cdef double tolerance
    cdef Holding *holders[52]  # one entry for each unseen card, the players' first
    cdef int unseen, hidden  # how many entries there are, and how many are the players'
    cdef int next_holder
    cdef uint64_t random
    cdef int64_t own_work, looks
    cdef int64_t times_ahead[MOST_SEATS][3]

    def __init__(
        self, LayoutPolicy policy not None, hands, int contenders, bytes unseen, uint64_t seed, Situation situation
    ):
        _check(hands, contenders, unseen, policy.deal)
        self.policy, self.situation, self.random, self.contenders = policy, situation, seed, contenders
        self.tolerance = TOLERANCE if situation is None else TOLERANCE_IN_A_SITUATION
        cdef bytearray pack = bytearray(unseen)
        shuffle_front(&self.random, pack, len(pack), len(pack))

        cdef int index, position
        cdef Holding *hand
        for index, (seat, known) in enumerate(hands):
            hand = &self.hands[index]
            hand.seat, hand.known, hand.plan = seat, len(known), &self.plans[index]
            for position, (code, row) in enumerate(known):
                hand.cards[position], hand.rows[position] = code, row
            # A pyramid that is all known has one layout, whatever was burnt, so it takes no unseen cards.
            self.deal_to(hand, pack, policy.deal - hand.known if hand.known < 6 else 0)
            make_plan(hand.plan, policy, hand.cards, hand.rows, hand.known, hand.known + hand.hidden)
            hand.fit = self.read(hand, 0)
            hand.as_played = self.as_played(hand, hand.fit.layout)
        self.hidden, hand = self.unseen, &self.hands[len(hands)]
        self.deal_to(hand, pack, len(pack) - self.hidden)
        hand.fit, hand.as_played = self.read(hand, 0), 1

    cdef void deal_to(self, Holding *hand, const uint8_t *pack, int count) noexcept:
        cdef int position
        hand.hidden = count
        for position in range(hand.known, hand.known + count):
            hand.cards[position], self.holders[self.unseen] = pack[self.unseen], hand
            self.unseen += 1

    @property
    def work(self):
        """A count that stands for the time taken so far, in nanoseconds, and is the same on every machine."""
        return self.own_work + (self.situation.decisions * DECISION_WORK if self.situation is not None else 0)

    def ahead(self):
        """For each opponent who is still in, how often each of their rows has beaten the first player's."""
        return [
            tuple([self.times_ahead[index][row] / <double>max(self.looks, 1) for row in range(3)])
            for index in range(1, self.contenders)
        ]

    def run(self, int steps):
        """Walks on, and returns the first player's mean share of each row over these steps."""
        cdef double shares[3]
        cdef int looks = max(1, steps // 2) if self.hidden else 1
        shares[0] = shares[1] = shares[2] = 0
        with nogil:
            for _ in range(looks):
                self.walk(2)
                self.add_shares(shares)
        return shares[0] / looks, shares[1] / looks, shares[2] / looks

    def play_out(self, int deals, int steps):
        """What a call and a raise win on average, and the player's share, in deals that are `steps` apart."""
        if self.situation is None or deals < 1:
            raise ValueError("there is nothing to play out")
        cdef State state = self.situation.at_choice(False)
        cdef Deal deal
        cdef double chips[3]
        cdef double shares[3]
        cdef double calling = 0, raising = 0
        shares[0] = shares[1] = shares[2] = 0
        with nogil:
            for _ in range(deals):
                self.walk(steps)
                self.add_shares(shares)
                self.lay(&deal)
                self.situation.play_out_bets(&state, &deal, chips)
                calling, raising = calling + chips[CALL], raising + chips[RAISE]
        return calling / deals, raising / deals, (shares[0] + shares[1] + shares[2]) / 3 / deals

    cdef void lay(self, Deal *deal) noexcept nogil:
        cdef int index, size
        cdef Holding *hand
        memset(deal, 0, sizeof(Deal))
        for index in range(self.contenders):
            hand = &self.hands[index]
            size = hand.known + hand.hidden
            lay_out(hand.fit.layout, hand.cards, hand.rows, hand.known, size, deal.cards[hand.seat])
            deal.keys[hand.seat] = row_key(hand.fit.layout, 0)
        random_below(&self.random, 1)
        deal.luck = self.random

    cdef inline void walk(self, int steps) noexcept nogil:
        for _ in range(steps if self.hidden else 0):
            self.step()

    cdef void step(self) noexcept nogil:
        """Trades a few unseen cards between two holders, and trades them back if that is too unlikely."""
        # The first is taken in turn, so that none waits long. Neither choice looks at the cards, which
        # keeps every trade as likely as its reverse.
        cdef Holding *first = self.holders[self.next_holder]
        cdef int after = self.next_holder + first.hidden
        cdef int drawn = after + random_below(&self.random, self.unseen - first.hidden)
        cdef Holding *second = self.holders[drawn if drawn < self.unseen else drawn - self.unseen]
        self.next_holder = after if after < self.hidden else 0
        self.own_work += STEP_WORK
        if first == second:
            return

        # About half of each changes them most: trading all of their cards would only exchange the hands.
        cdef int count = min(first.hidden, second.hidden, (max(first.hidden, second.hidden) + 1) // 2)
        if self.situation is not None:  # the play leaves fewer likely hands, which smaller trades find sooner
            count = 1 + random_below(&self.random, count)
        shuffle_front(&self.random, first.cards + first.known, first.hidden, count)
        shuffle_front(&self.random, second.cards + second.known, second.hidden, count)
        _trade(first, second, count)
        if not self.keeps(first, second):
            _trade(first, second, count)

    cdef bint keeps(self, Holding *first, Holding *second) noexcept nogil:
        """Whether a trade passes for its layouts and then, since that costs far more to ask, for the play."""
        # Neither likelihood is above 1, so a first one that is under the bar settles it.
        cdef double bar = random_fraction(&self.random) * first.fit.likelihood * second.fit.likelihood
        cdef Fit one = self.read(first, bar)
        if one.likelihood <= bar:
            return False
        cdef Fit other = self.read(second, bar / one.likelihood)
        if one.likelihood * other.likelihood <= bar:
            return False
        cdef double one_played = self.as_played(first, one.layout), other_played = self.as_played(second, other.layout)
        if self.situation is not None:
            if one_played * other_played < random_fraction(&self.random) * first.as_played * second.as_played:
                return False
        first.fit, second.fit, first.as_played, second.as_played = one, other, one_played, other_played
        return True

    cdef inline double as_played(self, const Holding *hand, Layout layout) noexcept nogil:
        if self.situation is None or hand.plan == NULL:
            return 1
        return self.situation.likelihood(hand.seat, row_key(layout, 0))

    cdef Fit read(self, const Holding *hand, double bar) noexcept nogil:
        """How a hand would be laid. A likelihood under the `bar` is not worked out to the end."""
        if hand.plan == NULL:
            return Fit(0, 1)
        cdef Subsets subsets
        weigh(&subsets, hand.cards, hand.known + hand.hidden)
        cdef Layout laid = best_layout(self.policy, hand.plan, &subsets, INT64_MAX)
        self.own_work += BOTTOM_WORK * (hand.plan.count + self.policy.unconstrained.count)
        if not (hand.known and hand.hidden):
            return Fit(laid, 1)
        cdef Layout damning = laid + (<Layout>(self.tolerance * sqrt(1 / max(bar, 1e-9) - 1) + 1) << KEY_BITS)
        cdef Layout best = best_layout(self.policy, &self.policy.unconstrained, &subsets, damning)
        cdef double regret = (best - laid >> KEY_BITS) / self.tolerance
        return Fit(laid, 1 / (1 + regret * regret))

    cdef void add_shares(self, double *shares) noexcept nogil:
        cdef int row, player, better, level
        cdef int32_t mine, theirs
        self.looks += 1
        for row in range(3):
            mine, better, level = row_key(self.hands[0].fit.layout, row), 0, 1
            for player in range(1, self.contenders):
                theirs = row_key(self.hands[player].fit.layout, row)
                better += theirs > mine
                level += theirs == mine
                self.times_ahead[player][row] += theirs > mine
            shares[row] += (better == 0) / <double>level


cdef inline void _trade(Holding *first, Holding *second, int count) noexcept nogil:
    cdef uint8_t *ours = first.cards + first.known
    cdef uint8_t *theirs = second.cards + second.known
    cdef int position
    for position in range(count):
        ours[position], theirs[position] = theirs[position], ours[position]


cdef _check(hands, int contenders, bytes unseen, int deal):
    """What keeps the tables' indices in range. A View has already refused bad input in plainer words."""
    codes = [code for _, known in hands for code, _ in known] + list(unseen)
    rows_fit = all([
        len(known) == sum([min(row + 1, [r for _, r in known].count(row)) for row in range(3)]) for _, known in hands
    ])
    needed = sum([deal - len(known) for _, known in hands if len(known) < 6])
    in_pack = len(codes) == len(set(codes) & set(range(52)))
    seated = len({seat for seat, _ in hands} & set(range(MOST_SEATS))) == len(hands)
    if not (0 < contenders <= len(hands) and seated and rows_fit and in_pack and needed <= len(unseen)):
        raise ValueError("these hands cannot come from one pack")
