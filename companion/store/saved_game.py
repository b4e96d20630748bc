"""One saved game of patience: reading its row, and what can be rescued if the row is damaged."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, get_args

from pyramid_core import InputError
from pyramid_core.patience import PRESETS, Game, Position, Rules, numbered_deal
from pyramid_core.patience.follow import Follower

GameSource = Literal["table", "camera", "screen", "score"]

_TEXTS = ("source", "rules", "preset", "start", "moves", "follower", "played_at")
_FLAGS = ("won", "is_over", "ended", "helped")
_NUMBERS = ("id", "revision", "score", "deal", "series")
# Text is read as bytes, so that spoilt text is the fault of one game and not of the whole database.
COLUMNS = ", ".join(
    [
        *(f"CAST({name} AS BLOB) AS {name}" for name in _TEXTS),
        *(f"CAST({name} AS INTEGER) AS {name}" for name in (*_FLAGS, *_NUMBERS)),
    ]
)


class DamagedGameError(Exception):
    """A saved game that cannot be opened as it is."""

    def __init__(self, game_id: int, reason: object) -> None:
        super().__init__(f"Game {game_id} cannot be opened as it was saved: {reason}")
        self.game_id = game_id


class ChosenRules(NamedTuple):
    """Rules, and the preset that the player began from: "relaxed,passes=1" plays as "standard" does."""

    rules: Rules
    preset: str

    @staticmethod
    def of(rules: Rules, preset: str | None = None) -> "ChosenRules":
        return ChosenRules(rules, preset if preset and preset in PRESETS else rules.preset)


@dataclass(frozen=True)
class SavedGame:
    id: int
    source: GameSource
    rules: Rules
    preset: str
    start: str | None
    moves: list[str]
    follower: str | None
    revision: int
    played_at: datetime
    score: int
    won: bool
    is_over: bool
    ended: bool
    helped: bool
    deal: int | None
    series: int | None
    damage: str | None = None
    """What is wrong with the row. The fields that could not be read are then blank."""

    @property
    def is_finished(self) -> bool:
        return self.is_over or self.ended

    @property
    def has_review(self) -> bool:
        """After a gap, only the moves since then are known, and there may be none."""
        return self.start is not None and bool(self.moves or not self.score)

    @property
    def chosen(self) -> ChosenRules:
        return ChosenRules(self.rules, self.preset)

    def replay(self) -> Game:
        """The whole of a game on the screen. With real cards, the moves since the last gap or foul."""
        if self.damage:
            raise DamagedGameError(self.id, self.damage)
        if self.start is None:
            raise InputError("Too little of that game was seen for it to be played through again.")
        try:
            return replayed(self.start, self.rules, self.moves)
        except InputError as error:
            raise DamagedGameError(self.id, error) from error

    def follow(self) -> Follower:
        """A game with real cards, with its doubts and corrections."""
        if self.follower is None or self.damage:
            return Follower.from_game(self.replay())
        try:
            follower = Follower.loads(self.follower)
        except InputError as error:
            raise DamagedGameError(self.id, error) from error
        if follower.position is None:
            raise DamagedGameError(self.id, "it has no cards")
        return follower

    def rescued(self) -> Game | Follower | None:
        """The follower, or else the moves up to the first that is spoilt, or else the last pyramid alone."""
        with suppress(InputError):
            if self.follower and (follower := Follower.loads(self.follower)).position:
                return follower
        if (game := self._start()) is None:
            return None
        with suppress(InputError):
            for move in self.moves:
                game.play(move)
        last = game.position
        with suppress(InputError):
            last.check()
            return game
        with suppress(InputError):
            return Game(Position.from_table(last.pyramid, waste=last.waste_top, rules=last.rules))
        return None

    def _start(self) -> Game | None:
        with suppress(InputError):
            return Game(self.start or "")
        with suppress(InputError):
            return None if self.deal is None else Game(numbered_deal(self.deal, self.rules))
        return None


def replayed(start: str, rules: Rules, moves: list[str]) -> Game:
    """The game that these texts describe. Raises InputError unless its position is a possible one."""
    game = Game(start, rules)
    for move in moves:
        game.play(move)
    game.position.check()
    return game


def read_row(row: sqlite3.Row) -> SavedGame:
    """A row of `COLUMNS`, however spoilt."""
    fields: dict[str, Any] = {name: row[name] for name in _NUMBERS} | {f: bool(row[f]) for f in _FLAGS}
    readers = {
        "source": ("kind", _source, "table"),
        "rules": ("rules", Rules.parse, Rules()),
        "preset": ("rules", str, None),
        "start": ("cards", str, None),
        "moves": ("moves", _moves, []),
        "follower": ("doubts and corrections", str, None),
        "played_at": ("date", _moment, datetime.now().astimezone()),
    }
    for name, (words, read, blank) in readers.items():
        try:
            fields[name] = None if row[name] is None else read(row[name].decode())
        except (ValueError, OverflowError, RecursionError):
            fields[name], fields["damage"] = blank, f"its {words} cannot be read"
    if not (fields["start"] or fields["follower"]) and fields["source"] != "score":
        fields["damage"] = "its cards cannot be read"
    fields["preset"] = ChosenRules.of(fields["rules"], fields["preset"]).preset
    return SavedGame(**fields)


def _source(text: str) -> str:
    if text not in get_args(GameSource):
        raise ValueError(text)
    return text


def _moves(text: str) -> list[str]:
    moves = json.loads(text)
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise ValueError(text)
    return moves


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone()
