"""The table: playing a hand, and settling up when the game is over. No hand reads the whole ledger."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from companion.night import counting, settling
from companion.night.state import Night, NightChange, taps_offered
from companion.store.nights import NoSuchNightError
from companion.web.access import Role, current_lan, is_host, open_to_guests
from companion.web.confirming import confirm
from companion.web.poker_night import forms
from companion.web.poker_night.saved import (
    NIGHT_ADDRESS,
    change,
    request_key,
    saved_nights,
    stamp_of,
    to_table,
    version_seen,
)
from pyramid_core import InputError
from pyramid_core.poker.actions import Forfeit

blueprint = Blueprint("night_table", __name__, url_prefix=NIGHT_ADDRESS)


@blueprint.get("")
@open_to_guests
def show(night_id: int) -> str:
    night = saved_nights().get(night_id)
    table, lan = night.table, current_lan()
    guest_link = lan.link(Role.GUEST, url_for(".show")) if lan and is_host() else None
    if night.discarded:
        return render_template("poker_night/discarded.html", night=night)
    if table.is_over:
        chat = settling.as_text("Pyramid poker", table.nets, table.rules.money, night.payments)
        return render_template("poker_night/settle_up.html", night=night, chat=chat, guest_link=guest_link)
    if not night.stacks_known:
        counted = counting.last_count(saved_nights().ledger(night))
        return render_template(
            "poker_night/buy_ins.html", night=night, counted=counted, guest_link=guest_link
        )
    offered = taps_offered(table)
    next_hand = forms.hand_so_far(table) if offered else None
    return render_template(
        "poker_night/table.html", night=night, taps=offered, next_hand=next_hand, guest_link=guest_link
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
        tapped = taps_offered(night.table).get(forms.typed("do"))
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
            player.name: forms.amount(f"stack-{seat}", f"{player.name}’s stack", night.table.rules.money)
            for seat, player in enumerate(night.seated)
        }
        share, gap = bool(forms.typed("share")), abs(counting.discrepancy(night.table, counted))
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
