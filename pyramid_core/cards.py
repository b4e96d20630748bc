"""Playing cards, and the ways that people write them."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from pyramid_core.errors import InputError

RANKS = "A23456789TJQK"
SUITS = "cdhs"
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


class CardError(InputError):
    """Text that does not name a card."""


class Card(NamedTuple):
    """A rank from 1 (ace) to 13 (king), and a suit from "cdhs", or None where only the rank is known."""

    rank: int
    suit: str | None = None

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + (self.suit or "")

    def __repr__(self) -> str:
        return f"<Card {self}>"

    @property
    def pretty(self) -> str:
        """The card as it is printed on its corner: 10♥."""
        return RANKS[self.rank - 1].replace("T", "10") + SUIT_SYMBOLS.get(self.suit or "", "")


CardsLike: TypeAlias = str | Iterable[Card | str]

DECK = tuple(Card(rank, suit) for rank in range(1, 14) for suit in SUITS)
_BY_TEXT = {str(card): card for card in (*DECK, *map(Card, range(1, 14)))}


def parse_card(card: Card | str) -> Card:
    """One card, from an object or from text."""
    if isinstance(card, Card):
        return card
    text = card.strip().capitalize().replace("10", "T")
    if text not in _BY_TEXT:
        raise CardError(f"{card} is not a card")
    return _BY_TEXT[text]


def parse_cards(cards: CardsLike) -> tuple[Card, ...]:
    """Any number of cards, from objects or from text."""
    return tuple(map(parse_card, re.findall(r"[^\s,]+", cards) if isinstance(cards, str) else cards))
