"""Saved games of patience, and the results that they add up to."""

import json
import sqlite3
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from companion.store import patience_series
from companion.store.database import Database
from companion.store.saved_game import COLUMNS, ChosenRules, GameSource, SavedGame, read_row, replayed
from pyramid_core import InputError
from pyramid_core.patience import Game, Position, Rules
from pyramid_core.patience.follow import Follower

FINISHED = "(is_over OR ended)"
_COUNTED = f"{FINISHED} AND NOT is_retry"
_NEWEST_FIRST = "ORDER BY played_at DESC, id DESC"


class Results(NamedTuple):
    """The finished games of one rule set."""

    rules: Rules
    preset: str
    """The one that the last of them was begun from."""
    played: int
    won: int
    best: int
    mean: float


class PatienceGames:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self,
        game: Game | Follower,
        *,
        source: GameSource,
        preset: str | None = None,
        deal: int | None = None,
        in_series: bool = True,
        may_end_deal: bool = False,
    ) -> int:
        """Saves a new game. It is the open series' next deal if it has that series' rules.

        If a deal of that series is still in play, raises DealInPlayError unless `may_end_deal`.
        """
        columns = {**_columns(game), "source": source, "preset": preset, "deal": deal}
        with self._database.write() as sql:
            series = patience_series.next_deal(sql, game.rules, may_end_deal) if in_series else None
            return _insert(sql, {**columns, "series": series})

    def retry(self, saved: SavedGame, position: Position) -> int:
        """A game on the screen, from a position of one whose cards have all been shown."""
        columns = {**_columns(Game(position)), "source": "screen", "preset": saved.preset, "deal": saved.deal}
        with self._database.write() as sql:
            return _insert(sql, {**columns, "helped": True, "is_retry": True})

    def create_score(self, rules: Rules, score: int, *, may_end_deal: bool = False) -> int:
        """Logs a game of which only the score is known."""
        won = score == rules.places
        columns = {"rules": str(rules), "played_at": _now(), "score": score, "won": won, "is_over": True}
        with self._database.write() as sql:
            series = patience_series.next_deal(sql, rules, may_end_deal)
            return _insert(sql, {**columns, "source": "score", "series": series})

    def save(self, game_id: int, game: Game | Follower, *, preset: str | None = None) -> None:
        """Replaces all that is known of a game."""
        self._update(game_id, _columns(game) | ({"preset": preset} if preset else {}))

    def restore(self, saved: SavedGame, game: Game | Follower) -> None:
        """Writes a damaged game's row afresh."""
        self._update(saved.id, {**_columns(game), "source": saved.source, "preset": saved.preset})

    def set_aside(self, saved: SavedGame) -> None:
        """The table has gone over to other cards, so a look that this game could not explain was of those."""
        follower = saved.follow()
        question = follower.question
        about_a_look = ("other-deal", "lost", "cleared", "last-card", "unread")
        if question and question.kind in about_a_look and follower.can_undo:
            follower.undo()
            with self._database.write():
                if (now := self.get(saved.id)) and now.revision == saved.revision:
                    self.save(saved.id, follower)

    def finish(self, game_id: int) -> None:
        """Ends a game where it stands. One that the rules have ended needs no telling."""
        self._update(game_id, {"ended": True})

    def reopen(self, game_id: int) -> None:
        self._update(game_id, {"ended": False})

    def note_help(self, game_id: int) -> None:
        """For a game on the screen. At a real table, the follower knows whether there was help."""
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

    def unfinished(
        self, *, source: GameSource | None = None, limit: int = 1, offset: int = 0
    ) -> list[SavedGame]:
        """The last played first."""
        return self._select(f"NOT {FINISHED} AND source = coalesce(?, source)", [source], limit, offset)

    def count_unfinished(self) -> int:
        with self._database.read() as sql:
            return int(sql.execute(f"SELECT count(*) FROM patience_games WHERE NOT {FINISHED}").fetchone()[0])

    def finished(self, rules: Rules | None, *, limit: int, offset: int = 0) -> list[SavedGame]:
        """The last played first. With None, the games whose rules cannot be read."""
        where, spellings = _spelt_as(self._spellings().get(rules, []))
        return self._select(where, spellings, limit, offset)

    def tallies(self) -> list[Results]:
        """One for each rule set, the last played first."""
        figures = "count(*), total(won), max(CAST(score AS INTEGER)), avg(score)"
        tallies = []
        with self._database.read() as sql:
            for rules, spellings in self._spellings().items():
                if rules:
                    where, values = _spelt_as(spellings)
                    query = f"SELECT {figures} FROM patience_games WHERE {where}"
                    played, won, best, mean = sql.execute(query, values).fetchone()
                    preset = ChosenRules.of(rules, self._select(where, values)[0].preset).preset
                    tallies.append(Results(rules, preset, played, int(won), best, mean))
        return tallies

    def _spellings(self) -> dict[Rules | None, list[bytes]]:
        """How the finished games' rules were written, last played first. A new preset can change that."""
        query = (
            f"SELECT CAST(rules AS BLOB) FROM patience_games WHERE {_COUNTED} "
            "GROUP BY 1 ORDER BY max(played_at) DESC"
        )
        spellings = defaultdict[Rules | None, list[bytes]](list)
        with self._database.read() as sql:
            for (text,) in sql.execute(query):
                try:
                    spellings[Rules.parse(text.decode())].append(text)
                except ValueError:
                    spellings[None].append(text)
        return spellings

    def _select(self, where: str, values: list[object], limit: int = 1, offset: int = 0) -> list[SavedGame]:
        query = f"SELECT {COLUMNS} FROM patience_games WHERE {where} {_NEWEST_FIRST} LIMIT ? OFFSET ?"
        with self._database.read() as sql:
            return list(map(read_row, sql.execute(query, [*values, limit, offset])))

    def _update(self, game_id: int, columns: dict[str, object]) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in columns)
        with self._database.write() as sql:
            sql.execute(
                f"UPDATE patience_games SET {changes}, revision = revision + 1 WHERE id = :id",
                {**columns, "id": game_id},
            )


def _spelt_as(spellings: list[bytes]) -> tuple[str, list[object]]:
    return f"{_COUNTED} AND CAST(rules AS BLOB) IN ({', '.join('?' * len(spellings))})", [*spellings]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _columns(game: Game | Follower) -> dict[str, object]:
    """Raises InputError for a game that would not open again."""
    try:
        texts = _game_texts(game) if isinstance(game, Game) else _follower_texts(game)
    except InputError as error:
        raise InputError(f"That was not saved, since the game would then not add up: {error}") from error
    position, question = game.position, None if isinstance(game, Game) else game.question
    assert position, "a follower has a position once it has a game"
    is_settled = not (question and question.blocks)
    return {
        **texts,
        "rules": str(game.rules),
        "played_at": _now(),
        "score": position.score,
        "won": position.is_won and is_settled,
        "is_over": position.is_over and is_settled,
    } | ({} if isinstance(game, Game) else {"helped": game.is_helped})


def _game_texts(game: Game) -> dict[str, str | None]:
    start, moves = game.start.one_line(), [str(move) for move in game.moves]
    replayed(start, game.rules, moves)
    return {"start": start, "moves": json.dumps(moves), "follower": None}


def _follower_texts(follower: Follower) -> dict[str, str | None]:
    Follower.loads(text := follower.dumps())
    with suppress(InputError):  # The follower is the record. Its plain moves are only for the review.
        if game := follower.game():
            return _game_texts(game) | {"follower": text}
    return {"start": None, "moves": "[]", "follower": text}


def _insert(sql: sqlite3.Connection, columns: dict[str, object]) -> int:
    names, values = ", ".join(columns), ", ".join(f":{name}" for name in columns)
    return sql.execute(f"INSERT INTO patience_games ({names}) VALUES ({values})", columns).lastrowid or 0
