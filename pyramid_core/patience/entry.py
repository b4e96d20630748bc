"""A game that is being put together for the solver, from pictures, text and taps."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import takewhile
from typing import TypeAlias

from pyramid_core.cards import KING, Card
from pyramid_core.patience import audit
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.piles import UNKNOWN, Pile, PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules
from pyramid_core.phrases import listed


class Gone(Enum):
    GONE = "--"

    def __str__(self) -> str:
        return "--"


GONE = Gone.GONE
Given: TypeAlias = Card | Gone | None
"""A card, a place on the table that has been emptied, or None until either is given."""


@dataclass(frozen=True)
class DealEntry:
    """It may hold a card twice, so that the mistake can be shown and mended."""

    rules: Rules
    cards: tuple[Given, ...]
    """The table as it was dealt, the stock from its top, and each waste from its top.

    Every pile has room for the whole stock, and ends at the last card that was given for it.
    """
    doubtful: frozenset[int] = frozenset()
    """The indices of the cards that a person has still to confirm."""
    pass_number: int = 1
    fresh: bool = False
    """The waste's top card has just been drawn (P6)."""

    @staticmethod
    def of(rules: Rules, cards: Iterable[Given] = (), doubtful: Iterable[int] = ()) -> "DealEntry":
        size, on_table = (
            52 * rules.packs + rules.wastes * rules.stock_size,
            52 * rules.packs - rules.stock_size,
        )
        padded = (*cards, *[None] * size)[:size]
        padded = (*padded[:on_table], *(None if card is GONE else card for card in padded[on_table:]))
        marks = frozenset(at for at in doubtful if 0 <= at < size and isinstance(padded[at], Card))
        return DealEntry(rules, padded, marks)

    @staticmethod
    def of_position(position: Position) -> "DealEntry":
        rules = position.rules
        entry = DealEntry.of(rules, (None if card is UNKNOWN else card or GONE for card in position.pyramid))
        for name, pile in position.piles.items():
            entry = entry.with_pile(name, pile.cards[::-1]) if pile.cards or pile.counted else entry
        return replace(entry, pass_number=position.pass_number, fresh=position.fresh)

    @property
    def table(self) -> tuple[Given, ...]:
        """The pyramid, and any reserve or columns."""
        return self.cards[: 52 * self.rules.packs - self.rules.stock_size]

    def slots(self, name: PileName) -> Sequence[int]:
        """Where a pile is in `cards`, from its top."""
        for index, rule in enumerate(self.rules.piles):
            if rule.name == name and rule.role == "reserve":
                return rule.dealt[::-1]
            if rule.name == name:
                start = len(self.table) + index * self.rules.stock_size
                return range(start, start + self.rules.stock_size)
        return ()

    def pile(self, name: PileName) -> list[Card | None]:
        """From its top, with None for each card that has been skipped."""
        cards = [card for at in self.slots(name) if not isinstance(card := self.cards[at], Gone)]
        if self._is_on_table(name):
            return cards
        return cards[: len(cards) - len(list(takewhile(lambda card: card is None, reversed(cards))))]

    def _is_on_table(self, name: PileName) -> bool:
        return any(rule.name == name and rule.role == "reserve" for rule in self.rules.piles)

    @property
    def in_wastes(self) -> int:
        return sum(len(self.pile(rule.name)) for rule in self.rules.piles if rule.role == "waste")

    @property
    def room(self) -> int:
        """How many more cards the stock and the wastes can hold."""
        return self.rules.stock_size - len(self.pile("stock")) - self.in_wastes

    @property
    def is_begun(self) -> bool:
        """Whether it shows that a move has been made."""
        return GONE in self.table or self.in_wastes > 0 or self.pass_number > 1

    @property
    def left_out(self) -> tuple[Card, ...]:
        """The cards that have not been given."""
        return audit.missing(self.rules, (card for card in self.cards if isinstance(card, Card)))

    def with_pile(
        self, name: PileName, cards: Sequence[Card | None], doubtful: Iterable[int] = ()
    ) -> "DealEntry":
        """With another pile, given from its top. `doubtful` counts from there too."""
        slots, given = self.slots(name), list(self.cards)
        if len(cards) > len(slots):
            raise DealError(f"that is {len(cards)} cards, and the {name} holds {len(slots)} (P2)")
        unused = len(slots) - len(cards)
        # A column is taken from its top, so it is the first of its slots that are emptied.
        filled = [*[GONE] * unused, *cards] if self._is_on_table(name) else [*cards, *[None] * unused]
        for at, card in zip(slots, filled, strict=True):
            given[at] = card
        start = unused if self._is_on_table(name) else 0
        marks = self.doubtful - set(slots) | {slots[start + at] for at in doubtful if cards[at]}
        return replace(self, cards=tuple(given), doubtful=marks)

    def doubts_in(self, name: PileName) -> list[int]:
        """Counting from the top of the stock or a waste."""
        return [depth for depth, at in enumerate(self.slots(name)) if at in self.doubtful]

    def with_stock(self, cards: Sequence[Card | None], doubtful: Iterable[int] = ()) -> "DealEntry":
        """With a list of the stock, which may leave out a face-up top card that has been given alone."""
        doubtful, top = list(doubtful), self.pile("stock") if self.rules.face_up_stock else []
        if len(top) != 1 or not top[0] or not cards or len(cards) >= self.rules.stock_size - self.in_wastes:
            return self.with_pile("stock", cards, doubtful)
        longer = self.with_pile(
            "stock", [*top, *cards], [*self.doubts_in("stock"), *(at + 1 for at in doubtful)]
        )
        if not (cards[0] and cards[0].could_be(top[0])):
            return longer
        alike = sum(isinstance(card, Card) and card.rank == top[0].rank for card in longer.cards)
        if (cards[0].suit and top[0].suit and self.rules.packs == 1) or alike > 4 * self.rules.packs:
            return self.with_pile("stock", cards, doubtful)
        return replace(longer, doubtful=longer.doubtful | {self.slots("stock")[1]})  # it may be the same card

    def keeping_stock_of(self, earlier: "DealEntry") -> "DealEntry":
        """For what a picture shows, when some of the stock had been given before it."""
        stock, doubtful = earlier.pile("stock"), earlier.doubts_in("stock")
        if len(stock) <= self.rules.face_up_stock:  # no more than an earlier picture's own card
            return self
        shown, kept = self.pile("stock"), self.with_stock(stock, doubtful)
        if shown and shown[0] and not ((first := kept.pile("stock")[0]) and first.could_be(shown[0])):
            return replace(kept, doubtful=kept.doubtful | {self.slots("stock")[0]})
        return kept

    def with_last_card(self) -> "DealEntry":
        """Fills the only gap of a new deal, as doubtful: that card may have been skipped earlier.

        A king is left out, since it may have been removed.
        """
        deck, rest = self.cards[: 52 * self.rules.packs], self.left_out
        if self.is_begun or deck.count(None) != 1 or len(rest) != 1 or rest[0].rank == KING:
            return self
        gap = deck.index(None)
        cards = (*self.cards[:gap], *rest, *self.cards[gap + 1 :])
        return replace(self, cards=cards, doubtful=self.doubtful | {gap})

    def so_far(self) -> Position:
        """What has been given, with the rest unknown. It is not checked."""
        if not self.is_begun:
            deck = [card if isinstance(card, Card) else None for card in self.cards[: 52 * self.rules.packs]]
            return Position.deal(deck, self.rules)
        return self._laid_out(is_whole=False)

    def position(self) -> Position:
        """The game, if the cards `left_out` have been removed; or DealError, to say what it lacks."""
        self.so_far().check()
        gaps = {"on the table": self.table.count(None)} | {
            f"in {audit.where(rule)}": self.pile(rule.name).count(None)
            for rule in self.rules.piles
            if rule.role != "reserve"
        }
        counts = Counter(card.rank for card in self.left_out)
        unpaired = [
            card
            for card in self.left_out
            if counts[card.rank] > counts[KING - card.rank] and card.rank != KING
        ]
        if not self.is_begun and (any(gaps.values()) or unpaired or not self.pile("stock")):
            gaps["in the stock"] = gaps.get("in the stock", 0) + self.room
        if lacking := [f"{count} {where}" for where, count in gaps.items() if count]:
            raise DealError(f"every card is needed. Still to give: {listed(lacking)}")
        if unpaired:
            ranks = listed([card.pretty for card in dict.fromkeys(Card(card.rank) for card in unpaired)])
            raise DealError(
                f"the cards that are left out do not pair up, so some are still in play: look for {ranks} "
                "in the stock, and under the top of the waste"
            )
        return replace(self._laid_out(is_whole=True), discards=self.left_out)

    def _laid_out(self, *, is_whole: bool) -> Position:
        rules = self.rules
        pyramid = tuple(None if card is GONE else card or UNKNOWN for card in self.cards[: rules.places])
        fresh = self.fresh and self.in_wastes > 0
        position = Position(
            rules,
            pyramid,
            pass_number=self.pass_number,
            fresh=fresh,
            side_piles=(Pile(),) * len(rules.side_piles),
        )
        for rule in rules.piles:
            pile = Pile(tuple(self.pile(rule.name)[::-1]), is_whole or rule.role == "reserve")
            position = position.with_pile(rule.name, pile)
        return position
