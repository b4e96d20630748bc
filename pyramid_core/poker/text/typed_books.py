"""Settles a night from books that were kept elsewhere."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pyramid_core.errors import InputError, quoted
from pyramid_core.phrases import listed
from pyramid_core.poker.amounts import named_currency
from pyramid_core.poker.money import Money
from pyramid_core.poker.showdown.names import check_new_names, name_key
from pyramid_core.poker.showdown.payments import Payment, fewest_payments
from pyramid_core.poker.text.typed_lists import Row, find_rows, sign_and_size
from pyramid_core.poker.text.sheets import on_line

MAX_BOOKS_TEXT = 500_000

# Only to tell a totals row from somebody who broke even. Either way, no payment depends on it.
_TOTAL = re.compile(r"|(grand |sub)?(tota(l|ls|le|al)|sum|summ[ae]|suma|somme|gesamt|insgesamt|check|all)\W*")
_POKERNOW_UNITS = (
    "A PokerNow ledger does not say whether its amounts are cents. They are taken as whole units: "
    "if the game used cents, choose that option."
)

Figures = Counter[str]  # chips, by role


@dataclass(frozen=True)
class SettledBooks:
    """`notes` say what was assumed, left out or put together, so that it is seen before money moves."""

    nets: dict[str, int]
    payments: list[Payment]
    money: Money
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "payments": [payment._asdict() for payment in self.payments]}


def settle_books(text: str, *, currency: str = "", in_cents: bool = False) -> SettledBooks:
    """The fewest payments for a list of names with nets, or with buy-ins and cash-outs."""
    if len(text) > MAX_BOOKS_TEXT:
        raise InputError(f"that is too long for one night: the limit is {MAX_BOOKS_TEXT:,} characters")
    found = find_rows(text)
    rows, notes = found.rows, found.notes
    money = _money_for(rows, found.currency or currency)
    figures = [_figures(row, money) for row in rows]
    if in_cents:
        if money.chip != 100:
            raise InputError("some of those amounts have decimals, so they are not in cents")
        money = Money(money.symbol, chip=1)
    elif money.chip == 100 and any(row.account for row in rows):
        notes.append(_POKERNOW_UNITS)
    last_line = rows[-1].line if rows else 0
    while (total := _totals_row(rows, figures, last_line, money)) is not None:
        row = rows.pop(total)
        del figures[total]
        notes.append(f"Line {row.line}, {quoted(row.name)}, is taken for the totals and left out.")
    nets = _by_person(rows, [_net(*each, money) for each in zip(rows, figures, strict=True)], notes)
    if len(nets) < 2:
        raise InputError("settling up needs two people or more: write each like Ann +12.50, or Ann 20 32.50")
    if gap := sum(nets.values()):
        read = ", ".join(f"{name} {money.format(net, signed=True)}" for name, net in list(nets.items())[:20])
        over, under = ("winnings", "losses") if gap > 0 else ("losses", "winnings")
        raise InputError(
            f"the {over} are {money.format(abs(gap))} more than the {under}. The nets were read as {read}"
        )
    return SettledBooks(nets, fewest_payments(nets), money, notes)


def _money_for(rows: Sequence[Row], symbol: str) -> Money:
    sizes = [(row, sign_and_size(text)[1]) for row in rows for _, text in row.amounts]
    named = []
    for row, size in sizes:
        with on_line(row.line):
            named.append(named_currency(size, symbol))
    symbol = next(filter(None, named), symbol)
    for row, size in sizes:
        with on_line(row.line):
            Money.fitting([size], symbol=symbol)
    # No pot is cut here, so a round amount beside them keeps small books from getting small chips.
    return Money.fitting(["2", *(size for _, size in sizes)], symbol=symbol)


def _figures(row: Row, money: Money) -> Figures:
    figures: Figures = Counter()
    with on_line(row.line):
        for role, text in row.amounts:
            sign, size = sign_and_size(text)
            chips = money.parse(size)
            if sign < 0 < chips and role != "net":
                raise InputError(f"{text} is below zero, which a buy-in or a cash-out cannot be")
            figures[role] += sign * chips
    return figures


def _totals_row(rows: Sequence[Row], figures: Sequence[Figures], last_line: int, money: Money) -> int | None:
    """A row that is called a total or, whatever it is called, a last row that adds the others up.

    In books that balance its net is nothing, so mistaking a player for it would move no money.
    """
    totals: Figures = Counter()
    for each in figures:
        totals.update(each)
    for place, (row, own) in reversed(list(enumerate(zip(rows, figures, strict=True)))):
        if row.account or len(rows) < 3:
            continue
        adds_up = all(2 * chips == totals[role] for role, chips in own.items())
        if _TOTAL.fullmatch(name_key(row.name)) and (adds_up or not _net(row, own, money)):
            return place
        if adds_up and (own["in"] or own["out"]) and row.line == last_line:
            return place
    return None


def _net(row: Row, figures: Figures, money: Money) -> int:
    counted = figures["out"] - figures["in"]
    if "net" not in figures:
        return counted
    if {"in", "out"} <= figures.keys() and counted != figures["net"]:
        net, given = (money.format(chips, signed=True) for chips in (counted, figures["net"]))
        raise InputError(
            f"line {row.line}: {money.format(figures['in'])} in and {money.format(figures['out'])} out "
            f"make a net of {net}, not {given}"
        )
    return figures["net"]


def _by_person(rows: Sequence[Row], nets: Sequence[int], notes: list[str]) -> dict[str, int]:
    """Rows are one person's if they share a name or an account, even by way of other rows."""
    people: list[tuple[set[tuple[str, str]], list[int]]] = []
    for place, row in enumerate(rows):
        with on_line(row.line):
            check_new_names([row.name])
        marks, places = {("name", name_key(row.name)), ("account", row.account)} - {("account", "")}, [place]
        for same in [person for person in people if person[0] & marks]:
            people.remove(same)
            marks, places = marks | same[0], places + same[1]
        people.append((marks, sorted(places)))
    by_name = {}
    for marks, places in sorted(people, key=lambda person: person[1]):
        name, *others = dict.fromkeys(rows[place].name for place in places)
        by_name[name] = sum(nets[place] for place in places)
        if len(places) > 1:
            accounts = sum(kind == "account" for kind, _ in marks)
            also = f", with those of {listed(others)}" if others else ""
            also += f", from {accounts} accounts" if accounts > 1 else ""
            notes.append(f"{len(places)} rows are put together as {name}{also}.")
    return by_name
