# An easier game: the pile and the reserve lie open, and any of their cards can be taken at any time.
#
# Every real line is a line of this game too, under all rules, so what cannot be done here cannot be done.
# All that matters of the pile is how many partners it holds for each rank, which makes the game tiny. With
# three passes the real game is hardly any harder, so this one finds nearly every loss and steers to the wins.
#
# Solves the game with an open pile, learning from each answer a lemma that settles many other questions.

cdef struct OpenPile:
    Deal* deal
    int spare       # how many pyramid cards may be left
    # If not NULL, by shape: any shape whose ceiling reaches `target` will do too. A removal never lowers it.
    const int16_t* ceilings
    int target
    Buffer memos    # by shape
    Buffer lemmas
    uint32_t lemma_count


# More partners never hurt. So a shape clears with `partners` or more, or fails with `partners` or fewer.
cdef struct Lemma:
    Tally partners
    uint32_t next
    bint clears

cdef struct ShapeMemo:
    Tally cards
    uint32_t first_lemma


cdef bint begin_open_pile(OpenPile* game, Deal* deal, int spare) noexcept nogil:
    """Forgets what was learnt. `game` must be all zeros before the first call. False if the meter stopped."""
    game.deal, game.spare, game.ceilings, game.lemma_count = deal, spare, NULL, 0
    return zeroed(&deal.meter, &game.memos, (deal.start + 1) * sizeof(ShapeMemo))


cdef void end_open_pile(OpenPile* game) noexcept nogil:
    release(&game.deal.meter, &game.memos)
    release(&game.deal.meter, &game.lemmas)


cdef bint can_clear(OpenPile* game, int shape, Tally partners) noexcept nogil:
    """Whether `shape`, which has no exposed king, can be brought down to `spare` cards. False if the meter
    stopped."""
    return settle(game, shape, partners).clears


cdef inline Tally cards_in(const OpenPile* game, int shape) noexcept nogil:
    """The cards of each rank in a shape. Valid once `can_clear` has been asked about that shape."""
    return (<ShapeMemo*>game.memos.data)[shape].cards


cdef inline Lemma settle(OpenPile* game, int shape, Tally partners) noexcept nogil:
    """A lemma that answers the question."""
    cdef Lemma* lemma
    cdef uint32_t index = (<ShapeMemo*>game.memos.data)[shape].first_lemma
    while index:
        lemma = <Lemma*>game.lemmas.data + index
        if at_least(partners, lemma.partners) if lemma.clears else at_least(lemma.partners, partners):
            return lemma[0]
        index = lemma.next
    return learn(game, shape, partners)


cdef Lemma learn(OpenPile* game, int shape, Tally partners) noexcept nogil:
    cdef Deal* deal = game.deal
    cdef ShapeMemo* memo = <ShapeMemo*>game.memos.data + shape
    cdef Lemma lemma = Lemma(each(15), 0, False)
    if not memo.first_lemma:
        memo.cards = tally_of(deal, shape)
    if SHAPES[shape].size <= game.spare or game.ceilings and game.ceilings[shape] >= game.target:
        lemma = Lemma(0, 0, True)
    elif at_least(partners, memo.cards):
        lemma = Lemma(memo.cards, 0, True)
    elif tick(&deal.meter):
        lemma = try_moves(game, shape, memo.cards, partners)
    if ensure(&deal.meter, &game.lemmas, (game.lemma_count + 2) * sizeof(Lemma)):
        game.lemma_count += 1
        lemma.next, memo.first_lemma = memo.first_lemma, game.lemma_count
        (<Lemma*>game.lemmas.data)[game.lemma_count] = lemma
    return lemma


cdef inline int shortfall(Tally cards, Tally partners, int rank) noexcept nogil:
    """How many pairs of this rank and its partner have to be made within the pyramid."""
    return max(
        of_rank(cards, rank) - of_rank(partners, rank),
        of_rank(cards, KING - rank) - of_rank(partners, KING - rank),
    )


cdef Lemma take_from_pile(OpenPile* game, int shape, Tally partners, int place) noexcept nogil:
    cdef int rank = game.deal.problem.pyramid[place]
    cdef Lemma lemma
    if not of_rank(partners, rank):
        return Lemma(each(15) - 15 * one(rank), 0, False)
    lemma = settle(game, after_card(game.deal, shape, place), partners - one(rank))
    if of_rank(lemma.partners, rank) < 15:
        lemma.partners += one(rank)
    return lemma


cdef Lemma try_moves(OpenPile* game, int shape, Tally cards, Tally partners) noexcept nogil:
    cdef Deal* deal = game.deal
    cdef Bits exposed = SHAPES[shape].exposed, mates
    cdef Tally too_few = each(15)
    cdef Lemma lemma
    cdef int place, short

    # 1. A move after which the pile has a partner for every card of the two ranks is the only one to try:
    #    those ranks can never hold up play again, and no other rank is touched.
    while exposed:
        place = lowest(exposed)
        exposed &= exposed - 1
        short, mates = shortfall(cards, partners, deal.problem.pyramid[place]), mates_of(deal, shape, place)
        if mates and short <= 1:
            return settle(game, after_pair(deal, shape, place, lowest(mates)), partners)
        if short <= 0:
            return take_from_pile(game, shape, partners, place)

    # 2. Pairs within the pyramid, which spend nothing.
    exposed = SHAPES[shape].exposed
    while exposed:
        place = lowest(exposed)
        exposed &= exposed - 1
        mates = mates_of(deal, shape, place)
        while mates:
            lemma = settle(game, after_pair(deal, shape, place, lowest(mates)), partners)
            if lemma.clears:
                return lemma
            too_few = lesser(too_few, lemma.partners)
            mates &= mates - 1

    # 3. Pairs with the pile. The shape fails with any partners that are too few for every one of its moves.
    exposed = SHAPES[shape].exposed
    while exposed:
        lemma = take_from_pile(game, shape, partners, lowest(exposed))
        if lemma.clears:
            return lemma
        too_few = lesser(too_few, lemma.partners)
        exposed &= exposed - 1
    return Lemma(too_few, 0, False)
