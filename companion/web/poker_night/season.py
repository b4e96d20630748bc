"""The results of many nights, and the payments that square them all."""

import zlib
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.night import settling, spreadsheet
from companion.night.season import Season, SharedPlan, seasons
from companion.store.nights import StaleError
from companion.web.access import open_to_guests
from companion.web.components.watching import stamp_of_nights
from companion.web.poker_night import forms
from companion.web.poker_night.saved import download, request_key, saved_nights
from pyramid_core import InputError

blueprint = Blueprint("season", __name__, url_prefix="/poker/nights")


@blueprint.get("/results")
@open_to_guests
def show() -> str:
    stamp, chosen = stamp_of_nights(), _seasons()
    return render_template(
        "poker_night/season.html",
        stamp=stamp,
        seasons=chosen,
        dates=_dates(),
        seen=_stamp_of_payments(chosen),
    )


@blueprint.get("/results.csv")
def export() -> Response:
    nights = sorted(
        (night for each in _seasons() for night in each.nights), key=lambda night: night.started_at
    )
    content = spreadsheet.season_to_csv(nights, decimal_comma=request.args.get("decimal") == "comma")
    return download(content, "poker-season.csv")


@blueprint.post("/results/payments")
def tick() -> Response:
    def decide() -> SharedPlan:
        chosen = _seasons()
        if request.form.get("seen") != _stamp_of_payments(chosen):
            raise StaleError("The payments had already changed, so that tap was not counted.")
        plans = {
            f"{number}.{at}": plan for number, each in enumerate(chosen) for at, plan in enumerate(each.plans)
        }
        plan = plans.get(request.form.get("plan", ""))
        if plan is None:
            raise InputError("there is no such payment")
        ticked = settling.ticked(plan.payments, request.form.get("payment", -1, type=int))
        return plan._replace(payments=tuple(ticked))

    saved_nights().change_season_plan(decide, key=request_key())
    return redirect(url_for(".show", **_dates()), 303)


def _seasons() -> list[Season]:
    first, last = forms.day("from", "the first date"), forms.day("to", "the last date")
    if first and last and first > last:
        first, last = last, first
    return seasons(*saved_nights().all_with_plans(), first, last)


def _dates() -> dict[str, Any]:
    return {field: request.args[field] for field in ("from", "to") if request.args.get(field)}


def _stamp_of_payments(chosen: Sequence[Season]) -> str:
    """Not that of all nights, or a game being played would get in the way of ticking."""
    plans = [([night.id for night in plan.nights], plan.payments) for each in chosen for plan in each.plans]
    return str(zlib.crc32(repr(plans).encode()))
