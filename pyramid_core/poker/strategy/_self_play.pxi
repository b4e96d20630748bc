# Plays the strategy against versions of itself, and finds by play-outs what each choice would have won.
#
# One seat is the strategy. Each other is either an adversary, which learns beside it, or a copy of it with habits
# drawn at random, which does not. So it learns to profit from habits, as far as the adversary lets it: this is a
# restricted Nash response (Johanson, Zinkevich and Bowling, 2007).

cdef double OPPONENTS_WITH_HABITS = 0.75
cdef double WILD_HABITS = 0.1  # of those: they like to raise, whatever they hold

# Exploration, so that the strategy has met what it would not do itself.
cdef double STRAY_BETS = 0.02  # of all turns, where any legal action is as likely
cdef double RANDOM_FLIPPERS = 0.1, RANDOM_FLIPPERS_WITH_HABITS = 0.6
cdef double HANDS_WITH_UNSEEN_FLIPS = 0.04

cdef double HANDS_WITH_OPTIONS = 0.2  # other stakes, caps and chips than the printed ones (K4)
cdef double HANDS_WITH_SHORT_STACKS = 0.2

# The choices of one hand share its luck, so only some are studied. A flip takes the most play-outs.
cdef double BETS_STUDIED = 0.6
cdef double FLIPS_STUDIED = 0.12

ctypedef struct Example:
    float network
    float features[FEATURES]
    float legal[CHOICES]
    float worths[CHOICES]  # in bets of this round
    float rows_won[3]  # if everyone still in went to the showdown

ctypedef struct Turn:
    State state
    Decision decision
    int choice

cdef enum:
    MOST_STUDIED = 32  # in one hand

EXAMPLE_SIZE = sizeof(Example) // sizeof(float)


@cython.final
cdef class ExampleMaker:
    cdef Policy policy
    cdef RowOdds odds
    cdef uint64_t random
    cdef uint8_t pack[52]
    cdef int learners  # a set of seats
    cdef Turn turns[MOST_STUDIED + 1]

    def __init__(self, Policy policy not None, uint64_t seed):
        self.policy, self.random, self.pack = policy, seed, range(52)

    def fill(self, float[:, ::1] examples, RowOdds odds not None, int players):
        """Writes an Example in every row, from hands at one kind of table. Returns how many were played."""
        if examples.shape[1] != EXAMPLE_SIZE or not 2 <= players <= 52 // odds.layouts.deal:
            raise ValueError("these examples cannot be made")
        cdef int hands = 0, filled = 0, wanted = examples.shape[0]
        self.odds = odds
        with nogil:
            while filled < wanted:
                filled += self.play_hand(players, <Example *>&examples[filled, 0], wanted - filled)
                hands += 1
        return hands

    cdef bint happens(self, double chance) noexcept nogil:
        return random_fraction(&self.random) < chance

    cdef double between(self, double low, double high) noexcept nogil:
        return low + (high - low) * random_fraction(&self.random)

    cdef int play_hand(self, int players, Example *examples, int room) noexcept nogil:
        cdef State state
        cdef Deal deal
        cdef Turn *turn
        cdef int index, count = 0
        self.set_table(&state, players)
        self.shuffle(&deal, players)
        self.seat_players(&deal, players)
        make_forced_flips(&state, &deal)
        while state.turn != NOBODY:
            turn = &self.turns[count]
            decide(self.policy, self.odds, &state, deal.keys[state.turn], &turn.decision, &deal.manners[state.turn])
            turn.choice = drawn(&turn.decision, &state, &deal)
            if count < min(room, MOST_STUDIED) and self.learners >> state.turn & 1 and size_of(turn.decision.legal) > 1:
                if self.happens(FLIPS_STUDIED if state.flipping else BETS_STUDIED):
                    turn.state = state
                    count += 1
            choose(&state, &deal, &turn.decision, turn.choice)
            make_forced_flips(&state, &deal)
        for index in range(count):
            self.study(&self.turns[index], &state, &deal, &examples[index])
        return count

    cdef void set_table(self, State *state, int players) noexcept nogil:
        cdef int64_t bet = 1, ante = 1
        cdef int seat, round
        cdef bint doubles = False, short = self.happens(HANDS_WITH_SHORT_STACKS)
        memset(state, 0, sizeof(State))
        state.players, state.most_bets = players, 4
        if self.happens(HANDS_WITH_OPTIONS):
            bet = 1 << random_below(&self.random, 3)
            ante = bet if self.happens(0.4) else random_below(&self.random, 3 * bet + 1) * self.happens(0.7)
            state.most_bets = 4 if self.happens(0.4) else 1 + random_below(&self.random, 7)
            doubles = self.happens(0.5)
        for round in range(BETTING_ROUNDS):
            state.bet_sizes[round] = 2 * bet if doubles and round >= 3 else bet
        for seat in range(players):
            state.seats[seat].stack = 1 + random_below(&self.random, 24 * bet) if short else 1000
        start(state, ante)

    cdef void shuffle(self, Deal *deal, int players) noexcept nogil:
        cdef int seat, each = self.odds.layouts.deal
        memset(deal, 0, sizeof(Deal))
        shuffle_front(&self.random, self.pack, 52, players * each)
        for seat in range(players):
            deal.keys[seat] = deal_and_lay(self.odds.layouts, self.pack + seat * each, deal.cards[seat])
        if self.happens(HANDS_WITH_UNSEEN_FLIPS):
            deal.flips_unseen = 255 if self.happens(0.5) else random_below(&self.random, 256)
        deal.luck, deal.stray_bets = self.random, STRAY_BETS

    cdef void seat_players(self, Deal *deal, int players) noexcept nogil:
        cdef int seat, own = random_below(&self.random, players)
        self.learners = 0
        for seat in range(players):
            if seat != own and self.happens(OPPONENTS_WITH_HABITS):
                self.draw_habits(&deal.manners[seat])
                deal.flips_at_random |= self.happens(RANDOM_FLIPPERS_WITH_HABITS) << seat
            else:
                self.learners |= 1 << seat
                deal.manners[seat].is_adversary = seat != own
                deal.flips_at_random |= self.happens(RANDOM_FLIPPERS) << seat

    cdef void draw_habits(self, Manner *manner) noexcept nogil:
        """Most people bet what they hold, and more of them call too often than fold too often."""
        manner.likes_folding = self.between(-0.8, 0.5)
        if self.happens(WILD_HABITS):
            manner.likes_raising = self.between(0.2, 2)
        else:
            manner.candour = self.between(0, 3)
            manner.likes_raising = -manner.candour * self.between(0, 0.4)

    cdef double chips_after(self, const Turn *turn, int choice, Deal *deal) noexcept nogil:
        cdef State state = turn.state
        cdef Deal reflipped
        cdef int seat = state.turn
        if state.flipping:  # the player's later flips must be chosen again
            reflipped = deal[0]
            deal = &reflipped
            memset(deal.flips[seat], 0, BETTING_ROUNDS)
        choose(&state, deal, &turn.decision, choice)
        return play_out(self.policy, self.policy, self.odds, &state, deal, seat)

    cdef void study(self, const Turn *turn, const State *end, Deal *deal, Example *example) noexcept nogil:
        """The choice that was made needs no play-out: the hand itself was one."""
        cdef const State *state = &turn.state
        cdef int choice, row, other, seat = state.turn
        cdef double chips
        memset(example, 0, sizeof(Example))
        example.network = turn.decision.network
        memcpy(example.features, turn.decision.features, sizeof(example.features))
        for choice in range(CHOICES):
            if turn.decision.legal >> choice & 1:
                if choice == turn.choice:
                    chips = end.seats[seat].stack + payout(end, deal.keys, seat)
                else:
                    chips = self.chips_after(turn, choice, deal)
                example.legal[choice] = 1
                example.worths[choice] = (chips - state.seats[seat].stack) / state.bet_sizes[state.round]
        for row in range(3):
            example.rows_won[row] = 1
            for other in range(state.players):
                if state.still_in >> other & 1 and row_key(deal.keys[other], row) > row_key(deal.keys[seat], row):
                    example.rows_won[row] = 0
