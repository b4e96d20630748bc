"""Tut's Tomb series: a set number of deals, played for their total against the personal best."""

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from companion.store.database import Database
from companion.store.saved_game import COLUMNS, read_row
from pyramid_core import InputError
from pyramid_core.patience.rules import Rules

MAX_DEALS = 50


class DealInPlayError(InputError):
    """A new deal would end one that is still in play. The message asks whether it may."""


class SeriesDeal(NamedTuple):
    game_id: int
    source: str
    score: int
    is_finished: bool
    helped: bool


@dataclass(frozen=True)
class Series:
    id: int
    rules: Rules
    length: int
    started_at: datetime
    deals: list[SeriesDeal]
    is_newest: bool
    """Only the newest series can be open, or have a deal struck out."""

    @property
    def scores(self) -> list[int]:
        return [deal.score for deal in self.deals if deal.is_finished]

    @property
    def total(self) -> int:
        return sum(self.scores)

    @property
    def is_complete(self) -> bool:
        return len(self.scores) >= self.length


class PatienceSeries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, rules: Rules, length: int) -> int:
        if not 1 <= length <= MAX_DEALS:
            raise InputError(f"A series has from 1 to {MAX_DEALS} deals, not {length}.")
        with self._database.write() as sql:
            if _open_series(sql):
                raise InputError("A series is under way. Finish it or abandon it first.")
            sql.execute("UPDATE patience_games SET ended = 1 WHERE series IS NOT NULL AND NOT ended")
            values = (str(rules), length, datetime.now(UTC).isoformat(timespec="seconds"))
            query = "INSERT INTO patience_series (rules, deals, started_at) VALUES (?, ?, ?)"
            return sql.execute(query, values).lastrowid or 0

    def delete(self, series_id: int) -> None:
        """Its games stay in the log."""
        with self._database.write() as sql:
            sql.execute("DELETE FROM patience_series WHERE id = ?", (series_id,))

    def get(self, series_id: int) -> Series | None:
        with self._database.read() as sql:
            return next(iter(_select(sql, "WHERE id = ?", series_id)), None)

    def current(self) -> Series | None:
        with self._database.read() as sql:
            return _open_series(sql)

    def all(self) -> list[Series]:
        """The oldest first."""
        with self._database.read() as sql:
            return _select(sql, "ORDER BY id")

    def damaged(self) -> list[int]:
        """The ids of those that cannot be read. Their games can."""
        with self._database.read() as sql:
            rows = sql.execute("SELECT * FROM patience_series ORDER BY id").fetchall()
            return [row["id"] for row in rows if not _read(sql, row)]

    def best_before(self, series: Series) -> Series | None:
        """The one to beat: the best of the earlier series with the same length and rules."""
        with self._database.read() as sql:
            earlier = _select(sql, "WHERE id < ? AND deals = ? ORDER BY id", series.id, series.length)
        rivals = [each for each in earlier if each.rules == series.rules]
        return max(rivals, key=lambda rival: rival.total, default=None)


def next_deal(sql: sqlite3.Connection, rules: Rules, may_end_deal: bool) -> int | None:
    """The series that a new game belongs to, if any. A deal left unfinished counts as it stands."""
    series = _open_series(sql)
    if series is None or series.rules != rules:
        return None
    for number, deal in enumerate(series.deals, 1):
        if not (deal.is_finished or may_end_deal):
            raise DealInPlayError(
                f"Deal {number} of your series is still in play. End it, with its score of {deal.score}?"
            )
    played = sql.execute("UPDATE patience_games SET ended = 1 WHERE series = ?", (series.id,)).rowcount
    return series.id if played < series.length else None


def _open_series(sql: sqlite3.Connection) -> Series | None:
    return next(
        (series for series in _select(sql, "ORDER BY id DESC LIMIT 1") if not series.is_complete), None
    )


def _select(sql: sqlite3.Connection, clause: str, *values: object) -> list[Series]:
    """Without those that are damaged."""
    rows = sql.execute(f"SELECT * FROM patience_series {clause}", values).fetchall()
    return [series for row in rows if (series := _read(sql, row))]


def _read(sql: sqlite3.Connection, row: sqlite3.Row) -> Series | None:
    try:
        rules, started_at = Rules.parse(row["rules"]), datetime.fromisoformat(row["started_at"])
        length = int(row["deals"])
    except (ValueError, TypeError):
        return None
    games = sql.execute(f"SELECT {COLUMNS} FROM patience_games WHERE series = ? ORDER BY id", (row["id"],))
    deals = [
        SeriesDeal(game.id, game.source, game.score, game.is_finished, game.helped)
        for game in map(read_row, games)
    ]
    newest = sql.execute("SELECT max(id) FROM patience_series").fetchone()[0]
    return Series(row["id"], rules, length, started_at, deals, row["id"] == newest)
