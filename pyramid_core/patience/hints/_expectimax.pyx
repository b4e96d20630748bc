"""Expectimax: tries every move, and at each hidden card every rank that it could be, by their counts."""

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from ..solver._bits cimport Bits, bit, count, lowest
from ..solver._problem cimport KING, NO_CARD
from ._playout cimport UNSETTLED, has_seen_all, is_finished, is_hopeless, mixed, points_at_end, solved
from ._state cimport MAX_MOVES, State, first_state, list_choices, play, stock_of, waste_of

cdef enum:
    MEMO_BITS = 16

cdef struct Memo:
    uint64_t key
    double points

cdef struct Expectimax:
    Player* player
    Memo* memos
    int64_t work_limit
    bint gave_up


cdef bint expect(Player* player, const Move* moves, int size, int64_t work, double* points) noexcept nogil:
    cdef Memo* memos = <Memo*>calloc(1 << MEMO_BITS, sizeof(Memo))
    cdef Expectimax search = Expectimax(player, memos, player.work + work, False)
    cdef State state = first_state(&player.deal)
    cdef int index
    if not memos:
        return False
    for index in range(size):
        points[index] = after_move(&search, &state, moves[index])
    free(memos)
    return not search.gave_up


cdef inline bint next_is_hidden(const Player* player, const State* state) noexcept nogil:
    return stock_of(state) and player.hidden & bit(lowest(stock_of(state)))


cdef double after_move(Expectimax* search, const State* state, Move move) noexcept nogil:
    cdef State after = state[0]
    play(&search.player.deal, &after, move)
    if is_hopeless(search.player, state, move, &after):
        return 0
    if move.card == NO_CARD and next_is_hidden(search.player, state):
        return after_showing(search, state, True)
    return at_best(search, &after)


cdef double after_showing(Expectimax* search, const State* state, bint is_drawn) noexcept nogil:
    """The mean over what the stock's top card may be."""
    cdef Player* player = search.player
    cdef uint8_t* pile = player.deal.problem.pile
    cdef Bits hidden = player.hidden, rest = hidden
    cdef int top = lowest(stock_of(state)), rank
    cdef int copies[KING + 1]
    cdef int where[KING + 1]
    cdef double points, total = 0
    for rank in range(KING + 1):
        copies[rank] = 0
    while rest:
        copies[pile[lowest(rest)]] += 1
        where[pile[lowest(rest)]] = lowest(rest)
        rest &= rest - 1
    player.hidden ^= bit(top)
    for rank in range(1, KING + 1):
        if copies[rank]:
            pile[top], pile[where[rank]] = rank, pile[top]
            points = after_move(search, state, Move(NO_CARD, NO_CARD)) if is_drawn else at_best(search, state)
            total += copies[rank] * points
            pile[where[rank]], pile[top] = rank, pile[where[rank]]
    player.hidden = hidden
    return total / count(hidden)


cdef uint64_t key_of(const Player* player, const State* state) noexcept nogil:
    """A hash of what the player knows. Like cards are alike, wherever in the pile they were dealt."""
    cdef Bits shown = state.pile & ~player.hidden
    cdef uint64_t key = ((state.shape * 64 + count(waste_of(state))) * 128 + state.redeals) * 2 + state.fresh
    key = mixed(mixed(1, key), state.stock)
    while shown:
        key = mixed(key, player.deal.problem.pile[lowest(shown)])
        shown &= shown - 1
    return key


cdef double at_best(Expectimax* search, const State* state) noexcept nogil:
    cdef Player* player = search.player
    if is_finished(player, state):
        return points_at_end(player, state)
    player.work += 1
    search.gave_up |= player.work > search.work_limit
    if search.gave_up:
        return 0
    cdef uint64_t key = key_of(player, state)
    cdef Memo* memo = search.memos + (key >> (64 - MEMO_BITS))
    cdef double points
    if memo.key == key:
        return memo.points
    if player.deal.problem.face_up_stock and next_is_hidden(player, state):
        points = after_showing(search, state, False)
    elif has_seen_all(player, state):
        points = solved(player, state, search.work_limit - player.work + 1)
        search.gave_up |= points == UNSETTLED
    else:
        points = of_best_move(search, state)
    memo[0] = Memo(key, points)
    return points


cdef double of_best_move(Expectimax* search, const State* state) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int size = list_choices(&search.player.deal, state, moves), index
    cdef double best = points_at_end(search.player, state), perfect = not search.player.for_score
    for index in range(size):
        best = max(best, after_move(search, state, moves[index]))
        if best == perfect:
            break
    return best
