"""Tut's Tomb series."""

from itertools import accumulate

from flask import Blueprint, abort, redirect, render_template, url_for
from werkzeug import Response

from companion.store.patience_series import MAX_DEALS, DealInPlayError, Series
from companion.web.components.fields import whole_number
from companion.web.components.rules import chosen_rules
from companion.web.confirming import ask, confirm_if_asked, is_confirmed
from companion.web.patience.saved import saved_games, saved_series
from companion.web.storage import current_database
from pyramid_core import InputError
from pyramid_core.patience import PRESETS

blueprint = Blueprint("patience_series", __name__, url_prefix="/patience/series")

TUTS_TOMB = PRESETS["tuts-tomb"]


@blueprint.get("")
def index() -> str:
    every = saved_series().all()
    complete = [series for series in every if series.is_complete]
    # Only series of one length and one set of rules can be compared.
    kinds: dict[object, list[Series]] = {}
    for series in reversed(complete):
        kinds.setdefault((series.rules, series.length), []).insert(0, series)
    return render_template(
        "patience/series_index.html",
        current=saved_series().current(),
        damaged=saved_series().damaged(),
        kinds=list(kinds.values()),
        rules=every[-1].rules if every else TUTS_TOMB,
        length=every[-1].length if every else 5,
        max_deals=MAX_DEALS,
    )


@blueprint.post("")
def start() -> Response:
    rules = chosen_rules(TUTS_TOMB)
    if not rules.for_score:
        raise InputError("A series is played under the rules of Tut’s Tomb.")
    series_id = saved_series().start(rules, whole_number("deals", "The number of deals") or 0)
    return redirect(url_for(".show", series_id=series_id), 303)


@blueprint.get("/<int:series_id>")
def show(series_id: int) -> str:
    series = _series(series_id)
    best = saved_series().best_before(series)
    lines = {"This series": series, "Best before it": best}
    totals = {name: _running_total(each) for name, each in lines.items() if each}
    return render_template("patience/series.html", series=series, best=best, totals=totals)


@blueprint.post("/<int:series_id>/scores")
def add_score(series_id: int) -> Response:
    """For a deal that was played with no help from the app."""
    with current_database().write():
        series, score = _series(series_id), whole_number("score", "The score")
        if whole_number("deals_begun", "The number of deals") != len(series.deals):
            abort(409, "The series had moved on, so that score was not added.")
        if len(series.deals) >= series.length:
            raise InputError("Every deal of that series has been dealt.")
        if score is None or score > series.rules.places:
            raise InputError(
                f"The score is the number of pyramid cards removed: 0 to {series.rules.places} (P9)."
            )
        saved_games().create_score(series.rules, score, may_end_deal=is_confirmed())
    return redirect(url_for(".show", series_id=series_id), 303)


@blueprint.post("/<int:series_id>/delete")
def delete(series_id: int) -> Response:
    confirm_if_asked("Remove this series? Its games stay in your results.")
    saved_series().delete(series_id)
    return redirect(url_for(".index"), 303)


@blueprint.app_errorhandler(DealInPlayError)
def ask_first(question: DealInPlayError) -> Response:
    return ask(str(question), 409)


def _series(series_id: int) -> Series:
    return saved_series().get(series_id) or abort(
        404, "There is no such series. It was deleted, or is damaged."
    )


def _running_total(series: Series) -> list[int | None]:
    return [0, *accumulate(series.scores), *[None] * (series.length - len(series.scores))]
