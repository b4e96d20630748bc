"""What any release has stored or exported must open in every later one.

The files in formats/ are never edited. A new format gets new files beside them.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.night import exchange
from companion.store import migrations
from companion.store.database import FILE_NAME, Database, StoreError
from companion.store.nights import Nights
from companion.store.patience_games import PatienceGames
from tests.companion.night.host import Host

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
