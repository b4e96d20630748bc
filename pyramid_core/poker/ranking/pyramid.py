"""Six cards laid out in rows of one, two and three (K2)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from pyramid_core.cards import Card, CardsLike, parse_cards
from pyramid_core.errors import InputError
from pyramid_core.phrases import counted
from pyramid_core.poker.ranking.pack import poker_cards
from pyramid_core.poker.ranking.rows import Rank, rank

ROWS = ("top", "middle", "bottom")
ROW_OF_PLACE = ("top", "middle", "middle", "bottom", "bottom", "bottom")

ROW_LABEL = re.compile(r"\b(top|middle|mid|bottom)\b\s*[:=]?", re.IGNORECASE)
_ROW_BREAK = re.compile(r"[/|\\\n]")


@dataclass(frozen=True, slots=True)
class Pyramid:
    """A player's six cards. Places 0 to 5 run from the top, each row from left to right."""

    cards: tuple[Card, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", poker_cards(self.cards))
        if len(self.cards) != 6:
            raise InputError(f"a pyramid has six cards, not {len(self.cards)} (K2)")

    @classmethod
    def of(cls, cards: "PyramidLike") -> "Pyramid":
        """A pyramid from "As / Kd Kc / 2c 3c 4c", or from six cards with the top one first."""
        if isinstance(cards, Pyramid):
            return cards
        return cls(_read_rows(cards) if isinstance(cards, str) else parse_cards(cards))

    @property
    def top(self) -> tuple[Card, ...]:
        return self.cards[:1]

    @property
    def middle(self) -> tuple[Card, ...]:
        return self.cards[1:3]

    @property
    def bottom(self) -> tuple[Card, ...]:
        return self.cards[3:]

    @property
    def rows(self) -> tuple[tuple[Card, ...], ...]:
        return self.top, self.middle, self.bottom

    @property
    def ranks(self) -> tuple[Rank, ...]:
        return tuple(map(rank, self.rows))

    @property
    def pretty(self) -> str:
        """With the cards as they are printed: A♠ / K♦ K♣ / 10♣ 3♣ 4♣."""
        return " / ".join(" ".join(card.pretty for card in row) for row in self.rows)

    def __str__(self) -> str:
        return " / ".join(" ".join(map(str, row)) for row in self.rows)

    def __repr__(self) -> str:
        return f"<Pyramid {self}>"


PyramidLike: TypeAlias = Pyramid | CardsLike


def every_pyramid(dealt: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
    """Each way to lay six of these cards. The order within a row makes no other way."""
    for top in dealt:
        for middle in combinations([card for card in dealt if card != top], 2):
            for bottom in combinations([card for card in dealt if card not in (top, *middle)], 3):
                yield (top, *middle, *bottom)


def _read_rows(text: str) -> tuple[Card, ...]:
    """The cards of a pyramid whose rows may be set apart, or labelled and in any order."""
    unlabelled, *labelled = ROW_LABEL.split(text)
    if labelled:
        by_initial = sorted(zip(labelled[::2], labelled[1::2], strict=True), key=_label_order)
        if unlabelled.strip() or [_label_order(row) for row in by_initial] != [0, 1, 2]:
            raise InputError("label each of the top, the middle and the bottom once, or none of them")
        rows = [parse_cards(_ROW_BREAK.sub(" ", row)) for _, row in by_initial]
    else:
        rows = [parse_cards(row) for row in _ROW_BREAK.split(text) if row.strip()]
    if len(rows) <= 1:
        return rows[0] if rows else ()
    if len(rows) != 3:
        raise InputError(f"a pyramid has three rows, as in As / Kd Kc / 2c 3c 4c, not {len(rows)} (K2)")
    for size, (name, row) in enumerate(zip(ROWS, rows, strict=True), start=1):
        if len(row) != size:
            raise InputError(f"the {name} row takes {counted(size, 'card')}, not {len(row)} (K2)")
    return rows[0] + rows[1] + rows[2]


def _label_order(row: tuple[str, str]) -> int:
    return "tmb".index(row[0][0].lower())
