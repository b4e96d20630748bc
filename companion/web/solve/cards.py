"""Giving the cards: by picture, by text or by taps."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.live.photos import OtherRulesError
from companion.web.patience.forms import chosen, typed_game
from companion.web.patience.wording import rules_text
from companion.web.readers import read_apart
from companion.web.solve.aims import Aim
from companion.web.uploads import uploaded_picture, uploaded_pictures
from pyramid_core import InputError
from pyramid_core.cards import parse_card, parse_cards
from pyramid_core.patience.layout import split_rows
from pyramid_core.patience.partial_deck import PartialDeck
from pyramid_core.phrases import listed

blueprint = Blueprint("solve_cards", __name__, url_prefix="/patience/solve")

GAP = "_"


@blueprint.get("")
def page() -> str:
    return _page(_deck())


@blueprint.post("/table")
def table_picture() -> Response:
    from vision import LayoutError  # only now: OpenCV may be unable to load
    from vision.patience.deal import read_dealt

    deck, picture = _deck(), uploaded_picture()
    try:
        dealt, advice = read_apart(read_dealt, picture, deck.rules)
    except LayoutError as error:
        if error.rules_that_fit:
            raise OtherRulesError(str(error), error.rules_that_fit, can_be_kept=False) from error
        raise
    return _shown(deck.with_table(dealt), list(advice))


@blueprint.post("/stock")
def stock_pictures() -> Response:
    from vision.patience.deal import with_stock_from

    before, files = _deck(), uploaded_pictures()
    deck = read_apart(with_stock_from, before if None in before.stock else before.with_stock(()), files)
    if deck == before:
        raise InputError("No new card of the stock could be seen there.")
    seen = len(deck.stock) - deck.stock.count(None)
    advice = ["Check that the first card below is the first to be drawn, and reverse the order if it is not."]
    if seen < len(deck.stock):
        advice = [
            f"The stock has {seen} of its {len(deck.stock)} cards. Give more pictures, or tap the rest. "
            "If one was skipped, tap the card after it, and then “Insert”."
        ]
    return _shown(deck, advice)


@blueprint.post("/typed")
def typed() -> Response:
    deck = _deck()
    position = typed_game(deck.rules).position
    if position.deck is not None:
        typed_deck = PartialDeck.of(position.rules, position.deck)
        is_pyramid_alone = position.rules == deck.rules and not any(typed_deck.stock)
        return _shown(deck.with_table(typed_deck) if is_pyramid_alone else typed_deck.with_last_card())
    if not position.is_known:
        raise InputError(
            "A game in progress can be solved only with every card given. For a hint, start a game."
        )
    return redirect(
        url_for("solve_steps.page", deal=position.one_line(), **Aim.to_solve_for(position.rules).query), 303
    )


@blueprint.post("/typed-stock")
def typed_stock() -> Response:
    cards = parse_cards(request.form.get("stock", ""))
    if not cards:
        raise InputError("Type the stock’s cards first, in the order that they are drawn.")
    deck = _deck().with_stock(cards).with_last_card()
    deck.position()
    return _shown(deck)


@blueprint.post("")
def submit() -> Response:
    """Sending the cards confirms any that were in doubt, as the button says."""
    deck = _deck()
    deck.position()
    parts = {"on the table": deck.cards[: deck.stock_start], "in the stock": deck.stock}
    if lacking := [f"{cards.count(None)} {where}" for where, cards in parts.items() if None in cards]:
        raise InputError(f"Every card is needed. Still to give: {listed(lacking)}.")
    query: dict[str, Any] = {
        "rules": rules_text(deck.rules, _preset(deck)),
        **Aim.to_solve_for(deck.rules).query,
    }
    return redirect(url_for("solve_steps.page", deal=" ".join(map(str, deck.cards)), **query), 303)


def address_of(deck: PartialDeck, preset: str | None, aim: Aim) -> str:
    query: dict[str, Any] = {"rules": rules_text(deck.rules, preset), **aim.query, **_cards_query(deck)}
    return url_for("solve_cards.page", **query)


def _deck() -> PartialDeck:
    words, marks = request.values.get("deck", "").split(), request.values.get("check", "").split()
    cards = [None if word == GAP else parse_card(word) for word in words]
    return PartialDeck.of(
        chosen().rules, cards, [int(at) for at in marks if at.isascii() and at.isdigit() and len(at) < 4]
    )


def _cards_query(deck: PartialDeck) -> dict[str, str]:
    cards = " ".join(str(card or GAP) for card in deck.cards).rstrip(f" {GAP}")
    marks = " ".join(map(str, sorted(deck.doubtful)))
    return {name: value for name, value in (("deck", cards), ("check", marks)) if value}


def _shown(deck: PartialDeck, advice: list[str] | None = None) -> Response:
    """The page, with the address that would show the same cards again."""
    response = Response(_page(deck, advice or []), mimetype="text/html")
    response.headers["Content-Location"] = address_of(deck, _preset(deck), Aim.of_request(deck.rules))
    return response


def _preset(deck: PartialDeck) -> str:
    return chosen().preset if deck.rules == chosen().rules else deck.rules.preset


def _page(deck: PartialDeck, advice: list[str] | None = None) -> str:
    return render_template(
        "solve/cards.html",
        deck=deck,
        preset=_preset(deck),
        rows=split_rows(range(deck.rules.places)),
        fields=_cards_query(deck),
        aim=Aim.of_request(deck.rules),
        advice=advice or [],
    )
