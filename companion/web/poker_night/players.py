"""Between hands: rebuys, arrivals, departures, names, and ending the night."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.night import counting
from companion.night.standings import known_names
from companion.night.state import Change, Night
from companion.web.poker_night import forms
from companion.web.poker_night.saved import NIGHT_ADDRESS, change, saved_nights, to_table
from pyramid_core.poker.actions import End, Join, Leave, Rebuy, Rename, SitIn, SitOut

blueprint = Blueprint("night_players", __name__, url_prefix=NIGHT_ADDRESS)


@blueprint.get("/players")
def index(night_id: int) -> str:
    nights = saved_nights()
    return render_template(
        "poker_night/players.html", night=nights.get(night_id), names=known_names(nights.all())
    )


@blueprint.post("/rebuy")
def rebuy(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([Rebuy(_player(), _chips(night, "the rebuy"))]))


@blueprint.post("/join")
def join(night_id: int) -> Response:
    name, after = _player() or forms.typed("name"), request.form.get("after") or None
    return change(night_id, lambda night: night.play([Join(name, _chips(night, "the buy-in"), after)]))


@blueprint.post("/sit-out")
def sit_out(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([SitOut(_player())]))


@blueprint.post("/sit-in")
def sit_in(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([SitIn(_player())]))


@blueprint.post("/leave")
def leave(night_id: int) -> Response:
    def decide(night: Night) -> Change:
        if night.stacks_known:
            return night.play([Leave(_player())])
        return counting.cash_out(night, _player(), _chips(night, f"{_player()}’s stack"))

    return change(night_id, decide)


@blueprint.post("/rename")
def rename(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([Rename(_player(), forms.typed("name"))]))


@blueprint.post("/end")
def end(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([End()]))


@blueprint.post("/discard")
def discard(night_id: int) -> Response:
    saved_nights().set_discarded(night_id, True)
    return redirect(url_for("nights.index"), 303)


@blueprint.post("/restore")
def restore(night_id: int) -> Response:
    saved_nights().set_discarded(night_id, False)
    return to_table(night_id)


def _player() -> str:
    return request.form.get("player", "")


def _chips(night: Night, what: str) -> int:
    return forms.amount("chips", what, night.table.rules.money)
