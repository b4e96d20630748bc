"""Poker nights in the database. Rows are only ever added: an undo is an action too."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

from companion.night.exchange import Imported
from companion.night.ledger import Entry
from companion.night.settling import Payment
from companion.night.state import Change, Night, Settings
from companion.store.database import Database
from pyramid_core import InputError, poker

_DOUBLE_TAP = timedelta(minutes=1)
_LARGEST_ID = 2**63 - 1

_PRESENT = """
    SELECT nights.*, last.number, last.summary, last.progress, undoable.summary AS undoable, event, books
    FROM nights
    JOIN night_actions AS last ON last.night = nights.id
        AND last.number = (SELECT max(number) FROM night_actions WHERE night = nights.id)
    JOIN night_entries ON night_entries.id = last.entry
    LEFT JOIN night_actions AS undoable ON undoable.night = nights.id AND undoable.number = last.undoable
"""
# The ledger's entries, newest first. The parameters are the night, the action, and how many (-1 for all).
_LEDGER = """
    WITH RECURSIVE ledger(id, previous, event, books) AS (
        SELECT id, previous, event, books FROM night_entries
        WHERE id = (SELECT entry FROM night_actions WHERE night = ? AND number = ?)
        UNION ALL
        SELECT earlier.id, earlier.previous, earlier.event, earlier.books
        FROM night_entries AS earlier JOIN ledger ON earlier.id = ledger.previous
        LIMIT ?
    )
    SELECT * FROM ledger ORDER BY id DESC
"""


class NoSuchNightError(LookupError):
    pass


class StaleError(InputError):
    """An action that was chosen on a screen which no longer shows the night as it is."""


class Nights:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, table: poker.Table, settings: Settings) -> int:
        """Adds a night, unless the very same one has only just been started and not yet played."""
        opening = Entry.opening(table)
        with self._database.write() as sql:
            if newest := sql.execute("SELECT max(id) FROM nights").fetchone()[0]:
                last = self.get(newest)
                same = (last.version, last.discarded, last.table, last.settings) == (
                    1,
                    False,
                    table,
                    settings,
                )
                if same and _now() - last.started_at < _DOUBLE_TAP:
                    return last.id
            return self.take_in(
                Imported(uuid.uuid4().hex, _now(), settings, Change(opening.summary, [opening]))
            )

    def take_in(self, imported: Imported) -> int:
        """Adds a night. If it is here already, the import becomes its next action, and can be undone."""
        with self._database.write() as sql:
            known = sql.execute("SELECT id FROM nights WHERE uid = ?", [imported.uid]).fetchone()
            if known:
                night = self.get(known["id"])
                _append(
                    sql, night.id, night.version, replace(imported.change, replaces=len(self.ledger(night)))
                )
                self.set_discarded(night.id, False)
                return night.id
            night_id = sql.execute(
                "INSERT INTO nights (uid, started_at, settings) VALUES (?, ?, ?)",
                [imported.uid, imported.started_at.isoformat(), _compact(asdict(imported.settings))],
            ).lastrowid
            assert night_id is not None
            _append(sql, night_id, 0, imported.change)
            return night_id

    def all(self, *, discarded: bool = False) -> list[Night]:
        """Newest first."""
        with self._database.read() as sql:
            query = f"{_PRESENT} WHERE discarded = ? ORDER BY started_at DESC, nights.id DESC"
            rows = sql.execute(query, [discarded]).fetchall()
        with self._decoding():
            return list(map(_night, rows))

    def get(self, night_id: int) -> Night:
        with self._database.read() as sql:
            row = sql.execute(f"{_PRESENT} WHERE nights.id = ?", [min(night_id, _LARGEST_ID)]).fetchone()
        if row is None:
            raise NoSuchNightError(night_id)
        with self._decoding():
            return _night(row)

    def version(self, night_id: int) -> int:
        """The number of the last action, or 0 if there is no such night."""
        with self._database.read() as sql:
            query = "SELECT max(number) FROM night_actions WHERE night = ?"
            return sql.execute(query, [min(night_id, _LARGEST_ID)]).fetchone()[0] or 0

    def ledger(self, night: Night) -> list[Entry]:
        """Oldest first, as it stood at `night.version`."""
        with self._database.read() as sql:
            rows = sql.execute(_LEDGER, [night.id, night.version, -1]).fetchall()
        with self._decoding():
            return list(map(_entry, reversed(rows)))

    def change(self, night_id: int, seen: int, decide: Callable[[Night], Change]) -> None:
        """Appends what `decide` makes of the night, provided that `seen` is still its version."""
        with self._database.write() as sql:
            _append(sql, night_id, seen, decide(self._as_seen(night_id, seen)))

    def undo(self, night_id: int, seen: int) -> None:
        """Appends a copy of the state that stood before the last action not yet undone."""
        with self._database.write() as sql:
            night = self._as_seen(night_id, seen)
            if night.undoable is None:
                raise InputError("there is nothing to undo")
            sql.execute(
                """INSERT INTO night_actions (night, number, at, summary, entry, progress, undoable)
                SELECT night, :seen + 1, :at, :summary, entry, progress, undoable FROM night_actions
                WHERE night = :night
                    AND number = (
                        SELECT undoable - 1 FROM night_actions WHERE night = :night AND number = :seen
                    )""",
                {
                    "night": night_id,
                    "seen": seen,
                    "at": _now().isoformat(),
                    "summary": f"Undone: {night.undoable}",
                },
            )

    def set_discarded(self, night_id: int, discarded: bool) -> None:
        with self._database.write() as sql:
            sql.execute("UPDATE nights SET discarded = ? WHERE id = ?", [discarded, self.get(night_id).id])

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite checks the shape of its pages, but cannot know that the text in one has been spoilt."""
        try:
            yield
        except (KeyError, TypeError, ValueError) as error:
            raise self._database.found_damaged() from error

    def _as_seen(self, night_id: int, seen: int) -> Night:
        night = self.get(night_id)
        if night.version != seen:
            raise StaleError("The table had already moved on, so that tap was not counted.")
        return night


def _append(sql: sqlite3.Connection, night_id: int, version: int, change: Change) -> None:
    kept = sql.execute(_LEDGER, [night_id, version, change.replaces + 1]).fetchall()[change.replaces :]
    entry_id = kept[0]["id"] if kept else None
    for entry in change.entries:
        entry_id = sql.execute(
            "INSERT INTO night_entries (previous, event, books) VALUES (?, ?, ?)",
            [entry_id, _compact(entry.event_json()), _compact(entry.table.to_json())],
        ).lastrowid
    progress = {"playing": [action.to_json() for action in change.playing], "payments": change.payments}
    number = version + 1
    sql.execute(
        """INSERT INTO night_actions (night, number, at, summary, entry, progress, undoable)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [
            night_id,
            number,
            _now().isoformat(),
            change.summary,
            entry_id,
            _compact(progress),
            number if version else None,
        ],
    )


def _night(row: sqlite3.Row) -> Night:
    progress = json.loads(row["progress"])
    return Night(
        id=row["id"],
        uid=row["uid"],
        started_at=datetime.fromisoformat(row["started_at"]),
        settings=Settings.of(**json.loads(row["settings"])),
        discarded=bool(row["discarded"]),
        version=row["number"],
        latest=row["summary"],
        undoable=row["undoable"],
        last_entry=_entry(row),
        playing=tuple(map(poker.Action.from_json, progress["playing"])),
        payments=tuple(Payment(*payment) for payment in progress["payments"]),
    )


def _entry(row: sqlite3.Row) -> Entry:
    return Entry.from_json(json.loads(row["event"]), poker.Table.from_json(json.loads(row["books"])))


def _compact(fields: object) -> str:
    return json.dumps(fields, separators=(",", ":"), ensure_ascii=False)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
