# cython: boundscheck=True, wraparound=True
"""Which moves are legal, and what each one does: P3 to P8 and P10 to P13, over the `State` that Python sees.

A state may come unchecked from a user, so every index is checked, and anything odd raises.
"""

cimport cython
from cpython.object cimport PyObject_GenericSetAttr, PyTypeObject
from libc.stdint cimport uint64_t

from pyramid_core import cards as _cards
from pyramid_core.patience import move as _move, piles as _piles

cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject* kind, Py_ssize_t items)

cdef object Card = _cards.Card, Move = _move.Move, Pile = _piles.Pile
cdef object UNKNOWN = _piles.UNKNOWN, DRAW = _move.DRAW, REDEAL = _move.REDEAL

cdef enum:
    MAX_PLACES = 45
    MAX_TOPS = 32
    THIRTEEN = 13
    NO_RANK = 0  # of an empty place or an unknown card: it makes thirteen with no card but a king


@cython.final
cdef class Switches:
    """The fields of a `Rules`, unboxed."""

    cdef object rules
    cdef int passes, draw, wastes  # passes is 0 if unlimited
    cdef bint clear_all, waste_pairing, fresh_pair, face_up_stock, must_play, cover_pair
    cdef tuple side_names, side_sizes

    def __init__(self, rules):
        self.rules, self.passes, self.draw, self.wastes = rules, rules.passes or 0, rules.draw, rules.wastes
        self.clear_all, self.must_play, self.cover_pair = rules.goal == "all", rules.must_play, rules.cover_pair
        self.waste_pairing, self.fresh_pair = rules.waste_pairing, rules.allows_fresh_pair
        self.face_up_stock = rules.face_up_stock
        self.side_names = tuple([rule.name for rule in rules.side_piles])
        self.side_sizes = tuple([len(rule.dealt) for rule in rules.side_piles])


@cython.final
@cython.freelist(4)
@cython.no_gc
cdef class Unboxed:
    """The fields of a `State`, to be read and changed before a new one is made of them."""

    cdef Switches rules
    cdef tuple pyramid, stock, waste, discards, side_piles
    cdef int pass_number
    cdef bint fresh, stock_counted, waste_counted, pass_known


# A loop asks for a state's moves, and then plays one of them. Remembering the last state and its rules
# saves unboxing and searching twice. Each is replaced in one step, so threads cannot mix two answers up.
cdef Switches last_switches = None
cdef tuple last_answer = (None, ())


cdef Unboxed fields_of(state):
    global last_switches
    cdef Unboxed fields = Unboxed.__new__(Unboxed)
    rules = state.rules
    fields.rules = last_switches
    if fields.rules is None or fields.rules.rules is not rules:
        fields.rules = last_switches = Switches(rules)
    fields.pyramid, fields.side_piles = <tuple?>state.pyramid, <tuple?>state.side_piles
    fields.stock, fields.waste, fields.discards = <tuple?>state.stock, <tuple?>state.waste, <tuple?>state.discards
    fields.pass_number, fields.fresh, fields.pass_known = state.pass_number, state.fresh, state.pass_known
    fields.stock_counted, fields.waste_counted = state.stock_counted, state.waste_counted
    return fields


cdef object state_of(Unboxed fields, type kind):
    """Fills the slots directly, since a frozen dataclass's `__init__` takes longer than the whole move."""
    state = PyType_GenericAlloc(<PyTypeObject*>kind, 0)
    PyObject_GenericSetAttr(state, "rules", fields.rules.rules)
    PyObject_GenericSetAttr(state, "pyramid", fields.pyramid)
    PyObject_GenericSetAttr(state, "stock", fields.stock)
    PyObject_GenericSetAttr(state, "waste", fields.waste)
    PyObject_GenericSetAttr(state, "discards", fields.discards)
    PyObject_GenericSetAttr(state, "pass_number", fields.pass_number)
    PyObject_GenericSetAttr(state, "fresh", fields.fresh)
    PyObject_GenericSetAttr(state, "stock_counted", fields.stock_counted)
    PyObject_GenericSetAttr(state, "waste_counted", fields.waste_counted)
    PyObject_GenericSetAttr(state, "pass_known", fields.pass_known)
    PyObject_GenericSetAttr(state, "side_piles", fields.side_piles)
    return state


cdef object removal(tuple cards, tuple places):
    move = PyType_GenericAlloc(<PyTypeObject*>Move, 0)
    PyObject_GenericSetAttr(move, "kind", "remove")
    PyObject_GenericSetAttr(move, "cards", cards)
    PyObject_GenericSetAttr(move, "places", places)
    PyObject_GenericSetAttr(move, "ambiguous", ())
    return move


cdef inline int rank_of(card) except -1:
    if card is None or card is UNKNOWN:
        return NO_RANK
    if type(card) is not Card and not isinstance(card, Card):
        raise TypeError(f"{card!r} is not a Card")
    return (<tuple>card)[0]


cdef inline int sort_key(card) except -1:
    """By rank and then by suit; 0 for anything but a known card."""
    cdef int rank = rank_of(card)
    if rank == NO_RANK:
        return 0
    suit = (<tuple>card)[1]
    return 128 * rank + (0 if suit is None else ord(<str?>suit))


# Which moves are legal


cdef int find_exposed(tuple pyramid, int* found, int* only_cover) except -1:
    """Fills `found` and returns how many (P3). only_cover[place] is the one card lying there, or else -1."""
    cdef int size = len(pyramid), count = 0, row = 0, row_end = 1, place, left
    cdef bint under_left, under_right
    if size > MAX_PLACES:
        raise ValueError(f"a pyramid has at most {MAX_PLACES} places")
    for place in range(size):
        if place == row_end:
            row += 1
            row_end += row + 1
        only_cover[place] = -1
        if pyramid[place] is None:
            continue
        left = place + row + 1
        under_left = left < size and pyramid[left] is not None
        under_right = left + 1 < size and pyramid[left + 1] is not None
        if under_left != under_right:
            only_cover[place] = left + under_right
        elif not under_left:
            found[count] = place
            count += 1
    return count


cdef list removals(Unboxed state):
    """Kings, pairs within the pyramid, pairs of a pyramid card and a pile's, and pairs among the piles."""
    cdef int found[MAX_PLACES]
    cdef int only_cover[MAX_PLACES]
    cdef int rank[MAX_PLACES]
    cdef int top_rank[MAX_TOPS]
    cdef tuple pyramid = state.pyramid, names = state.rules.side_names
    cdef int count = find_exposed(pyramid, found, only_cover), piles = 2 + len(names), i, j
    cdef list moves = [], tops = [
        state.stock[0] if state.stock and state.rules.face_up_stock else None,
        state.waste[-1] if state.waste else None,
    ]
    if piles > MAX_TOPS:
        raise ValueError(f"a table has at most {MAX_TOPS} piles")
    for pile in state.side_piles:
        tops.append(pile[0][-1] if pile[0] else None)
    names = ("stock", "waste") + names
    for j in range(piles):
        top_rank[j] = rank_of(tops[j])
    for i in range(count):
        rank[i] = rank_of(pyramid[found[i]])

    for j in range(piles):
        i = 1 - j if j < 2 else j  # the waste's king before the stock's
        if top_rank[i] == THIRTEEN:
            moves.append(removal((tops[i],), (names[i],)))
    for i in range(count):
        if rank[i] == THIRTEEN:
            moves.append(removal((pyramid[found[i]],), (found[i],)))
    for i in range(count):
        for j in range(i + 1, count):
            if is_pair(rank[i], rank[j]):
                moves.append(removal((pyramid[found[i]], pyramid[found[j]]), (found[i], found[j])))
        for j in range(found[i] if state.rules.cover_pair else 0):
            if only_cover[j] == found[i] and is_pair(rank[i], rank_of(pyramid[j])):
                moves.append(removal((pyramid[j], pyramid[found[i]]), (j, found[i])))
    for i in range(count):
        for j in range(piles):
            if is_pair(rank[i], top_rank[j]):
                moves.append(removal((pyramid[found[i]], tops[j]), (found[i], names[j])))
    for i in range(piles):
        for j in range(i + 1, piles):
            if is_pair(top_rank[i], top_rank[j]):
                moves.append(removal((tops[i], tops[j]), (names[i], names[j])))
    if (state.rules.waste_pairing or state.fresh and state.rules.fresh_pair) and len(state.waste) > 1:
        if is_pair(top_rank[1], rank_of(state.waste[-2])):
            moves.append(removal((tops[1], state.waste[-2]), ("waste", "under")))
    return moves


cdef inline bint is_pair(int rank, int other) noexcept:
    return rank + other == THIRTEEN and rank != NO_RANK and other != NO_RANK


cdef bint has_twins(list moves) except -1:
    """Whether two removals take cards that look alike, as with two packs or without suits."""
    cdef tuple cards, others
    cdef Py_ssize_t i, j
    for i in range(1, len(moves)):
        cards = moves[i].cards
        for j in range(i):
            others = moves[j].cards
            if sort_key(cards[0]) == sort_key(others[0]) and sort_key(cards[-1]) == sort_key(others[-1]):
                return True
            if sort_key(cards[0]) == sort_key(others[-1]) and sort_key(cards[-1]) == sort_key(others[0]):
                return True
    return False


cdef bint all_empty(tuple piles) except -1:
    for cards, counted in piles:
        if cards or not counted:
            return False
    return True


cdef bint has_won(Unboxed state) except -1:
    for card in state.pyramid:
        if card is not None:
            return False
    if not state.rules.clear_all:
        return True
    return state.stock_counted and state.waste_counted and not (state.stock or state.waste) and all_empty(state.side_piles)


cdef bint may_redeal(Unboxed state) except -1:
    if state.stock or state.pass_number == state.rules.passes:
        return False
    return bool(state.waste) or not state.waste_counted or not all_empty(state.side_piles[: state.rules.wastes - 1])


cdef bint drawing_is_futile(position) except -1:
    """P8: going round the stock until its order repeats brings up no removal. An unknown card might."""
    cdef Unboxed state = fields_of(position)
    cdef set stocks = set()
    if not (state.stock_counted and state.waste_counted and all(state.stock) and all(state.waste)):
        return False
    if not all([pile.is_known for pile in state.side_piles]):
        return False
    if any([state.pyramid[place] is UNKNOWN for place in exposed(state.pyramid)]):
        return False
    while not removals(state):
        if state.stock:
            draw(state, ())
            continue
        redeal(state)
        if state.stock in stocks:
            return True
        stocks.add(state.stock)
    return False


cdef list find_moves(position):
    cdef Unboxed state = fields_of(position)
    if has_won(state):
        return []
    cdef list moves = removals(state)
    if has_twins(moves):
        moves = _move.told_apart(moves)
    if state.rules.must_play and any([type(move.places[0]) is int for move in moves]):
        return moves
    if not moves and not state.rules.passes and drawing_is_futile(position):
        return moves
    if state.stock or not state.stock_counted:
        moves.append(DRAW)
    if may_redeal(state):
        moves.append(REDEAL)
    return moves


cdef tuple moves_of(position):
    global last_answer
    cdef tuple answer = last_answer
    if answer[0] is not position:
        answer = last_answer = (position, tuple(find_moves(position)))
    return <tuple>answer[1]


# What a move does


cdef int remove(Unboxed state, tuple cards, tuple places) except -1:
    cdef list pyramid = None, discards = list(state.discards)
    cdef Py_ssize_t at
    cdef int key
    for place in places:
        if type(place) is not str:
            pyramid = pyramid or list(state.pyramid)
            pyramid[place] = None
        elif place == "waste" or place == "under":
            state.waste = state.waste[:-1]
        elif place == "stock":
            state.stock = state.stock[1:]
        else:
            at = state.rules.side_names.index(place)
            set_side_pile(state, at, state.side_piles[at][0][:-1], state.side_piles[at][1])
    for card in cards:
        at, key = len(discards), sort_key(card)
        while at and sort_key(discards[at - 1]) > key:
            at -= 1
        discards.insert(at, card)
    if pyramid is not None:
        state.pyramid = tuple(pyramid)
    state.discards, state.fresh = tuple(discards), False
    return 0


cdef int set_side_pile(Unboxed state, Py_ssize_t at, tuple cards, bint counted) except -1:
    state.side_piles = state.side_piles[:at] + (Pile(cards, counted),) + state.side_piles[at + 1 :]
    return 0


cdef int draw(Unboxed state, tuple told) except -1:
    """`told` names the last cards turned: those that end up on top."""
    cdef int most = state.rules.draw, wastes = state.rules.wastes, at
    cdef tuple turned = state.stock[:most]
    cdef bint is_counted = state.stock_counted or len(turned) == most
    state.stock, state.fresh = state.stock[most:], True
    if not is_counted and (most == 1 or len(told) == most or told and wastes > 1):
        turned, is_counted = (turned + (None,) * most)[: len(told) or 1], True
        state.stock_counted = len(turned) < most
    if not is_counted and wastes == 1:
        # An unknown number of cards now lie on those that we knew.
        state.waste, state.waste_counted = told or (None,), False
        return 0
    if told:
        turned = turned[: len(turned) - len(told)] + told
    if wastes == 1:
        state.waste += turned
        return 0
    state.waste += turned[:1] or (None,)
    for at in range(1, wastes):
        cards, counted = state.side_piles[at - 1]
        if at < len(turned):
            set_side_pile(state, at - 1, cards + (turned[at],), counted)
        elif not is_counted:  # it may or may not have been dealt a card
            set_side_pile(state, at - 1, (None,) * len(cards), False)
    return 0


cdef int redeal(Unboxed state) except -1:
    """The last waste's oldest card comes first (P7, P13). What follows an uncounted waste has no known place."""
    cdef int others = state.rules.wastes - 1
    state.stock, state.stock_counted = (), True
    for cards, counted in state.side_piles[:others][::-1] + ((state.waste, state.waste_counted),):
        if not counted:
            state.stock_counted = False
            break
        state.stock += cards
    if others:
        state.side_piles = (Pile(),) * others + state.side_piles[others:]
    state.waste, state.waste_counted, state.fresh = (), True, False
    state.pass_number += 1
    return 0


cdef int show(Unboxed state, place, tuple card) except -1:
    """News of the card in a place; with no card, news that the pile ends there."""
    cdef Py_ssize_t at
    if type(place) is not str:
        state.pyramid = state.pyramid[:place] + card + state.pyramid[place + 1 :]
    elif place == "stock":
        state.stock, state.stock_counted = card + state.stock[1:], state.stock_counted or not card
    elif place == "waste":
        state.waste, state.waste_counted = state.waste[:-1] + card, state.waste_counted or not card
    elif place == "under":
        state.waste = state.waste[:-2] + card + state.waste[-1:]
        state.waste_counted = state.waste_counted or not card
    else:
        at = state.rules.side_names.index(place)
        cards, counted = state.side_piles[at]
        cards = cards[:-1] + card
        set_side_pile(state, at, cards, counted or not card or len(cards) == state.rules.side_sizes[at])
    return 0


# Python's way in


def exposed(tuple pyramid not None):
    cdef int found[MAX_PLACES]
    cdef int only_cover[MAX_PLACES]
    return tuple([found[i] for i in range(find_exposed(pyramid, found, only_cover))])


def is_won(position):
    return has_won(fields_of(position))


def legal_moves(position):
    return list(moves_of(position))


def find_legal(position, move):
    """The legal move that equals this one, if there is any."""
    cdef tuple moves = moves_of(position)
    for legal in moves:
        if legal is move:
            return legal
    return moves[moves.index(move)] if type(move) is Move and move in moves else None


def apply(position, move):
    cdef Unboxed state = fields_of(position)
    kind = move.kind
    if kind == "draw":
        draw(state, <tuple?>move.cards)
    elif kind == "remove":
        remove(state, <tuple?>move.cards, <tuple?>move.places)
    elif kind == "show":
        show(state, move.places[0], <tuple?>move.cards)
    else:
        redeal(state)
    return state_of(state, type(position))


def fingerprint(position):
    """A hash of where the cards lie (FNV-1a). Equal positions have equal ones."""
    cdef Unboxed state = fields_of(position)
    cdef uint64_t value = 2 * state.pass_number + state.fresh
    value = mixed(mixed(mixed(value, state.pyramid), state.stock), state.waste)
    for pile in state.side_piles:
        value = mixed(value, <tuple?>pile[0])
    return (value ^ value >> 32) >> 4


cdef inline uint64_t mixed(uint64_t value, tuple cards) except? 0:
    cdef uint64_t prime = 0x100000001B3ULL
    for card in cards:
        value = (value ^ <uint64_t>sort_key(card)) * prime
    return (value + 1) * prime
