"""From a picture to a hint. Nothing is saved until the first move is made."""

from dataclasses import replace
from importlib import resources

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from companion.store.patience_games import PatienceGames
from companion.web.patience import photo
from companion.web.patience.board import Board
from companion.web.patience.forms import chosen_rules, read_place, whole_number
from companion.web.patience.readings import Reading, current_readings
from companion.web.storage import current_database
from companion.web.uploads import READERS, uploaded_picture
from pyramid_core import InputError, patience
from pyramid_core.cards import parse_card
from pyramid_core.patience import Game, Rules

blueprint = Blueprint("patience_pictures", __name__, url_prefix="/patience/pictures")


@blueprint.post("")
def read() -> Response:
    return _read(uploaded_picture(), chosen_rules())


@blueprint.post("/sample")
def read_sample() -> Response:
    rules = chosen_rules()
    sample = resources.files("seeds") / "pictures" / "patience.jpg"
    return _read(sample.read_bytes(), rules if rules.rows == Rules().rows else Rules())


@blueprint.get("/<token>")
def show(token: str) -> Response | str:
    return _page(token, _reading(token))


@blueprint.post("/<token>/correct")
def correct(token: str) -> Response:
    reading, card = _reading(token), request.form.get("card", "")
    place = read_place(request.form.get("place", ""))
    if place not in (*range(len(reading.table.pyramid)), "waste", "stock"):
        raise InputError("That is not a place in the picture.")
    reading.table = reading.table.corrected(place, None if card == "empty" else parse_card(card))
    return redirect(url_for(".show", token=token), 303)


@blueprint.post("/<token>/settings")
def settings(token: str) -> Response:
    reading, rules = _reading(token), chosen_rules()
    if rules.rows != reading.rules.rows:
        raise InputError(f"Those rules deal {rules.rows} rows, and this pyramid has {reading.rules.rows}.")
    counts = whole_number("stock_size", "The stock’s size"), whole_number("pass_number", "The pass")
    if all(reading.cards.values()):
        replace(reading, rules=rules, stock_size=counts[0], pass_number=counts[1]).position()
    reading.rules, (reading.stock_size, reading.pass_number) = rules, counts
    return redirect(url_for(".show", token=token), 303)


@blueprint.post("/<token>/play")
def play(token: str) -> Response:
    reading, database = _reading(token), current_database()
    game = Game(reading.position())
    game.play(request.form.get("move", ""))
    with database.write():  # Of two taps at once, one makes the game.
        game_id = reading.game_id or PatienceGames(database).create(game, source="table")
        reading.game_id = game_id
    return redirect(url_for("patience_games.show", game_id=game_id), 303)


def _read(picture: bytes, rules: Rules) -> Response:
    import vision
    from vision.pictures import load_picture

    with READERS:
        pixels = load_picture(picture)
        table = vision.read_patience(pixels, rules)
        reading = Reading(table, photo.frame_of(table), rules)
        preview = photo.preview(pixels, reading.frame)
    token = current_readings().keep(reading)
    page = _page(token, reading, preview)
    return Response(page, mimetype="text/html", headers={"Content-Location": url_for(".show", token=token)})


def _reading(token: str) -> Reading:
    reading = current_readings().get(token)
    if reading is None:
        abort(404, "Pictures are never stored, and that one has been forgotten. Take another.")
    if reading.game_id:
        abort(redirect(url_for("patience_games.show", game_id=reading.game_id), 303))
    return reading


def _page(token: str, reading: Reading, preview: str | None = None) -> str:
    board, hint, trouble = Board(reading.rules.rows, reading.cards, doubts=reading.doubts), None, None
    try:
        position = reading.position()
    except InputError as error:
        trouble = str(error)
    else:
        hint = patience.hint(position)
        board = Board.of(position, hint.move, reading.doubts)
    address = url_for(".show", token=token)
    return render_template(
        "patience/picture.html",
        address=address,
        reading=reading,
        preview=preview,
        board=board,
        hint=hint,
        trouble=trouble,
    )
