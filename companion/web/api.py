"""/api/v1: the core's questions, for programs. docs/http.md is its contract. Nothing here is saved."""

from contextlib import suppress
from typing import Any, TypeVar

from flask import Blueprint, Response, current_app, request

from companion.web import searches
from companion.web.errors import error_response
from companion.web.readers import read_apart
from companion.web.slow_work import ADVISERS
from companion.web.uploads import MAX_TEXT_BYTES, uploaded_picture
from pyramid_core import InputError, patience, poker
from pyramid_core.errors import quoted
from pyramid_core.poker.text.sheets import SheetQuestion
from pyramid_core.poker.text.typed_books import Answers, settle_books

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")

MAX_MOVES = 2000
KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object", bool: "true or false"}

Kind = TypeVar("Kind", str, int, bool, list[Any], dict[str, Any])
Answer = dict[str, Any]


class Fields:
    """A JSON object with only the names that are expected. A null is the same as a field left out."""

    def __init__(self, value: object, *names: str, what: str = "the request") -> None:
        if not isinstance(value, dict):
            raise InputError(f"{what} must be a JSON object, with the fields {', '.join(names)}")
        for name in value.keys() - names:
            raise InputError(f"{what} has no field {quoted(name)}: its fields are {', '.join(names)}")
        self._values, self._what = value, what

    def get(self, name: str, kind: type[Kind]) -> Kind | None:
        value = self._values.get(name)
        if value is not None and type(value) is not kind:
            raise InputError(f"'{name}' must be {KINDS[kind]}")
        return value

    def need(self, name: str, kind: type[Kind]) -> Kind:
        if (value := self.get(name, kind)) is None:
            raise InputError(f"{self._what} needs the field '{name}'")
        return value

    def numbers(self, name: str) -> list[int]:
        values = self.get(name, list) or []
        if any(type(value) is not int for value in values):
            raise InputError(f"'{name}' must be a list of whole numbers")
        return values


@blueprint.post("/hint")
def hint() -> Answer:
    body = _body("deal", "rules", "moves")
    with ADVISERS:
        game = _game(body)
        return patience.hint(game).to_json() | {"position": game.position.one_line()}


@blueprint.post("/solve")
def solve() -> Answer:
    body = _body("deal", "rules", "moves", "objective", "target", "rank")
    game = _game(body)
    objective: Any = body.get("objective", str) or "win"
    target, rank = body.get("target", int), body.get("rank", str)
    return searches.solve(game.position, objective, target=target, rank=rank).to_json()


@blueprint.post("/read")
def read() -> Answer:
    kind, rules = request.args.get("kind"), patience.Rules.parse(request.args.get("rules", "standard"))
    if kind not in (None, "patience", "showdown", "cards"):
        raise InputError(f"the kind is patience, showdown or cards, not {quoted(kind)}")
    return read_apart(_reading, uploaded_picture(), kind, rules)


def _reading(picture: bytes, kind: str | None, rules: patience.Rules) -> Answer:
    from vision import PatienceTable, pictures, reading
    from vision.detect import corners

    seen = reading.read_as(kind, corners.scan(pictures.load_picture(picture)), rules)
    answer = reading.to_json(seen)
    if isinstance(seen, PatienceTable):
        answer["position"] = None
        with suppress(InputError):
            answer["position"] = seen.position().one_line()
    return answer


@blueprint.post("/settle")
def settle() -> Answer:
    body = _body("seats", "pot")
    seats = [Fields(seat, "name", "pyramid", "paid", what="a seat") for seat in body.need("seats", list)]
    ruling = poker.settle(
        [
            poker.Seat(seat.need("name", str), seat.get("pyramid", str), seat.get("paid", int))
            for seat in seats
        ],
        body.get("pot", int),
    )
    return ruling.to_json()


@blueprint.post("/settle-up")
def settle_up() -> Answer:
    body = _body("books", "currency", "cents", "columns", "count", "skip")
    lines = {number: choice == "count" for choice in ("count", "skip") for number in body.numbers(choice)}
    answers = Answers(
        body.get("columns", dict) or {}, lines, body.get("cents", bool), body.get("currency", str) or ""
    )
    with ADVISERS:
        return settle_books(body.need("books", str), answers).to_json()


@blueprint.errorhandler(SheetQuestion)
def _ask(question: SheetQuestion) -> Response:
    return error_response(str(question), 400, question=question.to_json())


@blueprint.post("/arrange")
def arrange() -> Answer:
    body = _body("cards", "players")
    with ADVISERS:
        return poker.arrange(body.need("cards", str), body.need("players", int)).to_json()


def _body(*names: str) -> Fields:
    request.max_content_length = MAX_TEXT_BYTES
    try:  # Any content type will do, since `curl -d` sends a form's.
        value = current_app.json.loads(request.get_data())
    except ValueError as error:
        raise InputError(f"the request is not JSON: {error}") from None
    return Fields(value, *names)


def _game(body: Fields) -> patience.Game:
    game, moves = patience.Game(body.need("deal", str), body.get("rules", str)), body.get("moves", list) or []
    if len(moves) > MAX_MOVES:
        raise InputError(f"a game has at most {MAX_MOVES} moves")
    for number, move in enumerate(moves, 1):
        try:
            game.play(move)
        except InputError as error:
            raise InputError(f"move {number}: {error}") from error
    return game
