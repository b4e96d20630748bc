# Every search, from the parts that it is made of up to `solve_here`, which chooses among them.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ._bits cimport (
    Bits, Tally, at_least, below, bit, chosen, count, each, excess, greater, highest, lesser, lowest, of_rank, one,
)
from ._problem cimport (
    BYTES, CHALLENGE, INTERRUPTED, KING, LOST, LOW_RANKS, MAX_CARDS, MAX_PILE, MAX_PLACES, MAX_RESERVE, MAX_STEPS,
    MAX_WASTES, NO_CARD, NO_MEMORY, NODES, PILE, RESERVE, SCORE, SECONDS, SHORTEST, STOPPED, UNLIMITED, WIN, WON,
    Answer, Challenge, Limit, Limits, Objective, Problem, Step, Verdict, has_fresh_pair, has_pile_pairs, is_classic,
)

include "meter.pxi"
include "pyramid.pxi"
include "open_pile.pxi"
include "proofs.pxi"
include "relaxed_graph.pxi"
include "one_pass.pxi"
include "depth_first.pxi"
include "states.pxi"
include "goal.pxi"
include "jumps.pxi"
include "beam.pxi"
include "ways.pxi"
include "sweep.pxi"


# Verdicts
# --------
# Whether a game can be won, by the quickest search that its rules allow.
#
# Tries cheap proofs before dear ones. The budgets were tuned on `bench solver`, and cannot change a verdict.

cdef inline bint is_one_pass(const Problem* problem) noexcept nogil:
    return is_classic(problem) and not (problem.redeals or problem.must_play)


cdef enum:
    SHAPES_OF_SEVEN_ROWS = 1430  # with no more than these, a subgame's graph saves less than it costs
    # Nodes:
    FIRST_DIVE = 150
    SHORT_SUBGAME_DIVE = 1500
    LONG_SUBGAME_DIVE = 30000
    # Widths:
    NARROWEST = 8
    NARROW = 64
    WIDE = 512
    SHORT_SUBGAME_BEAM = 8
    LONG_SUBGAME_BEAM = 512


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


cdef Verdict try_to_win(Deal* deal, Bits witness, bint at_length) noexcept nogil:
    """For a subgame. STOPPED if its budget settles nothing."""
    cdef OpenPile open_pile
    cdef Goal goal
    cdef Verdict verdict = STOPPED
    cdef size_t width = LONG_SUBGAME_BEAM if at_length else SHORT_SUBGAME_BEAM
    if can_dive(deal):
        return dive(deal, witness, LONG_SUBGAME_DIVE if at_length else SHORT_SUBGAME_DIVE)
    memset(&open_pile, 0, sizeof(OpenPile))
    if set_goal(&goal, deal, &open_pile, WIN) and begin_open_pile(&open_pile, deal, 0):
        verdict = win_within(&goal, width, WIDENING * width)
    end_open_pile(&open_pile)
    return verdict


cdef bint loses_a_subgame(Deal* deal) noexcept nogil:
    """Most subgames are won at once. The first that is not is worth going into, by way of its own subgames."""
    cdef int[LOW_RANKS] low_ranks
    cdef Verdict verdict
    cdef Deal smaller
    cdef Answer unwanted
    cdef Bits witness
    cdef int index, listed = by_pyramid_cards(deal, low_ranks)
    cdef bint is_lost
    for index in range(listed):
        without_rank(deal, low_ranks[index], &smaller)
        smaller.answer = &unwanted
        verdict = try_to_win(&smaller, witness, False) if has_witness(&smaller, &witness) else LOST
        is_lost = verdict == LOST or verdict == STOPPED and (
            loses_a_subgame(&smaller) or try_to_win(&smaller, witness, True) == LOST
        )
        give_back(deal, &smaller)
        if verdict != WON:
            return is_lost
    return False


cdef inline bint can_dive(const Deal* deal) noexcept nogil:
    cdef const Problem* problem = &deal.problem
    return is_classic(problem) and not (problem.must_play or problem.waste_pairing and problem.waste_size != 0)


cdef inline Verdict seek_win(Goal* goal, size_t narrowest, size_t widest) noexcept nogil:
    if can_dive(goal.deal):
        return sweep_for_win(goal.deal, goal.open_pile, narrowest, widest)
    return win_within(goal, narrowest, widest)


cdef bint find_win(Deal* deal, Goal* goal, OpenPile* open_pile) noexcept nogil:
    """Writes any win to the answer. `goal` and `open_pile` are for the general search, if it is needed."""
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
    if not (set_goal(goal, deal, open_pile, WIN) and begin_open_pile(open_pile, deal, 0)):
        return False
    if not draws_singly(&deal.problem):
        return reach(goal, 0)

    # Time is short in this game. A beam is good at finding the few wins, and subgames at showing that there are none.
    verdict = seek_win(goal, NARROWEST, NARROW)
    if verdict == STOPPED:
        verdict = LOST if loses_a_subgame(deal) else seek_win(goal, WIDE, ANY_WIDTH)
    return verdict == WON


cdef bint needs_redeal(Deal* deal, int* reached) noexcept nogil:
    """Whether it is proved that a game cannot be won without a redeal. Only for classic rules without must_play.

    No win ends before `reached` cards of the pile have come up.
    """
    cdef Deal last_pass = deal[0]
    cdef Answer earliest
    last_pass.problem.redeals, last_pass.answer, earliest.length = 0, &earliest, 0
    cdef bint is_won = find_win(&last_pass, NULL, NULL)
    give_back(deal, &last_pass)
    reached[0] = 0 if is_won else deal.problem.pile_size
    for index in range(earliest.length):
        reached[0] = max(reached[0], earliest.steps[index].card - PILE + 1)
    return not is_won


# Objectives
# ----------
# The compiled solver's front door. The structs are described in _problem.pxd.
#
# Chooses the search that suits the rules and the objective.

cdef bint meet_challenge(Goal* goal, Deal* deal, OpenPile* open_pile) noexcept nogil:
    cdef int target = deal.problem.challenge.target
    if not set_goal(goal, deal, open_pile, CHALLENGE):
        return False
    cdef int best = min(target, goal.ceiling)
    if not reach(goal, best):
        best = maximise(goal, best - 1)
    return best >= 0 and minimise_moves(goal, best) and best >= target


cdef void shorten(Goal* goal, Deal* deal, OpenPile* open_pile) noexcept nogil:
    """For a game that can be won."""
    cdef const Problem* problem = &deal.problem
    cdef int reached = 0
    cdef bint must_redeal = is_classic(problem) and not problem.must_play and needs_redeal(deal, &reached)
    if can_sweep_for_shortest(problem):
        sweep_for_shortest(deal, open_pile, reached, must_redeal)
    elif set_goal(goal, deal, open_pile, SHORTEST) and begin_open_pile(open_pile, deal, 0):
        goal.must_redeal = must_redeal and problem.redeals != UNLIMITED  # a State does not count those
        minimise_moves(goal, 0)


cdef bint search(Goal* goal, Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil:
    cdef Problem* problem = &deal.problem
    if objective == CHALLENGE:
        return meet_challenge(goal, deal, open_pile)
    cdef bint won
    if objective == SCORE and is_one_pass(problem):
        won = problem.clear_all and find_win(deal, goal, open_pile)
        if not won:
            score_in_one_pass(deal)
            won = not (problem.clear_all or deal.answer.left)
    else:
        won = find_win(deal, goal, open_pile)
        if not won and objective == SCORE and set_goal(goal, deal, open_pile, SCORE):
            maximise(goal, goal.ceiling - (not problem.clear_all))
    deal.answer.takes_all = won and problem.clear_all

    # When every card has to be drawn once and removed once, all wins are as long as each other.
    if won and objective == SHORTEST and (problem.redeals or problem.face_up_stock or not problem.clear_all):
        shorten(goal, deal, open_pile)
    return won


cdef void solve_here(const Problem* problem, Objective objective, const Limits* limits, Answer* answer) noexcept nogil:
    """Fills in `answer`. `limits` may be NULL. Keeps no state between calls, so any number of threads may be in
    it."""
    cdef Deal deal
    cdef OpenPile open_pile
    cdef Goal goal
    sort_by_rank(&deal, problem)
    start_meter(&deal.meter, limits)
    deal.answer, answer.length, answer.left, answer.gained = answer, 0, SHAPES[deal.start].size, 0
    answer.implied[0] = answer.implied[1] = answer.kept_kings = answer.takes_all = 0
    memset(&open_pile, 0, sizeof(OpenPile))
    open_pile.deal, goal.deal = &deal, NULL
    answer.verdict = WON if search(&goal, &deal, &open_pile, objective) else LOST
    if goal.deal:
        drop_goal(&goal)
    end_open_pile(&open_pile)
    answer.nodes, answer.limit = deal.meter.nodes, deal.meter.limit
    if deal.meter.stopped:
        answer.verdict = NO_MEMORY if deal.meter.no_memory else STOPPED
