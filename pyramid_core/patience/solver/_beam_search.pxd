# A widening beam search over jumps, for redeals, must_play and shortest lines.

from ._deal cimport Deal
from ._open_pile cimport OpenPile
from ._problem cimport Objective

# Looks for a win, a shortest win, or under SCORE a line that leaves at most `open_pile.spare` cards in the
# pyramid. Writes it to the answer if there is one, and leaves the answer alone if not.
cdef bint improve(Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil
