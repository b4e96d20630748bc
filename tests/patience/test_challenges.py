"""Challenges (P15) on whole deals. test_solver_agrees.py holds them to a plain search."""

import json
import pickle

import pytest

from pyramid_core import Card
from pyramid_core.patience import Game, numbered_deal, solve, solve_many
from pyramid_core.patience.points import points
from tests.patience.test_rules import small

WINNABLE, LOST = numbered_deal(30, "microsoft"), numbered_deal(11, "microsoft")


def played(position, moves):
    game = Game(position)
    for move in moves:
        game.play(str(move))
    return game


def test_the_most_points_take_every_card_and_the_apex_last():
    solution = solve(WINNABLE, "points")
    game = played(WINNABLE, solution.moves)
    assert solution.value == points(game.position) == 1290
    assert (solution.met, solution.wins, solution.winnable, solution.clearing) == (True, True, True, None)
    assert not game.position.cards_in_play()


def test_a_target_counts_what_was_earned_before_and_the_rest_of_a_best_line_stays_best():
    whole = solve(WINNABLE, "points", target=200)
    rest = solve(played(WINNABLE, whole.moves[:9]), "points", target=200)
    assert rest.value >= 200
    assert len(rest.moves) == len(whole.moves) - 9
    done = solve(played(WINNABLE, whole.moves), "points", target=200)
    assert (done.met, done.moves, done.winnable) == (True, (), solve(done.position).winnable)


def test_a_target_out_of_reach_gets_the_nearest_line_and_says_so():
    solution = solve(LOST, "points", target=1000)
    assert (bool(solution), solution.met, solution.winnable) == (False, False, False)
    assert solution.value == points(played(LOST, solution.moves).position) == solve(LOST, "points").value
    assert str(solution).startswith(
        f"The target of 1,000 is out of reach. The most is {solution.value} points, in"
    )


def test_where_winning_and_taking_more_cards_conflict_both_lines_are_given():
    """The seven can clear the pyramid, or go with the other six and so uncover the last ace."""
    game = small("6s -- -- -- -- --", "6h Qh", "Jc 7d 2c Ah 7c", "goal=pyramid")
    solution = solve(game, "cards", rank="A", target=4)
    assert (solution.met, solution.wins, solution.winnable, solution.clearing) == (True, False, True, None)
    assert str(solve(game, "cards", rank="A")) == (
        "The most is 4 aces, in 4 moves: draw 6h+7c draw Qh+Ah. "
        "To win the game instead, the most is 3 aces, in 1 move: 6s+7c."
    )


@pytest.mark.parametrize("rank", ["T", "10", "ten", 10, Card(10)])
def test_a_rank_can_be_written_in_any_way(rank):
    solution = solve(WINNABLE, "cards", rank=rank, target=2)
    assert solution.rank == 10
    assert sum(card.rank == 10 for move in solution.moves for card in move.cards) == solution.value == 2


def test_a_limit_gives_no_line_and_no_claim():
    solution = solve(WINNABLE, "points", memory_limit=5000)
    assert (solution.met, solution.moves, solution.value) == (None, (), 0)
    assert str(solution) == "Undecided: the memory limit ran out."


def test_challenges_stream_and_travel():
    solutions = list(solve_many([WINNABLE, LOST], "cards", rank="K", target=3))
    assert pickle.loads(pickle.dumps(solutions)) == solutions
    assert json.loads(json.dumps(solutions[0].to_json()))["value"] == 3
