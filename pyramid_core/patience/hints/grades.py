"""Turns what the search found into each move's grade and prospects."""

from dataclasses import dataclass
from math import exp
from typing import Literal, TypeAlias

from pyramid_core.patience.hints.losses import plain_loss
from pyramid_core.patience.hints.race import CONFIDENCE
from pyramid_core.patience.hints.ranking import MoveValue, Ranking, points_beside
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import PRESETS

Grade: TypeAlias = Literal["best", "same", "close", "worse", "mistake", "loses"]
"""Beside the hint's move: it is that move; it is proved as good; the playouts cannot tell them apart; it is
clearly worse; it is worse by more than is forgiven; it is proved to lose a game that may yet be won."""

FORGIVEN_SHARE = 0.1
"""Of the chance of winning."""
FORGIVEN_CARDS = 0.5
"""Of the expected score."""
EDGES = {
    PRESETS["standard"]: 0.5,
    PRESETS["relaxed-pairing"]: 0.5,
    PRESETS["relaxed"]: 2.0,
    PRESETS["microsoft"]: 1.3,
}
"""The hints play better than their playouts, by a factor on the odds that shrinks with the stock. This is its
logarithm with the whole stock unseen, where `python -m tests.benchmarks.hints` has fitted it."""


@dataclass(frozen=True, slots=True)
class RankedMove:
    """A legal move, and what comes of playing it and then following the hints."""

    move: Move
    chance: float | None = None
    """Of winning. None where it has not been calibrated, and when playing for the score."""
    expected_score: float | None = None
    """None unless playing for the score."""
    grade: Grade = "best"


def options_of(view: Position, ranking: Ranking, is_estimate: bool) -> list[RankedMove]:
    best = ranking.values[0]
    points = [
        value.points if ranking.is_exact else points_beside(best, value, ranking.for_score)
        for value in ranking.values
    ]
    options, chances = [], _chances(view, ranking, points, is_estimate)
    for value, each, chance in zip(ranking.values, points, chances, strict=True):
        grade = _grade(view, ranking, value, is_estimate)
        score = view.rules.places + each if ranking.for_score else None
        options.append(RankedMove(value.move, 0.0 if chance and grade == "loses" else chance, score, grade))
    return sorted(options, key=lambda option: option.grade == "loses")


def _chances(view: Position, ranking: Ranking, shares: list[float], is_estimate: bool) -> list[float | None]:
    if ranking.is_exact and not ranking.for_score:
        return [*shares]
    if ranking.for_score or is_estimate or view.is_known or view.rules not in EDGES:
        return [None] * len(shares)
    games = ranking.values[0].games
    return [calibrated(view, share, games) for share in shares]


def _grade(view: Position, ranking: Ranking, value: MoveValue, is_estimate: bool) -> Grade:
    if value is ranking.values[0]:
        return "best"
    if not (ranking.for_score or value.points):
        # A loss in every world that was sampled is no proof.
        if not (value.games or is_estimate) or plain_loss(view.apply(value.move)):
            return "loses"
        if not value.games:
            return "mistake" if ranking.values[0].points else "close"
    if (ranking.is_exact and not value.gap) or (
        value.is_sure and ranking.values[0].is_sure and not is_estimate
    ):
        return "same"
    if value.gap <= CONFIDENCE * value.error:
        return "close"
    forgiven = FORGIVEN_CARDS if ranking.for_score else FORGIVEN_SHARE * (value.points + value.gap)
    return "mistake" if value.gap > forgiven else "worse"


def calibrated(view: Position, share_won: float, games: int) -> float:
    """Turns the share of playouts won into the chance of winning by following the hints.

    The rules must be among EDGES.
    """
    # Half a game either way: no run of luck in a sample makes a result certain.
    odds = (share_won * games + 0.5) / ((1 - share_won) * games + 0.5)
    odds *= exp(EDGES[view.rules] * unseen_share(view))
    return odds / (1 + odds)


def unseen_share(view: Position) -> float:
    """How much of the stock has still to be seen."""
    return view.stock.count(None) / max(view.rules.stock_size, 1)
