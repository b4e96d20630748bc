"""A night, or a season, as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from companion.night.ledger import Entry, latest_names
from companion.night.state import Night
from pyramid_core import poker
from pyramid_core.poker.currencies import currency_of

COLUMNS = (
    "entry",
    "event",
    "hand",
    "player",
    "paid",
    "won",
    "folded",
    "pyramid",
    "stack",
    "bought",
    "net",
    "currency",
    "adjustment",
)

SEASON_COLUMNS = ("date", "night", "player", "bought", "net", "currency")

# What a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\W*\d", re.I
)
# A spreadsheet that splits at the other separator begins a cell after it.
_FORMULA_AFTER_SEPARATOR = re.compile(r"(?<=[;,])(?=[\s\"]*[=+\-@])")


def to_csv(night: Night, ledger: Sequence[Entry], *, decimal_comma: bool = False) -> bytes:
    """After each entry of the ledger, a row for each player."""
    rows = (
        row
        for place, (entry, names) in enumerate(zip(ledger, latest_names(ledger), strict=True))
        for row in _rows(night, place, entry, names)
    )
    return _written(COLUMNS, rows, decimal_comma)


def season_to_csv(nights: Iterable[Night], *, decimal_comma: bool = False) -> bytes:
    """A row for each player in each night."""
    rows = (
        [
            night.day.isoformat(),
            night.id,
            as_text_cell(player.name),
            _amount(None if night.settings.scoring == "nets" else player.bought, money),
            _amount(player.net, money),
            _currency(money),
        ]
        for night in nights
        for money in [night.table.rules.money]
        for player in night.table.players
    )
    return _written(SEASON_COLUMNS, rows, decimal_comma)


def as_text_cell(text: str) -> str:
    """`text`, with an apostrophe wherever a spreadsheet would otherwise interpret it."""
    return "'" * bool(_NOT_TEXT.match(text)) + _FORMULA_AFTER_SEPARATOR.sub("'", text)


def _rows(night: Night, place: int, entry: Entry, names: Mapping[str, str]) -> Iterator[list[object]]:
    money, result, nets_only = entry.table.rules.money, entry.result, night.settings.scoring == "nets"
    for player in entry.table.players:
        name = player.name
        known = place == 0 or night.settings.knows_stacks_at(entry.table) or player.status == "left"
        in_hand = result and [
            _amount(result.paid.get(name), money),
            _amount(result.payouts.get(name), money),
            "yes" if name in result.folded else None,
            result.pyramid_of(name),
        ]
        yield [
            place,
            entry.kind,
            result and entry.table.hands_played,
            as_text_cell(names[name]),
            *(in_hand or [None] * 4),
            _amount(player.stack if known and not nets_only else None, money),
            _amount(None if nets_only else player.bought, money),
            _amount(player.net if known else None, money),
            _currency(money),
            _amount(player.adjustment, money),
        ]


def _amount(chips: int | None, money: poker.Money) -> Decimal | None:
    places = 2 if money.chip % 100 or currency_of(money.symbol).has_cents else 0
    return None if chips is None else round(Decimal(chips * money.chip).scaleb(-2), places)


def _currency(money: poker.Money) -> str:
    return money.symbol if money.symbol in ("$", "€", "£", "¥") else as_text_cell(money.symbol)


def _written(columns: Sequence[str], rows: Iterable[Sequence[object]], decimal_comma: bool) -> bytes:
    """A spreadsheet that writes 2,50 takes 2.50 for text or a date, and expects semicolons between cells."""
    text, mark = io.StringIO(), "," if decimal_comma else "."
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",")
    writer.writerow(columns)
    for row in rows:
        writer.writerow(f"{cell:f}".replace(".", mark) if isinstance(cell, Decimal) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads every accent
