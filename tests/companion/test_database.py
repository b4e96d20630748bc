import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from companion.store import database as store
from companion.store.database import FILE_NAME, Database, StoreError, sqlite_uri

FORMAT_1 = {
    1: ["CREATE TABLE notes (text TEXT); -- a comment; with a semicolon\nCREATE INDEX i ON notes (text);"]
}


def notes(database):
    with database.read() as sql:
        return [row["text"] for row in sql.execute("SELECT text FROM notes ORDER BY rowid")]


def add(database, *texts):
    with database.write() as sql:
        sql.executemany("INSERT INTO notes (text) VALUES (?)", [(text,) for text in texts])


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path, migrations=FORMAT_1)) as database:
        add(database, "kept")
        yield database


def test_a_new_folder_is_made_whatever_its_name(tmp_path):
    folder = tmp_path / "new" / "a ?#%20 ♥"
    Database(folder).close()
    Database(folder).close()
    assert (folder / FILE_NAME).stat().st_size


def test_a_write_is_flushed_before_it_returns(database):
    with database.read() as sql:
        assert sql.execute("PRAGMA synchronous").fetchone()[0] == 2  # FULL


def test_a_block_that_raises_leaves_no_trace_even_of_the_blocks_inside_it(database):
    def fail():
        with database.write():
            add(database, "lost")
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail()
    assert notes(database) == ["kept"]


def test_threads_and_a_second_connection_lose_no_write(database, tmp_path):
    with closing(Database(tmp_path, migrations=FORMAT_1)) as other:
        writers = [threading.Thread(target=add, args=[each, "more"]) for each in [database, other] * 8]
        for writer in writers:
            writer.start()
        for writer in writers:
            writer.join()
    assert len(notes(database)) == 17


def test_an_older_format_is_copied_and_then_migrated(database, tmp_path):
    database.close()
    with closing(Database(tmp_path, migrations={**FORMAT_1, 2: ["UPDATE notes SET text = 'new';"]})) as newer:
        assert notes(newer) == ["new"]
    with closing(sqlite3.connect(tmp_path / "pyramid-cards.format-1.sqlite3")) as copy:
        assert copy.execute("SELECT text FROM notes").fetchall() == [("kept",)]


def test_a_migration_that_fails_changes_nothing(database, tmp_path):
    with pytest.raises(sqlite3.OperationalError):
        Database(tmp_path, migrations={**FORMAT_1, 2: ["DELETE FROM notes;\nSELECT * FROM nowhere;"]})
    assert notes(database) == ["kept"]


def test_a_running_app_stops_writing_once_a_newer_version_has_migrated_the_file(database, tmp_path):
    Database(tmp_path, migrations={**FORMAT_1, 2: [""]}).close()
    with pytest.raises(StoreError, match="newer version"):
        add(database, "late")


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as sql:
        sql.execute(statement)


def scribble(path):
    content = path.read_bytes()
    path.write_bytes(content[:4096] + b"\xff" * 4096 + content[8192:])


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: path.write_bytes(b"x"), "damaged"),
        (lambda path: path.write_bytes(b"not a database " * 500), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (scribble, "damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "newer version"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a pyramid-cards database"),
    ],
    ids=["one byte", "junk", "cut off", "a page overwritten", "newer", "another program's"],
)
def test_a_file_that_cannot_be_trusted_is_reported_and_left_alone(database, tmp_path, spoil, complaint):
    database.close()
    spoil(database.path)
    before = database.path.read_bytes()
    with pytest.raises(StoreError, match=complaint):
        Database(tmp_path, migrations=FORMAT_1)
    assert database.path.read_bytes() == before


def test_damage_found_while_running_stops_all_writing(database, tmp_path):
    database.close()
    with closing(Database(tmp_path, migrations=FORMAT_1)) as running:
        scribble(running.path)
        with pytest.raises(StoreError, match="damaged"):
            notes(running)
        with pytest.raises(StoreError, match="damaged"), running.write() as sql:
            sql.execute("CREATE TABLE sound (text TEXT)")


def test_a_full_disk_is_reported_and_writing_resumes_when_there_is_room(database):
    with database.read() as sql:
        sql.execute("PRAGMA max_page_count = 4")
    with pytest.raises(StoreError, match="is full, so that was not saved"):
        add(database, "first", "long" * 10_000)
    assert notes(database) == ["kept"]
    with database.read() as sql:
        sql.execute("PRAGMA max_page_count = 1000")
    add(database, "again")
    assert notes(database) == ["kept", "again"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot limit a file's size")
@pytest.mark.parametrize("has_crashed", [False, True])
def test_on_a_full_disk_games_can_be_seen_and_saving_resumes_when_there_is_room(
    database, tmp_path, has_crashed
):
    import resource

    if not has_crashed:
        database.close()
    folder = shutil.copytree(tmp_path, tmp_path / "full", ignore=shutil.ignore_patterns("*-shm"))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        full = Database(folder, migrations={**FORMAT_1, 2: ["UPDATE notes SET text = upper(text);"]})
        assert notes(full) == ["KEPT"]
        with pytest.raises(StoreError, match="full"):
            add(full, "lost")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    add(full, "more")
    full.close()
    with closing(sqlite3.connect(full.path)) as sql:
        assert sql.execute("SELECT text FROM notes").fetchall() == [("KEPT",), ("more",)]


def test_a_log_that_gets_its_inode_with_its_first_byte_is_still_in_place(database, tmp_path, monkeypatch):
    """As on a FAT disk under macOS."""
    database.close()
    stat = type(tmp_path).stat

    def on_fat(path, **options):
        found = stat(path, **options)
        return found if found.st_size else os.stat_result((found.st_mode, 999_999_999, *found[2:]))

    monkeypatch.setattr(type(tmp_path), "stat", on_fat)
    with closing(Database(tmp_path, migrations=FORMAT_1)) as on_a_stick:
        for text in ("second", "third"):
            add(on_a_stick, text)
        assert notes(on_a_stick) == ["kept", "second", "third"]


def test_games_are_moved_out_of_the_reach_of_the_microsoft_store(tmp_path, monkeypatch):
    def folder_under(python):
        monkeypatch.setattr(store, "sys", SimpleNamespace(platform="win32", base_prefix=python))
        return store.default_folder()

    (usual := tmp_path / "AppData").mkdir()
    (usual / FILE_NAME).write_text("games")
    monkeypatch.setattr(store.platformdirs, "user_data_path", lambda *_, **__: usual)
    monkeypatch.setattr(store.Path, "home", lambda: tmp_path)
    assert folder_under(r"C:\Python") == usual
    safe = folder_under(r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13")
    assert (safe.parent.name, (safe / FILE_NAME).read_text()) == ("Saved Games", "games")
    assert folder_under(r"C:\Python") == safe


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="cannot be the data folder"):
        Database(tmp_path / "file" / "folder")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\a b.sqlite3"), "file:////nas/games/a%20b.sqlite3"),
        (PureWindowsPath(r"C:\Zoë\#1?.sqlite3"), "file:///C:/Zo%C3%AB/%231%3F.sqlite3"),
        (PurePosixPath("/home/100%.sqlite3"), "file:///home/100%25.sqlite3"),
    ],
)
def test_sqlite_takes_the_uri_of_any_path_even_on_a_network(path, uri):
    assert sqlite_uri(path) == uri
    sqlite3.connect(f"{uri}?mode=memory", uri=True).close()
