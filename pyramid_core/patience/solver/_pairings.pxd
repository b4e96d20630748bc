# Whether the open pile (_open_pile.pxd) can clear the whole pyramid, found without playing a move.
#
# Where the pile has too few partners for a rank, so many of its cards have to pair within the pyramid. The pyramid
# can be cleared just when such pairs can be chosen with no ring of them that wait for each other. The choice is a
# witness, which still serves after any removal that leaves its cards and the shortfalls alone.

from ._bits cimport Bits, Tally
from ._deal cimport Deal

# `shortfall` is how far each rank's `cards` exceed their partners. A rank that has just become harder to pair is
# the `suspect`, and is tried first; 0 suspects them all. If the answer is yes, `witness` gets the pairs' cards.
cdef bint can_pair_up(const Deal* deal, Bits cards, Tally shortfall, int suspect, Bits* witness) noexcept nogil
