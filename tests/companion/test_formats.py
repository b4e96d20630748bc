"""What any release has stored or exported must open in every later one.

The files in formats/ are never edited. A new format gets new files beside them.
"""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from companion.night import exchange
from companion.store import migrations
from companion.store.database import FILE_NAME, Database, StoreError
from companion.store.nights import Nights
from companion.store.patience_games import PatienceGames
from companion.store.patience_series import PatienceSeries
from companion.web import create_app
from tests.companion.night.host import Host, winners, words

FORMATS = Path(__file__).with_name("formats")
NETS = {"Zoë": 5, "Di": 0, "Bo": -4, "Cyd": -1}
PAYOUTS = [{"Zoë": 0, "Bo": 7, "Cy": 3}, {"Bo": 0, "Cy": 6, "Zoë": 12}]
PAYMENTS = (("Bo", "Zoë", 4, True), ("Cyd", "Zoë", 1, False))


def restore(number, path):
    sql = sqlite3.connect(path)
    sql.executescript((FORMATS / f"database-{number}.sql").read_text("utf-8"))
    return closing(sql)


@pytest.fixture
def database(tmp_path):
    with restore(1, tmp_path / FILE_NAME):
        pass
    with closing(Database(tmp_path)) as database:
        yield database


def test_a_settled_night_of_format_1_is_as_it_was_settled(client, database):
    host = Host(client, database, "/poker/nights/1")
    assert (host.night.table.nets, host.night.payments) == (NETS, PAYMENTS)
    assert [entry.result.payouts for entry in host.ledger if entry.result] == PAYOUTS
    assert "Cyd pays Zoë €0.50" in host.see()
    assert "Round 2 Bo bets €1. Cy calls €0.50, all in." in host.see("/hands/1")
    while host.night.undoable:
        host.do("undo")
    assert host.stacks == [40, 40, 4]


def test_other_nights_of_format_1_carry_on(client, database):
    Host(client, database, "/poker/nights/2").tap("fold")
    assert [night.table.nets for night in Nights(database).all()[:2]] == [
        {"Ann": 5, "Bo": -5},
        {"Ann": 1, "Bo": -1},
    ]


def test_a_game_of_patience_of_format_1_replays(database):
    saved = PatienceGames(database).get(2)
    assert (saved.replay().score, saved.score, str(saved.rules), saved.series) == (2, 2, "tuts-tomb", 1)


# Dies with no clean-up just before the Nth statement that the upgrade runs, or half way through the copy.
KILLED_UPGRADE = """
import os, sqlite3, sys
from companion.store.database import Database
connect, left = sqlite3.connect, int(sys.argv[2])
def count(*_):
    global left
    if (left := left - 1) < 0:
        os._exit(9)
class Doomed(sqlite3.Connection):
    def execute(self, statement, *values):
        if self.in_transaction:
            count()
        return super().execute(statement, *values)
    def backup(self, copy):
        super().backup(copy, pages=8, progress=count)
    def __exit__(self, *error):
        count()
        return super().__exit__(*error)
sqlite3.connect = lambda *where, **options: connect(*where, **options, factory=Doomed)
Database(sys.argv[1])
"""


def contents(folder):
    with closing(Database(folder)) as database, database.read() as sql:
        return list(sql.iterdump())


def test_an_upgrade_that_is_killed_at_any_point_loses_nothing(tmp_path):
    (released := tmp_path / "released").mkdir()
    with restore(1, released / FILE_NAME) as sql:
        as_released = list(sql.iterdump())
    whole = contents(shutil.copytree(released, tmp_path / "undisturbed"))
    for survived in range(100):
        folder = shutil.copytree(released, tmp_path / str(survived))
        command = [sys.executable, "-c", KILLED_UPGRADE, folder, str(survived)]
        status = subprocess.run(command, check=False, timeout=60).returncode
        assert contents(folder) == whole
        with closing(sqlite3.connect(folder / "pyramid-cards.format-1.sqlite3")) as copy:
            assert list(copy.iterdump()) == as_released
        if status != 9:
            break
    assert (status, survived > 5) == (0, True)


def test_the_games_and_the_series_of_format_1_carry_on(client, database):
    assert [deal.score for deal in PatienceSeries(database).current().deals] == [2]
    for game_id in (1, 2):
        played = client.post(f"/patience/games/{game_id}/play", data={"move": "draw", "revision": 0})
        assert played.status_code == 303
    assert "Deal 1 of 2" in client.get("/patience/games/2").text


def test_an_export_of_version_1_imports():
    change = exchange.from_json((FORMATS / "night-1.json").read_bytes()).change
    assert (change.entries[-1].table.nets, change.payments) == (NETS, PAYMENTS)
    assert [entry.result.payouts for entry in change.entries if entry.result] == PAYOUTS


@pytest.mark.parametrize("number", migrations.shipped())
def test_no_released_migration_has_been_edited(number):
    def tables(sql):
        return set(sql.execute("SELECT name, sql FROM sqlite_master"))

    with restore(number, ":memory:") as released, closing(sqlite3.connect(":memory:")) as made:
        migrations.migrate(made, {n: scripts for n, scripts in migrations.shipped().items() if n <= number})
        assert tables(made) == tables(released)


@pytest.mark.parametrize("spoilt", [b'"butt\xff\xfe"', b'"buttox"', b"{button}"])
def test_spoilt_text_in_a_sound_file_is_reported_and_nothing_more_is_written(database, tmp_path, spoilt):
    database.close()
    content = database.path.read_bytes().replace(b'"button"', spoilt)
    database.path.write_bytes(content)
    with closing(Database(tmp_path)) as damaged:
        with pytest.raises(StoreError, match="is damaged"):
            Nights(damaged).all()
        with pytest.raises(StoreError, match="is damaged"), damaged.write():
            pass
    assert database.path.read_bytes() == content


def test_what_the_first_release_allowed_and_this_one_does_not_still_opens_and_plays_on(client, database):
    """It has level hands under the old K8, names that differ invisibly, and half a yen for a chip."""
    content = (FORMATS / "night-1-since-corrected.json").read_bytes()
    host = Host(client, database, f"/poker/nights/{Nights(database).take_in(exchange.from_json(content))}")
    assert exchange.from_json(client.get(f"{host.address}/export.json").data) == exchange.from_json(content)
    assert "In all: Ann ¥4.50, Ann\u200b ¥3, Cy ¥3." in host.see("/hands/1")
    assert "takes" not in host.see("/hands/1/replay?step=99")
    host.tap("checks-down")
    host.do("showdown", **winners("Cyd"))
    host.do("hands/2/void")
    assert host.night.table.nets == {"Ann": 1, "Ann\u200b": -2, "Cyd": 1}


def test_a_corrected_night_of_format_2_is_as_it_was(tmp_path):
    (folder := tmp_path / "second").mkdir()
    with restore(2, folder / FILE_NAME), closing(Database(folder)) as database:
        ledger = Nights(database).ledger(Nights(database).get(4))
    assert [list(entry.table.nets.values()) for entry in ledger[1:]] == [
        [0, 0, 0],
        [0, 0, 0],
        [-6, -4, 10],
        [-5, -4, 9],
    ]


def test_a_season_a_seat_and_a_followed_game_of_format_3_are_as_they_were(tmp_path):
    (folder := tmp_path / "third").mkdir()
    with restore(3, folder / FILE_NAME), closing(Database(folder)) as database:
        client = create_app(database).test_client()
        season = words(client.get("/poker/nights/results?from=2024-01-01&to=2024-01-31"))
        assert ("Bo has paid Ann £15" in season, "Cy pays Ann £15" in season) == (True, True)
        assert Nights(database).claims(7, "codes") == {"Bo": "phone"}
        assert len(PatienceGames(database).get(4).follow().position.stock) == 23
        exported = exchange.from_json((FORMATS / "night-3.json").read_bytes()).change
        assert tuple(exported.playing) == Nights(database).get(7).playing != ()
