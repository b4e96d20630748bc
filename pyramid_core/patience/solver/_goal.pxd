# What the general search is after: a line whose value reaches a target, or that wins, or both.
#
# A line's value is so much for each removal that counts, and so much for the shape that it leaves.

from libc.stdint cimport int16_t, uint8_t

from ._bits cimport Bits, count
from ._deal cimport Deal
from ._layer cimport State
from ._meter cimport Buffer
from ._open_pile cimport OpenPile
from ._problem cimport KING, Objective
from ._shapes cimport MAX_ROWS, SHAPES

cdef enum:
    NO_LINE = 1 << 20

cdef struct Goal:
    Deal* deal
    OpenPile* open_pile
    Objective objective
    bint must_win
    uint8_t counts[KING + 1]  # 1 for each rank whose removals count
    int per_removal, per_pyramid_card
    int for_rows[MAX_ROWS + 1]
    int ceiling               # no line is worth more
    Buffer ceilings           # by shape, the same for lines that end there. Only under CHALLENGE

    # Set by `aim`:
    int target
    bint counts_moves
    int to_beat               # the moves of the best line so far, as `State.moves` counts them
    bint takes_all            # every card has to go
    bint implies_stock_kings  # they are left out of the pile, each to be removed as it comes up
    int tolls                 # the moves that those cost, in a whole pass
    Bits implied_kings        # pyramid kings that go as soon as they are exposed
    # Ending with fewer rows takes more removals in the pyramid, and needs fewer in all. Each choice is an ending.
    int endings
    int removals_for[MAX_ROWS + 1]  # by ending: how many have to count
    Buffer distances          # by shape, then ending: the fewest removals that get there
    # Set by `require_redeal`. By shape, then cards left in the first pass's stock: the fewest other moves to a win.
    Buffer besides_stock
    int stock_sizes           # 0 if a win may not need a redeal

# False if the meter stopped. `goal` need not be initialised.
cdef bint set_goal(Goal* goal, Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil

# Sets the target, and has the open pile play for it. False if it is plainly out of reach, or the meter stopped.
cdef bint aim(Goal* goal, int target, bint counts_moves) noexcept nogil

# Under classic rules, says that this pass cannot win. A line then has to get through the whole stock, and turn it.
cdef bint require_redeal(Goal* goal) noexcept nogil

cdef void drop_goal(Goal* goal) noexcept nogil


cdef inline int value_of(const Goal* goal, const State* state) noexcept nogil:
    cdef int pyramid_cards = SHAPES[goal.deal.shape].size - SHAPES[state.shape].size
    return (
        goal.per_removal * state.removals
        + goal.per_pyramid_card * pyramid_cards
        + goal.for_rows[SHAPES[state.shape].rows]
    )


cdef inline bint is_won(const Goal* goal, const State* state) noexcept nogil:
    return not state.shape and not (goal.deal.problem.clear_all and state.pile[0] | state.pile[1] | state.reserve)


cdef inline int removals_at_least(const Goal* goal, const State* state) noexcept nogil:
    """That are still to be made. Only where moves are counted."""
    cdef const uint8_t* distances = <uint8_t*>goal.distances.data + state.shape * goal.endings
    cdef int ending, fewest = max(distances[0], goal.removals_for[0] - state.removals)
    for ending in range(1, goal.endings):
        fewest = min(fewest, max(distances[ending], goal.removals_for[ending] - state.removals))
    return fewest


cdef inline int moves_at_least(const Goal* goal, const State* state) noexcept nogil:
    """No line through this state is shorter."""
    cdef int stock, fewest = removals_at_least(goal, state)
    if goal.stock_sizes and not state.redeals:
        stock = count(state.pile[0]) - state.drawn
        if goal.deal.problem.face_up_stock:
            fewest = max(fewest - stock, (<uint8_t*>goal.besides_stock.data)[state.shape * goal.stock_sizes + stock])
        fewest += stock + 1 + goal.tolls - state.tolls
    return state.moves + fewest
