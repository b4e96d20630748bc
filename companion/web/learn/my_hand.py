"""Advice on the cards that someone is holding. They come by POST, so they reach no address and no log."""

from typing import Any

from flask import Blueprint, render_template, request

from companion.web.access import open_to_guests
from companion.web.patience.forms import whole_number
from companion.web.poker_night import forms
from companion.web.slow_work import READERS
from companion.web.uploads import uploaded_picture
from pyramid_core import Card, InputError, poker
from pyramid_core.poker.ranking.pack import MAX_PLAYERS, poker_cards
from pyramid_core.poker.strategy.wording import percent

blueprint = Blueprint("my_hand", __name__, url_prefix="/poker/my-hand")
blueprint.add_app_template_filter(percent, "share")

_AMOUNTS = (("pot", "the pot"), ("to-call", "the amount to call"))


@blueprint.get("")
@open_to_guests
def show() -> str:
    return render_template("learn/my_hand.html", most_players=MAX_PLAYERS)


@blueprint.post("")
@open_to_guests
def advise() -> str:
    """The part of the page that answers the form."""
    cards = poker_cards([card for card in request.form.getlist("card") if card])
    players = whole_number("players", "The number of players") or 0
    best = poker.arrange(cards, players)
    options = [best, *best.runners_up]
    as_entered = poker.Pyramid(cards[:6])
    choices = {str(pyramid): pyramid for pyramid in (as_entered, *(option.pyramid for option in options))}
    pyramid = choices.get(request.form.get("laid", ""), best.pyramid)
    page = {"options": options, "as_entered": as_entered, "pyramid": pyramid}

    view = _view(pyramid, [card for card in cards if card not in pyramid.cards], players)
    if view is None:
        return render_template("learn/my_advice.html", view=None, **page)
    odds = poker.equity(view)
    flip = poker.advise_flip(view, odds) if len(view.flipped) < 6 else None
    bet = poker.advise_bet(view, odds) if view.pot and flip else None
    return render_template("learn/my_advice.html", view=view, odds=odds, flip=flip, bet=bet, **page)


@blueprint.post("/read")
@open_to_guests
def read() -> dict[str, Any]:
    """The cards in a picture, the surest first. The picture is not kept."""
    from vision import read_cards, reading

    picture = uploaded_picture()
    with READERS:
        sightings = read_cards(picture)
    if not any(sighting.card for sighting in sightings):
        raise InputError("no card could be read: fan them so that every corner shows, in good light")
    return reading.to_json(sorted(sightings, key=lambda seen: (not seen.sure, seen.card is None)))


def _view(pyramid: poker.Pyramid, burnt: list[Card], players: int) -> poker.View | None:
    """None if everyone else has folded."""
    opponents = []
    folded: list[str] = []
    for seat in range(players - 1):
        places = [card or None for card in request.form.getlist(f"cards-{seat}")] or [None] * 6
        if forms.typed(f"folded-{seat}"):
            folded += filter(None, places)
        else:
            opponents.append(places)
    if not opponents:
        return None
    money = forms.money_for(_AMOUNTS, "$")
    pot, to_call = (forms.amount_if_given(field, what, money) or 0 for field, what in _AMOUNTS)
    face_up = request.form.getlist("flipped")
    return poker.View(
        pyramid,
        opponents,
        flipped=[place for place, card in enumerate(pyramid.cards) if str(card) in face_up],
        burnt=burnt,
        folded=folded,
        players=players,
        pot=pot,
        to_call=to_call,
        money=money,
    )
