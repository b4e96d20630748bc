"""A night as CSV: after each entry of the ledger, a row for each player."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from companion.night.ledger import Entry, latest_names
from companion.night.state import Night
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

# What a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\W*\d", re.I
)
# A spreadsheet that splits at the other separator begins a cell after it.
_FORMULA_AFTER_SEPARATOR = re.compile(r"(?<=[;,])(?=[\s\"]*[=+\-@])")


def to_csv(night: Night, ledger: Sequence[Entry], *, decimal_comma: bool = False) -> bytes:
    """A spreadsheet that writes 2,50 takes 2.50 for text or a date, and expects semicolons between cells."""
    text = io.StringIO()
    rows = csv.writer(text, delimiter=";" if decimal_comma else ",")
    rows.writerow(COLUMNS)
    for place, (entry, names) in enumerate(zip(ledger, latest_names(ledger), strict=True)):
        stacks_known = place == 0 or night.settings.knows_stacks_at(entry.table)
        rows.writerows(_rows(place, entry, names, stacks_known, "," if decimal_comma else "."))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads every accent


def as_text_cell(text: str) -> str:
    """`text`, with an apostrophe wherever a spreadsheet would otherwise interpret it."""
    return "'" * bool(_NOT_TEXT.match(text)) + _FORMULA_AFTER_SEPARATOR.sub("'", text)


def _rows(
    place: int, entry: Entry, names: Mapping[str, str], stacks_known: bool, decimal_mark: str
) -> Iterator[list[object]]:
    money, result = entry.table.rules.money, entry.result
    places = 2 if money.chip % 100 or currency_of(money.symbol).has_cents else 0

    def amount(chips: int | None) -> str | None:
        if chips is None:
            return None
        return f"{Decimal(chips * money.chip).scaleb(-2):.{places}f}".replace(".", decimal_mark)

    for player in entry.table.players:
        name, known = player.name, stacks_known or player.status == "left"
        in_hand = result and [
            amount(result.paid.get(name)),
            amount(result.payouts.get(name)),
            "yes" if name in result.folded else None,
            result.pyramid_of(name),
        ]
        yield [
            place,
            entry.kind,
            result and entry.table.hands_played,
            as_text_cell(names[name]),
            *(in_hand or [None] * 4),
            amount(player.stack if known else None),
            amount(player.bought),
            amount(player.net if known else None),
            money.symbol if money.symbol in ("$", "€", "£", "¥") else as_text_cell(money.symbol),
            amount(player.adjustment),
        ]
