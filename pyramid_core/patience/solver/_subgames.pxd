# Smaller games, in which a rank and its partner are kings. Under classic rules without must_play every real line
# is a line of such a game too, so its loss is a proof, and one several times cheaper.

from ._deal cimport Deal

cdef enum:
    LOW_RANKS = 6

# Fills in `smaller`, which takes over the meter and the answer. `give_back` returns the meter.
cdef void without_rank(const Deal* deal, int low_rank, Deal* smaller) noexcept nogil


cdef inline void give_back(Deal* deal, const Deal* smaller) noexcept nogil:
    deal.meter = smaller.meter
