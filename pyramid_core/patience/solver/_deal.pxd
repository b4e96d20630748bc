# A problem sorted by rank, as every search wants it, and the moves within its pyramid.
#
# A pyramid king goes as soon as it is exposed. That is sound under all rules: it has to go some time if
# anything beneath it is to, it is nobody's partner, and taking it forbids nothing but a fresh pair, which
# the searches offer first.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from ._bits cimport Bits, Tally, below, lowest, one
from ._meter cimport Meter
from ._problem cimport KING, Answer, Problem, Step
from ._shapes cimport SHAPES, without

cdef struct Deal:
    Problem problem
    Bits in_pyramid[KING + 1]  # by rank
    Bits in_pile[KING + 1]     # of its first MAX_PILE cards
    uint32_t in_reserve[KING + 1]
    Tally partners             # for each rank, the pile and reserve cards that it can pair with
    int shape                  # as it lies
    int start                  # the shape to start from, its exposed kings gone
    Meter meter
    Answer* answer


cdef inline int past_kings(const Deal* deal, int shape) noexcept nogil:
    while SHAPES[shape].exposed & deal.in_pyramid[KING]:
        shape = without(shape, lowest(SHAPES[shape].exposed & deal.in_pyramid[KING]))
    return shape


cdef inline int after_card(const Deal* deal, int shape, int place) noexcept nogil:
    return past_kings(deal, without(shape, place))


cdef inline int after_pair(const Deal* deal, int shape, int place, int mate) noexcept nogil:
    return past_kings(deal, without(without(shape, place), mate))


cdef inline Bits mates_of(const Deal* deal, int shape, int place) noexcept nogil:
    """The earlier places that an exposed card can pair with. So each pair is found once."""
    if deal.problem.cover_pair:
        shape = without(shape, place)
    return SHAPES[shape].exposed & deal.in_pyramid[KING - deal.problem.pyramid[place]] & below(place)


cdef inline Tally tally_of(const Deal* deal, int shape) noexcept nogil:
    cdef Bits cards = SHAPES[shape].cards & ~deal.in_pyramid[KING]
    cdef Tally tally = 0
    while cards:
        tally += one(deal.problem.pyramid[lowest(cards)])
        cards &= cards - 1
    return tally


cdef inline Step step(int card, int mate, int turns) noexcept nogil:
    return Step(<uint8_t>card, <uint8_t>mate, <uint16_t>turns)
