"""Looks for enough pairs in the pile, none of which crosses another."""

from ._bits cimport below, excess, lowest, of_rank, one
from ._problem cimport KING

cdef enum:
    LOW_RANKS = 6  # a pair is counted under its lower rank
    MOST_TRIES = 200  # tries, after which the pile gets the benefit of the doubt


cdef bint pairs_must_cross(const Deal* deal, Bits pile, Tally partners, Tally pyramid) noexcept nogil:
    cdef Tally pairs = excess(partners, pyramid) & one(LOW_RANKS + 1) - 1
    cdef Bits cards = 0
    cdef int rank, ranks = 0, tries = MOST_TRIES
    for rank in range(1, LOW_RANKS + 1):
        if of_rank(pairs, rank):
            cards |= deal.in_pile[rank] | deal.in_pile[KING - rank]
            ranks += 1
    return ranks > 1 and not can_pair(deal, pile & cards, pairs, &tries)


cdef bint can_pair(const Deal* deal, Bits cards, Tally pairs, int* tries) noexcept nogil:
    """Whether these pairs can be made. Whichever cards are left over, the pyramid will take."""
    cdef Bits rest = cards, later
    cdef int card, rank
    tries[0] -= 1
    if not pairs or tries[0] < 0:
        return True

    # 1. Neighbours may as well pair: if they had other partners, those can take each other instead.
    while rest & rest - 1:
        card = lowest(rest)
        rest &= rest - 1
        if deal.problem.pile[card] + deal.problem.pile[lowest(rest)] == KING:
            return can_pair_after(deal, cards, pairs, card, lowest(rest), tries)

    # 2. Some pair has no other inside it, and then its cards may as well be the nearest of their ranks.
    rest = cards
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        rank = deal.problem.pile[card]
        later = rest & (deal.in_pile[rank] | deal.in_pile[KING - rank])
        if later and deal.problem.pile[lowest(later)] != rank:
            if can_pair_after(deal, cards, pairs, card, lowest(later), tries):
                return True
    return False


cdef inline bint can_pair_after(
    const Deal* deal, Bits cards, Tally pairs, int first, int last, int* tries
) noexcept nogil:
    cdef int rank = min(deal.problem.pile[first], deal.problem.pile[last])
    cards &= below(first) | ~below(last) << 1
    pairs -= one(rank)
    if not of_rank(pairs, rank):
        cards &= ~(deal.in_pile[rank] | deal.in_pile[KING - rank])
    return can_pair(deal, cards, pairs, tries)
