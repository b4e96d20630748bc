"""Shares a budget of playouts among the moves, dropping each once it is clearly behind.

All moves are played out against the same guesses at the stock, so only the games in which they differ count
towards telling them apart.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from pyramid_core.patience.hints._evaluator import MoveEvaluator

ROUNDS = 10
FEWEST_ROUNDS = 2
"""Even a move that has no rival is played out this long, to learn its prospects."""
CONFIDENCE = 2.0
"""A move is dropped when it is this many standard errors behind."""
TOLERANCE = 0.005
"""Moves whose points differ by less than this share of the leader's are not worth telling apart."""
PRIOR_GAMES = 2.0
"""A rating of 1 from the policy counts as much as this many games that went better."""
ENOUGH_POINTS = 60
"""Two moves are taken to be equal once they have won this many games, all of them together."""
MOST_GUESSES = 2000


class Result(NamedTuple):
    best: int
    totals: Counter[int]
    guesses: Counter[int]


def race(
    evaluator: MoveEvaluator,
    moves: Sequence[int],
    priors: Mapping[int, float],
    welcome: Sequence[int],
    work: int,
) -> Result:
    """Plays out all `moves`, and chooses among those with `priors`.

    A `welcome` move is chosen instead of one that is not, if the two never once came out differently.
    """
    running, leader = list(moves), next(iter(priors))
    totals, guesses = Counter[int](), Counter[int]()
    squared_gaps = Counter[tuple[int, int]]()

    def standing(move: int) -> float:
        return totals[move] + PRIOR_GAMES * priors[move]

    def may_catch_up(move: int) -> bool:
        lead = standing(leader) - standing(move) + TOLERANCE * abs(totals[leader])
        return lead < CONFIDENCE * sqrt(squared_gaps[leader, move] + 1)

    def stands_in(move: int) -> bool:
        return move in welcome and leader not in welcome and not squared_gaps[leader, move]

    def is_open(move: int) -> bool:
        if stands_in(move):
            return abs(totals[leader]) < ENOUGH_POINTS
        return move != leader and move in priors and may_catch_up(move)

    for number in range(1, ROUNDS + 1):
        count, points, squares = evaluator.sample(running, work // ROUNDS, MOST_GUESSES)
        for move, total, row in zip(running, points, squares, strict=True):
            totals[move] += total
            guesses[move] += count
            squared_gaps.update({(move, other): square for other, square in zip(running, row, strict=True)})
        leader = max((move for move in priors if move in running), key=standing)
        running = [move for move in running if move == leader or stands_in(move) or is_open(move)]
        if number >= FEWEST_ROUNDS and not any(map(is_open, running)):
            break
    if abs(totals[leader]) >= ENOUGH_POINTS:
        leader = next(filter(stands_in, running), leader)
    return Result(leader, totals, guesses)
