"""A backup restores whole, anywhere, and only ever adds."""

import io
import re
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from companion.cli import cli
from companion.store import backups, migrations
from companion.store.database import FILE_NAME, Database
from companion.store.nights import Nights
from companion.store.patience_games import PatienceGames
from companion.web import create_app
from pyramid_core import InputError, patience
from tests.companion.night.host import Host
from tests.companion.test_formats import restore as from_dump


@pytest.fixture
def other(tmp_path):
    with closing(Database(tmp_path / "other")) as database:
        yield database


def host_of(database, night=None):
    return Host(create_app(database).test_client(), database, night and f"/poker/nights/{night}")


def play_patience(database, deal, draws, game_id=None):
    game = patience.Game(patience.numbered_deal(deal))
    for _ in range(draws):
        game.play("draw")
    if game_id:
        return PatienceGames(database).save(game_id, game)
    return PatienceGames(database).create(game, source="screen", deal=deal)


def everything(database):
    """What a player can see of it, without the ids, which differ from one computer to another."""
    nights, seen = Nights(database), []
    for night in nights.all() + nights.all(discarded=True):
        ledger = [(entry.summary, entry.table, entry.result) for entry in nights.ledger(night)]
        seen.append(
            (night.uid, night.discarded, night.version, night.undoable, night.playing, night.payments, ledger)
        )
    with database.read() as sql:
        seen += map(
            tuple, sql.execute("SELECT payments FROM nights JOIN season_plans AS p ON p.id = season_plan")
        )
        columns = "g.rules, start, moves, follower, played_at, score, s.started_at"
        seen += map(
            tuple,
            sql.execute(
                f"SELECT {columns} FROM patience_games g LEFT JOIN patience_series s ON s.id = series"
            ),
        )
    return sorted(map(lambda each: re.sub(r"event_id=\d+", "", repr(each)), seen))  # noqa: C417


@pytest.mark.parametrize("number", migrations.shipped())
@pytest.mark.parametrize("is_in_use", [False, True])
def test_each_format_restores_whole_and_only_once(tmp_path, other, number, is_in_use):
    with from_dump(number, tmp_path / FILE_NAME):
        pass
    as_copied = (tmp_path / FILE_NAME).read_bytes()
    if is_in_use:
        host_of(other).start().hand("5", "Ann")
        play_patience(other, 77, 3)
    before = everything(other)
    assert backups.restore(other, as_copied, for_real=False).nights
    assert everything(other) == before
    assert backups.restore(other, as_copied)
    with closing(Database(tmp_path)) as original:
        assert everything(other) == sorted(before + everything(original))
        assert not backups.restore(other, backups.back_up(original))


def test_a_backup_made_during_taps_is_of_one_moment_and_later_play_is_added_to_it(database, other):
    host, game = host_of(database).start(), play_patience(database, 1, 2)
    tapping = threading.Thread(target=lambda: [host.hand("2", name) for name in ("Ann", "Bo", "Cy") * 2])
    made = [backups.back_up(database)]
    tapping.start()
    while tapping.is_alive():
        made.append(backups.back_up(database))
    play_patience(database, 1, 5, game)
    for content in made[:: len(made) // 5 + 1]:
        backups.restore(other, content)
        assert sum(Nights(other).all()[0].table.nets.values()) <= 0  # an open hand's pot is nobody's
    assert backups.restore(other, backups.back_up(database)).games_further == 1
    assert everything(other) == everything(database)
    assert not backups.restore(other, made[0])
    host_of(other, 1).do("undo")


def test_a_night_that_went_two_ways_is_kept_twice_and_counts_once(database, other):
    host = host_of(database).start()
    backups.restore(other, backups.back_up(database))
    host.hand("5", "Ann")
    host_of(other, 1).hand("3", "Bo")
    before = everything(other)
    assert backups.restore(other, backups.back_up(database)).parted
    assert set(before) < set(everything(other))
    assert [night.table for night in Nights(other).all(discarded=True)] == [host.night.table]
    assert not backups.restore(other, backups.back_up(database))


def test_one_damaged_game_does_not_cost_the_rest_of_a_backup(database, other):
    for where, deal, draws in ((database, 1, 2), (database, 2, 2), (other, 1, 1)):
        play_patience(where, deal, draws)
    with database.write() as sql:
        sql.execute("UPDATE patience_games SET moves = '[', revision = 5 WHERE id = 1")
    assert backups.restore(other, backups.back_up(database)).games == 2


def altered(content, statement, folder):
    zipfile.ZipFile(io.BytesIO(content)).extract(FILE_NAME, folder)
    with closing(sqlite3.connect(folder / FILE_NAME)) as sql:
        sql.executescript(statement)
    return (folder / FILE_NAME).read_bytes()


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda content, _: b"", "damaged"),
        (lambda content, _: content[:-40], "damaged"),
        (lambda content, _: content[:500] + bytes([content[500] ^ 1]) + content[501:], "damaged"),
        (lambda *where: altered(where[0], "PRAGMA application_id = 7", where[1]), "not a backup"),
        (lambda *where: altered(where[0], "DROP TABLE patience_series", where[1]), "damaged"),
        (lambda *where: altered(where[0], "UPDATE nights SET settings = '{'", where[1]), "damaged"),
        (lambda *where: altered(where[0], "PRAGMA user_version = 99", where[1]), "newer"),
    ],
    ids=["empty", "cut off", "one bit", "foreign", "other tables", "spoilt text", "newer"],
)
def test_a_damaged_or_foreign_file_is_refused_with_nothing_changed(
    database, other, tmp_path, spoil, complaint
):
    host_of(database).start()
    with pytest.raises(InputError, match=complaint):
        backups.restore(other, spoil(backups.back_up(database), tmp_path))
    assert everything(other) == []


def test_the_commands(database, tmp_path):
    def run(*arguments, **options):
        return CliRunner().invoke(cli, list(map(str, arguments)), **options)

    play_patience(database, 1, 2)
    file, elsewhere = tmp_path / "games", ["--data", tmp_path / "elsewhere"]
    assert "There are no games" in run("backup", file, *elsewhere).stderr
    assert run("backup", file, "--data", database.path.parent).exit_code == 0
    assert "exists already" in run("backup", file, "--data", database.path.parent).stderr
    assert run("restore", file, *elsewhere, input="n").exit_code == 1
    assert "1 game of patience.\nRestored." in run("restore", file, *elsewhere, "--yes").stdout
    assert "here already" in run("restore", file, *elsewhere).stdout


def test_the_page_shows_what_it_will_add_in_chromium(page, database, other, tmp_path):
    host_of(other).start()
    (tmp_path / "theirs").write_bytes(backups.back_up(other))
    page.goto("/backup")
    page.locator("[name=backup]").set_input_files(tmp_path / "theirs")
    expect(page.locator("main li")).to_contain_text("with Ann, Bo, Cy and Di")
    assert everything(database) == []
    page.get_by_role("button", name="Restore").tap()
    expect(page.locator("h1")).to_have_text("Restored")
    page.goto("/backup")
    with page.expect_download() as download:
        page.get_by_role("link", name="Back up").tap()
    assert not backups.restore(other, download.value.path().read_bytes())
    assert everything(database) == everything(other)
