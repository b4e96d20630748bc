"""From a picture to a hint. Nothing is saved until the first move is made."""

from dataclasses import replace
from importlib import resources

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from companion.web.patience.board import Board, places_of
from companion.web.patience.forms import chosen_rules, is_confirmed, read_place, whole_number
from companion.web.patience.readings import Reading, current_readings, read_picture
from companion.web.patience.saved import saved_games, to_game
from companion.web.storage import current_database
from companion.web.uploads import uploaded_picture
from pyramid_core import InputError, patience
from pyramid_core.cards import parse_card
from pyramid_core.patience import UNKNOWN, Game, Position, Rules
from pyramid_core.patience.rules import MAX_PASSES

blueprint = Blueprint("patience_pictures", __name__, url_prefix="/patience/pictures")


@blueprint.post("")
def read() -> Response:
    return first_look(*read_picture(uploaded_picture(), chosen_rules()))


@blueprint.post("/sample")
def read_sample() -> Response:
    rules = chosen_rules()
    sample = resources.files("seeds") / "pictures" / "patience.jpg"
    reading, preview = read_picture(sample.read_bytes(), rules if rules.rows == Rules().rows else Rules())
    return first_look(replace(reading, is_sample=True), preview)


@blueprint.get("/<token>")
def show(token: str) -> str:
    return _page(token, _reading(token))


@blueprint.post("/<token>/correct")
def correct(token: str) -> Response:
    reading, card = _reading(token), request.form.get("card", "")
    place = read_place(request.form.get("place", ""))
    if place == "under":
        raise InputError("A picture shows only the waste’s top card.")
    reading.table = reading.table.corrected(place, None if card == "empty" else parse_card(card))
    return redirect(_address(token), 303)


@blueprint.post("/<token>/settings")
def settings(token: str) -> Response:
    reading, rules = _reading(token), chosen_rules()
    if rules.rows != reading.rules.rows:
        raise InputError(f"Those rules deal {rules.rows} rows, and this pyramid has {reading.rules.rows}.")
    stock_size = whole_number("stock_size", "The stock’s size", most=rules.stock_size)
    pass_number = whole_number("pass_number", "The pass", most=rules.passes or MAX_PASSES)
    reading.rules, reading.stock_size, reading.pass_number = rules, stock_size, pass_number
    return redirect(_address(token), 303)


@blueprint.post("/<token>/play")
def play(token: str) -> Response:
    games = saved_games()
    with current_database().write():  # Of two taps at once, one makes the game.
        reading = _reading(token)
        game = Game(reading.position())
        game.play(request.form.get("move", ""))
        earlier = games.get(reading.takes_over) if reading.takes_over else None
        if earlier and not earlier.is_finished and earlier.rules == game.rules:
            game_id = earlier.id
            games.save(game_id, game)
        else:
            game_id = games.create(
                game, source="table", in_series=not reading.is_sample, may_end_deal=is_confirmed()
            )
    reading.game_id = game_id
    return to_game(game_id)


def first_look(reading: Reading, preview: str, notice: str | None = None) -> Response:
    """The page itself, not a redirect to it: by the next request the picture is gone."""
    token = current_readings().keep(reading)
    page = _page(token, reading, preview, notice)
    return Response(page, mimetype="text/html", headers={"Content-Location": _address(token)})


def _address(token: str) -> str:
    return url_for("patience_pictures.show", token=token)


def _reading(token: str) -> Reading:
    reading = current_readings().get(token)
    if reading is None:
        abort(404, "Pictures are never stored, and that one has been forgotten. Take another.")
    if reading.game_id:
        abort(to_game(reading.game_id))
    return reading


def _page(token: str, reading: Reading, preview: str | None = None, notice: str | None = None) -> str:
    cards = reading.cards
    pyramid = tuple((cards[at] or UNKNOWN) if at in cards else None for at in range(reading.rules.places))
    as_read = replace(Position.deal([None] * 52 * reading.rules.packs, reading.rules), pyramid=pyramid)
    board, hint, trouble = Board(as_read, doubts=reading.doubts), None, None
    try:
        position = reading.position()
    except InputError as error:
        trouble = str(error)
    else:
        hint = patience.hint(position)
        board = Board(position, places_of(hint.move), reading.doubts)
    return render_template(
        "patience/picture.html",
        address=_address(token),
        reading=reading,
        preview=preview,
        notice=notice,
        board=board,
        hint=hint,
        trouble=trouble,
    )
