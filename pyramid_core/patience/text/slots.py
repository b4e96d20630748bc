"""The first stage of reading deals: the cards, gaps and slips in some text, in whatever language."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import DECK, RANK_IN_A_RUN, SUITED_CARD, WORD, Card, cards_in_word, tidy


class Placeholder(Enum):
    GAP = "an emptied place"
    DASH = "an emptied place, or only a separator"
    UNKNOWN = "an unknown card"
    MORE = "any number of unknown cards"


class Typo(NamedTuple):
    text: str


Slot: TypeAlias = Card | Placeholder | Typo

_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_TOKEN = re.compile(rf"{WORD.pattern}|\.\.\.|(?<![^\s,;|/\"'\[])(?:--|__|\.\.|[-–—_.*])(?![^\s,;|/\"'\]])")
_MARKS = {
    "--": Placeholder.GAP,
    "__": Placeholder.GAP,
    "..": Placeholder.GAP,
    "xx": Placeholder.GAP,
    "x": Placeholder.GAP,
    "...": Placeholder.MORE,
}
_MARKS |= {"?": Placeholder.UNKNOWN, "??": Placeholder.UNKNOWN} | dict.fromkeys("-–—_.*", Placeholder.DASH)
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


# Each language's letters for the cards that English calls A, J, Q and K, where they differ.
_LANGUAGES = {
    "German or Danish": {"B": "J", "D": "Q", "E": "A"},
    "French": {"V": "J", "D": "Q", "R": "K"},
    "Dutch": {"B": "J", "V": "Q", "H": "K"},
    "Russian": {"Т": "A", "В": "J", "Д": "Q", "К": "K"},
}
_FOREIGN = "".join(sorted({letter for letters in _LANGUAGES.values() for letter in letters}))
_ALSO_SUITS_OR_WORDS = "DHE"
_COURT = re.compile(rf"(?<![^\W_])[JQ{_FOREIGN}](?=[cdhs]?(?![^\W_]))", re.IGNORECASE)
_KING_TUT = re.compile("king[- ]tut", re.IGNORECASE)  # a preset, not a king


class Dialect:
    def __init__(self, sample: str) -> None:
        self._sample = sample

    def in_english(self, text: str) -> str:
        """The text with English letters for the courts, and the rarer spellings tidied."""
        letters, text = self._letters, _KING_TUT.sub("king_tut", text)
        return tidy(
            _COURT.sub(lambda court: letters.get(court[0].upper(), court[0]), text) if letters else text
        )

    @cached_property
    def is_suited(self) -> bool:
        """Whether the cards have suits, so that a lone 7 is more likely a title than a card."""
        cards = [card for word in self._words for card in cards_in_word(word) or ()]
        return 3 * sum(card.suit is not None for card in cards) > len(cards)

    @cached_property
    def has_rank_runs(self) -> bool:
        """Whether 53 is a five and a three, as it is only among ranks written one character each."""
        return not self.is_suited and any(re.search("[jqk]", w) and cards_in_word(w) for w in self._words)

    @cached_property
    def _words(self) -> list[str]:
        return WORD.findall(self.in_english(self._sample).lower())

    @cached_property
    def _letters(self) -> dict[str, str]:
        """Empty for English, and also where the letters fit two languages: a lone V is a jack or a queen."""
        seen = Counter(letter.upper() for letter in _COURT.findall(self._sample))
        english = seen.pop("J", 0) + seen.pop("Q", 0)
        telling = sum(count for letter, count in seen.items() if letter not in _ALSO_SUITS_OR_WORDS)
        if telling <= english or seen.total() < 2:
            return {}
        fit = {name: sum(seen[letter] for letter in letters) for name, letters in _LANGUAGES.items()}
        best, *others = (_LANGUAGES[name] for name in fit if fit[name] == max(fit.values()))
        agreed = all(other.get(letter) == best.get(letter) for other in others for letter in seen)
        return best if agreed else {}
