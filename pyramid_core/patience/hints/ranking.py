"""Ranks the legal moves for one aim, a win or the score, by the search that suits the position."""

from collections.abc import Sequence
from typing import NamedTuple

from pyramid_core.patience.hints._hints import MoveEvaluator
from pyramid_core.patience.hints.policies import evaluator_for
from pyramid_core.patience.hints.race import Playouts, race
from pyramid_core.patience.hints.worlds import World
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position

# Budgets are in units of work, never in seconds, so that a hint does not depend on the machine or its load.
RACE_WORK = 1_500_000
"""Only a close choice uses much of it."""
PLAYOUT_WORK = 600_000
"""For playouts that do not stop early."""
EXACT_WORK = 100_000
KNOWN_STOCK_WORK = 1_500_000
OPEN_GAME_WORK = 50_000_000
"""For a game without a stock, whose hints are meant to be exact from the first move."""
STRONGEST_PRIOR = 3.0


class MoveValue(NamedTuple):
    move: Move
    points: float
    """The share of games won or, when playing for the score, minus the mean number of cards left."""
    gap: float = 0
    """How many more points the best move had in the same games."""
    error: float = 0
    """The standard error of the gap."""
    games: int = 0
    """How many playouts these rest on; none if they were worked out."""
    is_sure: bool = False
    """It takes no search to know that no move is better."""
    can_wait: bool = False
    """It will still be legal after a turn, and frees nothing that is wanted before then."""


class Ranking(NamedTuple):
    values: list[MoveValue]
    """Best first."""
    for_score: bool
    is_exact: bool


def rank(
    view: Position,
    worlds: list[World],
    *,
    for_score: bool,
    seed: int,
    effort: float,
    focus: Move | None = None,
) -> Ranking | None:
    """None if the aim is a win and every move loses in every world.

    A move in `focus` is measured against the best more closely, which never changes which is best.
    """
    moves = view.legal_moves()
    evaluator = evaluator_for(view, worlds, moves, for_score, seed)
    work = _work_for_exact(view, worlds, for_score)
    if work and (points := evaluator.exactly(int(work * effort))):
        top = max(points)
        values = [
            MoveValue(move, each, round(top - each, 12)) for move, each in zip(moves, points, strict=True)
        ]
        # The sort is stable, and removals come before a turn: a tie never goes round the stock for ever.
        values.sort(key=lambda value: value.gap)
        return Ranking(values, for_score, is_exact=True) if for_score or top else None
    ratings = dict(sorted(evaluator.ratings().items(), key=lambda item: -item[1]))
    if not ratings:
        return None
    playouts = Playouts(evaluator)
    has_luck = any(len(world.hidden) > 1 for world in worlds)
    if has_luck:
        pairs = [index for index in ratings if moves[index].cards and not can_look_first(view)]
        may_cycle = view.passes_left is None and all(view.stock) and view.stock_counted
        priors = _contenders(view, evaluator, moves, ratings)
        best = race(playouts, list(ratings), priors, pairs, int(RACE_WORK * effort), may_cycle=may_cycle)
    else:
        best = _once_each(view, playouts, moves, list(ratings), len(worlds), int(PLAYOUT_WORK * effort))
    values = [_value(evaluator, playouts, moves, index, best) for index in range(len(moves))]
    if has_luck and focus and (index := moves.index(focus)) in ratings and index != best:
        duel = Playouts(evaluator)  # fresh games, since those that chose the best flatter it
        duel.play([best, index], int(PLAYOUT_WORK * effort), most=PLAYOUT_WORK)
        values[index] = _value(evaluator, duel, moves, index, best)
    values.sort(key=lambda value: (value.move != moves[best], not value.games, _shortfall(value, for_score)))
    return Ranking(values, for_score, is_exact=False)


def can_look_first(view: Position) -> bool:
    """Whether going right round an unseen stock brings this very position back, at no cost."""
    rules = view.rules
    is_free = rules.passes is None and rules.wastes == 1 and not rules.must_play
    is_counted = view.stock_counted and view.waste_counted
    return is_free and is_counted and None in view.stock and len(view.waste) % rules.draw == 0


def points_beside(best: MoveValue, value: MoveValue, for_score: bool) -> float:
    """A move's points as if it had played all of the best move's games, and never more than the best's."""
    shortfall = max(_shortfall(value, for_score), 0)
    return best.points - shortfall if for_score else best.points * (1 - shortfall)


def _shortfall(value: MoveValue, for_score: bool) -> float:
    """In cards of the score, or else as a share of the best move's wins."""
    if for_score:
        return value.gap
    if not value.games and not value.points:
        return 1
    return value.gap / (value.points + value.gap) if value.points + value.gap else 0


def _value(
    evaluator: MoveEvaluator, playouts: Playouts, moves: Sequence[Move], index: int, best: int
) -> MoveValue:
    if not (games := playouts.games[index]):
        return MoveValue(moves[index], 0)
    points, gap = playouts.totals[index] / games, playouts.leads[best, index] / games
    error = playouts.error(best, index) / games
    return MoveValue(
        moves[index], points, gap, error, games, evaluator.is_sure(index), evaluator.can_wait(index)
    )


def _work_for_exact(view: Position, worlds: list[World], for_score: bool) -> int:
    """Nothing, for an estimate or if so many cards are unseen that the search would hardly ever finish."""
    if len(worlds) > 1:
        return 0
    if not (unseen := len(worlds[0].hidden)):
        return KNOWN_STOCK_WORK if view.rules.stock_size else OPEN_GAME_WORK
    most = (2 if for_score else 3) if view.passes_left != 0 else 7 if for_score else 11
    return EXACT_WORK if unseen <= most else 0


def _contenders(
    view: Position, evaluator: MoveEvaluator, moves: list[Move], ratings: dict[int, float]
) -> dict[int, float]:
    """The moves that may be best, each with the policy's opinion of it."""
    if sure := [index for index in ratings if evaluator.is_sure(index)]:
        return {min(sure): 0}
    if can_look_first(view):
        return {len(moves) - 1: 0}
    kept = {
        index: rating
        for index, rating in ratings.items()
        if not (evaluator.can_wait(index) or _may_be_early(view, moves[index]))
    } or ratings
    top = max(kept.values())
    return {index: max(rating - top, -STRONGEST_PRIOR) for index, rating in kept.items()}


def _once_each(
    view: Position, playouts: Playouts, moves: list[Move], rated: list[int], worlds: int, work: int
) -> int:
    """With nothing face down, a second playout of a world would only repeat the first."""
    playouts.play(rated, 4 * work, most=worlds, solver_nodes=max(1, 2 * work // (worlds * len(rated))))
    return max(
        rated,
        key=lambda index: (
            playouts.totals[index],
            bool(moves[index].cards),
            not _may_be_early(view, moves[index]),
        ),
    )


def _may_be_early(view: Position, move: Move) -> bool:
    """An uncounted stock allows both a draw and a redeal. The hint is to draw, if there is anything to."""
    return move.kind == "redeal" and not view.stock_counted
