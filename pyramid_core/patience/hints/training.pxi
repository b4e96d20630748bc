# Training's inner loops: finds pairs of moves of which one did better, and fits the policy to them.

cdef enum:
    SWAPS = 2
    FULL_SHUFFLE = 100
    EXPLORE_ONE_IN = 30

# A turn has no features, and so a rating of 0.
cdef struct Example:
    Features better
    Features worse
    int margin


cdef class Trainer:
    cdef Player player
    cdef World* deals
    cdef Example* examples  # the latest `memory` of them
    cdef Py_ssize_t deal_count, memory, games
    cdef readonly Py_ssize_t found

    def __cinit__(self, worlds, bint for_score, Py_ssize_t memory, uint64_t seed):
        self.deal_count, self.memory = len(worlds), memory
        self.deals = <World*>calloc(self.deal_count, sizeof(World))
        self.examples = <Example*>calloc(memory, sizeof(Example))
        if not (self.deals and self.examples):
            raise MemoryError
        for index, world in enumerate(worlds):
            read_world(world, self.deals + <Py_ssize_t>index)
        self.player.for_score, self.player.random = for_score, seed
        self.player.solver_nodes = 0 if for_score else PLAYOUT_NODES

    def __dealloc__(self):
        unload(&self.player)
        free(self.deals)
        free(self.examples)

    def play(self, const int16_t[:, ::1] weights, Py_ssize_t games):
        """Few deals teach anything, and those lie close together. So each deal takes a Metropolis walk: it is
        varied, and goes back if that taught nothing. The walk favours no deal that teaches over another."""
        cdef World* deal
        cdef World varied
        self.player.weights = &weights[0, 0]
        for _ in range(games):
            deal = self.deals + self.games % self.deal_count
            self.games += 1
            varied = deal[0]
            for _ in range(FULL_SHUFFLE if self.player.for_score else SWAPS):
                self.swap_two(&varied)
            recount(&varied)
            if self.yields_examples(&varied) or not self.yields_examples(deal):
                deal[0] = varied

    cdef void swap_two(self, World* deal) noexcept:
        cdef uint8_t* one = self.any_card(deal)
        cdef uint8_t* other = self.any_card(deal)
        one[0], other[0] = other[0], one[0]

    cdef uint8_t* any_card(self, World* deal) noexcept:
        cdef InfoState* start = &deal.start
        cdef uint8_t** cards = [&start.ranks[0], &start.reserve_ranks[0], &start.talon[0], &deal.hidden[0]]
        cdef int* sizes = [MAX_PLACES, MAX_RESERVE, start.talon_size, deal.hidden_count]
        cdef int index = random_below(&self.player, sizes[0] + sizes[1] + sizes[2] + sizes[3]), part = 0
        while index >= sizes[part]:
            index -= sizes[part]
            part += 1
        return cards[part] + index if cards[part][index] else self.any_card(deal)

    cdef bint yields_examples(self, const World* deal) except -1:
        """Plays a game by the policy, trying every other move on the way. True if any did better or worse."""
        cdef Player* player = &self.player
        cdef Move moves[MAX_MOVES]
        cdef int points[MAX_MOVES]
        cdef int size, index, other
        cdef Py_ssize_t found = self.found
        if not enter(player, deal):
            raise MemoryError
        cdef InfoState state = deal.start
        while not is_finished(player, &state) and (player.for_score or not is_for_solver(&state)):
            size = self.worth_trying(&state, moves)
            if not size:
                break
            for index in range(size if size > 1 else 0):
                points[index] = play_out(player, &state, moves[index])
                for other in range(index):
                    self.keep(&state, moves[index], moves[other], points[index] - points[other])
            index = 0 if random_below(player, EXPLORE_ONE_IN) else random_below(player, size)
            play(&state, moves[index])
            turn_up(deal, &state)
        return self.found > found

    cdef int worth_trying(self, const InfoState* state, Move* moves) noexcept:
        """The moves that the policy chooses among, its choice first."""
        cdef Move legal[MAX_MOVES]
        cdef int size = 0, top = HOPELESS, index, value
        for index in range(list_choices(state, legal)):
            value = rate(&self.player, state, legal[index])
            if value > HOPELESS:
                moves[size] = legal[index]
                if value > top:
                    top, moves[size], moves[0] = value, moves[0], legal[index]
                size += 1
        return size

    cdef void keep(self, const InfoState* state, Move one, Move other, int margin) noexcept:
        cdef Example* example = self.examples + self.found % self.memory
        if margin:
            self.features_of(state, one if margin > 0 else other, &example.better)
            self.features_of(state, other if margin > 0 else one, &example.worse)
            example.margin = abs(margin)
            self.found += 1

    cdef void features_of(self, const InfoState* state, Move move, Features* features) noexcept:
        cdef InfoState after = state[0]
        features.count = 0
        if move.card != NO_CARD:
            play(&after, move)
            describe(state, move, &after, features)

    def fit(self, float[:, ::1] weights, Py_ssize_t steps, float rate, float decay):
        cdef float[2][WIDTH] slopes
        cdef const Example* example
        cdef float lead, push
        for _ in range(steps if self.found else 0):
            example = self.examples + random_below(&self.player, min(self.found, self.memory))
            lead = forward(&weights[0, 0], &example.better, slopes[0])
            lead -= forward(&weights[0, 0], &example.worse, slopes[1])
            # The slope of the chance of choosing well. Unlike a log loss, it gives up on what was only luck.
            push = rate * example.margin / (1 + cosh(lead))
            nudge(&weights[0, 0], &example.better, slopes[0], push, 1 - rate * decay)
            nudge(&weights[0, 0], &example.worse, slopes[1], -push, 1 - rate * decay)


cdef float forward(const float* weights, const Features* features, float* slopes) noexcept:
    """The policy's rating in floating point, and its slope along each lane."""
    cdef float sums[WIDTH]
    cdef const float* row
    cdef float total = 0
    cdef int feature, lane
    for lane in range(WIDTH):
        sums[lane] = 0
    for feature in range(features.count):
        row = weights + features.rows[feature] * WIDTH
        for lane in range(WIDTH):
            sums[lane] += row[lane]
    for lane in range(WIDTH):
        slopes[lane] = (sums[lane] > 0) * (1 if lane < WIDTH // 2 else -1)
        total += slopes[lane] * sums[lane]
    return total


cdef void nudge(float* weights, const Features* features, const float* slopes, float push, float kept) noexcept:
    cdef float steps[WIDTH]
    cdef float* row
    cdef int feature, lane
    for lane in range(WIDTH):
        steps[lane] = push * slopes[lane]
    for feature in range(features.count):
        row = weights + features.rows[feature] * WIDTH
        for lane in range(WIDTH):
            row[lane] = kept * row[lane] + steps[lane]
