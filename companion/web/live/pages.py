"""The live page, the news that keeps it current, and the player's answers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flask import Blueprint, Response, get_template_attribute, redirect, render_template, request, url_for
from werkzeug import Response as AnyResponse

from companion.web.access import Role, current_lan
from companion.web.live.current import ADDRESS, WAIT_SECONDS, current_table
from companion.web.patience.board import Board, places_of
from companion.web.patience.forms import chosen_rules, read_place, whole_number
from companion.web.patience.saved import played_game
from pyramid_core import InputError
from pyramid_core.cards import parse_card
from pyramid_core.patience.follow.follower import Follower

if TYPE_CHECKING:
    from companion.live.table import State
    from companion.store.saved_game import SavedGame

blueprint = Blueprint("live", __name__, url_prefix=ADDRESS)

ANSWERS = {"carry-on": Follower.carry_on, "from-hand": Follower.excuse, "empty": lambda f: f.count_stock(0)}


@blueprint.get("")
def page() -> str:
    """`game` and `rules` in the address are only offered: following a link changes nothing."""
    table, lan = current_table(), current_lan()
    table.keep_watching()
    state, saved = table.state.value, _named_game()
    rules = saved.rules if saved else chosen_rules(state.rules)
    return render_template(
        "live/page.html",
        rules=rules,
        offered_game=saved,
        has_offer=rules != state.rules or (saved is not None and saved.id != state.game_id),
        is_under_way=state.game_id is not None and not (state.outlook and state.outlook.position.is_over),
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
    current_table().start(chosen_rules(), _named_game())
    return redirect(url_for(".page"), 303)


@blueprint.post(f"/answer/<any({', '.join(map(repr, ANSWERS))}):answer>")
def answer(answer: str) -> dict[str, str]:
    current_table().answer(ANSWERS[answer])
    return {}


@blueprint.post("/correct")
def correct() -> dict[str, str]:
    place, card = read_place(request.form.get("place", "")), parse_card(request.form.get("card", ""))
    current_table().answer(lambda follower: follower.correct(place, card))
    return {}


def _named_game() -> SavedGame | None:
    if (game_id := whole_number("game", "A game’s number")) is None:
        return None
    saved = played_game(game_id)
    if saved.source == "screen" or saved.ended:
        raise InputError("Only a game with real cards that has not been ended can be followed.")
    return saved


def _parts(state: State) -> dict[str, str]:
    """The HTML of each part of the page that changes, by its id."""
    from vision.patience.live.aiming import guide

    outlook = state.outlook
    move = outlook.hint.move if outlook and outlook.hint else None
    board = outlook and Board(outlook.position, doubts=outlook.doubts)
    is_aiming = state.size and not state.outlines
    arguments = {
        "marks": (places_of(move), guide(state.size, state.rules.rows) if state.size and is_aiming else []),
        "now": (),
        "standing": (),
        "reading": (board,),
        "story": (),
    }
    return {
        part: str(get_template_attribute("live/parts.html", part)(state, *more))
        for part, more in arguments.items()
    }
