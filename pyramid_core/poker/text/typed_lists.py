"""Finds the rows of a night's books: a typed list, a spreadsheet, or a PokerNow ledger. Amounts stay text."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pyramid_core.errors import InputError, quoted
from pyramid_core.poker.amounts import is_amount
from pyramid_core.poker.showdown.names import one_line
from pyramid_core.poker.text.sheets import numbered_lines

MAX_ROWS = 1000  # fifty for each of twenty people. The work of grouping them grows with their square.

Role = Literal["in", "out", "net"]

_COLUMN = r"(total )?({})( \d+| total| amount)?"
# What a column's heading, or the word before an amount, says that it is. The first that fits counts.
_HEADINGS = {
    "id": r"player id",
    "entry": r"entry",
    "currency": r"currency",
    "name": r"(player )?(nick ?)?names?|players?|who|person",
    "net": r".*\b(net|profit|result|balance)\b.*|p ?[/&n] ?l|\+ ?/ ?|±|w[io]n ?/ ?los[st]",
    "in": _COLUMN.format(r"buy ?ins?|bought( in)?|re ?buys?|add ?ons?|in|start(ing)?( stack| chips)?"),
    "out": _COLUMN.format(r"cash(ed)? ?outs?|buy ?out|out|(final|end|ending)( stack| chips)?|stack|chips"),
}
_ROLES: tuple[Role, ...] = ("in", "out", "net")
_SIGNS = {
    "+": "+",
    "won": "+",
    "wins": "+",
    "up": "+",
    "-": "-",
    "lost": "-",
    "loses": "-",
    "down": "-",
    "owes": "-",
}
_MINUS = str.maketrans("−–—", "---")
_NEGATIVE = re.compile(r"\(([^+]*)\)|([^\d+]*)-([^+]*)|([^+]*\d)-")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|[$€£¥₹:]")


@dataclass
class Row:
    line: int
    name: str
    amounts: list[tuple[Role, str]]
    account: str = ""  # PokerNow's id for a player, which outlasts a change of nickname


@dataclass
class Rows:
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    currency: str = ""

    def add(self, row: Row) -> None:
        if len(self.rows) == MAX_ROWS:
            raise InputError(f"that is too long for one night: the limit is {MAX_ROWS:,} rows")
        self.rows.append(row)


def find_rows(text: str) -> Rows:
    lines = [
        (number, line)
        for number, line in numbered_lines(text)
        if re.search(r"\w", line) and not re.match(r"\s*#(\s|$)|sep=.$", line)
    ]
    for place, (_, line) in enumerate(lines):
        delimiter = max("\t;,|", key=line.count)
        headings = _cells(line, delimiter)
        roles = set(map(_role, headings))
        if (
            ("net" in roles or {"in", "out"} <= roles)
            and len(headings) > 1
            and not any(map(is_signed_amount, headings))
        ):
            return _under_headings(headings, lines[place + 1 :], delimiter)
    return _as_list(lines)


def sign_and_size(text: str) -> tuple[int, str]:
    """A loss may be written -5, $-5, (5) or 5-. A dash alone is nothing."""
    text = text.translate(_MINUS).strip()
    if negative := _NEGATIVE.fullmatch(text):
        size = "".join(filter(None, negative.groups())).strip()
        return -1, size if re.search(r"\w", size) else "0"
    return 1, re.sub(r"^(\D*)\+", r"\1", text).strip()


def is_signed_amount(text: str) -> bool:
    return any(map(str.isdigit, text)) and is_amount(sign_and_size(text)[1])


def _cells(line: str, delimiter: str) -> list[str]:
    return [one_line(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _role(heading: str) -> str | None:
    words = one_line(re.sub(r"[_-]", " ", _ASIDE.sub("", heading.translate(_MINUS)))).lower()
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), None)


def _under_headings(headings: Sequence[str], lines: Sequence[tuple[int, str]], delimiter: str) -> Rows:
    roles = list(map(_role, headings))
    for role in ("in", "out"):  # a column of totals stands for the columns that it adds up
        totals = [at for at, each in enumerate(roles) if each == role and "total" in headings[at].lower()]
        roles = [
            None if each == role and totals and at not in totals else each for at, each in enumerate(roles)
        ]
    if "name" not in roles and (None not in roles or "id" in roles):
        raise InputError("no column has the players' names: head one with Name")
    if roles.count("net") > 1:
        raise InputError("several columns could be the net: leave only one")
    name_at = roles.index("name" if "name" in roles else None)
    # PokerNow's net is its own word, and this app's export has a running net after each entry.
    wanted = (
        ("net",)
        if "net" in roles and ("id" in roles or ("entry" in roles and "currency" in roles))
        else _ROLES
    )
    found, entry = Rows(), None
    for number, line in lines:
        cells = _cells(line, delimiter)
        if cells == headings:
            continue
        if any(cells[len(headings) :]):
            raise InputError(f"line {number} has more cells than there are headings: put quotes round 12,50")
        cells += [""] * (len(headings) - len(cells))
        by_role = dict(zip(roles, cells, strict=False))
        if "currency" in roles and by_role.get("entry") != entry:
            found, entry = Rows(), by_role.get("entry")
        found.currency = by_role.get("currency", "").removeprefix("'") or found.currency
        amounts = [
            (role, cell)
            for role in wanted
            for each, cell in zip(roles, cells, strict=False)
            if each == role and cell
        ]
        if amounts:
            # A spreadsheet turns every id that begins with a minus into the same error.
            account = "" if by_role.get("id", "").startswith(("#", "Err:")) else by_role.get("id", "")
            found.add(Row(number, cells[name_at].removeprefix("'"), amounts, account))
        else:
            found.notes.append(
                f"Line {number}, {quoted(cells[name_at] or line)}, has no amount and is left out."
            )
    return found


def _as_list(lines: Sequence[tuple[int, str]]) -> Rows:
    found, order = Rows(), None
    for number, line in lines:
        for part in _people_on(line):
            name, amounts = _name_and_amounts(part)
            if amounts:
                found.add(Row(number, name, _with_roles(number, amounts, order, found.notes)))
            elif found.rows:
                raise InputError(
                    f"line {number}: {quoted(one_line(part))} needs a name and then a net, as in Ann +12.50"
                )
            else:
                named = (_role(word) for word in re.sub(r"(?i)(buy|cash)\w* ", r"\1-", part).split())
                order = [role for word in named for role in _ROLES if role == word] or order
                found.notes.append(f"Line {number}, {quoted(one_line(part))}, is taken for a title.")
    return found


def _people_on(line: str) -> list[str]:
    """A message may have everyone on one line: Ann +5, Bo -5."""
    parts = re.split(r"(?<=[\d$€£])[,;] +(?=[^\W\d])", line)
    people = map(_name_and_amounts, parts)
    return parts if all(name and amounts and not _role(name) for name, amounts in people) else [line]


def _name_and_amounts(line: str) -> tuple[str, list[tuple[str | None, str]]]:
    """The amounts at the end of a line, each with the role that a word before it gives, and what is left."""
    line = re.sub(r"^\s*(\d+[.)]|[-*•])\s+", "", line)  # a numbered or bulleted list
    delimiter = max("\t;|", key=line.count)
    if delimiter in line or re.match(r'[^,\d]*,\S|".*",', line):
        words = [cell for cell in _cells(line, delimiter if delimiter in line else ",") if cell]
    else:
        line = re.sub(r"(?i)\b(buy|bought|cash|cashed) (?=in\b|out\b)", r"\1-", line)
        words = (
            re.sub(r"(?<=\d) \+ (?=\d)", "+", re.sub(r",\s|=|->|→|\s/\s", " ", line))
            .replace(":", ": ")
            .split()
        )
    amounts: list[tuple[str | None, str]] = []
    while size := _words_of_last_amount(words):
        words, amount, role = words[:-size], " ".join(words[-size:]), None
        label = words[-1].translate(_MINUS).lower() if len(words) > 1 else ""
        is_signed = sign_and_size(amount) != (1, amount)
        if label in _SIGNS and not (label == "-" and (amounts or is_signed)):
            words, amount, role = words[:-1], _SIGNS[label] + amount, "net"
        elif _role(label) in _ROLES:
            words, role = words[:-1], _role(label)
        amounts.insert(0, ("net" if is_signed and not role else role, amount))
    if len(amounts) == 2 and [role for role, _ in amounts] == [None, "net"]:  # Player 1 +20
        words.append(amounts.pop(0)[1])
    return " ".join(words).strip(" :,-–—"), amounts


def _words_of_last_amount(words: Sequence[str]) -> int:
    """Two if a currency stands apart from its number, and none if the words do not end in an amount."""
    if not words or words[-1].endswith(":"):
        return 0
    if len(words) > 2 and sum(any(map(str.isdigit, word)) for word in words[-2:]) == 1:
        has_currency = not {word.translate(_MINUS) for word in words[-2:]} & _SIGNS.keys()
        if has_currency and is_signed_amount(" ".join(words[-2:])):
            return 2
    return int(is_signed_amount(words[-1]))


def _with_roles(
    number: int, amounts: Sequence[tuple[str | None, str]], order: Sequence[Role] | None, notes: list[str]
) -> list[tuple[Role, str]]:
    """Unless words say otherwise: a net; a buy-in and a cash-out; or those two and the net."""
    if all(role for role, _ in amounts):
        return [(role, text) for word, text in amounts for role in _ROLES if role == word]
    if len(amounts) > len(_ROLES):
        raise InputError(
            f"line {number} has {len(amounts)} amounts: put headings above them, or add them as 20+20"
        )
    if not order or len(order) != len(amounts):
        order = ("net",) if len(amounts) == 1 else _ROLES[: len(amounts)]
        note = "With no headings, the first amount is taken for the buy-in and the second for the cash-out."
        if len(amounts) == 2 and note not in notes:
            notes.append(note)
    if any(role not in (None, meant) for (role, _), meant in zip(amounts, order, strict=True)):
        raise InputError(f"line {number}: say which amount is which, as in Ann in 20 out 35")
    return [(role, text) for role, (_, text) in zip(order, amounts, strict=True)]
