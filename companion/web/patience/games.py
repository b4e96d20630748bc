"""A saved game. One with real cards opens on the game page; one on the screen is played here."""

from dataclasses import replace

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.store.saved_game import SavedGame
from companion.web.components.board import Tableau
from companion.web.components.fields import read_place
from companion.web.components.rules import rules_text
from companion.web.confirming import confirm_if_asked
from companion.web.patience import table
from companion.web.patience.saved import (
    at_revision,
    changing,
    played_game,
    saved_game,
    saved_games,
    series_of,
    to_game,
)
from pyramid_core import InputError, patience
from pyramid_core.patience import Game
from pyramid_core.patience.analysis.endings import best_possible_score, with_another_pass

blueprint = Blueprint("patience_games", __name__, url_prefix="/patience/games/<int:game_id>")

MAX_MOVES = 2000


@blueprint.get("")
def show(game_id: int) -> str:
    saved = played_game(game_id)
    if saved.source != "screen":
        return table.page(saved)
    game = saved.replay()
    hint = patience.hint(game) if saved.helped and "hint" in request.args and not saved.is_finished else None
    is_lost = saved.is_over or bool(hint and (hint.lost or hint.over))
    return render_template(
        "patience/screen_game.html",
        saved=saved,
        series=series_of(saved),
        board=Tableau.advising(game.position, None if hint and hint.over else hint),
        hint=hint,
        another_pass=with_another_pass(game.position.view()) if is_lost and not saved.ended else None,
        best_score=best_possible_score(game) if saved.is_finished and not saved.won else None,
    )


@blueprint.post("/play")
def play(game_id: int) -> Response:
    with changing(game_id) as saved:
        game = _on_screen(saved)
        if len(game.moves) >= MAX_MOVES:
            raise InputError(f"A saved game holds at most {MAX_MOVES} moves. Undo some, or end it here.")
        places = [read_place(place) for place in request.form.get("places", "").split()]
        game.play(game.position.move_at(*places) if places else request.form.get("move", ""))
        saved_games().save(game_id, game)
    return to_game(game_id, hint="1" if "hint" in request.args else None)


@blueprint.post("/undo")
def undo(game_id: int) -> Response:
    with changing(game_id) as saved:
        game = _on_screen(saved)
        game.undo()
        saved_games().save(game_id, game)
        saved_games().note_help(game_id)
    return to_game(game_id)


@blueprint.post("/another-pass")
def another_pass(game_id: int) -> Response:
    with changing(game_id) as saved:
        game = _on_screen(saved)
        if saved.series or not (game.rules.passes and game.rules.stock_size):
            raise InputError("This game cannot be given another pass.")
        longer = Game(replace(game.start, rules=replace(game.rules, passes=game.rules.passes + 1)))
        for move in game.moves:
            longer.play(move)
        saved_games().save(game_id, longer)
        saved_games().note_help(game_id)
    return to_game(game_id)


def _on_screen(saved: SavedGame) -> Game:
    if saved.source != "screen" and not saved.damage:
        raise InputError("That game is played with real cards, on the game page.")
    return saved.replay()


@blueprint.post("/hint")
def ask_for_hint(game_id: int) -> Response:
    saved_games().note_help(game_id)
    return to_game(game_id, hint="1")


@blueprint.post("/why-not")
def why_not(game_id: int) -> dict[str, str]:
    """How any legal move compares with the hint."""
    with changing(game_id) as saved:
        saved_games().note_help(game_id)
    return {"reason": patience.why_not(_on_screen(saved), request.form.get("move", "")).reason}


@blueprint.post("/solve")
def solve(game_id: int) -> Response:
    """Not a link, since its address would give the stock away to the page, and asking counts as help."""
    saved = played_game(game_id)
    deal, rules = saved.replay().position.one_line(), rules_text(saved.rules, saved.preset)
    saved_games().note_help(game_id)
    return redirect(
        url_for("solve_steps.page", deal=deal, rules=rules, back=url_for(".show", game_id=game_id)), 303
    )


@blueprint.post("/end")
def end(game_id: int) -> Response:
    with at_revision(game_id) as saved:
        confirm_if_asked(f"End this game? Its score of {saved.score} will stand.")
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
    confirm_if_asked(f"Delete this {'score' if saved.source == 'score' else 'game'} for good?")
    saved_games().delete(game_id)
    if series:
        return redirect(url_for("patience_series.show", series_id=series.id), 303)
    if saved.is_finished:
        return redirect(url_for("patience_results.index"), 303)
    return redirect(
        url_for("patience.on_screen" if saved.source == "screen" else "patience_table.index"), 303
    )
