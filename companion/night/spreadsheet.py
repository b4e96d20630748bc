"""A night as CSV: after each entry of the ledger, a row for each player."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from companion.night.ledger import Entry
from companion.night.state import Night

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
)

# What a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\W*\d", re.I
)
# Where a semicolon is the separator, a cell can also begin after one.
_FORMULA_AFTER_SEMICOLON = re.compile(r"(?<=;)(?=[\s\"]*[=+\-@])")


def to_csv(night: Night, ledger: Sequence[Entry]) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(COLUMNS)
    for place, entry in enumerate(ledger):
        stacks_known = night.settings.scoring != "stacks" or entry.table.is_over or place == 0
        rows.writerows(_rows(place, entry, stacks_known))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads every accent


def as_text_cell(text: str) -> str:
    """`text`, with an apostrophe wherever a spreadsheet would otherwise interpret it."""
    return "'" * bool(_NOT_TEXT.match(text)) + _FORMULA_AFTER_SEMICOLON.sub("'", text)


def _rows(place: int, entry: Entry, stacks_known: bool) -> Iterator[list[object]]:
    money, result = entry.table.rules.money, entry.result

    def amount(chips: int | None) -> Decimal | None:
        return None if chips is None else Decimal(chips * money.chip).scaleb(-2)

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
            as_text_cell(name),
            *(in_hand or [None] * 4),
            amount(player.stack if known else None),
            amount(player.bought),
            amount(player.net if known else None),
            money.symbol if money.symbol in ("$", "€", "£", "¥") else as_text_cell(money.symbol),
        ]
