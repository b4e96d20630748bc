"""Every pruning rule is held to a search that has none."""

import random

import pytest

from pyramid_core.patience import Game, solve
from pyramid_core.patience.solver.reasons import why_lost
from tests.patience.plain_search import EVERY_RULE_SET, plain_search, small_position

SIZES = [(2, 6), (3, 4), (3, 7), (3, 9), (4, 5), (4, 8), (5, 7)]


def assert_agrees(position):
    shortest, best = plain_search(position)
    for objective in ("win", "shortest", "score"):
        solution, game = solve(position, objective), Game(position)
        for move in solution.moves:
            assert game.play(str(move)) == move, (objective, position)
        assert solution.winnable == game.is_won == (shortest is not None), (objective, position)
        assert solution.score == game.score, (objective, position)
        if objective == "shortest":
            assert len(solution.moves) == (shortest or 0), position
        if objective == "score":
            assert solution.score == best, position
    if shortest is not None:
        assert why_lost(position) is None, position
        assert why_lost(position.view()) is None, position


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=str)
def test_the_solver_agrees_with_a_plain_search(rules):
    rng = random.Random(str(rules))
    for rows, pile in SIZES:
        assert_agrees(small_position(rng, rules, rows, pile))
