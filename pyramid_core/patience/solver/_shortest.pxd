# Best-first search over jumps for the line with the fewest moves.

from ._deal cimport Deal
from ._open_pile cimport OpenPile

# Replaces the answer's winning line by a shortest one, unless the meter stops. `open_pile.spare` must be 0.
cdef void shorten(Deal* deal, OpenPile* open_pile) noexcept nogil
