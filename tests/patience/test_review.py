"""Looking back over a game."""

import pytest

from pyramid_core import InputError
from pyramid_core.patience import PRESETS, Game, hint, numbered_deal, review, solve, winnable_deal
from pyramid_core.patience.analysis.hindsight import in_hindsight
from pyramid_core.patience.move import place_name
from tests.patience.test_rules import small


def played_by_the_book(game):
    while not game.is_over:
        game.play(game.legal_moves()[0])
    return game


def test_a_win():
    game = Game(numbered_deal(30))
    for move in solve(game).moves:
        game.play(move)
    assert (review(game).verdict, review(game).summary) == ("won", "You won in 52 moves.")


def test_a_deal_that_could_not_be_won_has_its_reason_and_its_best_score():
    game = played_by_the_book(Game(numbered_deal(11)))
    result = review(game)
    assert (result.verdict, result.best_score) == ("unwinnable", solve(game.start, "score").score)
    assert "all four fours" in result.summary


def test_the_turning_point_is_the_last_winnable_position_and_its_line_wins():
    game = played_by_the_book(Game(numbered_deal(30)))
    result = review(game)
    assert not solve(game.positions[result.turning_point + 1]).winnable
    retry = Game(game.positions[result.turning_point])
    for move in result.line:
        retry.play(move)
    assert retry.is_won
    assert result.line[0] == result.better


def test_spending_the_last_partner_of_a_buried_card_is_a_mistake():
    game = small("6s Kh Kc 6d 7c Kd", waste="7h")
    assert review(game).verdict == "still winnable"
    game.play("6d+7h")
    result = review(played_by_the_book(game))
    assert (result.verdict, result.turning_point, str(result.better)) == ("mistake", 0, "6d+7c")
    assert "The cards you had seen showed it" in result.summary


def test_a_game_lost_by_following_the_hints_was_bad_luck():
    game = Game(numbered_deal(winnable_deal()))
    while not game.is_over:
        game.play(hint(game, effort=0.2).move)
    assert review(game).verdict == "bad luck"


def test_the_cards_that_were_told_as_they_were_drawn_are_enough():
    known = played_by_the_book(Game(numbered_deal(30)))
    told = Game(known.start.view())
    for before, move in zip(known.positions, known.moves, strict=False):
        told.play(f"draw {before.stock[0]}" if move.kind == "draw" else move)
    assert review(told) == review(known)


def test_a_stock_that_was_never_seen_cannot_be_judged():
    with pytest.raises(InputError, match="never seen"):
        review(Game(numbered_deal(30).view()))


def told_as_played(known):
    """The same game as the app knows it at a real table, where each card is told as it comes up."""
    told = Game(known.start.view())
    for before, move, after in zip(known.positions, known.moves, known.positions[1:], strict=False):
        turned = " ".join(map(str, before.stock[: known.rules.draw]))
        told.play(f"draw {turned}" if move.kind == "draw" else move)
        while (place := told.position.asks) is not None:
            told.play(f"{place_name(place)} {after.card_at(place)}")
    return told


@pytest.mark.parametrize("rules", PRESETS)
def test_a_lost_game_is_reviewed_under_every_preset(rules):
    number, game = 0, None
    while not game or game.is_won:
        number = winnable_deal(rules, number + 1)
        game = played_by_the_book(Game(numbered_deal(number, rules)))
    result = review(game)
    assert result.verdict in ("mistake", "bad luck")
    retry = Game(game.positions[result.turning_point])
    for move in result.line:
        retry.play(move)
    assert retry.is_won
    assert not solve(game.positions[result.turning_point + 1]).winnable


@pytest.mark.parametrize("rules", PRESETS)
def test_hindsight_puts_every_card_back_where_it_was(rules):
    known = Game(numbered_deal(winnable_deal(rules), rules))
    for move in solve(known).moves:
        known.play(move)
    if known.rules.goal == "pyramid":  # such a win may leave cards unseen
        known = played_by_the_book(Game(numbered_deal(11, rules)))
    told = told_as_played(known)
    positions = in_hindsight(told)
    kept = [position for position, move in zip(positions, told.moves, strict=False) if move.kind != "show"]
    assert [(each.pyramid, each.piles) for each in kept] == [
        (each.pyramid, each.piles) for each in known.positions[:-1]
    ]


def test_a_game_joined_half_way_says_nothing_of_the_whole_deal():
    game = played_by_the_book(Game(numbered_deal(30)))
    assert "from where its record begins" in review(Game(game.positions[-3])).summary
