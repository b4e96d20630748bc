"""A saved game, at a real table or on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from companion.store.patience_games import PatienceGames, SavedGame
from companion.store.patience_series import PatienceSeries
from companion.web.patience.board import Board
from companion.web.patience.forms import read_place, whole_number
from companion.web.patience.mending import mended
from companion.web.patience.readings import current_readings
from companion.web.storage import current_database
from pyramid_core import InputError, patience
from pyramid_core.cards import parse_card
from pyramid_core.patience import Game

blueprint = Blueprint("patience_games", __name__, url_prefix="/patience/games/<int(max=999999999):game_id>")

MAX_MOVES = 2000


def saved_games() -> PatienceGames:
    return PatienceGames(current_database())


def saved_game(game_id: int) -> SavedGame:
    return saved_games().get(game_id) or abort(404, "There is no such game. It may have been deleted.")


def played_game(game_id: int) -> SavedGame:
    saved = saved_game(game_id)
    return saved if saved.start else abort(404, "Only the score of that game was recorded.")


@blueprint.get("")
def show(game_id: int) -> str:
    saved = played_game(game_id)
    game = saved.replay()
    wants_hint = saved.source != "screen" or (saved.helped and "hint" in request.args)
    hint = patience.hint(game) if wants_hint and not saved.is_finished else None
    reading = current_readings().of_game(game_id)
    # The piles have moved on since the picture was taken.
    doubts = {at: cards for at, cards in reading.doubts.items() if isinstance(at, int)} if reading else {}
    return render_template(
        "patience/game.html",
        address=request.path,
        saved=saved,
        board=Board.of(game.position, hint.move if hint else None, doubts),
        hint=hint,
        series=PatienceSeries(current_database()).get(saved.series) if saved.series else None,
    )


@blueprint.post("/play")
def play(game_id: int) -> Response:
    """The move is its text, or the places of the cards that were tapped."""
    with _changing(game_id) as (_, game):
        if len(game.moves) >= MAX_MOVES:
            raise InputError(f"A saved game holds at most {MAX_MOVES} moves. Undo some, or end it here.")
        places = [read_place(place) for place in request.form.get("places", "").split()]
        game.play(game.position.move_at(*places) if places else request.form.get("move", ""))
        saved_games().save(game_id, game)
    return _back_to(game_id, hint=request.args.get("hint"))


@blueprint.post("/undo")
def undo(game_id: int) -> Response:
    with _changing(game_id) as (saved, game):
        # A card that was told came into view with the move before it, and goes with that move.
        while game.undo().kind == "show" and game.moves:
            pass
        saved_games().save(game_id, game)
        if saved.source == "screen":
            saved_games().note_help(game_id)
    return _back_to(game_id)


@blueprint.post("/hint")
def ask_for_hint(game_id: int) -> Response:
    if played_game(game_id).source == "screen":
        saved_games().note_help(game_id)
    return _back_to(game_id, hint="1")


@blueprint.post("/correct")
def correct(game_id: int) -> Response:
    place, card = read_place(request.form.get("place", "")), parse_card(request.form.get("card", ""))
    with _changing(game_id) as (saved, game):
        if saved.source == "screen":
            raise InputError("The cards on the screen are as they were dealt.")
        saved_games().save(game_id, mended(game, place, card))
    if reading := current_readings().of_game(game_id):
        reading.confirmed.add(place)
    return _back_to(game_id)


@blueprint.post("/end")
def end(game_id: int) -> Response:
    with _changing(game_id):
        saved_games().finish(game_id)
    return _back_to(game_id)


@blueprint.post("/reopen")
def reopen(game_id: int) -> Response:
    saved = played_game(game_id)
    if saved.series:
        raise InputError("That deal’s score is part of a series, and stands.")
    saved_games().reopen(game_id)
    if saved.source == "screen":  # Its review has shown the stock.
        saved_games().note_help(game_id)
    return _back_to(game_id)


@blueprint.post("/delete")
def delete(game_id: int) -> Response:
    saved, series = saved_game(game_id), PatienceSeries(current_database()).current()
    if saved.series and (series is None or series.id != saved.series):
        raise InputError("That deal is part of a finished series. Delete the series first.")
    saved_games().delete(game_id)
    if saved.series:
        return redirect(url_for("patience_series.show", series_id=saved.series), 303)
    return redirect(url_for("patience_results.index" if saved.is_finished else "patience.index"), 303)


@contextmanager
def _changing(game_id: int) -> Iterator[tuple[SavedGame, Game]]:
    """A transaction on a game, refused if the page that asks for it is out of date."""
    with current_database().write():
        saved = played_game(game_id)
        if whole_number("revision", "The revision") != saved.revision:
            abort(409, "The game had moved on, so that was not done. This is where it stands.")
        if saved.ended:
            raise InputError("That game has been ended.")
        yield saved, saved.replay()


def _back_to(game_id: int, hint: str | None = None) -> Response:
    return redirect(url_for(".show", game_id=game_id, hint=hint), 303)
