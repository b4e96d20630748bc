import sqlite3
import threading
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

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
