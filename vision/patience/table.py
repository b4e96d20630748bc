"""A patience table as it was read from one picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from pyramid_core import Card, InputError
from pyramid_core.cards import parse_card
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.move import place_name
from vision.arrays import Floats
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import Outline, Sighting, outline_of
from vision.layout.places import Layout

Spot: TypeAlias = int | Literal["waste", "stock"]


class UnreadCardError(InputError):
    """A position was asked for while a card in it is still unread."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PatienceTable:
    """What `read_patience` saw. Only that function makes these."""

    rules: Rules
    size: tuple[int, int]
    """The picture's width and height."""
    advice: tuple[str, ...] = ()
    """What would make a better picture, when anything is in doubt."""
    _evidence: dict[Spot, CardEvidence] = field(repr=False)
    _layout: Layout = field(repr=False)
    _piles: dict[Spot, Floats] = field(repr=False)  # the middles of the stock and waste, where last seen

    @cached_property
    def _sightings(self) -> dict[Spot, Sighting]:
        return dict(
            zip(self._evidence, identify(list(self._evidence.values()), self.rules.packs), strict=True)
        )

    @property
    def pyramid(self) -> tuple[Sighting | None, ...]:
        """Every place, apex first; None where it has been emptied."""
        return tuple(map(self._sightings.get, range(self.rules.places)))

    @property
    def waste(self) -> Sighting | None:
        """The waste's top card."""
        return self._sightings.get("waste")

    @property
    def stock_top(self) -> Sighting | None:
        """The stock's top card, under rules that lay it face up."""
        return self._sightings.get("stock")

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        """Where each place is in the picture, emptied ones too."""
        return tuple(map(outline_of, self._layout.frames))

    def position(self, *, stock_size: int | None = None, pass_number: int | None = None) -> Position:
        """What was read, ready for `patience.Game`, with whatever the player knows besides."""
        cards = {spot: seen.card for spot, seen in self._sightings.items()}
        if unread := [spot for spot, card in cards.items() if card is None]:
            names = ", ".join(f"the {spot}" if isinstance(spot, str) else place_name(spot) for spot in unread)
            raise UnreadCardError(" ".join([f"Could not read the card at {names}.", *self.advice]))
        return Position.from_table(
            map(cards.get, range(self.rules.places)),
            waste=cards.get("waste"),
            stock_top=cards.get("stock"),
            rules=self.rules,
            stock_size=stock_size,
            pass_number=pass_number,
        )

    def corrected(self, place: Spot, card: Card | str | None) -> "PatienceTable":
        """The table with a person's word for one place (None: it is empty), and the rest worked out again."""
        if place not in ("waste", "stock", *range(self.rules.places)):
            raise InputError(f'A place is 0 to {self.rules.places - 1}, "waste" or "stock", not {place!r}.')
        evidence = dict(self._evidence)
        if card is None:
            evidence.pop(place, None)
        else:
            unseen = CardEvidence(self.outlines[place] if isinstance(place, int) else ())
            evidence[place] = replace(evidence.get(place, unseen), told=parse_card(card))
        return replace(self, _evidence=evidence)
