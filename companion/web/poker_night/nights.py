"""The list of nights, and adding one: a new game, or an import."""

import secrets
from collections import deque

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from werkzeug import Response

from companion.night import exchange
from companion.night.state import SCORINGS, Settings, known_names
from companion.web.access import is_host, open_to_guests
from companion.web.components.poker_fields import amount, money_for, typed
from companion.web.components.watching import stamp_of_nights
from companion.web.poker_night import forms
from companion.web.poker_night.saved import preview, request_key, saved_nights, to_table, version_seen
from pyramid_core import InputError, poker
from pyramid_core.poker.money import finest_money
from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.showdown.names import check_new_names

MOST_SEATS = poker.Rules().max_players
USUAL_RULES = poker.Rules(joining=True, leaving=True)
USUAL_SETTINGS = Settings("stacks", buy_in=20)
MOST_WAITING = 2  # files held in memory while their previews are read: a page cannot send a file again

blueprint = Blueprint("nights", __name__, url_prefix="/poker/nights")
blueprint.record_once(lambda setup: setup.app.extensions.update(waiting_imports=deque(maxlen=MOST_WAITING)))


@blueprint.get("")
@open_to_guests
def index() -> str:
    nights = saved_nights()
    return render_template(
        "poker_night/nights.html",
        stamp=stamp_of_nights(),
        nights=nights.all(),
        discarded=nights.all(discarded=True),
    )


@blueprint.get("/version")
@open_to_guests
def version() -> dict[str, str]:
    """What the list and the results ask once a second, to learn whether they are out of date."""
    return {"stamp": stamp_of_nights()}


@blueprint.get("/tonight")
@open_to_guests
def tonight() -> Response:
    if night := saved_nights().in_progress():
        return to_table(night.id)
    return redirect(url_for(".new" if is_host() else ".index"), 303)


@blueprint.get("/new")
def new() -> str:
    """The set-up form, filled in as it was last time. A freezeout has to be asked for each time."""
    nights = saved_nights().all()
    last = next((night for night in nights if night.settings.scoring in SCORINGS), None)
    rules, settings = (last.table.rules, last.settings) if last else (USUAL_RULES, USUAL_SETTINGS)
    return render_template(
        "poker_night/new.html",
        players=list(nights[0].table.stacks)[: rules.max_players] if nights else [],
        rules=rules,
        settings=settings,
        own_chip=forms.own_chip(rules, settings),
        names=known_names(nights),
        most_seats=MOST_SEATS,
        max_players=MAX_PLAYERS,
    )


@blueprint.post("")
def start() -> Response:
    names = {seat: name for seat in range(MOST_SEATS) if (name := typed(f"name-{seat}"))}
    check_new_names(names.values())
    scoring = request.form.get("scoring", USUAL_SETTINGS.scoring)
    scoring = "paid" if scoring == "stacks" and typed("each-paid") else scoring
    if scoring not in SCORINGS:
        raise InputError(f"a night is scored by one of: {', '.join(SCORINGS)}")
    # With chips the ante and the bet are not on show, so nothing in them may stand in the way.
    stakes = {"buy-in": "the buy-in"} | (
        {} if scoring == "stacks" else {"ante": "the ante", "bet": "the bet"}
    )
    own = {f"stack-{seat}": f"{name}’s stack" for seat, name in names.items() if typed(f"stack-{seat}")}
    fields = stakes | own
    money = money_for(fields.items(), typed("currency"))
    if scoring == "stacks" and not typed("chip"):
        money = finest_money(money.symbol)  # no pot is split here, and a count may end in small change
    chips = {field: amount(field, what, money) for field, what in fields.items()}
    one_unit = max(1, 100 // money.chip)
    open_seats = bool(typed("open-seats"))
    rules = poker.Rules(
        ante=chips.get("ante", one_unit),
        bet=chips.get("bet", one_unit),
        deal=request.form.get("deal", USUAL_RULES.deal, type=int),
        money=money,
        rebuys=bool(typed("rebuys")),
        joining=open_seats,
        leaving=open_seats,
        raises=request.form.get("raises", -1, type=int) if typed("raises") else USUAL_RULES.raises,
        double_bet=bool(typed("double-bet")),
    )
    stacks = {name: chips.get(f"stack-{seat}", chips["buy-in"]) for seat, name in names.items()}
    table = poker.Table.start(stacks, rules, dealer=names.get(request.form.get("dealer", -1, type=int)))
    settings = Settings.of(scoring, chips["buy-in"])
    for field, what in fields.items():
        if field in own:
            others = [chips[other] for other in ("buy-in", *own) if other != field]
            forms.query_above(others, chips[field], what, money, times=forms.FAR_ABOVE)
        elif field != "buy-in":
            forms.query_above(stacks.values(), chips[field], what, money)
    return to_table(saved_nights().start(table, settings, at=forms.night_date(), key=request_key()))


@blueprint.post("/import")
def take_in() -> Response:
    """A night that is here already is not replaced until the host has seen what that undoes."""
    nights = saved_nights()
    waiting: deque[tuple[str, exchange.Imported]] = current_app.extensions["waiting_imports"]
    if token := request.form.get("file"):
        imported = dict(waiting).get(token)
        if imported is None:
            raise InputError("that file is no longer held, so nothing was imported: choose it again")
        return to_table(nights.take_in(imported, seen=version_seen(), key=request_key()))
    file = request.files.get("night")
    if not file:
        raise InputError("choose the JSON file that a night was exported to")
    imported = exchange.from_json(file.read(exchange.MAX_BYTES + 1))
    night = nights.with_uid(imported.uid) if "preview" in request.form else None
    if night and (change := exchange.replacing(night, nights.ledger(night), imported.change)):
        waiting.append((token := secrets.token_hex(16), imported))
        fields = [("file", token), ("version", str(night.version))]
        return preview(night, change, back=url_for(".index"), address=request.path, fields=fields)
    return to_table(nights.take_in(imported))
