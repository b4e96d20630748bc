"""The table: playing a hand, and settling up when the game is over. No hand reads the whole ledger."""

from functools import partial

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from companion.night import corrections, counting, settling
from companion.night.state import Night, NightChange, taps_offered
from companion.store.nights import NoSuchNightError
from companion.web.access import Role, current_lan, is_host, open_to_guests
from companion.web.components.poker_fields import amount, typed
from companion.web.confirming import confirm
from companion.web.poker_night import forms
from companion.web.poker_night.saved import (
    NIGHT_ADDRESS,
    change,
    claims,
    request_key,
    saved_nights,
    stamp_of,
    to_table,
    version_seen,
)
from companion.web.poker_night.seats import my_seat
from pyramid_core import InputError
from pyramid_core.poker.actions import Forfeit

blueprint = Blueprint("night_table", __name__, url_prefix=NIGHT_ADDRESS)


@blueprint.get("")
@open_to_guests
def show(night_id: int) -> str:
    nights = saved_nights()
    night = nights.get(night_id)
    table, lan = night.table, current_lan()
    page = partial(
        render_template,
        night=night,
        guest_link=lan.link(Role.GUEST, url_for(".show")) if lan and is_host() else None,
    )
    if night.discarded:
        return page("poker_night/discarded.html")
    if table.is_over:
        title = f"Pyramid poker, {settling.date_in_words(night.day)}"
        payments = None if night.season_plan else night.payments
        return page(
            "poker_night/settle_up.html",
            chat=settling.as_text(title, table.nets, table.rules.money, payments),
        )
    if not night.stacks_known:
        entries = (*nights.entries_ever(night), *reversed(nights.ledger(night)))
        return page("poker_night/buy_ins.html", counted=counting.last_count(entries))
    taps, me = taps_offered(table), my_seat(night)
    if me and not is_host():
        return page("poker_night/my_seat.html", taps=taps, me=me)
    return page(
        "poker_night/table.html",
        taps=taps,
        me=me,
        claimed=list(claims(night)),
        next_hand=forms.hand_so_far(table) if taps else None,
        can_move_adjustments=not table.hand and corrections.can_move_adjustments(table),
    )


@blueprint.get("/version")
@open_to_guests
def version(night_id: int) -> dict[str, int | str]:
    """What every open screen asks once a second, to learn whether it is out of date."""
    try:
        night = saved_nights().get(night_id)
    except NoSuchNightError:
        return {"version": 0}
    return {"version": night.version, "stamp": stamp_of(night)}


@blueprint.post("/tap")
def tap(night_id: int) -> Response:
    def decide(night: Night) -> NightChange:
        tapped = taps_offered(night.table).get(typed("do"))
        if tapped is None:
            raise InputError("that cannot be done just now")
        return night.play(tapped.actions, summary=tapped.summary)

    return change(night_id, decide)


@blueprint.post("/forfeit")
def forfeit(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([Forfeit(request.form.get("player", ""))]))


@blueprint.post("/paid")
def paid(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([forms.paid(night.table)]))


@blueprint.post("/showdown")
def showdown(night_id: int) -> Response:
    return change(night_id, lambda night: night.play([forms.showdown(forms.hand_so_far(night.table))]))


@blueprint.post("/count")
def count(night_id: int) -> Response:
    def decide(night: Night) -> NightChange:
        counted = {
            player.name: amount(f"stack-{seat}", f"{player.name}’s stack", night.table.rules.money)
            for seat, player in enumerate(night.seated)
        }
        share, gap = bool(typed("share")), abs(counting.discrepancy(night.table, counted))
        if share and gap > night.settings.buy_in:
            out_by = night.table.rules.money.format(gap)
            confirm(f"The count is out by {out_by}, which is more than a buy-in. Share that among them?")
        return night.add(lambda table: counting.count_up(table, counted, share_difference=share))

    return change(night_id, decide)


@blueprint.post("/payments")
def tick(night_id: int) -> Response:
    return change(night_id, lambda night: night.tick(request.form.get("payment", -1, type=int)))


@blueprint.post("/undo")
def undo(night_id: int) -> Response:
    saved_nights().undo(night_id, version_seen(), key=request_key())
    return to_table(night_id)
