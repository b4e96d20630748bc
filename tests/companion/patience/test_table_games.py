"""Patience at a real table, from a picture or from typed cards, on the photo page and the live page."""

import io
import re

import pytest

from pyramid_core import patience
from pyramid_core.cards import parse_cards
from pyramid_core.patience import Position
from pyramid_core.patience.follow import Glimpse
from tests.patience.real_table import DEAL  # Its bottom row is 6d 7c Ks 5h 9d 4c 8c, and its stock 3c 3d 5s.
from tests.vision.samples import FOLDER, PYRAMID  # The bottom row is 5h Tc 9c Jd 6d Ac 2s.

SAMPLE = (FOLDER / "patience.jpg").read_bytes()
OTHER_DEAL = patience.numbered_deal(30)


def after(*moves, rules="standard"):
    position = Position.parse(DEAL, rules)
    for move in moves:
        position = position.after(move)
    return position


def outlined(player, mark):
    return set(re.findall(rf'class="{mark}[^"]*" data-outline="(\w+)"', player.html))


def test_a_picture_gets_its_hint_drawn_on_it_and_is_not_kept(player, database):
    player.photograph(SAMPLE)
    hinted = re.search(r'data-places="([\w ]*)" [^>]* id="follow"', player.html)[1].split() or ["stock"]
    assert outlined(player, "to-take") == set(hinted)
    assert "data:image/jpeg" in player.html
    assert "estimate" in player.text
    player.open(player.address)
    assert "data:image" not in player.html
    assert not any(b"JFIF" in file.read_bytes() for file in database.path.parent.iterdir())


def test_a_hint_to_draw_marks_the_stock_and_the_cards_to_leave(either_player, reader_sees, monkeypatch):
    position = after("Ks", "6d+7c")
    pair, draw = position.resolve("5h+8c"), position.resolve("draw")
    hint = patience.Hint(reason="Draw: it can wait.", ranked=(patience.Option(draw), patience.Option(pair)))
    monkeypatch.setattr("pyramid_core.patience.follow.Follower.hint", lambda _: hint)
    reader_sees(position)
    either_player.photograph()
    assert outlined(either_player, "to-take") == {"stock"}
    assert outlined(either_player, "to-leave") == set(map(str, pair.places))


def test_any_other_move_can_be_asked_about(either_player, reader_sees):
    player = either_player
    reader_sees(after("Ks"))
    player.photograph()
    moves = re.findall(r'data-why-not="([^"]+)"', player.html)
    assert len(moves) == len(after("Ks").legal_moves()) - 1
    fields = {"revision": re.search(r'name="revision" value="(\d+)"', player.html)[1], "move": moves[0]}
    assert "The hint is to" in player.client.post(f"{player.address}/why-not", data=fields).json["reason"]


def test_a_game_in_which_nothing_more_can_go_offers_its_end(either_player, reader_sees, monkeypatch):
    player = either_player
    reader_sees(after())
    player.photograph()
    draw = patience.Option(after().resolve("draw"))
    hint = patience.Hint(reason="Nothing more can be removed.", ranked=(draw,), over=True)
    monkeypatch.setattr("pyramid_core.patience.follow.Follower.hint", lambda _: hint)
    player.play("Ks")
    assert "Nothing more can be removed. End the game" in player.text
    player.post("end")
    assert (player.games.get(1).ended, player.games.get(1).score) == (True, 1)


def test_the_readers_advice_shows_with_every_picture(either_player, reader_sees):
    for position in (after(), after("Ks")):
        reader_sees(position, advice=(f"Move closer than {position.score}.",))
        either_player.photograph()
        assert f"Move closer than {position.score}." in either_player.text


def test_new_outlines_never_lie_on_the_last_photo(player, reader_sees):
    def photo():
        return re.findall(r'<image id="([\w-]+)"', player.html)

    reader_sees(after())
    player.photograph()
    first = photo()
    player.post("correct", place=0, card="9h")
    assert photo() == first != []
    reader_sees(after("Ks"))
    player.photograph()
    assert first != photo() != []
    player.play("6d+7c")
    assert photo() == []


def test_doubt_corrections_and_rules_outlast_a_restart_and_later_pictures(either_player, reader_sees):
    player, misread = (
        either_player,
        {0: Glimpse(parse_cards("8h 9c")), 1: Glimpse(parse_cards("Jh"), True, True)},
    )
    reader_sees(after(), misread)
    player.photograph(rules="standard,passes=3")
    player.post("correct", place=1, card="Qd")
    for position in (after("Ks"), after("Ks", "6d+7c")):
        player.restart()
        assert (player.known_cards().get(0), player.known_cards()[1]) == (None, "Qd")
        assert "Standard (3 passes)" in player.text
        reader_sees(position, misread)
        player.photograph()
    assert (player.known_cards()[1], player.saved.score) == ("Qd", 3)


def test_cards_that_were_not_read_give_no_verdict(either_player, reader_sees):
    reader_sees(after(), {0: Glimpse(), 1: Glimpse()})
    either_player.photograph()
    assert {0, 1}.isdisjoint(either_player.known_cards())
    assert "cannot be won" not in either_player.text
    assert "estimate" in either_player.text


def test_the_waste_the_stock_and_a_missed_card_are_put_right_and_each_is_undone(either_player, reader_sees):
    player = either_player
    reader_sees(after("draw", "draw", rules="relaxed"), {23: None})
    player.photograph(rules="relaxed")
    pages = []
    for action, fields, shown in [
        ("correct", {"place": "waste", "card": "3h"}, lambda: player.known_cards()["waste"] == "3h"),
        ("correct", {"place": 23, "card": "Ks"}, lambda: player.known_cards()[23] == "Ks"),
        ("count", {"number": 22}, lambda: "Stock 22" in player.text),
        ("pass", {"number": 2}, lambda: "Pass 2 of 3" in player.text),
        ("count", {"number": 0}, lambda: "Stock 0 " in player.text),
    ]:
        pages.append(player.text)
        player.post(action, **fields)
        assert shown()
    player.restart()
    for before in reversed(pages):
        player.post("undo")
        assert re.search("Stock [\\d–]+ Waste.*?Pass \\d", before)[0] in player.text
    assert (player.known_cards()["waste"], player.known_cards().get(23)) == ("3d", None)


def test_a_second_tap_from_the_same_page_does_nothing(either_player, reader_sees):
    reader_sees(after())
    either_player.photograph()
    page = either_player.html
    either_player.play("draw 3")
    either_player.html = page
    assert "moved on" in either_player.refused("play", 409, move="draw 3")


def test_moves_after_a_foul_are_saved(either_player, reader_sees):
    player = either_player
    reader_sees(after("Ks"))
    player.photograph()
    player.play("5h+8c")
    reader_sees(after("Ks", "5h+8c"), {0: None})
    player.photograph()
    if player.question[0] == "lost":
        player.post("carry-on")
    player.play("6d+7c")
    score = re.search(r"Score (\d+) of", player.text)[1]
    player.restart()
    assert f"Score {score} of" in player.text
    assert player.saved.score == int(score) >= 5


@pytest.mark.parametrize(("answer", "games"), [("undo", 1), ("carry-on", 2)])
def test_a_picture_of_another_deal_is_asked_about(either_player, reader_sees, answer, games):
    player = either_player
    reader_sees(after())
    player.photograph()
    player.play("Ks")
    reader_sees(OTHER_DEAL)
    player.photograph()
    assert player.question[0] == "other-deal"
    assert 'id="hint-move"' not in player.html
    player.post(answer)
    player.play("6d+7c" if answer == "undo" else "2d+Jc")
    player.restart()
    assert player.games.count_unfinished() == games
    first = player.games.get(1)
    assert (first.score, first.follow().question) == (3 if answer == "undo" else 1, None)


def test_a_photo_that_does_not_fit_the_rules_offers_those_that_do(either_player):
    player = either_player
    if is_live := bool(player.address):
        player.post("start", rules="double")
    sent = {"picture": (io.BytesIO(SAMPLE), "table.jpg")} | ({} if is_live else {"rules": "double"})
    address = "/patience/live/photo" if is_live else "/patience/pictures"
    offers = player.client.post(address, data=sent, headers={"Accept": "application/json"}).json["offers"]
    assert offers[0]["words"] == "Play it as Standard"
    player.photograph(SAMPLE, **offers[0]["fields"])
    assert "Score 0 of 28" in player.text


def test_the_rules_can_be_chosen_after_the_photo(player, reader_sees):
    reader_sees(after())
    player.photograph()
    assert "lay the cards out differently" in player.refused("rules", rules="double")
    player.post("rules", rules="relaxed")
    assert (player.saved.rules.passes, player.saved.preset) == (3, "relaxed")


def test_the_live_table_does_not_revive_a_game_that_was_left(live_player, reader_sees):
    reader_sees(after())
    live_player.photograph()
    live_player.play("Ks")
    live_player.post("start", rules="microsoft")
    assert "The last game is kept, unfinished" in live_player.text
    live_player.restart()
    assert "Aim, then deal Microsoft" in live_player.text
    assert live_player.games.count_unfinished() == 1


@pytest.mark.parametrize(("answer", "series"), [("end-deal", 1), ("outside-series", None)])
def test_the_live_table_asks_before_it_ends_a_deal_of_a_series(live_player, reader_sees, answer, series):
    player = live_player
    player.client.post("/patience/series", data={"deals": 2})
    player.client.post("/patience/deals", data={"rules": "tuts-tomb"})
    reader_sees(after())
    player.photograph(rules="tuts-tomb")
    player.play("Ks")
    assert "Deal 1 of your series is still in play" in player.text
    player.restart()
    assert "Deal 1 of your series is still in play" in player.text
    assert not player.games.get(1).ended
    player.post(answer)
    assert (player.saved.series, player.saved.score, player.games.get(1).ended) == (series, 1, bool(series))


def test_a_game_whose_question_about_the_series_was_never_answered_is_kept(live_player, reader_sees):
    player = live_player
    player.client.post("/patience/series", data={"deals": 2})
    player.client.post("/patience/deals", data={"rules": "tuts-tomb"})
    reader_sees(after())
    player.photograph(rules="tuts-tomb")
    player.play("Ks")
    player.post("start", rules="standard")
    player.post("end-last")
    assert [(game.score, game.series, game.ended) for game in map(player.games.get, (1, 2))] == [
        (0, 1, False),
        (1, None, True),
    ]


def test_a_game_goes_from_the_photo_page_to_the_live_page_and_back(player, live_player, reader_sees):
    reader_sees(after("draw"))
    player.photograph()
    live_player.post("start", game=player.saved.id)
    live_player.post("correct", place="waste", card="3h")
    player.open(player.address)
    assert player.known_cards()["waste"] == "3h"
    player.play("Ks")
    live_player.open(live_player.address)
    assert "Score 1 of" in live_player.text


def test_the_sample_is_no_deal_of_a_series(player, reader_sees):
    reader_sees(Position.parse(PYRAMID))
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


def test_a_correction_that_the_pack_cannot_hold_puts_its_rivals_in_doubt(player):
    player.post("/patience/games", cards=PYRAMID)
    player.play("draw 6")
    player.post("correct", place=0, card="6")
    assert player.known_cards()[0] == "6"
    assert sum(card[0] == "6" for card in player.known_cards().values()) <= 4


def test_a_card_that_is_buried_in_a_column_can_be_corrected(player, reader_sees):
    reader_sees(after(rules="giza"))
    player.photograph(rules="giza")
    assert 'id="place-column1-2"' in player.html
    player.post("correct", place="column1-2", card="3")
    assert str(player.saved.follow().position.pile("column1").cards[0]) == "3"
