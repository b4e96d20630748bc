"""A deal that is being put together from pictures, text and taps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyramid_core.cards import Card
from pyramid_core.patience import audit
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules


@dataclass(frozen=True)
class PartialDeck:
    """It may hold a card twice, so that the mistake can be shown and mended."""

    rules: Rules
    cards: tuple[Card | None, ...]
    """In the order dealt, with None for each that has not been given."""
    doubtful: frozenset[int] = frozenset()
    """The indices of the cards that a person has still to confirm."""

    @staticmethod
    def of(rules: Rules, cards: Iterable[Card | None] = (), doubtful: Iterable[int] = ()) -> "PartialDeck":
        size = 52 * rules.packs
        padded = (*cards, *[None] * size)[:size]
        return PartialDeck(rules, padded, frozenset(at for at in doubtful if 0 <= at < size and padded[at]))

    @property
    def stock_start(self) -> int:
        return len(self.cards) - self.rules.stock_size

    @property
    def stock(self) -> tuple[Card | None, ...]:
        return self.cards[self.stock_start :]

    def with_table(self, other: "PartialDeck") -> "PartialDeck":
        """With the other's pyramid, reserve and columns, and this one's stock."""
        start = self.stock_start
        return other.with_stock(self.stock, [at - start for at in self.doubtful if at >= start])

    def with_stock(self, cards: Sequence[Card | None], doubtful: Iterable[int] = ()) -> "PartialDeck":
        """With another stock, given from its top. `doubtful` counts from there too."""
        if len(cards) > self.rules.stock_size:
            raise DealError(f"that is {len(cards)} cards, and the stock holds {self.rules.stock_size} (P2)")
        start = self.stock_start
        marks = [*(at for at in self.doubtful if at < start), *(start + at for at in doubtful)]
        return PartialDeck.of(self.rules, (*self.cards[:start], *cards), marks)

    def with_last_card(self) -> "PartialDeck":
        """Fills a single gap with the card that is left, as doubtful: it may have been skipped earlier."""
        rest = audit.missing(self.rules, self.cards)
        if self.cards.count(None) != 1 or len(rest) != 1:
            return self
        gap = self.cards.index(None)
        cards = (*self.cards[:gap], *rest, *self.cards[gap + 1 :])
        return replace(self, cards=cards, doubtful=self.doubtful | {gap})

    def position(self) -> Position:
        """The deal, or DealError if the cards cannot all be right."""
        return Position.deal(self.cards, self.rules).check()
