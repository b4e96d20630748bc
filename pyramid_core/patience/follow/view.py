"""What one look at the table shows, in the game's terms."""

from dataclasses import dataclass

from pyramid_core.cards import Card
from pyramid_core.patience.move import Place


@dataclass(frozen=True, slots=True)
class Glimpse:
    """A spot that is not plainly empty."""

    cards: tuple[Card, ...] = ()
    """What the card could be, likeliest first; none if it could not be read."""
    sure: bool = False
    rank_sure: bool = False
    changed: bool | None = None
    """Whether it looks different from the last time it was seen; None if the two cannot be compared."""
    remembered: bool = False
    """It looks as it did, so it was not read again: this is no new evidence."""
    hidden: bool = False
    """A hand is in the way, so there may or may not be a card."""

    @property
    def rank(self) -> int | None:
        return self.cards[0].rank if self.cards else None

    @property
    def ranks(self) -> tuple[int, ...]:
        """The ranks worth considering, likeliest first."""
        return tuple(dict.fromkeys(card.rank for card in self.cards))[: 1 if self.rank_sure else 3]


HIDDEN = Glimpse(hidden=True)


@dataclass(frozen=True, slots=True)
class View:
    """Every spot on the table; None is one that is plainly empty."""

    pyramid: tuple[Glimpse | None, ...]
    waste: Glimpse | None = None
    stock_top: Glimpse | None = None
    steady: bool = True
    """Nothing is hidden and the hands are done. Otherwise a move may be only half made."""
    continuous: bool = True
    """The table was watched since the last view. Between two photos, far more may have happened."""

    @property
    def is_clear(self) -> bool:
        return HIDDEN not in (*self.pyramid, self.waste, self.stock_top)

    def at(self, place: Place) -> Glimpse | None:
        if isinstance(place, int):
            return self.pyramid[place]
        return self.stock_top if place == "stock" else self.waste
