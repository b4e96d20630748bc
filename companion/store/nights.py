"""Poker nights in the database. Actions and entries are only ever added: an undo is an action too.

A night's ledger is a chain of entries, each of which names the one before it.
"""

import json
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from itertools import takewhile

from companion.night import settling
from companion.night.exchange import Imported, replacing
from companion.night.ledger import Entry
from companion.night.season import SharedPlan, StoredPlans
from companion.night.settling import PlannedPayment
from companion.night.state import Night, NightChange, Settings
from companion.store.database import Database
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Void
from pyramid_core.poker.showdown.names import name_key

_DOUBLE_TAP = timedelta(minutes=1)
_LONGEST_PAUSE = timedelta(hours=18)  # in a night that is still being played
_MOST_BETWEEN_HANDS = 50  # entries
_LARGEST_ID = 2**63 - 1

_PRESENT = """
    SELECT nights.*, last.number, last.at, last.summary, last.progress, undoable.summary AS undoable,
        last.entry AS event_id, event, books,
        (
            SELECT id FROM nights AS later
            WHERE NOT later.discarded AND (later.started_at, later.id) > (nights.started_at, nights.id)
            ORDER BY later.started_at DESC, later.id DESC
        ) AS successor
    FROM nights
    JOIN night_actions AS last ON last.night = nights.id
        AND last.number = (SELECT max(number) FROM night_actions WHERE night = nights.id)
    JOIN night_entries ON night_entries.id = last.entry
    LEFT JOIN night_actions AS undoable ON undoable.night = nights.id AND undoable.number = last.undoable
"""
# The ids of a chain, from its last entry backwards. The parameters are that entry, and how many (-1 for all).
_CHAIN = """
    WITH RECURSIVE chain(id) AS (
        SELECT ?
        UNION ALL
        SELECT previous FROM night_entries JOIN chain USING (id) WHERE previous IS NOT NULL
        LIMIT ?
    )
"""
_LEDGER = f"""{_CHAIN}
    SELECT told.id AS event_id, told.event, own.books FROM night_entries AS own
    JOIN night_entries AS told ON told.id = coalesce(own.same_event_as, own.id)
    WHERE own.id IN chain ORDER BY own.id
"""


class NoSuchNightError(LookupError):
    pass


class StaleError(InputError):
    """An action that was chosen on a screen which no longer shows the night as it is."""


class Nights:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(
        self, table: poker.Table, settings: Settings, *, at: datetime | None = None, key: str | None = None
    ) -> int:
        """Adds a night, unless this request has added it, or the very same has only just been started."""
        opening, uid = Entry.opening(table), uuid.uuid5(uuid.NAMESPACE_OID, key) if key else uuid.uuid4()
        at = at or _now()
        with self._database.write() as sql:
            if known := self.with_uid(uid.hex):
                return known.id
            if newest := sql.execute("SELECT max(id) FROM nights").fetchone()[0]:
                last = self.get(newest)
                is_same = (last.table, last.settings, last.version, last.discarded) == (
                    table,
                    settings,
                    1,
                    False,
                )
                if is_same and abs(at - last.started_at) < _DOUBLE_TAP:
                    return last.id
            change = NightChange(opening.summary, [opening], payments=settling.plan(table, ()))
            return self.take_in(Imported(uid.hex, at, settings, change))

    def take_in(self, imported: Imported, *, seen: int | None = None, key: str | None = None) -> int:
        """Adds a night. If it is here already, the import becomes its next action, and can be undone."""
        with self._database.write() as sql:
            night = self.with_uid(imported.uid)
            if night is None:
                night_id = sql.execute(
                    "INSERT INTO nights (uid, started_at, settings) VALUES (?, ?, ?)",
                    [imported.uid, imported.started_at.isoformat(), _compact(asdict(imported.settings))],
                ).lastrowid
                assert night_id is not None
                _append(sql, night_id, 0, imported.change, key)
                return night_id
        change = replacing(night, self.ledger(night), imported.change)
        with self._database.write():
            self.set_discarded(night.id, False)
            if change:
                self.change(night.id, night.version if seen is None else seen, lambda _: change, key=key)
        return night.id

    def all(self, *, discarded: bool = False) -> list[Night]:
        """Newest first."""
        with self._database.read() as sql:
            query = f"{_PRESENT} WHERE discarded = ? ORDER BY started_at DESC, nights.id DESC"
            rows = sql.execute(query, [discarded]).fetchall()
        with self._decoding():
            return list(map(_night, rows))

    def in_progress(self) -> Night | None:
        """The newest night that is being played. One that was left unfinished on another day is not."""
        lately = _now() - _LONGEST_PAUSE
        return next(
            (night for night in self.all() if not night.table.is_over and night.changed_at > lately), None
        )

    def latest_money(self) -> poker.Money:
        return next((night.table.rules.money for night in self.all()), poker.Money())

    def get(self, night_id: int) -> Night:
        with self._database.read() as sql:
            row = sql.execute(f"{_PRESENT} WHERE nights.id = ?", [min(night_id, _LARGEST_ID)]).fetchone()
        if row is None:
            raise NoSuchNightError(night_id)
        with self._decoding():
            return _night(row)

    def with_uid(self, uid: str) -> Night | None:
        with self._database.read() as sql:
            row = sql.execute("SELECT id FROM nights WHERE uid = ?", [uid]).fetchone()
        return self.get(row["id"]) if row else None

    def versions(self) -> list[tuple[object, ...]]:
        """Differs after any change to a night that is not discarded."""
        query = """SELECT id, started_at, season_plan,
            (SELECT max(number) FROM night_actions WHERE night = id) FROM nights WHERE NOT discarded"""
        with self._database.read() as sql:
            return list(map(tuple, sql.execute(query)))

    def ledger(self, night: Night, *, up_to_hand: int | None = None) -> list[Entry]:
        """Oldest first, as it stood at `night.version`."""
        assert night.last_entry.event_id
        with self._database.read() as sql:
            rows = sql.execute(_LEDGER, [night.last_entry.event_id, -1]).fetchall()
        with self._decoding():
            return _decoded(rows, up_to_hand)

    def entries_ever(self, night: Night) -> list[Entry]:
        """Each entry at which the night has stood, newest first, those since undone among them."""
        query = """SELECT id AS event_id, event, books FROM night_entries
            WHERE id IN (SELECT entry FROM night_actions WHERE night = ?) ORDER BY id DESC"""
        with self._database.read() as sql:
            rows = sql.execute(query, [night.id]).fetchall()
        with self._decoding():
            return _decoded(rows)

    def misdeals(self, night: Night) -> int:
        """How many deals have been void since the last hand."""
        with self._database.read() as sql:
            rows = sql.execute(_LEDGER, [night.last_entry.event_id, _MOST_BETWEEN_HANDS]).fetchall()
        with self._decoding():
            latest = (Entry.from_json(json.loads(row["event"]), night.table) for row in reversed(rows))
            return sum(entry.kind == Void.do for entry in takewhile(lambda entry: not entry.result, latest))

    def as_seen(self, night_id: int, seen: int) -> Night:
        """The night, if it can be changed from a screen that showed version `seen`."""
        night = self.get(night_id)
        if night.discarded:
            raise StaleError("This night has been discarded. Bring it back to change it.")
        if night.version != seen:
            raise StaleError("The table had already moved on, so that tap was not counted.")
        return night

    def change(
        self, night_id: int, seen: int, decide: Callable[[Night], NightChange], *, key: str | None = None
    ) -> None:
        """Appends what `decide` makes of the night, provided that `seen` is still its version.

        Nothing is locked while it decides. A request whose `key` has been counted already does nothing.
        """
        with self._once(night_id, seen, key):
            change = decide(self.as_seen(night_id, seen))
            with self._database.write() as sql:
                before = self.as_seen(night_id, seen)
                _append(sql, night_id, seen, change, key)
                if change.entries:
                    self._follow_names(sql, before, change.entries[-1].table)

    def undo(self, night_id: int, seen: int, *, key: str | None = None) -> None:
        """Appends a copy of the state that stood before the last action not yet undone."""
        with self._once(night_id, seen, key), self._database.write() as sql:
            night = self.as_seen(night_id, seen)
            if night.undoable is None:
                raise InputError("there is nothing to undo")
            sql.execute(
                """INSERT INTO night_actions
                    (night, number, at, summary, entry, progress, undoable, request_key)
                SELECT night, :seen + 1, :at, :summary, entry, progress, undoable, :key FROM night_actions
                WHERE night = :night
                    AND number = (
                        SELECT undoable - 1 FROM night_actions WHERE night = :night AND number = :seen
                    )""",
                {
                    "night": night_id,
                    "seen": seen,
                    "at": _now().isoformat(),
                    "summary": f"Undone: {night.undoable}",
                    "key": key,
                },
            )
            self._follow_names(sql, night, self.get(night_id).last_entry.table)

    def set_discarded(self, night_id: int, discarded: bool) -> None:
        with self._database.write() as sql:
            sql.execute("UPDATE nights SET discarded = ? WHERE id = ?", [discarded, self.get(night_id).id])

    def set_date(self, night_id: int, started_at: datetime) -> None:
        with self._database.write() as sql:
            values = [started_at.isoformat(), self.get(night_id).id]
            sql.execute("UPDATE nights SET started_at = ? WHERE id = ?", values)

    def claims(self, night_id: int, codes: str) -> dict[str, str]:
        """The phone that holds each claimed seat. A claim lasts only as long as the guests' `codes` do."""
        query = "SELECT player, phone FROM night_seats WHERE night = ? AND codes = ?"
        with self._database.read() as sql:
            return dict(sql.execute(query, [night_id, codes]).fetchall())

    def claim(self, night_id: int, codes: str, player: str, phone: str) -> None:
        """A seat has one phone, and a phone one seat. Claiming it again changes nothing."""
        with self._database.write() as sql:
            night, claims = self.get(night_id), self.claims(night_id, codes)
            if not night.is_played_by_turns or player not in (each.name for each in night.seated):
                raise StaleError("There is no such seat to take.")
            if claims.get(player, phone) != phone:
                raise StaleError(f"Another phone has {player}’s seat. The host can free it.")
            for other in (other for other in claims if claims[other] == phone and other != player):
                raise StaleError(f"This phone has {other}’s seat. The host can free it.")
            sql.execute(
                "INSERT OR IGNORE INTO night_seats VALUES (?, ?, ?, ?)", [night_id, codes, player, phone]
            )

    def free_seat(self, night_id: int, player: str) -> None:
        with self._database.write() as sql:
            sql.execute(
                "DELETE FROM night_seats WHERE night = ? AND player = ?", [self.get(night_id).id, player]
            )

    def all_with_plans(self) -> tuple[list[Night], StoredPlans]:
        """Read at one moment, so that they agree."""
        with self._database.read():
            return self.all(), self._season_plans()

    def change_season_plan(self, decide: Callable[[], SharedPlan], *, key: str | None = None) -> None:
        """Saves the plan that `decide` gives. With nothing paid under it, its nights are apart again."""
        with self._database.write() as sql:
            if sql.execute("SELECT 1 FROM season_plans WHERE request_key = ?", [key]).fetchone():
                return
            plan = decide()
            query = "INSERT INTO season_plans (payments, request_key) VALUES (?, ?)"
            added = sql.execute(query, [_compact(plan.payments), key]).lastrowid
            plan_id = added if settling.made_of(plan.payments) else None
            for column, values in (
                ("season_plan", plan.replaces),
                ("id", [night.id for night in plan.nights]),
            ):
                query = f"UPDATE nights SET season_plan = ? WHERE {column} = ?"
                sql.executemany(query, [(plan_id, value) for value in values])

    def _season_plans(self) -> StoredPlans:
        query = "SELECT id, payments FROM season_plans WHERE id IN (SELECT season_plan FROM nights)"
        with self._database.read() as sql:
            rows = sql.execute(query).fetchall()
        with self._decoding():
            return {plan_id: [PlannedPayment(*each) for each in json.loads(text)] for plan_id, text in rows}

    def _follow_names(self, sql: sqlite3.Connection, before: Night, table: poker.Table) -> None:
        """Claims and the season's payments go by name, so they must follow a rename, or its undoing."""
        was, now = before.last_entry.table.stacks.keys(), table.stacks.keys()
        if len(was - now) != 1 or len(now - was) != 1:
            for name in was - now:
                self.free_seat(before.id, name)
            return
        (old,), (new,) = was - now, now - was
        sql.execute("UPDATE night_seats SET player = ? WHERE night = ? AND player = ?", [new, before.id, old])
        if before.season_plan:
            sharing = (night for night in self.all() if night.season_plan == before.season_plan)
            if all(name_key(old) not in map(name_key, night.table.stacks) for night in sharing):
                payments = self._season_plans()[before.season_plan]
                for spelling in {
                    name for each in payments for name in each[:2] if name_key(name) == name_key(old)
                }:
                    payments = settling.renamed(payments, spelling, new)
                query = "UPDATE season_plans SET payments = ? WHERE id = ?"
                sql.execute(query, [_compact(payments), before.season_plan])

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite checks the shape of its pages, but cannot know that the text in one has been spoilt."""
        try:
            yield
        except (LookupError, TypeError, ValueError) as error:
            raise self._database.found_damaged() from error

    @contextmanager
    def _once(self, night_id: int, seen: int, key: str | None) -> Iterator[None]:
        """A night that has moved on by this very request has done what was asked."""
        try:
            yield
        except StaleError:
            query = "SELECT 1 FROM night_actions WHERE night = ? AND number = ? + 1 AND request_key = ?"
            with self._database.read() as sql:
                if not (0 < seen < _LARGEST_ID and sql.execute(query, [night_id, seen, key]).fetchone()):
                    raise


def _append(
    sql: sqlite3.Connection, night_id: int, version: int, change: NightChange, key: str | None
) -> None:
    query = "SELECT entry FROM night_actions WHERE night = ? AND number = ?"
    last_id = sql.execute(query, [night_id, version]).fetchone()[0] if version else None
    entry_id = _append_entries(sql, last_id, change.replaces, change.entries)
    progress = {"playing": [action.to_json() for action in change.playing], "payments": change.payments}
    number = version + 1
    sql.execute(
        """INSERT INTO night_actions (night, number, at, summary, entry, progress, undoable, request_key)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            night_id,
            number,
            _now().isoformat(),
            change.summary,
            entry_id,
            _compact(progress),
            number if version else None,
            key,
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
        last_entry=_decoded([row])[0],
        playing=tuple(map(poker.Action.from_json, progress["playing"])),
        payments=tuple(PlannedPayment(*payment) for payment in progress["payments"]),
        successor=row["successor"],
        changed_at=datetime.fromisoformat(row["at"]),
        season_plan=row["season_plan"],
    )


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _decoded(rows: Sequence[sqlite3.Row], up_to_hand: int | None = None) -> list[Entry]:
    entries: list[Entry] = []
    for row in rows:
        table = poker.Table.from_json(json.loads(row["books"])) if row["books"] else entries[-1].table
        entry = Entry.from_json(json.loads(row["event"]), table, row["event_id"])
        entries.append(entry if row["books"] else entry.restated(table))
        if entries[-1].table.hands_played == up_to_hand:
            break
    return entries


def _append_entries(
    sql: sqlite3.Connection, last_id: int | None, replaces: int, entries: Sequence[Entry]
) -> int:
    """Adds `entries` to a chain, in place of its last `replaces`, and gives the id of its new end."""
    kept = sql.execute(f"{_CHAIN} SELECT id FROM chain", [last_id, replaces + 1]).fetchall()[replaces:]
    entry_id: int | None = kept[0]["id"] if kept else None
    for place, entry in enumerate(entries, 1):
        # The last is written whole, since the present is read from it alone.
        if entry.result and entry.event_id and place < len(entries):
            columns: list[object] = ["", "", entry.event_id]
        else:
            columns = [_compact(entry.event_json()), _compact(entry.table.to_json()), None]
        entry_id = sql.execute(
            "INSERT INTO night_entries (previous, event, books, same_event_as) VALUES (?, ?, ?, ?)",
            [entry_id, *columns],
        ).lastrowid
    assert entry_id is not None
    return entry_id


def _compact(fields: object) -> str:
    return json.dumps(fields, separators=(",", ":"), ensure_ascii=False)
