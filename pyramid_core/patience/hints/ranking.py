"""Ranks the legal moves for one aim, a win or the score, by the search that suits the position."""

from math import sqrt
from typing import NamedTuple

from pyramid_core.patience.hints._evaluator import MoveEvaluator
from pyramid_core.patience.hints.policies import policy_for, weights_of
from pyramid_core.patience.hints.race import CONFIDENCE, race
from pyramid_core.patience.hints.worlds import World, worlds_for
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position

# Budgets are in units of work, never in seconds, so that a hint does not depend on the machine or its load.
RACE_WORK = 600_000
EXACT_WORK = 100_000
KNOWN_STOCK_WORK = 1_500_000
COMPARISON_EFFORT = 4
STRONGEST_PRIOR = 3.0


class MoveValue(NamedTuple):
    move: Move
    points: float
    """The share of games won or, when playing for the score, minus the mean number of cards left."""
    guesses: int = 0
    """How many games that rests on; none if it was worked out."""


class Ranking(NamedTuple):
    values: list[MoveValue]
    is_exact: bool


class Comparison(NamedTuple):
    move: Move
    better: float
    played: float
    is_clear: bool
    """The difference is more than the luck of the sample."""


def rank(view: Position, worlds: list[World], *, for_score: bool, seed: int, effort: float) -> Ranking | None:
    """The moves, best first; None if the aim is a win and every move loses in every world."""
    moves = view.legal_moves()
    evaluator = MoveEvaluator(worlds, moves, weights_of(policy_for(view, for_score)), for_score, seed)
    work = _work_for_exact(view, for_score) if len(worlds) == 1 else 0
    if work and (points := evaluator.exactly(int(work * effort))):
        # The sort is stable, and removals come before a turn: a tie never goes round the stock for ever.
        ranked = sorted(map(MoveValue, moves, points), key=lambda value: -round(value.points, 12))
        return Ranking(ranked, is_exact=True) if for_score or ranked[0].points else None
    ratings = {
        index: rating for index in range(len(moves)) if (rating := evaluator.rating(index)) is not None
    }
    priors = _contenders(view, evaluator, moves, ratings)
    if not priors:
        return None
    # Nobody likes to leave a pair lying, so one is taken wherever waiting seems to gain nothing.
    pairs = [index for index in ratings if moves[index].cards]
    best, totals, guesses = race(evaluator, list(ratings), priors, pairs, int(RACE_WORK * effort))
    means = [totals[index] / max(guesses[index], 1) for index in range(len(moves))]
    order = sorted(range(len(moves)), key=lambda index: (index != best, index not in ratings, -means[index]))
    # A move that was dropped early may have had a lucky run. It is never shown above the one that beat it.
    return Ranking(
        [MoveValue(moves[i], min(means[i], means[best]), guesses[i]) for i in order], is_exact=False
    )


def compare(view: Position, played: Move, others: list[Move]) -> Comparison:
    """How often a move wins, beside the best of some others. The view must not be an estimate."""
    evaluator = MoveEvaluator(
        worlds_for(view, 0), [played, *others], weights_of(policy_for(view, False)), False, 0
    )
    work = _work_for_exact(view, for_score=False)
    if work and (points := evaluator.exactly(COMPARISON_EFFORT * work)):
        return Comparison(
            others[points[1:].index(max(points[1:]))], max(points[1:]), points[0], is_clear=True
        )
    guesses, wins, squares = evaluator.sample(range(len(others) + 1), COMPARISON_EFFORT * RACE_WORK, 10**6)
    best = wins.index(max(wins[1:]), 1)
    is_clear = abs(wins[best] - wins[0]) > CONFIDENCE * sqrt(squares[0][best])
    return Comparison(others[best - 1], wins[best] / guesses, wins[0] / guesses, is_clear)


def _work_for_exact(view: Position, for_score: bool) -> int:
    """Nothing, if so many cards are unseen that the exact search would hardly ever finish."""
    unseen = view.stock.count(None)
    if not unseen:
        return KNOWN_STOCK_WORK
    most = (2 if for_score else 3) if view.passes_left != 0 else 7 if for_score else 11
    return EXACT_WORK if unseen <= most else 0


def _contenders(
    view: Position, evaluator: MoveEvaluator, moves: list[Move], ratings: dict[int, float]
) -> dict[int, float]:
    """The moves that may be best, each with the policy's opinion of it."""
    if sure := [index for index in ratings if evaluator.is_sure(index)]:
        return {sure[0]: 0}
    passed_over = {
        index for index, move in enumerate(moves) if move.kind == "redeal" and not view.stock_counted
    }
    if view.passes_left is None and view.is_known and any(moves[index].cards for index in ratings):
        passed_over.add(len(moves) - 1)  # or the hints might go round the stock for ever
    elif evaluator.pairs_can_wait():
        passed_over |= {index for index, move in enumerate(moves) if move.is_within_pyramid}
    kept = {index: rating for index, rating in ratings.items() if index not in passed_over} or ratings
    top = max(kept.values(), default=0)
    return {index: max(rating - top, -STRONGEST_PRIOR) for index, rating in kept.items()}
