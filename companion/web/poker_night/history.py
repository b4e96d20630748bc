"""A night so far: the standings, the chart, everything that happened, and the exports."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from companion.night import corrections, exchange, spreadsheet
from companion.night.ledger import stacks_by_hand
from companion.night.state import Night, NightChange
from companion.web.access import open_to_guests
from companion.web.components.poker_fields import amount
from companion.web.poker_night.saved import NIGHT_ADDRESS, change_or_preview, download, saved_nights

PAGE_SIZE = 50

blueprint = Blueprint("night_history", __name__, url_prefix=NIGHT_ADDRESS)


@blueprint.get("/history")
@open_to_guests
def index(night_id: int) -> str:
    nights = saved_nights()
    night = nights.get(night_id)
    ledger = nights.ledger(night)
    skipped = min(max(request.args.get("skip", 0, type=int), 0), len(ledger) - 1)
    return render_template(
        "poker_night/history.html",
        night=night,
        stacks=stacks_by_hand(ledger),
        entries=list(enumerate(ledger))[::-1][skipped : skipped + PAGE_SIZE],
        newer=max(skipped - PAGE_SIZE, 0) if skipped else None,
        older=skipped + PAGE_SIZE if skipped + PAGE_SIZE < len(ledger) else None,
    )


@blueprint.post("/strike")
def strike(night_id: int) -> Response:
    place = request.form.get("entry", -1, type=int)
    return change_or_preview(
        night_id,
        lambda night: corrections.strike_rebuy(night, saved_nights().ledger(night), place),
        back=url_for(".index"),
        then=url_for(".index"),
    )


@blueprint.post("/mend")
def mend(night_id: int) -> Response:
    def decide(night: Night) -> NightChange:
        chips = amount("chips", "the amount", night.table.rules.money)
        place = request.form.get("entry", -1, type=int)
        return corrections.mend_amount(night, saved_nights().ledger(night), place, chips)

    return change_or_preview(night_id, decide, back=url_for(".index"), then=url_for(".index"))


@blueprint.get("/export.<any(csv, json):kind>")
def export(night_id: int, kind: str) -> Response:
    nights = saved_nights()
    night = nights.get(night_id)
    ledger, decimal_comma = nights.ledger(night), request.args.get("decimal") == "comma"
    content = (
        exchange.to_json(night, ledger)
        if kind == "json"
        else spreadsheet.to_csv(night, ledger, decimal_comma=decimal_comma)
    )
    return download(content, f"poker-night-{night.day}.{kind}")
