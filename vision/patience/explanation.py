"""What a pyramid accounts for in a picture, and what speaks against it: enough to refuse it, or only
to doubt some places.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pyramid_core.patience import Rules
from pyramid_core.patience.piles import PileName
from vision.arrays import Bools, Floats
from vision.detect.cards import DetectedCard, within
from vision.layout.lattice import Cell, around, triangle
from vision.layout.places import Layout, grid
from vision.layout.surfaces import Patch, Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import HALF_CARD
from vision.patience.assignment import Assignment, Bearings, name_piles
from vision.patience.occupancy import hides_the_table, table_colours
from vision.patience.piles import (
    DetectedPile,
    UnreadCard,
    joined_in_columns,
    legibility,
    piles_beside,
    side_by_side,
)
from vision.patience.pyramid import bare_places, cards_on, covered_places

# Set on rendered tables and on photos of other games.
TOUCHING = 0.4  # card widths between edges
STRAY_FACE = 0.3  # cards' worth, which casts doubt on its neighbours
_PLAIN_FACE = 0.8  # and which does so however much pale table adjoins it
COVERED = 0.75  # the share of a card's place that shows a card, where one lies
_BACK = 0.5  # the share of a face-down card's place that is back
_ILLEGIBLE = 0.85  # the chance that a mark is an index, and of the rank that it was read as
_CLEAR = 0.98  # clarity
_ALIGNED = np.radians(20)

# Set on rendered tables and on photos of other games. Each card that was read in its place excuses so much:
_UNREAD_EACH = 0.67
_BARE_EACH = 1 / 6  # places where no card shows though one must: a hand may be over them
_INTRUDERS_EACH = 1 / 5  # clear cards that lie on the pyramid, but in none of its places
_SPARE_PILES_EACH = 1 / 5  # besides the discards
_ADJOINING_EACH = 0.2  # cards' worth of faces that touch the pyramid and are no part of it

_ACROSS = 1.45, 3.7  # half widths from one card of a row to the next
_WIDEST_ON_SCREEN = 4.4
_IN_STEP, _RUNNING_ON = 0.25, 3  # rows and columns off a cell; and such cards: a waste and a stock may be two
_STRAY_PAPER = 0.45  # cards' worth
_MARK, _SOLID = 0.75, 0.9  # presence
_NEAR = 1.6  # half widths and half heights from a place's middle, within which a stray face casts doubt on it
_JUST_ABOVE = 2.6, -0.5  # half widths and half heights from the apex
_FAR_ASIDE = -3, 3  # steps along a row: an app's title bar reaches so far, and a card does not
_FEW = 5  # cards: so few fall into a pyramid's places by chance
_ROWS_OF_BACKS = 3  # cards: no other game lays so many face down in a pyramid's places
_STRAY_BACKS, _HEAP_OF_BACKS = 0.6, 3.5  # cards' worth: more than a poor fit leaves, and than discards cover
_HEAP_OF_FACES = 1.8  # cards' worth: more than goes unread in the discards
_MOSTLY_UNREAD = 0.3  # the share of a pyramid's cards, beyond which the rest may be in the wrong places
_HEAD = -0.85, -0.45  # the band of a card that no other covers
_BROW = -0.85, -0.6  # the part of that which is clear of the next card's edge too
_MOST_HEAPS = 3  # of discards, where the game's own piles are beyond doubt
_MOST_IN_HEAPS = 8  # cards that can be read in the discards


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
        placed = set(self.layout.members.values())
        return [card for card in self.top.cards if card not in placed]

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
        if self.top.is_app:  # an app turns each card up as it is uncovered
            return frozenset(unread & covered)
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
        if self.rules.face_up_stock or not self.top.is_app:
            return []
        piles = [pile for pile in self._beside[0] if not pile.is_heap]
        # A back's design can pass for a faint index. The stock must be somewhere in a new deal.
        has_stock = len(piles) > 1 or len(self.held) == self.rules.places
        illegible = [pile for pile in piles if legibility(pile.top) <= _ILLEGIBLE * has_stock]
        return sorted(illegible, key=lambda pile: legibility(pile.top))

    @cached_property
    def piles(self) -> list[DetectedPile]:
        piles = [pile for pile in self._beside[0] if self._backs or pile not in self._indexless[:1]]
        if self.rules.reserve or self.rules.columns:
            deepest = max(len(rule.dealt) for rule in self.rules.piles if rule.role == "reserve")
            piles = [part for pile in piles for part in side_by_side(pile, self.axes, deepest)]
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
        bearings = Bearings(self.axes, base, self.rules.places - len(self.held), self.top.is_app)
        assignment = name_piles(self.piles, self.backs, bearings, self.rules, self.known)
        for rule in self.rules.piles:
            if rule.shows != "none" and rule.name in assignment.middles.keys() - assignment.named.keys():
                self._fill(assignment, rule.name)
        return assignment

    def _fill(self, assignment: Assignment, name: PileName) -> None:
        """A pile is not called empty while a hand, or a face of no other pile, lies in its place."""
        frame = np.vstack([assignment.middles[name], self.axes[1:] * HALF_CARD])
        taken = [
            *self.held_frames,
            *(card.frame for pile in self.piles if not pile.patch for card in pile.cards),
        ]
        top, surfaces, free = self.top, self.surfaces, ~self.surfaces.mask(taken)
        if surfaces.share(surfaces.inked_faces & free, frame) <= COVERED:
            free &= ~surfaces.mask(np.vstack([at, frame[1:]]) for at in self.backs)
            if name not in self.known or top.is_app or surfaces.share(free, frame) <= COVERED:
                return
            table, ends = table_colours(top, self.layout, self.rules.rows), (frame, frame * [[1], [-1], [-1]])
            if not all(hides_the_table(top, surfaces, end, table) for end in ends):
                return
        card = top.look_again(frame[None])[0]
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
            if p.inked_area > np.clip(p.area / 2, STRAY_FACE, _PLAIN_FACE)
            and p not in named
            and self.touches(p.points)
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

    @cached_property
    def _support(self) -> float:
        """How many cards vouch for the pyramid. A back could be anywhere, so it counts for less."""
        return len(self.layout.members) - self._faint + len(self.face_down) / 2

    @cached_property
    def _faint(self) -> int:
        """How many of its cards may be only marks, such as the pips on a back."""
        return sum(card.presence < _MARK for card in self.layout.members.values())

    @cached_property
    def objects_to_the_pyramid(self) -> bool:
        unread = sorted(self.held - self.layout.members.keys())
        bare = bare_places(self.surfaces, self.layout, unread, face_down=self.rules.face_down)
        # A face-up card among face-down rows is in play, so none can be passed over.
        excused = 0 if self.rules.face_down else _INTRUDERS_EACH * self._support
        return (
            self._is_badly_spaced or len(bare) > _BARE_EACH * self._support or len(self.intruders) > excused
        )

    @property
    def _is_badly_spaced(self) -> bool:
        """Whether a row's cards would hide each other, as in a fan, or have room for another between."""
        if len(self.held) < 2:
            return False
        left, right = self.layout.frames[1:3]
        widths = np.hypot(*self.held_frames[:, 1].T)
        widest = _WIDEST_ON_SCREEN if self.top.is_app else _ACROSS[1]
        return not _ACROSS[0] < np.hypot(*right[0] - left[0]) / widths.mean() < widest

    @property
    def _rows_run_on(self) -> bool:
        """Whether cards lie in step with it just beyond its sides, as in some larger layout."""
        apex, left, right = self.layout.frames[:3, 0]
        steps = np.array([apex, left - apex, right - left])
        middles = np.array([card.middle for card in self.others if card.presence > _SOLID]).reshape(-1, 2)
        cells = within(steps, middles)
        in_step = np.rint(cells[np.abs(cells - np.rint(cells)).max(1) < _IN_STEP]).astype(int).tolist()
        held = {cell for place, cell in enumerate(triangle(self.rules.rows)) if place in self.held}
        beyond = {(row, column) for row, column in in_step if not 0 <= column <= row} & around(held)
        return len(beyond) >= _RUNNING_ON

    @cached_property
    def higher_apexes(self) -> dict[Cell, bool]:
        """The cells just above the apex where a card shows, and whether its other child's does too."""
        if len(self.held) < 2:
            return {}
        apex, left, right = self.layout.frames[:3]
        across, surfaces = right[0] - left[0], self.surfaces

        def shows(cards: Bools, shift: Floats) -> bool:
            return surfaces.share(cards, np.vstack([apex[0] + shift, apex[1:]]), *_HEAD) > COVERED

        higher = {}
        for cell, child, way in (((-1, 0), left, 1), ((-1, -1), right, -1)):
            up = apex[0] - child[0]
            if self.rules.face_down or shows(surfaces.face_chance > 0.5, up):
                cards = surfaces.rows_of_backs if self.rules.face_down else surfaces.inked_faces
                is_title_bar = all(shows(surfaces.faces, up + far * across) for far in _FAR_ASIDE)
                is_printed = self.rules.face_down or self.top.shows_ink(
                    np.vstack([apex[0] + up, apex[1:]]), *_BROW
                )
                if shows(cards, up) and is_printed and not is_title_bar:
                    # An ace has too little ink to show as a face, but is read all the same.
                    beside = [within(apex, card.middle - way * across) for card in self.others]
                    is_read = self.rules.side_piles and any(np.abs(at).max() < 0.5 for at in beside)
                    higher[cell] = shows(cards, way * across) or bool(is_read)
        return higher

    @cached_property
    def objection(self) -> Literal["unread", "other"] | None:
        """Why this will not do: too little was made out, or the cards are laid out in some other way."""
        if self.objects_to_the_pyramid or self._rows_run_on:
            return "other"
        unread = len(self.unread) + self._faint
        adjoining = sum(patch.inked_area for patch in self.adjoining)
        if unread > _UNREAD_EACH * self._support or adjoining > STRAY_FACE + _ADJOINING_EACH * self._support:
            return "unread"
        if self._has_misshapen_cards or self._has_a_card_above:
            return "unread"
        knows_its_piles = self.known or self.is_recognised or (self.backs and not self.assignment.doubtful)
        heaps_of_discards = _MOST_HEAPS if knows_its_piles else 1
        if len(self.spare_piles) - heaps_of_discards > _SPARE_PILES_EACH * self._support:
            return "other"
        has_uncounted_rows = self.is_ambiguous and bool(self.face_down)
        if any(self.higher_apexes.values()) or self._has_stray_backs or has_uncounted_rows:
            return "unread"
        if not self.rules.stock_size and any(map(self._may_be_of_the_pyramid, self.spare_piles)):
            return "unread"
        is_back_exposed = self.face_down - covered_places(self.rules.rows, self.held)
        if is_back_exposed and any(map(self._may_be_of_the_pyramid, self.piles)):
            return "unread"
        if self._support > _FEW or self.known or self.is_recognised:
            return None
        if not self.held or sum(patch.inked_area for patch in self._beside[1]) > _HEAP_OF_FACES:
            return "unread"  # the pyramid may be among those
        return None if self._is_an_ending else "other"

    @property
    def _has_misshapen_cards(self) -> bool:
        """Whether a screen's cards reach well beyond their places. Then no gap can be trusted."""
        piles = (card.frame for pile in self.piles for card in pile.cards)
        has_gaps = len(self.held) < self.rules.places
        return has_gaps and self.surfaces.paper_around(self.held_frames, piles) > _STRAY_PAPER

    @property
    def _has_a_card_above(self) -> bool:
        """Whether a face of no pile lies just above the apex. Then every card may be a row too high."""
        loose = [pile.top for pile in self.spare_piles if len(pile.cards) == 1 and not self.known]
        middles = [patch.frame[0] for patch in self.adjoining if patch.inked_area > _PLAIN_FACE]
        middles += [card.middle for card in loose if card in self.cards_touching]
        across, down = within(self.layout.frames[0], np.reshape(middles, (-1, 2))).T
        return bool(((np.abs(across) < _JUST_ABOVE[0]) & (down < _JUST_ABOVE[1])).any())

    def _may_be_of_the_pyramid(self, pile: DetectedPile) -> bool:
        return len(pile.cards) == 1 and pile.top.shows_both_ends and pile.top in self.cards_touching

    @property
    def _has_stray_backs(self) -> bool:
        """Whether there are face-down rows that this pyramid should have taken in."""
        if not self.rules.face_down and self._support > _FEW:
            return False
        patches = self.surfaces.back_patches(self.held_frames, in_rows=self.rules.face_down)
        if self.top.is_app:  # an app may put its stock close by
            patches = [patch for patch in patches if not patch.is_card_shaped]
        touching = [patch for patch in patches if self.touches(patch.points)]
        if not self.rules.face_down:
            return sum(patch.area for patch in touching) > _HEAP_OF_BACKS
        piles = self.surfaces.mask((pile.top.frame for pile in self.piles), TOUCHING / 2)
        touching += [patch for patch in patches if self.surfaces.at(piles, patch.points).any()]
        likely = [
            p for p in patches if self.surfaces.at(self.surfaces.back_chance, p.points).mean() > _BACK / 2
        ]
        areas = [sum(patch.area for patch in each) for each in (set(touching), likely)]
        return areas[0] > _STRAY_BACKS or areas[1] > _HEAP_OF_BACKS

    @property
    def _is_an_ending(self) -> bool:
        """Whether a few cards look like the end of a game, rather than part of some other spread."""
        if any(card in self.cards_touching for pile in self.spare_piles for card in pile.cards):
            return False
        if sum(len(pile.cards) for pile in self.spare_piles) > _MOST_IN_HEAPS:
            return False
        if len(self.face_down) >= _ROWS_OF_BACKS and len(self.spare_piles) <= 1:
            return True
        neat_piles = sum(not pile.is_heap for pile in self.spare_piles)
        if self.backs and neat_piles <= (0 if self.assignment.doubtful else 1):
            return True
        is_whole = len(self.held) == len(self.layout.members) + len(self.face_down)
        if is_whole and (self.top.screen or self.rules.face_up_stock) and not self.spare_piles:
            return True
        return is_whole and not self.cards_touching and all(pile.is_heap for pile in self.spare_piles)

    @cached_property
    def misplaced(self) -> set[int]:
        """Places whose cards may have been put in the wrong ones, going by what was left over."""
        if self.is_ambiguous or self.higher_apexes:
            return self.held
        if self.unread and (len(self.intruders) > 1 or len(self.unread) > _MOSTLY_UNREAD * len(self.held)):
            return self.held
        frames = self.layout.frames
        near = {
            p
            for p in self.held
            for card in self.intruders
            if (np.abs(within(frames[p], card.middle)) < 1).all()
        }
        for patch in self.adjoining:
            near |= {p for p in self.held if (np.abs(within(frames[p], patch.points)) < _NEAR).all(1).any()}
        return near
