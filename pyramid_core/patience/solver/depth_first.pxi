# The tuned search for a verdict with redeals: classic rules (see `is_classic`), without must_play.
#
# Tries the jumps nearest first. With passes to spare, the first that leaves the open pile a win is seldom wrong.

cdef struct Dive:
    Deal* deal
    Seen seen
    int64_t last_node

cdef struct Point:
    Bits pile        # its cards that remain, kings apart
    Bits paired      # those that make thirteen with the one before
    Tally cards      # of the pyramid
    Tally partners   # as in Deal
    Bits witness
    int shape
    int cursor       # the pile's cards before this index are in the waste
    int redeals      # made so far; always 0 if they are unlimited
    int depth


cdef inline void close_gap(const Deal* deal, Point* point, int card) noexcept nogil:
    """Takes a card out of the pile, which makes neighbours of those on either side."""
    point.pile ^= bit(card)
    cdef Bits before = point.pile & below(card), after = point.pile ^ before
    cdef Bits next_card = after & (~after + 1)
    point.paired &= ~(bit(card) | next_card)
    if before:
        point.paired |= next_card & deal.in_pile[KING - deal.problem.pile[highest(before)]]


cdef inline bint wins_after(Dive* search, Point* point, int card, int mate, bint redeal, int suspect) noexcept nogil:
    """`suspect` is the rank of the cards removed if the witness may no longer serve, and otherwise 0."""
    cdef Deal* deal = search.deal
    cdef Bits waste = point.pile & below(point.cursor)
    # The same cards at an earlier time can do all that these can, by drawing up to here.
    cdef int time = 1 + 64 * point.redeals + (highest(waste) + 1 if waste else 0)
    if deal.problem.redeals == UNLIMITED:
        time = 1
    if not is_earliest(&search.seen, &deal.meter, point.pile, point.shape, time):
        return False
    if suspect and not can_pair_up(
        deal, SHAPES[point.shape].cards, excess(point.cards, point.partners), suspect, &point.witness
    ):
        return False
    point.depth += 1
    if not wins(search, point, False):
        return False
    deal.answer.steps[point.depth - 1] = step(card, mate, redeal)
    return True


cdef inline bint wins_with_pile(Dive* search, const Point* point, Bits cards, Bits paired, bint redeal) noexcept nogil:
    """By removing one of `cards`. Those in `paired` may also go with the card before them."""
    cdef Deal* deal = search.deal
    cdef Point drawn, child
    cdef Bits places
    cdef int card, rank, place, under
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        rank, drawn = deal.problem.pile[card], point[0]
        drawn.cursor = card + 1 if redeal else max(card + 1, point.cursor)
        drawn.redeals += redeal and deal.problem.redeals != UNLIMITED
        drawn.partners -= one(KING - rank)
        close_gap(deal, &drawn, card)
        places = SHAPES[point.shape].exposed & deal.in_pyramid[KING - rank]
        while places:
            place, child = highest(places), drawn
            places ^= bit(place)
            child.shape, child.cards = after_card(deal, point.shape, place), point.cards - one(KING - rank)
            if wins_after(search, &child, PILE + card, place, redeal, rank if point.witness & bit(place) else 0):
                return True
        if paired & bit(card):
            under = highest(point.pile & below(card))
            close_gap(deal, &drawn, under)
            drawn.partners -= one(rank)
            if not excess(drawn.cards, drawn.partners) & 15 * (one(rank) + one(KING - rank)):
                rank = 0
            if wins_after(search, &drawn, PILE + card, PILE + under, redeal, rank):
                return True
    return False


cdef bint wins(Dive* search, const Point* point, bint fresh) noexcept nogil:
    cdef Deal* deal = search.deal
    cdef const Problem* problem = &deal.problem
    cdef Bits waste = point.pile & below(point.cursor), stock = point.pile ^ waste
    cdef Bits top = bit(highest(waste)) if waste else 0
    cdef Bits exposed = SHAPES[point.shape].exposed, wanted = 0, mates
    cdef Point child
    cdef int place, rank, suspect
    if not point.shape and not (problem.clear_all and point.pile):
        deal.answer.length = point.depth
        return True
    if deal.meter.nodes >= search.last_node or not tick(&deal.meter):
        return False
    if problem.clear_all and pairs_must_cross(deal, point.pile, point.partners, point.cards):
        return False

    # 1. Pairs within the pyramid. They gain nothing by waiting for a draw.
    while exposed:
        place = highest(exposed)
        exposed ^= bit(place)
        rank, mates = problem.pyramid[place], mates_of(deal, point.shape, place)
        wanted |= deal.in_pile[KING - rank]
        while mates:
            child = point[0]
            child.shape = after_pair(deal, point.shape, place, lowest(mates))
            child.cards -= one(rank) + one(KING - rank)
            suspect = rank if point.witness & (bit(place) | bit(lowest(mates))) else 0
            if wins_after(search, &child, place, lowest(mates), False, suspect):
                return True
            mates &= mates - 1

    # 2. The waste's top, and the stock.
    cdef Bits paired_now = point.paired & (stock | (top if fresh or problem.waste_pairing else 0))
    if wins_with_pile(search, point, (top | stock) & wanted | paired_now, paired_now, False):
        return True

    # 3. The waste once it has been turned over. What the top can do now, it need not do a whole pass later.
    cdef Bits paired_later = waste & point.paired & ~paired_now
    if point.redeals == problem.redeals:
        return False
    return wins_with_pile(search, point, (waste ^ top) & wanted | paired_later, paired_later, True)


cdef Verdict dive(Deal* deal, Bits witness, int64_t budget) noexcept nogil:
    """Writes any win to the answer. STOPPED if it has not finished within so many nodes. `witness` is that of
    `can_pair_up`. Under waste_pairing, the waste must be empty."""
    cdef const Problem* problem = &deal.problem
    cdef Dive search
    cdef Bits pile = below(problem.pile_size) & ~deal.in_pile[KING]
    cdef Point start = Point(
        pile, paired_with_previous(deal, pile), tally_of(deal, deal.start), deal.partners, witness,
        deal.start, problem.waste_size, 0, 0,
    )
    memset(&search, 0, sizeof(Dive))
    search.deal, search.last_node = deal, deal.meter.nodes + budget
    cdef bint won = wins(&search, &start, has_fresh_pair(problem))
    release(&deal.meter, &search.seen.visits)
    if won:
        deal.answer.implied[0], deal.answer.left = deal.in_pile[KING], 0
        return WON
    return STOPPED if deal.meter.nodes >= search.last_node else LOST
