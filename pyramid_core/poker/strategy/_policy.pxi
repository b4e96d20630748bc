# The strategy: how often to make each choice, and hands played to their end by it.

cdef enum:
    CHOICES = 6  # slots to flip, or FOLD, CALL and RAISE
    NETWORKS = 4  # for bets and for flips, with two still in and with more
    FIRST_LAYER = 96
    SECOND_LAYER = 64
    OUTPUTS = 16  # each choice's worth in bets, then the log odds of winning each row; the rest round it up

# Each layer has a row of weights for each input, and then a row of biases.
ctypedef struct Network:
    float first[FEATURES + 1][FIRST_LAYER]
    float second[FIRST_LAYER + 1][SECOND_LAYER]
    float last[SECOND_LAYER + 1][OUTPUTS]

ctypedef struct Decision:
    int network
    int legal  # a bit for each choice
    uint8_t heights[6]  # of the cards in the slots
    float features[FEATURES]
    float outputs[OUTPUTS]
    float mix[CHOICES]

# How a seat departs from the strategy, in training. All zero is the strategy itself.
ctypedef struct Manner:
    bint is_adversary  # it learns to beat the strategy, and so punishes whatever that overdoes
    float likes_folding, likes_raising  # added to those worths, in bets
    float candour  # more liking for a raise, for each even share that its hand has beyond the first

# Everything that is hidden.
ctypedef struct Deal:
    uint8_t cards[MOST_SEATS][6]
    int32_t keys[MOST_SEATS]
    Manner manners[MOST_SEATS]
    int flips_at_random  # a set of seats
    int flips_unseen  # the seats whose flips nobody enters
    float stray_bets  # how often any legal action is as likely as another
    # Two play-outs of one deal differ only as far as they must: the dice are fixed, and so is a flip once made.
    uint64_t luck
    uint8_t flips[MOST_SEATS][BETTING_ROUNDS]  # one more than the place, or 0 if it is not yet chosen

cdef enum:
    BLOCK = 16  # outputs that are summed at once, which compilers keep in vector registers

LAYERS = (FEATURES, FIRST_LAYER, SECOND_LAYER, OUTPUTS)
NETWORK_COUNT = NETWORKS
CHOICE_COUNT = CHOICES


@cython.final
cdef class Policy:
    """`weights` are the floats of each Network in turn.

    A choice that is worth a temperature less than another, in bets, is made 1/e as often.
    """

    cdef Network networks[NETWORKS]
    cdef readonly float bet_temperature, flip_temperature

    def __init__(self, bytes weights not None, float bet_temperature, float flip_temperature):
        if <size_t>len(weights) != sizeof(self.networks) or not min(bet_temperature, flip_temperature) > 0:
            raise ValueError("these are not the weights of a strategy")
        memcpy(self.networks, <const char *>weights, sizeof(self.networks))
        self.bet_temperature, self.flip_temperature = bet_temperature, flip_temperature


cdef inline void _layer(
    const float *weights, const float *inputs, int size, float *outputs, int width, bint rectify
) noexcept nogil:
    """Over half of the inputs are zero, and are passed over. With `rectify`, so are those below it."""
    cdef const float *rows[FEATURES]  # no layer has more inputs
    cdef float values[FEATURES]
    cdef float low[BLOCK]
    cdef float high[BLOCK]
    cdef int index, lane, block, count = 0
    cdef int half = width // 2 if width > BLOCK else 0
    for index in range(size):
        rows[count], values[count] = weights + index * width, inputs[index]
        count += inputs[index] > 0 if rectify else inputs[index] != 0
    for block in range(max(1, half // BLOCK)):
        memcpy(low, weights + size * width + block * BLOCK, sizeof(low))
        memcpy(high, weights + size * width + block * BLOCK + half, sizeof(high))
        for index in range(count):
            for lane in range(BLOCK):
                low[lane] += values[index] * rows[index][block * BLOCK + lane]
            for lane in range(BLOCK):
                high[lane] += values[index] * rows[index][block * BLOCK + half + lane]
        memcpy(outputs + block * BLOCK, low, sizeof(low))
        memcpy(outputs + block * BLOCK + half, high, sizeof(high))


cdef void decide(
    Policy policy, RowOdds odds, const State *state, int32_t key, Decision *decision, const Manner *manner=NULL
) noexcept nogil:
    cdef Slots slots = slots_of(key, &state.seats[state.turn])
    memcpy(decision.heights, slots.heights, 6)
    decision.network = state.flipping + 2 * (size_of(state.still_in) > 2)
    if state.flipping:
        decision.legal = slots.face_down
    else:  # a fold with nothing to call is never of use
        decision.legal = (owed(state, state.turn) > 0) << FOLD | 1 << CALL | may_raise(state) << RAISE
    describe(odds, state, key, &slots, manner != NULL and manner.is_adversary, decision.features)

    cdef const Network *network = &policy.networks[decision.network]
    cdef float first[FIRST_LAYER]
    cdef float second[SECOND_LAYER]
    _layer(&network.first[0][0], decision.features, FEATURES, first, FIRST_LAYER, False)
    _layer(&network.second[0][0], first, FIRST_LAYER, second, SECOND_LAYER, True)
    _layer(&network.last[0][0], second, SECOND_LAYER, decision.outputs, OUTPUTS, True)
    if manner != NULL and not state.flipping:
        _add_likings(decision, manner, size_of(state.still_in))
    _softmax(decision, policy.flip_temperature if state.flipping else policy.bet_temperature)


cdef inline void _add_likings(Decision *decision, const Manner *manner, int contenders) noexcept nogil:
    cdef float share = 0
    cdef int row
    for row in range(3 if manner.candour else 0):
        share += 1 / (3 + 3 * expf(-decision.outputs[CHOICES + row]))
    decision.outputs[FOLD] += manner.likes_folding
    decision.outputs[RAISE] += manner.likes_raising + manner.candour * (share * contenders - 1)


cdef inline void _softmax(Decision *decision, float temperature) noexcept nogil:
    cdef float most = -1e30, total = 0
    cdef int choice
    for choice in range(CHOICES):
        if decision.legal >> choice & 1:
            most = max(most, decision.outputs[choice])
    for choice in range(CHOICES):
        decision.mix[choice] = 0
        if decision.legal >> choice & 1:
            decision.mix[choice] = expf(max((decision.outputs[choice] - most) / temperature, -30))
        total += decision.mix[choice]
    for choice in range(CHOICES):
        decision.mix[choice] /= total


cdef inline float _dice(const State *state, const Deal *deal) noexcept nogil:
    """A fraction that depends only on the deal and on where in the hand this is. The mixing is SplitMix64's."""
    cdef uint64_t moment = state.turn + 8 * (state.flipping + 2 * (state.round + 8 * state.bets))
    cdef uint64_t bits = deal.luck + moment * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return (bits >> 40) / <float>(1 << 24)


cdef int drawn(const Decision *decision, const State *state, const Deal *deal) noexcept nogil:
    """The choice that the dice of the player on turn give."""
    cdef float left = _dice(state, deal)
    cdef float stray = 0 if state.flipping else deal.stray_bets
    cdef int choice, last = 0
    for choice in range(CHOICES):
        if decision.legal >> choice & 1:
            last, left = choice, left - (1 - stray) * decision.mix[choice] - stray / size_of(decision.legal)
            if left < 0:
                break
    return last


cdef void choose(State *state, Deal *deal, const Decision *decision, int choice) noexcept nogil:
    if not state.flipping:
        act(state, choice)
        return
    cdef int place, card, row = row_of(choice)
    for place in range(first_place(row), first_place(row + 1)):
        card = deal.cards[state.turn][place]
        if top_strength(card) == decision.heights[choice] and not state.face_up >> card & 1:
            deal.flips[state.turn][state.round] = place + 1
            flip(state, state.turn, row, card)
            return
    skip_flip(state, state.turn)


cdef void make_forced_flips(State *state, const Deal *deal) noexcept nogil:
    """Makes the flips that need no decision."""
    cdef int place
    while state.flipping and state.turn != NOBODY:
        if deal.flips_unseen >> state.turn & 1:
            skip_flip(state, state.turn)
            continue
        place = deal.flips[state.turn][state.round] - 1
        if place < 0:
            if not deal.flips_at_random >> state.turn & 1:
                return
            place = _any_face_down(state, deal)
        flip(state, state.turn, row_of(place), deal.cards[state.turn][place])


cdef inline int _any_face_down(const State *state, const Deal *deal) noexcept nogil:
    cdef int places[6]
    cdef int place, count = 0
    for place in range(6):
        places[count] = place
        count += not state.face_up >> deal.cards[state.turn][place] & 1
    return places[<int>(_dice(state, deal) * <double>count)]


cdef double play_out(
    Policy own, Policy others, RowOdds odds, State *state, Deal *deal, int seat
) noexcept nogil:
    """Plays on until `seat` is done, and returns its chips at the end. The other seats play by `others`."""
    cdef Decision decision
    while True:
        make_forced_flips(state, deal)
        if state.turn == NOBODY or not state.still_in >> seat & 1:
            return state.seats[seat].stack + payout(state, deal.keys, seat)
        if state.turn == seat:
            decide(own, odds, state, deal.keys[state.turn], &decision, &deal.manners[state.turn])
        else:
            decide(others, odds, state, deal.keys[state.turn], &decision, &deal.manners[state.turn])
        choose(state, deal, &decision, drawn(&decision, state, deal))
