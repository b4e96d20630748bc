"""Backing up to one file, and restoring it beside what is there already.

A backup is a ZIP archive, for its checksum, of a copy of the database. Restoring only ever adds.
"""

import io
import sqlite3
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from companion.store.database import FILE_NAME, Database, NewerFormatError, StoreError, UnwritableError
from companion.store.migrations import migrate, shipped
from companion.store.nights import Nights
from pyramid_core import InputError
from pyramid_core.phrases import counted, listed

SUFFIX = ".pyramid-backup"  # Safari would unpack a .zip
MOST_UNPACKED_BYTES = 2_000_000_000
_REFUSED = "That file is damaged, or is not a backup of pyramid-cards. Nothing was changed."

Row = dict[str, Any]


@dataclass
class Additions:
    """What a restore adds. Each night is named by its date and its players."""

    nights: list[str] = field(default_factory=list)
    further: list[str] = field(default_factory=list)
    parted: list[str] = field(default_factory=list)
    games: int = 0
    games_further: int = 0
    series: int = 0
    plans: int = 0
    plans_kept: int = 0

    def __bool__(self) -> bool:
        return any(value for name, value in vars(self).items() if name != "plans_kept")

    def lines(self) -> list[str]:
        lines = [f"Poker night of {night}." for night in self.nights]
        lines += [f"Later play in the night of {night}." for night in self.further]
        lines += [
            f"Another version of the night of {night}. It is kept as discarded, so as not to count twice."
            for night in self.parted
        ]
        kinds = {
            f"{counted(self.games, 'game')} of patience.": self.games,
            f"Later moves in {counted(self.games_further, 'game')} of patience.": self.games_further,
            f"{self.series} series of patience.": self.series,
            "The season's payments, with their ticks.": self.plans,
            "The backup's season payments are ticked differently. Those here are kept.": self.plans_kept,
        }
        return lines + [words for words, count in kinds.items() if count]


def file_name() -> str:
    return f"pyramid-cards-{date.today()}{SUFFIX}"


def back_up(database: Database) -> bytes:
    """The database as it is at one moment, even while the app is in use."""
    content = io.BytesIO()
    with closing(sqlite3.connect(":memory:")) as copy:
        with database.read() as sql:
            sql.backup(copy)
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(FILE_NAME, copy.serialize())
    return content.getvalue()


def restore(database: Database, content: bytes, *, for_real: bool = True) -> Additions:
    """Adds what a backup has and `database` lacks, whole or not at all. A trial only says what that is."""
    with (
        _opened(content) as (backup, names),
        backup.read() as theirs,
        suppress(_TrialOver),
        database.write() as ours,
    ):
        merge = _Merge(theirs, ours, names)
        merge.nights()
        merge.patience()
        if not for_real:
            raise _TrialOver
    return merge.added


class _TrialOver(Exception):  # noqa: N818
    """Rolls a transaction back."""


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[Database, dict[int, str]]]:
    """The backup at the newest format, once every night in it has been read, and the nights' names by id."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, FILE_NAME).write_bytes(_unpacked(content))
        try:
            backup = Database(folder)
        except NewerFormatError:
            raise InputError("That backup is from a newer pyramid-cards. Upgrade this one first.") from None
        except UnwritableError:
            raise
        except (StoreError, sqlite3.Error):
            raise InputError(_REFUSED) from None
        with closing(backup):
            try:
                names = _checked(backup)
            except (StoreError, sqlite3.Error, ValueError):
                raise InputError(_REFUSED) from None
            yield backup, names


def _unpacked(content: bytes) -> bytes:
    """The database file of a copied data folder will do as well."""
    if content.startswith(b"SQLite format 3\0"):
        return content
    with suppress(zipfile.BadZipFile, zlib.error, LookupError, ValueError, EOFError, RuntimeError, OSError):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if 0 < archive.getinfo(FILE_NAME).file_size <= MOST_UNPACKED_BYTES:
            return archive.read(FILE_NAME)
    raise InputError(_REFUSED)


def _checked(backup: Database) -> dict[int, str]:
    schema = "SELECT name, sql FROM sqlite_master"
    with closing(sqlite3.connect(":memory:")) as model, backup.read() as sql:
        migrate(model, shipped())
        has_our_tables = set(map(tuple, sql.execute(schema))) == set(model.execute(schema))
        if not has_our_tables or sql.execute("PRAGMA foreign_key_check").fetchone():
            raise InputError(_REFUSED)
        _rows(sql, "patience_games")  # raises at spoilt bytes, but lets a game that can be mended pass
    nights, names = Nights(backup), {}
    for night in nights.all() + nights.all(discarded=True):
        nights.ledger(night)
        names[night.id] = f"{night.day}, with {listed(player.name for player in night.table.players)}"
    return names


class _Merge:
    def __init__(
        self, theirs: sqlite3.Connection, ours: sqlite3.Connection, names: Mapping[int, str]
    ) -> None:
        self._theirs, self._ours, self._names = theirs, ours, names
        self.added = Additions()

    def nights(self) -> None:
        plans: dict[int, list[Row]] = {}
        for night in _rows(self._theirs, "nights"):
            if self._night(night) and night["season_plan"]:
                plans.setdefault(night["season_plan"], []).extend(
                    _rows(self._ours, "nights", uid=night["uid"])
                )
        for plan_id, nights in plans.items():
            self._plan(_rows(self._theirs, "season_plans", id=plan_id)[0], nights)

    def _night(self, night: Row) -> bool:
        """Returns whether the night here is now the backup's, or has gone on from it."""
        name, actions = self._names[night["id"]], _rows(self._theirs, "night_actions", night=night["id"])
        if not (known := _rows(self._ours, "nights", uid=night["uid"])):
            self._append(_insert(self._ours, "nights", night, season_plan=None), actions)
            self.added.nights.append(name)
            return True
        here = _rows(self._ours, "night_actions", night=known[0]["id"])
        ours, theirs = _states(self._ours, here), _states(self._theirs, actions)
        if theirs == ours[: len(theirs)] or theirs[-1][1:] == ours[-1][1:]:
            return True
        if ours == theirs[: len(ours)]:
            self._append(known[0]["id"], actions[len(here) :])
            self.added.further.append(name)
            return True
        uid = uuid.uuid5(uuid.NAMESPACE_OID, repr((night["uid"], theirs))).hex
        if not _rows(self._ours, "nights", uid=uid):
            self._append(
                _insert(self._ours, "nights", night, uid=uid, discarded=True, season_plan=None), actions
            )
            self.added.parted.append(name)
        return False

    def _append(self, night_id: int, actions: list[Row]) -> None:
        """Copies the actions, and every entry that they rest on."""
        entries: dict[int, Row] = {}
        waiting = [action["entry"] for action in actions]
        while waiting:
            if (entry_id := waiting.pop()) and entry_id not in entries:
                (entry,) = _rows(self._theirs, "night_entries", id=entry_id)
                entries[entry_id] = entry
                waiting += [entry["previous"], entry["same_event_as"]]
        new_ids: dict[int, int] = {}
        for entry_id, entry in sorted(entries.items()):
            links = {name: new_ids.get(entry[name]) for name in ("previous", "same_event_as")}
            new_ids[entry_id] = _insert(self._ours, "night_entries", entry, **links)
        for action in actions:
            _insert(self._ours, "night_actions", action, night=night_id, entry=new_ids[action["entry"]])

    def _plan(self, plan: Row, nights: list[Row]) -> None:
        """A night's debts are in one plan at most, or a payment would count twice."""
        here = [_rows(self._ours, "season_plans", id=night["season_plan"]) for night in nights]
        if not any(here):
            plan_id = _insert(self._ours, "season_plans", plan)
            self._ours.executemany(
                "UPDATE nights SET season_plan = ? WHERE id = ?", [(plan_id, each["id"]) for each in nights]
            )
            self.added.plans += 1
        elif not _rows(self._ours, "season_plans", payments=plan["payments"]):
            self.added.plans_kept += 1

    def patience(self) -> None:
        series_ids: dict[int | None, int | None] = {None: None}
        for series in _rows(self._theirs, "patience_series"):
            known = _rows(
                self._ours, "patience_series", rules=series["rules"], started_at=series["started_at"]
            )
            series_ids[series["id"]] = (
                known[0]["id"] if known else _insert(self._ours, "patience_series", series)
            )
            self.added.series += not known
        unmatched = {_identity(game): game for game in _rows(self._ours, "patience_games")}
        differing = [
            game | {"series": series_ids[game["series"]]}
            for game in _rows(self._theirs, "patience_games")
            if not unmatched.pop(_identity(game), None)
        ]
        for game in differing:
            twin = next(
                (key for key, own in unmatched.items() if _leads_to(own, game) or _leads_to(game, own)), None
            )
            if twin is None:
                # A series that has gone its own way here has no room for the backup's deals.
                has_parted = any(own["series"] == game["series"] for own in unmatched.values())
                _insert(self._ours, "patience_games", game, series=None if has_parted else game["series"])
                self.added.games += 1
            elif _leads_to(own := unmatched.pop(twin), game):
                changes = ", ".join(f"{name} = :{name}" for name in game)
                self._ours.execute(
                    f"UPDATE patience_games SET {changes} WHERE id = :id", game | {"id": own["id"]}
                )
                self.added.games_further += 1


def _states(sql: sqlite3.Connection, actions: list[Row]) -> list[tuple[str, str, str]]:
    """When each action was, and where it left the night."""
    books = (_rows(sql, "night_entries", id=action["entry"])[0]["books"] for action in actions)
    return [(action["at"], each, action["progress"]) for action, each in zip(actions, books, strict=True)]


def _identity(game: Row) -> tuple[object, ...]:
    return tuple(value for name, value in game.items() if name not in ("id", "series"))


def _leads_to(earlier: Row, later: Row) -> bool:
    """Whether `later` is the same game of patience, played on."""
    return bool(
        earlier["start"]
        and not (earlier["is_over"] or earlier["ended"])
        and earlier["revision"] < later["revision"]
        and all(earlier[name] == later[name] for name in ("source", "rules", "start", "deal", "series"))
        and str(later["moves"]).startswith(str(earlier["moves"]).removesuffix("]"))
    )


def _rows(sql: sqlite3.Connection, table: str, **equal: object) -> list[Row]:
    where = " AND ".join(f"{name} = :{name}" for name in equal) or "TRUE"
    return list(map(dict, sql.execute(f"SELECT * FROM {table} WHERE {where} ORDER BY 1, 2", equal)))


def _insert(sql: sqlite3.Connection, table: str, row: Row, **changes: object) -> int:
    row = {name: value for name, value in row.items() if name != "id"} | changes
    values = ", ".join(f":{name}" for name in row)
    return sql.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})", row).lastrowid or 0
