# The general search: a widening beam over jumps. It plays any rules, for any goal.
#
# Each function writes the line that it finds to the answer, and leaves the answer alone if it finds none.

from ._goal cimport Goal
from ._problem cimport Verdict

cdef enum:
    ANY_WIDTH = 0

# Looks for any line that reaches the target.
cdef bint reach(Goal* goal, int target) noexcept nogil

# Looks for a win with beams between these widths. STOPPED if they find none and prove nothing.
cdef Verdict win_within(Goal* goal, size_t narrowest, size_t widest) noexcept nogil

# Looks for the line of the highest value, and returns that value. It stops short at one that is worth `enough`.
cdef int maximise(Goal* goal, int enough) noexcept nogil

# Looks for the fewest moves that reach the target.
cdef bint minimise_moves(Goal* goal, int target) noexcept nogil
