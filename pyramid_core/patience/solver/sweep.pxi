# The tuned search for hard verdicts with redeals, and for the shortest win with a face-up stock. It plays classic
# rules (see `is_classic`), without must_play.
#
# It goes through the pile once a pass, with every line that is still in the running. At each card, the lines that can
# remove it branch. So lines are found in the order of time, and one that comes to the cards of another is of use only
# if it has made fewer moves besides its draws.
#
# It plays as if the stock lay face up, which changes no verdict.

# Tables
# ------

cdef enum:
    BLOCK = 32      # bytes that are worked on together, in loops that the compiler makes vector code of
    NO_WIN = 20000  # moves: more than any line has

# Where a removal from the pile has led. Pyramid kings cost every win the same, so no count of moves has them.
cdef struct Line:
    Bits pile
    uint32_t previous
    uint16_t shape
    int16_t lag  # its moves at any later turn, less `draws_for` that turn and the `overhead`

cdef packed struct Runner:
    Bits cards  # those that it has yet to come to, and can remove
    uint32_t line

cdef struct Sweep:
    Deal* deal
    OpenPile open_pile
    Ways ways
    Bits kings              # they are left out of every line's pile, and each is removed as it comes up
    Tally partners[8][256]  # by each byte of a pile
    # Only where moves are counted:
    bint counts_moves, must_redeal
    Bits needed             # the cards of the stock that every win gets past
    Buffer bounds           # see `find_bounds`
    size_t stride
    # At the present turn:
    int redeals
    Bits waste              # the cards that come before it in the pass
    int overhead            # the moves that all lines share: kings and redeals made, and the needed cards to come
    const uint8_t* bound    # its column of `bounds`
    Buffer runners
    Buffer takers           # the indexes of the runners that can remove its card; and then all their promises
    uint32_t size
    # For the run:
    Buffer lines
    uint32_t line_count
    Buffer slots            # by hash, an index into `lines`. One that is lost in a clash only lets a twin in
    int shift
    bint dropped            # a runner that might have won
    int to_beat             # 0 once any win will do and one is found


cdef void tabulate_pile(Sweep* sweep) noexcept nogil:
    cdef const Problem* problem = &sweep.deal.problem
    cdef int card, rank, cards
    cdef Tally* partners
    for card in range(problem.pile_size):
        rank, partners = problem.pile[card], sweep.partners[card // 8]
        for cards in range(1 << card % 8):
            partners[bit(card % 8) + cards] = partners[cards] + (one(KING - rank) if rank != KING else 0)


cdef inline Tally partners_in(const Sweep* sweep, Bits pile) noexcept nogil:
    cdef Tally partners = 0
    cdef int byte
    for byte in range((sweep.deal.problem.pile_size + 7) // 8):
        partners += sweep.partners[byte][pile >> 8 * byte & 255]
    return partners


cdef inline void add_removal(uint8_t* row, const uint8_t* after, const uint8_t* passes, size_t stride) noexcept nogil:
    """It costs a move, or else nothing where it takes the stock's top card."""
    cdef uint8_t block[BLOCK]
    cdef Py_ssize_t size
    while stride:
        for size in range(BLOCK):
            block[size] = min(row[size], <uint8_t>(after[size] + 1), <uint8_t>(after[size - 1] | passes[size]))
        memcpy(row, block, BLOCK)
        row, after, passes, stride = row + BLOCK, after + BLOCK, passes + BLOCK, stride - BLOCK


cdef bint find_bounds(Sweep* sweep) noexcept nogil:
    """By shape, then needed cards left in the stock: the fewest moves besides one for each of those. A card that the
    pyramid takes as it comes up costs nothing more. For any other removal the pile is taken to have a partner ready.

    The rows follow one spare byte. False if the meter stopped.
    """
    cdef Deal* deal = sweep.deal
    cdef uint8_t passes[KING + 1][MAX_PILE + 1]  # by a pyramid card's rank and the stock's size: 0 if its top pairs
    cdef Couple pairs[MOST_PAIRS]
    cdef Bits cards = sweep.needed & ~sweep.kings
    cdef int shape, rank, size, sizes = 1
    memset(passes, 0xFF, sizeof(passes))
    while cards:
        passes[KING - deal.problem.pile[highest(cards)]][sizes] = 0
        cards, sizes = cards ^ bit(highest(cards)), sizes + 1
    cdef size_t stride = (sizes + BLOCK - 1) // BLOCK * BLOCK
    if not zeroed(&deal.meter, &sweep.bounds, (deal.start + 1) * stride + 1):
        return False

    cdef uint8_t* table = <uint8_t*>sweep.bounds.data + 1
    cdef uint8_t* row
    cdef uint8_t fewest
    for shape in range(1, deal.start + 1):
        row, cards = table + shape * stride, SHAPES[shape].exposed
        if cards & deal.in_pyramid[KING] or not can_arise(deal, shape):
            continue
        memset(row, FAR, stride)
        while cards:
            rank = deal.problem.pyramid[lowest(cards)]
            add_removal(row, table + after_card(deal, shape, lowest(cards)) * stride, passes[rank], stride)
            cards &= cards - 1
        for pair in range(list_pairs(deal, shape, pairs)):
            add_removal(row, table + pairs[pair].after * stride, passes[KING], stride)
        fewest = FAR
        for size in range(sizes):
            fewest = row[size] = min(row[size], fewest)
    sweep.stride = stride
    return True


# Lines
# -----

cdef enum:
    FEWEST_SLOTS = 1024
    FEW_LINES = 8000  # with no more, forgetting some is not worth its time


cdef inline Line* line_at(const Sweep* sweep, size_t index) noexcept nogil:
    return <Line*>sweep.lines.data + index


cdef inline uint32_t* slot_of(const Sweep* sweep, Bits pile, Bits shape) noexcept nogil:
    return <uint32_t*>sweep.slots.data + (pile * 0x9E3779B97F4A7C15ULL + shape * 0xD6E8FEB86659FD93ULL >> sweep.shift)


cdef void forget_ended_lines(Sweep* sweep) noexcept nogil:
    """Keeps those of the runners, and what led to them. It works in the slots, which must be zeros."""
    cdef uint32_t* numbers = <uint32_t*>sweep.slots.data
    cdef Runner* runners = <Runner*>sweep.runners.data
    cdef uint32_t index, is_kept, kept = 0
    cdef Line line
    for index in range(sweep.size):
        numbers[runners[index].line] = True
    for index in reversed(range(sweep.line_count)):
        numbers[line_at(sweep, index).previous] |= numbers[index]
    for index in range(sweep.line_count):
        line, is_kept, numbers[index] = line_at(sweep, index)[0], numbers[index], kept
        line.previous = numbers[line.previous]
        line_at(sweep, kept)[0], kept = line, kept + is_kept
    for index in range(sweep.size):
        runners[index].line = numbers[runners[index].line]
    sweep.line_count = kept


cdef bint make_slots(Sweep* sweep) noexcept nogil:
    """At least two for each line. False if the meter stopped."""
    meter = &sweep.deal.meter
    if sweep.slots.size and not 2 * <Bits>sweep.line_count >> 64 - sweep.shift:
        return True
    if sweep.line_count > FEW_LINES:
        if not zeroed(meter, &sweep.slots, sweep.line_count * sizeof(uint32_t)):
            return False
        forget_ended_lines(sweep)
    cdef int bits = highest(max(5 * <size_t>sweep.line_count // 2, <size_t>FEWEST_SLOTS)) + 1
    sweep.shift = 64 - bits
    if not zeroed(meter, &sweep.slots, sizeof(uint32_t) << bits):
        return False
    for index in range(sweep.line_count):
        slot_of(sweep, line_at(sweep, index).pile, line_at(sweep, index).shape)[0] = index
    return True


cdef inline int draws_for(const Sweep* sweep, Bits pile) noexcept nogil:
    """That would bring this pile to the present turn."""
    return sweep.redeals * count(pile) + count(pile & sweep.waste)


cdef inline int fewest_in_all(const Sweep* sweep, size_t shape, int moves) noexcept nogil:
    """No win is shorter, of a line that has made so many moves besides the overhead."""
    return moves + sweep.overhead + sweep.bound[shape * sweep.stride]


cdef inline Bits to_come(const Sweep* sweep, Bits pile, int spare) noexcept nogil:
    """The cards that can still come up in fewer than so many draws and redeals."""
    cdef Bits waste = pile & sweep.waste, stock = pile ^ waste
    if sweep.redeals == sweep.deal.problem.redeals:
        waste = 0
    if not sweep.redeals or spare > MAX_PILE:  # in the first pass, the overhead has paid for some
        return stock | waste
    return chosen(stock, below(spare)) | chosen(waste, below(max(spare - count(stock) - 1, 0)))


cdef inline bint is_topped_by(Bits waste, Bits cards) noexcept nogil:
    return waste & cards > waste & ~cards


cdef inline bint may_win(Sweep* sweep, Bits pile, int shape) noexcept nogil:
    cdef const Problem* problem = &sweep.deal.problem
    cdef Tally partners = partners_in(sweep, pile)
    if not can_clear(&sweep.open_pile, shape, partners):
        return False
    if not problem.clear_all:
        return True
    cdef Tally pyramid = cards_in(&sweep.open_pile, shape)
    if sweep.redeals == problem.redeals and not problem.waste_pairing and sweep.line_count:
        if strands_a_waste_card(partners, partners_in(sweep, pile & sweep.waste), pyramid):
            return False
    return not pairs_must_cross(sweep.deal, pile, partners, pyramid)


cdef void write_steps(Sweep* sweep, const Line* line) noexcept nogil:
    cdef const Line* previous = line_at(sweep, line.previous)
    cdef Bits cards = previous.pile ^ line.pile
    if previous == line:
        sweep.deal.answer.length = 0
        return
    write_steps(sweep, previous)
    if previous.shape != line.shape:
        write_way(sweep.deal, previous.shape, lowest(cards), line.shape)
    else:
        note_step(sweep.deal.answer, PILE + highest(cards), PILE + lowest(cards) if count(cards) > 1 else NO_CARD)


cdef inline void take_card(Sweep* sweep, Line line, uint32_t number, int moves, int card) noexcept nogil:
    """In each way that the pyramid has."""
    cdef uint32_t index = ways_for(&sweep.ways, line.shape, sweep.deal.problem.pile[card])
    cdef Way way = way_at(&sweep.ways, index)
    while way.pairs != NO_WAY:
        if fewest_in_all(sweep, way.after, moves + 1 + way.pairs) < sweep.to_beat:
            add_line(sweep, line.pile ^ bit(card), way.after, moves + 1 + way.pairs, number)
        index += 1
        way = way_at(&sweep.ways, index)


cdef inline void take_neighbours(Sweep* sweep, Line line, uint32_t number, int moves, int card) noexcept nogil:
    """The card, and the one before it."""
    if fewest_in_all(sweep, line.shape, moves + 1) < sweep.to_beat:
        add_line(sweep, line.pile ^ bit(card) ^ bit(highest(line.pile & below(card))), line.shape, moves + 1, number)


cdef void add_line(Sweep* sweep, Bits pile, int shape, int moves, uint32_t previous) noexcept nogil:
    """Unless there is one as good. It then digs into its waste. A win is written to the answer."""
    cdef Deal* deal = sweep.deal
    cdef Line line = Line(pile, previous, shape, moves - draws_for(sweep, pile))
    cdef uint32_t number = sweep.line_count
    cdef uint32_t* slot = slot_of(sweep, pile, shape)
    cdef Line* rival = line_at(sweep, slot[0])
    if slot[0] < number and rival.pile == pile and rival.shape == shape:
        if rival.lag <= line.lag or not sweep.counts_moves:
            return
        rival.lag = NO_WIN
    elif not may_win(sweep, pile, shape):
        return
    if not (
        tick(&deal.meter)
        and ensure(&deal.meter, &sweep.lines, (number + 1) * sizeof(Line))
        and ensure(&deal.meter, &sweep.runners, (sweep.size + 1) * sizeof(Runner))
    ):
        return
    line_at(sweep, number)[0], slot[0], sweep.line_count = line, number, number + 1

    cdef Bits wanted = wanted_by(&sweep.ways, shape), paired = paired_with_previous(deal, pile)
    cdef Bits waste = pile & sweep.waste
    if wanted & CLEARS_ITSELF and not (deal.problem.clear_all and pile):
        sweep.to_beat = fewest_in_all(sweep, shape, moves) if sweep.counts_moves else 0
        write_steps(sweep, line_at(sweep, number))
        write_way(deal, shape, NO_CARD, 0)
        return
    cdef Bits cards = (wanted | paired) & to_come(sweep, pile, sweep.to_beat - fewest_in_all(sweep, shape, moves))
    (<Runner*>sweep.runners.data)[sweep.size] = Runner(cards, number)
    sweep.size += cards != 0
    if is_topped_by(waste, wanted):
        take_card(sweep, line, number, moves, highest(waste))
    if (deal.problem.waste_pairing or not number and has_fresh_pair(&deal.problem)) and is_topped_by(waste, paired):
        take_neighbours(sweep, line, number, moves, highest(waste))


# Runs
# ----
# A narrow run finds most wins, and nearly every shortest one. A run that drops no runner is a proof.

cdef enum:
    # The widths and the promise were tuned on shuffled deals.
    FIRST_RUNNERS_FOR_MOVES = 16


cdef void turn_card(Sweep* sweep, int card) noexcept nogil:
    """What a line could do with a card once it has drawn it, it can do a move sooner now. Nor is there any more to be
    had from it a pass later."""
    cdef Deal* deal = sweep.deal
    if not (make_slots(sweep) and ensure(&deal.meter, &sweep.takers, (sweep.size + 1) * sizeof(uint32_t))):
        return
    cdef Runner* runners = <Runner*>sweep.runners.data
    cdef uint32_t* takers = <uint32_t*>sweep.takers.data
    cdef Bits cards
    cdef size_t index, kept = 0, taking = 0
    for index in range(sweep.size):  # without a branch, since none could be foreseen
        cards = runners[index].cards
        runners[kept].cards, runners[kept].line, takers[taking] = cards & ~bit(card), runners[index].line, kept
        taking += cards >> card & 1
        kept += cards != 0
    sweep.size = kept

    cdef Runner* runner
    cdef Line line
    cdef uint32_t number
    cdef int moves
    for index in range(taking):
        runner = <Runner*>sweep.runners.data + takers[index]
        number, line = runner.line, line_at(sweep, runner.line)[0]
        moves = line.lag + draws_for(sweep, line.pile)
        if fewest_in_all(sweep, line.shape, moves) >= sweep.to_beat:
            runner.cards = 0
            continue
        if wanted_by(&sweep.ways, line.shape) & bit(card):
            take_card(sweep, line, number, moves, card)
        if is_topped_by(line.pile & sweep.waste, deal.in_pile[KING - deal.problem.pile[card]]):
            take_neighbours(sweep, line, number, moves, card)


cdef inline int promise_of(const Sweep* sweep, const Line* line) noexcept nogil:
    """Lower is better. A card that is left in the pile will be in the way again, and if it has to go, the pyramid's
    cards are a help."""
    if sweep.counts_moves:
        return 2 * count(line.pile) + fewest_in_all(sweep, line.shape, line.lag + draws_for(sweep, line.pile))
    cdef int pyramid = 0 if sweep.deal.problem.clear_all else SHAPES[line.shape].size
    return 2 * count(line.pile) + count(line.pile & sweep.waste) + pyramid


cdef void thin_out(Sweep* sweep, uint32_t room) noexcept nogil:
    """Keeps so many of the most promising runners."""
    if not ensure(&sweep.deal.meter, &sweep.takers, sweep.size * sizeof(int)):
        return
    cdef Runner* runners = <Runner*>sweep.runners.data
    cdef int* promises = <int*>sweep.takers.data
    cdef uint32_t counts[GRADES]
    cdef uint32_t index, kept = 0
    cdef int best = NO_WIN, grade, last_grade = 0
    cdef bint just_fits
    memset(counts, 0, sizeof(counts))
    for index in range(sweep.size):
        grade = promise_of(sweep, line_at(sweep, runners[index].line)) if runners[index].cards else NO_WIN
        promises[index], best = grade, min(best, grade)
    for index in range(sweep.size):
        counts[min(promises[index] - best, GRADES - 1)] += 1
    while counts[last_grade] < room:
        room, last_grade = room - counts[last_grade], last_grade + 1
    for index in range(sweep.size):
        grade = min(promises[index] - best, GRADES - 1)
        runners[kept], just_fits = runners[index], (grade == last_grade) & (room != 0)
        kept, room = kept + ((grade < last_grade) | just_fits), room - just_fits
    sweep.size, sweep.dropped = kept, True


cdef void run_sweep(Sweep* sweep, size_t width) noexcept nogil:
    cdef Deal* deal = sweep.deal
    cdef const Problem* problem = &deal.problem
    cdef int card
    sweep.size, sweep.line_count, sweep.dropped = 0, 0, False
    sweep.redeals, sweep.waste, sweep.overhead = 0, below(problem.waste_size), count(sweep.needed) + sweep.must_redeal
    sweep.bound = <uint8_t*>sweep.bounds.data + 1 + count(sweep.needed & ~sweep.kings)
    if fewest_in_all(sweep, deal.start, 0) < sweep.to_beat:
        add_line(sweep, below(problem.pile_size) ^ sweep.kings, deal.start, 0, 0)
    while sweep.redeals <= problem.redeals:
        for card in range(0 if sweep.redeals else problem.waste_size, problem.pile_size):
            if not (sweep.size and sweep.to_beat) or deal.meter.stopped:
                return
            sweep.waste = below(card)
            if not sweep.redeals:
                sweep.overhead += (sweep.kings >> card & 1) - (sweep.needed >> card & 1)
                sweep.bound -= (sweep.needed & ~sweep.kings) >> card & 1
            turn_card(sweep, card)
            sweep.waste |= bit(card)
            if sweep.size > width != ANY_WIDTH:
                thin_out(sweep, width)
        sweep.overhead += sweep.redeals != 0 or not sweep.must_redeal
        sweep.redeals += 1


cdef bint begin_sweep(Sweep* sweep, Deal* deal, Bits kings) noexcept nogil:
    """`sweep` need not be initialised. Its bounds are all 0. False if the meter stopped."""
    memset(sweep, 0, sizeof(Sweep))
    sweep.deal, sweep.open_pile.deal, sweep.kings, sweep.to_beat = deal, deal, kings, NO_WIN
    deal.answer.implied[0], deal.answer.kept_kings = kings, 0
    tabulate_pile(sweep)
    return (
        begin_ways(&sweep.ways, deal)
        and begin_open_pile(&sweep.open_pile, deal, 0)
        and make_slots(sweep)
        and zeroed(&deal.meter, &sweep.bounds, 2)
    )


cdef void end_sweep(Sweep* sweep) noexcept nogil:
    meter = &sweep.deal.meter
    end_ways(&sweep.ways)
    end_open_pile(&sweep.open_pile)
    release(meter, &sweep.bounds)
    release(meter, &sweep.runners)
    release(meter, &sweep.takers)
    release(meter, &sweep.lines)
    release(meter, &sweep.slots)


cdef Verdict sweep_for_win(Deal* deal, size_t width, size_t widest) noexcept nogil:
    """Like `win_within`, for a game that `can_dive`."""
    cdef Sweep sweep
    if begin_sweep(&sweep, deal, deal.in_pile[KING]):
        run_sweep(&sweep, width)
    while sweep.dropped and sweep.to_beat and width != widest and not deal.meter.stopped:
        width *= WIDENING
        run_sweep(&sweep, width)
    end_sweep(&sweep)
    if sweep.to_beat:
        return STOPPED if sweep.dropped else LOST
    deal.answer.left = 0
    return WON


cdef inline bint can_sweep_for_shortest(const Problem* problem) noexcept nogil:
    return is_classic(problem) and problem.face_up_stock and not (problem.must_play or problem.clear_all)


cdef void sweep_for_shortest(Deal* deal, int reached, bint must_redeal) noexcept nogil:
    """For a game that can be won, but not before so many cards of the pile have come up."""
    cdef Bits stock = ~below(deal.problem.waste_size)
    cdef Sweep sweep
    if begin_sweep(&sweep, deal, stock & deal.in_pile[KING]):  # a king in the waste need not go
        sweep.counts_moves, sweep.must_redeal, sweep.needed = True, must_redeal, stock & below(reached)
        if find_bounds(&sweep):
            run_sweep(&sweep, FIRST_RUNNERS_FOR_MOVES)
        if sweep.dropped:
            run_sweep(&sweep, FIRST_RUNNERS_FOR_MOVES * WIDENING)
        if sweep.dropped:
            run_sweep(&sweep, ANY_WIDTH)
    end_sweep(&sweep)
