"""The share of the pot to expect, from what a player can see."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyramid_core.errors import InputError
from pyramid_core.poker._walk import Walk
from pyramid_core.poker.arrangement import NINETY_FIVE
from pyramid_core.poker.pack import code_of, unseen_codes
from pyramid_core.poker.strategies import strategy_for
from pyramid_core.poker.view import FaceUp, View

_ROW_OF_PLACE = (0, 1, 1, 2, 2, 2)
_FINEST_ERROR = 0.0005

# Neighbouring steps of the walk are alike, so the error comes from the means of long batches of them.
# Batches are merged in pairs as the walk goes on, so that a slow walk gets longer ones.
_BATCHES = 24
_FEWEST_STEPS_A_CARD, _MOST_STEPS_A_CARD = 20, 500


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
    return _estimate(
        view,
        view.pyramid.cards,
        unseen_codes([*_public(view), *view.pyramid.cards, *view.burnt]),
        error,
        seed,
    )


def apparent_equity(view: View, flipped: Sequence[int], *, error: float, seed: int) -> Equity:
    """What an onlooker would expect for this player, if these of the player's places were face up."""
    showing = tuple(card if place in flipped else None for place, card in enumerate(view.pyramid.cards))
    return _estimate(view, showing, unseen_codes([*_public(view), *showing]), error, seed)


def _public(view: View) -> FaceUp:
    return (*view.folded, *(card for opponent in view.opponents for card in opponent))


def _estimate(view: View, mine: FaceUp, unseen: bytes, error: float, seed: int) -> Equity:
    if not error >= _FINEST_ERROR:
        raise InputError(f"the error must be at least {_FINEST_ERROR}")
    hands = [
        [(code_of(card), row) for card, row in zip(places, _ROW_OF_PLACE, strict=True) if card]
        for places in (mine, *view.opponents)
    ]
    walk = Walk(strategy_for(view.players, view.deal), hands, unseen, seed % 2**64)
    steps = max(walk.hidden, 1) * max(_FEWEST_STEPS_A_CARD, min(round(0.3 / error), _MOST_STEPS_A_CARD))
    walk.run(steps)  # away from the arbitrary start

    batches = [walk.run(steps) for _ in range(_BATCHES)]
    while (margin := _margin([sum(batch) / 3 for batch in batches])) > error:
        batches += [walk.run(steps), walk.run(steps)]
        if len(batches) == 2 * _BATCHES:
            pairs = zip(batches[::2], batches[1::2], strict=True)
            batches, steps = (
                [tuple((a + b) / 2 for a, b in zip(*pair, strict=True)) for pair in pairs],
                2 * steps,
            )
    rows = list(zip(*batches, strict=True))
    return Equity(tuple(sum(row) / len(row) for row in rows), tuple(map(_margin, rows)), margin)


def _margin(means: Sequence[float]) -> float:
    mean = sum(means) / len(means)
    variance = sum((value - mean) ** 2 for value in means) / (len(means) - 1)
    return float(NINETY_FIVE * (variance / len(means)) ** 0.5)
