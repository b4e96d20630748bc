"""The share of the pot to expect, from what a player can see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import fsum

from pyramid_core.errors import InputError, require
from pyramid_core.poker.play.view import FaceUp, View
from pyramid_core.poker.ranking.pack import code_of, unseen_codes
from pyramid_core.poker.ranking.pyramid import ROW_OF_PLACE, ROWS
from pyramid_core.poker.strategy._equity_mcmc import EquitySampler
from pyramid_core.poker.strategy.layout_policies import layout_policy

_FINEST_ERROR = 0.0005

# Neighbouring steps of the walk are alike, so the error comes from the means of long batches of them.
# Batches are merged in pairs as the walk goes on, so that a slow walk gets longer ones.
_BATCHES = 24
_NINETY_FIVE = 2.07  # standard errors, by Student's t for that many batches
_SHORTEST_BATCH = 100
_WARM_UP = 2000
_LONGEST_BATCH = 500_000  # past this the walk stops, and owns up to a larger error


@dataclass(frozen=True, slots=True)
class Equity:
    """What to expect at a showdown among those still in. Errors are at 95% confidence."""

    chances: tuple[float, ...]  # at the top, middle and bottom thirds
    errors: tuple[float, ...]
    error: float  # of `share`

    @property
    def share(self) -> float:
        return sum(self.chances) / 3


def equity(view: View, *, error: float = 0.005, seed: int = 0) -> Equity:
    """The share of the pot to expect, worked out until it is good to within `error`."""
    require(view, View, "view")
    return _estimate(view, view.pyramid.cards, view.burnt, error, seed)


def apparent_equity(view: View, flipped: Collection[int], *, error: float) -> Equity:
    """What an onlooker would expect for this player, if these of the player's places were face up."""
    showing = tuple(card if place in flipped else None for place, card in enumerate(view.pyramid.cards))
    return _estimate(view, showing, (), error, seed=0)


def _estimate(view: View, mine: FaceUp, burnt: FaceUp, error: float, seed: int) -> Equity:
    if not error >= _FINEST_ERROR:
        raise InputError(f"the error must be at least {_FINEST_ERROR}")
    pyramids = (mine, *view.opponents)
    unseen = unseen_codes([*burnt, *view.folded, *(card for places in pyramids for card in places)])
    hands = [
        [(code_of(card), ROWS.index(row)) for card, row in zip(places, ROW_OF_PLACE, strict=True) if card]
        for places in pyramids
    ]
    sampler = EquitySampler(layout_policy(view.players, view.deal), hands, unseen, seed % 2**64)
    steps = max(_SHORTEST_BATCH, round(2 / error))
    sampler.run(_WARM_UP)  # away from the arbitrary start

    batches = [sampler.run(steps) for _ in range(_BATCHES)]
    while (margin := _margin([sum(batch) / 3 for batch in batches])) > error and steps < _LONGEST_BATCH:
        batches += [sampler.run(steps), sampler.run(steps)]
        if len(batches) == 2 * _BATCHES:
            batches, steps = list(map(_merged, batches[::2], batches[1::2])), 2 * steps
    rows = list(zip(*batches, strict=True))
    return Equity(tuple(map(_mean, rows)), tuple(map(_margin, rows)), margin)


def _merged(first: Sequence[float], second: Sequence[float]) -> tuple[float, ...]:
    return tuple((a + b) / 2 for a, b in zip(first, second, strict=True))


def _mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values)


def _margin(means: Sequence[float]) -> float:
    mean = _mean(means)
    variance = sum((value - mean) ** 2 for value in means) / (len(means) - 1)
    return float(_NINETY_FIVE * (variance / len(means)) ** 0.5)
