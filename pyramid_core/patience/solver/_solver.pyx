"""The compiled solver, and Python's way into it. docs/solver.md says what each part is for."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t

from pyramid_core.cards import Card
from pyramid_core.patience.move import DRAW, REDEAL, Move

include "search.pxi"
include "lines.pxi"
include "obstacles.pxi"


# The fastest build
# -----------------

ctypedef void (*Solver)(const Problem*, Objective, const Limits*, Answer*) noexcept nogil

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
    #define pyramid_has_avx2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    #else
    #define pyramid_has_avx2() 0
    #endif
    """
    bint has_avx2 "pyramid_has_avx2" ()

cdef Solver fastest = solve_here
if has_avx2():
    from pyramid_core.patience.solver._solver_avx2 import SOLVE
    fastest = <Solver>PyCapsule_GetPointer(SOLVE, "solve")


cdef void solve(const Problem* problem, Objective objective, const Limits* limits, Answer* answer) noexcept nogil:
    fastest(problem, objective, limits, answer)


# Reading a position
# ------------------

cdef str CANNOT_HOLD = "not a position that the solver can hold"


cdef int copy_ranks(tuple cards, uint8_t* ranks, int filled, int room, bint gaps) except -1:
    cdef int rank
    for card in cards:
        rank = 0 if card is None else card[0] if isinstance(card, tuple) else -1
        if filled == room or not (0 if gaps else 1) <= rank <= KING:
            raise ValueError(CANNOT_HOLD)
        ranks[filled] = rank
        filled += 1
    return filled


cdef int read_piles(object position, Problem* problem) except -1:
    cdef int index = 0, bottom
    problem.waste_size = copy_ranks(position.waste, problem.pile, 0, MAX_CARDS, False)
    for cards, _ in position.side_piles:
        if index < problem.wastes - 1:
            problem.waste_size = copy_ranks(cards, problem.pile, problem.waste_size, MAX_CARDS, False)
            problem.later_wastes[index] = len(cards)
        elif cards:
            bottom = problem.reserve_size
            problem.reserve_size = copy_ranks(cards, problem.reserve, bottom, MAX_RESERVE, False)
            problem.covered |= bit(problem.reserve_size - 1) - bit(bottom)
        index += 1
    problem.pile_size = copy_ranks(position.stock, problem.pile, problem.waste_size, MAX_CARDS - 1, False)
    return 0


cdef bint is_sound(const Problem* problem) noexcept nogil:
    cdef int[KING + 1] copies = [0] * 14
    cdef Bits cards = 0
    cdef int index
    for index in range(MAX_PLACES):
        copies[problem.pyramid[index]] += 1
        cards |= bit(index) if problem.pyramid[index] else 0
    for index in range(problem.pile_size):
        copies[problem.pile[index]] += 1
    for index in range(problem.reserve_size):
        copies[problem.reserve[index]] += 1
    for index in range(1, KING):
        if copies[index] > 15:
            return False
    return shape_of(cards) >= 0 and MAX_PLACES - copies[0] + problem.pile_size + problem.reserve_size <= MAX_CARDS


cdef int read_problem(object position, Problem* problem) except -1:
    """From a Position whose cards are all known. Raises ValueError at whatever would break the contract of a
    Problem."""
    rules, redeals = position.rules, position.passes_left
    memset(problem, 0, sizeof(Problem))
    problem.redeals = UNLIMITED if redeals is None else max(0, min(redeals, UNLIMITED))
    problem.draw, problem.wastes, problem.fresh_pair = rules.draw, rules.wastes, rules.allows_fresh_pair
    problem.fresh, problem.clear_all = position.fresh, rules.goal == "all"
    problem.face_up_stock, problem.waste_pairing = rules.face_up_stock, rules.waste_pairing
    problem.must_play, problem.cover_pair = rules.must_play, rules.cover_pair
    if problem.draw < 1 or not 1 <= problem.wastes <= MAX_WASTES:
        raise ValueError(CANNOT_HOLD)
    if problem.wastes > 1 and (problem.face_up_stock or problem.draw != problem.wastes):
        raise ValueError(CANNOT_HOLD)
    copy_ranks(position.pyramid, problem.pyramid, 0, MAX_PLACES, True)
    read_piles(position, problem)
    if not is_sound(problem):
        raise ValueError(CANNOT_HOLD)
    return 0


# Batches
# -------
# The GIL is let go once for a whole batch, so that threads seldom wait for each other.

# Asking takes the GIL, which a busy thread may hold on to for five thousandths.
cdef double SECONDS_BETWEEN_ASKING = 0.05
cdef dict OBJECTIVES = {"win": WIN, "shortest": SHORTEST, "score": SCORE, "points": CHALLENGE, "cards": CHALLENGE}
cdef tuple LIMITS = (None, "nodes", "time", "memory", "cancelled")  # by Limit
cdef str NO_MEMORY_LEFT = "the search ran out of memory; set a lower memory limit to get an undecided answer instead"

# A row of `solve_decks`' result. arrays.py has the same as a NumPy type.
cdef struct Row:
    int64_t nodes
    int32_t length
    uint8_t score, winnable, undecided, unused


@cython.final
cdef class Batch:
    cdef Solver solve
    cdef Objective objective
    cdef Limits limits
    cdef double next_asking
    cdef bint interrupted
    cdef object cancelled, error

    def __cinit__(self, job, cancelled):
        self.solve = solve_here if job.plain else fastest
        self.objective = OBJECTIVES[job.objective]
        self.limits = Limits(job.nodes, job.seconds, job.memory, is_interrupted, <void*>self)
        self.cancelled, self.next_asking = cancelled, monotonic() + SECONDS_BETWEEN_ASKING
        self.interrupted = cancelled is not None and cancelled()

    cdef void ask(self) noexcept with gil:
        """Lets Ctrl-C, or another thread, stop the search."""
        try:
            PyErr_CheckSignals()
            self.interrupted = self.cancelled is not None and self.cancelled()
        except BaseException as error:
            self.interrupted, self.error = True, error
        self.next_asking = monotonic() + SECONDS_BETWEEN_ASKING

    cdef bint has_line(self, const Answer* answer) noexcept nogil:
        return answer.verdict == WON or answer.verdict == LOST and self.objective in (SCORE, CHALLENGE)

    cdef tuple result(self, position, const Problem* problem, const Answer* answer):
        if answer.verdict == NO_MEMORY:
            raise MemoryError(NO_MEMORY_LEFT)
        verdict = None if answer.verdict == STOPPED else answer.verdict == WON
        if not self.has_line(answer):
            return verdict, None, position.pyramid.count(None), answer.nodes, LIMITS[answer.limit]
        return verdict, line_of(problem, answer), len(position.pyramid) - answer.left, answer.nodes, None


cdef bint is_interrupted(void* batch) noexcept nogil:
    if not (<Batch>batch).interrupted and monotonic() >= (<Batch>batch).next_asking:
        (<Batch>batch).ask()
    return (<Batch>batch).interrupted


cdef int read_challenge(challenge, Challenge* into) except -1:
    into.target, into.rank, into.per_removal, for_rows, into.must_win = challenge
    if into.per_removal < 1:
        raise ValueError("a removal has to be worth something")
    into.for_rows = for_rows
    return 0


def solve_positions(positions, job, cancelled=None, challenge=None):
    cdef Batch batch = Batch(job, cancelled)
    cdef Py_ssize_t index, size = len(positions)
    cdef Problem* problems = <Problem*>calloc(size + 1, sizeof(Problem))
    cdef Answer* answers = <Answer*>calloc(size + 1, sizeof(Answer))
    try:
        if not (problems and answers):
            raise MemoryError
        for index in range(size):
            read_problem(positions[index], problems + index)
            if batch.objective == CHALLENGE:
                read_challenge(challenge, &problems[index].challenge)
        with nogil:
            for index in range(size):
                batch.solve(problems + index, batch.objective, &batch.limits, answers + index)
        if batch.error is not None:
            raise batch.error
        return [batch.result(positions[index], problems + index, answers + index) for index in range(size)]
    finally:
        free(problems)
        free(answers)


def stock_cannot_clear(position):
    cdef Problem problem
    cdef Deal deal
    read_problem(position, &problem)
    if not (problem.clear_all and is_classic(&problem)):
        return False
    sort_by_rank(&deal, &problem)
    return pairs_must_cross(&deal, below(problem.pile_size), deal.partners, tally_of(&deal, deal.shape))


cdef inline void deal_out(Problem* problem, const uint8_t* deck, const uint8_t* dealt, int places) noexcept nogil:
    cdef int index
    for index in range(places):
        problem.pyramid[index] = deck[index] // 4 + 1
    for index in range(min(problem.reserve_size, <int>MAX_RESERVE)):
        problem.reserve[index] = deck[dealt[index]] // 4 + 1
    for index in range(problem.pile_size):
        problem.pile[index] = deck[places + problem.reserve_size + index] // 4 + 1


def first_bad_deck(bytes decks not None, int packs):
    cdef const uint8_t* cards = decks
    cdef Py_ssize_t row, size = 52 * packs
    cdef uint64_t once, twice, card
    cdef int index
    for row in range(len(decks) // size):
        once = twice = 0
        for index in range(size):
            card = 1ULL << min(cards[row * size + index], 63)
            once, twice = once ^ card, twice | once & card
        if (once if packs == 1 else twice & ~once) != (1ULL << 52) - 1:
            return row
    return None


def solve_decks(example, bytes decks not None, job, cancelled=None):
    cdef Batch batch = Batch(job, cancelled)
    cdef Problem problem
    cdef Answer answer
    cdef Row row
    read_problem(example, &problem)
    cdef bytes reserve_order = bytes([index for rule in example.rules.side_piles for index in rule.dealt])
    cdef int places = len(example.pyramid), cards = places + problem.pile_size + problem.reserve_size
    if cards != 52 * example.rules.packs or first_bad_deck(decks, example.rules.packs) is not None:
        raise ValueError("not whole packs")
    cdef Py_ssize_t index, size = len(decks) // cards
    cdef bytes result = PyBytes_FromStringAndSize(NULL, size * sizeof(Row))
    cdef const uint8_t* deck = decks
    cdef const uint8_t* dealt = reserve_order
    cdef char* rows = PyBytes_AS_STRING(result)
    answer.verdict = LOST
    with nogil:
        for index in range(size):
            deal_out(&problem, deck + index * cards, dealt, places)
            batch.solve(&problem, batch.objective, &batch.limits, &answer)
            if answer.verdict == NO_MEMORY:
                break
            row = Row(answer.nodes, 0, 0, answer.verdict == WON, answer.verdict == STOPPED, 0)
            if batch.has_line(&answer):
                row.length, row.score = replay(&problem, &answer, NULL), places - answer.left
            memcpy(rows + index * sizeof(Row), &row, sizeof(Row))
    if batch.error is not None:
        raise batch.error
    if answer.verdict == NO_MEMORY:
        raise MemoryError(NO_MEMORY_LEFT)
    return result


# Numbered deals
# --------------
# People keep their numbers, so this shuffle must never change.

cdef inline uint64_t split_mix(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t value = (state[0] ^ state[0] >> 30) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ value >> 27) * 0x94D049BB133111EBULL
    return value ^ value >> 31


cdef inline void shuffle(uint64_t number, uint8_t* cards, int size) noexcept nogil:
    """Writes one or two packs in the deal's order, as indexes into DECK: Fisher-Yates, fed by SplitMix64."""
    cdef int index, other
    for index in range(size):
        cards[index] = index % 52
    for index in range(size - 1, 0, -1):
        other = split_mix(&number) % <uint64_t>(index + 1)
        cards[index], cards[other] = cards[other], cards[index]


def shuffled(numbers, int packs):
    cdef Py_ssize_t index = 0, size = MAX_CARDS if packs == 2 else 52
    cdef bytes decks = PyBytes_FromStringAndSize(NULL, len(numbers) * size)
    for index in range(len(decks) // size):
        shuffle(numbers[index], <uint8_t*>PyBytes_AS_STRING(decks) + index * size, size)
    return decks
