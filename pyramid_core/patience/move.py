"""Moves, and how they are written."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from pyramid_core.cards import Card, CardError, parse_card
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.layout import row_of, row_start

Pile: TypeAlias = Literal["stock", "waste"]
Place: TypeAlias = int | Pile | Literal["under"]
"""An index into the pyramid, the top of a pile, or the card under the waste's top."""
Kind: TypeAlias = Literal["remove", "draw", "redeal", "show"]

MAX_MOVE_TEXT = 80


class InvalidMoveError(InputError):
    """Text that is not a move in any position."""


class IllegalMoveError(InputError):
    """A move that the rules forbid in this position."""


class AmbiguousMoveError(InputError):
    """Text that fits more than one legal move."""


def place_name(place: Place) -> str:
    """ "7.3" for the third card of the seventh row, or the name of the pile."""
    if isinstance(place, int):
        return f"{row_of(place) + 1}.{place - row_start(row_of(place)) + 1}"
    return "waste" if place == "under" else place


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """A removal, a draw or a redeal; or, as "show", news of a face-up card that was not known."""

    kind: Kind
    cards: tuple[Card, ...] = ()
    places: tuple[Place, ...] = ()
    ambiguous: tuple[Place, ...] = field(default=(), compare=False)
    """Those of `places` that have to be written out, since the card alone would fit another move too."""

    def __str__(self) -> str:
        return self._written([str(card) for card in self.cards], "+", "@{}")

    def __repr__(self) -> str:
        return f"<Move {self}>"

    @property
    def is_within_pyramid(self) -> bool:
        """Whether this removes pyramid cards and nothing else."""
        return bool(self.places) and all(isinstance(place, int) for place in self.places)

    @property
    def pretty(self) -> str:
        """The move as it is shown to a player: 6♦ + 7♥."""
        return self._written([card.pretty for card in self.cards], " + ", " ({})")

    def _written(self, cards: list[str], plus: str, at: str) -> str:
        if self.kind == "show":
            return f"{self.places[0]} {cards[0] if cards else 'empty'}"
        if self.kind != "remove":
            return " ".join([self.kind, *cards])
        return plus.join(
            card + (at.format(place_name(place)) if place in self.ambiguous else "")
            for card, place in zip(cards, self.places, strict=True)
        )


DRAW = Move("draw")
REDEAL = Move("redeal")


class Mention(NamedTuple):
    """A card as a move's text names it, with its place's name if that was written."""

    card: Card
    at: str | None = None


def read_move(text: str) -> Move | tuple[Mention, ...]:
    """The move that some text spells or, for a removal, its cards: only a position can place those."""
    refusal = f"{quoted(text)} is not a move. Write a pair as 6d+7h, a king as Ks, or draw or redeal"
    if not isinstance(text, str) or len(text) > MAX_MOVE_TEXT:
        raise InvalidMoveError(refusal)
    words = re.findall(r"[^\s+,&:]+", re.sub(r"\s*@\s*", "@", text))
    try:
        match [word.lower() for word in words]:
            case ["draw"]:
                return DRAW
            case ["redeal"]:
                return REDEAL
            case ["draw", _]:
                return Move("draw", (parse_card(words[1]),))
            case ["stock" | "waste" as name, card]:
                pile: Pile = "stock" if name == "stock" else "waste"
                return Move("show", () if card == "empty" else (parse_card(words[1]),), (pile,))
            case [_] | [_, _]:
                return tuple(map(_read_mention, words))
    except CardError as error:
        raise InvalidMoveError(f"{error}, so {refusal}" if len(words) > 1 else refusal) from None
    raise InvalidMoveError(refusal)


def _read_mention(word: str) -> Mention:
    card, marked, at = word.partition("@")
    if marked and not re.fullmatch(r"[1-9]\.[1-9]|waste|stock", at.lower()):
        raise InvalidMoveError(f"{quoted(at)} is not a place. Write 6d@7.3 (row, then place) or 6d@waste")
    return Mention(parse_card(card), at.lower() or None)
