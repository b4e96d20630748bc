"""The rest of the family (P10 to P15), and cards that are there but not known."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest

from pyramid_core import Card, InputError
from pyramid_core.cards import DECK
from pyramid_core.patience import PRESETS, UNKNOWN, Game, Pile, Position, Rules, numbered_deal
from pyramid_core.patience.instructions import steps
from pyramid_core.patience.points import points
from tests.patience.test_rules import legal, refusal, small

NO_PAIRS = "2c 3c 4c 2d 3d 4d"


def table(piles, house):
    return Game(f"Pyramid: {NO_PAIRS}; {piles}; Discards: none", f"rows=3,{house}")


def names(cards):
    return " ".join(map(str, cards))


def test_p10_the_reserve_follows_the_pyramid_and_any_two_available_cards_pair():
    position = Game(DECK, "reserve").position
    assert [position.card_at(f"reserve{n}") for n in range(1, 8)] == list(DECK[28:35])
    assert position.stock == DECK[35:]
    game = table("Reserve: 6c 7c 9h; Stock: empty; Waste: 7d", "reserve=3")
    assert legal(game) == {"6c+7c", "6c+7d", "4d+9h"}
    game.play("6c+7d")
    assert game.position.pile("reserve1").is_empty


def test_p11_giza_deals_three_rows_of_eight_and_has_no_stock():
    game = Game(DECK, "giza")
    assert game.position.pile("column2") == Pile((DECK[29], DECK[37], DECK[45]))
    assert "stock" not in game.position.piles
    assert refusal(game, "draw") == "there is no stock in this game (P11)"
    assert refusal(game, "8c+5s").endswith("(P11)")


def test_p12_a_draw_turns_three_or_all_that_are_left_with_no_fresh_pair():
    game = small(NO_PAIRS, "9c 6c 7c Kc", house="draw=3")
    game.play("draw")
    assert (names(game.position.waste), legal(game)) == ("9c 6c 7c", {"draw"})
    assert refusal(game, "6c+7c").endswith("(P12)")
    game.play("draw")
    assert legal(game) == {"Kc"}


def test_p12_no_fresh_pair_takes_p6_away():
    game = small(NO_PAIRS, "7c", "6c", house="no_fresh_pair")
    game.play("draw")
    assert game.is_over


def test_p13_a_redeal_starts_from_the_third_wastes_oldest_card():
    game = table("Stock: As 5s 6s Ah 7h", "passes=2,draw=3,wastes=3")
    game.play("draw")
    game.play("draw")
    assert legal(game) == {"6s+7h", "redeal"}
    game.play("redeal")
    assert names(game.position.stock) == "6s 5s 7h As Ah"


def test_p14_a_covered_card_is_hidden_from_the_view_and_from_refusals():
    game = Game(DECK, "thirteen")
    assert game.position.view().pyramid == (UNKNOWN,) * 21 + DECK[21:28]
    assert refusal(game, "Ac+Qc") == "Ac is not on show (P14)"
    assert "A♣" not in game._repr_svg_()


def test_p14_a_card_is_asked_for_once_it_is_exposed():
    game = small("?? ?? ?? 6c 7c Kd", house="face_down")
    assert "stays face down" in refusal(game, "2.1 Ks")
    game.play("6c+7c")
    assert game.position.asks == 1
    game.play("2.1 Ks")
    assert legal(game) == {"Ks", "Kd"}


def test_p15_each_removal_and_each_emptied_row_earn_points():
    game = Game("Kc / Kd Kh / " + names([*DECK[:48], DECK[51]]), "rows=2")
    with pytest.raises(InputError, match="seven rows"):
        points(game.position)
    cleared = dataclasses.replace(numbered_deal(1, "microsoft"), pyramid=(None,) * 28, stock=())
    assert (points(numbered_deal(1)), points(cleared)) == (0, 1290)


def test_unlimited_passes_end_when_drawing_three_never_uncovers_the_partner():
    assert small(NO_PAIRS, "9c 5c 5d", house="passes=unlimited,draw=3").is_over
    assert not small(NO_PAIRS, "5c 5d 9c", house="passes=unlimited,draw=3").is_over


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("thirteen,cover_pair", "P14"),
        ("giza,passes=3", "no stock"),
        ("giza,draw=3", "no stock"),
        ("giza,reserve=2", "cannot go with columns"),
        ("apophis,draw=2", "P13"),
        ("apophis,waste_pairing", "single waste"),
        ("rows=9,reserve=8", "leave 7 cards"),
        ("draw=0", "from 1 to"),
    ],
)
def test_a_combination_that_makes_no_sense_is_refused_with_the_reason(rules, reason):
    with pytest.raises(InputError, match=reason):
        Rules.parse(rules)


@pytest.mark.parametrize(
    "text", ["standard,passes=unlimited", "tuts-tomb,passes=unlimited", "standard,reserve=5"]
)
def test_rules_keep_their_names(text):
    assert str(Rules.parse(text)) == text


@pytest.mark.parametrize("name", PRESETS)
def test_a_new_deal_can_be_dealt_again_under_other_rules(name):
    first = numbered_deal(5, "double" if name == "double" else "giza")
    assert Game(first, name).position == numbered_deal(5, name) == Position.parse(names(first.deck), name)


def test_an_unknown_card_is_neither_a_card_nor_a_gap():
    position = Position.from_table(["??", *DECK[1:28]])
    assert (position.score, position.card_at(0), position.is_known) == (0, None, False)
    assert DECK[0] in position.unseen()
    assert Position.parse(str(position)) == position == pickle.loads(pickle.dumps(position))


def test_the_game_is_not_over_while_a_card_on_show_is_unknown():
    assert small("?? -- -- -- -- --").position.asks == 0
    game = small(NO_PAIRS, waste="... 6c", house="waste_pairing")
    assert (game.position.asks, game.is_over) == ("under", False)
    game.play("under 7c")
    assert legal(game) == {"6c+7c"}


def test_a_draw_from_an_uncounted_stock_does_not_claim_three_cards():
    game = small(NO_PAIRS, "...", "5c", house="draw=3")
    assert game.position.after("draw 9c").pile("waste") == Pile((Card(9, "c"),), counted=False)
    assert names(game.position.after("draw 6c 7c 9c").waste) == "5c 6c 7c 9c"
    assert "turns 3 cards, not 4" in refusal(game, "draw 6c 7c 8c 9c")


def test_a_look_leaves_the_piles_that_it_did_not_see_unknown():
    position = Position.from_table(DECK[:28], rules="giza", piles={"column1": ["Kc", "??"], "column2": None})
    assert [position.pile(f"column{n}") for n in (1, 2, 3)] == [
        Pile((DECK[48], None)),
        Pile(),
        Pile((), False),
    ]
    assert Position.parse(position.one_line()) == position


def test_positions_are_values():
    position = numbered_deal(30, "apophis").after("draw")
    twin = Position.parse(str(position))
    assert len({position, twin, numbered_deal(30, "apophis")}) == 2
    assert copy.deepcopy(position) is position
    with pytest.raises(dataclasses.FrozenInstanceError):
        position.fresh = False


@pytest.mark.parametrize("pyramid", [("Kc",) * 28, (DECK[0],) * 46, [*DECK[:28]], (Card("x", 3),) * 28])
def test_a_position_built_of_the_wrong_things_raises(pyramid):
    with pytest.raises((TypeError, ValueError)):
        Position(Rules(), pyramid).legal_moves()


def test_one_card_code_serves_everywhere():
    assert [int(card) for card in DECK] == list(range(52))
    assert Game(np.arange(52)).position == Game(range(52)).position == Game(DECK).position
    with pytest.raises(InputError, match="52 is not a card"):
        Game(range(1, 53))


def test_steps_put_draws_together_and_name_the_card_that_they_reach():
    game = small(NO_PAIRS, "5c 6c 9s 8c", house="passes=2")
    for move in ["draw"] * 3 + ["Remove 4d and 9s", "Draw card", "Recycle"]:
        game.play(move)
    assert [step.text for step in steps(game.start, game.moves)] == [
        "Draw 3 times, to the 9♠",
        "Take the 4♦ and the 9♠ from the waste",
        "Draw once, to the end of the stock",
        "Turn the waste over",
    ]
