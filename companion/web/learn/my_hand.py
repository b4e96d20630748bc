"""Advice on the cards that someone is holding. They come by POST, so they reach no address and no log."""

from typing import Any

from flask import Blueprint, render_template, request

from companion.web.access import open_to_guests
from companion.web.components.fields import whole_number
from companion.web.components.poker_fields import LETTER_OF
from companion.web.learn.my_table import MyTable, at_typed_price, night_to_follow
from companion.web.readers import read_apart
from companion.web.slow_work import ADVISERS
from companion.web.uploads import uploaded_picture
from pyramid_core import InputError, poker
from pyramid_core.phrases import listed
from pyramid_core.poker.ranking.pack import MAX_PLAYERS, poker_cards
from pyramid_core.poker.strategy.wording import amount, percent

blueprint = Blueprint("my_hand", __name__, url_prefix="/poker/my-hand")
blueprint.add_app_template_filter(percent, "rough_share")
blueprint.add_app_template_filter(amount, "expected")


@blueprint.get("")
@open_to_guests
def show() -> str:
    return render_template("learn/my_hand.html", most_players=MAX_PLAYERS, night=night_to_follow())


@blueprint.post("")
@open_to_guests
@ADVISERS
def advise() -> str:
    """The part of the page that answers the form."""
    cards = poker_cards([card for card in request.form.getlist("card") if card])
    if len(cards) not in MAX_PLAYERS:
        raise InputError(f"a hand has six, seven or eight cards, not {len(cards)} (K1)")
    table = MyTable.from_form(len(cards))
    best = poker.arrange(cards, len(table.hand.seats))
    options = [best, *best.runners_up]
    as_entered = poker.Pyramid(cards[:6])
    choices = {str(pyramid): pyramid for pyramid in (as_entered, *(option.pyramid for option in options))}
    pyramid = choices.get(request.form.get("laid", ""), best.pyramid)
    burnt = [card for card in cards if card not in pyramid.cards]
    hand_number = table.number and (whole_number("hand-number", "The hand’s number") or table.number)
    ending = _ending(table, hand_number)
    return render_template(
        "learn/my_advice.html",
        table=table,
        hand_number=hand_number,
        bet_letters=LETTER_OF,
        options=options,
        as_entered=as_entered,
        pyramid=pyramid,
        burnt=burnt,
        flipped=[place for place, _ in table.flips(pyramid)[table.me]],
        ending=ending,
        **({} if ending else _advice(table, table.view(pyramid, burnt))),
    )


@blueprint.post("/read")
@open_to_guests
def read() -> dict[str, Any]:
    """The cards in a picture, the surest first. The picture is not kept."""
    from vision import read_cards, reading

    sightings = read_apart(read_cards, uploaded_picture())
    if not any(sighting.card for sighting in sightings):
        raise InputError("no card could be read: fan them so that every corner shows, in good light")
    return reading.to_json(sorted(sightings, key=lambda seen: (not seen.sure, seen.card is None)))


def _ending(table: MyTable, hand_number: int | None) -> str:
    """Why there is no more advice to give, if there is none."""
    if hand_number != table.number:
        return (
            f"You held these in hand {hand_number}, and the table is on hand {table.number}. Tap Next hand."
        )
    if table.me in table.folded:
        return "You have folded (K10)."
    if len(table.folded) == len(table.opponents):
        return "Everyone else has folded, so the pot is yours (K10)."
    return ""


def _advice(table: MyTable, view: poker.View) -> dict[str, Any]:
    flip = poker.advise_flip(view) if len(view.flipped) < 6 else None
    if table.knows_bets:
        is_my_turn, gaps = view.turn == view.name, _gaps(view)
    else:
        view, gaps = at_typed_price(view), ""
        is_my_turn = bool(view.pot and flip)
    odds = poker.equity(view)
    bet = poker.advise_bet(view, odds) if is_my_turn else None
    return {"view": view, "odds": odds, "flip": flip, "bet": bet, "gaps": gaps}


def _gaps(view: poker.View) -> str:
    """Says where the flips and the bets that were entered do not keep step."""
    shown = {seat.name: 6 - seat.face_up.count(None) for seat in view.seats if not seat.folded}
    if min(shown.values()) > view.round:
        return f"Some bets are missing: they stand at round {view.round}, but more cards are face up."
    has_begun = view.turn == view.name or any(
        event.round == view.round and not event.card for event in view.history
    )
    late = [
        "you" if name == view.name else name for name in shown if shown[name] < view.round - (not has_begun)
    ]
    return (
        f"Some flips are not tapped in, for {listed(late)}. The advice knows less without them."
        if late
        else ""
    )
