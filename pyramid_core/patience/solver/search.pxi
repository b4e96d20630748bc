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
# Tries cheap proofs before dear ones. Budgets and guesses were tuned on shuffled deals, and cannot change a verdict.

cdef inline bint is_one_pass(const Problem* problem) noexcept nogil:
    return is_classic(problem) and not (problem.redeals or problem.must_play)


cdef enum:
    FIRST_DIVE = 150  # nodes
    # Widths:
    NARROWEST = 8
    NARROW = 64
    WIDE = 512
    WIDEST_SWEEP = 32768  # a wider one needs more memory than the beam


cdef inline bint has_witness(const Deal* deal, Bits* witness) noexcept nogil:
    return can_pair_up(deal, SHAPES[deal.start].cards, excess(tally_of(deal, deal.start), deal.partners), 0, witness)


cdef inline int hold_of(const Deal* deal, int rank) noexcept nogil:
    """A guess at how much a rank is to blame for a loss: more if its top card is uncovered late, and less for each card
    that it has in the pyramid."""
    cdef Bits cards = deal.in_pyramid[rank]
    cdef int rows = SHAPES[deal.shape].rows - ROW[lowest(cards)] if cards else 0
    return 2 * rows * (rows + 1) - SHAPES[deal.shape].size * count(cards)


cdef int freest_first(const Deal* deal, int* low_ranks) noexcept nogil:
    """Lists the pairs of ranks that the pyramid has, those with the least hold first, and returns how many."""
    cdef int[LOW_RANKS] holds
    cdef int rank, hold, at, listed = 0
    for rank in range(1, LOW_RANKS + 1):
        if deal.in_pyramid[rank] | deal.in_pyramid[KING - rank]:
            hold, at = hold_of(deal, rank) + hold_of(deal, KING - rank), listed
            while at and holds[at - 1] > hold:
                holds[at], low_ranks[at] = holds[at - 1], low_ranks[at - 1]
                at -= 1
            holds[at], low_ranks[at], listed = hold, rank, listed + 1
    return listed


cdef bint loses_a_one_pass_subgame(Deal* deal) noexcept nogil:
    cdef int[LOW_RANKS] low_ranks
    cdef Deal smaller = deal[0]
    cdef Bits witness
    cdef int index
    for index in range(min(freest_first(deal, low_ranks), 2 if deal.start < SHAPES_OF_SEVEN_ROWS else 1)):
        drop_rank(&smaller, low_ranks[index])
    cdef bint is_lost = not (has_witness(&smaller, &witness) and may_win_in_one_pass(&smaller, witness))
    give_back(deal, &smaller)
    return is_lost


cdef Verdict seek_win(Deal* deal, size_t narrowest, size_t widest) noexcept nogil:
    """By sweeps or beams, between these widths. STOPPED if they find none and prove nothing."""
    cdef OpenPile open_pile
    cdef Goal goal
    cdef Verdict verdict = STOPPED
    memset(&open_pile, 0, sizeof(OpenPile))
    if can_dive(deal):
        verdict = sweep_for_win(deal, narrowest, widest or WIDEST_SWEEP)
        if verdict != STOPPED or widest != ANY_WIDTH:
            return verdict
        narrowest = WIDEST_SWEEP * WIDENING
    if set_goal(&goal, deal, &open_pile, WIN) and begin_open_pile(&open_pile, deal, 0):
        verdict = win_within(&goal, narrowest, widest)
    end_open_pile(&open_pile)
    return verdict


cdef bint loses_a_subgame(Deal* deal) noexcept nogil:
    """Most subgames are won at once. One that is not is worth going into, by way of its own subgames."""
    cdef int[LOW_RANKS] low_ranks
    cdef Verdict verdict
    cdef Deal smaller
    cdef Answer unwanted
    cdef Bits witness
    cdef int index
    for index in range(freest_first(deal, low_ranks)):
        smaller = deal[0]
        smaller.answer = &unwanted
        drop_rank(&smaller, low_ranks[index])
        verdict = seek_win(&smaller, NARROWEST, NARROW) if has_witness(&smaller, &witness) else LOST
        if verdict == STOPPED:
            verdict = LOST if loses_a_subgame(&smaller) else seek_win(&smaller, WIDE, ANY_WIDTH)
        give_back(deal, &smaller)
        if verdict != WON:  # lost, or else the meter has stopped
            return True
    return False


cdef inline bint can_dive(const Deal* deal) noexcept nogil:
    cdef const Problem* problem = &deal.problem
    return is_classic(problem) and not (problem.must_play or problem.waste_pairing and problem.waste_size != 0)


cdef bint find_win(Deal* deal) noexcept nogil:
    """Writes any win to the answer."""
    cdef Verdict verdict
    cdef Bits witness
    if not (check(&deal.meter) and has_witness(deal, &witness)):
        return False
    if is_one_pass(&deal.problem):
        if not deal.problem.waste_size and loses_a_one_pass_subgame(deal):
            return False
        return win_in_one_pass(deal, witness)
    verdict = dive(deal, witness, FIRST_DIVE) if can_dive(deal) else STOPPED
    if verdict != STOPPED:
        return verdict == WON
    if not draws_singly(&deal.problem):
        return seek_win(deal, FIRST_WIDTH, ANY_WIDTH) == WON

    # Time is short in this game. A wide search is good at finding the few wins, and subgames at showing that there are
    # none.
    verdict = seek_win(deal, NARROWEST, NARROW)
    if verdict == STOPPED:
        verdict = LOST if loses_a_subgame(deal) else seek_win(deal, WIDE, ANY_WIDTH)
    return verdict == WON


cdef bint needs_redeal(Deal* deal, int* reached) noexcept nogil:
    """Whether it is proved that a game cannot be won without a redeal. Only for classic rules without must_play.

    No win ends before `reached` cards of the pile have come up.
    """
    cdef Deal last_pass = deal[0]
    cdef Answer earliest
    last_pass.problem.redeals, last_pass.answer, earliest.length = 0, &earliest, 0
    cdef bint is_won = find_win(&last_pass)
    give_back(deal, &last_pass)
    reached[0] = 0 if is_won else deal.problem.pile_size
    for index in range(earliest.length):
        reached[0] = max(reached[0], earliest.steps[index].card - PILE + 1)
    return not is_won


# Objectives
# ----------
# The compiled solver's front door. The structs are described in _problem.pxd.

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
        sweep_for_shortest(deal, reached, must_redeal)
    elif set_goal(goal, deal, open_pile, SHORTEST) and begin_open_pile(open_pile, deal, 0):
        goal.must_redeal = must_redeal and problem.redeals != UNLIMITED  # a State does not count those
        minimise_moves(goal, 0)


cdef bint search(Goal* goal, Deal* deal, OpenPile* open_pile, Objective objective) noexcept nogil:
    cdef Problem* problem = &deal.problem
    if objective == CHALLENGE:
        return meet_challenge(goal, deal, open_pile)
    cdef bint won
    if objective == SCORE and is_one_pass(problem):
        won = problem.clear_all and find_win(deal)
        if not won:
            score_in_one_pass(deal)
            won = not (problem.clear_all or deal.answer.left)
    else:
        won = find_win(deal)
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
