"""Between hands: rebuys, arrivals, departures, names, the date, and ending the night."""

from datetime import UTC, date, datetime

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.night import corrections, counting
from companion.night.state import Night, NightChange, known_names
from companion.web.components.poker_fields import amount, typed
from companion.web.confirming import confirm_if_asked
from companion.web.poker_night import forms
from companion.web.poker_night.saved import NIGHT_ADDRESS, change, saved_nights, to_table
from pyramid_core.poker.actions import AllowRebuys, End, Join, Leave, Rebuy, Rename, SitIn, SitOut
from pyramid_core.poker.showdown.names import name_key

blueprint = Blueprint("night_players", __name__, url_prefix=NIGHT_ADDRESS)


@blueprint.get("/players")
def index(night_id: int) -> str:
    nights = saved_nights()
    night = nights.get(night_id)
    if night.discarded:
        return render_template("poker_night/discarded.html", night=night)
    return render_template("poker_night/players.html", night=night, names=known_names(nights.all()))


@blueprint.post("/rebuy")
def rebuy(night_id: int) -> Response:
    return change(
        night_id, lambda night: night.play([Rebuy(_player(), forms.chips_bought(night, "the rebuy"))])
    )


@blueprint.post("/allow-rebuys")
def allow_rebuys(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([AllowRebuys()]))


@blueprint.post("/join")
def join(night_id: int) -> Response:
    def decide(night: Night) -> NightChange:
        known = {name_key(name): name for name in night.table.stacks}  # one who left may be typed in again
        name = _player() or known.get(name_key(typed("name")), typed("name"))
        return night.play(
            [Join(name, forms.chips_bought(night, "the buy-in"), request.form.get("after") or None)]
        )

    return change(night_id, decide)


@blueprint.post("/sit-out")
def sit_out(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([SitOut(_player())]))


@blueprint.post("/sit-in")
def sit_in(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([SitIn(_player())]))


@blueprint.post("/leave")
def leave(night_id: int) -> Response:
    def decide(night: Night) -> NightChange:
        if night.stacks_known:
            return night.play([Leave(_player())])
        chips = amount("chips", f"{_player()}’s stack", night.table.rules.money)
        return night.add(lambda table: counting.cash_out(table, _player(), chips))

    return change(night_id, decide)


@blueprint.post("/rename")
def rename(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([Rename(_player(), typed("name"))]))


@blueprint.post("/adjustments")
def move_adjustments(night_id: int) -> Response:
    return change(night_id, lambda night: night.add(corrections.into_stacks))


@blueprint.post("/end")
def end(night_id: int) -> Response:
    confirm_if_asked("End the night, with the stacks as they are?")
    return change(night_id, lambda night: night.play([End()]))


@blueprint.post("/date")
def redate(night_id: int) -> Response:
    nights = saved_nights()
    if (forms.day("date", "the date") or date.today()) != nights.get(night_id).day:
        nights.set_date(night_id, forms.night_date() or datetime.now(UTC).replace(microsecond=0))
    return to_table(night_id)


@blueprint.post("/discard")
def discard(night_id: int) -> Response:
    confirm_if_asked("Take this night out of the list and the results? It can be brought back.")
    saved_nights().set_discarded(night_id, True)
    return redirect(url_for("nights.index"), 303)


@blueprint.post("/restore")
def restore(night_id: int) -> Response:
    saved_nights().set_discarded(night_id, False)
    return to_table(night_id)


def _player() -> str:
    return request.form.get("player", "")
