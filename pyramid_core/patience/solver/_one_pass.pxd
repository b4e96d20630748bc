# The last pass through the stock, without must_play, in polynomial time.

from ._deal cimport Deal
from ._open_pile cimport OpenPile

# Looks for a win, and writes it to the answer. With an `open_pile` (whose `spare` is 0), that is all. With
# NULL, nothing is pruned, and if there is no win the answer gets a line that leaves the fewest pyramid cards.
cdef bint play_out(Deal* deal, OpenPile* open_pile) noexcept nogil
