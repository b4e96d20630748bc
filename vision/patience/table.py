"""A patience table as it was read from one picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from pyramid_core import Card, InputError
from pyramid_core.cards import parse_card
from pyramid_core.errors import quoted
from pyramid_core.patience import UNKNOWN, Position, Rules
from pyramid_core.patience.looks import Seen
from pyramid_core.patience.piles import PileName, Unknown
from pyramid_core.phrases import listed
from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import Outline, Sighting
from vision.layout.perspective import map_frames
from vision.layout.places import Layout
from vision.layout.tabletop import map_cards

Spot: TypeAlias = int | PileName
"""A place in the pyramid, or the top of a pile."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PatienceTable:
    """What `read_patience` saw. Only that function makes these."""

    rules: Rules
    size: tuple[int, int]
    """The picture's width and height."""
    advice: tuple[str, ...] = ()
    """What would make a better picture, when anything is in doubt."""
    rules_that_fit: tuple[Rules, ...] = ()
    """Other rules that suit the picture better, if it speaks against these. The advice says why."""
    observation: str = ""
    """That reason alone. It begins the first piece of advice."""
    face_down: frozenset[int] = frozenset()
    """The places whose cards lie face down (P14). There is nothing to ask about them."""
    pile_outlines: Mapping[PileName, Outline] = field(default_factory=dict, repr=False)
    """Where each pile is, as far as the picture tells: a face-down stock and emptied piles too."""
    plane: Floats = field(default_factory=lambda: np.eye(3), repr=False)
    """The homography from the table, in card widths, to the picture."""
    _outlines: tuple[Outline, ...] = field(repr=False)
    _evidence: Mapping[Spot, CardEvidence] = field(repr=False)
    _beneath: Mapping[PileName, tuple[CardEvidence, ...]] = field(repr=False)  # each top card, bottom first
    _layout: Layout = field(repr=False)  # on the table

    @cached_property
    def _identified(self) -> list[Sighting]:
        beneath = [card for cards in self._beneath.values() for card in cards]
        return identify([*self._evidence.values(), *beneath], self.rules.packs)

    @cached_property
    def sightings(self) -> dict[Spot, Sighting]:
        """Every face-up card of the pyramid by its place, and the top of each pile by the pile's name."""
        return dict(zip(self._evidence, self._identified, strict=False))

    @cached_property
    def pyramid(self) -> tuple[Sighting | None, ...]:
        """Every place, apex first; None where it has been emptied."""
        backs = {
            place: Sighting(card=None, sure=False, rank_sure=False, outline=self.outlines[place])
            for place in self.face_down
        }
        return tuple(self.sightings.get(place, backs.get(place)) for place in range(self.rules.places))

    @cached_property
    def piles(self) -> dict[PileName, tuple[Sighting, ...]]:
        """The cards that show in each face-up pile of the rules, top last; none if it is empty."""
        rest = iter(self._identified[len(self._evidence) :])
        beneath = {name: tuple(next(rest) for _ in cards) for name, cards in self._beneath.items()}
        return {
            pile.name: (*beneath.get(pile.name, ()), self.sightings[pile.name])
            if pile.name in self.sightings
            else ()
            for pile in self.rules.piles
            if pile.shows != "none"
        }

    @property
    def waste(self) -> Sighting | None:
        """The waste's top card."""
        return self.sightings.get("waste")

    @property
    def stock_top(self) -> Sighting | None:
        """The stock's top card, under rules that lay it face up."""
        return self.sightings.get("stock")

    @property
    def outlines(self) -> tuple[Outline, ...]:
        """Where each place is in the picture, emptied ones too."""
        return self._outlines

    @cached_property
    def frames(self) -> Floats:
        """The same places, as `DetectedCard.frame` gives them. A later picture starts from these."""
        return map_frames(self.plane, self._layout.frames)

    @cached_property
    def detected_cards(self) -> list[DetectedCard]:
        """The pyramid's cards whose indices were found, apex first. Video takes the pack's size from them."""
        return map_cards(self.plane, [card for _, card in sorted(self._layout.members.items())])

    def evidence(self, spot: Spot) -> CardEvidence | None:
        """What was read there, for weighing together with other frames."""
        return self._evidence.get(spot)

    def position(self, *, stock_size: int | None = None, pass_number: int | None = None) -> Position:
        """What was read, ready for `patience.Game`, with whatever the player knows besides.

        A card whose rank is not sure is UNKNOWN, and one whose suit is in doubt has only its rank.
        """
        pyramid = [_card(seen) if seen else None for seen in self.pyramid]
        # Which pile is which may be in doubt, as the advice then says, though each card is plain to read.
        beneath = {name: tuple(map(_undoubted, cards)) for name, cards in self._beneath.items()}
        evidence = {
            at: _undoubted(seen) if isinstance(at, str) else seen for at, seen in self._evidence.items()
        }
        as_named = replace(self, _evidence=evidence, _beneath=beneath)
        piles: dict[PileName, Seen | list[Seen]] = {
            name: list(map(_card, cards)) for name, cards in as_named.piles.items()
        }
        return Position.from_table(
            pyramid, rules=self.rules, stock_size=stock_size, pass_number=pass_number, piles=piles
        )

    def corrected(self, place: Spot, card: Card | str | None, *, depth: int = 0) -> "PatienceTable":
        """The table with a person's word for one card (None: it is not there), and the rest worked out again.

        `place` is a place in the pyramid or a pile's name, and `depth` counts down from that pile's top.
        """
        names = [pile.name for pile in self.rules.piles]
        if place not in (*names, *range(self.rules.places)):
            choices = listed([f"0 to {self.rules.places - 1}", *(f'"{name}"' for name in names)], "or")
            raise InputError(f"A place is {choices}, not {quoted(place)}.")
        cards = self._pile_evidence(place)[::-1]
        if depth not in range(1 if isinstance(place, int) else len(cards) + 1):
            raise InputError(f"There is no card at depth {quoted(depth)} of {quoted(place)}.")
        outline = self.outlines[place] if isinstance(place, int) else self.pile_outlines.get(place, ())
        before = cards[depth] if depth < len(cards) else CardEvidence(outline)
        cards[depth : depth + 1] = [] if card is None else [replace(before, told=parse_card(card))]
        evidence, beneath = dict(self._evidence), dict(self._beneath)
        if cards:
            evidence[place] = cards[0]
        else:
            evidence.pop(place, None)
        if isinstance(place, str):
            beneath[place] = tuple(cards[:0:-1])
        return replace(self, _evidence=evidence, _beneath=beneath, face_down=self.face_down - {place})

    def _pile_evidence(self, spot: Spot) -> list[CardEvidence]:
        beneath = self._beneath.get(spot, ()) if isinstance(spot, str) else ()
        return [*beneath, self._evidence[spot]] if spot in self._evidence else []


def _undoubted(seen: CardEvidence) -> CardEvidence:
    return replace(seen, doubtful=False)


def _card(seen: Sighting) -> Card | Unknown:
    if seen.card is None or not seen.rank_sure:
        return UNKNOWN
    return seen.card if seen.sure else Card(seen.card.rank)
