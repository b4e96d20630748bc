"""Settling up alone, from books that were kept elsewhere."""

import re
from datetime import date
from typing import Any

from flask import Blueprint, render_template, request
from werkzeug import Response

from companion.night import settling
from companion.night.state import Settings, table_of_nets
from companion.web.components.poker_fields import typed
from companion.web.poker_night import forms
from companion.web.poker_night.saved import request_key, saved_nights, to_table
from companion.web.readers import read_apart
from companion.web.slow_work import ADVISERS
from pyramid_core import InputError
from pyramid_core.poker.money import money_with_chip
from pyramid_core.poker.showdown.names import check_new_names
from pyramid_core.poker.text.sheets import MAX_FILE_BYTES, sheets_of
from pyramid_core.poker.text.typed_books import MEANINGS, Answers, Books

blueprint = Blueprint("books", __name__, url_prefix="/poker/settle-up")


@blueprint.get("")
def index() -> str:
    return render_template("poker_night/books.html")


@blueprint.post("")
def settle() -> str:
    """The books as they were read, with the payments or else what stands in their way. Nothing is saved."""
    page: dict[str, Any] = {"text": request.form.get("books", ""), "meanings": MEANINGS}
    try:
        if len(sheets := _uploaded_sheets() or {"": page["text"]}) > 1:
            return render_template("poker_night/books.html", sheets=sheets, **page)
        (page["text"],) = sheets.values()
        with ADVISERS:
            page["books"] = books = Books(page["text"], _answers())
            page["settled"] = settled = books.settle()
        payments = [settling.PlannedPayment(*payment) for payment in settled.payments]
        page["chat"] = settling.as_text("Poker night", settled.nets, settled.money, payments)
        # The season keeps currencies apart, so books that name none are offered that of the other nights.
        page["usual_currency"] = saved_nights().latest_money().symbol
    except InputError as problem:
        page["problem"] = problem
    return render_template("poker_night/books.html", **page)


@blueprint.post("/night")
def save() -> Response:
    """Keeps the results as a night. The nets come in chips."""
    names, nets = request.form.getlist("name"), request.form.getlist("net", type=int)
    if len(names) != len(nets):
        raise InputError("every name needs its net")
    check_new_names(names)
    money = money_with_chip(typed("currency"), request.form.get("chip", 0, type=int))
    table = table_of_nets(dict(zip(names, nets, strict=True)), money)
    at, nights = forms.night_date(), saved_nights()
    for night in nights.all():  # the same books, saved twice, would count twice in the season
        if (night.day, night.table) == (at.astimezone().date() if at else date.today(), table):
            return to_table(night.id)
    return to_table(nights.start(table, Settings("nets", buy_in=1), at=at, key=request_key()))


def _uploaded_sheets() -> dict[str, str]:
    if not (file := request.files.get("file")):
        return {}
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"that file is too large for one night: the limit is {MAX_FILE_BYTES:,} bytes")
    return read_apart(sheets_of, content)  # a small workbook can unpack to more than the memory holds


def _answers() -> Answers:
    def chosen(kind: str) -> dict[str, str]:
        fields = (
            (re.fullmatch(rf"{kind}-([0-9]{{1,9}})", name), value) for name, value in request.form.items()
        )
        return {found[1]: value for found, value in fields if found and value}

    lines = {int(number): choice == "count" for number, choice in chosen("line").items()}
    cents = {"yes": True, "no": False}.get(typed("cents"))
    return Answers(chosen("column"), lines, cents, typed("currency"))
