"""Expectimax: tries every move, and at each unseen card every rank that it could be, by their counts."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from ..solver._bits cimport Bits, lowest, of_rank
from ..solver._problem cimport KING, NO_CARD
from ..solver._shapes cimport SHAPES
from ._choices cimport MAX_MOVES, list_choices
from ._info_state cimport InfoState, key_of, mixed, next_unseen, play, reveal
from ._playout cimport UNSETTLED, is_finished, is_for_solver, is_hopeless, points_at_end, solved

cdef enum:
    MEMO_BITS = 16
    DEEPEST = 200  # moves, so that the search fits in the half megabyte of a thread's stack

cdef struct Memo:
    uint64_t key
    double points

cdef struct Expectimax:
    Player* player
    Memo* memos
    int64_t work_limit
    int depth
    bint gave_up


cdef bint expect(Player* player, const Move* moves, int size, int64_t work, double* points) noexcept nogil:
    cdef Memo* memos = <Memo*>calloc(1 << MEMO_BITS, sizeof(Memo))
    cdef Expectimax search = Expectimax(player, memos, player.work + work, 0, False)
    cdef int index
    if not memos:
        return False
    for index in range(size):
        points[index] = after_move(&search, &player.world.start, moves[index])
    free(memos)
    return not search.gave_up


cdef double after_move(Expectimax* search, const InfoState* state, Move move) noexcept nogil:
    cdef InfoState after = state[0]
    play(&after, move)
    return 0 if is_hopeless(search.player, state, move, &after) else after_turning_up(search, &after)


cdef double after_turning_up(Expectimax* search, const InfoState* state) noexcept nogil:
    """The mean over what the cards that have just come face up may be."""
    cdef InfoState shown
    cdef int where = next_unseen(state), rank, copies, cards = 0
    cdef double total = 0
    if where == NO_CARD:
        return at_best(search, state)
    for rank in range(1, KING + 1):
        copies = of_rank(state.unseen, rank)
        if copies and not search.gave_up:
            shown = state[0]
            reveal(&shown, where, rank)
            total += copies * after_turning_up(search, &shown)
        cards += copies
    return total / cards


cdef uint64_t memo_key(const InfoState* state) noexcept nogil:
    cdef Bits turned_up = SHAPES[state.shape].exposed if state.face_down else 0
    cdef uint64_t key = key_of(state, mixed(1, state.unseen))
    while turned_up:
        key = mixed(key, state.ranks[lowest(turned_up)])
        turned_up &= turned_up - 1
    return key


cdef double at_best(Expectimax* search, const InfoState* state) noexcept nogil:
    cdef Player* player = search.player
    if is_finished(player, state):
        return points_at_end(player, state)
    player.work += 1
    search.gave_up |= player.work > search.work_limit or search.depth > DEEPEST
    if search.gave_up:
        return 0
    cdef uint64_t key = memo_key(state)
    cdef Memo* memo = search.memos + (key >> (64 - MEMO_BITS))
    cdef double points
    if memo.key == key:
        return memo.points
    if is_for_solver(state):
        points = solved(player, state, search.work_limit - player.work + 1)
        search.gave_up |= points == UNSETTLED
    else:
        points = of_best_move(search, state)
    memo[0] = Memo(key, points)
    return points


cdef double of_best_move(Expectimax* search, const InfoState* state) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int size = list_choices(state, moves), index
    cdef double best = points_at_end(search.player, state), perfect = not search.player.for_score
    search.depth += 1
    for index in range(size):
        best = max(best, after_move(search, state, moves[index]))
        if best == perfect:
            break
    search.depth -= 1
    return best
