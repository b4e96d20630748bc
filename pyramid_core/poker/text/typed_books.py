"""Settles a night from books that were kept elsewhere. What the books do not make certain is asked."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any, NamedTuple

from pyramid_core.errors import InputError, quoted
from pyramid_core.phrases import listed
from pyramid_core.poker.amounts import is_signed_amount, named_currency, sign_and_size
from pyramid_core.poker.currencies import is_currency, same_currency, usual_symbol
from pyramid_core.poker.money import Money
from pyramid_core.poker.showdown.names import check_new_names, name_key
from pyramid_core.poker.showdown.payments import Payment, are_proved_fewest, fewest_payments
from pyramid_core.poker.text import sheets, typed_lists
from pyramid_core.poker.text.sheets import SKIP, Line, SheetQuestion, Vocabulary, on_line

MAX_BOOKS_TEXT = 500_000
MAX_ROWS = 1000
_MOST_TRIED = 3  # columns whose heading has two meanings. Each doubles the work.

Chips = dict[int, int]
"""A line's amounts, by column."""

MEANINGS = {
    "name": "Name",
    "net": "Net: won or lost",
    "buy-in": "Buy-in",
    "cash-out": "Cash-out",
    "rebuys": "Number of rebuys",
    "lost": "Amount lost",
    "owes": "Amount owed to others",
    "person": "This person’s net",
    "id": "Player’s id",
    "currency": "Currency",
    SKIP: "Leave out",
}
"""What a column can hold, and how to say it to a player."""
_AMOUNTS = ("net", "buy-in", "cash-out", "rebuys", "lost", "owes", "person")
_WITHOUT_HEADINGS = {1: ("net",), 2: ("buy-in", "cash-out"), 3: ("buy-in", "cash-out", "net")}

_OF_SEVERAL = r"(total )?({})( \d+| total| amount)?"
# Where a heading has two meanings, the one with which the books balance is taken.
_HEADINGS: Vocabulary = {
    **sheets.NAME_HEADINGS,
    r"player id": ("id",),
    r"currency": ("currency",),
    r"(total )?(net( profit| result| win)?|profit( ?/ ?loss)?)": ("net",),
    r"p ?[/&n] ?l|\+ ?/?|±|w[io]n ?/ ?los[st]": ("net",),
    r"(final )?balance|won|winnings|results?": ("net", "cash-out"),
    r"lost|loss(es)?": ("lost",),
    r"owes": ("owes",),
    r"re ?buys?": ("buy-in", "rebuys"),
    _OF_SEVERAL.format(
        r"buy ?ins?|bought( in)?|cash ?in|re ?buys?|add ?ons?|in|start(ing)?( stack| chips)?"
    ): ("buy-in",),
    _OF_SEVERAL.format(
        r"cash(ed)? ?outs?|buy ?out|out|payout|(final|end|ending)( stack| chips)?|stack|chips"
    ): ("cash-out",),
}
_TOTAL = re.compile(
    r"|(grand |sub)?(tota(l|ls|le|al)|sum|summ[ae]|somme|(ins)?gesamt|zusammen|razem|итого|合計|σ"
    r"|check|all)( (in|out|balance))?\W*"
)
_SUMMARY = re.compile(r"(average|avg|median|biggest|total)\b.*")


@dataclass(frozen=True)
class Answers:
    """What the user has said of the books."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """One of `MEANINGS` for a heading, or for a column's number."""
    lines: Mapping[int, bool] = field(default_factory=dict)
    """Whether the line with that number counts."""
    cents: bool | None = None
    currency: str = ""


@dataclass(frozen=True)
class SettledBooks:
    """`notes` say what was left out or put together, so that it is seen before money moves."""

    nets: dict[str, int]
    payments: list[Payment]
    money: Money
    notes: list[str]
    proved_fewest: bool

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "payments": [payment._asdict() for payment in self.payments]}


@dataclass(frozen=True)
class _Row:
    """A line's figures for one person."""

    line: int
    name: str
    account: str  # PokerNow's id for a player, which outlasts a change of nickname
    chips: Chips
    net: int


class _Trial(NamedTuple):
    """The books under one choice of meanings."""

    meanings: list[str]
    left_out: dict[int, str]
    rows: Sequence[_Row] = ()
    money: Money = Money()
    refusal: InputError | None = None

    @property
    def balances(self) -> bool:
        return not self.refusal and not sum(row.net for row in self.rows)

    def badness(self) -> tuple[bool, bool, bool, int]:
        gap = abs(sum(row.net for row in self.rows))
        return not self.balances, not isinstance(self.refusal, SheetQuestion), bool(self.refusal), gap


def settle_books(text: str, answers: Answers | None = None) -> SettledBooks:
    return Books(text, answers or Answers()).settle()


class Books:
    """A list, a spreadsheet or a ledger. Whether or not it can be settled, it can be shown as it was read."""

    def __init__(self, text: str, answers: Answers) -> None:
        if len(text) > MAX_BOOKS_TEXT:
            raise InputError(f"that is too long for one night: the limit is {MAX_BOOKS_TEXT:,} characters")
        lines = sheets.numbered_lines(text)
        if lines and re.fullmatch(r"\W*entry\W+at\W+order\W*", lines[0][1]):
            raise InputError("that is PokerNow's log of the hands: download the game's ledger instead")
        table = sheets.read_table(lines, _HEADINGS, is_signed_amount)
        self.sheet = table or typed_lists.as_sheet(lines[: 2 * MAX_ROWS], _HEADINGS)
        self.answers = answers
        self.left_out: dict[int, str] = {}
        """Why each line that does not count is left out."""
        self._words = [sheets.heading_words(heading) for heading in self.sheet.headings]
        self.is_pokernow = {"player nickname", "player id", "net"} <= {*self._words}
        self._is_export = {"entry", "event", "player", "net", "currency"} <= {*self._words}
        if self._is_export:  # each entry of this app's CSV has the running nets
            at = self._words.index("entry")
            self.sheet.lines = [
                row for row in self.sheet.lines if row.cells[at] == self.sheet.lines[-1].cells[at]
            ]
        if len(self.sheet.lines) > MAX_ROWS:
            raise InputError(f"that is too long for one night: the limit is {MAX_ROWS:,} rows")
        self._readings = self._by_headings()
        self._answered = self.sheet.answered(answers.columns, list(MEANINGS))
        for at, meaning in self._answered.items():
            self._readings[at] = (meaning,)
        self.meanings = [each[0] if each else "" for each in self._readings]
        """One of `MEANINGS` for each column, or "" where the user must say."""

    def settle(self) -> SettledBooks:
        if "" in self.meanings:
            raise self._ask_about(self.meanings.index(""))
        if self.is_pokernow and self.answers.cents is None:
            raise SheetQuestion("a PokerNow ledger does not say its unit: are its amounts in cents?", "cents")
        rows, money = self._best_reading()
        notes = [
            f"Line {line.number}, {quoted(line.text)}, {self.left_out[line.number]}."
            for line in self.sheet.lines
            if line.number in self.left_out
        ]
        nets = _by_person(rows, notes)
        if len(nets) < 2:
            raise InputError(
                "settling up needs two people or more: write each like Ann +12.50, or Ann 20 32.50"
            )
        if sum(nets.values()):
            raise self._imbalance(rows, nets, money)
        self._doubt_sums(rows)
        payments = fewest_payments(nets)
        if not (proved := are_proved_fewest(payments)):
            notes.append("These are few payments. With so many people, they are not proved to be the fewest.")
        return SettledBooks(nets, payments, money, notes, proved)

    def _by_headings(self) -> list[tuple[str, ...]]:
        sheet, words = self.sheet, self._words
        readings = sheet.readings(_HEADINGS)
        columns = range(len(words))
        if self.is_pokernow or self._is_export:
            counted = ("player nickname", "player id", "player", "net", "currency")
            return [each if word in counted else (SKIP,) for word, each in zip(words, readings, strict=True)]
        if words[:5] == ["date", "description", "category", "cost", "currency"]:  # Splitwise
            return [(SKIP if at < 4 else "currency" if at == 4 else "person",) for at in columns]
        amounts = [at for at in columns if any(map(is_signed_amount, sheet.column(at)))]
        for at in set(columns) - set(amounts):
            if {*readings[at]} & {*_AMOUNTS} and not any(map(sheets.has_figures, sheet.column(at))):
                readings[at] = (SKIP,)  # such as "OK" under Balance
        texts = [at for at in columns if not readings[at] and at not in amounts]
        if len(texts) == 1 and not words[texts[0]] and ("name",) not in readings:
            readings[texts[0]] = ("name",)
        if not sheet.heading_line:
            bare = [at for at in amounts if not words[at] and (at or not readings[at])]
            if len(bare) != 2 or not _look_reversed(*map(sheet.column, bare)):
                for at, meaning in zip(bare, _WITHOUT_HEADINGS.get(len(bare), ()), strict=False):
                    readings[at] = (meaning,)
        for meaning in ("buy-in", "cash-out"):  # a column of totals stands for the columns that it adds up
            alike = [at for at in columns if readings[at][:1] == (meaning,)]
            if len(totals := [at for at in alike if "total" in words[at]]) == 1:
                readings = [(SKIP,) if at in alike and at not in totals else readings[at] for at in columns]
        in_doubt = [at for at in columns if len(readings[at]) > 1]
        return [() if at in in_doubt[_MOST_TRIED:] else readings[at] for at in columns]

    def _best_reading(self) -> tuple[list[_Row], Money]:
        """Tries each meaning that the headings allow. One that balances counts, unless another does too."""
        trials = []
        for meanings in product(*self._readings):
            self.meanings, self.left_out = list(meanings), {}
            try:
                trials.append(_Trial(self.meanings, self.left_out, *self._rows()))
            except InputError as refusal:
                trials.append(_Trial(self.meanings, self.left_out, refusal=refusal))
        best = min(trials, key=_Trial.badness)
        self.meanings, self.left_out = best.meanings, best.left_out
        if best.refusal:
            raise best.refusal
        for other in trials:
            if other.balances and [row.net for row in other.rows] != [row.net for row in best.rows]:
                raise self._ask_about(
                    next(at for at, each in enumerate(other.meanings) if each != best.meanings[at])
                )
        return list(best.rows), best.money

    def _ask_about(self, column: int) -> SheetQuestion:
        self.meanings[column] = ""
        return self.sheet.question(column, list(MEANINGS))

    def _columns(self, *meanings: str) -> list[int]:
        return [at for at, meaning in enumerate(self.meanings) if meaning in meanings]

    def _cell(self, line: Line, meaning: str) -> str:
        """Its cells with that meaning, without the apostrophe that keeps a spreadsheet from reading one."""
        return " ".join(filter(None, (line.cells[at].removeprefix("'") for at in self._columns(meaning))))

    def _rows(self) -> tuple[list[_Row], Money]:
        for alike in (self._columns("net"), self._columns("cash-out")):
            for at in alike if len(alike) > 1 and self.sheet.heading_line else ():
                if at not in self._answered:  # they may be one amount twice
                    raise self._ask_about(at)
        lines = [line for line in self.sheet.lines if self._counts(line)]
        if lines and not self._columns("name", "person"):
            raise InputError("no column has the players' names: say which one does")
        money = self._money(lines)
        figures = self._without_totals([(line, self._figures(line, money)) for line in lines])
        rows = [row for line, chips in figures for row in self._people(line, chips, money)]
        return rows, Money(money.symbol, chip=1) if self.answers.cents else money

    def _without_totals(self, figures: Sequence[tuple[Line, Chips]]) -> Iterator[tuple[Line, Chips]]:
        """A line is totals for certain if it is called so, and adds up the players or the lines above it."""
        players, above, since_totals = Counter[int](), Counter[int](), Counter[int]()
        for line, chips in figures:
            players.update({} if self._may_be(_TOTAL, line) else chips)
        for place, (line, chips) in enumerate(figures):
            adds_up = any(
                all(sums[at] == chips[at] for at in chips) for sums in (players, above, since_totals)
            )
            if self._may_be(_TOTAL, line) and adds_up and place > 1:
                self.left_out[line.number] = "adds up the others and is left out"
                since_totals.clear()
            elif self._may_be(_TOTAL, line) or self._may_be(_SUMMARY, line):
                raise self._question(line, "does not add up the other lines. Is it a player's?")
            else:
                since_totals.update(chips)
                yield line, chips
            above.update(chips)

    def _counts(self, line: Line) -> bool:
        """Whether it has amounts to settle. One that may have, but cannot be read, is asked about."""
        answer, cells = (
            self.answers.lines.get(line.number),
            [line.cells[at] for at in self._columns(*_AMOUNTS)],
        )
        is_above = line.number < self.sheet.heading_line
        if answer is False:
            self.left_out[line.number] = "is left out, as you said"
        elif any(cells) and (answer or not is_above):
            return True
        elif (
            any(map(is_signed_amount, line.cells if is_above else ()))
            or typed_lists.SPEAKS_OF_MONEY.search(
                words := line.text if is_above else self._cell(line, "name")
            )
            or (not is_above and sheets.has_figures(words))
        ):
            raise self._question(
                line, "needs a name and then a net, as in Ann +12.50. Can it be left out?", [SKIP]
            )
        else:
            self.left_out[line.number] = "has no amount and is left out"
        return False

    def _question(self, line: Line, words: str, choices: Sequence[str] = ("count", SKIP)) -> SheetQuestion:
        return SheetQuestion(f"line {line.number}: {quoted(line.text)} {words}", "line", line.number, choices)

    def _may_be(self, kind: re.Pattern[str], line: Line) -> bool:
        """Whether its name is of that kind, and nobody has said that it is a player's."""
        if self.answers.lines.get(line.number) or self._cell(line, "id"):
            return False
        labels = [self._cell(line, "name")] if self._columns("name") else filter(None, line.cells)
        return any(kind.fullmatch(name_key(label)) for label in labels)

    def _money(self, lines: Sequence[Line]) -> Money:
        amounts = self._columns(*_AMOUNTS)
        headed = (re.search(r"[$€£¥₹]|(?<=\()[A-Z]{3}(?=\))", self.sheet.headings[at]) for at in amounts)
        stated = [self._cell(line, "currency") for line in lines] + [
            each[0] for each in headed if each and is_currency(each[0])
        ]
        symbol, *others = [*dict.fromkeys(filter(None, stated))] or [self.answers.currency]
        for other in others:
            if not same_currency(symbol, other):
                raise InputError(
                    f"the books are in both {symbol} and {other}: settle each currency by itself"
                )
        sizes = [
            (line, sign_and_size(line.cells[at])[1]) for line in lines for at in amounts if line.cells[at]
        ]
        named = []
        for line, size in sizes:
            try:
                named.append(named_currency(size, symbol))
            except InputError as error:
                raise SheetQuestion(f"line {line.number}: {error}", "line", line.number, [SKIP]) from error
        symbol = next(filter(None, named), symbol if self._is_export else usual_symbol(symbol))
        for line, size in sizes:
            with on_line(line.number):
                Money.fitting([size], symbol=symbol)
        # No pot is cut here, so a round amount beside them keeps small books from getting small chips.
        money = Money.fitting(["2", *(size for _, size in sizes)], symbol=symbol)
        if self.answers.cents and money.chip != 100:
            raise InputError("some of those amounts have decimals, so they are not in cents")
        return money

    def _figures(self, line: Line, money: Money) -> Chips:
        figures = {}
        with on_line(line.number):
            for at in self._columns(*_AMOUNTS):
                if line.cells[at]:
                    sign, size = sign_and_size(line.cells[at])
                    figures[at] = sign * money.parse(size)
                    if figures[at] < 0 and self.meanings[at] in ("buy-in", "cash-out", "rebuys"):
                        raise InputError(
                            f"{line.cells[at]} is below zero, which a buy-in or a cash-out cannot be"
                        )
        return figures

    def _people(self, line: Line, chips: Chips, money: Money) -> list[_Row]:
        people = [
            _Row(line.number, self.sheet.headings[at], "", {at: chips[at]}, chips[at])
            for at in self._columns("person")
            if at in chips
        ]
        if len(people) == len(chips):
            return people
        with on_line(line.number):
            net = _net([(self.meanings[at], each) for at, each in chips.items()], money)
        # A spreadsheet turns every id that begins with a minus into the same error.
        account = re.sub(r"^(#|Err:).*", "", self._cell(line, "id"))
        return [_Row(line.number, self._cell(line, "name"), account, chips, net), *people]

    def _imbalance(self, rows: Sequence[_Row], nets: dict[str, int], money: Money) -> InputError:
        gap = sum(nets.values())
        over, under = ("winnings", "losses") if gap > 0 else ("losses", "winnings")
        said = f"the {over} are {money.format(abs(gap))} more than the {under}"
        if self.is_pokernow and "session end at" in self._words:
            at = self._words.index("session end at")
            if seated := [self._cell(line, "name") for line in self.sheet.lines if not line.cells[at]]:
                return InputError(
                    f"{said}, and the ledger has {listed(dict.fromkeys(seated))} still seated, perhaps in "
                    "the middle of a hand: download it again once the game has ended"
                )
        read = ", ".join(f"{name} {money.format(net, signed=True)}" for name, net in list(nets.items())[:20])
        said += f". The nets were read as {read}"
        odd = [row.line for row in rows if row.net == gap and row.line not in self.answers.lines]
        if len(odd) == 1 and len(nets) > 2:
            return SheetQuestion(f"{said}. Should line {odd[0]} be left out?", "line", odd[0], [SKIP])
        return InputError(said)

    def _doubt_sums(self, rows: Sequence[_Row]) -> None:
        """Totals under names that we do not know would pay each other, and the books would still balance."""
        above: Counter[int] = Counter()
        alike = []
        for place, row in enumerate(rows):
            if place > 1 and row.net and all(above[at] == chips for at, chips in row.chips.items()):
                alike.append(row)
            else:
                above.update(row.chips)
        unanswered = [row.line for row in alike if row.line not in self.answers.lines and not row.account]
        if unanswered and not sum(row.net for row in alike) and not self._columns("person"):
            line = next(line for line in self.sheet.lines if line.number == unanswered[0])
            raise self._question(line, "adds up the lines above it. Is it a player's?")


def _look_reversed(buy_ins: Sequence[str], cash_outs: Sequence[str]) -> bool:
    """Nobody buys in for nothing, and a whole table seldom leaves with the same."""
    return "0" in buy_ins or (len(cash_outs) > 2 and len({*cash_outs}) == 1 < len({*buy_ins}))


def _net(figures: Sequence[tuple[str, int]], money: Money) -> int:
    """A line's net, as it is given or from what went in and came out. If there are both, they must agree."""
    chips: Counter[str] = Counter()
    for meaning, each in figures:
        chips[meaning] += abs(each) if meaning == "lost" else each
    rebuys, part = divmod(chips["rebuys"] * money.chip, 100)
    if part:
        raise InputError("a number of rebuys must be whole")
    bought, given = chips["buy-in"] * (1 + rebuys), chips["net"] - chips["lost"] - chips["owes"]
    if not chips.keys() & {"net", "lost", "owes"}:
        return chips["cash-out"] - bought
    if {"buy-in", "cash-out"} <= chips.keys() and chips["cash-out"] - bought != given:
        net, stated = (money.format(each, signed=True) for each in (chips["cash-out"] - bought, given))
        raise InputError(
            f"{money.format(bought)} in and {money.format(chips['cash-out'])} out "
            f"make a net of {net}, not {stated}"
        )
    return given


def _by_person(rows: Sequence[_Row], notes: list[str]) -> dict[str, int]:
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
        by_name[name] = sum(rows[place].net for place in places)
        if len(places) > 1:
            accounts = sum(kind == "account" for kind, _ in marks)
            also = f", with those of {listed(others)}" if others else ""
            also += f", from {accounts} accounts" if accounts > 1 else ""
            notes.append(f"{len(places)} rows are put together as {name}{also}.")
    return by_name
