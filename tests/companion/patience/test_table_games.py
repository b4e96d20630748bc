"""Patience at a real table, from a picture or from typed cards."""

import re
from dataclasses import replace

import pytest

from pyramid_core import patience
from tests.vision.samples import PYRAMID  # The bottom row is 5h Tc 9c Jd 6d Ac 2s, and the waste 4h.


def outlined(player):
    return set(re.findall(r'data-outline="(\w+)"', player.html.partition('class="to-take"')[2]))


def test_a_picture_gets_a_hint_drawn_on_it(player, reader_sees):
    hint = patience.hint(reader_sees({}).position())
    player.photograph()
    assert hint.reason.partition(": ")[0] in player.text
    assert outlined(player) == set(map(str, hint.move.places)) != set()
    assert "data:image/jpeg" in player.html
    assert "estimate" in player.text


def test_the_picture_is_not_kept(player, reader_sees, database):
    player.photograph()
    player.open(player.address)
    assert "data:image" not in player.html
    assert player.games.latest() is None
    assert all("sqlite3" in file.name for file in database.path.parent.iterdir())


def test_a_doubtful_card_is_marked_until_it_is_corrected(player, reader_sees):
    table = reader_sees({})
    sightings = table.sightings  # A corrected table works its own out afresh.
    sightings[23], sure = replace(sightings[23], rank_sure=False), sightings[23]
    try:
        player.photograph()
    finally:
        sightings[23] = sure
    assert re.findall(r'doubtful" data-card="(\w+)"', player.html) == ["9c"]
    player.post("correct", place=23, card="9d")
    assert "No doubts" in player.text
    assert 'data-card="9d"' in player.html


def test_an_impossible_reading_is_explained_and_can_be_mended(player, reader_sees):
    reader_sees({15: None})
    player.photograph()
    assert "gap that is still covered" in player.text
    player.post("correct", place=15, card="7h")
    assert 'id="hint"' in player.html


def test_the_stock_and_pass_can_be_given(player, reader_sees):
    player.photograph()
    assert "more than 3" in player.refused("settings", rules="relaxed", pass_number=4)
    assert "9 rows" in player.refused("settings", rules="double")
    player.post("settings", rules="relaxed", stock_size=20, pass_number=2)
    assert "Stock 20" in player.text
    assert "Pass 2 of 3" in player.text


def test_the_first_move_saves_the_game_once(player, reader_sees):
    player.photograph()
    picture = player.address
    player.play("Jd+2s")
    player.post(f"{picture}/play", move="Jd+2s")
    assert [game.moves for game in player.games.unfinished(limit=5)] == [["Jd+2s"]]


def test_a_card_that_comes_into_view_is_asked_for_and_undone_with_its_move(player, reader_sees):
    player.photograph()
    player.play("draw 7", "6d+7", "9c+4h")
    assert "Which card is now on top of the waste?" in player.text
    player.play("waste 8")
    player.post("undo")
    assert player.saved.moves == ["draw 7", "6d+7"]


def test_a_new_picture_catches_up_with_the_moves(player, reader_sees):
    player.photograph()
    player.play("Jd+2s")
    game = player.address
    reader_sees({24: None, 27: None, 23: None, "waste": None})
    player.photograph("picture")
    assert player.address == game
    assert player.saved.moves[:2] == ["Jd+2s", "9c+4h"]
    assert "9♣ + 4♥" in player.text


def test_a_picture_that_does_not_follow_changes_nothing_until_it_is_played_from(player, reader_sees):
    player.photograph()
    player.play("Jd+2s")
    game = player.saved
    reader_sees({24: None, 27: None, 0: None})
    player.photograph("picture")
    assert "No fair moves lead" in player.text
    assert player.games.get(game.id) == game
    player.post("correct", place=0, card="8d")
    player.play("9c+4h")
    assert (player.saved.id, player.saved.score) == (game.id, 3)


def test_a_picture_of_another_deal_leaves_the_game_alone(player, reader_sees):
    player.post("/patience/games", cards=" ".join(reversed(PYRAMID.split())))
    game = player.saved
    player.photograph("picture")
    assert "other cards" in player.text
    player.play("Jd+2s")
    assert player.games.get(game.id) == game != player.saved


def test_the_sample_is_no_deal_of_a_series(player, reader_sees):
    player.post("/patience/series", deals=2)
    player.post("/patience/pictures/sample", rules="tuts-tomb")
    player.play("Jd+2s")
    assert player.saved.series is None


def test_typed_cards_start_a_game_and_its_text_starts_it_again(player):
    player.post("/patience/games", cards=PYRAMID.upper().replace("T", "10"), rules="relaxed")
    player.play("Jd+2s", "draw 4")
    position = player.saved.replay().position
    player.post("/patience/games", cards=str(position), rules="standard")
    assert player.saved.replay().position == position


def test_a_typing_mistake_is_named_with_its_place(player):
    message = player.refused("/patience/games", cards=PYRAMID.replace("2s", "8d"))
    assert "8d appears twice, in row 1 and in row 7" in message


@pytest.mark.parametrize(
    ("place", "card", "expected"),
    [
        pytest.param(21, "3h", {21: "3h"}, id="an unseen card"),
        pytest.param(21, "5d", {21: "5d", 9: "5h"}, id="two suits confused"),
        pytest.param(21, "8d", {21: "8d", 0: "8"}, id="the other card keeps its rank"),
        pytest.param("waste", "3", {"waste": "3"}, id="the first of two like draws"),
    ],
)
def test_a_card_is_corrected_in_a_game_under_way(player, place, card, expected):
    player.post("/patience/games", cards=PYRAMID)
    player.play("Jd+2s", "draw 7", "draw 7", "6d+7")
    player.post("correct", place=place, card=card)
    game = player.saved.replay()
    assert {place: str(game.position.card_at(place)) for place in expected} == expected
    assert game.score == 3


def test_a_correction_that_the_pack_cannot_hold_is_refused(player):
    player.post("/patience/games", cards=PYRAMID)
    player.play("draw 6")
    assert "does not add up" in player.refused("correct", place=0, card="6")
