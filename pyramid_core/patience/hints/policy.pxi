# The policy: a tiny network that rates a removal against turning the stock, from what a player can see.
#
# A removal is described by a few dozen features, each a row of weights. The rows are summed; the rating is
# the positive part of the first half of that sum, less the positive part of the second. It is all in integers,
# so that it is the same on every machine.
#
# Describes a removal to the policy, and rates it. Changing a feature means training the weights again.

cdef enum:
    WIDTH = 32
    UNIT = 256  # a rating of 1: the removal is e times as likely as a turn to be the one that does better
    MAX_FEATURES = 79

cdef struct Features:
    uint16_t count
    uint16_t rows[MAX_FEATURES]  # a zero follows the last


# What a removal pairs, and the part that a rank plays in it.
cdef enum:
    IN_PYRAMID, WITH_PILE, IN_PILE, KINDS
cdef enum:
    BOTH_IN_PYRAMID, PYRAMID_SIDE, PILE_SIDE, BOTH_IN_PILE, ROLES

# The first row of each family of features. A family has a row for every combination of its measures.
cdef enum:
    STOCK_SIZE = 1
    WASTE_SIZE = STOCK_SIZE + KINDS * 24
    PYRAMID_SIZE = WASTE_SIZE + KINDS * 12
    RULES = PYRAMID_SIZE + KINDS * 23
    BALANCE = RULES + KINDS * 3 * 2 * 2 * 2
    CHANCES = BALANCE + KINDS * 5 * 4
    CHANCES_GAINED = CHANCES + KINDS * 16
    RANK_LEFT = CHANCES_GAINED + KINDS * 13
    PLACE = RANK_LEFT + ROLES * 4 * 4 * 4
    TWIN_PLACE = PLACE + 2 * MAX_ROWS * 5
    TWIN_PARTNERS = TWIN_PLACE + ROLES * MAX_ROWS * 12
    TWIN_RACE = TWIN_PARTNERS + ROLES * 2 * 3 * 3 * 2
    TWIN_BURIED = TWIN_RACE + ROLES * 8 * 6
    UNCOVERED_PILE = TWIN_BURIED + ROLES * 8
    UNCOVERED_PYRAMID = UNCOVERED_PILE + 2 * 2 * 4 * 5
    WASTE_CARD = UNCOVERED_PYRAMID + 2 * 2 * 5 * 5 * 2
    # These are noted only under rules with a reserve.
    RESERVE_SPENT = WASTE_CARD + 2 * 4 * 7 * 2 * 3
    RESERVE_RANK = RESERVE_SPENT + KINDS * 3 * 3 * 8
    RESERVE_FOR_EXPOSED = RESERVE_RANK + 3 * 3 * 3 * 3 * 4 * 3
    RESERVE_FOR_WASTE = RESERVE_FOR_EXPOSED + KINDS * 4 * 4
    # These, only with face-down rows.
    TURNED_UP = RESERVE_FOR_WASTE + 2 * 4 * 2 * 3
    EXPOSED = TURNED_UP + KINDS * 4 * 5
    BLIND_RANK = EXPOSED + KINDS * 8 * 8
    TOPS = BLIND_RANK + 4 * 3 * 3 * 3 * 4
    ROW_COUNT = TOPS + 3 * 3 * 3 * 4

SHAPE = ROW_COUNT, WIDTH
WEIGHT_OF_ONE = UNIT

cdef int FROM_EDGE[MAX_PLACES]
cdef Bits RESTS_ON[MAX_PLACES]  # the one or two places directly under this one
cdef Bits OVER[MAX_PLACES]      # every place that has to go before this one
cdef Bits IN_LINE[MAX_PLACES]   # every place that is never exposed together with this one


cdef void measure_places() noexcept nogil:
    cdef int row, column, other, left, place = MAX_PLACES
    for row in reversed(range(MAX_ROWS)):
        for column in reversed(range(row + 1)):
            place -= 1
            FROM_EDGE[place], left = min(column, row - column), place + row + 1
            if left < MAX_PLACES:
                OVER[place] = IN_LINE[place] = 3 * bit(left) | OVER[left] | OVER[left + 1]
                RESTS_ON[left] |= bit(place)
                RESTS_ON[left + 1] |= bit(place)
    for place in range(MAX_PLACES):
        for other in range(place):
            if OVER[other] & bit(place):
                IN_LINE[place] |= bit(other)


measure_places()


cdef inline void note(Features* features, int row) noexcept nogil:
    features.rows[features.count] = row
    features.count += 1


cdef inline int capped(int measure, int values) noexcept nogil:
    return min(measure, values - 1)


cdef inline Bits in_pyramid(int spot) noexcept nogil:
    return bit(spot) if spot < PILE else 0


cdef inline int few(Bits bits) noexcept nogil:
    """None, one, or more."""
    return (bits != 0) + (bits & (bits - 1) != 0)


cdef inline int depth_in_waste(const InfoState* state, int rank, int values) noexcept nogil:
    """How many cards lie on the waste's nearest card of a rank. The last value means that it has none."""
    cdef int depth
    if not of_rank(state.waste, rank):
        return values - 1
    for depth in range(values - 2):
        if talon_rank(state, state.waste_size - 1 - depth) == rank:
            return depth
    return values - 2


cdef inline int depth_in_pyramid(Bits cards, Bits places, int values) noexcept nogil:
    """How many cards have to go before one of `places` is exposed. The last value means there is none."""
    cdef int fewest = values - 1
    places &= cards
    while places:
        fewest = min(fewest, capped(count(cards & OVER[lowest(places)]), values - 1))
        places &= places - 1
    return fewest


cdef inline int in_both(Tally tally, int rank) noexcept nogil:
    return of_rank(tally, rank) + of_rank(tally, KING - rank)


cdef inline int balance(const InfoState* state, int rank) noexcept nogil:
    """From 0 to 4. Above 2, pairs of this rank have to be made within the pyramid; below, within the pile."""
    cdef int surplus = in_both(state.pyramid, rank) - in_both(state.to_come + state.waste, rank)
    return capped(max(surplus + 4, 0) // 2, 5)


cdef inline int useful_draws(const InfoState* state) noexcept nogil:
    """How many of the stock's cards would pair with an exposed one."""
    cdef Bits exposed = SHAPES[state.shape].exposed & ~state.in_pyramid[KING] & ~face_down_cards(state)
    cdef int rank, total = 0
    while exposed:
        rank = state.ranks[lowest(exposed)]
        total += of_rank(state.to_come, KING - rank)
        exposed &= ~state.in_pyramid[rank]
    return total


cdef inline void describe_state(
    const InfoState* before, Move move, const InfoState* after, int kind, Features* features
) noexcept nogil:
    cdef int stock = stock_size(after), useful = useful_draws(after)
    cdef int rules = (capped(after.redeals, 3) * 2 + after.clear_all) * 2 + after.waste_pairing
    note(features, STOCK_SIZE + kind * 24 + capped(min(stock, 14 + stock // 6), 24))
    note(features, WASTE_SIZE + kind * 12 + capped(after.waste_size, 12))
    note(features, PYRAMID_SIZE + kind * 23 + SHAPES[after.shape].size // 2)
    note(features, RULES + (kind * 12 + rules) * 2 + (move.card == STOCK or move.mate == STOCK))
    note(features, CHANCES + kind * 16 + capped(useful, 16))
    note(features, CHANCES_GAINED + kind * 13 + capped(max(useful - useful_draws(before) + 6, 0), 13))


cdef inline void describe_rank(
    const InfoState* after, int rank, int role, Bits taken, Features* features
) noexcept nogil:
    """What is left of a rank that was just spent: where its twins lie, and what they can still pair with."""
    cdef Bits cards = SHAPES[after.shape].cards
    cdef Bits twins = cards & after.in_pyramid[rank]
    cdef int in_stock = of_rank(after.to_come, KING - rank), place, covers, row, index = after.waste_size
    cdef int partner_depth = depth_in_waste(after, KING - rank, 6)
    row = (role * 4 + capped(of_rank(after.pyramid, rank), 4)) * 4 + capped(of_rank(after.waste, rank), 4)
    note(features, RANK_LEFT + row * 4 + capped(of_rank(after.to_come, rank), 4))
    for _ in range(capped(of_rank(after.pyramid, rank), 4)):
        place = highest(twins)
        twins ^= bit(place)
        covers = count(cards & OVER[place])
        note(features, TWIN_PLACE + (role * MAX_ROWS + ROW[place]) * 12 + capped(covers, 12))
        note(features, TWIN_RACE + (role * 8 + capped(covers, 8)) * 6 + partner_depth)
        row = role * 2 + (OVER[place] & taken != 0)
        row = row * 3 + few(cards & after.in_pyramid[KING - rank] & ~IN_LINE[place])
        note(features, TWIN_PARTNERS + (row * 3 + capped(in_stock, 3)) * 2 + (partner_depth < 5))
    for _ in range(capped(of_rank(after.waste, rank), 4)):
        index -= 1
        while talon_rank(after, index) != rank:
            index -= 1
        note(features, TWIN_BURIED + role * 8 + capped(after.waste_size - 1 - index, 8))


cdef inline void describe_uncovered(
    const InfoState* after, Bits places, bint used_pile, Features* features
) noexcept nogil:
    """The cards that were freed or half freed, and how near their partners are."""
    cdef Bits cards = SHAPES[after.shape].cards, exposed = SHAPES[after.shape].exposed, partners
    cdef int place, rank, start, row
    for _ in range(capped(count(places), 7)):
        place = highest(places)
        places ^= bit(place)
        rank, start = after.ranks[place], used_pile * 2 + (exposed & bit(place) != 0)
        partners = after.in_pyramid[KING - rank] & ~IN_LINE[place]
        row = start * 4 + capped(of_rank(after.to_come, KING - rank), 4)
        note(features, UNCOVERED_PILE + row * 5 + depth_in_waste(after, KING - rank, 5))
        row = (start * 5 + balance(after, rank)) * 5 + depth_in_pyramid(cards, partners, 5)
        note(features, UNCOVERED_PYRAMID + row * 2 + (exposed & after.in_pyramid[rank] & ~bit(place) != 0))


cdef inline void describe_waste(
    const InfoState* before, const InfoState* after, bint used_pile, Features* features
) noexcept nogil:
    """The waste's top few cards, and how near their partners are."""
    cdef Bits partners
    cdef int depth, wanted, covers, row
    for depth in range(capped(after.waste_size, 5)):
        wanted = KING - talon_rank(after, after.waste_size - 1 - depth)
        if wanted:
            partners = after.in_pyramid[wanted]
            covers = depth_in_pyramid(SHAPES[after.shape].cards, partners, 7)
            row = ((used_pile * 4 + depth) * 7 + covers) * 2
            row += covers < depth_in_pyramid(SHAPES[before.shape].cards, partners, 7)
            note(features, WASTE_CARD + row * 3 + capped(of_rank(after.to_come, wanted), 3))


cdef inline int source_of(int spot) noexcept nogil:
    """The pyramid, the talon or the reserve."""
    return (spot >= PILE) + (spot >= RESERVE)


cdef inline void describe_reserve(
    const InfoState* before, Move move, const InfoState* after, int kind, Features* features
) noexcept nogil:
    """What is left of the reserve, and which cards it can still take."""
    cdef Bits served = 0, exposed = SHAPES[after.shape].exposed
    cdef int side, spot, rank, row, depth, sources = source_of(move.card) * 3 + source_of(move.mate)
    note(features, RESERVE_SPENT + (kind * 9 + sources) * 8 + capped(count(after.reserve), 8))
    for side in range(2):
        spot = move.mate if side else move.card
        rank = rank_at(before, spot)
        row = source_of(spot) * 3 + source_of(move.card if side else move.mate)
        row = (row * 3 + capped(of_rank(after.in_reserve, rank), 3)) * 3
        row = (row + capped(of_rank(after.in_reserve, KING - rank), 3)) * 4
        row = (row + capped(of_rank(after.pyramid, KING - rank), 4)) * 3
        note(features, RESERVE_RANK + row + capped(of_rank(after.waste, KING - rank), 3))
    for rank in range(1, KING):
        served |= partners_of(after, rank) if of_rank(after.in_reserve, rank) else 0
    row = kind * 4 + capped(count(served & exposed), 4)
    note(features, RESERVE_FOR_EXPOSED + row * 4 + capped(count(served & exposed & ~SHAPES[before.shape].exposed), 4))
    for depth in range(capped(after.waste_size, 5)):
        rank = talon_rank(after, after.waste_size - 1 - depth)
        if rank != KING:
            row = ((is_in_talon(move.card) or is_in_talon(move.mate)) * 4 + depth) * 2
            row += of_rank(after.in_reserve, KING - rank) > 0
            note(features, RESERVE_FOR_WASTE + row * 3 + capped(of_rank(after.pyramid, KING - rank), 3))


cdef inline int status_of_top(const InfoState* state, int rank) noexcept nogil:
    """For the top card of a pile: it has no rank, it has no exposed partner, or it has one."""
    return (rank != UNSEEN) + (SHAPES[state.shape].exposed & partners_of(state, rank) != 0)


cdef inline void describe_face_down(
    const InfoState* before, Move move, const InfoState* after, int kind, Bits uncovered, Features* features
) noexcept nogil:
    """How much the removal turns up, and what is left to pair with the cards that show."""
    cdef Bits exposed = SHAPES[after.shape].exposed, turned_up = exposed & face_down_cards(after)
    cdef int side, spot, rank, row, stock_top = UNSEEN, waste_top = UNSEEN
    row = kind * 4 + capped(count(turned_up), 4)
    note(features, TURNED_UP + row * 5 + capped(count(uncovered & ~turned_up), 5))
    note(features, EXPOSED + (kind * 8 + capped(count(exposed), 8)) * 8 + capped(after.waste_size, 8))
    for side in range(2):
        spot = move.mate if side else move.card
        rank = rank_at(before, spot)
        row = (source_of(spot) != 0) * 2 + (source_of(move.card if side else move.mate) != 0)
        row = (row * 3 + capped(of_rank(after.pyramid, KING - rank), 3)) * 3
        row = (row + capped(of_rank(after.waste, KING - rank), 3)) * 3 + capped(of_rank(after.pyramid, rank), 3)
        note(features, BLIND_RANK + row * 4 + capped(of_rank(after.to_come, rank), 4))
    if after.face_up_stock and stock_size(after):
        stock_top = after.talon[after.cursor]
    if after.waste_size:
        waste_top = talon_rank(after, after.waste_size - 1)
    row = (kind * 3 + status_of_top(after, stock_top)) * 3 + status_of_top(after, waste_top)
    note(features, TOPS + row * 4 + (stock_top + waste_top == KING) * 2 + (move.card == STOCK or move.mate == STOCK))


cdef void describe(
    const InfoState* before, Move move, const InfoState* after, Features* features
) noexcept nogil:
    cdef int kind = (move.card >= PILE) + (move.mate >= PILE), rank = rank_at(before, move.card), place
    cdef Bits taken = in_pyramid(move.card) | in_pyramid(move.mate)
    cdef Bits uncovered = SHAPES[after.shape].exposed & ~SHAPES[before.shape].exposed, rest = taken
    features.count = 0
    describe_state(before, move, after, kind, features)
    if rank != KING:
        place = capped(in_both(after.pyramid + after.to_come + after.waste, rank) // 2, 4)
        note(features, BALANCE + (kind * 5 + balance(after, rank)) * 4 + place)
        describe_rank(after, rank, BOTH_IN_PILE if kind == IN_PILE else kind, taken, features)
        describe_rank(after, KING - rank, kind + (kind != IN_PYRAMID), taken, features)
    while rest:
        place = lowest(rest)
        rest &= rest - 1
        note(features, PLACE + (kind * MAX_ROWS + ROW[place]) * 5 + FROM_EDGE[place])
        uncovered |= RESTS_ON[place] & SHAPES[after.shape].cards & ~after.in_pyramid[KING]
    describe_uncovered(after, uncovered & ~face_down_cards(after), kind != IN_PYRAMID, features)
    describe_waste(before, after, kind != IN_PYRAMID, features)
    if after.pile_bottoms and rank != KING:
        describe_reserve(before, move, after, kind, features)
    if after.face_down and rank != KING:
        describe_face_down(before, move, after, kind, uncovered, features)
    features.rows[features.count] = 0


cdef int rating(const int16_t* weights, const Features* features) noexcept nogil:
    cdef int16_t sums[WIDTH]
    cdef const int16_t* row
    cdef const uint16_t* feature = &features.rows[0]
    cdef int lane, total = 0
    for lane in range(WIDTH):
        sums[lane] = 0
    while feature[0]:  # GCC fuses the turns of a counted loop, and then fails to vectorise them
        row = weights + feature[0] * WIDTH
        feature += 1
        for lane in range(WIDTH):
            sums[lane] += row[lane]
    for lane in range(WIDTH // 2):
        total += max(sums[lane], 0) - max(sums[lane + WIDTH // 2], 0)
    return total
