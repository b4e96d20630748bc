"""Swaps that make a deal worth playing (P16), and the rules next door to a loss."""

import json
from itertools import combinations

import pytest
from click.testing import CliRunner

from companion.cli import cli
from pyramid_core import InputError, patience
from pyramid_core.cards import DECK, parse_cards
from pyramid_core.patience import Position, numbered_deal, solve, winning_swaps
from pyramid_core.patience.analysis.neighbours import winning_neighbours
from pyramid_core.patience.analysis.swaps import judge_deal, plan_swaps, swap_instructions, swapped
from pyramid_core.patience.solver.reasons import blamed_places, why_lost

LOST_ON_SIGHT = next(deal for deal in map(numbered_deal, range(1, 99)) if why_lost(deal.view()))


@pytest.mark.parametrize("number", range(1, 9))
def test_p16_with_the_stock_known_the_fewest_swaps_make_a_win_certain(number):
    deal = numbered_deal(number)
    plan = plan_swaps(deal)
    assert solve(swapped(deal, plan.pairs))
    assert plan.is_fewest
    by_one = any(solve(swapped(deal, [pair])) for pair in combinations(range(28), 2))
    assert min(len(plan.pairs), 2) == (0 if solve(deal) else 1 if by_one else 2)


@pytest.mark.parametrize("rules", patience.PRESETS)
def test_p16_any_preset_can_be_made_winnable(rules):
    deal = next(deal for number in range(1, 99) if not solve(deal := numbered_deal(number, rules)))
    assert solve(swapped(deal, winning_swaps(deal)))


def test_p16_with_the_stock_unseen_up_to_three_swaps_make_a_win_likely():
    view = LOST_ON_SIGHT.view()
    plan = plan_swaps(view)
    assert (judge_deal(view).grade, judge_deal(view).needs_swaps) == ("lost", True)
    assert 1 <= len(plan.pairs) <= 3
    assert plan.share > 0.3
    assert judge_deal(swapped(view, plan.pairs)).share == pytest.approx(plan.share, abs=0.15)


def test_p16_no_swap_is_asked_for_that_gains_next_to_nothing():
    view = numbered_deal(patience.winnable_deal("microsoft"), "microsoft").view()
    assert (judge_deal(view).grade, winning_swaps(view)) == ("good", [])


def test_p16_a_face_down_card_is_never_swapped():
    view = numbered_deal(1, "relaxed,face_down").view()
    assert all(place >= 21 for pair in winning_swaps(view) for place in pair)


def test_p16_swaps_come_before_the_first_move():
    with pytest.raises(InputError, match="before the first move"):
        winning_swaps(numbered_deal(1).after("draw"))


def test_each_instruction_names_the_cards_as_they_lie_by_then():
    assert swap_instructions(numbered_deal(30), [(0, 1), (1, 3)]) == [
        "Swap the 2♥ at the apex with the 10♠ in row 2",
        "Swap the 2♥ in row 2 with the Q♠ in row 3",
    ]


def test_solve_and_hint_can_swap_first():
    answer = json.loads(CliRunner().invoke(cli, ["solve", "1", "--swaps", "--json"]).stdout)
    assert answer["winnable"]
    assert Position.parse(answer["position"]) == swapped(numbered_deal(1), answer["swaps"])
    words = CliRunner().invoke(cli, ["hint", "1", "--swaps", "--rules", "relaxed"]).stdout
    assert "with perfect play" in words


def test_a_loss_is_blamed_on_the_cards_that_its_reason_names():
    view = LOST_ON_SIGHT.view()
    assert any(view.pyramid[place].pretty in why_lost(view) for place in blamed_places(view))


def test_the_neighbours_of_a_loss_are_proved_to_win():
    deal = next(
        deal
        for deal in map(numbered_deal, range(1, 99))
        if not solve(deal) and solve(deal, rules="microsoft")
    )
    neighbours = winning_neighbours(deal)
    assert neighbours[0].rules == patience.PRESETS["microsoft"]
    assert all(solve(deal, rules=each.rules) for each in neighbours)


def test_p16_a_stock_that_no_pyramid_can_clear_is_said_to_be_so():
    stock = list(parse_cards("4c 4d 4h 4s 5c 5d 5h 5s 9c 9d 9h 9s 8c 8d 8h 8s"))
    others = [card for card in DECK if card not in stock]
    with pytest.raises(InputError, match="no swaps within the pyramid can help"):
        winning_swaps(Position.deal(others + stock, patience.Rules()))
