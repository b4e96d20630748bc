"""Tries cheap proofs before dear ones. The budgets were tuned on `bench solver`, and cannot change a verdict."""

from ._beam_search cimport ANY_WIDTH, reach, win_within
from ._bits cimport Bits, count, excess
from ._deal cimport tally_of
from ._depth_first cimport dive
from ._goal cimport set_goal
from ._meter cimport check
from ._one_pass cimport may_win_in_one_pass, win_in_one_pass
from ._open_pile cimport begin
from ._pairings cimport can_pair_up
from ._problem cimport KING, LOST, STOPPED, UNLIMITED, WIN, WON, Answer, Verdict
from ._shapes cimport SHAPES
from ._subgames cimport LOW_RANKS, give_back, without_rank

cdef enum:
    SHAPES_OF_SEVEN_ROWS = 1430  # with no more than these, a subgame's graph saves less than it costs
    # Nodes:
    FIRST_DIVE = 400
    SHORT_SUBGAME_DIVE = 500
    LONG_SUBGAME_DIVE = 30000
    # Widths:
    NARROWEST = 4
    NARROW = 32
    WIDE = 256


cdef inline bint has_witness(const Deal* deal, Bits* witness) noexcept nogil:
    return can_pair_up(deal, SHAPES[deal.start].cards, excess(tally_of(deal, deal.start), deal.partners), 0, witness)


cdef int by_pyramid_cards(const Deal* deal, int* low_ranks) noexcept nogil:
    """Lists the pairs of ranks that the pyramid has, those with the fewest cards first, and returns how many."""
    cdef int[LOW_RANKS] sizes
    cdef int rank, size, at, listed = 0
    for rank in range(1, LOW_RANKS + 1):
        size, at = count(deal.in_pyramid[rank] | deal.in_pyramid[KING - rank]), listed
        if size:
            while at and sizes[at - 1] > size:
                sizes[at], low_ranks[at] = sizes[at - 1], low_ranks[at - 1]
                at -= 1
            sizes[at], low_ranks[at], listed = size, rank, listed + 1
    return listed


cdef bint loses_a_one_pass_subgame(Deal* deal) noexcept nogil:
    cdef int[LOW_RANKS] low_ranks
    cdef int listed = by_pyramid_cards(deal, low_ranks)
    cdef Deal smaller
    cdef Bits witness
    if not listed:
        return False
    without_rank(deal, low_ranks[listed - 1], &smaller)
    cdef bint is_lost = not (has_witness(&smaller, &witness) and may_win_in_one_pass(&smaller, witness))
    give_back(deal, &smaller)
    return is_lost


cdef bint loses_a_subgame(Deal* deal) noexcept nogil:
    """Most subgames are won at once. The first that is not is worth going into, by way of its own subgames."""
    cdef int[LOW_RANKS] low_ranks
    cdef Verdict verdict
    cdef Deal smaller
    cdef Answer unwanted
    cdef Bits witness
    cdef int index
    cdef bint is_lost
    for index in range(by_pyramid_cards(deal, low_ranks)):
        without_rank(deal, low_ranks[index], &smaller)
        smaller.answer = &unwanted
        verdict = dive(&smaller, witness, SHORT_SUBGAME_DIVE) if has_witness(&smaller, &witness) else LOST
        is_lost = verdict == LOST or verdict == STOPPED and (
            loses_a_subgame(&smaller) or dive(&smaller, witness, LONG_SUBGAME_DIVE) == LOST
        )
        give_back(deal, &smaller)
        if verdict != WON:
            return is_lost
    return False


cdef inline bint can_dive(const Deal* deal) noexcept nogil:
    cdef const Problem* problem = &deal.problem
    return is_classic(problem) and not (problem.must_play or problem.waste_pairing and problem.waste_size != 0)


cdef bint find_win(Deal* deal, Goal* goal, OpenPile* open_pile) noexcept nogil:
    cdef Verdict verdict
    cdef Bits witness
    if not (check(&deal.meter) and has_witness(deal, &witness)):
        return False
    if is_one_pass(&deal.problem):
        if deal.start >= SHAPES_OF_SEVEN_ROWS and not deal.problem.waste_size and loses_a_one_pass_subgame(deal):
            return False
        return win_in_one_pass(deal, witness)
    verdict = dive(deal, witness, FIRST_DIVE) if can_dive(deal) else STOPPED
    if verdict != STOPPED:
        return verdict == WON
    if not (set_goal(goal, deal, open_pile, WIN) and begin(open_pile, deal, 0)):
        return False
    if not can_dive(deal):
        return reach(goal, 0)

    # Time is short in this game. A beam is good at finding the few wins, and subgames at showing that there are none.
    verdict = win_within(goal, NARROWEST, NARROW)
    if verdict == STOPPED:
        verdict = LOST if loses_a_subgame(deal) else win_within(goal, WIDE, ANY_WIDTH)
    return verdict == WON


cdef bint needs_redeal(Deal* deal) noexcept nogil:
    cdef Deal last_pass = deal[0]
    cdef Answer unwanted
    last_pass.problem.redeals, last_pass.answer, unwanted.length = 0, &unwanted, 0
    if deal.problem.redeals in (0, UNLIMITED) or not is_one_pass(&last_pass.problem):
        return False
    cdef bint is_won = find_win(&last_pass, NULL, NULL)
    give_back(deal, &last_pass)
    return not is_won
