"""The coach's grades, and deals by their difficulty."""

import pytest

from pyramid_core import InputError
from pyramid_core.patience import (
    DIFFICULTIES,
    Game,
    coach,
    difficulty,
    graded_deal,
    hint,
    numbered_deal,
    solve,
)
from pyramid_core.patience.analysis.difficulty import share_won
from tests.patience.test_review import played_by_the_book
from tests.patience.test_rules import small

QUICK = 0.03


def test_a_blunder_is_graded_and_the_chance_falls_there():
    game = small("6s Kh Kc 6d 7c Kd", waste="7h")
    game.play("6d+7h")
    first, *rest = coach(played_by_the_book(game))
    assert (first.chance, first.choice.grade) == (1, "loses")
    assert [moment.chance for moment in rest] == [0] * len(game.moves)


def test_following_the_hints_is_always_best_and_forced_moves_get_no_grade():
    game = Game(numbered_deal(30))
    while not game.is_over:
        game.play(hint(game, effort=QUICK).move)
    moments = coach(game, effort=QUICK)
    assert {moment.choice.grade for moment in moments if moment.choice} == {"best"}
    for position, moment in zip(game.positions, moments, strict=True):
        assert len(position.legal_moves()) > 1 or moment.choice is None


def test_a_choice_is_graded_on_what_could_be_seen_then():
    known = Game(numbered_deal(30))
    told = Game(known.start.view())
    for _ in range(8):
        move = known.play(known.legal_moves()[0])
        told.play(f"draw {known.position.waste_top}" if move.kind == "draw" else move)
    assert coach(told, effort=QUICK) == coach(known, effort=QUICK)


@pytest.mark.parametrize("rules", ["standard", "relaxed", "reserve"])
def test_graded_deals_can_be_won_and_are_won_less_often_the_harder_they_are(rules):
    deals = [numbered_deal(graded_deal(level, rules), rules) for level in DIFFICULTIES]
    assert all(solve(deal).winnable for deal in deals)
    assert tuple(map(difficulty, deals)) == DIFFICULTIES
    easy, middling, hard = map(share_won, deals)
    assert easy > middling > hard


def test_a_deal_that_cannot_be_won_has_no_difficulty():
    assert difficulty(numbered_deal(11)) is None
    with pytest.raises(InputError, match="easy, middling or hard"):
        graded_deal("fiendish")
