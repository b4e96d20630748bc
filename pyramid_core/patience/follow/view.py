"""What one look at the table shows, in the game's terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from pyramid_core.cards import Card
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.piles import PileName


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
class TableView:
    pyramid: tuple[Glimpse | None, ...]
    """None is a place that is plainly empty."""
    piles: Mapping[PileName, tuple[Glimpse, ...]] = field(default_factory=dict)
    """The cards that show on each face-up pile, top last. A pile that is left out is plainly empty."""
    steady: bool = True
    """Nothing is hidden and the hands are done. Otherwise a move may be only half made."""
    continuous: bool = True
    """The table was watched since the last view. Otherwise anything fair may have happened."""
    is_photo: bool = False
    """It stands alone, and so it is not continuous either."""
    stock_is_gone: bool = False
    """A face-down stock is plainly not there. One that is only out of sight may be in the player's hand."""

    @property
    def is_clear(self) -> bool:
        return HIDDEN not in self.pyramid and all(HIDDEN not in pile for pile in self.piles.values())

    def top(self, name: PileName) -> Glimpse | None:
        pile = self.piles.get(name)
        return pile[-1] if pile else None

    def at(self, spot: Spot) -> Glimpse | None:
        if isinstance(spot, int):
            return self.pyramid[spot]
        name, height = spot
        pile = self.piles.get(name, ())
        return pile[height] if height < len(pile) else None

    def with_top(self, name: PileName, glimpse: Glimpse | None) -> "TableView":
        pile = (*self.piles.get(name, ())[:-1], glimpse) if glimpse else ()
        return replace(self, piles={**self.piles, name: pile})

    def with_spot(self, spot: Spot, glimpse: Glimpse | None) -> "TableView":
        if isinstance(spot, int):
            return replace(self, pyramid=(*self.pyramid[:spot], glimpse, *self.pyramid[spot + 1 :]))
        name, height = spot
        pile = self.piles.get(name, ())
        under = (*pile, *[Glimpse()] * height)[:height]
        pile = (*under, glimpse, *pile[height + 1 :]) if glimpse else pile[:height]
        return replace(self, piles={**self.piles, name: pile})

    def tops(self, names: tuple[PileName, ...]) -> Iterator[tuple[PileName, Glimpse]]:
        return ((name, top) for name in names if (top := self.top(name)))

    def uncompared(self, names: tuple[PileName, ...]) -> "TableView":
        """The same, without saying whether these piles look as they did."""
        view = self
        for name, top in self.tops(names):
            view = view.with_top(name, replace(top, changed=None))
        return view
