"""Every pruning rule is held to a search that has none."""

import os
import random
from itertools import product

import pytest

from pyramid_core import Card, patience
from pyramid_core.patience import Game, Position, Rules, solve, winning_moves
from pyramid_core.patience.solver.arrays import solve_decks
from pyramid_core.patience.solver.job import Job
from pyramid_core.patience.solver.reasons import why_lost
from tests.patience.plain_search import (
    BESIDE,
    EVERY_RULE_SET,
    STOCKS,
    plain_search,
    reachable,
    rule_sets,
    small_position,
    table_of,
)

SIZES = [(2, 6), (3, 4), (3, 7), (3, 9), (4, 5), (4, 8), (5, 7)]
SMALLEST = [(2, 4), (2, 5), (3, 4)]
ROUNDS = int(os.environ.get("PYRAMID_ROUNDS", 1))  # more than one also takes larger layouts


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


def assert_challenges_agree(position, rng):
    rules, tables = position.rules, list(reachable(position))
    winning = [(table, moves) for table, moves in tables if table.is_won(rules)]
    rank = rng.choice(table_of(position).ranks())

    def assert_best(solution, among, worth, target):
        most = max(worth(table) for table, _ in among)
        aim = most if target is None else min(target, most)
        game = Game(position)
        for move in solution.moves:
            assert game.play(str(move)) == move, position
        assert (solution.value, solution.wins) == (worth(table_of(game.position)), game.is_won), position
        assert solution.value >= aim, (position, target, rank)
        assert len(solution.moves) == min(moves for table, moves in among if worth(table) >= aim), position
        assert (solution.met, solution.winnable) == (target is None or target <= most, bool(winning)), (
            position
        )

    for asked, worth in [
        ({"objective": "points"}, lambda table: table.points(rules)),
        ({"objective": "cards", "rank": rank}, lambda table: table.cards_taken(rules, rank)),
    ]:
        values = sorted({worth(table) for table, _ in tables})
        for target in (None, rng.choice([*values, values[-1] + 1])):
            solution = solve(position, target=target, **asked)
            assert_best(solution, tables, worth, target)
            settled = solution.wins or (solution.met and target is not None)
            assert (solution.clearing is not None) == (bool(winning) and not settled), position
            if solution.clearing is not None:
                assert_best(solution.clearing, winning, worth, target)


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=str)
def test_the_solver_agrees_with_a_plain_search(rules):
    rng = random.Random(str(rules))
    for rows, pile in SIZES * ROUNDS:
        assert_agrees(small_position(rng, rules, rows, pile))


@pytest.mark.parametrize(
    ("stock", "beside"),
    [
        pytest.param(stock, beside, marks=[pytest.mark.slow] * bool(stock and beside))
        for stock, beside in product(STOCKS, BESIDE)
    ],
    ids=str,
)
def test_so_does_every_combination_of_piles_and_house_rules_for_every_objective(stock, beside):
    rng = random.Random(f"{stock} {beside}")
    for rules in list(rule_sets(stock, beside)) * ROUNDS:
        rows, pile = rng.choice(SIZES if ROUNDS > 1 else SMALLEST)
        position = small_position(rng, rules, rows, pile - 2 * bool(beside), keep_rows=True)
        assert_agrees(position)
        assert_challenges_agree(position, rng)


@pytest.mark.parametrize("passes", [1, 2, 3, "unlimited"])
@pytest.mark.parametrize("house", ["", "cover_pair", "waste_pairing"])
def test_so_does_the_shortest_win_with_a_face_up_stock(passes, house):
    rng, rules = random.Random(f"{passes} {house}"), Rules.parse(f"microsoft,passes={passes},{house}")
    for rows, pile in SIZES * 3 * ROUNDS:
        assert_agrees(small_position(rng, rules, rows, pile))


@pytest.mark.parametrize("house", ["", "cover_pair", "goal=pyramid", "goal=pyramid,cover_pair"])
def test_so_does_a_game_with_no_stock(house):
    rng = random.Random(house)
    for _ in range(10 * ROUNDS):
        position = small_position(rng, Rules.parse(f"giza,{house}"), rng.randint(2, 3), 0, keep_rows=True)
        assert_agrees(position)


def test_the_moves_that_keep_the_win_are_those_after_which_a_plain_search_wins():
    rng = random.Random(1)
    family = [rules for stock in STOCKS for beside in BESIDE for rules in rule_sets(stock, beside)]
    mixed = 0
    for rules in rng.choices(family, k=60 * ROUNDS) + rng.choices(EVERY_RULE_SET, k=60 * ROUNDS):
        position = small_position(rng, rules, 3, 4)
        wins = {move: plain_search(position.apply(move))[0] is not None for move in position.legal_moves()}
        assert winning_moves(position) == wins, position
        mixed += len(set(wins.values())) > 1
    assert mixed > 5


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
@pytest.mark.slow
def test_nine_rows_agree_too(house):
    rng = random.Random(house)
    positions = [late_in_double(rng, house) for _ in range(150)]
    verdicts = [plain_search(position)[0] is not None for position in positions]
    assert [solve(position).winnable for position in positions] == verdicts
    assert 5 < sum(verdicts) < 145


@pytest.mark.parametrize(
    ("rules", "objective", "deals"),
    [
        ("standard", "win", 400),
        ("tuts-tomb", "score", 100),
        ("microsoft", "shortest", 8),
        ("double", "win", 4),
        ("reserve", "win", 20),
        ("king-tut", "win", 30),
        ("giza", "win", 30),
        ("apophis", "win", 30),
    ],
)
def test_the_vector_build_takes_the_very_steps_of_the_plain_one(rules, objective, deals):
    decks = patience.numbered_decks(range(1, deals + 1), rules).tobytes()
    fast, plain = (
        solve_decks(Job(objective, plain=is_plain), Rules.parse(rules), decks) for is_plain in (False, True)
    )
    assert fast.tolist() == plain.tolist()
