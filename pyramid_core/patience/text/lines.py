"""The second stage of reading deals: tells cards from titles, labels and comments, line by line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from pyramid_core.cards import MAX_CARDS_TEXT, WORD, Card
from pyramid_core.patience.text.order import backwards_phrase
from pyramid_core.patience.text.slots import (
    Dialect,
    Placeholder,
    Slot,
    Typo,
    is_prose,
    plain_cards,
    read_slots,
)

_LABELS = {
    "pyramid": "pyramid|tableau",
    "row": "apex|row ?[1-9]",
    "stock": "stock|talon|draw",
    "waste": "waste(?: ?[1-3](?= ?[:=(]|$))?",
    "column": "column ?[1-8]",
    "discards": "discard(?:s|ed)|removed|foundation",
    "rules": "rules",
    "pass": "pass",
    "last move": "last move",
}
# These are common in titles ("Board 12"), so they count only before a colon.
_OTHER_WORDS = {
    "pyramid": "board|table|triangle|rows|pyramide|piramide|пирамида",
    "row": "base",
    "stock": "stockpile|remaining(?: cards)?|rest|stapel|pioche",
    "deck": "deck|pack|колода",
    "reserve": "reserves?|columns",
}
_NOTE = r"\([^()]{0,80}\)|\[[^\[\]]{0,80}\](?= *:)"
_ANY_WORD = "|".join([*_LABELS.values(), *_OTHER_WORDS.values()])
_BEFORE_A_COLON = rf"(?:^\W{{0,20}})?\b({_ANY_WORD})(?: ?piles?)?\b *({_NOTE})?[\"'*]* *[:=]"
_STARTING_A_LINE = rf"^\W{{0,20}}\b({'|'.join(_LABELS.values())})(?: ?piles?)?\b *({_NOTE})?(?![^\W_])"
_LABEL = re.compile(f"{_BEFORE_A_COLON}|{_STARTING_A_LINE}", re.IGNORECASE)


class Labelled(NamedTuple):
    name: str
    """The label's usual spelling: a pile's name, "pyramid", "row", "deck", "reserve", or a setting."""
    note: str
    has_colon: bool
    value: str


def split_at_labels(text: str) -> tuple[str, list[Labelled]]:
    """What comes before a line's first label, and then each label with what follows it."""
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(text):
        in_rules = (
            labels and _name(labels[-1]) == "rules" and ";" not in text[labels[-1].end() : label.start()]
        )
        if not (in_rules and label[0].endswith("=")):  # as in "Rules: reserve=5"
            labels.append(label)
    ends = [label.start() for label in labels] + [len(text)]
    return text[: ends[0]], [
        Labelled(
            _name(label),
            label[2] or label[4] or "",
            bool(label[1]),
            text[label.end() : end].strip(" \t;,\"'*"),
        )
        for label, end in zip(labels, ends[1:], strict=True)
    ]


def _name(label: re.Match[str]) -> str:
    word = label[1] or label[3]
    forms = [*_LABELS.items(), *_OTHER_WORDS.items()]
    name = next(name for name, form in forms if re.fullmatch(form, word, re.IGNORECASE))
    if name in ("waste", "column") and word[-1].isdigit():
        return f"{name}{word[-1]}".replace("waste1", "waste")
    return name


@dataclass(slots=True)
class TypedLine:
    """A line of cards, or the part of one that follows a label."""

    number: int
    label: str | None = None
    slots: list[Slot] = field(default_factory=list)
    text: str = ""
    """The value of a setting, or the note after a pile's label."""
    heading: str = ""
    """Words and a colon before it that are no label of ours."""
    after_break: bool = False
    """A blank line or a title came before it."""
    doubtful: bool = False
    """It may be a title, such as a deal's number."""
    groups: list[int] | None = None
    """How many cards lie between its separators, if those seem to part the rows."""
    size: int = field(init=False)

    def __post_init__(self) -> None:
        self.size = len(self.slots) - self.slots.count(Placeholder.DASH)


SETTINGS = ("rules", "pass", "last move")
STRAY_NOTE, OVERLONG = "stray note", "overlong"
# A deal's number such as #3, or a spreadsheet's error in its place, goes without taking the line with it.
_COMMENT = re.compile(r"#\d+\b|#N/A|#[A-Z/0]+[!?]|(?:#|(?<![^\s])//).*|/\*.*?\*/")
_HEADING = re.compile(r"^\s*\(?\d+([.):])(?!.*\1)(?=\s+\S)|^([^:]{1,80}):")
_DATE = re.compile(r"(?<![\w/.-])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4})(?![\w/.-])")
_DIGITS_OF_A_DEAL = re.compile("[0-9]{28}")  # too many for a title
_UNKNOWNS = re.compile(r"\b(\d{1,3}) ?(?:(?:unknown|hidden|face[- ]?down|cards?|left)\b ?)+", re.IGNORECASE)
_PILE_WORDS = {"empty": "", "none": "", "none seen": "", "unknown": "...", "face down": "..."}
_ROW_SEPARATORS = (re.compile(r"[/|;\])]"), re.compile(","), re.compile(r"\t| {2,}"))
_AFTER_A_PYRAMID = ("stock", "waste", "reserve", "column1")
# A member of a JSON object such as "count": 1, whose number is no card.
_JSON_NUMBER = re.compile(rf'"(?!(?:{_ANY_WORD})")[^"]{{1,80}}" *: *-?[0-9.]+ *(?:,|(?=}})|$)', re.IGNORECASE)
_MOST_GROUPS = 14  # nine rows, and a stock in a few parts
_LONGEST_JSON_CARD = len('"queen of diamonds",')
# The lines that this program writes most often, which need no pattern.
_PRINTED_LABELS = {"Stock": "stock", "Pyramid": "pyramid", "": None}
_PRINTED_WIDTHS = [1, 2, 3, 4, 5, 6, 7]
_PRINTED_TITLE = re.compile(r"\s*(?:(?:# ?)?(?:Deal|Game) #?\d+)?\s*")
_PRINTED_RULES = re.compile(r"Rules: ([\w,=-]+)\s*")


def read_lines(texts: Iterable[str]) -> Iterator[TypedLine]:
    texts, first = iter(texts), []
    room = MAX_CARDS_TEXT
    for text in texts:
        first.append(text)
        if (room := room - len(text) - 1) <= 0:
            break
    dialect = Dialect(_COMMENT.sub("", "\n".join(first)[:MAX_CARDS_TEXT]))
    return _without_titles(_lines(_with_lists_joined(enumerate(chain(first, texts), 1)), dialect))


def _with_lists_joined(texts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Puts a list of cards that JSON spreads over many lines on one, so that a row is a line again."""
    start, joined = 0, ""
    for number, text in texts:
        item = text.strip()
        if joined and len(item) <= _LONGEST_JSON_CARD and "[" not in item and len(joined) < MAX_CARDS_TEXT:
            joined += f" {item}"
            if "]" in item:
                yield start, joined
                joined = ""
            continue
        if joined:
            yield start, joined
        start, joined = number, item if item.endswith("[") else ""
        if not joined:
            yield number, text
    if joined:
        yield start, joined


def _with_pyramids_read(texts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str | TypedLine]]:
    """Takes seven printed rows as one line, when a stock follows. A large file is read faster so."""
    held: list[tuple[int, str]] = []
    may_begin = True  # nothing has been said that the rows could belong to
    for number, text in texts:
        if may_begin and len(held) < len(_PRINTED_WIDTHS) and len(text.split()) == len(held) + 1:
            held.append((number, text))
            continue
        is_stock = text.startswith("Stock:")
        cards = is_stock and len(held) == len(_PRINTED_WIDTHS) and plain_cards(" ".join(t for _, t in held))
        yield from (
            [(held[0][0], TypedLine(held[0][0], "pyramid", cards, groups=_PRINTED_WIDTHS))] if cards else held
        )
        yield number, text
        is_title = may_begin and not held and _PRINTED_TITLE.fullmatch(text)
        held, may_begin = [], bool(cards or is_title or _PRINTED_RULES.fullmatch(text))
    yield from held


def _lines(texts: Iterable[tuple[int, str]], dialect: Dialect) -> Iterator[TypedLine]:
    after_break, heading = False, ""
    for number, raw in _with_pyramids_read(texts):
        if isinstance(raw, TypedLine):
            raw.after_break, after_break = after_break, False
            yield raw
            continue
        found = _read_common_line(number, raw)
        if found is None:
            found = _read_line(number, raw, dialect)
        if found and found[0].label != STRAY_NOTE:
            found[0].after_break |= after_break
            found[0].heading = found[0].heading or heading
            after_break, heading = False, ""
        else:
            after_break = True
            if (title := _COMMENT.sub("", raw).strip(" \t[")).endswith(":"):
                heading = title[:-1]
        yield from found


def _read_common_line(number: int, raw: str) -> list[TypedLine] | None:
    if len(raw) > MAX_CARDS_TEXT:
        return [TypedLine(number, OVERLONG)]
    label, _, body = raw.rpartition(":")
    if label in _PRINTED_LABELS and (cards := plain_cards(body)):
        return [TypedLine(number, _PRINTED_LABELS[label], cards, groups=_groups(body, len(cards), False))]
    if rules := _PRINTED_RULES.fullmatch(raw):
        return [TypedLine(number, "rules", text=rules[1])]
    return [] if _PRINTED_TITLE.fullmatch(raw) else None


def _read_line(number: int, raw: str, dialect: Dialect) -> list[TypedLine]:
    text = _DATE.sub(" dated ", _COMMENT.sub(" ", dialect.in_english(_JSON_NUMBER.sub(" ", raw))))
    start, labelled = split_at_labels(text)
    found = [_unlabelled(number, start, dialect), *(_labelled(number, each, dialect) for each in labelled)]
    lines = [line for line in found if line]
    # Words about the order are never passed over, wherever they stand.
    for line in lines:
        raw = raw.replace(line.text, "", 1)
    if phrase := backwards_phrase(raw):
        if len(lines) == 1 and lines[0].label not in (None, *SETTINGS):
            lines[0].text += f" {phrase}"
        else:
            lines.append(TypedLine(number, STRAY_NOTE, text=raw.strip(" \t#/") if not lines else phrase))
    return lines


def _unlabelled(number: int, text: str, dialect: Dialect) -> TypedLine | None:
    heading = _HEADING.match(text)
    if heading and heading[2] and not any(map(is_prose, WORD.findall(heading[2]))):
        heading = None
    body = text[heading.end() :] if heading else text
    slots = read_slots(body, dialect.has_rank_runs)
    if not slots:
        return None
    words = heading[2] or "" if heading else ""
    if re.search(r"\brow\b", words, re.IGNORECASE):
        return TypedLine(number, "row", slots)
    plain = not any(isinstance(slot, Card) and slot.suit for slot in slots)
    brief = len(slots) <= 3 or sum(isinstance(slot, Typo) for slot in slots) * 2 > len(slots)
    doubtful = not any(isinstance(slot, Card) for slot in slots) or (dialect.is_suited and plain and brief)
    doubtful &= not _DIGITS_OF_A_DEAL.search(body)
    groups = _groups(body, len(slots), dialect.has_rank_runs)
    return TypedLine(
        number, None, slots, heading=words, after_break=bool(heading), doubtful=doubtful, groups=groups
    )


def _labelled(number: int, labelled: Labelled, dialect: Dialect) -> TypedLine | None:
    name, note, has_colon, value = labelled
    if name in SETTINGS:
        return TypedLine(number, name, text=value) if has_colon or len(value.split()) == 1 else None
    if name not in ("pyramid", "row"):
        if not has_colon and ":" in value:  # "Stock, top last: ..."
            note, _, value = f"{note} {value}".strip().partition(":")
            has_colon, value = True, value.strip()
        if name == "stock" and dialect.is_suited and re.fullmatch("[0-9]{1,3}", value):
            value += " cards"  # among cards with suits, a bare number is a count
        value = _PILE_WORDS.get(value.lower(), _UNKNOWNS.sub(lambda run: " ?? " * int(run[1]), value))
    slots = read_slots(value, dialect.has_rank_runs, labelled=has_colon and name not in ("pyramid", "deck"))
    if value and not slots and (not has_colon or (name == "deck" and WORD.search(value))):
        return None  # "Pyramid on Sunday" and "Deck: Bicycle" are titles
    doubtful = name == "pyramid" and len(slots) == 1  # and so is "Pyramid 2"
    return TypedLine(
        number, name, slots, note, doubtful=doubtful, groups=_groups(value, len(slots), dialect.has_rank_runs)
    )


def _groups(text: str, size: int, rank_runs: bool) -> list[int] | None:
    for separator in _ROW_SEPARATORS if size > 9 else ():
        if 1 < len(parts := separator.split(text)) <= _MOST_GROUPS:
            widths = [width for part in parts if (width := len(read_slots(part, rank_runs)))]
            if sum(widths) == size and len(set(widths)) > min(len(widths) - 1, 2):
                return widths
    return None


def _without_titles(lines: Iterable[TypedLine]) -> Iterator[TypedLine]:
    """A doubtful line is a title unless it has a place among a pyramid's rows, or in a column of cards."""
    before, after_title = TypedLine(0), False
    for line, following in pairwise(chain(lines, [TypedLine(0)])):
        if line.doubtful:
            width, is_apex = len(line.slots), len(line.slots) == 1 and len(following.slots) == 2
            continues = (
                before.slots
                and abs(width - len(before.slots)) == 1
                and (width > len(before.slots) or not line.after_break)
            )
            in_column = width == 1 and not line.after_break and len(before.slots) == 1
            is_labelled_next = width == 1 and following.label in _AFTER_A_PYRAMID and not line.heading
            if not (is_apex or continues or in_column or is_labelled_next):
                after_title = True
                continue
        line.after_break |= after_title
        before, after_title = line, False
        yield line
