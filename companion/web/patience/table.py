"""The game page: real cards, followed by photos, a camera and taps. It is for the host alone."""

import threading
from collections.abc import Callable
from dataclasses import replace
from importlib import resources

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from companion.store.saved_game import ChosenRules
from companion.table.photos import OtherRulesError, read_shot
from companion.table.saving import Saver
from companion.table.table import FollowedTable, MovedOnError, ReadShot, Subject, TableState
from companion.web.components.board import Tableau, buried
from companion.web.components.fields import read_place, whole_number
from companion.web.components.rules import chosen, rules_name, rules_text, typed_game
from companion.web.confirming import confirm_if_asked
from companion.web.errors import error_response
from companion.web.patience.saved import MOVED_ON, in_progress, played_game, saved_games, series_of
from companion.web.readers import read_apart
from companion.web.storage import current_database
from companion.web.uploads import uploaded_picture
from pyramid_core import InputError
from pyramid_core.cards import parse_card
from pyramid_core.patience import Rules

blueprint = Blueprint("patience_table", __name__, url_prefix="/patience")

WAIT_SECONDS = 2.0
"""How long a page's request for news is held open. Stopping the app waits for it."""

_making = threading.Lock()


def current_table() -> FollowedTable:
    with _making:
        if "table" not in current_app.extensions:
            current_app.extensions["table"] = FollowedTable(current_database())
    table: FollowedTable = current_app.extensions["table"]
    return table


@blueprint.get("")
def index() -> str:
    """As `show`, but a game that is over makes way for the next."""
    _, now = current_table().state_of(None)
    is_done = now.saved is not None and now.saved.is_finished and now.feed is None
    return page(subject() or (now.chosen if is_done else None))


@blueprint.get("/live")
def show() -> str:
    return page(subject())


def game_in_progress() -> tuple[str, str] | None:
    """Its address and a few words on it, for the home page."""
    _, now = current_table().state_of(None)
    if now.outlook and not (now.outlook.is_over or (now.saved and now.saved.ended)):
        address, (rules, preset), score = (
            url_for("patience_table.show"),
            now.chosen,
            now.outlook.position.score,
        )
    elif saved := next((game for game in saved_games().unfinished() if not game.damage), None):
        address, (rules, preset), score = (
            url_for("patience_games.show", game_id=saved.id),
            saved.chosen,
            saved.score,
        )
    else:
        return None
    return address, f"{rules_name(rules, preset)}, {score} of {rules.places} cleared"


def page(about: Subject) -> str:
    version, state = current_table().state_of(about)
    return render_template(
        "patience/table.html",
        version=version,
        state=state,
        saved=state.saved,
        series=state.saved and series_of(state.saved),
        board=_tableau(state),
        guide=_guide(state),
        **({} if state.outlook else in_progress()),
    )


@blueprint.get("/live/news")
def news() -> Response | dict[str, object]:
    """Waits for a version newer than `after`."""
    table = current_table()
    table.keep_watching()
    if newer := table.state.after(whole_number("after", "The version"), WAIT_SECONDS):
        return {"version": str(newer[0]), "sitting": newer[1].sitting}
    return Response(status=204)


@blueprint.post("/live/start")
def start() -> Response:
    current_table().turn_to(subject())
    return to_the_table()


@blueprint.post("/games")
def start_typed() -> Response:
    rules, preset = chosen()
    game = typed_game(rules)
    current_table().begin(game, preset if game.rules == rules else game.rules.preset)
    return to_the_table()


@blueprint.post("/pictures")
def photo() -> Response:
    read = _reader_of(uploaded_picture())
    current_table().take_photo(subject(), read, insist="insist" in request.form)
    return to_the_table()


@blueprint.post("/pictures/sample")
def sample() -> Response:
    picture, choice, usual = resources.files("seeds") / "pictures" / "patience.jpg", chosen(), Rules()
    rules = choice.rules
    fits = (rules.rows, rules.piles, rules.face_down) == (usual.rows, usual.piles, usual.face_down)
    read = _reader_of(picture.read_bytes())
    current_table().take_photo(choice if fits else ChosenRules.of(usual), read, insist=True, in_series=False)
    return to_the_table()


def _reader_of(picture: bytes) -> ReadShot:
    return lambda rules, game, earlier: read_apart(read_shot, picture, rules, game, earlier)


def _play(saver: Saver) -> None:
    """The move is its text, or the places of the cards that were tapped."""
    if places := [read_place(place) for place in request.form.get("places", "").split()]:
        saver.follower.take(*places)
    else:
        saver.follower.play(request.form.get("move", ""))


def _correct(saver: Saver) -> None:
    place, _, depth = request.form.get("place", "").partition("-")
    if depth not in ("", *"123456789"):
        raise InputError("That is not a place on the table.")
    card = request.form.get("card", "")
    saver.follower.correct(read_place(place), None if card == "empty" else parse_card(card), int(depth or 0))


def _number(what: str) -> int:
    if (number := whole_number("number", what)) is None:
        raise InputError(f"{what} was left out.")
    return number


def _outside_a_series(saver: Saver) -> Saver:
    if saver.saved and saver.saved.series:
        raise InputError("A deal of a series keeps the rules that it was dealt under.")
    return saver


def _change_rules(saver: Saver) -> None:
    rules, preset = chosen()
    _outside_a_series(saver).follower.change_rules(rules)
    saver.preset = preset


def _undo(saver: Saver) -> None:
    """A change of rules may be what is taken back."""
    before = saver.follower.rules
    saver.follower.undo()
    if replace(saver.follower.rules, passes=before.passes) != before:
        saver.preset = saver.follower.rules.preset


def _end(saver: Saver) -> None:
    confirm_if_asked("End this game? Its score will stand.")
    saver.end()


ACTIONS: dict[str, Callable[[Saver], object]] = {
    "play": _play,
    "correct": _correct,
    "count": lambda saver: saver.follower.count_stock(_number("The stock’s size")),
    "pass": lambda saver: saver.follower.set_pass(_number("The pass")),
    "carry-on": lambda saver: saver.follower.carry_on(),
    "from-hand": lambda saver: saver.follower.excuse(),
    "cleared": lambda saver: saver.follower.clear(every_card=True),
    "pyramid-cleared": lambda saver: saver.follower.clear(every_card=False),
    "plan-swaps": lambda saver: saver.follower.plan_swaps(),
    "swapped": lambda saver: saver.follower.swap(),
    "drop-swaps": lambda saver: saver.follower.drop_swaps(),
    "another-pass": lambda saver: _outside_a_series(saver).follower.allow_another_pass(),
    "rules": _change_rules,
    "undo": _undo,
    "end": _end,
    "end-deal": lambda saver: saver.keep(may_end_deal=True),
    "outside-series": Saver.keep_outside_the_series,
    "end-last": Saver.end_left_behind,
}


@blueprint.post(f"/live/<any({', '.join(map(repr, ACTIONS))}):action>")
def act(action: str) -> Response:
    current_table().tell(_named_game(), whole_number("revision", "The revision"), ACTIONS[action])
    return to_the_table()


@blueprint.post("/live/why-not")
def why_not() -> dict[str, str]:
    revision, move = whole_number("revision", "The revision"), request.form.get("move", "")
    return {"reason": current_table().why_not(_named_game(), revision, move).reason}


@blueprint.app_errorhandler(MovedOnError)
def refuse_stale(_: MovedOnError) -> Response:
    return error_response(MOVED_ON, 409)


@blueprint.app_errorhandler(OtherRulesError)
def offer_rules(error: OtherRulesError) -> Response:
    """picture.js shows each offer as a button, which sends the picture again with these fields."""
    offers = [
        {"words": f"Play it as {rules_name(rules)}", "fields": {"rules": rules_text(rules)}}
        for rules in error.rules_that_fit
    ]
    if error.can_be_kept:
        offers.append({"words": "Keep my rules", "fields": {"insist": "yes"}})
    return error_response(str(error), 400, offers=offers)


def subject() -> Subject:
    """`rules` begin a new game, and `game` names a saved one."""
    return chosen() if request.values.get("rules") else _named_game()


def _named_game() -> Subject:
    if (game_id := whole_number("game", "A game’s number")) is None:
        return None
    if (saved := played_game(game_id)).source == "screen":
        abort(400, "That game is played on the screen, and has no real cards.")
    return saved


def to_the_table() -> Response:
    return redirect(url_for("patience_table.show"), 303)


def _tableau(state: TableState) -> Tableau | None:
    if (outlook := state.outlook) is None:
        return None
    board = Tableau.advising(outlook.position, outlook.hint)
    return replace(
        board,
        hinted=outlook.swap or board.hinted,
        doubts={buried(*at) if isinstance(at, tuple) else at: cards for at, cards in outlook.doubts.items()},
        stock_range=outlook.stock_range,
    )


def _guide(state: TableState) -> object:
    """Where to lay each place and pile, until a camera has found a pyramid."""
    if state.outlines or not (state.crop and state.feed and state.feed.kind != "window"):
        return {}
    from vision.patience.arrangement import guide

    return guide(state.crop[2:], state.chosen.rules)
