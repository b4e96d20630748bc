"""Solving in bulk: `solve_many` and `survey`."""

import itertools
import threading

import numpy as np
import pytest

from pyramid_core import InputError
from pyramid_core.patience import Game, Survey, numbered_deal, solve, solve_many, survey
from tests.patience.test_solver import ENDLESS

DEALS = [numbered_deal(number, "relaxed") for number in range(1, 201)]


def test_solutions_keep_the_order_of_games_positions_and_text():
    mixed = [form(deal) for form, deal in zip(itertools.cycle([Game, str, lambda deal: deal]), DEALS)]
    assert list(solve_many(mixed, workers=3)) == list(map(solve, DEALS))


def test_rules_apply_to_every_form_of_deal():
    solutions = solve_many([DEALS[0], Game(DEALS[0]), str(DEALS[0])], rules="microsoft")
    assert {str(solution.position.rules) for solution in solutions} == {"microsoft"}


def test_an_endless_supply_streams():
    numbers = itertools.count(1)
    assert len(list(itertools.islice(solve_many(map(numbered_deal, numbers), workers=2), 50))) == 50
    assert next(numbers) < 1000


def test_the_solutions_before_a_bad_deal_still_come():
    solutions = solve_many([*DEALS[:40], "Ks Ks", *DEALS])
    assert len(list(itertools.islice(solutions, 40))) == 40
    with pytest.raises(InputError, match="2 cards"):
        next(solutions)


def test_closing_the_stream_stops_its_searches():
    solutions = solve_many([DEALS[0], ENDLESS, ENDLESS], "shortest", time_limit=120, workers=2)
    next(solutions)
    solutions.close()
    for thread in threading.enumerate():
        if thread.name.startswith("solver"):
            thread.join(30)
            assert not thread.is_alive()


@pytest.mark.slow
def test_any_executor_will_do(executor):
    assert list(solve_many(DEALS, executor=executor, workers=2)) == list(map(solve, DEALS))
    far, near = survey("giza", 100, executor=executor, workers=2), survey("giza", 100)
    assert (far, far.results.tolist()) == (near, near.results.tolist())


def test_a_survey_counts_the_same_deals_as_solve():
    scores = [solve(numbered_deal(number, "tuts-tomb"), "score") for number in range(11, 61)]
    result = survey("tuts-tomb", 50, start=11)
    assert result.wins == sum(solution.winnable for solution in scores)
    assert result.mean_score == sum(solution.score for solution in scores) / 50


def test_the_interval_is_wilsons_and_lets_undecided_deals_go_either_way():
    some_won, all_undecided = np.zeros((2, 100), survey(deals=1).results.dtype)
    some_won["winnable"][:10], all_undecided["undecided"] = True, True
    assert Survey(DEALS[0].rules, some_won).interval == pytest.approx((0.0552, 0.1744), abs=1e-4)
    assert Survey(DEALS[0].rules, all_undecided).interval == pytest.approx((0, 1))


@pytest.mark.parametrize(
    "call",
    [lambda: solve_many(str(DEALS[0])), lambda: solve_many(DEALS, workers=0), lambda: survey(deals=0)],
)
def test_bad_arguments_are_refused_at_the_call(call):
    with pytest.raises(InputError):
        call()
