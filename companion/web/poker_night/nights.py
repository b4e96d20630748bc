"""The list of nights, and adding one: a new game, or an import."""

import secrets
import zlib
from collections import deque

from flask import Blueprint, current_app, render_template, request, url_for
from werkzeug import Response

from companion.night import exchange
from companion.night.standings import known_names, leagues
from companion.night.state import Settings
from companion.web.access import open_to_guests
from companion.web.poker_night import forms
from companion.web.poker_night.saved import bare, preview, request_key, saved_nights, to_table, version_seen
from pyramid_core import InputError, poker
from pyramid_core.poker.money import finest_money
from pyramid_core.poker.play.rules import MAX_RAISES
from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.showdown.names import check_new_names

MOST_SEATS = poker.Rules().max_players
USUAL_RULES = poker.Rules(joining=True, leaving=True)
USUAL_SETTINGS = Settings("bets", buy_in=20)
MOST_WAITING = 2  # files held in memory while their previews are read: a page cannot send a file again

blueprint = Blueprint("nights", __name__, url_prefix="/poker/nights")
blueprint.record_once(lambda setup: setup.app.extensions.update(waiting_imports=deque(maxlen=MOST_WAITING)))


@blueprint.get("")
@open_to_guests
def index() -> str:
    nights = saved_nights()
    return render_template(
        "poker_night/nights.html", stamp=_stamp(), nights=nights.all(), discarded=nights.all(discarded=True)
    )


@blueprint.get("/version")
@open_to_guests
def version() -> dict[str, str]:
    """What the list and the results ask once a second, to learn whether they are out of date."""
    return {"stamp": _stamp()}


@blueprint.get("/results")
@open_to_guests
def results() -> str:
    return render_template("poker_night/results.html", stamp=_stamp(), leagues=leagues(saved_nights().all()))


@blueprint.get("/new")
def new() -> str:
    """The set-up form, filled in as it was last time."""
    nights = saved_nights().all()
    last = nights[0] if nights else None
    rules, settings = (last.table.rules, last.settings) if last else (USUAL_RULES, USUAL_SETTINGS)
    return render_template(
        "poker_night/new.html",
        players=list(last.table.stacks)[: rules.max_players] if last else [],
        rules=rules,
        settings=settings,
        own_chip=_own_chip(rules, settings),
        names=known_names(nights),
        most_seats=MOST_SEATS,
        max_players=MAX_PLAYERS,
        max_raises=MAX_RAISES,
    )


@blueprint.post("")
def start() -> Response:
    names = {seat: name for seat in range(MOST_SEATS) if (name := forms.typed(f"name-{seat}"))}
    check_new_names(names.values())
    stakes = {"buy-in": "the buy-in", "ante": "the ante", "bet": "the bet"}
    own = {f"stack-{seat}": f"{name}’s stack" for seat, name in names.items() if forms.typed(f"stack-{seat}")}
    fields = stakes | own
    money = forms.money_for(fields.items(), forms.typed("currency"))
    if request.form.get("scoring") == "stacks" and not forms.typed("chip"):
        money = finest_money(money.symbol)  # no pot is split here, and a count may end in small change
    chips = {field: forms.amount(field, what, money) for field, what in fields.items()}
    open_seats = bool(forms.typed("open-seats"))
    rules = poker.Rules(
        ante=chips["ante"],
        bet=chips["bet"],
        deal=request.form.get("deal", USUAL_RULES.deal, type=int),
        money=money,
        rebuys=bool(forms.typed("rebuys")),
        joining=open_seats,
        leaving=open_seats,
        raises=request.form.get("raises", -1, type=int) if forms.typed("raises") else USUAL_RULES.raises,
        double_bet=bool(forms.typed("double-bet")),
    )
    stacks = {name: chips.get(f"stack-{seat}", chips["buy-in"]) for seat, name in names.items()}
    table = poker.Table.start(stacks, rules, dealer=names.get(request.form.get("dealer", -1, type=int)))
    settings = Settings.of(request.form.get("scoring", USUAL_SETTINGS.scoring), chips["buy-in"])
    for field, what in fields.items():
        if field in own:
            others = [chips[other] for other in ("buy-in", *own) if other != field]
            forms.query_above(others, chips[field], what, money, times=forms.FAR_ABOVE)
        elif field != "buy-in" and settings.scoring != "stacks":
            forms.query_above(stacks.values(), chips[field], what, money)
    return to_table(saved_nights().start(table, settings, key=request_key()))


def _own_chip(rules: poker.Rules, settings: Settings) -> str:
    """The last night's chip, if the host chose it. One that the app chose is left to be chosen again."""
    money = rules.money
    if settings.scoring == "stacks":
        unasked = money.chip in (1, finest_money(money.symbol).chip)
    else:
        stakes = (bare(chips, money) for chips in (settings.buy_in, rules.ante, rules.bet))
        unasked = money.chip == poker.Money.fitting(stakes).chip
    return "" if unasked else bare(1, money)


def _stamp() -> str:
    """Read before the nights are, so that a change in between is not missed."""
    return str(zlib.crc32(repr(saved_nights().versions()).encode()))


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
