"""The share of the pot to expect, from what a player can see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import fsum, inf

from pyramid_core.errors import InputError, require
from pyramid_core.poker.play.view import FaceUp, View
from pyramid_core.poker.ranking.pack import code_of, unseen_codes
from pyramid_core.poker.ranking.pyramid import ROW_OF_PLACE, ROWS
from pyramid_core.poker.strategy._engine import EquitySampler, Situation
from pyramid_core.poker.strategy.situation import situation_of
from pyramid_core.poker.strategy.stored import layout_policy

MILLISECOND = 1_000_000  # in the sampler's count of work, on a laptop
ROUGHLY = 0.02  # an error that will do for choosing

_USUAL_ERROR, _FINEST_ERROR = 0.005, 0.0005
# Both leave room under 50 ms. The work of reading varies more, with the size of the table.
_WORK_ON_CARDS, _WORK_ON_READING = 28 * MILLISECOND, 18 * MILLISECOND

# Neighbouring steps of the walk are alike, so the error comes from the means of long batches of them.
# Batches are merged in pairs as the walk goes on, so that a slow walk gets longer ones.
BATCHES = 24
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


def equity(view: View, *, error: float | None = None, seed: int = 0) -> Equity:
    """The share of the pot to expect. A view from `View.of` has the opponents' flips and bets read into it.

    It is worked out until it is good to within `error`. With none given it aims at half a point, but stops
    after a moment's work, and then states the larger error that is left.
    """
    require(view, View, "view")
    sampler = sampler_for(view, situation_of(view) if view.seats else None, seed)
    if error is not None:
        return estimate(sampler, error)
    return estimate(sampler, _USUAL_ERROR, _WORK_ON_READING if view.seats else _WORK_ON_CARDS)


def apparent_equity(view: View, flipped: Collection[int], *, error: float) -> Equity:
    """What an onlooker would expect from the cards alone, if these of the player's places were face up."""
    showing = tuple(card if place in flipped else None for place, card in enumerate(view.pyramid.cards))
    return estimate(_sampler(view, dict(enumerate((showing, *view.opponents))), (), None, seed=0), error)


def sampler_for(view: View, situation: Situation | None, seed: int = 0) -> EquitySampler:
    """A walk over the hidden cards. With no situation, it goes by the cards alone."""
    if situation is None:
        return _sampler(view, dict(enumerate((view.pyramid.cards, *view.opponents))), view.burnt, None, seed)
    seats = sorted(enumerate(view.seats), key=lambda each: (each[1].name != view.name, each[1].folded))
    known = {number: view.pyramid.cards if seat.name == view.name else seat.face_up for number, seat in seats}
    return _sampler(view, known, view.burnt, situation, seed)


def estimate(sampler: EquitySampler, error: float, most_work: float = inf) -> Equity:
    if not error >= _FINEST_ERROR:
        raise InputError(f"the error must be at least {_FINEST_ERROR}")
    sampler.run(_WARM_UP)  # away from the arbitrary start
    affordable = (most_work - sampler.work) / BATCHES * _WARM_UP / max(sampler.work, 1)
    steps = max(_SHORTEST_BATCH, round(min(2 / error, affordable)))

    batches = [sampler.run(steps) for _ in range(BATCHES)]
    while (margin := margin_of([sum(batch) / 3 for batch in batches])) > error:
        if steps >= _LONGEST_BATCH or sampler.work >= most_work:
            break
        batches += [sampler.run(steps), sampler.run(steps)]
        if len(batches) == 2 * BATCHES:
            batches, steps = list(map(_merged, batches[::2], batches[1::2])), 2 * steps
    rows = list(zip(*batches, strict=True))
    return Equity(tuple(map(mean_of, rows)), tuple(map(margin_of, rows)), margin)


def mean_of(values: Sequence[float]) -> float:
    return fsum(values) / len(values)


def margin_of(means: Sequence[float]) -> float:
    """The error, at 95% confidence, of the mean of at least BATCHES means."""
    mean = mean_of(means)
    variance = sum((value - mean) ** 2 for value in means) / (len(means) - 1)
    return float(_NINETY_FIVE * (variance / len(means)) ** 0.5)


def _sampler(
    view: View, known: dict[int, FaceUp], burnt: FaceUp, situation: Situation | None, seed: int
) -> EquitySampler:
    """`known` is by seat: the player's own cards, then the opponents', then any folded players'."""
    unseen = unseen_codes([*burnt, *view.folded, *(card for places in known.values() for card in places)])
    hands = [
        (
            seat,
            [
                (code_of(card), ROWS.index(row))
                for card, row in zip(places, ROW_OF_PLACE, strict=True)
                if card
            ],
        )
        for seat, places in known.items()
    ]
    layouts = layout_policy(view.players, view.deal)
    return EquitySampler(layouts, hands, 1 + len(view.opponents), unseen, seed % 2**64, situation)


def _merged(first: Sequence[float], second: Sequence[float]) -> tuple[float, ...]:
    return tuple((a + b) / 2 for a, b in zip(first, second, strict=True))
