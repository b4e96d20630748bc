from libc.stdint cimport int64_t

from ._info_state cimport Move
from ._playout cimport Player

# Writes each move's expected points under perfect play by someone who cannot see the hidden cards.
# False if that would take more than `work`, or there was no memory.
cdef bint expect(Player* player, const Move* moves, int size, int64_t work, double* points) noexcept nogil
