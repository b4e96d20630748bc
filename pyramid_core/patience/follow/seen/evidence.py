"""Gathers what every look has said about each card."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from pyramid_core.cards import Card
from pyramid_core.patience.follow.seen.readings import Reading, Trust, plain, trust_of
from pyramid_core.patience.follow.seen.view import Glimpse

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

    def with_look(self, card: Reading, glimpse: Glimpse) -> "Evidence":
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

    def without(self, card: Reading) -> "Evidence":
        return replace(
            self, votes={serial: votes for serial, votes in self.votes.items() if serial != card.serial}
        )

    def candidates(self, card: Reading) -> list[Card]:
        """The likeliest card of each rank that has a vote, likeliest first."""
        votes = self.votes.get(card.serial) or {plain(card): 1}
        cards = sorted(votes, key=lambda each: (each.suit is None, -votes[each]))
        return [next(each for each in cards if each.rank == rank) for rank, _ in _by_rank(votes)]

    def trust(self, card: Reading) -> Trust:
        """In the first of the candidates."""
        if not (votes := self.votes.get(card.serial)):
            return card.trust
        (_, lead), *rivals = _by_rank(votes)
        if lead < max(_ENOUGH, _LEAD * rivals[0][1] if rivals else 0):
            return Trust.DOUBTED
        best = votes[self.candidates(card)[0]]
        return Trust.SURE if best >= max(_WEIGHT[Trust.SURE], _LEAD * (lead - best)) else Trust.RANK

    def supports(self, card: Reading, rank: int) -> bool:
        return any(each.rank == rank for each in self.candidates(card)[:3])


def _by_rank(votes: Votes) -> list[tuple[int, float]]:
    totals: defaultdict[int, float] = defaultdict(float)
    for card, weight in votes.items():
        totals[card.rank] += weight
    return sorted(totals.items(), key=lambda total: -total[1])
