# Replay
# ------
# Puts back the draws, redeals and kings that a search's steps leave out.

# Where a pile card is taken from. The second and third wastes follow the first.
cdef enum:
    STOCK = 0
    WASTE = 1
    UNDER = 4

# One move. Its cards are named as in a Step. A draw is NO_CARD from the STOCK, and a redeal NO_CARD from the WASTE.
cdef struct Play:
    uint8_t card, card_from, mate, mate_from


cdef enum:
    NOT_AVAILABLE = 255
    MOST_TURNS_LEFT_OUT = 2 * MAX_CARDS + 1  # the rest of one pass, a redeal, and the next

cdef struct Replay:
    const Problem* problem
    const Answer* answer
    Play* plays
    int length, shape
    Bits kings  # those of the pyramid that go as soon as they are exposed
    bint fresh
    # The stock and the wastes, each with its top last.
    uint8_t piles[WASTE + MAX_WASTES][MAX_CARDS]
    int sizes[WASTE + MAX_WASTES]


cdef inline void push(Replay* table, int pile, int card) noexcept nogil:
    table.piles[pile][table.sizes[pile]] = card
    table.sizes[pile] += 1


cdef inline int pop(Replay* table, int pile) noexcept nogil:
    table.sizes[pile] -= 1
    return table.piles[pile][table.sizes[pile]]


cdef inline int from_top(const Replay* table, int pile, int depth) noexcept nogil:
    return table.piles[pile][table.sizes[pile] - 1 - depth] if table.sizes[pile] > depth else NO_CARD


cdef inline bint is_implied(const Replay* table, int card) noexcept nogil:
    return card != NO_CARD and table.answer.implied[(card - PILE) >> 6] & bit((card - PILE) & 63) != 0


cdef inline void note_play(Replay* table, int card, int card_from, int mate, int mate_from) noexcept nogil:
    if table.plays:
        table.plays[table.length] = Play(card, card_from, mate, mate_from)
    table.length += 1
    table.fresh = card == NO_CARD and card_from == STOCK


cdef inline int source_of(const Replay* table, int card, int beneath) noexcept nogil:
    """Where a card can be taken from now. It may be dug out from `beneath` its partner, if the rules allow."""
    cdef const Problem* problem = table.problem
    cdef int pile
    if not PILE <= card < RESERVE:
        return 0
    for pile in range(STOCK if problem.face_up_stock else WASTE, WASTE + problem.wastes):
        if from_top(table, pile, 0) == card:
            return pile
    if from_top(table, WASTE, 1) == card and from_top(table, WASTE, 0) == beneath:
        if problem.waste_pairing or table.fresh and problem.fresh_pair:
            return UNDER
    return NOT_AVAILABLE


cdef inline void pick_up(Replay* table, int card, int source) noexcept nogil:
    if card < PILE:
        table.shape = without(table.shape, card)
    elif card < RESERVE:
        pop(table, WASTE if source == UNDER else source)


cdef bint try_removal(Replay* table, int card, int mate) noexcept nogil:
    cdef int card_from = source_of(table, card, NO_CARD), mate_from = source_of(table, mate, card)
    if NOT_AVAILABLE in (card_from, mate_from):
        return False
    pick_up(table, card, card_from)
    pick_up(table, mate, mate_from)
    note_play(table, card, card_from, mate, mate_from)
    return True


cdef void take_kings(Replay* table) noexcept nogil:
    while SHAPES[table.shape].exposed & table.kings:
        try_removal(table, lowest(SHAPES[table.shape].exposed & table.kings), NO_CARD)


cdef void take_implied(Replay* table) noexcept nogil:
    """From the top of the waste: kings, and pairs that lie together."""
    cdef int top = from_top(table, WASTE, 0), mate
    while is_implied(table, top):
        mate = NO_CARD if table.problem.pile[top - PILE] == KING else from_top(table, WASTE, 1)
        if not try_removal(table, top, mate):
            return
        top = from_top(table, WASTE, 0)


cdef bint turn_stock(Replay* table) noexcept nogil:
    """Draws or redeals. False if it only got rid of an implied card."""
    cdef const Problem* problem = table.problem
    cdef int index, pile, top = from_top(table, STOCK, 0)
    if top == NO_CARD:
        for pile in range(WASTE, WASTE + problem.wastes):
            while table.sizes[pile]:
                push(table, STOCK, pop(table, pile))
        note_play(table, NO_CARD, WASTE, NO_CARD, 0)
        return True
    if not (is_implied(table, top) and try_removal(table, top, NO_CARD)):
        for index in range(min(problem.draw, table.sizes[STOCK])):
            push(table, WASTE + (index if problem.wastes > 1 else 0), pop(table, STOCK))
        note_play(table, NO_CARD, STOCK, NO_CARD, 0)
        take_implied(table)
    return not is_implied(table, top)


cdef void play_step(Replay* table, Step step) noexcept nogil:
    cdef int turns = step.turns
    # A pyramid king has to wait for a pair within the waste, which may be the fresh pair (P6).
    if turns or source_of(table, step.mate, step.card) != UNDER:
        take_kings(table)
    while turns:
        turns -= turn_stock(table)
    if PILE <= step.card < RESERVE:
        take_implied(table)
    while not try_removal(table, step.card, step.mate) and turns < MOST_TURNS_LEFT_OUT:
        turn_stock(table)
        turns += 1


cdef void lay_out(Replay* table) noexcept nogil:
    cdef const Problem* problem = table.problem
    cdef int index, third = problem.waste_size - problem.later_wastes[1], second = third - problem.later_wastes[0]
    cdef Bits cards = 0, kings = 0
    for index in range(MAX_PLACES):
        cards |= <Bits>(problem.pyramid[index] != 0) << index
        kings |= <Bits>(problem.pyramid[index] == KING) << index
    table.shape, table.kings, table.fresh = shape_of(cards), kings & ~table.answer.kept_kings, problem.fresh
    for index in range(WASTE + MAX_WASTES):
        table.sizes[index] = 0
    for index in range(problem.waste_size):
        push(table, WASTE + (index >= second) + (index >= third), PILE + index)
    for index in range(problem.pile_size - 1, problem.waste_size - 1, -1):
        push(table, STOCK, PILE + index)


cdef int replay(const Problem* problem, const Answer* answer, Play* plays) noexcept nogil:
    """Returns the number of moves in the answer's line, and writes them to `plays` unless that is NULL."""
    cdef Replay table
    cdef int index
    table.problem, table.answer, table.plays, table.length = problem, answer, plays, 0
    lay_out(&table)
    for index in range(answer.length):
        play_step(&table, answer.steps[index])
    take_kings(&table)
    if answer.takes_all:
        take_implied(&table)
        while table.sizes[STOCK]:
            turn_stock(&table)
    return table.length


# Lines
# -----
# Lines, as Python keeps them: four bytes a move, each a Play.

cdef tuple SOURCES = ("stock", "waste", "waste2", "waste3", "under")


cdef bytes line_of(const Problem* problem, const Answer* answer):
    cdef bytes line = PyBytes_FromStringAndSize(NULL, replay(problem, answer, NULL) * sizeof(Play))
    replay(problem, answer, <Play*>PyBytes_AS_STRING(line))
    return line


cdef inline bint comes_first(int card, int source, int mate, int mate_source) noexcept:
    """As in `legal_moves`: the pyramid by place, then the stock and the wastes, then the reserve."""
    return source < mate_source if PILE <= card < RESERVE and PILE <= mate < RESERVE else card < mate


def moves_of(position, bytes line not None):
    cdef const Play* plays = <const Play*><const char*>line
    cdef Play play
    cdef dict cards = dict(enumerate(position.pyramid)), places = {}
    cdef list moves = []
    cdef int index, wastes = position.rules.wastes
    pile = position.waste
    for index, (rule, side_pile) in enumerate(zip(position.rules.side_piles, position.side_piles)):
        if index < wastes - 1:
            pile += side_pile.cards
            continue
        for card in side_pile.cards:
            cards[RESERVE + len(places)] = card
            places[RESERVE + len(places)] = rule.name
    cards.update(enumerate(pile + position.stock, PILE))

    def place_of(int card, int source):
        return card if card < PILE else places[card] if card >= RESERVE else SOURCES[min(source, len(SOURCES) - 1)]

    for index in range(<int>(len(line) // sizeof(Play))):
        play = plays[index]
        if play.card == NO_CARD:
            moves.append(DRAW if play.card_from == STOCK else REDEAL)
        elif play.mate == NO_CARD:
            moves.append(Move("remove", (cards[play.card],), (place_of(play.card, play.card_from),)))
        else:
            if not comes_first(play.card, play.card_from, play.mate, play.mate_from):
                play = Play(play.mate, play.mate_from, play.card, play.card_from)
            taken_from = place_of(play.card, play.card_from), place_of(play.mate, play.mate_from)
            moves.append(Move("remove", (cards[play.card], cards[play.mate]), taken_from))
    return tuple(moves)
