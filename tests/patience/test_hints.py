"""Hints see only what the player has, are exact where they say so, and win."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from pyramid_core import InputError
from pyramid_core.patience import PRESETS, Game, Position, Rules, hint, numbered_deal, solve, winnable_deal
from tests.patience.plain_search import EVERY_RULE_SET, small_position
from tests.patience.test_rules import small

QUICK = 0.05


def followed(position):
    game = Game(position)
    while not game.is_over:
        game.play(hint(game, effort=QUICK).move)
    return game


def test_the_order_of_the_face_down_stock_changes_nothing():
    deal = numbered_deal(30).after("draw")
    assert hint(deal) == hint(replace(deal, stock=deal.stock[::-1])) == hint(deal.view())


@pytest.mark.parametrize("rules", [*PRESETS, "passes=unlimited,must_play,cover_pair"])
def test_every_legal_move_is_ranked_and_following_the_hints_ends_the_game(rules):
    deal = numbered_deal(winnable_deal(rules), rules)
    assert Counter(option.move for option in hint(deal, effort=QUICK).ranked) == Counter(deal.legal_moves())
    assert hint(followed(deal)).move is None
    chances = [option.chance or 0 for option in hint(deal, effort=QUICK).ranked]
    assert chances == sorted(chances, reverse=True)


def test_hints_win_most_winnable_deals_with_three_passes():
    """Taking the first move in book order wins one in six."""
    deals = [deal for number in range(1, 40) if solve(deal := numbered_deal(number, "relaxed")).winnable]
    assert sum(followed(deal).is_won for deal in deals) >= 0.75 * len(deals)


@cache
def plain_chance(position, hidden):
    """The chance of winning by perfect play, if the stock's last `hidden` cards lie in any order."""
    if position.is_won:
        return 1
    return max((plain_chance_after(position, hidden, move) for move in position.legal_moves()), default=0)


def plain_chance_after(position, hidden, move):
    stock = position.stock
    if move.kind != "draw" or not hidden:
        return plain_chance(position.apply(move), hidden)
    orders = [(card, *sorted(stock[:at] + stock[at + 1 :])) for at, card in enumerate(stock)]
    return (
        sum(plain_chance(replace(position, stock=order).apply(move), hidden - 1) for order in orders) / hidden
    )


@pytest.mark.parametrize(
    "rules",
    [rules for rules in EVERY_RULE_SET if rules.passes in (1, 2) and not rules.face_up_stock],
    ids=str,
)
def test_an_exact_hint_agrees_with_plain_expectimax(rules):
    rng, compared = random.Random(str(rules)), 0
    while compared < 6:
        position = small_position(rng, rules, 3, rng.randint(3, 5))
        advice, hidden = hint(position), len(position.stock) * (position.pass_number == 1)
        if advice.lost:
            assert plain_chance(position, hidden) == 0, position
        elif advice.exact:
            compared += 1
            for option in advice.ranked:
                assert option.chance == pytest.approx(plain_chance_after(position, hidden, option.move)), (
                    position
                )


def test_after_the_first_pass_the_hint_is_exact():
    game = Game(numbered_deal(30, "relaxed"))
    for move in ["draw"] * 24 + ["redeal"]:
        game.play(move)
    assert (hint(game).exact, hint(game).chance) == (True, 1)
    assert followed(game.position).is_won


def test_the_reason_is_in_a_players_words():
    assert hint(small("Qs Kd As -- 9c --", waste="Qh Ah 4h")).reason.startswith(
        "Take 9♣ with the 4♥ on the waste: it frees the K♦ and the A♠"
    )


def test_a_lost_game_says_why_and_plays_on_for_the_score():
    advice = hint(numbered_deal(11))
    assert advice.lost == "All four fours lie over the 9♠."
    assert advice.chance is None
    assert 0 < advice.expected_score < 28


def test_one_look_at_a_game_in_progress_is_an_estimate_without_a_chance():
    pyramid = (*numbered_deal(30).pyramid[:21], None, None, *numbered_deal(30).pyramid[23:])
    for known in ({}, {"stock_size": 15, "pass_number": 2}):
        advice = hint(Position.from_table(pyramid, waste="3h", rules="relaxed", **known), effort=QUICK)
        assert (advice.estimate, advice.chance, advice.move is None) == (True, None, False)


def test_no_chance_is_shown_for_rules_under_which_it_was_not_measured():
    assert hint(numbered_deal(30), effort=QUICK).chance > 0
    assert hint(numbered_deal(30, Rules(cover_pair=True)), effort=QUICK).chance is None


@pytest.mark.parametrize("settings", [{"seed": 1.5}, {"effort": 0}, {"effort": "high"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        hint(numbered_deal(1), **settings)
