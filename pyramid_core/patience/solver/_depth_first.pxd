# Depth-first search over jumps, for redeals and for must_play.

from ._deal cimport Deal
from ._open_pile cimport OpenPile

# Looks for a line that leaves at most `open_pile.spare` cards in the pyramid, and with `clear_all` none in the
# pile. Writes it to the answer if there is one, and leaves the answer alone if not.
cdef bint find_line(Deal* deal, OpenPile* open_pile, bint clear_all) noexcept nogil
