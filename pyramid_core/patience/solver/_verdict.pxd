# Whether a game can be won, by the quickest search that its rules allow.

from ._deal cimport Deal
from ._goal cimport Goal
from ._open_pile cimport OpenPile
from ._problem cimport Problem, is_classic

# Writes any win to the answer. `goal` and `open_pile` are for the general search, if it is needed.
cdef bint find_win(Deal* deal, Goal* goal, OpenPile* open_pile) noexcept nogil

# Whether it is proved that a game with a limited number of redeals cannot be won without one.
cdef bint needs_redeal(Deal* deal) noexcept nogil


cdef inline bint is_one_pass(const Problem* problem) noexcept nogil:
    return is_classic(problem) and not (problem.redeals or problem.must_play)
