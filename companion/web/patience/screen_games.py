"""A game on the screen, where the app holds the cards."""

from flask import render_template, request
from werkzeug import Response

from companion.store.saved_game import SavedGame
from companion.web.components.board import Tableau
from companion.web.components.fields import read_place
from companion.web.patience.saved import changing, saved_games, series_of, to_game
from pyramid_core import InputError, patience

MAX_MOVES = 2000


def page(saved: SavedGame) -> str:
    game = saved.replay()
    hint = patience.hint(game) if saved.helped and "hint" in request.args and not saved.is_finished else None
    board = Tableau.advising(game.position, None if hint and hint.over else hint)
    return render_template(
        "patience/screen_game.html", saved=saved, series=series_of(saved), board=board, hint=hint
    )


def act(game_id: int, action: str) -> Response:
    with changing(game_id) as saved:
        game = saved.replay()
        if action == "undo":
            game.undo()
            saved_games().note_help(game_id)
        elif action != "play":
            raise InputError("The cards on the screen are as they were dealt.")
        elif len(game.moves) >= MAX_MOVES:
            raise InputError(f"A saved game holds at most {MAX_MOVES} moves. Undo some, or end it here.")
        elif places := [read_place(place) for place in request.form.get("places", "").split()]:
            game.play(game.position.move_at(*places))
        else:
            game.play(request.form.get("move", ""))
        saved_games().save(game_id, game)
    return to_game(game_id, hint="1" if "hint" in request.args else None)
