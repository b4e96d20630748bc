"""The first stage of reading deals: tells cards from titles, labels and comments, line by line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import (
    MAX_CARDS_TEXT,
    RANK_IN_A_RUN,
    SUITED_CARD,
    WORD,
    Card,
    cards_in_word,
    clean_pack,
    tidy,
)


class Mark(Enum):
    GAP = "an emptied place"
    DASH = "an emptied place, or only a separator"
    UNKNOWN = "an unknown card"
    MORE = "any number of unknown cards"


class Typo(NamedTuple):
    text: str


Slot: TypeAlias = Card | Mark | Typo


@dataclass(slots=True)
class Line:
    """A line of cards, or the part of one that follows a label."""

    number: int
    label: str | None = None
    slots: list[Slot] = field(default_factory=list)
    text: str = ""
    """The value of a setting, or the note in brackets after a pile's label."""
    after_break: bool = False
    """A blank line or a title came before it."""
    doubtful: bool = False
    """It may be a title, such as a deal's number."""

    @property
    def size(self) -> int:
        return len(self.slots) - self.slots.count(Mark.DASH)


SETTINGS = ("rules", "pass", "last move")
_LABELS = {
    "pyramid": "pyramid|tableau|apex|row ?1",
    "row": "row ?[2-9]",
    "stock": "stock|talon|draw",
    "waste": "waste",
    "discards": "discard(?:s|ed)|removed|foundation",
    "rules": "rules",
    "pass": "pass",
    "last move": "last move",
}
_ANY_LABEL = rf"\b({'|'.join(_LABELS.values())})(?: ?piles?)?\b *(\([^()]{{0,40}}\))?"
_LABEL = re.compile(rf"{_ANY_LABEL}[\"'*]* *[:=]|^\W{{0,20}}{_ANY_LABEL}(?![^\W_])", re.IGNORECASE)
# A deal's number such as #3, or a spreadsheet's error in its place, goes without taking the line with it.
_COMMENT = re.compile(r"#\d+\b|#N/A|#[A-Z/0]+[!?]|(?:#|(?<![^\s])//).*|/\*.*?\*/")
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_HEADING = re.compile(r"^\s*\(?\d+([.):])(?!.*\1)(?=\s+\S)|^([^:]{1,80}):")
_DATE = re.compile(r"(?<![\w/.-])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4})(?![\w/.-])")
_DIGITS_OF_A_DEAL = re.compile("[0-9]{28}")  # too many for a title
_UNKNOWNS = re.compile(r"\b(\d{1,3}) ?(?:(?:unknown|hidden|face[- ]?down|cards?|left)\b ?)+", re.IGNORECASE)
_TOKEN = re.compile(rf"{WORD.pattern}|\.\.\.|(?<![^\s,;|/\"'\[])(?:--|__|\.\.|[-–—_.*])(?![^\s,;|/\"'\]])")
_MARKS = {"--": Mark.GAP, "__": Mark.GAP, "..": Mark.GAP, "xx": Mark.GAP, "x": Mark.GAP, "...": Mark.MORE}
_MARKS |= {"?": Mark.UNKNOWN, "??": Mark.UNKNOWN} | dict.fromkeys("-–—_.*", Mark.DASH)
_PILE_WORDS = {"empty": "", "none": "", "none seen": "", "unknown": "...", "face down": "..."}


def read_lines(text: str) -> list[Line]:
    sample = _COMMENT.sub("", tidy(text[:MAX_CARDS_TEXT]))
    cards = [card for word in WORD.findall(sample) for card in cards_in_word(word) or ()]
    suited = 3 * sum(card.suit is not None for card in cards) > len(cards)
    # 53 is a five and a three only among ranks written one character each.
    rank_runs = not suited and any(
        re.search("[jqk]", w) and cards_in_word(w) for w in WORD.findall(sample.lower())
    )
    lines, after_break = [], False
    for number, raw in enumerate(text.splitlines(), 1):
        found = list(_read_line(number, raw, suited, rank_runs))
        if found:
            found[0].after_break |= after_break
        lines += found
        after_break = not found
    return _without_titles(lines)


def _read_line(number: int, raw: str, suited: bool, rank_runs: bool) -> Iterator[Line]:
    if pack := clean_pack(raw):
        yield Line(number, slots=list(pack))
        return
    if len(raw) > MAX_CARDS_TEXT:
        yield Line(number, "overlong")
        return
    text = _DATE.sub(" dated ", _COMMENT.sub(" ", tidy(raw)))
    labels = list(_LABEL.finditer(text))
    ends = [label.start() for label in labels] + [len(text)]
    heading, body = _split_heading(text[: ends[0]])
    if slots := _slots(body, rank_runs):
        plain = not any(isinstance(slot, Card) and slot.suit for slot in slots)
        brief = len(slots) <= 3 or sum(isinstance(slot, Typo) for slot in slots) * 2 > len(slots)
        doubtful = not any(isinstance(slot, Card) for slot in slots) or (suited and plain and brief)
        doubtful &= not _DIGITS_OF_A_DEAL.search(body)
        yield Line(number, None, slots, after_break=heading, doubtful=doubtful)
    for label, end in zip(labels, ends[1:], strict=True):
        name = next(name for name, form in _LABELS.items() if re.fullmatch(form, label[1] or label[3], re.I))
        value, has_colon = text[label.end() : end].strip(" \t;,\"'*"), bool(label[1])
        if name in SETTINGS:
            if has_colon or len(value.split()) == 1:
                yield Line(number, name, text=value)
            continue
        if name == "stock" and suited and re.fullmatch("[0-9]{1,3}", value):
            value += " cards"  # among cards with suits, a bare number is a count
        if name in ("stock", "waste", "discards"):
            value = _PILE_WORDS.get(value.lower(), _UNKNOWNS.sub(lambda run: " ?? " * int(run[1]), value))
        slots = _slots(value, rank_runs, labelled=has_colon and name != "pyramid")
        # "Pyramid on Sunday" and "Pyramid 2" are titles.
        if slots or not value or has_colon:
            doubtful = name == "pyramid" and len(slots) == 1
            yield Line(number, name, slots, text=label[2] or label[4] or "", doubtful=doubtful)


def _split_heading(text: str) -> tuple[bool, str]:
    """Takes "3." or "Sunday's deal:" off the front of a line."""
    heading = _HEADING.match(text)
    if not heading or (heading[2] and not any(map(_is_prose, WORD.findall(heading[2])))):
        return False, text
    return True, text[heading.end() :]


def _is_prose(word: str) -> bool:
    """Whether a word is plainly neither a card nor a slip in typing one."""
    if word.lower() in _MARKS or cards_in_word(word) or _run_with_typos(word):
        return False
    return (
        len(word) > 3
        or (len(word) == 3 and not word[0].isdigit())
        or word.lower() in ("of", "no", "on", "in")
    )


def _run_with_typos(word: str) -> list[Slot] | None:
    """Cards run together, with something among them that is not one."""
    for pattern in (SUITED_CARD, RANK_IN_A_RUN):
        if len(word) > 5 and not word.isdigit() and len(pattern.sub("", word)) * 5 <= len(word):
            parts = filter(None, re.split(f"({pattern.pattern})", word, flags=pattern.flags))
            runs: list[Sequence[Slot]] = [cards_in_word(part) or [Typo(part)] for part in parts]
            return [slot for run in runs for slot in run]
    return None


def _slots(text: str, rank_runs: bool, labelled: bool = False) -> list[Slot]:
    """What a stretch of text holds; nothing, if it is prose."""
    text = _ASIDE.sub(lambda aside: " " if any(map(_is_prose, WORD.findall(aside[0]))) else aside[0], text)
    slots: list[Slot] = []
    prose = []
    for word in _TOKEN.findall(text):
        if mark := _MARKS.get(word.lower()):
            slots.append(mark)
        elif cards := cards_in_word(word, rank_runs=rank_runs or not word.isdigit()) or _run_with_typos(word):
            slots += cards
        else:
            prose += [len(slots)] * (_is_prose(word) and not word.isdigit())
            slots.append(Typo(word))
    if 2 * len(prose) >= len(slots) and not labelled:
        return []
    return _without_margins(slots, prose)


def _without_margins(slots: list[Slot], prose: list[int]) -> list[Slot]:
    """Drops a name or a number before a line's cards, and remarks or further columns after them."""
    suited = [index for index, slot in enumerate(slots) if isinstance(slot, Card) and slot.suit]
    if len(suited) > len(slots) / 2:
        first, last = suited[0], suited[-1]
        whole = (last + 1 - first) % 52 == 0
        start = first if whole or (prose and prose[0] < first) else 0
        return slots[start : last + 1 if whole or (prose and prose[-1] > last) else None]
    start = next((index for index in range(len(slots)) if index not in prose), 0)
    is_numbered = start and len(slots[start:]) % 52 == 1
    return slots[start + bool(is_numbered) :]


def _without_titles(lines: list[Line]) -> list[Line]:
    """A doubtful line is a title unless it has a place among a pyramid's rows, or in a column of cards."""
    kept: list[Line] = []
    after_title = False
    for line, following in zip(lines, [*lines[1:], Line(0)], strict=False):
        before = kept[-1] if kept else Line(0)
        width, is_apex = len(line.slots), len(line.slots) == 1 and len(following.slots) == 2
        continues = before.slots and width == len(before.slots) + 1
        in_column = width == 1 and not line.after_break and len(before.slots) == 1
        is_labelled_next = width == 1 and following.label in ("stock", "waste")
        if line.doubtful and not (is_apex or continues or in_column or is_labelled_next):
            after_title = True
            continue
        line.after_break |= after_title
        after_title = False
        kept.append(line)
    return kept
