"""The list of nights: starting one, importing one, and the results of them all."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from companion.night import exchange
from companion.night.standings import known_names, leagues
from companion.night.state import Settings
from companion.web.access import open_to_guests
from companion.web.poker_night import forms
from companion.web.poker_night.saved import saved_nights, to_table
from companion.web.poker_night.wording import bare
from pyramid_core import InputError, poker
from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.showdown.names import check_names

MOST_SEATS = poker.Rules().max_players
USUAL_RULES = poker.Rules(joining=True, leaving=True)
USUAL_SETTINGS = Settings("bets", buy_in=20)

blueprint = Blueprint("nights", __name__, url_prefix="/poker/nights")


@blueprint.get("")
@open_to_guests
def index() -> str:
    nights = saved_nights()
    return render_template(
        "poker_night/nights.html", nights=nights.all(), discarded=nights.all(discarded=True)
    )


@blueprint.get("/results")
@open_to_guests
def results() -> str:
    return render_template("poker_night/results.html", leagues=leagues(saved_nights().all()))


@blueprint.get("/new")
def new() -> str:
    """The set-up form, filled in as it was last time."""
    nights = saved_nights().all()
    last = nights[0] if nights else None
    rules, settings = (last.table.rules, last.settings) if last else (USUAL_RULES, USUAL_SETTINGS)
    stakes = [bare(chips, rules.money) for chips in (settings.buy_in, rules.ante, rules.bet)]
    return render_template(
        "poker_night/new.html",
        players=list(last.table.stacks)[: rules.max_players] if last else [],
        rules=rules,
        settings=settings,
        own_chip="" if poker.Money.fitting(stakes).chip == rules.money.chip else bare(1, rules.money),
        names=known_names(nights),
        most_seats=MOST_SEATS,
        max_players=MAX_PLAYERS,
    )


@blueprint.post("")
def start() -> Response:
    names = {seat: name for seat in range(MOST_SEATS) if (name := forms.typed(f"name-{seat}"))}
    check_names(names.values())
    stakes = {"buy-in": "the buy-in", "ante": "the ante", "bet": "the bet"}
    own = {f"stack-{seat}": f"{name}’s stack" for seat, name in names.items() if forms.typed(f"stack-{seat}")}
    fields = stakes | own
    money = forms.money_for(fields.items(), forms.typed("currency"))
    if request.form.get("scoring") == "stacks" and not forms.typed("chip"):
        money = poker.Money(money.symbol, chip=1)  # no pot is split here, and a count may end in small change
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
    )
    stacks = {name: chips.get(f"stack-{seat}", chips["buy-in"]) for seat, name in names.items()}
    table = poker.Table.start(stacks, rules, dealer=names.get(request.form.get("dealer", -1, type=int)))
    settings = Settings.of(request.form.get("scoring", USUAL_SETTINGS.scoring), chips["buy-in"])
    return to_table(saved_nights().start(table, settings))


@blueprint.post("/import")
def take_in() -> Response:
    file = request.files.get("night")
    if not file:
        raise InputError("choose the JSON file that a night was exported to")
    return to_table(saved_nights().take_in(exchange.from_json(file.read(exchange.MAX_BYTES + 1))))
