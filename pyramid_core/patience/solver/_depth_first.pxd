# The tuned search for a verdict with redeals: classic rules (see `is_classic`), without must_play.

from libc.stdint cimport int64_t

from ._bits cimport Bits
from ._deal cimport Deal
from ._problem cimport Verdict

# Writes any win to the answer. STOPPED if it has not finished within so many nodes.
# `witness` is that of `can_pair_up`. Under waste_pairing, the waste must be empty.
cdef Verdict dive(Deal* deal, Bits witness, int64_t budget) noexcept nogil
