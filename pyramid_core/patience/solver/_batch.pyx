"""Python's way in. It lets go of the GIL once for a whole batch, so that threads seldom wait for each other."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from ._line cimport moves_of
from ._problem cimport (
    LOST, MAX_PILE, MAX_STEPS, NO_MEMORY, SCORE, SHORTEST, STOPPED, WIN, WON, Answer, Limits, Objective, Problem, Step,
)
from ._search cimport read_problem, solve
from ._shuffle cimport shuffle

LARGEST_PILE = MAX_PILE

cdef enum:
    TWO_PACKS = 104

# Asking takes the GIL, which a busy thread may hold on to for five thousandths.
cdef double SECONDS_BETWEEN_ASKING = 0.05
cdef dict OBJECTIVES = {"win": WIN, "shortest": SHORTEST, "score": SCORE}


@cython.final
cdef class Batch:
    cdef Problem* problems
    cdef Answer* answers
    cdef Py_ssize_t size
    cdef double next_asking
    cdef bint interrupted
    cdef object cancelled, error

    def __cinit__(self, Py_ssize_t size):
        self.size = size
        self.problems = <Problem*>calloc(size + 1, sizeof(Problem))
        self.answers = <Answer*>calloc(size + 1, sizeof(Answer))
        if not (self.problems and self.answers):
            raise MemoryError

    def __dealloc__(self):
        free(self.problems)
        free(self.answers)

    cdef int run(self, job, cancelled) except -1:
        cdef Objective objective = OBJECTIVES[job.objective]
        cdef Limits limits = Limits(job.nodes, job.seconds, job.memory, is_interrupted, <void*>self)
        cdef Py_ssize_t index
        self.cancelled, self.next_asking = cancelled, monotonic() + SECONDS_BETWEEN_ASKING
        with nogil:
            for index in range(self.size):
                solve(self.problems + index, objective, &limits, self.answers + index)
        if self.error is not None:
            raise self.error
        return 0

    cdef void ask(self) noexcept with gil:
        """Lets Ctrl-C, or another thread, stop the search."""
        try:
            PyErr_CheckSignals()
            self.interrupted = self.cancelled is not None and self.cancelled()
        except BaseException as error:
            self.interrupted, self.error = True, error
        self.next_asking = monotonic() + SECONDS_BETWEEN_ASKING

    cdef object winnable(self, Py_ssize_t index):
        if self.answers[index].verdict == NO_MEMORY:
            raise MemoryError("the search ran out of memory; set a memory limit to get an undecided answer instead")
        return None if self.answers[index].verdict == STOPPED else self.answers[index].verdict == WON


cdef bint is_interrupted(void* batch) noexcept nogil:
    if not (<Batch>batch).interrupted and monotonic() >= (<Batch>batch).next_asking:
        (<Batch>batch).ask()
    return (<Batch>batch).interrupted


def solve_positions(positions, job, cancelled=None):
    cdef Batch batch = Batch(len(positions))
    cdef Answer* answer
    cdef Py_ssize_t index
    for index in range(batch.size):
        read_problem(positions[index], batch.problems + index)
    batch.run(job, cancelled)
    results = []
    for index in range(batch.size):
        answer, position = batch.answers + index, positions[index]
        if answer.verdict == WON or answer.verdict == LOST and job.objective == "score":
            line = answer.implied, (<char*>answer.steps)[: answer.length * sizeof(Step)]
            score = len(position.pyramid) - answer.left
        else:
            line, score = None, position.pyramid.count(None)
        results.append((batch.winnable(index), line, score, answer.nodes))
    return results


def spell_out(position, line, bint won):
    cdef Problem problem
    cdef Answer answer
    cdef bytes steps
    answer.implied, steps = line
    read_problem(position, &problem)
    answer.verdict, answer.length = WON if won else LOST, min(len(steps) // sizeof(Step), <size_t>MAX_STEPS)
    memcpy(answer.steps, <const char*>steps, answer.length * sizeof(Step))
    return moves_of(position, &problem, &answer)


def solve_numbered(example, numbers, job, cancelled=None):
    cdef Batch batch = Batch(len(numbers))
    cdef Problem* problem = batch.problems
    cdef uint8_t cards[TWO_PACKS]
    cdef int places = len(example.pyramid), card
    cdef Py_ssize_t index
    read_problem(example, problem)
    if places + problem.pile_size > TWO_PACKS:
        raise ValueError("not a position that the solver can hold")
    for index in range(batch.size):
        problem = batch.problems + index
        problem[0] = batch.problems[0]
        shuffle(numbers[index], cards, places + problem.pile_size)
        for card in range(places):
            problem.pyramid[card] = cards[card] // 4 + 1
        for card in range(problem.pile_size):
            problem.pile[card] = cards[places + card] // 4 + 1
    batch.run(job, cancelled)
    return [
        (batch.winnable(index), places - batch.answers[index].left, batch.answers[index].nodes)
        for index in range(batch.size)
    ]


def shuffled(uint64_t number, bint two_packs):
    cdef uint8_t cards[TWO_PACKS]
    cdef int size = TWO_PACKS if two_packs else 52
    shuffle(number, cards, size)
    return cards[:size]
