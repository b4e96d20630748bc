# How a good player lays six, seven or eight cards, fast enough to do for millions of imagined opponents.
#
# Suits matter only on the bottom. So once the bottom is chosen, the best top and middle depend only on the
# ranks that are left, and can be looked up: the best of 1,680 layouts is the best of 56 sums.
# Nothing here checks its arguments.

cdef enum:
    MOST_CARDS = 8
    MOST_BOTTOMS = 56

    # Each card has a weight, and the sum of up to five tells what they are. Its low bits are their bag: their
    # ranks, in no order. Above those, three bits for each suit count its cards.
    BAG_BITS = 19
    BAG_MASK = (1 << 19) - 1
    ONE_OF_EACH_SUIT = 0o1111 << 19
    BAGS = 6188

    # A key holds a layout's strengths from the top down, so comparing keys walks K7's chain of ties.
    # Masking off the rows above gives the key for the middle or for the bottom.
    MIDDLE_SHIFT = 10
    TOP_SHIFT = 17
    KEY_BITS = 21

    CERTAINTY = 1 << 15  # the worth of a row that is sure to win

# The worth of some rows, with their key in the low bits. Rows add up, and one maximum finds both.
ctypedef int64_t Layout

# The weight of every subset of one hand's first four cards, and of its others.
ctypedef struct Subsets:
    uint32_t low[16]
    uint32_t high[16]

# The ways to finish a pyramid whose first cards, if any, are known to lie in certain rows.
ctypedef struct Plan:
    int usable  # the subset that is not known to lie above the bottom. A subset has a bit for each position.
    int count
    uint8_t bottoms[MOST_BOTTOMS]  # the subsets that may be the bottom
    Layout upper[BAGS]  # the best top and middle, by the bag of usable cards that the bottom leaves

ctypedef struct Weights:
    uint32_t of_card[52]
    uint16_t bag_number[1 << 19]  # closes the gaps between bags. Those of different sizes may share a number.

cdef Weights WEIGHTS

cdef enum:
    UPPER_CHANCES = TOP_STRENGTHS * MIDDLE_STRENGTHS
    FREE = -1  # in place of a card that is not known

# Each is the least that keeps all sums of five apart, repeats allowed.
_RANK_WEIGHTS = (0, 1, 6, 31, 108, 366, 926, 2286, 5733, 12905, 27316, 44676, 94545)


cdef inline int first_place(int row) noexcept nogil:
    return row * (row + 1) // 2


cdef inline int row_of(int place) noexcept nogil:
    return (place > 0) + (place > 2)


cdef inline void weigh(Subsets *subsets, const uint8_t *cards, int size) noexcept nogil:
    """Each card doubles the subsets: those so far, and the same again with it."""
    cdef uint32_t low, high
    cdef int position, subset
    subsets.low[0] = subsets.high[0] = 0
    for position in range(4):
        low = WEIGHTS.of_card[cards[position]]
        high = WEIGHTS.of_card[cards[position + 4]] if position + 4 < size else 0
        for subset in range(1 << position):
            subsets.low[subset + (1 << position)] = subsets.low[subset] + low
            subsets.high[subset + (1 << position)] = subsets.high[subset] + high


cdef inline uint32_t weight_of(const Subsets *subsets, size_t subset) noexcept nogil:
    return subsets.low[subset & 15] + subsets.high[subset >> 4]


cdef inline size_t bag_of(uint32_t weight) noexcept nogil:
    return WEIGHTS.bag_number[weight & BAG_MASK]


cdef inline Layout bottom_layout(LayoutPolicy policy, uint32_t weight) noexcept nogil:
    # One more of each suit makes four of a suit that has three.
    return policy.bottom[(weight + ONE_OF_EACH_SUIT) & (ONE_OF_EACH_SUIT << 2) != 0][bag_of(weight)]


cdef inline Layout best_layout(
    LayoutPolicy policy, const Plan *plan, const Subsets *subsets, Layout enough
) noexcept nogil:
    """The best layout that a plan allows, or the first that is found above `enough`."""
    cdef uint32_t bottom, usable = weight_of(subsets, plan.usable)
    cdef Layout layout, best = 0
    cdef int index
    for index in range(plan.count):
        bottom = weight_of(subsets, plan.bottoms[index])
        layout = bottom_layout(policy, bottom) + plan.upper[bag_of(usable - bottom)]
        if layout > enough:
            return layout
        best = max(best, layout)
    return best


cdef inline int32_t row_key(Layout layout, int row) noexcept nogil:
    return <int32_t>(layout & (1 << (KEY_BITS if row == 0 else TOP_SHIFT if row == 1 else MIDDLE_SHIFT)) - 1)


cdef inline int row_strength(Layout layout, int row) noexcept nogil:
    return row_key(layout, row) >> (TOP_SHIFT if row == 0 else MIDDLE_SHIFT if row == 1 else 0)


cdef inline uint32_t random_below(uint64_t *state, uint32_t bound) noexcept nogil:
    """The high bits of a 64-bit congruential generator, scaled. A seed gives the same run everywhere."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return <uint32_t>((state[0] >> 32) * bound >> 32)


cdef inline double random_fraction(uint64_t *state) noexcept nogil:
    return random_below(state, 1 << 30) / <double>(1 << 30)


cdef inline void shuffle_front(uint64_t *state, uint8_t *cards, int count, int front) noexcept nogil:
    """Makes the first `front` of `count` cards a random draw from them all."""
    cdef int place, other
    for place in range(front):
        other = place + random_below(state, count - place)
        cards[place], cards[other] = cards[other], cards[place]


cdef void _fill_weights():
    cdef int card, number
    for card in range(52):
        WEIGHTS.of_card[card] = _RANK_WEIGHTS[card >> 2] + (1 << BAG_BITS + 3 * (card & 3))
    for number, bag in enumerate(map(sum, combinations_with_replacement(_RANK_WEIGHTS, 5))):
        WEIGHTS.bag_number[bag] = number


_fill_weights()


@cython.final
cdef class LayoutPolicy:
    """What each row is worth at one kind of table.

    `chances` are out of 2**15: one for each top with each middle (the two rows' chances added, since the
    middle also breaks the top's ties), then one for each bottom.
    """

    cdef readonly int deal
    cdef uint16_t upper_worth[TOP_STRENGTHS][MIDDLE_STRENGTHS]
    cdef Layout bottom[2][BAGS]  # the first index is 1 for three cards of one suit
    cdef Plan unconstrained

    def __init__(self, int deal, const unsigned short[::1] chances):
        if not 6 <= deal <= MOST_CARDS or len(chances) != UPPER_CHANCES + BOTTOM_STRENGTHS:
            raise ValueError("this is not a policy for six, seven or eight cards")
        self.deal = deal
        cdef int index, a, b, c, suited, strength
        for index in range(UPPER_CHANCES):
            self.upper_worth[index // MIDDLE_STRENGTHS][index % MIDDLE_STRENGTHS] = chances[index]
        for index in range(2 * 13 * 13 * 13):
            a, b, c, suited = 4 * (index % 13), 4 * (index // 13 % 13), 4 * (index // 169 % 13), index // 2197
            strength = bottom_strength(a, b, c + 1 - suited)
            self.bottom[suited][bag_of(WEIGHTS.of_card[a] + WEIGHTS.of_card[b] + WEIGHTS.of_card[c])] = (
                <Layout>chances[UPPER_CHANCES + strength] << KEY_BITS | strength
            )
        make_plan(&self.unconstrained, self, NULL, NULL, 0, deal)


cdef Layout upper_layout(LayoutPolicy policy, int top, int left, int right) noexcept nogil:
    cdef int above = top_strength(top), middle = middle_strength(left, right)
    return <Layout>policy.upper_worth[above][middle] << KEY_BITS | above << TOP_SHIFT | middle << MIDDLE_SHIFT


cdef int32_t deal_and_lay(LayoutPolicy policy, const uint8_t *pack, uint8_t *laid) noexcept nogil:
    """Lays the first cards of a pack in the best way, and returns the layout's key."""
    cdef Subsets subsets
    weigh(&subsets, pack, policy.deal)
    cdef Layout layout = best_layout(policy, &policy.unconstrained, &subsets, INT64_MAX)
    lay_out(layout, pack, NULL, 0, policy.deal, laid)
    return row_key(layout, 0)


cdef void lay_out(
    Layout layout, const uint8_t *cards, const int *rows, int known, int size, uint8_t *laid
) noexcept nogil:
    """Puts six of a hand's cards in the places of a layout that they can make. The first `known` keep their `rows`.

    Any cards that make a row's strength have the same ranks, so the first that are found will do.
    """
    cdef int fixed[3]
    cdef int row, position, free = (1 << size) - (1 << known)
    fixed[0] = fixed[1] = fixed[2] = 0
    for position in range(known):
        fixed[rows[position]] |= 1 << position
    for row in range(2, -1, -1):
        free &= ~_find_row(cards, size, row, row_strength(layout, row), fixed[row], free, laid + first_place(row))


cdef int _find_row(
    const uint8_t *cards, int size, int row, int strength, int fixed, int free, uint8_t *found
) noexcept nogil:
    """The subset with every `fixed` card, and others that are `free`, that has this strength."""
    cdef int a, b, c, subset
    for a in range(size):
        for b in range(a if row else 1):
            for c in range(b if row == 2 else 1):
                subset = 1 << a | (row > 0) << b | (row > 1) << c
                if subset & ~free == fixed and strength == (
                    bottom_strength(cards[a], cards[b], cards[c]) if row == 2
                    else middle_strength(cards[a], cards[b]) if row
                    else top_strength(cards[a])
                ):
                    found[row] = cards[c]
                    found[row > 0] = cards[b]
                    found[0] = cards[a]
                    return subset
    return 0


cdef void make_plan(
    Plan *plan, LayoutPolicy policy, const uint8_t *cards, const int *rows, int known, int size
) noexcept nogil:
    """`rows` gives the row (0 to 2) of each of the first `known` cards, in a hand of `size`."""
    cdef int upper[3]  # the top and the middle's two
    cdef int position, subset, on_bottom = 0
    upper[0] = upper[1] = upper[2] = FREE
    for position in range(known):
        if rows[position] == 2:
            on_bottom |= 1 << position
        else:
            upper[rows[position] + (rows[position] == 1 and upper[1] != FREE)] = cards[position]

    cdef int free = (1 << size) - (1 << known)
    plan.usable, plan.count = free | on_bottom, 0
    for subset in range(1 << size):
        if subset & ~free == on_bottom and _size(subset) == 3:
            plan.bottoms[plan.count] = subset
            plan.count += 1
    _fill_upper(plan.upper, policy, upper, size - 6)


cdef void _fill_upper(Layout *best, LayoutPolicy policy, const int *upper, int burns) noexcept nogil:
    """Tries every rank in each free place."""
    cdef int cards[3]
    cdef int filling, digits, place, fillings = 1
    cdef uint32_t weight
    memset(best, 0, BAGS * sizeof(Layout))
    for place in range(3):
        fillings *= 13 if upper[place] == FREE else 1
    for filling in range(fillings):
        digits, weight = filling, 0
        for place in range(3):
            cards[place] = upper[place]
            if upper[place] == FREE:
                cards[place], digits = 4 * (digits % 13), digits // 13
                weight += WEIGHTS.of_card[cards[place]]
        _offer(best, upper_layout(policy, cards[0], cards[1], cards[2]), weight, burns, 0)


cdef void _offer(Layout *best, Layout layout, uint32_t weight, int burns, int lowest) noexcept nogil:
    """Offers a layout to every bag that holds its cards and `burns` more, of rank `lowest` or above."""
    cdef int rank
    if not burns:
        best[bag_of(weight)] = max(best[bag_of(weight)], layout)
        return
    for rank in range(lowest, 13):
        _offer(best, layout, weight + WEIGHTS.of_card[4 * rank], burns - 1, rank)


cdef inline int _size(int subset) noexcept nogil:
    return 1 + _size(subset & subset - 1) if subset else 0


# Deals many tables of opponents who arrange well, and tries every layout of one hand against them.

cdef enum:
    MOST_LAYOUTS = 1680

ctypedef struct Trial:
    uint8_t top, left, right  # positions in the hand
    uint8_t bottom  # a subset of them
    Layout layout
    int32_t halves_won[3]  # by row: two for each table beaten and one for each tie
    int64_t merit  # the halves won, with the policy's own opinion to break ties


@cython.final
cdef class LayoutValues:
    """The row to beat at each of many tables, dealt from the `unseen` cards."""

    cdef LayoutPolicy policy
    cdef int tables
    cdef int32_t[::1] to_beat  # the best key at each table for the top, then the middle, then the bottom

    def __init__(self, LayoutPolicy policy not None, bytes unseen, int opponents, int tables, uint64_t seed):
        cdef int count = len(unseen), dealt = opponents * policy.deal
        if not (0 < opponents <= 8 and dealt <= count <= 52 and max(unseen) < 52 and 0 < tables < 1 << 24):
            raise ValueError("these opponents cannot be dealt from these cards")
        self.policy, self.tables = policy, tables
        self.to_beat = array("i", bytes(12 * tables))

        cdef uint8_t pack[52]
        cdef Subsets subsets
        cdef Layout layout
        cdef int table, opponent, row
        cdef int32_t *to_beat = &self.to_beat[0]
        memcpy(pack, <const char *>unseen, count)
        with nogil:
            for table in range(tables):
                shuffle_front(&seed, pack, count, dealt)
                for opponent in range(opponents):
                    weigh(&subsets, pack + opponent * policy.deal, policy.deal)
                    layout = best_layout(policy, &policy.unconstrained, &subsets, INT64_MAX)
                    for row in range(3):
                        to_beat[row * tables + table] = max(to_beat[row * tables + table], row_key(layout, row))

    def leaders(self, int row):
        """The strength that leads a row at each table. A top is counted with its middle, as in a LayoutPolicy."""
        if not 0 <= row < 3:
            raise ValueError("a row is 0, 1 or 2")
        cdef int32_t[::1] leaders = self.to_beat[row * self.tables : (row + 1) * self.tables].copy()
        cdef int table
        for table in range(self.tables if row < 2 else 0):
            leaders[table] = (
                (leaders[table] >> TOP_SHIFT) * MIDDLE_STRENGTHS + (row_key(leaders[table], 1) >> MIDDLE_SHIFT)
            )
        return leaders

    def best_layouts(self, bytes hand, wanted):
        """The best layouts that differ in strength, as (six positions in `hand`, chance at each row, spread).

        The spread is the standard deviation, from table to table, of the share of the pot.
        """
        if len(hand) != self.policy.deal or max(hand) >= 52:
            raise ValueError("this hand does not suit the policy")
        cdef const uint8_t *cards = hand
        cdef Trial trials[MOST_LAYOUTS]
        cdef int index, best, count
        with nogil:
            count = self.try_all(cards, trials)

        found = []
        while len(found) < wanted:
            best = 0
            for index in range(count):
                if trials[index].merit > trials[best].merit:
                    best = index
            if trials[best].merit < 0:
                break
            found.append(self.described(trials[best]))
            for index in range(count):
                if trials[index].layout == trials[best].layout:
                    trials[index].merit = -1
        return found

    cdef int try_all(self, const uint8_t *cards, Trial *trials) noexcept nogil:
        """Fills in a trial for every layout, and returns how many there are."""
        cdef Subsets subsets
        cdef Layout below
        cdef Trial trial
        cdef int index, top, left, right, count = 0, deal = self.policy.deal
        weigh(&subsets, cards, deal)
        for index in range(self.policy.unconstrained.count):
            trial.bottom = self.policy.unconstrained.bottoms[index]
            below = bottom_layout(self.policy, weight_of(&subsets, trial.bottom))
            trial.halves_won[2] = self.halves_won(below, 2)
            for top in range(deal):
                for right in range(deal):
                    for left in range(right):
                        if top == left or top == right or trial.bottom & (1 << top | 1 << left | 1 << right):
                            continue
                        trial.top, trial.left, trial.right = top, left, right
                        trial.layout = below + upper_layout(self.policy, cards[top], cards[left], cards[right])
                        trials[count] = self.scored(trial)
                        count += 1
        return count

    cdef Trial scored(self, Trial trial) noexcept nogil:
        trial.halves_won[0] = self.halves_won(trial.layout, 0)
        trial.halves_won[1] = self.halves_won(trial.layout, 1)
        trial.merit = <int64_t>(trial.halves_won[0] + trial.halves_won[1] + trial.halves_won[2]) << 32
        trial.merit += trial.layout >> KEY_BITS
        return trial

    cdef int32_t halves_won(self, Layout layout, int row) noexcept nogil:
        cdef const int32_t *rivals = &self.to_beat[row * self.tables]
        cdef int32_t won = 0, key = row_key(layout, row)
        cdef int table
        for table in range(self.tables):
            won += (key > rivals[table]) + (key >= rivals[table])
        return won

    cdef tuple described(self, Trial trial):
        cdef int table, row, won
        cdef int32_t key, rival
        cdef int64_t total = 0, squares = 0
        for table in range(self.tables):
            won = 0
            for row in range(3):
                key, rival = row_key(trial.layout, row), self.to_beat[row * self.tables + table]
                won += (key > rival) + (key >= rival)
            total += won
            squares += won * won
        bottom = [position for position in range(self.policy.deal) if trial.bottom >> position & 1]
        chances = [trial.halves_won[row] / (2.0 * self.tables) for row in range(3)]
        spread = sqrt(<double>(squares * self.tables - total * total)) / self.tables / 6
        return [trial.top, trial.left, trial.right, *bottom], chances, spread
