"""The two ways to begin: at a real table, or on the screen."""

import re
import secrets

from flask import Blueprint, render_template, request
from werkzeug import Response

from companion.web.patience.forms import chosen_rules, whole_number
from companion.web.patience.saved import saved_games, saved_series, to_game
from pyramid_core import InputError, patience
from pyramid_core.patience import Game

blueprint = Blueprint("patience", __name__, url_prefix="/patience")

RANDOM_DEALS = 10**9
MOST_UNFINISHED_SHOWN = 5


@blueprint.get("")
def index() -> str:
    return _page("patience/start.html")


@blueprint.get("/play")
def on_screen() -> str:
    return _page("patience/on_screen.html")


@blueprint.post("/games")
def start_typed() -> Response:
    text = request.form.get("cards", "")
    if not text.strip():
        raise InputError("Type the pyramid’s cards first, from the apex down.")
    names_its_rules = re.search(r"\brules\s*:", text, re.IGNORECASE)  # as a game's own text does
    game = Game(text, None if names_its_rules else chosen_rules())
    return to_game(saved_games().create(game, source="table"))


@blueprint.post("/deals")
def deal() -> Response:
    rules, chosen = chosen_rules(), whole_number("number", "A deal’s number")
    number = 1 + secrets.randbelow(RANDOM_DEALS) if chosen is None else chosen
    winnable = chosen is None and "winnable" in request.form
    if winnable:
        number = patience.winnable_deal(rules, number)
    game = Game(patience.numbered_deal(number, rules))
    # A deal that was picked has no place in a series.
    by_chance = chosen is None and not winnable
    return to_game(saved_games().create(game, source="screen", deal=number, in_series=by_chance))


def _page(template: str) -> str:
    games = saved_games()
    latest = games.latest()
    return render_template(
        template,
        rules=chosen_rules(latest.rules if latest else None),
        unfinished=games.unfinished(limit=MOST_UNFINISHED_SHOWN),
        series=saved_series().current(),
    )
