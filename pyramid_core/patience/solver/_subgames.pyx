"""Makes kings of a pair of ranks."""

from ._bits cimport Bits, lowest, one
from ._deal cimport past_kings
from ._problem cimport KING


cdef void make_kings(Deal* deal, int rank) noexcept nogil:
    cdef Bits cards = deal.in_pyramid[rank]
    while cards:
        deal.problem.pyramid[lowest(cards)] = KING
        cards &= cards - 1
    cards = deal.in_pile[rank]
    while cards:
        deal.problem.pile[lowest(cards)] = KING
        cards &= cards - 1
    deal.in_pyramid[KING] |= deal.in_pyramid[rank]
    deal.in_pile[KING] |= deal.in_pile[rank]
    deal.in_pyramid[rank] = deal.in_pile[rank] = 0
    deal.partners &= ~(15 * one(rank))


cdef void without_rank(const Deal* deal, int low_rank, Deal* smaller) noexcept nogil:
    smaller[0] = deal[0]
    make_kings(smaller, low_rank)
    make_kings(smaller, KING - low_rank)
    smaller.start = past_kings(smaller, deal.start)
