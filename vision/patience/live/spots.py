"""Where a card was dealt, in the pyramid or the reserve: is it there, gone, covered or only faint?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyramid_core import Card
from pyramid_core.patience.follow.view import HIDDEN, Glimpse
from vision.detect.cards import DetectedCard, find_cards
from vision.detect.corners import Scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import Sighting, outline_of
from vision.layout.places import Layout
from vision.patience.views import glimpse_of
from vision.video.likeness import Band
from vision.video.outlines import Outline, frame_of, part_of, widened
from vision.video.scene import TableScene

# Set on rendered tables.
_FOOT = (0.15, 0.72, 0.85, 0.92)  # the only part of a card that those beneath it do not reach
_STIRRED, _REPLACED = 0.05, 0.5  # shares of the foot that have changed
_NO_PAPER, _PAPER = 0.3, 0.8  # chances that a face-up card lies there
_FURTHEST_NUDGE = 0.9  # card widths
_SOLID = 0.6  # a card that is less likely than this to be a card is ignored


@dataclass(eq=False)
class CardSpot:
    outline: Outline
    evidence: CardEvidence | None = None
    """What was last read here. It is kept when the card goes, since a move may be taken back."""
    is_held: bool = False
    is_face_down: bool = False
    dealt: Card | None = None
    """The first card that was read here for sure. Another may be laid on it, to be lifted with it."""
    _reading: Glimpse | None = None
    _band: Band | None = None
    _looks_the_same: bool = False
    _has_settled: bool = False
    """The last look plainly saw its card, or saw it empty."""

    def needs_reading(self, scene: TableScene) -> bool:
        """The first step of every look."""
        if self._has_settled and not (scene.has_moved or scene.share_changed(self.outline)):
            self._looks_the_same = self.is_held
            return False
        self._looks_the_same = bool(
            self.is_held and self._band and self._band.is_at(scene.small, self.outline * scene.scale)
        )
        is_new = self.is_held != self._looks_the_same and not self.is_face_down
        return is_new or self._foot_changed(scene) > _STIRRED

    def find(
        self, cards: Sequence[DetectedCard], scan: Scan, scene: TableScene, pack: DetectedCard
    ) -> CardEvidence | None:
        """The indices of the card that is here now."""
        found = [card for card in cards if lies_in(self.outline, card)]
        if self.is_held and not found and not self._looks_the_same:
            found = self._nudged(cards) or (
                [] if self._is_bare(scan, scene) else looked_for(self.outline, scan, pack)
            )
        # A stray mark, or the waste laid where the pyramid was, must not pass for this place's card.
        is_other_possible = (self.is_held or not self._reading) and self._paper(scan, scene) > _NO_PAPER
        if not (found := [card for card in found if is_other_possible or self._is_own(card)]):
            return None
        best = max(found, key=lambda card: card.presence)
        # A card that is carried past, or laid on this one, does not move the spot.
        if not self._looks_the_same and (self.dealt is None or read_alone(best).card == self.dealt):
            self.outline = self.outline + best.middle - self.outline.mean(axis=0)
        return CardEvidence(
            outline_of(frame_of(self.outline)), tuple(c for card in found for c in card.corners)
        )

    def glimpse(self, seen: Sighting | None, scan: Scan, scene: TableScene) -> Glimpse | None:
        """The last step of every look. `seen` is what was read here this time."""
        is_hidden = scene.hides(self.outline)
        self._has_settled = not is_hidden and self._looks_the_same == self.is_held and not seen
        is_unmoved = self._looks_the_same and (is_hidden or not self._is_bare(scan, scene))
        if seen and (seen.rank_sure or not is_hidden) and (seen.card or not self.is_held):
            self.is_held, self._reading = True, glimpse_of(seen, changed=not is_unmoved)
            self._band = Band.at(scene.small, self.outline * scene.scale)
            self.is_face_down, self.dealt = False, self.dealt or (seen.card if seen.sure else None)
            return self._reading
        if self.is_face_down:
            self.is_face_down = is_hidden or not _shows_table(part_of(self.outline, *_FOOT), scan, scene)
            return HIDDEN if is_hidden else Glimpse() if self.is_face_down else None
        if not self.is_held:
            return None
        if self._reading is None:
            self._reading = Glimpse()
        if is_unmoved:
            return replace(self._reading, changed=False, remembered=True)
        if is_hidden:
            return HIDDEN
        if seen or self._paper(scan, scene) > _PAPER:
            return Glimpse(changed=True)
        self.is_held = False
        return None

    def reconsidered(self, glimpse: Glimpse | None, seen: Sighting) -> Glimpse | None:
        """A card that turns up from the stock may prove that this one is not what it was taken for."""
        if glimpse and glimpse.cards and seen.card and seen.card.rank != glimpse.rank:
            glimpse = self._reading = glimpse_of(seen, changed=glimpse.changed)
        return glimpse

    def is_surprised_by(self, cards: Iterable[DetectedCard]) -> bool:
        """Whether the place has lost its card, or gained another."""
        here = [card for card in cards if lies_in(self.outline, card)]
        if self._looks_the_same or any(map(self._is_own, here)):
            return False
        return self.is_held or bool(here)

    def _is_own(self, card: DetectedCard) -> bool:
        seen = read_alone(card)
        return bool(self._reading and seen.card and seen.card.rank in self._reading.ranks)

    def _nudged(self, cards: Iterable[DetectedCard]) -> list[DetectedCard]:
        middle, card = self.outline.mean(axis=0), self._reading and self._reading.cards[:1]
        near = [
            detected
            for detected in cards
            if np.hypot(*detected.middle - middle) < _FURTHEST_NUDGE * detected.width
        ]
        return [detected for detected in near if card == (read_alone(detected).card,)]

    def _foot_changed(self, scene: TableScene) -> float:
        return scene.share_changed(part_of(self.outline, *_FOOT))

    def _paper(self, scan: Scan, scene: TableScene) -> float:
        return _paper(part_of(self.outline, *_FOOT), scan, scene)

    def _is_bare(self, scan: Scan, scene: TableScene) -> bool:
        return self._foot_changed(scene) > _REPLACED and self._paper(scan, scene) < _NO_PAPER


def cards_in(seen: Scan, pack: DetectedCard) -> list[DetectedCard]:
    # A few cards give a poorer measure of the pack's proportions than the survey did.
    return [replace(card, reach=pack.reach) for card in find_cards(seen.corners) if card.presence > _SOLID]


def read_alone(card: DetectedCard) -> Sighting:
    """What a card is by its own indices, whatever else is on the table."""
    return identify([CardEvidence((), card.corners)])[0]


def lies_in(outline: Outline, card: DetectedCard) -> bool:
    return _layout(outline).lies_in(0, card)


def looked_for(outline: Outline, scan: Scan, pack: DetectedCard) -> list[DetectedCard]:
    """The card in this outline, if there is one that the finder missed."""
    return list(_layout(outline).look_again(scan, [0], pack).values())


def shows_paper(outline: Outline, scan: Scan, scene: TableScene) -> bool:
    return _paper(widened(outline, -0.2), scan, scene) > _PAPER


def _paper(outline: Outline, scan: Scan, scene: TableScene) -> float:
    """The chance that a face-up card fills this outline. On a white table there is no telling."""
    points = np.vstack([widened(outline, -inset) for inset in (0, 0.2, 0.4)])
    return 0.5 if scene.is_pale else float(scan.surface(points)[1])


def _shows_table(outline: Outline, scan: Scan, scene: TableScene) -> bool:
    """Whether neither a face nor a back lies there."""
    return (
        scene.share_changed(outline) > _REPLACED and float(scan.surface(widened(outline, -0.2))[0]) > _PAPER
    )


def _layout(outline: Outline) -> Layout:
    return Layout(frame_of(outline)[np.newaxis], {})
