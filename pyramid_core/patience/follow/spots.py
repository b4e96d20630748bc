"""The two kinds of card in play, as `Rules.piles` describes them.

Those of the pyramid and the reserve stay in the spot that they were dealt to until they are removed. The
rest make up the talon, and move between the stock and the wastes.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

from pyramid_core.cards import Card
from pyramid_core.patience.layout import lies_under
from pyramid_core.patience.move import Place
from pyramid_core.patience.piles import UNKNOWN, Pile, PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules

Spot: TypeAlias = int | tuple[PileName, int]
"""Where a card was dealt: a place in the pyramid, or a reserve pile and the card's height in it, from 0."""


@lru_cache(maxsize=64)
def wastes(rules: Rules) -> tuple[PileName, ...]:
    return tuple(pile.name for pile in rules.piles if pile.role == "waste")


@lru_cache(maxsize=64)
def reserves(rules: Rules) -> tuple[PileName, ...]:
    return tuple(pile.name for pile in rules.piles if pile.role == "reserve")


@lru_cache(maxsize=64)
def face_up_talon(rules: Rules) -> tuple[PileName, ...]:
    """The wastes, and the stock if its top card shows."""
    return (
        *wastes(rules),
        *(pile.name for pile in rules.piles if pile.role == "stock" and pile.shows != "none"),
    )


@lru_cache(maxsize=64)
def all_spots(rules: Rules) -> tuple[Spot, ...]:
    piles = [pile for pile in rules.piles if pile.role == "reserve"]
    return (*range(rules.places), *((pile.name, at) for pile in piles for at in range(len(pile.dealt))))


def dealt_cards(position: Position) -> dict[Spot, Card | None]:
    """Each spot that still holds its card; None is an unknown card."""
    cards: dict[Spot, Card | None] = {
        place: None if card is UNKNOWN else card for place, card in enumerate(position.pyramid) if card
    }
    for name in reserves(position.rules):
        cards.update(((name, at), card) for at, card in enumerate(position.pile(name).cards))
    return cards


def with_dealt_cards(position: Position, cards: dict[Spot, Card | None]) -> Position:
    """The position in which just these spots are held."""
    pyramid = tuple((cards[at] or UNKNOWN) if at in cards else None for at in range(len(position.pyramid)))
    position = replace(position, pyramid=pyramid)
    for name in reserves(position.rules):
        height = max(
            (spot[1] + 1 for spot in cards if isinstance(spot, tuple) and spot[0] == name), default=0
        )
        position = position.with_pile(name, Pile(tuple(cards.get((name, at)) for at in range(height))))
    return position


@lru_cache(maxsize=256)
def spots_under(spot: Spot) -> tuple[Spot, ...]:
    """Those that cannot be emptied while this one is held."""
    if isinstance(spot, int):
        return tuple(deep for deep in range(spot) if lies_under(deep, spot))
    return tuple((spot[0], at) for at in range(spot[1]))


def with_spots_under(spots: Iterable[Spot]) -> set[Spot]:
    return {each for spot in spots for each in (spot, *spots_under(spot))}


def place_of(spot: Spot) -> Place:
    return spot if isinstance(spot, int) else spot[0]


def talon(position: Position) -> list[Card | None]:
    """The cards listed in the stock and the wastes."""
    return [*position.stock, *(card for name in wastes(position.rules) for card in position.pile(name).cards)]


def room(position: Position) -> int:
    """How many more cards the uncounted piles can hold between them."""
    rules = position.rules
    unaccounted = 52 * rules.packs - len(position.cards_in_play()) - len(position.discards)
    return max(0, min(unaccounted, rules.stock_size - len(talon(position))))


def with_each_card(position: Position, change: Callable[[Card], Card | None]) -> Position:
    """The position with every known card changed, or made unknown."""

    def changed(cards: tuple[Card | None, ...]) -> tuple[Card | None, ...]:
        return tuple([card and change(card) for card in cards])

    return replace(
        position,
        pyramid=tuple(
            (change(card) or UNKNOWN) if isinstance(card, Card) else card for card in position.pyramid
        ),
        stock=changed(position.stock),
        waste=changed(position.waste),
        discards=tuple(filter(None, changed(position.discards))),
        side_piles=tuple(Pile(changed(pile.cards), pile.counted) for pile in position.side_piles),
    )
