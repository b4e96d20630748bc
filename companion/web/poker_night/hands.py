"""One finished hand: how it went, and putting it right."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from companion.night import corrections
from companion.night.ledger import Entry, place_of_hand, played
from companion.night.state import Night, NightChange
from companion.web.access import open_to_guests
from companion.web.components.poker_board import render_replay
from companion.web.poker_night import forms
from companion.web.poker_night.saved import (
    NIGHT_ADDRESS,
    change_or_preview,
    saved_nights,
    shown_at,
    version_seen,
)
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Winners

blueprint = Blueprint("night_hands", __name__, url_prefix=f"{NIGHT_ADDRESS}/hands/<int:number>")


class Found(NamedTuple):
    ledger: list[Entry]
    before: poker.Table
    entry: Entry


@blueprint.get("")
@open_to_guests
def show(night_id: int, number: int) -> str:
    night = saved_nights().get(night_id)
    _, before, entry = _find(night, number)
    rounds = _rounds(before, entry.betting) if entry.betting_fits(before) else {}
    return render_template(
        "poker_night/hand.html",
        night=night,
        number=number,
        entry=entry,
        rounds=rounds,
    )


@blueprint.get("/replay")
@open_to_guests
def replay(night_id: int, number: int) -> str | Response:
    night = saved_nights().get(night_id)
    _, before, entry = _find(night, number)
    if not entry.betting_fits(before):  # it is void, or only its result is on record
        return redirect(url_for(".show", number=number), 303)
    # If the rules have moved on, the stored ruling stands, so the replay stops short of making another.
    actions = entry.actions if entry.replays_from(before) else entry.betting
    return render_replay(
        before,
        actions,
        "poker_night/replay.html",
        title=f"Hand {number}",
        back=url_for(".show", number=number),
        night=night,
    )


@blueprint.route("/correction", methods=["GET", "POST"])
def correction(night_id: int, number: int) -> Response:
    """The form. Posting other amounts to it saves nothing, and gives the showdown for their pots."""
    nights, is_posted = saved_nights(), request.method == "POST"
    night = nights.get(night_id)
    if is_posted and "pots" in request.form:
        night = nights.as_seen(night_id, version_seen())
    _, before, entry = _find(night, number)
    betting = corrections.betting_for(
        entry, before, forms.paid(before, may_leave_out=True) if is_posted else None
    )
    return _form(night, number, entry, before, played(before, betting))


@blueprint.post("")
def correct(night_id: int, number: int) -> Response:
    def decide(night: Night) -> NightChange:
        ledger, before, entry = _find(night, number, with_later=True)
        betting = corrections.betting_for(entry, before, forms.paid(before, may_leave_out=True))
        table = played(before, betting)
        if table.hand and request.form.get("pots", _pots_of(table, before)) != _pots_of(table, before):
            abort(_form(night, number, entry, before, table))  # the winners were named for other pots
        showdown = [forms.showdown(table.hand)] if table.hand else []
        return corrections.correct_hand(night, ledger, number, [*betting, *showdown])

    back, then = url_for(".correction", number=number), url_for(".show", number=number)
    return change_or_preview(night_id, decide, back=back, then=then)


@blueprint.post("/void")
def void(night_id: int, number: int) -> Response:
    address = url_for(".show", number=number)
    return change_or_preview(
        night_id,
        lambda night: corrections.void_hand(night, _find(night, number, with_later=True).ledger, number),
        back=address,
        then=address,
    )


def _form(night: Night, number: int, entry: Entry, before: poker.Table, table: poker.Table) -> Response:
    named = [action.pots for action in entry.actions if isinstance(action, Winners)]
    page = render_template(
        "poker_night/correction.html",
        night=night,
        number=number,
        entry=entry,
        hand=table.hand or table.last_hand,
        whole_table=forms.hand_so_far(before),
        seating=list(before.stacks),
        winners=named[0] if named else (),
        pots=_pots_of(table, before),
        has_other_pots=request.form.get("pots", _pots_of(table, before)) != _pots_of(table, before),
    )
    return shown_at(url_for(".correction", number=number), page)


def _pots_of(table: poker.Table, before: poker.Table) -> str:
    """Who is in each pot, by seat. A showdown that was entered for other pots cannot be used."""
    if table.hand is None:
        return "none"
    return " ".join(
        "".join(str(before.dealt_in.index(name)) for name in pot.contenders) for pot in table.hand.pots
    )


def _find(night: Night, number: int, *, with_later: bool = False) -> Found:
    ledger = saved_nights().ledger(night, up_to_hand=None if with_later else number)
    try:
        place = place_of_hand(ledger, number)
    except InputError as error:
        abort(404, str(error))
    return Found(ledger, ledger[place - 1].table, ledger[place])


def _rounds(table: poker.Table, betting: Sequence[poker.Action]) -> dict[str, list[str]]:
    """The betting in words, under a heading for each round."""
    rounds: dict[str, list[str]] = {}
    for action in betting:
        heading = f"Round {table.hand.round}" if table.hand else "Start"
        rounds.setdefault(heading, []).append(table.narrate(action))
        table = table.apply(action)
    return rounds
