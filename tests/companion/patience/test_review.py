"""The review at the end of a game."""

import functools

import pytest

from pyramid_core import patience
from pyramid_core.patience.analysis import coaching
from tests.marks import slow_but_for


@pytest.fixture(autouse=True)
def quick_coach(monkeypatch):
    monkeypatch.setattr(coaching, "moments", functools.partial(coaching.moments, effort=0.02))


@pytest.fixture
def lost(player):
    """A deal that could have been won, played to its end at a real table by always making the first move."""
    deal = patience.Game(patience.numbered_deal(30))
    player.post("/patience/games", cards=" ".join(map(str, deal.position.pyramid)))
    while not deal.is_over:
        move = deal.play(deal.legal_moves()[0])
        player.play(f"draw {deal.position.waste_top}" if move.kind == "draw" else move)
    assert "No moves are left" in player.text
    return player.saved


def test_the_review_opens_where_the_game_turned(player, lost):
    review = patience.review(lost.replay())
    player.open(f"/patience/games/{lost.id}/review")
    assert f"Move {review.turning_point + 1} of {len(lost.moves)}" in player.text
    assert "It turned here" in player.text
    assert review.summary in player.text


def test_the_win_can_be_stepped_through_to_its_end(player, lost):
    player.open(f"/patience/games/{lost.id}/review?win&step=999")
    assert "Score 28 of 28 The end Won" in player.text


def test_a_game_of_real_cards_can_be_tried_again_on_the_screen(player, lost):
    player.post(f"/patience/games/{lost.id}/retry", step=0)
    again = player.saved
    assert (again.source, again.helped) == ("screen", True)
    assert again.replay().position == patience.numbered_deal(30)


def test_an_unwinnable_deal_is_nobodys_fault(player):
    player.deal(1)
    player.post("end")
    player.open(f"{player.address}/review")
    assert "Nobody could have won it" in player.text
    assert "How it wins" not in player.text


def test_there_is_no_review_while_the_stock_is_a_secret(player):
    player.deal(30)
    game = player.address
    player.open(f"{game}/review")
    assert player.address == game


def test_a_game_with_unseen_cards_cannot_be_judged_or_dealt_again(player):
    player.post("/patience/games", cards=" ".join(map(str, patience.numbered_deal(30).pyramid)))
    player.post("end")
    assert "never seen" in player.refused("retry")
    player.open(f"{player.game}/review")
    assert "There is no telling" in player.text


def test_each_real_choice_is_graded_on_a_chart_and_can_be_replayed(player):
    player.deal(patience.winnable_deal("giza"), "giza")
    while (advice := patience.hint(player.saved.replay(), effort=1)).ranked[-1].grade != "loses":
        player.play(advice.move)
    before = player.saved.replay()
    step, blunder = len(before.moves), advice.ranked[-1].move
    player.play(blunder)
    if not player.saved.is_finished:
        player.post("end")
    game = player.address
    player.open(f"{game}/review")
    assert "Grading your choices" in player.text
    player.open(f"{game}/review?step=0")
    assert "Chance of winning" in player.text
    assert f"Move {step + 1} a losing move {patience.why_not(before, blunder).reason}" in player.text
    player.post(f"{game}/retry", step=step)
    assert player.saved.replay().position == before.position


@pytest.mark.parametrize("rules", slow_but_for(["standard", "giza", "thirteen"], patience.PRESETS))
def test_the_review_opens_under_every_preset(player, rules):
    player.deal(patience.winnable_deal(rules), rules)
    for _ in range(3):
        player.play(player.saved.replay().legal_moves()[0])
    player.post("end")
    review = f"{player.address}/review"
    player.open(f"{review}?step=0")
    assert "Your choices" in player.text
    player.open(f"{review}?win&step=999")
    assert "The end Won" in player.text


def test_the_chosen_preset_outlasts_a_retry_and_a_solve(player):
    player.deal(30, "relaxed,passes=1")
    player.post("end")
    player.post("retry")
    assert "Relaxed (1 pass)" in player.text
    player.post("solve")
    assert "Relaxed (1 pass)" in player.text


def test_a_game_that_is_tried_again_is_no_second_result(player):
    player.deal(30)
    player.play(*(line := patience.solve(player.saved.replay()).moves))
    player.post("retry", step=len(line) - 1)
    player.play(line[-1])
    assert "You won" in player.text
    assert [(results.played, results.won) for results in player.games.tallies()] == [(1, 1)]
