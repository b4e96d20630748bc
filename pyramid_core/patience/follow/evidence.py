"""Gathers what every look has said about each card."""

from collections import defaultdict
from math import inf

from pyramid_core.cards import Card
from pyramid_core.patience.follow.record import Origin
from pyramid_core.patience.follow.view import Glimpse

# Old looks fade, since a card is read best once it is uncovered, or after the camera has been aimed.
_FADE = 0.7
_SURE, _RANK_SURE, _UNSURE, _ALTERNATIVE = 1.5, 1.0, 0.25, 0.1


class Evidence:
    """Votes for each card. One with no votes on file (from a resumed game, or implied) is taken on trust."""

    def __init__(self) -> None:
        self._votes: dict[Origin, dict[Card, float]] = {}

    def add(self, origin: Origin, glimpse: Glimpse, trusted: Card | None = None) -> None:
        """Counts a look. `trusted` is what the card was held to be before anyone voted on it."""
        votes = self._votes.setdefault(origin, {trusted: _SURE} if trusted else {})
        if not glimpse.cards or (glimpse.remembered and votes):
            return
        for card in votes:
            votes[card] *= _FADE
        best = glimpse.cards[0]
        votes[best] = votes.get(best, 0) + (
            _SURE if glimpse.sure else _RANK_SURE if glimpse.rank_sure else _UNSURE
        )
        for rank in glimpse.ranks[1:]:
            votes[Card(rank)] = votes.get(Card(rank), 0) + _ALTERNATIVE

    def insist(self, origin: Origin, card: Card) -> None:
        """The player's word, which no look outweighs."""
        self._votes[origin] = {card: inf}

    def forget_from(self, first: Origin) -> None:
        self._votes = {origin: votes for origin, votes in self._votes.items() if origin < first}

    def readings(self, origin: Origin) -> list[Card]:
        """The cards of the leading rank, likeliest first."""
        votes, leader = self._votes.get(origin, {}), self._by_rank(origin)[:1]
        cards = [card for card in votes for rank, _ in leader if card.rank == rank]
        return sorted(cards, key=lambda card: (card.suit is None, -votes[card]))

    def candidates(self, origin: Origin) -> list[Card]:
        """The likeliest card of each rank that has a vote, likeliest first."""
        votes = self._votes.get(origin, {})
        cards = sorted(votes, key=lambda card: -votes[card])
        return [next(card for card in cards if card.rank == rank) for rank, _ in self._by_rank(origin)]

    def is_told(self, origin: Origin) -> bool:
        return inf in self._votes.get(origin, {}).values()

    def is_unread(self, origin: Origin) -> bool:
        return self._votes.get(origin) == {}

    def is_doubtful(self, origin: Origin, card: Card) -> bool:
        """Whether this could well be of another rank than `card`."""
        if origin not in self._votes:
            return False
        votes = dict(self._by_rank(origin))
        support = votes.pop(card.rank, 0)
        return support < max(0.8 * _RANK_SURE, 3 * max(votes.values(), default=0))

    def supports(self, origin: Origin, rank: int) -> bool:
        return self.is_unread(origin) or rank in dict(self._by_rank(origin)[:3])

    def _by_rank(self, origin: Origin) -> list[tuple[int, float]]:
        totals: defaultdict[int, float] = defaultdict(float)
        for card, weight in self._votes.get(origin, {}).items():
            totals[card.rank] += weight
        return sorted(totals.items(), key=lambda total: -total[1])
