"""What a pyramid accounts for in a picture: its cards, the piles about it, and whatever is left over."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyramid_core.patience import Rules
from pyramid_core.patience.piles import PileName
from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.layout.patches import Patch
from vision.layout.places import Layout, grid
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import HALF_CARD
from vision.patience.assignment import Assignment, Bearings, name_piles
from vision.patience.columns import joined_in_columns, side_by_side
from vision.patience.piles import DetectedPile, UnreadCard, piles_beside
from vision.patience.pyramid import cards_on, covered_places

# Set on rendered tables and on photos of other games.
TOUCHING = 0.4  # card widths between edges
STRAY_FACE = 0.3  # cards' worth, which casts doubt on its neighbours
COVERED = 0.75  # the share of a card's place that shows a card, where one lies
_BACK = 0.5  # the share of a face-down card's place that is back
_ILLEGIBLE = 0.85  # the chance that a mark is an index, and of the rank that it was read as
_CLEAR = 0.98  # clarity
_ALIGNED = np.radians(20)


@dataclass(frozen=True, eq=False)
class Explanation:
    top: Tabletop
    surfaces: Surfaces
    rules: Rules
    layout: Layout
    held: set[int]
    known: Mapping[PileName, Floats]
    """Where the piles were in an earlier picture."""
    is_ambiguous: bool = False
    """The pyramid could as well be the other way up, or some other card."""
    is_recognised: bool = False
    """Its apex is the card that the game is known to have there."""

    @cached_property
    def others(self) -> list[DetectedCard]:
        return [card for card in self.top.cards if card not in self.layout.members.values()]

    @cached_property
    def held_frames(self) -> Floats:
        return np.asarray(self.layout.frames[sorted(self.held)])

    @cached_property
    def _on_pyramid(self) -> list[DetectedCard]:
        return cards_on(self.held_frames, self.others)

    @cached_property
    def axes(self) -> Floats:
        """The apex's middle, and a card's width rightward and downward from there."""
        down = self.layout.frames[:, 2].mean(0)
        downs = np.array([down, down, *(card.frame[2] for card in self.top.cards)])
        cosines = downs @ down / (np.hypot(*downs.T) * np.hypot(*down))
        down = (np.sign(cosines) * (np.abs(cosines) > np.cos(_ALIGNED))) @ downs
        x, y = down / np.hypot(*down)
        return np.array([self.layout.frames[0, 0], (y, -x), (x, y)])

    @cached_property
    def face_down(self) -> frozenset[int]:
        if not self.rules.face_down:
            return frozenset()
        unread = self.held - self.layout.members.keys()
        covered = covered_places(self.rules.rows, self.held)
        frames, surfaces = self.layout.frames, self.surfaces
        return frozenset(
            p for p in unread if p in covered or surfaces.share(surfaces.rows_of_backs, frames[p]) > _BACK
        )

    @cached_property
    def unread(self) -> set[int]:
        """The places whose cards should be face up, and were not read."""
        return self.held - self.layout.members.keys() - self.face_down

    @cached_property
    def _beside(self) -> tuple[list[DetectedPile], list[Patch]]:
        cards = [card for card in self.others if card not in self._on_pyramid]
        piles, patches = piles_beside(self.top, self.surfaces, cards, self.held_frames)
        return [
            pile for pile in piles if not (pile.patch and pile.is_heap and self.touches(pile.patch.points))
        ], patches

    @cached_property
    def _indexless(self) -> list[DetectedPile]:
        """Nothing hides an index on a screen, so a card there that has none is a back."""
        if self.rules.face_up_stock or not self.top.is_screenshot:
            return []
        piles = [pile for pile in self._beside[0] if not pile.is_heap]
        # A back's design can pass for a faint index. The stock must be somewhere in a new deal.
        has_stock = len(piles) > 1 or len(self.held) == self.rules.places
        legibility = {
            pile: max((c.presence * c.glyphs.max() for c in pile.top.corners), default=0) for pile in piles
        }
        return sorted(
            (pile for pile in piles if legibility[pile] <= _ILLEGIBLE * has_stock), key=legibility.__getitem__
        )

    @cached_property
    def piles(self) -> list[DetectedPile]:
        piles = [pile for pile in self._beside[0] if self._backs or pile not in self._indexless[:1]]
        if self.rules.reserve or self.rules.columns:
            piles = [part for pile in piles for part in side_by_side(pile, self.axes)]
        return joined_in_columns(piles, self.axes) if self.rules.columns else piles

    @cached_property
    def _backs(self) -> list[Floats]:
        return self.surfaces.face_down_piles(self.held_frames)

    @cached_property
    def backs(self) -> list[Floats]:
        """The middles of the face-down piles."""
        return self._backs or [pile.top.middle for pile in self._indexless[:1]]

    @cached_property
    def assignment(self) -> Assignment:
        base = float(within(self.axes, self.layout.frames[-self.rules.rows :, 0].mean(0))[1])
        bearings = Bearings(self.axes, base, self.rules.places - len(self.held))
        assignment = name_piles(self.piles, self.backs, bearings, self.rules, self.known)
        for rule in self.rules.piles:
            if rule.shows != "none" and rule.name in assignment.middles.keys() - assignment.named.keys():
                self._fill(assignment, rule.name)
        return assignment

    def _fill(self, assignment: Assignment, name: PileName) -> None:
        """A pile is not called empty while a face that belongs to no other lies in its place."""
        frame = np.vstack([assignment.middles[name], self.axes[1:] * HALF_CARD])
        taken = [
            *self.held_frames,
            *(card.frame for pile in self.piles if not pile.patch for card in pile.cards),
        ]
        if self.surfaces.share(self.surfaces.inked_faces & ~self.surfaces.mask(taken), frame) > COVERED:
            card = self.top.look_again(frame[None])[0]
            assignment.named[name] = DetectedPile((card or UnreadCard.at(frame),))
            assignment.doubtful.add(name)

    @cached_property
    def spare_piles(self) -> list[DetectedPile]:
        """Those that the rules have no place for, leaving out whatever may not be cards at all."""
        return [
            pile
            for pile in self.assignment.left_over
            if not (pile.patch and (pile.is_heap or not pile.top.corners))
        ]

    @cached_property
    def intruders(self) -> list[DetectedCard]:
        clear = [card for card in self._on_pyramid if max(corner.clarity for corner in card.corners) > _CLEAR]
        return [card for card in clear if not any(self.layout.lies_in(place, card) for place in self.held)]

    @cached_property
    def adjoining(self) -> list[Patch]:
        """Faces that touch the pyramid, and that neither it nor a pile accounts for."""
        named = [pile.patch for pile in self.assignment.named.values() if pile.top.corners]
        return [
            p
            for p in self._beside[1]
            if p.inked_area > max(STRAY_FACE, p.area / 2) and p not in named and self.touches(p.points)
        ]

    @property
    def has_unread_faces(self) -> bool:
        return bool(self.adjoining) or any(pile.patch for pile in self.assignment.named.values())

    def touches(self, points: Floats) -> bool:
        return bool(self.surfaces.at(self._surroundings, points).any())

    @cached_property
    def _surroundings(self) -> Floats:
        return self.surfaces.mask(self.held_frames, TOUCHING)

    @cached_property
    def cards_touching(self) -> list[DetectedCard]:
        """The cards of piles that touch the pyramid."""
        cards = [card for pile in self.piles for card in pile.cards]
        return [card for card in cards if self.touches(card.frame[0] + grid(-1, 1, 1, 3) @ card.frame[1:])]
