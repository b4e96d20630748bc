"""Python's way in. It lets go of the GIL once for a whole batch, so that threads seldom wait for each other."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from ._line cimport line_of
from ._problem cimport (
    CHALLENGE, LOST, MAX_CARDS, NO_MEMORY, SCORE, SHORTEST, STOPPED, WIN, WON, Answer, Challenge, Limits,
    Objective, Problem,
)
from ._replay cimport replay
from ._search cimport read_problem, solve
from ._shuffle cimport shuffle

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
    cdef Objective objective
    cdef Limits limits
    cdef double next_asking
    cdef bint interrupted
    cdef object cancelled, error

    def __cinit__(self, job, cancelled):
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
                solve(problems + index, batch.objective, &batch.limits, answers + index)
        if batch.error is not None:
            raise batch.error
        return [batch.result(positions[index], problems + index, answers + index) for index in range(size)]
    finally:
        free(problems)
        free(answers)


cdef inline void deal_out(Problem* problem, const uint8_t* deck, const uint8_t* dealt, int places) noexcept nogil:
    cdef int index
    for index in range(places):
        problem.pyramid[index] = deck[index] // 4 + 1
    for index in range(problem.reserve_size):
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
            solve(&problem, batch.objective, &batch.limits, &answer)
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


def shuffled(numbers, int packs):
    cdef Py_ssize_t index = 0, size = MAX_CARDS if packs == 2 else 52
    cdef bytes decks = PyBytes_FromStringAndSize(NULL, len(numbers) * size)
    for index in range(len(decks) // size):
        shuffle(numbers[index], <uint8_t*>PyBytes_AS_STRING(decks) + index * size, size)
    return decks
