"""Finding the saved game or series that a request is about."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import abort, redirect, url_for
from werkzeug import Response

from companion.store.patience_games import PatienceGames
from companion.store.patience_series import PatienceSeries, Series
from companion.store.saved_game import SavedGame
from companion.web.patience.forms import whole_number
from companion.web.storage import current_database
from pyramid_core import InputError
from pyramid_core.patience import Game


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


def series_of(saved: SavedGame) -> Series | None:
    return saved_series().get(saved.series) if saved.series else None


@contextmanager
def at_revision(game_id: int) -> Iterator[SavedGame]:
    """A transaction on a game, refused if the page that asks for it is out of date."""
    with current_database().write():
        saved = played_game(game_id)
        if whole_number("revision", "The revision") != saved.revision:
            abort(409, "The game had moved on, so that was not done. This is where it stands.")
        yield saved


@contextmanager
def changing(game_id: int) -> Iterator[tuple[SavedGame, Game]]:
    """The same, for a game that is still being played."""
    with at_revision(game_id) as saved:
        if saved.ended:
            raise InputError("That game has been ended.")
        yield saved, saved.replay()


def to_game(game_id: int, *, hint: str | None = None) -> Response:
    return redirect(url_for("patience_games.show", game_id=game_id, hint=hint), 303)
