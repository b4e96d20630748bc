"""Seats that are played from phones. A phone that holds one may take that seat's turns, and no more."""

from flask import Blueprint, abort, request
from werkzeug import Response

from companion.night.state import Night, NightChange
from companion.web.access import current_lan, open_to_guests, phone_id
from companion.web.poker_night.saved import NIGHT_ADDRESS, change, claims, saved_nights, to_table
from pyramid_core import InputError

blueprint = Blueprint("night_seats", __name__, url_prefix=NIGHT_ADDRESS)


def my_seat(night: Night) -> str | None:
    if not (current_lan() and night.is_played_by_turns):
        return None
    mine = phone_id()  # asked for before any claim, so that a claim which is sent again has the same cookie
    return next((player for player, phone in claims(night).items() if phone == mine), None)


@blueprint.post("/seat")
@open_to_guests
def claim(night_id: int) -> Response:
    lan = current_lan()
    if lan is None:
        raise InputError("seats are for phones, and none has been let in")
    saved_nights().claim(night_id, lan.codes_id, request.form.get("player", ""), phone_id())
    return to_table(night_id)


@blueprint.post("/seat/free")
def free(night_id: int) -> Response:
    saved_nights().free_seat(night_id, request.form.get("player", ""))
    return to_table(night_id)


@blueprint.post("/turn")
@open_to_guests
def turn(night_id: int) -> Response:
    def decide(night: Night) -> NightChange:
        hand, seat = night.table.hand, my_seat(night)
        if seat is None:
            abort(403, "This phone has no seat at the table. Tap your name to take one.")
        if hand is None or hand.turn != seat:
            abort(403, "It is not your turn.")
        for action in hand.legal_actions():
            if action.do == request.form.get("do"):
                return night.play([action])
        raise InputError("that cannot be done just now")

    return change(night_id, decide)
