"""Playing cards, and the ways that people write them."""

import operator
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, SupportsIndex, TypeAlias

from pyramid_core.errors import InputError, quoted

RANKS = "A23456789TJQK"
KING = 13
SUITS = "cdhs"
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
RANK_NAMES = (
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
)
MAX_CARDS_TEXT = 10_000


class CardError(InputError):
    """Text that does not name a card."""


class Card(NamedTuple):
    """A rank from 1 (ace) to 13 (king), and a suit from "cdhs", or None where only the rank is known."""

    rank: int
    suit: str | None = None

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + (self.suit or "")

    def __repr__(self) -> str:
        return f"<Card {self}>" if is_card(self) else f"Card({self.rank!r}, {self.suit!r})"

    def __int__(self) -> int:
        """The card's code, from 0 (A♣) to 51 (K♠): four times its rank less one, plus its suit in "cdhs"."""
        if self.suit is None:
            raise CardError(f"{self} has no suit, so it has no code")
        return 4 * (self.rank - 1) + SUITS.index(self.suit)

    @property
    def pretty(self) -> str:
        """The card as it is printed on its corner: 10♥."""
        return RANKS[self.rank - 1].replace("T", "10") + SUIT_SYMBOLS.get(self.suit or "", "")

    def could_be(self, other: "Card") -> bool:
        """Whether the two agree as far as both are known."""
        return self.rank == other.rank and (self.suit == other.suit or not self.suit or not other.suit)


CardLike: TypeAlias = Card | str | SupportsIndex
CardsLike: TypeAlias = str | Iterable[CardLike]

DECK = tuple(Card(rank, suit) for rank in range(1, 14) for suit in SUITS)

_CLEAN = {str(card): card for card in DECK}
_SORTED_TEXTS = {2: sorted([*_CLEAN] * 2)}
_RANK_OF = {"0": 10} | {text: rank for rank in range(1, 14) for text in (str(rank), RANKS[rank - 1].lower())}
# A file saved in an encoding without the suit symbols has a question mark for each.
_SUIT_OF = dict(zip("cdhs♣♦♥♠♧♢♡♤", SUITS * 3, strict=True)) | {"?": None}
_SPELLINGS = {text: Card(rank) for text, rank in _RANK_OF.items()} | {
    spelling: Card(rank, suit)
    for text, rank in _RANK_OF.items()
    for mark, suit in _SUIT_OF.items()
    for spelling in ((text + mark, mark + text) if suit else (text + mark,))
}

_RANK = "(?:1[0-3]|[0-9atjqk])"
_SUIT = f"[{''.join(_SUIT_OF)}]"
SUITED_CARD = re.compile(_RANK + _SUIT, re.IGNORECASE | re.ASCII)
_SUIT_FIRST = re.compile(_SUIT.replace("?", "") + _RANK, re.IGNORECASE | re.ASCII)
RANK_IN_A_RUN = re.compile("10|[0-9atjqk]", re.IGNORECASE | re.ASCII)
WORD = re.compile(r"(?:[^\W_]|[♠-♧?])+")

# Each suit's symbol as a spreadsheet garbles it, taking UTF-8 for Windows-1252.
_GARBLED = {symbol.encode().decode("cp1252"): symbol for symbol in SUIT_SYMBOLS.values()}
_GLYPHS = {
    0x1F0A0 + 16 * row + rank + (rank > 11): f" {Card(rank, suit)} "  # Unicode has a knight after the jack
    for row, suit in enumerate("shdc")
    for rank in range(1, 14)
}
_INVISIBLE = dict.fromkeys([0xFE0E, 0xFE0F, 0xFEFF, 0x2060, 0xAD, *range(0x200B, 0x2010)])
_RANK_NAME = re.compile(rf"\b({'|'.join(RANK_NAMES)})\b", re.IGNORECASE | re.ASCII)
_SUIT_APART = re.compile(
    rf"(?<![^\W_]|[♠-♧])({_RANK}) ?(?:(?:of )?(club|diamond|heart|spade)s?\b|(?<= )([cdhs♠-♧])(?![^\W_]))",
    re.IGNORECASE | re.ASCII,
)


def is_card(card: object) -> bool:
    """False for a Card that no pack holds, such as Card(14, "x")."""
    if not isinstance(card, Card):
        return False
    return type(card.rank) is int and 1 <= card.rank <= KING and card.suit in (*SUITS, None)


def clean_pack(text: str, packs: int = 1) -> tuple[Card, ...] | None:
    """The cards, if the text is just whole packs written as `str` writes them. This is the fast path."""
    words = text.split(None, 52 * packs)
    if len(words) != 52 * packs:
        return None
    if not (_CLEAN.keys() == set(words) if packs == 1 else sorted(words) == _SORTED_TEXTS[packs]):
        return None
    return operator.itemgetter(*words)(_CLEAN)  # type: ignore[no-any-return]


def tidy(text: str) -> str:
    """Brings the rarer spellings down to a rank and a suit: "ten of hearts", "10 ♥️", "🂺"."""
    if not text.isascii():
        for garbled, symbol in _GARBLED.items():
            text = text.replace(garbled, symbol)
        text = unicodedata.normalize("NFKC", text.translate(_GLYPHS | _INVISIBLE))
    text = _RANK_NAME.sub(lambda name: RANKS[RANK_NAMES.index(name[1].lower())], text)
    return _SUIT_APART.sub(lambda card: card[1] + (card[2] or card[3])[0], text)


def cards_in_word(word: str, *, rank_runs: bool = True) -> list[Card] | None:
    """The card that a word spells, or the cards run together in it; None if it is anything else."""
    if card := _SPELLINGS.get(word.lower()):
        return [card]
    for pattern in (SUITED_CARD, _SUIT_FIRST, *[RANK_IN_A_RUN] * rank_runs):
        parts = pattern.findall(word)
        if parts and "".join(parts) == word:
            return [_SPELLINGS[part.lower()] for part in parts]
    return None


def parse_card(card: CardLike) -> Card:
    """One card, from an object, from text or from its code."""
    if isinstance(card, str):
        if len(card) < 40 and (found := _CLEAN.get(card) or _SPELLINGS.get(tidy(card).strip().lower())):
            return found
    elif isinstance(card, Card):
        if is_card(card):
            return card
    elif not isinstance(card, bool) and (code := _whole_number(card)) is not None:
        if 0 <= code < len(DECK):
            return DECK[code]
        raise CardError(f"{code} is not a card: the codes run from 0 to {len(DECK) - 1}")
    raise CardError(f"{quoted(card)} is not a card")


def _whole_number(value: SupportsIndex) -> int | None:
    try:
        return operator.index(value)
    except TypeError:
        return None


def parse_cards(cards: CardsLike) -> tuple[Card, ...]:
    """Any number of cards, from objects or from text with any separator or none."""
    if isinstance(cards, Card):
        return (parse_card(cards),)
    if not isinstance(cards, Iterable) or isinstance(cards, bytes):
        raise CardError(f"{quoted(cards)} is not a list of cards")
    if not isinstance(cards, str):
        return tuple(map(parse_card, islice(cards, MAX_CARDS_TEXT)))
    if len(cards) > MAX_CARDS_TEXT:
        raise CardError(f"that is too long for a list of cards: the limit is {MAX_CARDS_TEXT:,} characters")
    try:
        return tuple([_CLEAN[word] for word in cards.split()])
    except KeyError:
        return tuple(card for word in WORD.findall(tidy(cards)) for card in _parse_word(word))


def _parse_word(word: str) -> list[Card]:
    # Digits alone are not split: 14 is a slip of the finger sooner than an ace and a four.
    cards = cards_in_word(word, rank_runs=not word.isdigit())
    if cards is None:
        strays = [stray for stray in SUITED_CARD.split(word) if stray]
        raise CardError(f"{quoted(strays[0] if len(word) > 4 else word)} is not a card")
    return cards
