"""The rulebook, clause by clause."""

import pickle
import random
from xml.etree import ElementTree

import pytest

from pyramid_core import InputError
from pyramid_core.cards import DECK
from pyramid_core.patience import (
    PRESETS,
    AmbiguousMoveError,
    Game,
    IllegalMoveError,
    InvalidMoveError,
    Position,
    Rules,
    numbered_deal,
)
from tests.patience.plain_search import EVERY_RULE_SET


def small(pyramid, stock="", waste="", house=""):
    """A game on three rows. The waste is written with its top last."""
    piles = f"Stock: {stock or 'empty'}; Waste (top last): {waste or 'empty'}; Discards: none"
    return Game(f"Pyramid: {pyramid}; {piles}", f"rows=3,{house}")


def legal(game):
    return {"+".join(sorted(str(move).split("+"))) for move in game.legal_moves()}


def refusal(game, move, kind=IllegalMoveError):
    before = game.position
    with pytest.raises(kind) as error:
        game.play(move)
    assert game.position == before
    return str(error.value)


def test_p1_ranks_make_thirteen_whatever_the_suits():
    assert legal(small("2c 3c 4c As Qh Qs")) == {"As+Qh", "As+Qs"}
    assert "make 12, not 13 (P4)" in refusal(small("2c 3c 4c As Jh Qs"), "As+Jh")


def test_p2_a_deck_is_dealt_apex_first_and_then_the_stock_from_its_top():
    game = Game(DECK)
    assert (game.position.pyramid, game.position.stock, game.position.waste) == (DECK[:28], DECK[28:], ())
    game.play("draw")
    assert game.position.waste_top == DECK[28]


def test_p2_double_pyramid_has_nine_rows_and_a_stock_of_59():
    position = numbered_deal(1, "double")
    assert (len(position.pyramid), len(position.stock), len(position.exposed())) == (45, 59, 9)


def test_p3_half_covered_is_covered():
    game = small("2c 7h 3c Ks 4c 6d")
    game.play("Ks")
    assert refusal(game, "7h+6d") == "7h is still covered by 4c (P3)"


def test_p4_only_a_king_goes_alone_and_nothing_is_dug_out_of_the_waste():
    game = small("2c 3c 4c Ks 6d 9h", waste="7h 4d")
    assert legal(game) == {"Ks", "4d+9h"}
    assert "only a king goes alone" in refusal(game, "6d")
    assert "buried in the waste" in refusal(game, "6d+7h")
    game.play("9h+4d")
    assert "6d+7h" in legal(game)


def test_p5_a_pair_may_be_held_back_except_under_must_play():
    assert legal(small("2c 3c 4c 7s 6d 9h", "5s")) == {"6d+7s", "draw"}
    strict = small("2c 3c 4c 7s 6d 9h", "5s", house="must_play")
    assert "these rules allow no draw" in refusal(strict, "draw")


def test_p6_the_fresh_pair_is_the_very_next_move_or_never():
    game = small("2c 3c 4c Ks 6d 9h", "8s", "5h")
    game.play("draw")
    assert "5h+8s" in legal(game)
    game.play("Ks")
    assert "only straight after being drawn (P6)" in refusal(game, "8s+5h")


def test_p6_waste_pairing_lifts_that_limit():
    assert "5h+8s" in legal(small("2c 3c 4c Ks 6d 9h", waste="5h 8s", house="waste_pairing"))


def test_p6_a_face_up_stock_card_pairs_with_the_pyramid_or_the_waste():
    assert legal(small("2c 3c 4c 5s 6d 9h", "8s", "5h", "face_up_stock")) == {"5s+8s", "5h+8s", "draw"}


def test_p7_a_redeal_keeps_the_order_and_uses_up_a_pass():
    game = small("2c 3c 4c 5s 6d 9h", "As 2s", house="passes=2")
    stock = game.position.stock
    assert "stock must be empty" in refusal(game, "redeal")
    for move in ("draw", "draw", "redeal"):
        game.play(move)
    assert (game.position.stock, game.position.pass_number) == (stock, 2)
    game.play("draw")
    game.play("draw")
    assert "no pass is left" in refusal(game, "redeal")


@pytest.mark.parametrize(("goal", "won"), [("all", False), ("pyramid", True)])
def test_p8_the_goal_decides_whether_the_waste_must_go_too(goal, won):
    game = small("Ks -- -- -- -- --", waste="2c 5d", house=f"goal={goal}")
    game.play("Ks")
    assert (game.is_won, game.is_over) == (won, True)


def test_p8_unlimited_passes_end_when_drawing_can_reach_nothing():
    assert small("2c 3c 4c 5s 6d 9h", "As 2s", house="passes=unlimited").is_over
    assert not small("2c 3c 4c 5s 6d 9h", "As 7s", house="passes=unlimited").is_over


def test_p9_only_the_pyramids_cards_score():
    game = small("2c 3c 4c Ks 6d 9h", waste="7h Kh")
    scores = [game.play(move) and game.score for move in ("Kh", "6d+7h", "Ks")]
    assert scores == [0, 1, 2]


def test_cover_pair_needs_the_cover_to_be_the_only_one():
    assert legal(small("2c 7h 3c Ks 6d 9h", house="cover_pair")) == {"Ks"}
    assert legal(small("2c 7h 3c -- 6d 9h", house="cover_pair")) == {"6d+7h"}


def test_with_two_packs_a_place_tells_like_cards_apart():
    game = small("2c 3c 4c 6d 6d 7h", house="packs=2")
    assert legal(game) == {"6d@3.1+7h", "6d@3.2+7h"}
    assert "say which" in refusal(game, "6d+7h", AmbiguousMoveError)
    assert game.play("7h+6d@3.2").places in ((4, 5), (5, 4))


def test_a_draw_is_told_when_the_stock_is_unknown():
    game = Game(DECK[:28])
    assert "already in the pyramid" in refusal(game, "draw As")
    game.play("draw Kh")
    assert "Kh" in legal(game)


def test_ranks_alone_are_never_given_suits():
    assert legal(small("2 3 4 6 7 9")) == {"6+7"}


@pytest.mark.parametrize("text", ["", "six", "6d+7h+8s", "6d@9", "draw 14", "x" * 500, None])
def test_what_is_no_move_is_told_from_an_illegal_one(text):
    assert refusal(Game(DECK), text, InputError)
    if text != "six":
        assert refusal(Game(DECK), text, InvalidMoveError)


@pytest.mark.parametrize("rules", [*PRESETS, "double,passes=unlimited,cover_pair", "relaxed,must_play"])
def test_every_position_of_a_game_prints_parses_pickles_and_undoes(rules):
    game, rng = Game(numbered_deal(7, rules)), random.Random(rules)
    while (moves := game.legal_moves()) and len(game.moves) < 90:
        game.play(str(rng.choice([moves[0], *moves])))
        for position in (game.position, game.position.view()):
            assert Position.parse(str(position)) == Position.parse(position.one_line()) == position
    assert pickle.loads(pickle.dumps(game)).positions == game.positions
    for position in game.positions[-2::-1]:
        game.undo()
        assert game.position == position
    with pytest.raises(IllegalMoveError, match="no move to take back"):
        game.undo()


@pytest.mark.parametrize("name", ["Tut’s Tomb", "Double Pyramid", "Relaxed pairing"])
def test_a_preset_can_be_named_as_the_app_shows_it(name):
    assert str(Rules.parse(name)) in ("tuts-tomb", "double", "relaxed-pairing")


def test_every_rule_set_is_read_back_from_its_name():
    assert [Rules.parse(str(rules)) for rules in EVERY_RULE_SET] == EVERY_RULE_SET


@pytest.mark.parametrize(
    ("text", "named"), [("stanard", "'stanard'"), ("passes=0", "passes"), ("goal=x", "'x'"), (3, "3")]
)
def test_rules_that_do_not_exist_are_named(text, named):
    with pytest.raises(InputError, match=named):
        Rules.parse(text)


def test_a_notebook_shows_the_pyramid_and_keeps_the_stock_face_down():
    words = {text.text for text in ElementTree.fromstring(Game(DECK)._repr_svg_()).iterfind("{*}text")}
    assert words == {card.pretty for card in DECK[:28]} | {"Stock 24", "Waste 0"}
