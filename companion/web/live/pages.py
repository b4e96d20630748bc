"""The live page, the news that keeps it current, and the player's answers."""

from collections.abc import Callable

from flask import Blueprint, Response, get_template_attribute, redirect, render_template, request, url_for
from werkzeug import Response as AnyResponse

from companion.live.saving import Saver
from companion.live.state import MovedOnError, State
from companion.store.saved_game import ChosenRules, SavedGame
from companion.web.access import Role, current_lan
from companion.web.components.board import Tableau
from companion.web.components.fields import whole_number
from companion.web.components.rules import chosen
from companion.web.confirming import confirm_if_asked
from companion.web.errors import error_response
from companion.web.live.current import ADDRESS, WAIT_SECONDS, current_table
from companion.web.patience.actions import ACTIONS, ANY_ACTION
from companion.web.patience.saved import MOVED_ON, played_game
from pyramid_core import InputError

blueprint = Blueprint("live", __name__, url_prefix=ADDRESS)

ABOUT_SAVING: dict[str, Callable[[Saver], None]] = {
    "end-deal": lambda saver: saver.keep(may_end_deal=True),
    "outside-series": lambda saver: saver.keep(in_series=False),
    "end-last": Saver.end_left_behind,
    "end": Saver.end,
}


@blueprint.get("")
def page() -> str:
    """`game` and `rules` in the address are only offered: following a link changes nothing."""
    table, lan = current_table(), current_lan()
    table.keep_watching()
    state, saved = table.state.value, _named_game()
    rules, preset = saved.chosen if saved else chosen(ChosenRules(state.rules, state.preset))
    is_other_game = saved is not None and saved.id != state.game_id
    return render_template(
        "live/page.html",
        rules=rules,
        preset=preset,
        offered_game=saved,
        has_offer=is_other_game or (rules, preset) != (state.rules, state.preset),
        is_under_way=state.outlook is not None and not state.outlook.is_over,
        phone_link=lan and lan.link(Role.HOST, ADDRESS),
        parts=_parts(state),
    )


@blueprint.get("/news")
def news() -> Response | dict[str, object]:
    """Waits for a state newer than `after`."""
    table = current_table()
    table.keep_watching()
    newer = table.state.after(whole_number("after", "The version"), WAIT_SECONDS)
    if newer is None:
        return Response(status=204)
    version, state = newer
    return {"version": version, "source": state.source and state.source.kind, "parts": _parts(state)}


@blueprint.post("/start")
def start() -> AnyResponse:
    current_table().start(chosen(), _named_game())
    return redirect(url_for(".page"), 303)


@blueprint.post(f"/{ANY_ACTION}")
def act(action: str) -> dict[str, str]:
    current_table().tell(whole_number("revision", "The revision"), ACTIONS[action])
    return {}


@blueprint.post(f"/<any({', '.join(map(repr, ABOUT_SAVING))}):answer>")
def settle(answer: str) -> dict[str, str]:
    confirm_if_asked("End this game? Its score will stand.")
    current_table().settle(whole_number("revision", "The revision"), ABOUT_SAVING[answer])
    return {}


@blueprint.post("/why-not")
def why_not() -> dict[str, str]:
    revision, move = whole_number("revision", "The revision"), request.form.get("move", "")
    return {"reason": current_table().why_not(revision, move).reason}


@blueprint.app_errorhandler(MovedOnError)
def refuse_stale(_: MovedOnError) -> Response:
    return error_response(MOVED_ON, 409)


def _named_game() -> SavedGame | None:
    if (game_id := whole_number("game", "A game’s number")) is None:
        return None
    saved = played_game(game_id)
    if saved.source == "screen" or saved.ended:
        raise InputError("Only a game with real cards that has not been ended can be followed.")
    saved.follow()  # A damaged game opens the page that mends it.
    return saved


def _parts(state: State) -> dict[str, str]:
    """The HTML of each part of the page that changes, by its id."""
    from vision.patience.arrangement import guide

    board = state.outlook and Tableau.followed(state.outlook)
    is_aiming = not state.outlines and state.source and state.source.kind in ("browser", "computer")
    arguments = {
        "revision": (),
        "marks": (board, guide(state.size, state.rules) if state.size and is_aiming else {}),
        "now": (board,),
        "taking_back": (),
        "asides": (),
        "standing": (),
        "reading": (state.outlook and Tableau.followed(state.outlook, advising=False),),
        "story": (),
    }
    return {
        part: str(get_template_attribute("live/parts.html", part)(state, *more))
        for part, more in arguments.items()
    }
