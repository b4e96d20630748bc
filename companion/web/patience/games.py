"""A saved game, at a real table or on the screen."""

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from companion.web.components.rules import rules_text
from companion.web.confirming import confirm_if_asked
from companion.web.patience import screen_games, table_games
from companion.web.patience.actions import ANY_ACTION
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

blueprint = Blueprint("patience_games", __name__, url_prefix="/patience/games/<int:game_id>")


@blueprint.get("")
def show(game_id: int) -> str:
    saved = played_game(game_id)
    return screen_games.page(saved) if saved.source == "screen" else table_games.page(saved)


@blueprint.post(f"/{ANY_ACTION}")
def act(game_id: int, action: str) -> Response:
    is_on_screen = played_game(game_id).source == "screen"
    return screen_games.act(game_id, action) if is_on_screen else table_games.act(game_id, action)


@blueprint.post("/rules")
def change_rules(game_id: int) -> Response:
    return table_games.change_rules(game_id)


@blueprint.post("/hint")
def ask_for_hint(game_id: int) -> Response:
    saved_games().note_help(game_id)
    return to_game(game_id, hint="1")


@blueprint.post("/why-not")
def why_not(game_id: int) -> dict[str, str]:
    """How any legal move compares with the hint."""
    with changing(game_id) as saved:
        saved_games().note_help(game_id)
    move = request.form.get("move", "")
    if saved.source == "screen":
        return {"reason": patience.why_not(saved.replay(), move).reason}
    return {"reason": saved.follow().why_not(move).reason}


@blueprint.post("/solve")
def solve(game_id: int) -> Response:
    """Not a link, since its address would give the stock away to the page, and asking counts as help."""
    saved = played_game(game_id)
    deal, rules = saved.replay().position.one_line(), rules_text(saved.rules, saved.preset)
    saved_games().note_help(game_id)
    return redirect(url_for("solve_steps.page", deal=deal, rules=rules), 303)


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
    return redirect(url_for("patience.on_screen" if saved.source == "screen" else "patience.index"), 303)
