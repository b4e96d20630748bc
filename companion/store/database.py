"""The database file: opening it without harming it, transactions, and plain words for what goes wrong."""

import os
import shutil
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

import platformdirs

from companion.store.migrations import Migrations, format_of, migrate, shipped

FILE_NAME = "pyramid-cards.sqlite3"
APPLICATION_ID = int.from_bytes(b"Pyra")
LOCK_WAIT_SECONDS = 5

_START_AFRESH = "It has been left as it is. To start afresh, move it away or name another folder with --data."
DAMAGED = "The database {path} is damaged. " + _START_AFRESH
FOREIGN = "{path} is not a pyramid-cards database. " + _START_AFRESH
NEWER = (
    "The database {path} is from a newer version of pyramid-cards, and has been left as it is. "
    "Upgrade pyramid-cards, or name another folder with --data."
)
GONE = (
    "The database {path} has been deleted, moved or replaced, so that was not saved. "
    "Put it back, or start pyramid-cards again."
)
_UNWRITABLE = "The database {path} cannot be written. Check the permissions of the file and of its folder."
_FULL = (
    "The disk that holds {path} is full, so that was not saved. "
    "Everything before it is safe. Free some space and try again."
)
_FAILING = (
    "The disk that holds {path} is full or failing, so that was not saved. "
    "Everything before it has been left as it is."
)
_COMPLAINTS = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FAILING,
    sqlite3.SQLITE_BUSY: "Another program has locked {path}, so that was not saved. Close it and try again.",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
}


class StoreError(Exception):
    """The data folder cannot be used. The message says why, and can be shown to a player as it is."""


class NewerFormatError(StoreError):
    pass


class UnwritableError(StoreError):
    """The disk is full or read-only. What is on it may still be read."""


def default_folder() -> Path:
    usual = platformdirs.user_data_path("pyramid-cards", appauthor=False)
    if sys.platform != "win32":
        return usual
    # What the Microsoft Store's Python keeps under AppData is deleted when that Python is uninstalled.
    safe = Path.home() / "Saved Games" / "pyramid-cards"
    if "WindowsApps" not in sys.base_prefix and not safe.exists():
        return usual
    if usual.exists() and not safe.exists():
        try:
            shutil.copytree(usual, safe.with_suffix(".part"), dirs_exist_ok=True).rename(safe)
        except OSError as error:
            raise StoreError(f"Your games could not be copied from {usual} to {safe}: {error}") from error
    return safe


def sqlite_uri(path: PurePath) -> str:
    """`as_uri` makes the server of a Windows network path the URI's host, which SQLite refuses."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{name}" if name.startswith("/") else f"file:///{name}"


class Database:
    """One connection, which threads take turns on. Other processes may have the same file open."""

    def __init__(self, folder: Path | str, *, migrations: Migrations | None = None) -> None:
        self.path = Path(folder).expanduser().absolute() / FILE_NAME
        self._migrations = migrations or shipped()
        self._format = max(self._migrations)
        self._is_copy = False
        self._turn = threading.RLock()
        self._damaged = False
        self._opened: dict[Path, os.stat_result] = {}
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._open()
        except UnwritableError:
            if not self.path.is_file():
                raise
            self._open_copy()
        except OSError as error:
            raise StoreError(f"{self.path.parent} cannot be the data folder: {error.strerror}.") from error

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A transaction that sees the database as it was at one moment."""
        with self._transaction("BEGIN"):
            yield self._sql

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is on disk when the block ends, or leaves no trace if the block raises."""
        if self._damaged:
            raise self._error(DAMAGED)
        with self._turn:
            if self._is_copy:  # there may be room by now
                self._open()
        with self._transaction("BEGIN IMMEDIATE"):
            yield self._sql
            if not self._is_in_place():
                raise self._error(GONE)

    def found_damaged(self) -> StoreError:
        """Stops all writing, so that what is left can still be rescued, and gives the error to raise."""
        self._damaged = True
        return self._error(DAMAGED)

    def close(self) -> None:
        with self._turn:
            self._sql.close()

    def _is_in_place(self) -> bool:
        """SQLite goes on writing to a file that has been deleted, and reports success."""
        try:
            for file, before in self._opened.items():
                now = file.stat()
                # On a FAT disk under macOS, a file gets its inode with its first byte.
                if before.st_size and not os.path.samestat(now, before):
                    return False
                self._opened[file] = now
        except OSError:
            return False
        return True

    def _inspect(self) -> int:
        """The file's format, found without writing to it."""
        if not self.path.exists() or not self.path.stat().st_size:
            return 0
        # SQLite takes a very short file for an empty database, and would write over it.
        if self.path.stat().st_size < 512:
            raise self._error(DAMAGED)
        # Only a crash while the file was first made leaves a journal, and rolling it back takes a write.
        mode = "rw" if Path(f"{self.path}-journal").exists() else "ro"
        with closing(sqlite3.connect(f"{sqlite_uri(self.path)}?mode={mode}", uri=True)) as sql:
            return self._checked_format(sql)

    def _checked_format(self, sql: sqlite3.Connection) -> int:
        if not sql.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] and not format_of(sql):
            return 0
        if sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise self._error(FOREIGN)
        if format_of(sql) > self._format:
            raise self._error(NEWER)
        if format_of(sql) < 1 or sql.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise self._error(DAMAGED)
        return format_of(sql)

    def _open(self) -> None:
        with self._explained(), ExitStack() as unless_opened:
            found = self._inspect()
            sql = unless_opened.enter_context(closing(_connect(self.path)))
            # A commit is one flush of the log. macOS only empties the drive's own cache under `fullfsync`.
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "foreign_keys = ON"):
                sql.execute(f"PRAGMA {pragma}")
            if 0 < found < self._format:
                with closing(sqlite3.connect(self.path.with_suffix(f".format-{found}.sqlite3"))) as copy:
                    sql.backup(copy)
            if found < self._format:
                self._upgrade(sql)
            format_of(sql)  # any reading makes the log, if there is to be one
            unless_opened.pop_all()
        files = (self.path, Path(f"{self.path}-wal"))
        self._opened = {file: file.stat() for file in files if file.exists()}
        self._sql, self._is_copy = sql, False

    def _open_copy(self) -> None:
        """Reads the file and its log into memory, so that games can be seen though nothing can be saved."""
        # Alone with the file and taking no lock, SQLite needs no shared memory beside it.
        has_log = Path(f"{self.path}-wal").exists()
        how = f"vfs={'win32' if os.name == 'nt' else 'unix'}-none" if has_log else "immutable=1"
        uri = f"{sqlite_uri(self.path)}?mode=ro&{how}"
        with self._explained(), closing(sqlite3.connect(uri, uri=True)) as original:
            original.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._checked_format(original)
            self._sql, self._is_copy = _connect(":memory:"), True
            original.backup(self._sql)
            self._upgrade(self._sql)

    def _upgrade(self, sql: sqlite3.Connection) -> None:
        sql.execute("BEGIN IMMEDIATE")
        with sql:
            sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            migrate(sql, self._migrations)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._turn, self._explained():
            if self._sql.in_transaction:  # a block inside another is part of the outer one
                yield
                return
            self._sql.execute(begin)
            with self._sql:
                # A newer version may have migrated the file since this one opened it.
                if format_of(self._sql) > self._format:
                    raise self._error(NEWER)
                yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            raise self.found_damaged() from error
        except sqlite3.Error as error:
            complaint = _COMPLAINTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if complaint is None:  # a mistake in our SQL, which is no fault of the file's
                raise
            raise self.found_damaged() if complaint == DAMAGED else self._error(complaint) from error

    def _error(self, complaint: str) -> StoreError:
        kinds = {NEWER: NewerFormatError} | dict.fromkeys((_FULL, _FAILING, _UNWRITABLE), UnwritableError)
        return kinds.get(complaint, StoreError)(complaint.format(path=self.path))


def _connect(path: Path | str) -> sqlite3.Connection:
    sql = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    sql.row_factory = sqlite3.Row
    sql.text_factory = bytes.decode  # the default's error for spoilt text cannot be told from others
    return sql
