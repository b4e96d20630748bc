"""The first stage of reading deals: the cards, gaps and slips in a stretch of text."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import DECK, RANK_IN_A_RUN, SUITED_CARD, WORD, Card, cards_in_word


class Mark(Enum):
    GAP = "an emptied place"
    DASH = "an emptied place, or only a separator"
    UNKNOWN = "an unknown card"
    MORE = "any number of unknown cards"


class Typo(NamedTuple):
    text: str


Slot: TypeAlias = Card | Mark | Typo

_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_TOKEN = re.compile(rf"{WORD.pattern}|\.\.\.|(?<![^\s,;|/\"'\[])(?:--|__|\.\.|[-–—_.*])(?![^\s,;|/\"'\]])")
_MARKS = {"--": Mark.GAP, "__": Mark.GAP, "..": Mark.GAP, "xx": Mark.GAP, "x": Mark.GAP, "...": Mark.MORE}
_MARKS |= {"?": Mark.UNKNOWN, "??": Mark.UNKNOWN} | dict.fromkeys("-–—_.*", Mark.DASH)
_COMMON_SPELLINGS = {
    change(spelling): card
    for card in DECK
    for spelling in (str(card), str(card).replace("T", "10"), card.pretty, card.pretty.replace("10", "T"))
    for change in (str, str.upper, str.lower)
}


def plain_cards(text: str) -> list[Slot] | None:
    """The cards, if there is nothing else but spaces and commas. This is the fast path."""
    try:
        return [_COMMON_SPELLINGS[word] for word in text.replace(",", " ").split()]
    except KeyError:
        return None


def read_slots(text: str, rank_runs: bool, labelled: bool = False) -> list[Slot]:
    """What a stretch of text holds; nothing, if it is prose."""
    text = _ASIDE.sub(lambda aside: " " if any(map(is_prose, WORD.findall(aside[0]))) else aside[0], text)
    slots: list[Slot] = []
    prose = []
    for word in _TOKEN.findall(text):
        if mark := _MARKS.get(word.lower()):
            slots.append(mark)
        elif cards := cards_in_word(word, rank_runs=rank_runs or not word.isdigit()) or _run_with_typos(word):
            slots += cards
        else:
            prose += [len(slots)] * (is_prose(word) and not word.isdigit())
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


def is_prose(word: str) -> bool:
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
