"""Ranks rows of one, two and three cards (K6) by table look-up, and names them."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t

from itertools import combinations, permutations

from pyramid_core.cards import RANK_NAMES, Card
from pyramid_core.errors import InputError
from pyramid_core.poker.ranking.pack import code_of, poker_cards

ctypedef fused code_t:
    uint8_t
    int64_t


@cython.final
cdef class Rank:
    """How good a row is. Ranks of rows of the same size compare as the rows do."""

    cdef readonly int size
    cdef readonly int strength
    cdef readonly str category
    cdef tuple heights  # from 2 up to 14 for an ace, the card that matters most first

    def __init__(self):
        raise TypeError("a Rank comes from poker.rank(cards)")

    @property
    def name(self):
        """What people call the row: "pair of nines, king kicker"."""
        return row_name(self.category, self.heights)

    def __eq__(self, other):
        return self is other

    def __lt__(self, other):
        return self.strength < (<Rank>other).strength if self.rivals(other) else NotImplemented

    def __le__(self, other):
        return self.strength <= (<Rank>other).strength if self.rivals(other) else NotImplemented

    def __gt__(self, other):
        return self.strength > (<Rank>other).strength if self.rivals(other) else NotImplemented

    def __ge__(self, other):
        return self.strength >= (<Rank>other).strength if self.rivals(other) else NotImplemented

    def __hash__(self):
        return self.strength * 4 + self.size

    def __reduce__(self):
        return rank_of_strength, (self.size, self.strength)

    def __str__(self):
        return self.name

    def __repr__(self):
        return f"<Rank {self.name}>"

    cdef bint rivals(self, other):
        return isinstance(other, Rank) and (<Rank>other).size == self.size


cdef str word(int height):
    """The name of a rank. Both 1 and 14 are the ace."""
    return RANK_NAMES[(height - 1) % 13]


def plural(int height):
    return word(height) + ("es" if height == 6 else "s")


cdef str row_name(str category, tuple heights):
    """A name that tells this row from every other of its size. `heights` has the deciding card first."""
    spelled = "-".join([word(height) for height in heights])
    if category == "pair":
        return f"pair of {plural(heights[0])}" + (f", {word(heights[2])} kicker" if len(heights) == 3 else "")
    if category == "flush":
        return f"{spelled} flush"
    if category in ("straight", "straight flush"):
        return f"{word(heights[0])}-high {category}"
    if category == "three of a kind":
        return f"three {plural(heights[0])}"
    return spelled


cdef list _ladder(list categories):
    """The Ranks of one size of row, from categories and their rows, all listed from the worst up."""
    cdef list ladder = []
    cdef Rank made
    for category, rows in categories:
        for heights in rows:
            made = Rank.__new__(Rank)
            made.size, made.strength = len(heights), len(ladder)
            made.category, made.heights = category, heights
            ladder.append(made)
    return ladder


cdef tuple _ladders():
    heights = range(2, 15)
    straights = [(high, high - 1, high - 2) for high in range(3, 15)]  # in A-2-3 the ace counts as 1
    unmatched = sorted(set(combinations(reversed(heights), 3)) - {*straights, (14, 3, 2)})
    top = [("high card", [(high,) for high in heights])]
    middle = [
        ("high card", sorted(combinations(reversed(heights), 2))),
        ("pair", [(pair, pair) for pair in heights]),
    ]
    bottom = [
        ("high card", unmatched),
        ("pair", [(pair, pair, kicker) for pair, kicker in permutations(heights, 2)]),
        ("flush", unmatched),
        ("straight", straights),
        ("three of a kind", [(three, three, three) for three in heights]),
        ("straight flush", straights),
    ]
    return _ladder(top), _ladder(middle), _ladder(bottom)


cdef void _enter(Rank row):
    """Writes a Rank's strength into the tables, under every order that its cards can come in."""
    cdef bint suited = row.category.endswith("flush")
    cdef int a, b, c
    for order in permutations([(height - 1) % 13 for height in row.heights]):
        a, b, c = (order * 3)[:3]
        if row.size == 1:
            STRENGTHS.top[a] = row.strength
        elif row.size == 2:
            STRENGTHS.middle[a][b] = row.strength
        else:
            STRENGTHS.bottom[suited][a][b][c] = row.strength


cdef list TOPS, MIDDLES, BOTTOMS
TOPS, MIDDLES, BOTTOMS = _ladders()
for _row in TOPS + MIDDLES + BOTTOMS:
    _enter(_row)


def rank_of_strength(int size, int strength):
    return (TOPS, MIDDLES, BOTTOMS)[size - 1][strength]


cdef inline int _quick_code(card) noexcept:
    """The code of a Card that has a suit; -1 for anything else, which the parser then reads or refuses."""
    if type(card) is not Card:
        return -1
    number, suit = (<tuple>card)[0], (<tuple>card)[1]
    if type(number) is not int or type(suit) is not str or len(<str>suit) != 1 or not 1 <= number <= 13:
        return -1
    cdef Py_UCS4 letter = (<str>suit)[0]
    cdef int offset = 0 if letter == "c" else 1 if letter == "d" else 2 if letter == "h" else 3
    return -1 if offset == 3 and letter != "s" else 4 * (<int>number - 1) + offset


cdef inline int _strength(const int *codes, Py_ssize_t size) noexcept nogil:
    """The strength of a row, or -1 if a code repeats."""
    if size == 1:
        return top_strength(codes[0])
    if codes[0] == codes[1]:
        return -1
    if size == 2:
        return middle_strength(codes[0], codes[1])
    if codes[2] == codes[0] or codes[2] == codes[1]:
        return -1
    return bottom_strength(codes[0], codes[1], codes[2])


cdef object _quick_rank(cards):
    """The Rank of a tuple or list of one to three different Cards; None for anything else."""
    cdef int codes[3]
    cdef Py_ssize_t place, size = len(cards)
    if not 1 <= size <= 3:
        return None
    for place in range(size):
        codes[place] = _quick_code(cards[place])
        if codes[place] < 0:
            return None
    cdef int strength = _strength(codes, size)
    return None if strength < 0 else (TOPS if size == 1 else MIDDLES if size == 2 else BOTTOMS)[strength]


def rank(cards):
    """The Rank of a row of one, two or three cards."""
    found = _quick_rank(cards) if type(cards) is tuple or type(cards) is list else None
    if found is None:
        cards = poker_cards(cards)
        found = _quick_rank(cards)
        if found is None:
            raise InputError(f"a row has one, two or three cards, not {len(cards)} (K2)")
    return found


def rank_many(rows):
    """The `Rank.strength` of every row of an array, whose last axis holds a row's indices into `DECK`.

    A list of rows, as text or Cards, will do too.
    """
    import numpy as np

    if not isinstance(rows, np.ndarray):
        rows = [_codes(row) for row in rows]
        if len({len(row) for row in rows}) > 1:
            raise InputError("rows that are ranked together must be of one size")
        rows = np.array(rows) if rows else np.empty((0, 3), np.uint8)
    if rows.dtype.kind not in "iu":
        raise InputError(f"an array of cards holds whole numbers from 0 to 51, not {rows.dtype}")
    if rows.ndim == 0 or not 1 <= rows.shape[rows.ndim - 1] <= 3:
        raise InputError(f"the last axis must hold one, two or three cards, but the shape is {rows.shape}")

    *shape, size = rows.shape
    codes = np.ascontiguousarray(rows.reshape(-1, size), np.uint8 if rows.dtype == np.uint8 else np.int64)
    strengths = np.empty(len(codes), np.uint16)
    cdef Py_ssize_t ranked
    if codes.dtype == np.uint8:
        ranked = _rank_rows[uint8_t](codes, strengths)
    else:
        ranked = _rank_rows[int64_t](codes, strengths)
    if ranked < len(codes):
        raise InputError(f"row {ranked} is {codes[ranked].tolist()}: cards are different numbers from 0 to 51")
    return strengths.reshape(shape)


cdef list _codes(row):
    if not isinstance(row, str):
        row = list(row)
        if all([hasattr(card, "__index__") for card in row]):
            return row
    return [code_of(card) for card in poker_cards(row)]


cdef Py_ssize_t _rank_rows(const code_t[:, ::1] rows, uint16_t[::1] strengths) noexcept:
    """Fills `strengths` up to the first bad row, and returns how many rows came before it."""
    cdef Py_ssize_t row, place, size = rows.shape[1]
    cdef int codes[3]
    cdef int strength
    with nogil:
        for row in range(rows.shape[0]):
            for place in range(size):
                if not 0 <= <int64_t>rows[row, place] < 52:
                    return row
                codes[place] = <int>rows[row, place]
            strength = _strength(codes, size)
            if strength < 0:
                return row
            strengths[row] = strength
    return rows.shape[0]
