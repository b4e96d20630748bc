"""Moves, and how they are written."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from pyramid_core.cards import Card, CardError, parse_card, tidy
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.layout import row_of, row_start
from pyramid_core.patience.piles import PileName

Place: TypeAlias = int | PileName
"""An index into the pyramid, the top of a pile, or "under": the card under the waste's top."""
Kind: TypeAlias = Literal["remove", "draw", "redeal", "show"]

MAX_MOVE_TEXT = 120
_PLACE = re.compile(r"([1-9])\.([1-9])|stock|waste[1-3]?|under|(?:reserve|column)[1-9][0-9]?")
# Other solvers' words, so that their lines can be played here.
_DRAW_WORDS = re.compile(
    r"(?:draw|deal|flip|turn)(?: (?:a |one |the |next )*card)?(?: from (?:the )?(?:stock|deck))?"
)
_REDEAL_WORDS = re.compile(r"(?:redeal|re-deal|recycle|reset)(?: (?:the )?(?:waste|stock|deck)(?: pile)?)?")
_FILLER = {"remove", "take", "match", "pair", "discard", "and", "with", "the"}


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
        if not self.cards and not self.places:
            return self.kind
        if self.kind == "remove" and not self.ambiguous:
            return "+".join(map(str, self.cards))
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
            where = place_name(self.places[0]) if isinstance(self.places[0], int) else self.places[0]
            return f"{where} {cards[0] if cards else 'empty'}"
        if self.kind != "remove":
            return " ".join([self.kind, *cards])
        return plus.join(
            card + (at.format(place_name(place)) if place in self.ambiguous else "")
            for card, place in zip(cards, self.places, strict=True)
        )


DRAW = Move("draw")
REDEAL = Move("redeal")


def told_apart(removals: list[Move]) -> list[Move]:
    """Where two removals take cards that look alike, marks the places that their text has to name."""
    taken = [dict(zip(move.cards, move.places, strict=True)) for move in removals]
    marked = []
    for move, cards in zip(removals, taken, strict=True):
        twins = [other for other in taken if other.keys() == cards.keys()]
        ambiguous = tuple(at for card, at in cards.items() if any(twin[card] != at for twin in twins))
        marked.append(replace(move, ambiguous=ambiguous) if ambiguous else move)
    return marked


class Mention(NamedTuple):
    """A card as a move's text names it, with its place's name if that was written."""

    card: Card
    at: str | None = None


def read_move(text: str) -> Move | tuple[Mention, ...]:
    """The move that some text spells or, for a removal, its cards: only a position can place those."""
    refusal = f"{quoted(text)} is not a move. Write a pair as 6d+7h, a king as Ks, or draw or redeal"
    if not isinstance(text, str) or len(text) > MAX_MOVE_TEXT:
        raise InvalidMoveError(refusal)
    words = re.findall(r"[^\s+,&:]+", re.sub(r"\s*@\s*", "@", tidy(text).strip().removesuffix(".")))
    phrase = " ".join(words).lower()
    if _DRAW_WORDS.fullmatch(phrase):
        return DRAW
    if _REDEAL_WORDS.fullmatch(phrase):
        return REDEAL
    words = [word for word in words if word.lower() not in _FILLER]
    try:
        match [word.lower() for word in words]:
            case ["draw", _, *_]:
                return Move("draw", tuple(map(parse_card, words[1:])))
            case [where, card] if _PLACE.fullmatch(where):
                return Move("show", () if card == "empty" else (parse_card(words[1]),), (_read_place(where),))
            case [_] | [_, _]:
                return tuple(map(_read_mention, words))
    except CardError as error:
        raise InvalidMoveError(f"{error}, so {refusal}" if len(words) > 1 else refusal) from None
    raise InvalidMoveError(refusal)


def _read_place(text: str) -> Place:
    place = _PLACE.fullmatch(text.lower())
    if not place or (place[1] and place[2] > place[1]):
        raise InvalidMoveError(f"{quoted(text)} is not a place. Write 6d@7.3 (row, then place) or 6d@waste")
    if place[1]:
        return row_start(int(place[1]) - 1) + int(place[2]) - 1
    return "waste" if place[0] == "waste1" else place[0]


def _read_mention(word: str) -> Mention:
    card, marked, at = word.partition("@")
    return Mention(parse_card(card), place_name(_read_place(at)) if marked else None)
