"""Photos now and then, the player's corrections, undoing and saving."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from pyramid_core import InputError, patience
from pyramid_core.cards import parse_card
from pyramid_core.patience import UNKNOWN, DealError, Game, Position
from pyramid_core.patience.follow import Follower, Glimpse, TableView
from tests.patience.real_table import DEAL, PYRAMID, RealTable, clear, doubtful, shuffled, told

OPENING = ["Ks", "6d+7c", "4c+9d", "5h+8c", "7h+6s", "draw", "3c+Td", "draw", "draw", "draw", "Qh+Ac"]


def photographed(*moves, rules="standard", instead=None):
    table = RealTable(DEAL, rules).play(*moves)
    assert table.photo(instead) == (["join"] if moves else ["deal"])
    return table


def names(cards):
    return " ".join(str(card or "??") for card in cards)


def look(position, **told):
    return Position.from_table(position.pyramid, waste=position.waste_top, rules=position.rules, **told)


# Gaps


def test_after_a_gap_the_stock_is_a_range_and_is_asked_about():
    table = photographed()
    assert table.play(*OPENING).photo() == ["catch-up"]
    follower = table.follower
    assert follower.stock_range[1] == 21  # a three and a queen were used, and a five shows
    assert (follower.question.kind, follower.question.choices[0], follower.hint().estimate) == (
        "stock",
        21,
        True,
    )
    assert (follower.position.stock_counted, follower.position.waste_counted) == (False, False)
    assert {"Ks", "Td", "3", "Q"} <= set(names(follower.position.discards).split())
    assert not any(event.move for event in follower.story)


@pytest.mark.parametrize("has_gone", [False, True])
def test_an_exposed_card_whose_place_is_hidden_is_not_taken_to_be_there(has_gone):
    table, place = photographed(), PYRAMID.split().index("Td")
    view, follower = table.play(*OPENING[: 7 if has_gone else 6]).view(continuous=False), table.follower
    follower.see(
        replace(view, pyramid=(*view.pyramid[:place], Glimpse(), *view.pyramid[place + 1 :]), is_photo=True)
    )
    assert follower.question.text == "I cannot make out 10♦. Show me again, or carry on if it is still there."
    assert (follower.hint(), follower.position.score) == (None, 0)
    assert "catch-up" in (table.photo() if has_gone else told(follower.carry_on()))
    assert follower.position.pyramid == table.position.pyramid


def test_a_count_settles_the_gap_before_it_though_moves_were_tapped_since():
    table = photographed()
    table.follower.play("draw 3c")
    table.play("draw", "draw").photo()
    table.follower.play("draw 5s")
    assert names(table.follower.position.waste) == "3d 5s"
    table.follower.count_stock(21)
    assert (names(table.follower.position.waste), table.follower.position.waste_counted) == ("3c 3d 5s", True)
    assert not table.follower.hint().estimate


def test_a_miscount_can_be_put_right_at_any_time():
    table = photographed("Ks", "draw")
    for size in (17, 23, 0, 23):
        table.follower.count_stock(size)
        assert table.restart().follower.stock_range == (size, size)
    with pytest.raises(InputError, match="23 at most"):
        table.follower.count_stock(24)


def test_with_passes_left_the_pass_is_asked_for_and_its_answer_brings_the_waste_back():
    table = photographed(rules="relaxed")
    table.follower.play("draw 3c")
    table.play("draw", "draw").photo()
    table.follower.count_stock(22)
    assert (table.follower.question.kind, names(table.follower.position.waste)) == ("pass", "3d")
    table.follower.set_pass(1)
    assert (table.follower.question, names(table.follower.position.waste)) == (None, "3c 3d")


def test_a_card_that_comes_up_again_shows_that_all_beneath_it_are_there():
    game = Game(Game(DEAL).position.view())
    for move in ("draw 3c", "draw 3d", "draw 5s"):
        game.play(move)
    later = patience.catch_up(game, look(RealTable().play("draw", "draw", "draw", "5s+8c").position))
    assert (names(later.waste), later.waste_counted, names(later.discards)) == ("3c 3d", True, "5s 8c")


def test_one_card_fewer_in_the_stock_need_not_be_one_more_in_the_waste():
    """The three may have gone with a ten that was drawn onto it, and uncovered a card we never saw."""
    before = Position.from_table(PYRAMID.split(), waste="3c", stock_size=20)
    after = patience.catch_up(before, Position.from_table(PYRAMID.split(), waste="5s", stock_size=19))
    assert (names(after.waste), len(after.stock), after.stock_counted) == ("5s", 19, True)


@pytest.mark.parametrize(
    ("seen", "reason"),
    [
        (Position.from_table(PYRAMID.split(), waste="5s", stock_size=22), "no fair moves"),
        (Position.from_table(shuffled(1).split()[:28]), "not there before"),
        (Position.from_table(PYRAMID.split(), rules="relaxed"), "rules"),
    ],
)
def test_catch_up_refuses_a_look_that_cannot_follow(seen, reason):
    with pytest.raises(DealError, match=reason):
        patience.catch_up(Position.from_table(PYRAMID.split(), waste="3c", stock_size=20), seen)


def test_a_bare_table_long_after_the_last_photo_is_asked_about():
    table = RealTable(patience.numbered_deal(30))
    table.photo()
    assert table.play(*patience.solve(table.position).moves).photo() == ["question"]
    assert (table.follower.question.kind, table.follower.position.score) == ("cleared", 0)
    assert told(table.restart().follower.carry_on()) == ["catch-up", "over"]
    assert table.follower.position.is_won


def test_a_photo_of_other_cards_replaces_nothing_until_the_player_says_so():
    table, other = photographed(), RealTable(shuffled(1))
    table.follower.play("Ks")
    other.follower = follower = table.follower
    assert (other.photo(), follower.question.kind, follower.hint()) == (["lost"], "other-deal", None)
    follower.undo()
    assert (follower.question, follower.position.score, follower.deals) == (None, 1, 1)
    other.photo()
    assert (told(follower.carry_on()), follower.deals, follower.can_undo) == (["deal"], 2, False)


def test_an_older_photo_takes_moves_back_only_when_the_player_agrees():
    table = photographed()
    table.follower.play("Ks")
    assert (table.photo(), table.follower.position.score) == (["lost"], 1)
    assert told(table.follower.carry_on()) == ["undo", "catch-up"]


def test_the_last_cards_are_placed_by_name_where_the_reader_cannot_tell():
    table = RealTable("Pyramid: 9c Qd 2d" + " --" * 25 + "; Stock: Jh 4d; Waste: As")
    table.photo()
    view = table.play("Qd+As", "draw", "2d+Jh", "draw").view(continuous=False, is_photo=True)
    table.follower.see(view.with_spot(0, clear("4d")).with_top("waste", clear("9c")))
    assert (table.follower.position.pyramid[0], table.follower.position.waste_top) == ((9, "c"), (4, "d"))


def test_a_waste_that_cannot_be_so_is_asked_about_and_is_no_foul():
    table = photographed()
    table.follower.play("Ks")
    table.play("Ks", "draw").photo({"3c": clear("Ks")})
    assert (table.follower.question.kind, table.follower.question.places) == ("card", ("waste",))
    table.follower.correct("waste", "3c")
    assert names(table.follower.position.waste) == "3c"


# Doubt


def test_unread_cards_are_unknown_and_give_no_verdict():
    follower = photographed(instead={"9c": Glimpse(), "Qd": doubtful("Ah Qd")}).restart().follower
    assert follower.position.pyramid[:2] == (UNKNOWN, UNKNOWN)
    assert follower.doubts == {0: [], 1: [(1, "h"), (12, "d")]}
    hint = follower.hint()
    assert (hint.estimate, hint.lost, hint.chance, hint.exact) == (True, None, None, False)


def test_the_same_doubtful_look_over_and_over_stays_doubtful():
    table = photographed(instead={"5h": doubtful("3h")})
    for _ in range(12):
        table.photo({"5h": doubtful("3h")})
    assert table.follower.position.pyramid[24] is UNKNOWN


# Corrections


def test_a_corrected_waste_outlasts_the_same_misreading():
    misread = {"3c": clear("Jh")}
    table = photographed("Ks", "draw", instead=misread)
    table.follower.correct("waste", "3c")
    table.restart().play("6d+7c").photo(misread)
    assert names(table.follower.position.waste) == "3c"


def test_a_card_that_the_camera_keeps_missing_stays_where_the_player_put_it():
    table = RealTable()
    assert table.photo({"8c": None}) == ["join"]
    table.follower.correct(27, "8c")
    assert table.follower.stock_range == (24, 24)
    table.play("Ks").photo({"8c": None})
    assert (table.follower.position.pyramid[27], table.follower.position.score) == ((8, "c"), 1)


def test_a_card_that_a_later_photo_missed_comes_back_without_its_supposed_partner():
    table = photographed()
    table.play("Ks").photo({"8c": None})
    table.follower.correct(27, "8c")
    assert names(table.follower.position.discards) == "Ks"


def test_a_card_that_is_not_there_stays_away():
    table = RealTable().play("Ks")
    view = table.view(continuous=False, is_photo=True).with_spot(23, clear("Kh"))
    table.follower.see(view)
    table.follower.correct(23, None)
    table.follower.see(view)
    assert (table.follower.position.score, table.follower.position.discards) == (1, ())
    with pytest.raises(InputError, match="lies on it"):
        table.follower.correct(0, None)


def test_the_players_word_puts_the_cameras_twin_of_that_card_in_doubt():
    table = photographed(instead={"9c": clear("3c")})
    table.play("draw").photo({"9c": clear("3c"), "3c": Glimpse()})
    table.follower.correct("waste", "3c")
    assert (names(table.follower.position.waste), list(table.follower.doubts)) == ("3c", [0])


def test_a_buried_card_of_a_column_is_corrected_by_its_depth():
    table = photographed(rules="giza", instead={"3c": Glimpse()})
    assert table.follower.doubts == {("column1", 2): []}
    table.follower.correct("column1", "3c", depth=2)
    assert table.follower.position == table.position


def test_a_fresh_pair_can_be_tapped_though_the_card_beneath_was_never_seen():
    follower = photographed("draw", "draw", "draw", "draw", "draw").follower
    assert told(follower.take("waste", "under")) == ["As+Q"]
    assert follower.question.places == ("waste",)


def test_the_rules_can_be_changed_while_the_game_so_far_fits_them():
    follower = photographed().follower
    for move in ("draw 3c", "draw Tc", "3c+Tc"):
        follower.play(move)
    follower.change_rules("relaxed")
    assert (str(follower.position.rules), len(follower.story)) == ("relaxed", 4)
    for rules, reason in (("standard,no_fresh_pair", "does not fit"), ("giza", "differently")):
        with pytest.raises(InputError, match=reason):
            follower.change_rules(rules)


# Undoing and saving


def test_every_action_is_undone_in_turn_across_restarts():
    table, saved = photographed(), []
    actions = [
        lambda: table.follower.play("draw 3c"),
        lambda: table.play("draw", "Ks").photo(),
        lambda: table.follower.count_stock(0),
        lambda: table.follower.correct(0, "9h"),
        lambda: table.follower.change_rules("relaxed"),
    ]
    for action in actions:
        saved.append(table.follower.dumps())
        action()
    while saved:
        table.restart().follower.undo()
        assert table.follower.dumps() == saved.pop()
    assert not table.follower.can_undo


def test_a_game_that_was_carried_on_from_a_foul_is_saved_whole():
    table = RealTable()
    table.look()
    table.watched("5h+8c")
    table.take("7h", "6d").look()
    table.restart().follower.carry_on()
    table.follower.take(23)
    follower = table.restart().follower
    assert (follower.position.score, follower.is_whole, follower.hint()) == (5, False, None)
    assert "Fair play" in follower.why_no_hint()


def test_a_plain_game_is_taken_up_and_given_back():
    game = Game(Game(DEAL).position.view())
    for move in ("Ks", "draw 3c", "6d+7c"):
        game.play(move)
    follower = Follower.loads(Follower.from_game(game).dumps())
    assert (follower.game().moves, follower.position) == (game.moves, game.position)
    follower.correct("waste", parse_card("Tc"))
    assert str(follower.game().moves[1]) == "draw Tc"


def test_damaged_text_is_refused_whichever_part_is_damaged():
    table = photographed()
    table.play(*OPENING).photo()
    table.follower.play("draw As")
    saved = json.loads(table.follower.dumps())
    damaged = [
        saved | {"now": saved["now"] | {part: [[]]}}
        for part in ("rules", "start", "entry 0", "entry 1", "word")
    ]
    for text in ("", "[]", "{}", '{"format": 3}', *map(json.dumps, damaged)):
        with pytest.raises(InputError, match=r"damaged|format 3"):
            Follower.loads(text)


def test_reserve_cards_are_known_by_name_however_the_reader_numbers_them():
    table = photographed(rules="reserve")
    view = table.play("5s+8c").view(continuous=False, is_photo=True)
    closed_up = [pile for name, pile in view.piles.items() if pile and name.startswith("reserve")]
    view = replace(view, piles={f"reserve{number}": pile for number, pile in enumerate(closed_up, 1)})
    assert told(table.follower.see(view)) == ["catch-up"]
    assert table.follower.position.side_piles == table.position.side_piles
    assert table.follower.pile_names(view)["reserve3"] == "reserve4"


def test_a_fresh_pair_that_may_have_lapsed_ends_no_game_and_is_hinted_with_its_condition():
    table = RealTable("Pyramid: 9c Qd 2d" + " --" * 25 + "; Stock: 4h Jh 5s 8c; Waste: As", "tuts-tomb")
    table.photo()
    table.play(*["draw"] * 4).photo()
    table.follower.count_stock(0)
    assert (table.follower.position.is_over, table.follower.question.places) == (False, ("under",))
    table.follower.correct("under", "5s")
    assert "only if your last move was the draw" in table.follower.hint().reason


FORMAT_1 = json.loads((Path(__file__).parent / "followers-format-1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", FORMAT_1)
def test_a_game_saved_in_format_1_opens_and_undoes_as_it_did(name):
    """The samples, and what they held after each undo, were written by the release that had that format."""
    follower = Follower.loads(Follower.loads(FORMAT_1[name]["saved"]).dumps())
    assert json.loads(follower.dumps())["format"] == 2
    for at, then in enumerate(FORMAT_1[name]["undoing"]):
        if at:
            follower.undo()
        assert (follower.position and follower.position.one_line()) == then["position"]
        assert list(follower.stock_range) == then["stock"]
        assert {str(at): list(map(str, cards)) for at, cards in follower.doubts.items()} == then["doubts"]
        assert (follower.question and follower.question.kind) == then["asks"]
    assert not follower.can_undo


def test_a_correction_that_is_corrected_lifts_the_doubt_that_it_cast():
    table = photographed()
    table.follower.correct(0, "Qd")
    assert list(table.follower.doubts) == [1]
    table.restart().follower.correct(0, "9c")
    assert (table.follower.doubts, table.follower.position.pyramid) == ({}, table.position.pyramid)


NOTHING = TableView((None,) * 28, continuous=False, is_photo=True, stock_is_gone=True)
LAST_CARDS = "Pyramid: 9c" + " --" * 27 + "; Stock: 4d Qh; Waste: As"


def test_a_picture_of_nothing_is_asked_about_however_little_was_left():
    table = RealTable(LAST_CARDS)
    table.photo()
    assert told(table.follower.see(NOTHING)) == ["question"]
    assert told(table.follower.clear(every_card=False)) == ["catch-up"]
    assert (table.follower.position.score, table.follower.position.is_won) == (28, False)
    assert told(table.follower.see(NOTHING)) == ["question"]
    assert told(table.follower.carry_on()) == ["catch-up", "over"]


@pytest.mark.parametrize(("seen", "kind"), [(clear("Jh"), "cleared"), (doubtful("9c"), "last-card")])
def test_a_lone_card_that_may_be_a_pile_is_asked_about(seen, kind):
    table = photographed()
    table.follower.see(replace(NOTHING, pyramid=(seen, *[None] * 27), stock_is_gone=False))
    assert (table.follower.question.kind, table.follower.hint(), table.follower.position.score) == (
        kind,
        None,
        0,
    )
