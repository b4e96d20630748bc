"""A saved game, at a real table or on the screen."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.store.saved_game import SavedGame
from companion.web.errors import error_response
from companion.web.patience.board import Board, Doubts, places_of
from companion.web.patience.forms import read_place
from companion.web.patience.mending import mended
from companion.web.patience.readings import current_readings
from companion.web.patience.saved import (
    at_revision,
    changing,
    played_game,
    saved_game,
    saved_games,
    series_of,
    to_game,
)
from companion.web.patience.wording import with_suit_signs
from pyramid_core import InputError, patience
from pyramid_core.cards import parse_card

blueprint = Blueprint("patience_games", __name__, url_prefix="/patience/games/<int:game_id>")

MAX_MOVES = 2000


@blueprint.get("")
def show(game_id: int) -> str:
    return game_page(played_game(game_id))


def game_page(saved: SavedGame, **news: object) -> str:
    game = saved.replay()
    wants_hint = saved.source != "screen" or (saved.helped and "hint" in request.args)
    hint = patience.hint(game) if wants_hint and not saved.is_finished else None
    reading = current_readings().of_game(saved.id)
    # The piles have moved on since the picture was taken.
    doubts: Doubts = (
        {at: cards for at, cards in reading.doubts.items() if isinstance(at, int)} if reading else {}
    )
    return render_template(
        "patience/game.html",
        address=url_for("patience_games.show", game_id=saved.id),
        saved=saved,
        board=Board(game.position, places_of(hint.move if hint else None), doubts),
        hint=hint,
        series=series_of(saved),
        **news,
    )


@blueprint.post("/play")
def play(game_id: int) -> Response:
    """The move is its text, or the places of the cards that were tapped."""
    with changing(game_id) as (_, game):
        if len(game.moves) >= MAX_MOVES:
            raise InputError(f"A saved game holds at most {MAX_MOVES} moves. Undo some, or end it here.")
        places = [read_place(place) for place in request.form.get("places", "").split()]
        game.play(game.position.move_at(*places) if places else request.form.get("move", ""))
        saved_games().save(game_id, game)
    return to_game(game_id, hint="1" if "hint" in request.args else None)


@blueprint.post("/undo")
def undo(game_id: int) -> Response:
    with changing(game_id) as (_, game):
        # A card that was told came into view with the move before it, and goes with that move.
        while game.undo().kind == "show" and game.moves:
            pass
        saved_games().save(game_id, game)
        saved_games().note_help(game_id)
    return to_game(game_id)


@blueprint.post("/hint")
def ask_for_hint(game_id: int) -> Response:
    saved_games().note_help(game_id)
    return to_game(game_id, hint="1")


@blueprint.post("/correct")
def correct(game_id: int) -> Response:
    place, card = read_place(request.form.get("place", "")), parse_card(request.form.get("card", ""))
    with changing(game_id) as (saved, game):
        if saved.source == "screen":
            raise InputError("The cards on the screen are as they were dealt.")
        saved_games().save(game_id, mended(game, place, card))
    if reading := current_readings().of_game(game_id):
        reading.confirmed.add(place)
    return to_game(game_id)


@blueprint.post("/end")
def end(game_id: int) -> Response:
    with at_revision(game_id):
        saved_games().finish(game_id)
    return to_game(game_id)


@blueprint.post("/reopen")
def reopen(game_id: int) -> Response:
    if played_game(game_id).series:
        raise InputError("That deal’s score is part of a series, and stands.")
    saved_games().reopen(game_id)
    saved_games().note_help(game_id)  # Its review has shown the stock.
    return to_game(game_id)


@blueprint.post("/delete")
def delete(game_id: int) -> Response:
    saved = saved_game(game_id)
    series = series_of(saved)
    if series and not series.is_newest:
        raise InputError("That deal is part of an earlier series. Delete the series first.")
    saved_games().delete(game_id)
    if series:
        return redirect(url_for("patience_series.show", series_id=series.id), 303)
    if saved.is_finished:
        return redirect(url_for("patience_results.index"), 303)
    return redirect(url_for("patience.on_screen" if saved.source == "screen" else "patience.index"), 303)


@blueprint.errorhandler(patience.IllegalMoveError)
def refuse(error: patience.IllegalMoveError) -> Response:
    return error_response(with_suit_signs(str(error)), 400)
