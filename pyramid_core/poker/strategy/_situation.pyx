"""Replays what is public of a hand, and asks the strategy about it. The contract is in the .pxd."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint8_t, uint32_t

from pyramid_core.poker.ranking.rows cimport top_strength
from pyramid_core.poker.strategy._betting cimport (
    BETTING_ROUNDS, CALL, FOLD, MOST_SEATS, NOBODY, RAISE, Seat,
    act, cards_shown, flip, forfeit, may_raise, owed, size_of, skip_flip, start,
)
from pyramid_core.poker.strategy._layouts cimport KEY_BITS, MIDDLE_SHIFT, TOP_SHIFT, first_place
from pyramid_core.poker.strategy._policy cimport Decision, decide, play_out
from pyramid_core.poker.strategy._row_odds cimport strength_of

# People do not play by the strategy. So this much of each choice is put down to whim, and rules nothing out.
cdef double WHIM_IN_A_BET = 0.03
cdef double WHIM_IN_A_FLIP = 0.15

cdef dict BETTING = {"fold": FOLD, "check": CALL, "call": CALL, "bet": RAISE, "raise": RAISE}


cdef class Situation:
    """The player at `seat` holds `cards`, from the top down, and plays by `own`. The rest play by `others`.

    An event is (seat, what it did, row, card), where a flip that was not chosen is "early".
    """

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
