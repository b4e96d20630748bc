"""Patience at a real table, from a picture or from typed cards."""

import io
import re

import pytest

from pyramid_core import patience
from pyramid_core.cards import parse_cards
from pyramid_core.patience import Position
from pyramid_core.patience.analysis.swaps import judge_deal, swapped
from pyramid_core.patience.follow import Glimpse
from tests.patience.real_table import DEAL  # Its bottom row is 6d 7c Ks 5h 9d 4c 8c, and its stock 3c 3d 5s.
from tests.patience.test_follow_photos import FORMAT_1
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
    assert "estimate" in player.text
    photo = re.search(r'<image [^>]* href="([^"]+)"', player.html)[1]
    assert player.client.get(photo).mimetype == "image/jpeg"
    player.play("Jd+2s")
    assert player.client.get(photo).status_code == 404
    assert not any(b"JFIF" in file.read_bytes() for file in database.path.parent.iterdir())


def test_a_hint_to_draw_marks_the_stock_and_the_cards_to_leave(player, reader_sees, monkeypatch):
    position = after("Ks", "6d+7c")
    pair, draw = position.resolve("5h+8c"), position.resolve("draw")
    hint = patience.Hint(
        reason="Draw: it can wait.",
        order="Draw",
        why="it can wait.",
        ranked=(patience.RankedMove(draw), patience.RankedMove(pair)),
    )
    monkeypatch.setattr("pyramid_core.patience.follow.Follower.hint", lambda _: hint)
    reader_sees(position)
    player.photograph()
    assert outlined(player, "to-take") == {"stock"}
    assert outlined(player, "to-leave") == set(map(str, pair.places))


def test_any_other_move_can_be_asked_about(player, reader_sees):
    reader_sees(after("Ks"))
    player.photograph()
    moves = re.findall(r'data-why-not="([^"]+)"', player.html)
    assert len(moves) == len(after("Ks").legal_moves()) - 1
    fields = {"revision": re.search(r'name="revision" value="(\d+)"', player.html)[1], "move": moves[0]}
    assert "The hint is to" in player.client.post(f"{player.address}/why-not", data=fields).json["reason"]


def test_a_game_in_which_nothing_more_can_go_offers_its_end(player, reader_sees, monkeypatch):
    reader_sees(after())
    player.photograph()
    draw = patience.RankedMove(after().resolve("draw"))
    hint = patience.Hint(reason="Nothing more can be removed.", ranked=(draw,), over=True)
    monkeypatch.setattr("pyramid_core.patience.follow.Follower.hint", lambda _: hint)
    player.play("Ks")
    assert re.search("Nothing more can be removed.* End the game", player.text)
    player.post("end")
    assert (player.games.get(1).ended, player.games.get(1).score) == (True, 1)


def test_the_readers_advice_shows_with_every_picture(player, reader_sees):
    for position in (after(), after("Ks")):
        reader_sees(position, advice=(f"Move closer than {position.score}.",))
        player.photograph()
        assert f"Move closer than {position.score}." in player.text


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


def test_doubt_corrections_and_rules_outlast_a_restart_and_later_pictures(player, reader_sees):
    misread = {0: Glimpse(parse_cards("8h 9c")), 1: Glimpse(parse_cards("Jh"), True, True)}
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


def test_cards_that_were_not_read_give_no_verdict(player, reader_sees):
    reader_sees(after(), {0: Glimpse(), 1: Glimpse()})
    player.photograph()
    assert {0, 1}.isdisjoint(player.known_cards())
    assert "cannot be won" not in player.text
    assert "estimate" in player.text


def test_the_waste_the_stock_and_a_missed_card_are_put_right_and_each_is_undone(player, reader_sees):
    reader_sees(after("draw", "draw", rules="relaxed"), {23: None})
    player.photograph(rules="relaxed")
    pages = []
    for action, fields, shown in [
        ("correct", {"place": "waste", "card": "3h"}, lambda: player.known_cards()["waste"] == "3h"),
        ("correct", {"place": 23, "card": "Ks"}, lambda: player.known_cards()[23] == "Ks"),
        ("count", {"number": 22}, lambda: "Stock 22" in player.text),
        ("pass", {"number": 2}, lambda: "Pass 2/3" in player.text),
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


def test_a_second_tap_from_the_same_page_does_nothing(player, reader_sees):
    reader_sees(after())
    player.photograph()
    page = player.html
    player.play("draw 3")
    player.html = page
    assert "moved on" in player.refused("play", 409, move="draw 3")


def test_moves_after_a_foul_are_saved(player, reader_sees):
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
def test_a_picture_of_another_deal_is_asked_about(player, reader_sees, answer, games):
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


def test_a_photo_that_does_not_fit_the_rules_offers_those_that_do(player):
    sent = {"picture": (io.BytesIO(SAMPLE), "table.jpg"), "rules": "double"}
    refusal = player.client.post("/patience/pictures", data=sent, headers={"Accept": "application/json"}).json
    assert refusal["error"] == "This looks like a whole pyramid of 7 rows, not 9."
    offers = refusal["offers"]
    assert offers[0]["words"] == "Play it as Standard"
    player.photograph(SAMPLE, **offers[0]["fields"])
    assert "Score 0 of 28" in player.text


def test_the_rules_can_be_chosen_after_the_photo(player, reader_sees):
    reader_sees(after())
    player.photograph()
    assert "lay the cards out differently" in player.refused("rules", rules="double")
    player.post("rules", rules="relaxed")
    player.play("Ks")
    assert (player.saved.rules.passes, player.saved.preset) == (3, "relaxed")


def test_the_live_table_does_not_revive_a_game_that_was_left(player, reader_sees):
    reader_sees(after())
    player.photograph()
    player.play("Ks")
    player.post("start", rules="microsoft")
    assert "The last game is kept, unfinished" in player.text
    player.restart()
    assert 'value="microsoft" checked' in player.html
    assert player.games.count_unfinished() == 1


@pytest.mark.parametrize(("answer", "series"), [("end-deal", 1), ("outside-series", None)])
def test_the_live_table_asks_before_it_ends_a_deal_of_a_series(player, reader_sees, answer, series):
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


def test_a_game_whose_question_about_the_series_was_never_answered_is_kept(player, reader_sees):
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


def test_every_screen_shows_the_same_game_at_each_of_its_addresses(player, reader_sees):
    reader_sees(after("draw"))
    player.photograph()
    player.post("correct", place="waste", card="3h")
    player.play("Ks")
    for address in ("/patience", "/patience/live", "/patience/live?game=1", "/patience/games/1"):
        player.open(address)
        assert (player.known_cards()["waste"], "Score 1 of" in player.text) == ("3h", True)


def test_looking_at_another_game_changes_nothing_and_playing_it_takes_it_up(player):
    for cards in (PYRAMID, DEAL):
        player.post("/patience/games", cards=cards)
    player.open("/patience/games/1")
    assert 'data-card="9c"' in player.client.get("/patience").text.partition('id="place-0"')[2][:200]
    player.play("Jd+2s")
    player.open("/patience")
    assert (player.saved.id, player.saved.score, player.games.count_unfinished()) == (1, 2, 2)


def test_first_photos_and_retakes_add_nothing_to_the_unfinished_games(player, reader_sees):
    for position in (after(), after(), OTHER_DEAL):
        reader_sees(position)
        player.photograph(rules="standard")
    assert player.games.count_unfinished() == 0


def test_a_tap_from_before_a_restart_still_counts_once(player):
    player.post("/patience/games", cards=PYRAMID)
    page = player.html
    for status in (200, 409):
        player.restart()
        player.html = page
        assert player._send("play", {"move": "draw 3"}).status_code == status


def test_the_player_can_always_say_that_they_won_and_no_empty_review_is_offered(player, reader_sees):
    reader_sees(after(), advice=("Check the apex.",))
    player.photograph()
    player.post("cleared")
    assert ("You won" in player.text, "Check the apex" in player.text) == (True, False)
    assert "review" not in player.text
    player.open("/patience/games/1/review")
    assert "You won" in player.text
    assert "0 moves" not in player.text
    player.photograph()
    assert ("Score 0 of" in player.text, player.games.get(1).won) == (True, True)


def test_an_ended_game_takes_no_more_taps_until_it_is_played_on(player):
    player.post("/patience/games", cards=PYRAMID)
    player.post("end")
    assert "has been ended" in player.refused("play", move="Jd+2s")
    player.post("reopen")
    player.play("Jd+2s")
    assert (player.saved.id, player.saved.score) == (1, 2)


LOST_ON_SIGHT = next(
    deal for deal in map(patience.numbered_deal, range(1, 99)) if judge_deal(deal.view()).grade == "lost"
)


def test_a_lost_deal_is_made_fair_by_swaps_that_a_photo_or_a_tap_confirms(player, reader_sees):
    first, *rest = swaps = patience.winning_swaps(LOST_ON_SIGHT.view())
    reader_sees(LOST_ON_SIGHT)
    player.photograph()
    assert "This deal cannot be won. Make it a fair deal" in player.text
    player.post("plan-swaps")
    assert outlined(player, "to-swap") == set(map(str, first))
    player.restart()
    reader_sees(swapped(LOST_ON_SIGHT, [first]))
    player.photograph()
    for swap in rest:
        assert outlined(player, "to-swap") == set(map(str, swap))
        player.post("swapped")
    fair = swapped(LOST_ON_SIGHT, swaps)
    assert player.known_cards() == dict(enumerate(map(str, fair.pyramid)))
    assert not re.search("cannot be won|Make it a fair deal", player.text)
    player.play(f"draw {fair.stock[0]}")
    player.post("end")
    player.open("/patience/results")
    assert "Real cards, with help" in player.text


def test_a_lost_game_tells_the_best_score(player):
    game = patience.Game(patience.numbered_deal(30))
    while not game.is_over:
        game.play(game.legal_moves()[-1])
    player.post("/patience/games", cards=game.start.one_line())
    player.play(*game.moves)
    assert f"You cleared {game.score}; the best possible was 28." in player.text


def test_another_pass_lets_a_game_go_on_and_marks_it_as_helped(player):
    player.post(
        "/patience/games",
        cards="Pyramid: 9c Qd 2d" + " --" * 25 + "; Stock: empty; Waste (top first): 4d As Jh",
    )
    assert "No moves are left" in player.text
    assert "Allow another pass" in player.text
    player.post("another-pass")
    player.play("redeal")
    assert (player.saved.rules.passes, player.saved.helped, player.saved.is_over) == (2, True, False)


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
    assert re.search(r'id="place-column1-2".*? data-card="(\w+)"', player.html)[1] == "3"


@pytest.mark.parametrize("source", ["table", "camera"])
def test_a_game_that_either_of_the_old_pages_saved_opens_and_plays_on(player, database, source):
    with database.write() as sql:
        sql.execute(
            "INSERT INTO patience_games (source, rules, follower, played_at, score, won, is_over) "
            "VALUES (?, 'relaxed', ?, '2026-01-01T12:00:00+00:00', 4, 0, 0)",
            (source, FORMAT_1["photos and corrections"]["saved"]),
        )
        if source == "camera":
            sql.execute("INSERT INTO patience_live_table (id, rules, game) VALUES (1, 'relaxed', 1)")
    player.open("/patience/live" if source == "camera" else "/patience/games/1")
    player.post("undo")
    player.play("9d+4c")
    assert (player.saved.id, player.saved.score, player.known_cards()["waste"]) == (1, 5, "3d")


def test_a_table_with_no_card_known_to_be_left_asks_whether_the_stock_has_gone_too(player):
    player.post("/patience/games", cards="Pyramid: Kc" + " --" * 27 + "; Waste: empty")
    player.play("Kc")
    assert "Has every card gone?" in player.text
    player.post("cleared")
    assert player.saved.won
