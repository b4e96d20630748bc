# Spells a search's steps out as the moves that a player makes.

from ._problem cimport Answer, Problem

# `position` is the one that `problem` was read from. No move is marked as ambiguous.
cdef tuple moves_of(object position, const Problem* problem, const Answer* answer)
