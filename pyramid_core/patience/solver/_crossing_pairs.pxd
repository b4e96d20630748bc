# When every card has to go, the pile cards that the pyramid has no partners for must pair with each other. Two
# pile cards pair only once those between them are gone, so two such pairs cannot cross, as in 4 5 9 8.

from ._bits cimport Bits, Tally
from ._deal cimport Deal

# True only if the pairs that `pile` has to make are bound to cross, however many passes are left.
cdef bint pairs_must_cross(const Deal* deal, Bits pile, Tally partners, Tally pyramid) noexcept nogil
