"""Finding the saved game or series that a request is about."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flask import abort, current_app, redirect, request, url_for
from werkzeug import Response

from companion.store.patience_games import PatienceGames
from companion.store.patience_series import PatienceSeries, Series
from companion.store.saved_game import SavedGame
from companion.web.components.fields import whole_number
from companion.web.storage import current_database
from pyramid_core import InputError

MOST_UNFINISHED_SHOWN = 5
MOVED_ON = "The game had moved on, so that was not done. This is where it stands."


def saved_games() -> PatienceGames:
    return PatienceGames(current_database())


def saved_series() -> PatienceSeries:
    return PatienceSeries(current_database())


def saved_game(game_id: int) -> SavedGame:
    return saved_games().get(game_id) or abort(404, "There is no such game. It may have been deleted.")


def played_game(game_id: int) -> SavedGame:
    saved = saved_game(game_id)
    if saved.source == "score" and not saved.damage:
        abort(404, "Only the score of that game was recorded.")
    return saved


def in_progress() -> dict[str, object]:
    """What the `carry_on` macro lists."""
    games = saved_games()
    unfinished = games.unfinished(limit=MOST_UNFINISHED_SHOWN)
    return {
        "unfinished": unfinished,
        "count": games.count_unfinished(),
        "open_series": saved_series().current(),
    }


def series_of(saved: SavedGame) -> Series | None:
    return saved_series().get(saved.series) if saved.series else None


@contextmanager
def at_revision(game_id: int) -> Iterator[SavedGame]:
    """A transaction on a game, refused if the page that asks for it is out of date."""
    with current_database().write():
        saved = played_game(game_id)
        if whole_number("revision", "The revision") != saved.revision:
            abort(409, MOVED_ON)
        yield saved


@contextmanager
def changing(game_id: int) -> Iterator[SavedGame]:
    """The same, for a game that is still being played."""
    with at_revision(game_id) as saved:
        if saved.ended:
            raise InputError("That game has been ended.")
        yield saved


def begun_once(create: Callable[[], int]) -> int:
    """The new game's id. A tap that is sent again, since its answer was lost, gets the same game."""
    key = request.headers.get("Idempotency-Key")
    begun: deque[tuple[str | None, int]] = current_app.extensions.setdefault("begun", deque(maxlen=20))
    with current_database().write():
        if (game_id := dict(begun).get(key) if key else None) is None or not saved_games().get(game_id):
            begun.append((key, game_id := create()))
    return game_id


def to_game(game_id: int, *, hint: str | None = None) -> Response:
    return redirect(url_for("patience_games.show", game_id=game_id, hint=hint), 303)
