# An easier game: the pile and the reserve lie open, and any of their cards can be taken at any time.
#
# Every real line is a line of this game too, under all rules, so what cannot be done here cannot be done.
# All that matters of the pile is how many partners it holds for each rank, which makes the game tiny. With
# three passes the real game is hardly any harder, so this one finds nearly every loss and steers to the wins.

from libc.stdint cimport int16_t, uint32_t

from ._bits cimport Tally
from ._deal cimport Deal
from ._meter cimport Buffer

cdef struct OpenPile:
    Deal* deal
    int spare       # how many pyramid cards may be left
    # If not NULL, by shape: any shape whose ceiling reaches `target` will do too. A removal never lowers it.
    const int16_t* ceilings
    int target
    Buffer memos    # by shape
    Buffer lemmas
    uint32_t lemma_count

# Forgets what was learnt. `game` must be all zeros before the first call. False if the meter stopped.
cdef bint begin(OpenPile* game, Deal* deal, int spare) noexcept nogil
cdef void end(OpenPile* game) noexcept nogil

# Whether `shape`, which has no exposed king, can be brought down to `spare` cards. False if the meter stopped.
cdef bint can_clear(OpenPile* game, int shape, Tally partners) noexcept nogil

# The cards of each rank in a shape. Valid once `can_clear` has been asked about that shape.
cdef Tally cards_in(const OpenPile* game, int shape) noexcept nogil
