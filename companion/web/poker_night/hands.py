"""One finished hand: how it went, and putting it right."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from companion.night import corrections
from companion.night.ledger import Entry, place_of_hand, played
from companion.night.state import Change, Night
from companion.web.access import open_to_guests
from companion.web.learn.replay import render_replay
from companion.web.poker_night import forms
from companion.web.poker_night.saved import NIGHT_ADDRESS, change, saved_nights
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
    rounds = _rounds(before, entry.betting) if entry.replays_from(before) else {}
    return render_template("poker_night/hand.html", night=night, number=number, entry=entry, rounds=rounds)


@blueprint.get("/replay")
@open_to_guests
def replay(night_id: int, number: int) -> str:
    _, before, entry = _find(saved_nights().get(night_id), number)
    if not entry.replays_from(before):
        abort(404, "Only the result of this hand is on record, so it cannot be stepped through.")
    return render_replay(before, entry.actions, title=f"Hand {number}", back=url_for(".show", number=number))


@blueprint.route("/correction", methods=["GET", "POST"])
def correction(night_id: int, number: int) -> str:
    """The form. Posting other amounts to it saves nothing, and gives the showdown for their pots."""
    night = saved_nights().get(night_id)
    _, before, entry = _find(night, number)
    betting = corrections.betting_for(entry, before, forms.paid(before) if request.method == "POST" else None)
    table = played(before, betting)
    named = [action.pots for action in entry.actions if isinstance(action, Winners)]
    return render_template(
        "poker_night/correction.html",
        night=night,
        number=number,
        result=entry.result,
        hand=table.hand or table.last_hand,
        winners=named[0] if named and betting == entry.betting else (),
    )


@blueprint.post("")
def correct(night_id: int, number: int) -> Response:
    def decide(night: Night) -> Change:
        ledger, before, entry = _find(night, number)
        betting = corrections.betting_for(entry, before, forms.paid(before))
        hand = played(before, betting).hand
        showdown = [forms.showdown(hand)] if hand else []
        return corrections.correct_hand(night, ledger, number, [*betting, *showdown])

    return change(night_id, decide, then=url_for(".show", number=number))


@blueprint.post("/void")
def void(night_id: int, number: int) -> Response:
    return change(
        night_id,
        lambda night: corrections.void_hand(night, _find(night, number).ledger, number),
        then=url_for(".show", number=number),
    )


def _find(night: Night, number: int) -> Found:
    ledger = saved_nights().ledger(night)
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
