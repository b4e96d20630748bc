# The tuned search for the last pass through the stock: classic rules (see `is_classic`), without must_play.

from ._bits cimport Bits
from ._deal cimport Deal

# Looks for a win, and writes it to the answer. `witness` is that of `can_pair_up`.
cdef bint win_in_one_pass(Deal* deal, Bits witness) noexcept nogil

# Writes a line that leaves the fewest pyramid cards.
cdef void score_in_one_pass(Deal* deal) noexcept nogil

# False if the relaxed graph alone proves the game lost, or the meter stopped.
cdef bint may_win_in_one_pass(Deal* deal, Bits witness) noexcept nogil
