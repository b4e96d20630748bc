"""Hints see only what the player has, are exact where they say so, and win."""

from collections import Counter
from dataclasses import replace

import pytest

from pyramid_core import InputError
from pyramid_core.cards import DECK
from pyramid_core.patience import PRESETS, Game, Rules, book_play, hint, numbered_deal, solve, winnable_deal
from tests.patience.test_rules import small

QUICK = 0.05


def followed(position, effort=QUICK):
    game = Game(position)
    while not game.is_over:
        game.play(hint(game, effort=effort).move)
        assert len(game.moves) < 2000, "the hints go round for ever"
    return game


def test_the_order_of_the_face_down_stock_changes_nothing():
    deal = numbered_deal(30).after("draw")
    assert hint(deal) == hint(replace(deal, stock=deal.stock[::-1])) == hint(deal.view())


def test_the_face_down_rows_change_nothing():
    deal = numbered_deal(30, "thirteen")
    swapped = replace(
        deal,
        pyramid=deal.stock[1:22] + deal.pyramid[21:],
        stock=deal.stock[:1] + deal.pyramid[:21] + deal.stock[22:],
    )
    assert hint(deal, effort=QUICK) == hint(swapped, effort=QUICK)
    assert not hint(deal, effort=QUICK).estimate


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS,
        "passes=unlimited,must_play,cover_pair",
        "face_down,passes=unlimited",
        "reserve=3,draw=2,passes=2",
    ],
)
def test_every_legal_move_is_ranked_and_following_the_hints_ends_the_game(rules):
    deal = numbered_deal(winnable_deal(rules), rules)
    assert Counter(option.move for option in hint(deal, effort=QUICK).ranked) == Counter(deal.legal_moves())
    assert hint(followed(deal)).move is None
    chances = [option.chance or 0 for option in hint(deal, effort=QUICK).ranked]
    assert chances == sorted(chances, reverse=True)


@pytest.mark.slow
def test_hints_win_most_winnable_deals_with_three_passes():
    """Taking the first move in book order wins one in six."""
    deals = [deal for number in range(1, 40) if solve(deal := numbered_deal(number, "relaxed")).winnable]
    assert sum(followed(deal).is_won for deal in deals) >= 0.75 * len(deals)


def test_after_the_first_pass_the_hint_is_exact():
    game = Game(numbered_deal(30, "relaxed"))
    for move in ["draw"] * 24 + ["redeal"]:
        game.play(move)
    assert (hint(game).exact, hint(game).chance) == (True, 1)
    assert followed(game.position).is_won


def test_giza_is_exact_from_the_first_move_and_every_winnable_deal_is_won():
    for number in range(1, 7):
        deal = numbered_deal(number, "giza")
        advice = hint(deal)
        assert advice.exact or advice.over
        assert (advice.chance == 1) == solve(deal).winnable
        if advice.chance:
            assert followed(deal, effort=1).is_won


def test_with_unlimited_passes_the_hints_look_through_the_stock_and_win():
    deals = [deal for number in range(1, 7) if solve(deal := numbered_deal(number, "king-tut")).winnable]
    assert deals
    assert all(followed(deal, effort=0.1).is_won for deal in deals)


def test_a_stock_of_more_than_63_cards_is_searched():
    game, departures = Game(numbered_deal(1, "packs=2")), 0
    while not game.is_over:
        advice = hint(game, effort=QUICK)
        departures += advice.move != game.legal_moves()[0]
        game.play(advice.move)
    assert departures
    deep = small("6s Kh Kc 6d 7c Kd", waste="7h").position
    rules = replace(deep.rules, packs=2, goal="pyramid")
    idle = [card for card in DECK * 2 if card.rank not in (6, 7, 13)]
    advice = hint(replace(deep, rules=rules, stock=tuple(idle), discards=()))
    assert len(idle) > 63
    assert {str(option.move): option.grade for option in advice.ranked}["6d+7h"] == "loses"


def test_the_game_is_over_when_more_passes_can_remove_nothing():
    game = Game(numbered_deal(1, "passes=50"))
    while not (advice := hint(game, effort=QUICK)).over:
        game.play(advice.move)
    assert game.position.pass_number < 10
    assert advice.reason.startswith("The game is over")
    left = game.position.cards_in_play()
    while not game.is_over:  # a program that plays every hint still comes to an end
        game.play(hint(game).move)
    assert Counter(game.position.cards_in_play()) == Counter(left)


def test_book_play_takes_kings_then_what_uncovers_most_and_keeps_a_last_partner():
    assert str(book_play(small("Qs 2d As 4c 9c Kd", waste="Qh Ah Jh").position.view())) == "Kd"
    assert str(book_play(small("Qs 2d As 4c 9c 5d", waste="Qh Ah Jh 4h 9h 8h").position.view())) == "4c+9c"
    assert str(book_play(small("6s 2d Js 6d 7c 3d", stock="Ts", waste="7h").position.view())) == "6d+7c"
    assert str(book_play(small("6s 2d Js 6d 4c 3d", stock="Ts 9s", waste="7h").position.view())) == "draw"


def test_the_reason_is_in_a_players_words():
    assert hint(small("Qs Kd As -- 9c --", waste="Qh Ah 4h")).reason.startswith(
        "Take 9♣ with the 4♥ on the waste: it frees the K♦ and the A♠"
    )


def test_a_lost_game_says_why_and_plays_on_for_the_score():
    advice = hint(numbered_deal(11))
    assert advice.lost == "All four fours lie over the 9♠."
    assert advice.chance is None
    assert 0 < advice.expected_score < 28


def test_no_chance_is_shown_for_rules_under_which_it_was_not_measured():
    assert hint(numbered_deal(30), effort=QUICK).chance > 0
    assert hint(numbered_deal(30, Rules(cover_pair=True)), effort=QUICK).chance is None


@pytest.mark.parametrize("settings", [{"seed": 1.5}, {"effort": 0}, {"effort": "high"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        hint(numbered_deal(1), **settings)
