"""Plays a line through on a literal table."""

from ._bits cimport Bits, bit, lowest
from ._problem cimport KING, MAX_CARDS, MAX_PLACES, MAX_WASTES, NO_CARD, PILE, RESERVE, Step
from ._shapes cimport SHAPES, shape_of, without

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


cdef inline void note(Replay* table, int card, int card_from, int mate, int mate_from) noexcept nogil:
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


cdef inline void lift(Replay* table, int card, int source) noexcept nogil:
    if card < PILE:
        table.shape = without(table.shape, card)
    elif card < RESERVE:
        pop(table, WASTE if source == UNDER else source)


cdef bint try_removal(Replay* table, int card, int mate) noexcept nogil:
    cdef int card_from = source_of(table, card, NO_CARD), mate_from = source_of(table, mate, card)
    if NOT_AVAILABLE in (card_from, mate_from):
        return False
    lift(table, card, card_from)
    lift(table, mate, mate_from)
    note(table, card, card_from, mate, mate_from)
    return True


cdef void take_kings(Replay* table) noexcept nogil:
    while SHAPES[table.shape].exposed & table.kings:
        try_removal(table, lowest(SHAPES[table.shape].exposed & table.kings), NO_CARD)


cdef void take_implied(Replay* table) noexcept nogil:
    """From the top of the waste: kings, and pairs that lie together."""
    cdef int top = from_top(table, WASTE, 0)
    while is_implied(table, top):
        if not try_removal(table, top, NO_CARD if table.problem.pile[top - PILE] == KING else from_top(table, WASTE, 1)):
            return
        top = from_top(table, WASTE, 0)


cdef bint turn(Replay* table) noexcept nogil:
    """Draws or redeals. False if it only got rid of an implied card."""
    cdef const Problem* problem = table.problem
    cdef int index, pile, top = from_top(table, STOCK, 0)
    if top == NO_CARD:
        for pile in range(WASTE, WASTE + problem.wastes):
            while table.sizes[pile]:
                push(table, STOCK, pop(table, pile))
        note(table, NO_CARD, WASTE, NO_CARD, 0)
        return True
    if not (is_implied(table, top) and try_removal(table, top, NO_CARD)):
        for index in range(min(problem.draw, table.sizes[STOCK])):
            push(table, WASTE + (index if problem.wastes > 1 else 0), pop(table, STOCK))
        note(table, NO_CARD, STOCK, NO_CARD, 0)
        take_implied(table)
    return not is_implied(table, top)


cdef void play(Replay* table, Step step) noexcept nogil:
    cdef int turns = step.turns
    # A pyramid king has to wait for a pair within the waste, which may be the fresh pair (P6).
    if turns or source_of(table, step.mate, step.card) != UNDER:
        take_kings(table)
    while turns:
        turns -= turn(table)
    if PILE <= step.card < RESERVE:
        take_implied(table)
    while not try_removal(table, step.card, step.mate) and turns < MOST_TURNS_LEFT_OUT:
        turn(table)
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
    cdef Replay table
    cdef int index
    table.problem, table.answer, table.plays, table.length = problem, answer, plays, 0
    lay_out(&table)
    for index in range(answer.length):
        play(&table, answer.steps[index])
    take_kings(&table)
    if answer.takes_all:
        take_implied(&table)
        while table.sizes[STOCK]:
            turn(&table)
    return table.length
