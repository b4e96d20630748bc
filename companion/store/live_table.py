"""What the live table is following, so that a restart takes up just that."""

from typing import NamedTuple

from companion.store.database import Database
from companion.store.saved_game import ChosenRules
from pyramid_core.patience import Rules


class Following(NamedTuple):
    chosen: ChosenRules
    game_id: int | None = None
    follower: str | None = None
    """The follower's JSON, for as long as its game has no row of its own."""


def following(database: Database) -> Following:
    texts = ", ".join(f"CAST({name} AS BLOB)" for name in ("rules", "preset", "follower"))
    with database.read() as sql:
        row = sql.execute(f"SELECT game, {texts} FROM patience_live_table").fetchone()
    game_id, *stored = row or (None, None, None, None)
    rules, preset, follower = (text and text.decode(errors="replace") for text in stored)
    try:
        return Following(ChosenRules.of(Rules.parse(rules or "standard"), preset), game_id, follower)
    except ValueError:
        return Following(ChosenRules.of(Rules()), game_id)


def save_following(database: Database, now: Following) -> None:
    query = "REPLACE INTO patience_live_table (id, rules, preset, game, follower) VALUES (1, ?, ?, ?, ?)"
    with database.write() as sql:
        sql.execute(query, (str(now.chosen.rules), now.chosen.preset, now.game_id, now.follower))
