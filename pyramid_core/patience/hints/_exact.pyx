"""Expectimax: tries every move, and at each hidden card every rank that it could be, by their counts."""

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from ..solver._bits cimport Bits, bit, count, lowest
from ..solver._problem cimport KING, NO_CARD
from ._player cimport UNSETTLED, has_seen_all, is_finished, is_hopeless, mixed, points_at_end, solved
from ._table cimport MAX_MOVES, Table, first_table, list_choices, play, stock_of, waste_of

cdef enum:
    MEMO_BITS = 16

cdef struct Memo:
    uint64_t key
    double points

cdef struct Search:
    Player* player
    Memo* memos
    int64_t work_limit
    bint gave_up


cdef bint expect(Player* player, const Move* moves, int size, int64_t work, double* points) noexcept nogil:
    cdef Memo* memos = <Memo*>calloc(1 << MEMO_BITS, sizeof(Memo))
    cdef Search search = Search(player, memos, player.work + work, False)
    cdef Table table = first_table(&player.deal)
    cdef int index
    if not memos:
        return False
    for index in range(size):
        points[index] = after_move(&search, &table, moves[index])
    free(memos)
    return not search.gave_up


cdef inline bint next_is_hidden(const Player* player, const Table* table) noexcept nogil:
    return stock_of(table) and player.hidden & bit(lowest(stock_of(table)))


cdef double after_move(Search* search, const Table* table, Move move) noexcept nogil:
    cdef Table after = table[0]
    play(&search.player.deal, &after, move)
    if is_hopeless(search.player, table, move, &after):
        return 0
    if move.card == NO_CARD and next_is_hidden(search.player, table):
        return after_showing(search, table, True)
    return at_best(search, &after)


cdef double after_showing(Search* search, const Table* table, bint is_drawn) noexcept nogil:
    """The mean over what the stock's top card may be."""
    cdef Player* player = search.player
    cdef uint8_t* pile = player.deal.problem.pile
    cdef Bits hidden = player.hidden, rest = hidden
    cdef int top = lowest(stock_of(table)), rank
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
            points = after_move(search, table, Move(NO_CARD, NO_CARD)) if is_drawn else at_best(search, table)
            total += copies[rank] * points
            pile[where[rank]], pile[top] = rank, pile[where[rank]]
    player.hidden = hidden
    return total / count(hidden)


cdef uint64_t key_of(const Player* player, const Table* table) noexcept nogil:
    """A hash of what the player knows. Like cards are alike, wherever in the pile they were dealt."""
    cdef Bits shown = table.pile & ~player.hidden
    cdef uint64_t key = ((table.shape * 64 + count(waste_of(table))) * 128 + table.redeals) * 2 + table.fresh
    key = mixed(mixed(1, key), table.stock)
    while shown:
        key = mixed(key, player.deal.problem.pile[lowest(shown)])
        shown &= shown - 1
    return key


cdef double at_best(Search* search, const Table* table) noexcept nogil:
    cdef Player* player = search.player
    if is_finished(player, table):
        return points_at_end(player, table)
    player.work += 1
    search.gave_up |= player.work > search.work_limit
    if search.gave_up:
        return 0
    cdef uint64_t key = key_of(player, table)
    cdef Memo* memo = search.memos + (key >> (64 - MEMO_BITS))
    cdef double points
    if memo.key == key:
        return memo.points
    if player.deal.problem.face_up_stock and next_is_hidden(player, table):
        points = after_showing(search, table, False)
    elif has_seen_all(player, table):
        points = solved(player, table, search.work_limit - player.work + 1)
        search.gave_up |= points == UNSETTLED
    else:
        points = of_best_move(search, table)
    memo[0] = Memo(key, points)
    return points


cdef double of_best_move(Search* search, const Table* table) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int size = list_choices(&search.player.deal, table, moves), index
    cdef double best = points_at_end(search.player, table), perfect = not search.player.for_score
    for index in range(size):
        best = max(best, after_move(search, table, moves[index]))
        if best == perfect:
            break
    return best
