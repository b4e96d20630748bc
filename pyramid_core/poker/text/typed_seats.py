"""Finds the players in a showdown as people type it: a line or a block for each, or a spreadsheet's rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyramid_core.cards import WORD, cards_in_word, tidy
from pyramid_core.errors import InputError, quoted
from pyramid_core.poker.amounts import is_amount, read_amount
from pyramid_core.poker.ranking.pyramid import ROW_LABEL
from pyramid_core.poker.text import sheets

_PADDING = ' \t,;|:/="()-–—*•'
_COMMENT = re.compile(r"(^|\s)(#(?!\d)|//).*|^#.*")
_FOLDED = re.compile(r"\b(folded|folds|fold|mucked)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\b(paid|pays|all[- ]in)\b", re.IGNORECASE)
_PAID_IN_CENTS = re.compile(r"(\b(?:paid|pays) +\d+)c\b", re.IGNORECASE)  # 10c is otherwise a club
_SETTING = re.compile(r"\W*(?:the |smallest )?(pot|total|chip|dealer|button)\b(.*)", re.IGNORECASE)
_SETTING_MEANT = {"total": "pot", "button": "dealer"}
_AFTER_NAME = re.compile(r"[\t,;|:(]|\s(?=paid\b|pays\b|[$€£])", re.IGNORECASE)

MEANINGS = ("name", "top", "middle", "bottom", "cards", "paid", "folded", sheets.SKIP)
_HEADINGS: sheets.Vocabulary = {
    **sheets.NAME_HEADINGS,
    **{rf"{row}( row| cards?)?( ?\d)?": (row,) for row in ("top", "middle", "bottom")},
    r"mid( ?\d)?": ("middle",),
    r"cards?( ?\d)?|pyramid": ("cards",),
    r"(total |amount )?(paid|bets?)( in)?|amount|chips|stake": ("paid",),
    r"folded|folds?|mucked": ("folded",),
}


@dataclass(slots=True)
class TypedSeat:
    """A player's entry, still as text."""

    line: int
    name: str = ""
    cards: str = ""
    paid: str = ""
    folded: bool = False

    @property
    def wants_cards(self) -> bool:
        return not self.folded and len(_suited(self.cards)) < 6


def find_seats(text: str, columns: Mapping[str, str]) -> tuple[list[TypedSeat], dict[str, str]]:
    """The players in the order given, and any "pot", "chip" or "dealer" that has a line of its own."""
    entries: list[TypedSeat] = []
    settings: dict[str, str] = {}
    for number, line in _lines(text, columns):
        entry = _entry(number, line)
        setting = None if entry.cards or entry.folded else _SETTING.match(line)
        if setting and (value := setting[2].strip(_PADDING.replace("-", ""))):
            key = _SETTING_MEANT.get(setting[1].lower(), setting[1].lower())
            if key == "dealer" or any(map(str.isdigit, value)):
                if settings.setdefault(key, value) != value:
                    raise InputError(f"line {number}: the {key} is given twice")
                continue
        if not (entries and _continues(entries[-1], entry)):
            entries.append(entry)
    if total := _totals_row(entries):
        entries.remove(total)
        settings.setdefault("pot", total.paid)
    return _without_titles(entries), settings


def _totals_row(entries: list[TypedSeat]) -> TypedSeat | None:
    """A row without cards that has what all the others paid, whatever it is called.

    It cannot be a player, since nobody who folded has paid more than everyone else (K10).
    """
    paying = [entry for entry in entries if entry.paid]
    try:
        worths = [read_amount(entry.paid).cents for entry in paying]
    except InputError:  # it will be reported with its line
        return None
    for entry, cents in zip(paying, worths, strict=True):
        if not entry.cards and 2 * cents == sum(worths) and worths.count(cents) == 1:
            return entry
    return None


def _lines(text: str, columns: Mapping[str, str]) -> list[tuple[int, str]]:
    """The lines that say something. Under a spreadsheet's headings, each row is rewritten as a typed line."""
    lines = sheets.numbered_lines(text)
    sheet = sheets.read_table(lines, _HEADINGS, _is_cards)
    if sheet and sheet.heading_line:
        readings, answers = sheet.readings(_HEADINGS), sheet.answered(columns, MEANINGS)
        meanings = [answers.get(at, each[0] if each else "") for at, each in enumerate(readings)]
        paid = [at for at, meaning in enumerate(meanings) if meaning == "paid"]
        for at, meaning in enumerate(meanings):
            if not meaning or (at in paid and len(paid) > 1 and at not in answers):
                raise sheet.question(at, MEANINGS)
        lines = [
            (row.number, _as_typed(row, meanings) if row.number > sheet.heading_line else row.text)
            for row in sheet.lines
        ]
    elif columns:
        raise InputError("only a table with headings has columns to name")
    lines = [(number, _COMMENT.sub("", line)) for number, line in lines]
    return [(number, line) for number, line in lines if WORD.search(tidy(line))]


def _is_cards(cell: str) -> bool:
    return bool(_suited(cell)) and _start_of_cards(cell) == 0 and ":" not in cell


def _as_typed(row: sheets.Line, meanings: Sequence[str]) -> str:
    if _SETTING.match(row.text) and not _suited(row.text) and not _FOLDED.search(row.text):
        return row.text

    def under(meaning: str) -> list[str]:
        return [cell for each, cell in zip(meanings, row.cells, strict=True) if each == meaning and cell]

    rows = [" ".join(under(meaning)) for meaning in ("top", "middle", "bottom", "cards")]
    cards = " / ".join(each for each in rows if WORD.search(each))
    ticked = any(cell.lower() not in ("no", "n", "false", "0", "-") for cell in under("folded"))
    folded = ticked or not cards or any(map(_FOLDED.fullmatch, row.cells))
    return f'"{" ".join(under("name"))}": {"folded" if folded else cards}, {"+".join(under("paid"))}'


def _entry(number: int, line: str) -> TypedSeat:
    """Cuts a line into what comes before the cards, the cards, and what follows them."""
    line = _PAID_IN_CENTS.sub(r"\1¢", re.sub(r"[^\S\t]", " ", line))
    if is_amount(alone := _amount(line)) and not _suited(line):
        return TypedSeat(number, paid=alone)
    start = _start_of_cards(line)
    name, paid = _name_and_amount(line[:start])
    folded = bool(_FOLDED.search(line, start))
    if ":" in name and _suited(line[start:]):  # what lies between the name and the cards is a mistyped card
        start = line.index(":") + 1
        name = line[:start].strip(_PADDING)
    rest = _FOLDED.sub(" ", line[start:])
    suited = _suited(rest)
    cards, rest = (tidy(rest)[: suited[-1]], tidy(rest)[suited[-1] :]) if suited else ("", rest)
    after = _amount(rest)
    if 0 < len(suited) < 6 and after and not is_amount(after):
        if len(suited) == 1 and ":" not in line[:start]:
            return TypedSeat(number, line.strip(_PADDING))  # a title with a word like "as" in it
        cards += " " + after.split()[0]  # a mistyped last card, which the error should name
    if paid and after:
        raise InputError(f"line {number}: both {quoted(paid)} and {quoted(after)} could be what {name} paid")
    return TypedSeat(number, name, cards, paid or after, folded)


def _start_of_cards(line: str) -> int:
    """A name that ends in a colon is taken whole, so that KC and Fold can play."""
    name, colon, _ = line.partition(":")
    named = (
        colon and not ROW_LABEL.search(name.split()[-1] if name.split() else "") and len(_suited(name)) < 2
    )
    for word in re.compile(r"[^\s,;|:/\"()]+").finditer(line, len(name) if named else 0):
        rest = line[word.start() :]
        first = WORD.match(tidy(rest).lstrip())
        labelled = ROW_LABEL.match(rest) and _suited(rest)
        if labelled or _FOLDED.match(rest) or (first and _suited(first[0])):
            return word.start()
    return len(line)


def _name_and_amount(head: str) -> tuple[str, str]:
    head = re.sub(r"^\s*\d[.)]\s+", "", head)  # a numbered list
    for mark in _AFTER_NAME.finditer(head):
        if is_amount(amount := _amount(head[mark.end() :])):
            return head[: mark.start()].strip(_PADDING), amount
    return head.strip(_PADDING), ""


def _amount(text: str) -> str:
    """The text without words and separators. A minus that touches the number stays, to be refused."""
    return re.sub(r"^(?:[\s,;|:/=\"(]|[-–—]\s)+", "", _ASIDE.sub(" ", text)).rstrip(_PADDING + ".")


def _suited(text: str) -> list[int]:
    """Where each card that has a suit ends, in the tidied text."""
    words = WORD.finditer(tidy(text))
    return [
        word.end() for word in words for card in cards_in_word(word[0], rank_runs=False) or () if card.suit
    ]


def _continues(seat: TypedSeat, more: TypedSeat) -> bool:
    """Adds a line to the player above, if it has no name and brings only what that player lacks."""
    brings_cards = bool(more.cards) or more.folded
    if more.name or (seat.paid and more.paid) or (brings_cards and not seat.wants_cards):
        return False
    seat.cards = f"{seat.cards}\n{more.cards}".strip()
    seat.paid, seat.folded = seat.paid or more.paid, seat.folded or more.folded
    return True


def _without_titles(entries: list[TypedSeat]) -> list[TypedSeat]:
    """Lines above the first player are a title, unless they look like a player who is missing something."""
    seats: list[TypedSeat] = []
    for entry in entries:
        ranks = [word for word in WORD.findall(entry.name) if len(word) <= 2 and cards_in_word(word)]
        if entry.cards or entry.folded:
            seats.append(entry)
        elif seats or entry.paid or len(ranks) > 4:
            raise InputError(
                f"line {entry.line}: {quoted(entry.name or entry.paid)} has no cards with suits. Give six, "
                "such as As / Kd Kc / 2c 3c 4c, or write folded; a remark starts with #"
            )
    if len(seats) > 1 and not any(seat.name for seat in seats[1:]):
        seats[0].name = ""  # with nobody else named, the line above the first cards was a title
    return seats
