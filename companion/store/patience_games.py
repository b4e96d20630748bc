"""Saved games of patience, and the results that they add up to."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from companion.store import patience_series
from companion.store.database import Database
from pyramid_core.patience.game import Game
from pyramid_core.patience.rules import Rules

Source = Literal["table", "camera", "screen", "score"]

FINISHED = "(is_over OR ended)"


@dataclass(frozen=True)
class SavedGame:
    id: int
    source: Source
    rules: Rules
    start: str | None
    moves: list[str]
    revision: int
    played_at: datetime
    score: int
    won: bool
    is_over: bool
    ended: bool
    helped: bool
    deal: int | None
    series: int | None

    @property
    def is_finished(self) -> bool:
        return self.is_over or self.ended

    def replay(self) -> Game:
        assert self.start, "a bare score has no game"
        game = Game(self.start, self.rules)
        for move in self.moves:
            game.play(move)
        return game


class Tally(NamedTuple):
    """The finished games of one rule set."""

    rules: Rules
    played: int
    won: int
    best: int
    mean: float


class PatienceGames:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, game: Game, *, source: Source, deal: int | None = None, in_series: bool = True) -> int:
        """Saves a new game. It is the open series' next deal if it has that series' rules."""
        with self._database.write() as sql:
            series = patience_series.next_deal(sql, game.rules) if in_series else None
            return _insert(sql, {**_columns(game), "source": source, "deal": deal, "series": series})

    def create_score(self, rules: Rules, score: int) -> int:
        """Logs a game of which only the score is known."""
        won = score == rules.places
        with self._database.write() as sql:
            columns = {"rules": str(rules), "played_at": _now(), "score": score, "won": won, "is_over": True}
            return _insert(
                sql, {**columns, "source": "score", "series": patience_series.next_deal(sql, rules)}
            )

    def save(self, game_id: int, game: Game) -> None:
        """Replaces the moves, and the starting position too, since a misread card may have been mended."""
        self._update(game_id, _columns(game))

    def finish(self, game_id: int) -> None:
        """Ends a game where it stands. One that the rules have ended needs no telling."""
        self._update(game_id, {"ended": True})

    def reopen(self, game_id: int) -> None:
        self._update(game_id, {"ended": False})

    def note_help(self, game_id: int) -> None:
        """Only a game on the screen is marked: at a real table the hints are always there."""
        with self._database.write() as sql:
            query = "UPDATE patience_games SET helped = 1 WHERE id = ? AND source = 'screen' AND NOT helped"
            sql.execute(query, (game_id,))

    def delete(self, game_id: int) -> None:
        with self._database.write() as sql:
            sql.execute("DELETE FROM patience_games WHERE id = ?", (game_id,))

    def get(self, game_id: int) -> SavedGame | None:
        return next(iter(self._select("id = ?", [game_id])), None)

    def latest(self) -> SavedGame | None:
        return next(iter(self._select("TRUE", [])), None)

    def unfinished(self, *, source: Source | None = None, limit: int = 1) -> list[SavedGame]:
        """The last played first."""
        return self._select(f"NOT {FINISHED} AND source = coalesce(?, source)", [source], limit)

    def finished(self, rules: Rules, *, limit: int, offset: int = 0) -> list[SavedGame]:
        """The last played first."""
        return self._select(f"{FINISHED} AND rules = ?", [str(rules)], limit, offset)

    def tallies(self) -> list[Tally]:
        """One for each rule set, the last played first."""
        with self._database.read() as sql:
            rows = sql.execute(
                "SELECT rules, count(*), sum(won), max(score), avg(score) FROM patience_games "
                f"WHERE {FINISHED} GROUP BY rules ORDER BY max(played_at) DESC"
            )
            return [Tally(Rules.parse(rules), *figures) for rules, *figures in rows]

    def _select(self, where: str, values: list[object], limit: int = 1, offset: int = 0) -> list[SavedGame]:
        query = (
            f"SELECT * FROM patience_games WHERE {where} ORDER BY played_at DESC, id DESC LIMIT ? OFFSET ?"
        )
        with self._database.read() as sql:
            return list(map(_saved_game, sql.execute(query, [*values, limit, offset])))

    def _update(self, game_id: int, columns: dict[str, object]) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in columns)
        with self._database.write() as sql:
            sql.execute(
                f"UPDATE patience_games SET {changes}, revision = revision + 1 WHERE id = :id",
                {**columns, "id": game_id},
            )


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _columns(game: Game) -> dict[str, object]:
    return {
        "rules": str(game.rules),
        "start": game.start.one_line(),
        "moves": json.dumps([str(move) for move in game.moves]),
        "played_at": _now(),
        "score": game.score,
        "won": game.is_won,
        "is_over": game.is_over,
    }


def _insert(sql: sqlite3.Connection, columns: dict[str, object]) -> int:
    names, values = ", ".join(columns), ", ".join(f":{name}" for name in columns)
    return sql.execute(f"INSERT INTO patience_games ({names}) VALUES ({values})", columns).lastrowid or 0


def _saved_game(row: sqlite3.Row) -> SavedGame:
    fields = dict(row)
    fields.update(
        {flag: bool(row[flag]) for flag in ("won", "is_over", "ended", "helped")},
        rules=Rules.parse(row["rules"]),
        moves=json.loads(row["moves"]),
        played_at=datetime.fromisoformat(row["played_at"]),
    )
    return SavedGame(**fields)
