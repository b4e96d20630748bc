"""Lays out books that were typed as a list, such as "Ann +25" or "Bo in 20 out 10", as a table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pyramid_core.poker.amounts import is_signed_amount, sign_and_size
from pyramid_core.poker.currencies import is_currency
from pyramid_core.poker.text.sheets import Line, Sheet, Vocabulary, has_figures, known

_WINS, _LOSSES = ("+", "won", "wins", "up", "gets"), (*"-−–—", "lost", "loses", "down", "owes", "pays")
_SIGNS = dict.fromkeys(_WINS, "+") | dict.fromkeys(_LOSSES, "-")
_LABELS = {"buy-in": "Buy-in", "cash-out": "Cash-out", "net": "Net"}
_TWO_WORD_LABEL = re.compile(r"\b(buy|bought|cash|cashed|total) (?=in\b|out\b)", re.IGNORECASE)
_PLAINER = {
    r"^\s*(\d+[.)]|[-*•])\s+": "",  # a numbered or bulleted list
    r"([-+−–][^\s(]*\d\S*)\s+(?:\([^\d()]*\)|[^\w$€£¥₹]+)\s*$": r"\1",  # a remark after a signed amount
    r"(?<=\d)[.!]+\s*$": "",
    r"^\s*([-+−–]\S*\d)\s+([^\W\d]\D*)$": r"\2 \1",  # +10 Ann
    r"\b(is|was|broke) (?=(up|down|even)\b)": "",
    r"(?<=\d)[\xa0\u202f](?=\d{3}\b)": "'",
    r",\s|(?<!\d),|[=;|\"]|->|→|\s/\s": " ",
    r"(?<=\d) \+ (?=\d)": "+",
    r":": ": ",
}
_DEBTS = re.compile(r"\b(owe[sd]?|owing|debts?|due)\b", re.IGNORECASE)
_ONLY_A_TITLE = re.compile(r"((poker|pyramid|home|game|night|\w+day)\b\W*)+", re.IGNORECASE)
SPEAKS_OF_MONEY = re.compile(
    r"\b(won|(?i:wins|los[st]|loses|owe[sd]?|owing|pays?|paid|gets|receive[sd]?|sends|collects|plus|minus))\b"
    r"|(?<!\w)[-+−$€£]\d"
)
"""Won is a name too, so it counts only in small letters."""


class _Entry(NamedTuple):
    number: int
    name: str
    bare: list[str]
    """Amounts that do not say what they are."""
    labelled: dict[str, str]
    """The others, by heading."""


def as_sheet(lines: Sequence[tuple[int, str]], vocabulary: Vocabulary) -> Sheet:
    """A line that is not a name and amounts stays whole, in the first column."""
    entries = [
        _entry(number, part, vocabulary) for number, line in lines for part in _people_on(line, vocabulary)
    ]
    players = [each for each in entries if each.bare or each.labelled]
    above = next((each for each in reversed(entries) if players and each.number < players[0].number), None)
    title = above.name if above and not _ONLY_A_TITLE.fullmatch(above.name) else ""
    # A sign says that an amount is a net, unless the line above may give all the amounts another meaning.
    singles = [each for each in players if len(each.bare) == 1]
    signed = [each for each in singles if _is_signed(each.bare[0]) or each.bare[0] in ("0", "even")]
    if any(len(each.bare) > 1 for each in players) or (signed == singles and not _DEBTS.search(title)):
        for each in signed:
            each.labelled["Net"] = each.bare.pop()
    width = max((len(each.bare) for each in players), default=0)
    headings, heading_line = [""] * width, 0
    if above and title and width and not has_figures(title):
        entries.remove(above)
        headings, heading_line = _headings(title, width), above.number
    labels = [label for label in _LABELS.values() if any(label in each.labelled for each in players)]
    currency = _currency_after_names(players)
    rows = [
        Line(
            number, [name, *bare, *[""] * (width - len(bare)), *(labelled.get(label, "") for label in labels)]
        )
        for number, name, bare, labelled in entries
    ]
    if currency:
        rows = [Line(n, [cells[0].removesuffix(f" {currency}"), *cells[1:], currency]) for n, cells in rows]
    return Sheet(["Name", *headings, *labels, *["Currency"] * bool(currency)], rows, heading_line)


def _headings(line: str, width: int) -> list[str]:
    """Words that do not pair off with the columns head them all, and so are asked about."""
    for words in (re.split(r"\s{2,}|\s*[,;|\t]\s*", line), _TWO_WORD_LABEL.sub(r"\1-", line).split()):
        if len(words) == width + 1 or len(words) == width > 1:
            return words[-width:]
    return [line if width == 1 else f"{line}…"] * width


def _currency_after_names(players: Sequence[_Entry]) -> str:
    """As in "Ann CHF 20". Unless every line has it, it is part of a name, like the R of "Mike R"."""
    lasts = {each.name.partition(" ")[2].rpartition(" ")[2] for each in players}
    last = lasts.pop() if len(lasts) == 1 else ""
    return last if len(last) > 1 and (last.isupper() or len(last) < 4) and is_currency(last) else ""


def _is_signed(amount: str) -> bool:
    return sign_and_size(amount)[0] < 0 or bool(re.match(r"\D*\+", amount))


def _people_on(line: str, vocabulary: Vocabulary) -> list[str]:
    """A message may have everyone on one line: Ann +5, Bo -5."""
    parts = re.split(r"[,;] +(?=[^\W\d])", line)
    people = (_entry(0, part, vocabulary) for part in parts)
    is_list = len(parts) > 1 and all(
        each.name and (each.bare or each.labelled) and not known(each.name, vocabulary) for each in people
    )
    return parts if is_list else [line]


def _entry(number: int, line: str, vocabulary: Vocabulary) -> _Entry:
    """Takes amounts off the end of a line, each with any word before it that says what it is."""
    whole = _Entry(number, line.strip(), [], {})
    if not has_figures(line) and not line.strip().lower().endswith(" even"):
        return whole
    for pattern, plainer in _PLAINER.items():
        line = re.sub(pattern, plainer, line)
    words = _TWO_WORD_LABEL.sub(r"\1-", line).split()
    bare: list[str] = []
    labelled: dict[str, str] = {}
    while size := _words_of_last_amount(words):
        words, amount = words[:-size], " ".join(words[-size:])
        word = words[-1].lower() if len(words) > 1 else ""
        label = _LABELS.get((known(word, vocabulary) or ("",))[0])
        if word in _SIGNS and not _is_signed(amount) and (word.isalpha() or not (bare or labelled)):
            words, amount, label = words[:-1], _SIGNS[word] + amount, "Net"
        elif label and word not in _SIGNS:
            words = words[:-1]
        elif word.isalpha() and _SIGNS.get(word) == amount[0] and words[-1] != "Won":  # lost -5
            words, label = words[:-1], "Net"
        if not label:
            bare.insert(0, amount)
        else:
            labelled[label] = f"{amount}+{labelled[label]}" if label in labelled else amount
    if len(bare) == 2 and not _is_signed(bare[0]) and _is_signed(bare[1]):  # Player 1 +20
        words.append(bare.pop(0))
    if len(bare) == 1 and list(labelled) == ["Net"]:  # Player 1 won 20
        words.append(bare.pop())
    name = " ".join(words).strip(" :,-–—")
    is_understood = bool(bare) != bool(labelled) and not SPEAKS_OF_MONEY.search(name)
    return _Entry(number, name, bare, labelled) if is_understood else whole


def _words_of_last_amount(words: Sequence[str]) -> int:
    """Two if a currency stands apart from its number, and none if the words do not end in an amount."""
    if not words or words[-1].endswith(":"):
        return 0
    if len(words) > 2 and sum(any(map(str.isdigit, word)) for word in words[-2:]) == 1:
        may_be_name = any(map(str.isalpha, words[-2])) and not any(map(str.isdigit, words[-2]))
        if not may_be_name and not {*words[-2:]} & _SIGNS.keys() and is_signed_amount(" ".join(words[-2:])):
            return 2
    return int(is_signed_amount(words[-1]))
