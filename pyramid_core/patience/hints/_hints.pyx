"""The compiled hints: what may come of each legal move in one position."""

from libc.math cimport cosh
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ..solver._bits cimport (
    Bits, Tally, at_least, below, bit, count, each, excess, greater, highest, lesser, lowest, of_rank, one,
)
from ..solver._problem cimport (
    BYTES, INTERRUPTED, KING, LOST, MAX_CARDS, MAX_PILE, MAX_PLACES, MAX_RESERVE, MAX_WASTES, NO_CARD, NODES, PILE,
    SCORE, SECONDS, UNLIMITED, WIN, WON, Answer, Limit, Limits, Problem, Step,
)
from ..solver._solver cimport solve

# Playouts ask the open pile about every move, so it is compiled in with them.
include "../solver/meter.pxi"
include "../solver/pyramid.pxi"
include "../solver/open_pile.pxi"

include "info_state.pxi"
include "policy.pxi"
include "playout.pxi"
include "training.pxi"

cdef enum:
    SHUFFLES_PER_VISIT = 4  # since a world with another pyramid costs more to enter than to play


cdef class MoveEvaluator:
    cdef Player player
    cdef bytes weights
    cdef World* worlds
    cdef Move* moves  # each world's in turn, since a pile's top card may lie at another depth in each
    cdef int world_count, move_count, visits

    def __cinit__(self, worlds, moves, bytes weights not None, bint for_score, uint64_t seed):
        cdef int index, move
        if not worlds or len(moves) > MAX_MOVES or len(weights) != SHAPE[0] * SHAPE[1] * sizeof(int16_t):
            raise ValueError("not a search that can be made")
        self.world_count, self.move_count, self.weights = len(worlds), len(moves), weights
        self.worlds = <World*>calloc(self.world_count, sizeof(World))
        self.moves = <Move*>calloc(self.world_count * self.move_count + 1, sizeof(Move))
        if not (self.worlds and self.moves):
            raise MemoryError
        for index, world in enumerate(worlds):
            read_world(world, self.worlds + index)
            for move in range(self.move_count):
                self.moves_in(index)[move] = read_move(world, moves[move])
        self.player.weights = <const int16_t*><const char*>weights
        self.player.for_score, self.player.random = for_score, seed

    def __dealloc__(self):
        unload(&self.player)
        free(self.worlds)
        free(self.moves)

    cdef Move* moves_in(self, int world) noexcept nogil:
        return self.moves + world * self.move_count

    cdef int enter(self, int world) except -1 nogil:
        if self.player.deal.meter.stopped or not enter(&self.player, self.worlds + world):
            raise MemoryError
        return 0

    cdef int64_t spent(self) noexcept nogil:
        return self.player.work + self.player.deal.meter.nodes

    cdef int check_memory(self) except -1:
        if self.player.deal.meter.stopped:
            raise MemoryError
        return 0

    def may_clear(self):
        cdef const InfoState* start = &self.worlds[0].start
        self.enter(0)
        clears = face_down_cards(start) != 0 or may_clear(&self.player, start)
        self.check_memory()
        return clears

    def is_sure(self, int move):
        cdef int world
        for world in range(self.world_count):
            if not is_sure(&self.worlds[world].start, self.moves_in(world)[move]):
                return False
        return True

    def can_wait(self, int move):
        cdef Tops tops
        cdef int world
        for world in range(self.world_count):
            find_tops(&self.worlds[world].start, &tops)
            if touches_talon(self.moves_in(world)[move]) or not pairs_can_wait(&self.worlds[world].start, &tops):
                return False
        return True

    def ratings(self):
        cdef int best[MAX_MOVES]
        cdef int world, move, value
        with nogil:
            for world in range(self.world_count):
                self.enter(world)
                for move in range(self.move_count):
                    value = rate(&self.player, &self.player.world.start, self.moves_in(world)[move])
                    best[move] = max(best[move], value) if world else value
        self.check_memory()
        return {move: best[move] / <double>UNIT for move in range(self.move_count) if best[move] != HOPELESS}

    def exactly(self, int64_t work):
        cdef double points[MAX_MOVES]
        cdef bint is_done
        with nogil:
            self.enter(0)
            is_done = expect(&self.player, self.moves, self.move_count, work, points)
        self.check_memory()
        return [points[index] for index in range(self.move_count)] if is_done else None

    def sample(self, chosen, int64_t work, int most, int64_t solver_nodes=PLAYOUT_NODES):
        cdef int moves[MAX_MOVES]
        cdef int64_t totals[MAX_MOVES]
        cdef int size = len(chosen), games, one
        if size > self.move_count or not all([0 <= move < self.move_count for move in chosen]):
            raise IndexError("no such move")
        cdef int64_t* gaps = <int64_t*>calloc(size * size + 1, sizeof(int64_t))
        if not gaps:
            raise MemoryError
        try:
            for one in range(size):
                moves[one], totals[one] = chosen[one], 0
            # Solving for the score is too slow to do for every shuffle.
            self.player.solver_nodes = 0 if self.player.for_score else solver_nodes
            with nogil:
                games = self.play_all(moves, size, self.spent() + work, most, totals, gaps)
            self.check_memory()
            squares = [[gaps[max(a, b) * size + min(a, b)] for b in range(size)] for a in range(size)]
            return games, [totals[one] for one in range(size)], squares
        finally:
            free(gaps)

    cdef int play_all(
        self, const int* moves, int size, int64_t until, int most, int64_t* totals, int64_t* gaps
    ) except -1 nogil:
        cdef int points[MAX_MOVES]
        cdef int games = 0, shuffles_left = 0, world = 0, one, other
        while not games or (games < most and self.spent() < until):
            if not shuffles_left:
                world = self.visits % self.world_count
                self.visits += 1
                self.enter(world)
                shuffles_left = most if self.world_count == 1 else SHUFFLES_PER_VISIT
                shuffles_left = shuffles_left if self.player.world.hidden_count > 1 else 1
            shuffle_hidden(&self.player)
            shuffles_left -= 1
            games += 1
            for one in range(size):
                points[one] = play_out(&self.player, &self.player.world.start, self.moves_in(world)[moves[one]])
                totals[one] += points[one]
                for other in range(one):
                    gaps[one * size + other] += (points[one] - points[other]) * (points[one] - points[other])
        return games

    def policy_wins(self, int games, double noise):
        cdef InfoState state
        cdef int wins = 0
        self.player.solver_nodes, self.player.noise = 0, <int>(noise * UNIT)
        with nogil:
            for _ in range(games):
                self.enter(0)
                state = self.player.world.start
                wins += play_on(&self.player, &state) == 1
        self.player.noise = 0
        self.check_memory()
        return wins
