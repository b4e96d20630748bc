# A line that is to beat the best has only so many moves besides those that take the pyramid's cards. Partners that
# lie further up the stock than that, and deeper in the waste, are of no use to it.

from libc.stdint cimport uint8_t

from ._bits cimport Bits, Tally, lowest
from ._goal cimport Goal
from ._layer cimport State
from ._open_pile cimport can_clear, cards_in
from ._problem cimport MAX_PILE, PILE, Problem
from ._removals cimport Turn


cdef inline int within_reach(
    const Turn* turn, const uint8_t* cards, int size, int step, Tally takers, int* spare
) noexcept nogil:
    """How many of a run of cards can come up, if each that the pyramid cannot take costs a spare move to pass."""
    cdef int reached = 0
    cdef Tally taker
    cdef bint is_taken
    while reached < size and spare[0] >= 0:
        taker = turn.partner[turn.rank[cards[reached * step]]]
        is_taken = takers & 15 * taker != 0
        takers -= taker if is_taken else 0
        spare[0] -= not is_taken
        reached += 1
    return reached


cdef inline bint is_short_of_moves(const Turn* turn, const State* state, int shape) noexcept nogil:
    """For classic rules without waste pairing. `shape` is as for `is_dead_end`."""
    cdef const Goal* goal = turn.goal
    cdef const Problem* problem = &turn.deal.problem
    cdef uint8_t pile[MAX_PILE + 1]
    cdef Bits cards = state.pile[0]
    cdef int size = 0, index
    cdef int spare = goal.to_beat - 1 - state.moves - (<uint8_t*>goal.distances.data)[state.shape], to_dig = spare
    if spare >= problem.pile_size or goal.stock_sizes and not state.redeals:  # then it seldom pays
        return False
    while cards:
        pile[size] = PILE + lowest(cards)
        cards &= cards - 1
        size += 1
    cdef Tally pyramid = cards_in(goal.open_pile, shape), takers = pyramid if problem.face_up_stock else 0
    cdef int dug = within_reach(turn, pile + state.drawn - 1, state.drawn, -1, pyramid, &to_dig)
    spare -= not problem.face_up_stock
    cdef int ahead = within_reach(turn, pile + state.drawn, size - state.drawn, 1, takers, &spare), again = 0
    if state.redeals != problem.redeals:
        spare -= 1
        again = within_reach(turn, pile, state.drawn, 1, takers, &spare)
    cdef Tally partners = state.partners
    for index in range(again, state.drawn - dug):
        partners -= turn.partner[turn.rank[pile[index]]]
    for index in range(state.drawn + ahead, size):
        partners -= turn.partner[turn.rank[pile[index]]]
    return not can_clear(goal.open_pile, shape, partners)
