"""Every pruning rule is held to a search that has none."""

import random

import pytest

from pyramid_core import Card
from pyramid_core.patience import Game, Position, Rules, solve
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


def late_in_double(rng, house):
    """A few cards that still reach down to the ninth row, which is where the relaxed graph is used."""
    cells = {(row, 0) for row in range(9)} | {(row, 1) for row in range(1, rng.randint(1, 6))}
    size = len(cells) + rng.randint(7, 12)
    lows = rng.sample([rank for rank in rng.sample(range(1, 7), 3) for _ in range(8)], size // 2)
    cards = [Card(rank) for low in lows for rank in (low, 13 - low)] + [Card(13)] * (size % 2)
    rng.shuffle(cards)
    pyramid = tuple(cards.pop() if (row, at) in cells else None for row in range(9) for at in range(row + 1))
    drawn = rng.choice([0, 1, 3])
    rules = Rules.parse(f"double,{house}")
    return Position(rules, pyramid, tuple(cards[drawn:]), tuple(cards[:drawn]), fresh=drawn == 3).check()


@pytest.mark.parametrize("house", ["", "waste_pairing", "face_up_stock", "cover_pair"])
def test_nine_rows_agree_too(house):
    rng = random.Random(house)
    positions = [late_in_double(rng, house) for _ in range(150)]
    verdicts = [plain_search(position)[0] is not None for position in positions]
    assert [solve(position).winnable for position in positions] == verdicts
    assert 5 < sum(verdicts) < 145
