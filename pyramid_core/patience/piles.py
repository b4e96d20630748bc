"""Piles of cards, and the card that is there but not known."""

from enum import Enum
from typing import Literal, NamedTuple, TypeAlias

from pyramid_core.cards import Card

PileName: TypeAlias = str
"""As in `Rules.piles`: "stock", "waste", "waste2", "reserve1", "column1" and so on."""


class Unknown(Enum):
    """A place in the pyramid holds a card, and we do not know which."""

    UNKNOWN = "??"

    def __str__(self) -> str:
        return "??"

    def __repr__(self) -> str:
        return "UNKNOWN"

    @property
    def pretty(self) -> str:
        return "?"


UNKNOWN = Unknown.UNKNOWN

PyramidCard: TypeAlias = Card | Unknown | None
"""What lies in a place of the pyramid: a known card, an unknown one, or nothing."""


class PileRule(NamedTuple):
    """What the rules say of one pile. A draw goes from the stock to the wastes; a reserve only shrinks."""

    name: PileName
    role: Literal["stock", "waste", "reserve"]
    label: str
    dealt: tuple[int, ...]
    """The cards that it starts with, as indices into the deck, bottom card first."""
    shows: Literal["none", "top", "all"]


class Pile(NamedTuple):
    """A pile's cards, top last. It lists only cards that are there, so None is an unknown card."""

    cards: tuple[Card | None, ...] = ()
    counted: bool = True
    """False if any number of unknown cards may lie under `cards`."""

    @property
    def top(self) -> Card | None:
        return self.cards[-1] if self.cards else None

    @property
    def is_empty(self) -> bool:
        """Whether it is known to be empty."""
        return self.counted and not self.cards

    @property
    def is_known(self) -> bool:
        return self.counted and all(self.cards)
