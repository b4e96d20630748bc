"""Cards as they have been read, each with the trust that it has earned."""

from collections.abc import Iterable
from enum import IntEnum

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow.seen.spots import with_each_card
from pyramid_core.patience.follow.seen.view import Glimpse
from pyramid_core.patience.position import Position


class Trust(IntEnum):
    DOUBTED = 0
    RANK = 1
    SURE = 2
    TOLD = 3
    """The player's word, which no look outweighs."""


class Reading(Card):
    """One physical card, as it is read for now.

    It is equal to the plain card, so the rules move it about like any other. Its serial number says which
    card is meant when a later look, or the player, reads it differently.
    """

    serial: int
    trust: Trust

    @staticmethod
    def of(card: Card, serial: int, trust: Trust) -> "Reading":
        reading = Reading(card.rank, card.suit)
        reading.serial, reading.trust = serial, trust
        return reading


def trust_in(card: Card) -> Trust:
    return card.trust if isinstance(card, Reading) else Trust.SURE


def trust_of(glimpse: Glimpse) -> Trust:
    return Trust.SURE if glimpse.sure else Trust.RANK if glimpse.rank_sure else Trust.DOUBTED


def plain(card: Card) -> Card:
    return Card(card.rank, card.suit)


def certain(card: Card | None) -> Card | None:
    """As much of a card as can be relied on: all of it, its rank, or nothing."""
    if card is None or trust_in(card) is Trust.DOUBTED:
        return None
    return Card(card.rank) if trust_in(card) is Trust.RANK else plain(card)


def certain_rank(card: Card | None) -> int:
    """0 for a card that is unknown or doubted."""
    return card.rank if card and trust_in(card) is not Trust.DOUBTED else 0


def rank_counts(cards: Iterable[Card | None]) -> list[int]:
    """How many there are of each rank, with the unknown and the doubted counted at 0."""
    counts = [0] * (KING + 1)
    for card in cards:
        counts[certain_rank(card)] += 1
    return counts


def known_cards(position: Position) -> list[Card]:
    return [*filter(None, position.cards_in_play()), *position.discards]


def is_placed(position: Position, card: Card) -> bool:
    """Whether this very card is already taken to be somewhere, in every pack."""
    return card.suit is not None and known_cards(position).count(card) >= position.rules.packs


def fitting(position: Position, readings: Iterable[Card]) -> Card | None:
    """The first reading that the pack has room for, or its rank alone if only the suit is taken."""
    known, readings, packs = known_cards(position), tuple(readings), position.rules.packs
    if not readings or sum(card.rank == readings[0].rank for card in known) >= 4 * packs:
        return None
    free = (card for card in readings if card.rank == readings[0].rank and known.count(card) < packs)
    return next(free, Card(readings[0].rank))


def admitted(position: Position, readings: tuple[Card, ...], serial: int, trust: Trust) -> Reading:
    """A card that is new to the position. One for which the pack has no room is doubted, however clear."""
    card = fitting(position, readings[: 1 if trust >= Trust.SURE else None]) or Card(readings[0].rank)
    if rank_counts(known_cards(position))[card.rank] >= 4 * position.rules.packs:
        trust = Trust.DOUBTED
    return Reading.of(card, serial, trust if card == readings[0] else min(trust, Trust.RANK))


def is_same_card(card: Card, reading: Reading) -> bool:
    return isinstance(card, Reading) and card.serial == reading.serial


def with_reading(position: Position, reading: Reading) -> Position:
    return with_each_card(position, lambda card: reading if is_same_card(card, reading) else card)


def without(position: Position, reading: Reading) -> Position:
    """With this card unknown."""
    return with_each_card(position, lambda card: None if is_same_card(card, reading) else card)
