"""What speaks against an explanation of a picture: enough to refuse it, or only to doubt some places."""

from functools import cached_property
from typing import Literal

import numpy as np

from vision.arrays import Bools, Floats
from vision.detect.cards import within
from vision.layout.lattice import Cell
from vision.patience.explanation import COVERED, STRAY_FACE, TOUCHING, Explanation
from vision.patience.piles import DetectedPile
from vision.patience.pyramid import bare_places, covered_places

# Set on rendered tables and on photos of other games. Each card that was read in its place excuses so much:
_UNREAD_EACH = 0.67
_BARE_EACH = 1 / 6  # places where no card shows though one must: a hand may be over them
_INTRUDERS_EACH = 1 / 5  # clear cards that lie on the pyramid, but in none of its places
_SPARE_PILES_EACH = 1 / 5  # besides the discards
_ADJOINING_EACH = 0.2  # cards' worth of faces that touch the pyramid and are no part of it

_ACROSS = 1.45, 3.7  # half widths from one card of a row to the next
_NEAR = 1.6  # half widths and half heights from a place's middle, within which a stray face casts doubt on it
_FAR_ASIDE = -3, 3  # steps along a row: an app's title bar reaches so far, and a card does not
_FEW = 5  # cards: so few fall into a pyramid's places by chance
_ROWS_OF_BACKS = 3  # cards: no other game lays so many face down in a pyramid's places
_STRAY_BACKS, _HEAP_OF_BACKS = 0.6, 3.5  # cards' worth: more than a poor fit leaves, and than discards cover
_MOSTLY_UNREAD = 0.3  # the share of a pyramid's cards, beyond which the rest may be in the wrong places
_HEAD = -0.85, -0.45  # the band of a card that no other covers
_BROW = -0.85, -0.6  # the part of that which is clear of the next card's edge too
_MOST_HEAPS = 3  # of discards, where the game's own piles are beyond doubt
_MOST_IN_HEAPS = 8  # cards that can be read in the discards


class CheckedExplanation(Explanation):
    """With what speaks against it, each worked out when it is first asked for."""

    @cached_property
    def _support(self) -> float:
        """How many cards vouch for the pyramid. A back could be anywhere, so it counts for less."""
        return len(self.layout.members) + len(self.face_down) / 2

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
        return not _ACROSS[0] < np.hypot(*right[0] - left[0]) / widths.mean() < _ACROSS[1]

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
        if self.objects_to_the_pyramid:
            return "other"
        unread = len(self.unread)
        adjoining = sum(patch.inked_area for patch in self.adjoining)
        if unread > _UNREAD_EACH * self._support or adjoining > STRAY_FACE + _ADJOINING_EACH * self._support:
            return "unread"
        has_uncounted_rows = self.is_ambiguous and bool(self.face_down)
        if any(self.higher_apexes.values()) or self._has_stray_backs or has_uncounted_rows:
            return "unread"
        if not self.rules.stock_size and any(map(self._may_be_of_the_pyramid, self.spare_piles)):
            return "unread"
        is_back_exposed = self.face_down - covered_places(self.rules.rows, self.held)
        if is_back_exposed and any(map(self._may_be_of_the_pyramid, self.piles)):
            return "unread"
        knows_its_piles = self.known or self.is_recognised or (self.backs and not self.assignment.doubtful)
        heaps_of_discards = _MOST_HEAPS if knows_its_piles else 1
        if len(self.spare_piles) - heaps_of_discards > _SPARE_PILES_EACH * self._support:
            return "other"
        is_vouched_for = self._support > _FEW or self.known or self.is_recognised
        return None if is_vouched_for or self._is_an_ending else "other"

    def _may_be_of_the_pyramid(self, pile: DetectedPile) -> bool:
        return len(pile.cards) == 1 and pile.top.shows_both_ends and pile.top in self.cards_touching

    @property
    def _has_stray_backs(self) -> bool:
        """Whether there are face-down rows that this pyramid should have taken in."""
        if not self.rules.face_down and self._support > _FEW:
            return False
        patches = self.surfaces.back_patches(self.held_frames, in_rows=self.rules.face_down)
        touching = [patch for patch in patches if self.touches(patch.points)]
        if not self.rules.face_down:
            return sum(patch.area for patch in touching) > _HEAP_OF_BACKS
        piles = self.surfaces.mask((pile.top.frame for pile in self.piles), TOUCHING / 2)
        touching += [patch for patch in patches if self.surfaces.at(piles, patch.points).any()]
        areas = [sum(patch.area for patch in each) for each in (set(touching), patches)]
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
