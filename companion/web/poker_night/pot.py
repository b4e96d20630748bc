"""Ruling on one pot, with no set-up and nothing saved; and reading a showdown from a picture."""

from typing import TYPE_CHECKING, Any

from flask import Blueprint, render_template, request

from companion.night.result import Result
from companion.web.components.fields import whole_number
from companion.web.components.poker_fields import amount, money_for, typed
from companion.web.poker_night import forms
from companion.web.poker_night.saved import saved_nights
from companion.web.readers import read_apart
from companion.web.uploads import uploaded_picture
from pyramid_core import InputError, poker

if TYPE_CHECKING:
    from vision import Sighting

MOST_SEATS = poker.Rules().max_players

blueprint = Blueprint("pot", __name__, url_prefix="/poker/pot")


@blueprint.get("")
def index() -> str:
    """With `night`, it knows that night's players and its chip."""
    nights, number = saved_nights(), whole_number("night", "The night")
    night = None if number is None else nights.get(number)
    return render_template(
        "poker_night/pot.html",
        most_seats=MOST_SEATS,
        night=night,
        players=[player.name for player in night.seated if player.status == "in"] if night else [],
        chip=forms.own_chip(night.table.rules, night.settings) if night else "",
        money=night.table.rules.money if night else nights.latest_money(),
    )


@blueprint.post("")
def rule() -> str:
    """The ruling or, if an odd chip depends on it, the question of who dealt."""
    names = _owners(_seats_taken())
    absent = [name for seat in range(MOST_SEATS) if seat not in names and (name := typed(f"name-{seat}"))]
    all_in = bool(typed("all-in"))
    fields = (
        {f"paid-{seat}": f"what {name} paid" for seat, name in names.items()}
        if all_in
        else {"pot": "the pot"}
    )
    money = money_for(fields.items(), typed("currency"))
    pyramids = _pyramids(names)
    amounts = {field: amount(field, what, money) for field, what in fields.items()}
    seats = [poker.Seat(name, pyramids[seat], amounts.get(f"paid-{seat}")) for seat, name in names.items()]

    dealer = request.form.get("dealer", type=int)
    first = 0 if dealer is None else (dealer + 1) % len(seats)
    ruling = poker.settle(seats[first:] + seats[:first], amounts.get("pot"), money=money)
    result = None if ruling.depends_on_dealer and dealer is None else Result.of(ruling, seats)
    return render_template(
        "poker_night/pot_ruling.html", result=result, seats=seats, absent=absent, money=money
    )


@blueprint.post("/read")
def read() -> dict[str, Any]:
    """What a picture shows, for a person to confirm. It moves no money and is not kept."""
    import vision

    showdown = read_apart(vision.read_showdown, uploaded_picture())
    pyramids = [[sighting and _as_json(sighting) for sighting in pyramid] for pyramid in showdown]
    return {"pyramids": pyramids, "advice": showdown.advice}


def _seats_taken() -> list[int]:
    """A name alone takes no seat, since it may be left from the last pot, unless there would be too few."""
    for fields in (("folded", "paid"), ("folded", "paid", "name")):
        seats = [
            seat
            for seat in range(MOST_SEATS)
            if forms.has_cards(seat) or any(typed(f"{field}-{seat}") for field in fields)
        ]
        if len(seats) > 1:
            return seats
    raise InputError("a ruling needs at least two pyramids: photograph them, or tap the cards in")


def _owners(seats: list[int]) -> dict[int, str]:
    owners = {seat: typed(f"name-{seat}") for seat in seats}
    if typed("players") and not all(owners[seat] or typed(f"folded-{seat}") for seat in seats):
        raise InputError("say whose each pyramid is, or remove it")
    return {seat: owner or f"Player {number}" for number, (seat, owner) in enumerate(owners.items(), 1)}


def _pyramids(names: dict[int, str]) -> dict[int, Any]:
    still_in = [seat for seat in names if not typed(f"folded-{seat}")]
    if len(still_in) == 1:  # the last player in need not show (K10)
        return dict.fromkeys(names) | {still_in[0]: poker.UNSEEN}
    return dict.fromkeys(names) | {seat: forms.pyramid(seat, names[seat]) for seat in still_in}


def _as_json(sighting: "Sighting") -> dict[str, Any]:
    return {
        "card": sighting.card and str(sighting.card),
        "sure": sighting.sure,
        "alternatives": list(map(str, sighting.alternatives)),
    }
