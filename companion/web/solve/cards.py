"""Choosing the app, and giving the cards: by picture, by text or by taps."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from companion.table.photos import OtherRulesError
from companion.web.components.fields import whole_number
from companion.web.components.rules import chosen, rules_text, typed_game
from companion.web.confirming import confirm
from companion.web.readers import read_apart
from companion.web.solve.aims import Aim
from companion.web.solve.apps import APPS, known_as
from companion.web.uploads import uploaded_picture, uploaded_pictures
from pyramid_core import InputError
from pyramid_core.cards import parse_card, parse_cards
from pyramid_core.patience import Rules
from pyramid_core.patience.analysis.neighbours import winning_neighbours
from pyramid_core.patience.entry import GONE, DealEntry, Given
from pyramid_core.patience.hints.losses import plain_loss
from pyramid_core.patience.layout import split_rows
from pyramid_core.patience.rules import MAX_PASSES
from pyramid_core.patience.solver.reasons import blamed_places
from pyramid_core.phrases import listed

blueprint = Blueprint("solve_cards", __name__, url_prefix="/patience/solve")
blueprint.add_app_template_filter(known_as)

GAP = "_"
REMEMBERED, REMEMBERED_FOR = "solve_rules", timedelta(days=365)


@blueprint.get("")
def page() -> Response | str:
    if not (request.args.get("rules") or request.args.get("deck")):
        with suppress(InputError):
            if remembered := request.cookies.get(REMEMBERED):
                Rules.parse(remembered)
                query: dict[str, Any] = request.args.to_dict() | {"rules": remembered}
                return redirect(url_for(".page", **query))
        return choose()
    return _shown(_entry())


@blueprint.get("/apps")
def choose() -> str:
    """Any cards that have been given go along."""
    kept = {name: value for name, value in request.args.items() if name != "rules"}
    return render_template("solve/apps.html", apps=APPS, kept=urlencode(kept))


@blueprint.post("/table")
def table_picture() -> Response:
    from vision.patience.deal import read_entry
    from vision.patience.other_rules import OtherGameError

    before, picture = _entry(), uploaded_picture()
    try:
        entry, advice = read_apart(read_entry, picture, before.rules)
    except OtherGameError as error:
        raise OtherRulesError(error.observation, error.rules_that_fit) from error
    return _shown(entry.keeping_stock_of(before), advice)


@blueprint.post("/stock")
def stock_pictures() -> Response:
    from vision.patience.deal import with_stock_from

    before, files = _entry(), uploaded_pictures()
    entry = read_apart(with_stock_from, before if before.room > 0 else before.with_pile("stock", ()), files)
    if entry == before:
        raise InputError("No new card of the stock could be seen there.")
    stock = entry.pile("stock")
    advice = "Check that the stock’s first card is the first to be drawn, and reverse the order if it is not."
    if entry.room > 0 or None in stock:
        advice = (
            f"The stock has {len(stock) - stock.count(None)} cards so far. "
            "Give more pictures, or tap any others. "
            "If one was skipped, tap the card after it, and then “Insert”."
        )
    return _shown(entry, [advice])


@blueprint.post("/typed")
def typed() -> Response:
    entry = _entry()
    stock = parse_cards(request.form.get("stock", "")) if entry.rules.stock_size else ()
    if not stock or request.form.get("cards", "").strip():
        given = DealEntry.of_position(typed_game(entry.rules).position)
        is_table_alone = given.rules == entry.rules and not given.pile("stock")
        entry = given.keeping_stock_of(entry) if is_table_alone else given
    entry = (entry.with_stock(stock) if stock else entry).with_last_card()
    entry.so_far().check()
    return _shown(entry)


@blueprint.post("")
def submit() -> Response:
    """Sending the cards confirms any that were in doubt, as the button says."""
    entry = _entry()
    aim = Aim.to_solve_for(entry.rules)
    if entry.room > 0 and aim.kind == "win" and _loss_on_sight(sure := replace(entry, doubtful=frozenset())):
        return _shown(sure)
    position = entry.position()
    if entry.room > 0:
        confirm(
            f"Have these cards been removed already: {listed([card.pretty for card in entry.left_out])}? "
            "If any is still in the stock, or under the top of the waste, cancel and give it."
        )
    deal = " ".join(map(str, position.deck)) if position.deck else position.one_line()
    query: dict[str, Any] = {"rules": rules_text(entry.rules, _preset(entry)), **aim.query}
    return redirect(url_for("solve_steps.page", deal=deal, **query), 303)


def address_of(entry: DealEntry, preset: str | None, aim: Aim) -> str:
    query: dict[str, Any] = {"rules": rules_text(entry.rules, preset), **aim.query, **_cards_query(entry)}
    return url_for("solve_cards.page", **query)


def _entry() -> DealEntry:
    def given(field: str) -> list[Given]:
        words = request.values.get(field, "").split()
        return [None if word == GAP else GONE if word == str(GONE) else parse_card(word) for word in words]

    rules, marks = chosen().rules, request.values.get("check", "").split()
    deck = [*given("deck"), *[None] * 52 * rules.packs][: 52 * rules.packs]
    doubtful = [int(at) for at in marks if at.isascii() and at.isdigit() and len(at) < 4]
    pass_number = min(whole_number("pass", "The pass", most=MAX_PASSES) or 1, rules.passes or 1)
    entry = DealEntry.of(rules, deck + given("waste"), doubtful)
    return replace(entry, pass_number=pass_number, fresh="fresh" in request.values)


def _cards_query(entry: DealEntry) -> dict[str, str]:
    def written(cards: Iterable[Given]) -> str:
        return " ".join(str(card or GAP) for card in cards).rstrip(f" {GAP}")

    query = {
        "deck": written(entry.cards[: 52 * entry.rules.packs]),
        "waste": written(entry.cards[52 * entry.rules.packs :]),
        "check": " ".join(map(str, sorted(entry.doubtful))),
        "pass": str(entry.pass_number) * (entry.pass_number > 1),
        "fresh": "on" * entry.fresh,
    }
    return {name: value for name, value in query.items() if value}


def _preset(entry: DealEntry) -> str:
    return chosen().preset if entry.rules == chosen().rules else entry.rules.preset


def _loss_on_sight(entry: DealEntry) -> str | None:
    """Why the game is lost whatever the stock holds, once the table is certain."""
    table = DealEntry.of(entry.rules, entry.table)
    if None in entry.table or min(entry.doubtful, default=len(entry.table)) < len(entry.table):
        return None
    try:
        return plain_loss(table.so_far().check())
    except InputError:
        return None  # Solve names the mistake


def _shown(entry: DealEntry, advice: Iterable[str] = ()) -> Response:
    """The page, with the address that would show the same cards again. Its rules are remembered."""
    preset, aim, loss = _preset(entry), Aim.of_request(entry.rules), _loss_on_sight(entry)
    table = DealEntry.of(entry.rules, entry.table).so_far() if loss else None
    html = render_template(
        "solve/cards.html",
        entry=entry,
        preset=preset,
        rows=split_rows(range(entry.rules.places)),
        fields=_cards_query(entry),
        aim=aim,
        advice=advice,
        loss=loss,
        blamed=blamed_places(table) if table else (),
        neighbours=winning_neighbours(table) if table else (),
    )
    response = Response(html, mimetype="text/html")
    response.headers["Content-Location"] = address_of(entry, preset, aim)
    if request.values.get("rules"):
        response.set_cookie(
            REMEMBERED,
            rules_text(entry.rules, preset),
            REMEMBERED_FOR,
            path="/patience/solve",
            httponly=True,
            samesite="Lax",
        )
    return response
