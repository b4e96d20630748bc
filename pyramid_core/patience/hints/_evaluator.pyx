"""The compiled search's front door: what may come of each legal move in one position."""

from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..solver._bits cimport Bits
from ..solver._open_pile cimport can_clear
from ..solver._problem cimport NO_CARD, Problem
from ..solver._search cimport read_problem
from ._expectimax cimport expect
from ._playout cimport HOPELESS, Player, load_piles, load_pyramid, play_out, rate, shuffle_hidden, unload
from ._policy cimport UNIT
from ._state cimport MAX_MOVES, STOCK, UNDER, WASTE, Move, State, first_state, is_sure, pairs_can_wait

from ._policy import SHAPE

cdef dict SPOTS = {"stock": STOCK, "waste": WASTE, "under": UNDER}

cdef struct World:
    Problem problem
    Bits hidden


def can_be_cleared(position):
    cdef Problem problem
    cdef Player player
    cdef bint clears
    read_problem(position, &problem)
    memset(&player, 0, sizeof(Player))
    with nogil:
        clears = load_pyramid(&player, &problem)
        clears = clears and can_clear(&player.open_pile, player.deal.start, player.deal.partners)
        unload(&player)
    if player.deal.meter.stopped:
        raise MemoryError
    return clears


cdef class MoveEvaluator:
    cdef Player player
    cdef bytes weights
    cdef World* worlds
    cdef Move moves[MAX_MOVES]
    cdef int world_count, move_count, guesses

    def __cinit__(self, worlds, moves, bytes weights not None, bint for_score, uint64_t seed):
        cdef int index
        if not worlds or len(moves) > MAX_MOVES or len(weights) != SHAPE[0] * SHAPE[1] * sizeof(int16_t):
            raise ValueError("not a search that can be made")
        self.world_count, self.move_count, self.weights = len(worlds), len(moves), weights
        self.worlds = <World*>calloc(self.world_count, sizeof(World))
        if not self.worlds:
            raise MemoryError
        for index, (position, hidden) in enumerate(worlds):
            read_problem(position, &self.worlds[index].problem)
            self.worlds[index].hidden = hidden
        for index, move in enumerate(moves):
            spots = [SPOTS.get(place, place) for place in move.places] + [NO_CARD, NO_CARD]
            self.moves[index] = Move(spots[0], spots[1])
        self.player.weights = <const int16_t*><const char*>weights
        self.player.for_score, self.player.random = for_score, seed
        if not load_pyramid(&self.player, &self.worlds[0].problem):
            raise MemoryError

    def __dealloc__(self):
        unload(&self.player)
        free(self.worlds)

    cdef State enter(self, int world) noexcept nogil:
        load_piles(&self.player, &self.worlds[world].problem)
        self.player.hidden = self.worlds[world].hidden
        return first_state(&self.player.deal)

    cdef int64_t spent(self) noexcept nogil:
        return self.player.work + self.player.deal.meter.nodes

    cdef int check_memory(self) except -1:
        if self.player.deal.meter.stopped:
            raise MemoryError
        return 0

    def is_sure(self, int move):
        cdef State state
        for world in range(self.world_count):
            state = self.enter(world)
            if not is_sure(&self.player.deal, &state, self.moves[move]):
                return False
        return True

    def pairs_can_wait(self):
        cdef State state
        for world in range(self.world_count):
            state = self.enter(world)
            if not pairs_can_wait(&self.player.deal, &state):
                return False
        return True

    def rating(self, int move):
        cdef State state
        cdef int world, value, best = HOPELESS
        with nogil:
            for world in range(self.world_count):
                state = self.enter(world)
                value = rate(&self.player, &state, self.moves[move])
                best = max(best, value)
        self.check_memory()
        return None if best == HOPELESS else best / <double>UNIT

    def exactly(self, int64_t work):
        cdef double points[MAX_MOVES]
        cdef bint is_done
        with nogil:
            self.enter(0)
            is_done = expect(&self.player, self.moves, self.move_count, work, points)
        self.check_memory()
        return [points[index] for index in range(self.move_count)] if is_done else None

    def sample(self, chosen, int64_t work, int most):
        cdef Move moves[MAX_MOVES]
        cdef int points[MAX_MOVES]
        cdef int64_t totals[MAX_MOVES]
        cdef int64_t gaps[MAX_MOVES][MAX_MOVES]
        cdef int size = len(chosen), guesses = 0, one, other
        cdef int64_t began = self.spent()
        cdef State state
        for one in range(size):
            moves[one], totals[one] = self.moves[<int>chosen[one]], 0
            for other in range(size):
                gaps[one][other] = 0
        with nogil:
            while not guesses or (guesses < most and self.spent() < began + work):
                if not guesses or self.world_count > 1:
                    state = self.enter(self.guesses % self.world_count)
                shuffle_hidden(&self.player)
                guesses += 1
                self.guesses += 1
                for one in range(size):
                    points[one] = play_out(&self.player, &state, moves[one])
                    totals[one] += points[one]
                    for other in range(one):
                        gaps[one][other] += (points[one] - points[other]) * (points[one] - points[other])
        self.check_memory()
        squares = [[gaps[max(one, other)][min(one, other)] for other in range(size)] for one in range(size)]
        return guesses, [totals[one] for one in range(size)], squares
