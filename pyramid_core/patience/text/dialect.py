"""How a text spells its cards, judged from its beginning."""

import re
from collections import Counter
from functools import cached_property

from pyramid_core.cards import WORD, cards_in_word, tidy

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
