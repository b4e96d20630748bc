"""Damage inside one saved game is that game's alone, and the game can be mended, ended or deleted."""

import json

import pytest

from pyramid_core import InputError, patience
from tests.vision.samples import PYRAMID

# As the first release saved it after a photo: its piles hold more cards than the pack has left.
IMPOSSIBLE = {
    "start": "Rules: standard; Pyramid: Kc Jd Ts 8s 9d 7h Th Td 3s Qh 9s 6c 8d Qd 2d 6d Jc 8h 7s Kd 4c 3c -- "
    "-- 9h Qs -- --; Stock: 19 unknown; Waste: 5c ...; Discards: none seen",
    "moves": json.dumps(
        [
            *("4c+9h", "8h+5c", "waste A", "Qs+A", "Kd", "2d+Jc", "6c+7s", "waste 5", "8d+5", "Td+3c"),
            *("waste 7", "6d+7", "waste A", "Qd+A", "waste A", "Qh+A", "waste 4", "9s+4", "Th+3s"),
            *("waste 6", "7h+6", "waste 4", "9d+4", "waste 3d"),
        ]
    ),
    "score": 24,
    "follower": None,
}
SPOILT = [
    {"moves": '["2d+Jc", "9d+9d"]'},
    {"moves": '["2d+Jc", dra'},
    {"moves": "7"},
    {"start": "Pyramid: 2h Ts K#"},
    {"start": None},
    {"start": b"Rules: stand\xff\xfe"},
    {"rules": "standerd"},
    {"source": "scream"},
    {"played_at": "yesterday"},
]


def spoil(database, game_id, **columns):
    with database.write() as sql:
        for name, value in columns.items():
            sql.execute(f"UPDATE patience_games SET {name} = CAST(? AS TEXT) WHERE id = ?", (value, game_id))


@pytest.mark.parametrize("columns", SPOILT, ids=str)
def test_a_damaged_game_is_named_and_the_rest_goes_on_working(player, database, columns):
    for _ in range(3):
        player.deal(30)
        player.play("2d+Jc")
    player.post("end")
    spoil(database, 2, **columns)
    spoil(database, 3, **columns)
    for address in (
        "/patience",
        "/patience/play",
        "/patience/games",
        "/patience/results",
        "/patience/games/1",
    ):
        player.open(address)
    player.play("draw")
    for address in ("/patience/games/3/review", "/patience/games/2"):
        player.open(address)
        assert f"Game {player.saved.id} cannot be opened as it was saved" in player.text
    assert "Game 2" in player.refused("play", 409, move="draw")
    player.post("mend")
    player.play("draw")
    assert player.saved.replay().start.pyramid == patience.numbered_deal(30).pyramid


@pytest.mark.parametrize("column", ["rules", "started_at"])
def test_a_damaged_series_is_named_and_can_be_deleted(player, database, column):
    player.post("/patience/series", deals="3")
    player.post("/patience/series/1/scores", score="20", deals_begun="0")
    with database.write() as sql:
        sql.execute(f"UPDATE patience_series SET {column} = 'spoilt'")
    for address in ("/", "/patience", "/patience/results", "/patience/series"):
        player.open(address)
    assert "Series 1 is damaged" in player.text
    player.post("/patience/series/1/delete")
    assert "damaged" not in player.text


def test_a_game_that_was_saved_in_an_impossible_state_is_mended_from_its_pyramid(player, database):
    player.post("/patience/games", cards=PYRAMID)
    spoil(database, 1, **IMPOSSIBLE)
    player.open("/patience/games/1")
    assert "Game 1 needs mending" in player.text
    assert "appears twice" in player.refused("mend", cards=PYRAMID.replace("2s", "8d"))
    player.post("mend")
    position = player.saved.replay().position
    assert (position.score, str(position.waste_top), position.stock_counted) == (24, "3d", False)
    assert 'id="hint"' in player.html


@pytest.mark.parametrize(("action", "results"), [("end", 1), ("delete", 0)])
def test_a_damaged_game_can_be_ended_or_deleted(player, database, action, results):
    player.post("/patience/games", cards=PYRAMID)
    spoil(database, 1, **IMPOSSIBLE)
    player.open("/patience/games/1")
    player.post(action)
    assert (player.games.count_unfinished(), len(player.games.tallies())) == (0, results)
    player.open("/patience/results")


def test_a_game_that_would_not_open_again_is_not_saved(player, monkeypatch):
    player.deal(30)
    game = player.saved.replay()
    game.play("2d+Jc")
    monkeypatch.setattr(patience.Move, "__str__", lambda _: "2d+2d")
    with pytest.raises(InputError, match="not saved"):
        player.games.save(1, game)
    assert player.saved.moves == []


def test_rules_that_were_spelt_in_two_ways_share_their_results(player, database):
    for _ in range(2):
        player.deal(30, "relaxed")
        player.post("end")
    spoil(database, 1, rules="standard,passes=3", preset=None)
    player.open("/patience/results")
    assert "Relaxed Played2" in player.text
