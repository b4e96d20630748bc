"""A saved game that cannot be opened is named, and can be mended, ended or deleted."""

from flask import Blueprint, make_response, render_template, request
from werkzeug import Response

from companion.store.saved_game import DamagedGameError
from companion.web.components.board import Tableau
from companion.web.components.rules import typed_game
from companion.web.errors import error_response
from companion.web.patience.saved import at_revision, saved_game, saved_games, series_of, to_game
from pyramid_core import InputError

blueprint = Blueprint("patience_damage", __name__)


@blueprint.app_errorhandler(DamagedGameError)
def show(error: DamagedGameError) -> Response:
    if request.method != "GET":
        return error_response(str(error), 409)
    saved = saved_game(error.game_id)
    rescued = saved.rescued()
    page = render_template(
        "patience/damaged.html",
        saved=saved,
        series=series_of(saved),
        trouble=str(error),
        rescued=rescued,
        board=Tableau.of(rescued.position) if rescued and rescued.position else None,
    )
    return make_response(page)


@blueprint.post("/patience/games/<int:game_id>/mend")
def mend(game_id: int) -> Response:
    """Carries on from the cards that were typed, or else from what could be rescued."""
    with at_revision(game_id) as saved:
        if saved.source == "score":
            raise InputError("Only the score of that game was recorded, so it can only be deleted.")
        is_typed = "cards" in request.form and saved.source != "screen"
        game = typed_game(saved.rules) if is_typed else saved.rescued()
        if game is None:
            raise InputError("Nothing of that game can be rescued. End it or delete it.")
        saved_games().restore(saved, game)
    return to_game(game_id)
