"""How each card has been read, how far that can be trusted, and what the player has said of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import TypeAlias

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow import spots
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.follow.view import Glimpse, TableView
from pyramid_core.patience.piles import PileName
from pyramid_core.patience.position import Position


class Trust(IntEnum):
    DOUBTED = 0
    RANK = 1
    SURE = 2
    TOLD = 3
    """The player's word, which no look outweighs."""


class CardReading(Card):
    """One physical card, as it is read for now.

    It is equal to the plain card, so the rules move it about like any other. Its serial number says which
    card is meant when a later look, or the player, reads it differently.
    """

    serial: int
    trust: Trust

    @staticmethod
    def of(card: Card, serial: int, trust: Trust) -> "CardReading":
        reading = CardReading(card.rank, card.suit)
        reading.serial, reading.trust = serial, trust
        return reading


def trust_in(card: Card) -> Trust:
    return card.trust if isinstance(card, CardReading) else Trust.SURE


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


def admitted(position: Position, readings: tuple[Card, ...], serial: int, trust: Trust) -> CardReading:
    """A card that is new to the position. One for which the pack has no room is doubted, however clear."""
    card = fitting(position, readings[: 1 if trust >= Trust.SURE else None]) or Card(readings[0].rank)
    if rank_counts(known_cards(position))[card.rank] >= 4 * position.rules.packs:
        trust = Trust.DOUBTED
    return CardReading.of(card, serial, trust if card == readings[0] else min(trust, Trust.RANK))


def is_same_card(card: Card, reading: CardReading) -> bool:
    return isinstance(card, CardReading) and card.serial == reading.serial


def with_reading(position: Position, reading: CardReading) -> Position:
    return spots.with_each_card(position, lambda card: reading if is_same_card(card, reading) else card)


def without(position: Position, reading: CardReading) -> Position:
    """With this card unknown."""
    return spots.with_each_card(position, lambda card: None if is_same_card(card, reading) else card)


# Votes


Votes: TypeAlias = Mapping[Card, float]

# In votes, set on staged films. Old looks fade, since a card is read best once it is uncovered.
_WEIGHT = {Trust.DOUBTED: 0.25, Trust.RANK: 1.0, Trust.SURE: 1.5, Trust.TOLD: 1.5}
_ALTERNATIVE = 0.1
_FADE = 0.7
# Doubtful looks alone can never add up to this (0.25 / (1 - 0.7) = 0.83): they all share one smudge.
_ENOUGH = 0.85
_LEAD = 3  # times the votes of any rival


@dataclass(frozen=True)
class Evidence:
    votes: Mapping[int, Votes] = field(default_factory=dict)
    """By serial number."""
    next_serial: int = 0

    def with_look(self, card: CardReading, glimpse: Glimpse) -> "Evidence":
        votes = dict(self.votes.get(card.serial, {}))
        if not glimpse.cards or (glimpse.remembered and votes):
            return self
        if not votes and card.serial < self.next_serial:  # it was typed, or settled by the rules
            votes[plain(card)] = _WEIGHT[card.trust]
        trust = trust_of(glimpse)
        if trust or not card.trust:  # a poor look takes nothing away from a good one
            votes = {each: weight * _FADE for each, weight in votes.items()}
        elif glimpse.rank != card.rank:
            return self
        votes[glimpse.cards[0]] = votes.get(glimpse.cards[0], 0) + _WEIGHT[trust]
        for rank in glimpse.ranks[1:] if not card.trust else ():
            other = next(each for each in glimpse.cards if each.rank == rank)
            votes[other] = votes.get(other, 0) + _ALTERNATIVE
        kept = {each: round(min(weight, 5), 2) for each, weight in votes.items() if weight >= 0.02}
        return replace(self, votes={**self.votes, card.serial: kept})

    def without(self, card: CardReading) -> "Evidence":
        return replace(
            self, votes={serial: votes for serial, votes in self.votes.items() if serial != card.serial}
        )

    def candidates(self, card: CardReading) -> list[Card]:
        """The likeliest card of each rank that has a vote, likeliest first."""
        votes = self.votes.get(card.serial) or {plain(card): 1}
        cards = sorted(votes, key=lambda each: (each.suit is None, -votes[each]))
        return [next(each for each in cards if each.rank == rank) for rank, _ in _by_rank(votes)]

    def trust(self, card: CardReading) -> Trust:
        """In the first of the candidates."""
        if not (votes := self.votes.get(card.serial)):
            return card.trust
        (_, lead), *rivals = _by_rank(votes)
        if lead < max(_ENOUGH, _LEAD * rivals[0][1] if rivals else 0):
            return Trust.DOUBTED
        best = votes[self.candidates(card)[0]]
        return Trust.SURE if best >= max(_WEIGHT[Trust.SURE], _LEAD * (lead - best)) else Trust.RANK

    def supports(self, card: CardReading, rank: int) -> bool:
        return any(each.rank == rank for each in self.candidates(card)[:3])


def _by_rank(votes: Votes) -> list[tuple[int, float]]:
    totals: defaultdict[int, float] = defaultdict(float)
    for card, weight in votes.items():
        totals[card.rank] += weight
    return sorted(totals.items(), key=lambda total: -total[1])


# The player's word. A camera that erred once is likely to do so again.


@dataclass(frozen=True)
class Overrides:
    """What the player has said that the trust in a card cannot hold."""

    empty: frozenset[Spot] = frozenset()
    """Spots where the camera saw a card that is not there."""
    missed: frozenset[Spot] = frozenset()
    """Spots whose card the camera has not been able to see."""
    misread: tuple[tuple[Card, Card | None], ...] = ()
    """What the top of a pile was read as, and what it was."""
    displaced: tuple[tuple[int, CardReading], ...] = ()
    """A told card's serial number, and another card as it was read before that one cast doubt on it."""

    def seeing(self, view: TableView) -> "Overrides":
        """Once the camera has seen a missed card, it can be trusted to see it go."""
        seen = {spot for spot in self.missed if (glimpse := view.at(spot)) and glimpse.cards}
        return replace(self, missed=self.missed - seen) if seen else self

    def applied_to(self, view: TableView, position: Position) -> TableView:
        held = spots.dealt_cards(position)
        for spot in self.empty:
            view = view.with_spot(spot, None)
        for spot in self.missed & held.keys():
            if not view.at(spot) and not view.stock_is_gone and all(map(view.at, spots.spots_under(spot))):
                view = view.with_spot(spot, Glimpse(changed=True))  # it may go with a partner, but not alone
        for name, top in view.tops(spots.face_up_talon(position.rules)):
            for wrong, right in self.misread:
                if top.cards and top.cards[0].could_be(wrong):
                    view = view.with_top(name, _reconsidered(top, right, position, name))
        return view


def _reconsidered(top: Glimpse, right: Card | None, position: Position, name: PileName) -> Glimpse | None:
    pile = position.pile(name)
    if right is None:
        return None if pile.is_empty else top
    if (right.suit and right in position.discards) or right.rank == top.rank:
        return top
    if (pile.top == right and not top.changed) or is_placed(position, top.cards[0]):
        return replace(top, cards=(plain(right),), sure=True, rank_sure=True)
    # It may be that card again, or the one that it was taken for.
    return replace(top, cards=(top.cards[0], plain(right)), sure=False, rank_sure=False)
