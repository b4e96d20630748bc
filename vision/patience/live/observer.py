"""Turns a frame into a view of the table. It surveys the whole table once, then reads only what changes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pyramid_core.patience import Rules
from pyramid_core.patience.follow.view import View
from pyramid_core.patience.move import Pile, Place
from vision.detect.cards import DetectedCard, find_cards, within
from vision.detect.corners import Scan, scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import Sighting
from vision.layout.advice import general_advice
from vision.layout.places import LayoutError
from vision.patience.live.aiming import room_advice
from vision.patience.live.piles import PileTracker
from vision.patience.live.places import SOLID, PyramidPlace
from vision.patience.photo import read_scan
from vision.patience.table import PatienceTable
from vision.pictures import Pixels
from vision.video.outlines import Outline, frame_of, widened
from vision.video.scene import Scene
from vision.video.stillness import Mask, grown

PILES: tuple[Pile, ...] = ("waste", "stock")
_MOST_SURPRISES = 4  # more places than two moves change, and it may be the camera or the deal that changed


class Observer:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.advice: tuple[str, ...] = ()
        """What would make the picture better."""
        self.sees_hands = False
        self.surveys = 0
        self._places: list[PyramidPlace] = []
        self._piles = PileTracker(face_up_stock=rules.face_up_stock, outlines={})
        self._background: Pixels | None = None
        self._surveyed: PatienceTable | None = None
        self._pack: DetectedCard | None = None  # any clear card: it has the pack's proportions

    @property
    def outlines(self) -> dict[Place, Outline]:
        """Where each place and pile was last seen."""
        outlines: dict[Place, Outline] = dict(enumerate(place.outline for place in self._places))
        outlines.update(self._piles.outlines.items())
        return outlines

    def look(
        self,
        frame: Pixels,
        small: Pixels,
        moving: Mask,
        *,
        doubts: Collection[object] = (),
        survey: bool = False,
        afresh: bool = False,
    ) -> View | None:
        """The view, or None if there is no pyramid in it.

        The cards in `doubts` are read again. `survey` reads every card, and `afresh` besides allows that
        the pyramid may lie anywhere.
        """
        scene = Scene(frame, small, self._background)
        for place in self._places:
            place.outline = scene.moved(place.outline)
        self._piles.follow_camera(scene)
        scene.find_hands(self.outlines.values(), moving)
        self._background, self.sees_hands = scene.table(), bool(scene.hands.any())
        glanced = None if survey or afresh else self._glance(scene, doubts)
        return glanced or self._survey(scene, afresh=afresh)

    def _glance(self, scene: Scene, doubts: Collection[object]) -> View | None:
        """None if too much has changed."""
        if self._pack is None:
            return None
        pack, places = self._pack, self._places
        stirred = [place for at, place in enumerate(places) if place.needs_reading(scene) or at in doubts]
        outlines = [*(place.outline for place in stirred), *self._piles.face_up_outlines()]
        wanted = grown(scene.changed, 6) | scene.mask_of(widened(outline, 0.12) for outline in outlines)
        seen = scan(scene.frame, glyph_height=pack.corners[0].height, wanted=partial(scene.holds, wanted))
        cards = self._cards(seen, pack)
        surprises = sum(place.is_surprised_by(cards) for place in stirred if not scene.hides(place.outline))
        held = sum(place.is_held for place in places)
        if surprises > _MOST_SURPRISES or 0 < held <= surprises:
            return None
        found = {places.index(place): place.find(cards, seen, scene, pack) for place in stirred}
        return self._view(
            {at: evidence for at, evidence in found.items() if evidence}, cards, seen, scene, pack
        )

    def _survey(self, scene: Scene, *, afresh: bool) -> View | None:
        self.surveys += 1
        seen = scan(scene.frame)
        try:
            table = read_scan(seen, self.rules, None if afresh else self._surveyed)
        except LayoutError:
            self.advice = tuple(general_advice(seen))
            self._places, self._pack = [], None
            return None
        cards = [table._layout.members[at] for at in sorted(table._layout.members)]
        if len(cards) > sum(place.is_held for place in self._places) / 2:  # or else it is a poor likeness
            self._surveyed, self._pack = table, cards[len(cards) // 2]
        self._take_outlines(table, is_new=afresh or all(table.pyramid))
        advice = (*room_advice(table), *general_advice(seen), *table.advice)
        self.advice = tuple(dict.fromkeys(advice))
        for place in self._places:
            place.needs_reading(scene)
        if self._pack is None:
            return None
        found = {at: evidence for at, evidence in table._evidence.items() if isinstance(at, int)}
        return self._view(found, self._cards(seen, self._pack), seen, scene, self._pack)

    def _take_outlines(self, table: PatienceTable, *, is_new: bool) -> None:
        tops = zip(PILES, (table.waste, table.stock_top), strict=True)
        piles = {name: np.array(top.outline) for name, top in tops if top}
        if is_new or not self._places:
            self._places = [PyramidPlace(np.array(outline)) for outline in table.outlines]
            self._piles = PileTracker(face_up_stock=self.rules.face_up_stock, outlines=piles)
        for place, outline in zip(self._places, table.outlines, strict=True):
            place.outline = np.array(outline)

    def _view(
        self,
        found: dict[int, CardEvidence],
        cards: Sequence[DetectedCard],
        seen: Scan,
        scene: Scene,
        pack: DetectedCard,
    ) -> View:
        places, piles = self._places, self._piles
        for at, evidence in found.items():
            places[at].evidence = evidence if evidence.corners else places[at].evidence or evidence
        dealt, _ = self._named({})
        read = {
            at: dealt[at] if evidence.corners else identify([evidence])[0] for at, evidence in found.items()
        }
        pyramid = [place.glimpse(read.get(at), seen, scene) for at, place in enumerate(places)]

        once_only = {one.card for one in dealt.values() if one.card and one.sure and self.rules.packs == 1}
        found_on_top = piles.find(
            self._beside_the_pyramid(cards), seen, scene, pack, places[0].outline, once_only
        )
        dealt, tops = self._named(found_on_top)
        for at, sighting in dealt.items():
            pyramid[at] = places[at].reconsidered(pyramid[at], sighting)
        shown = {name: piles.glimpse(name, tops.get(name), seen, scene) for name in PILES}
        return View(tuple(pyramid), {name: (top,) for name, top in shown.items() if top})

    def _named(self, tops: dict[Pile, CardEvidence]) -> tuple[dict[int, Sighting], dict[Pile, Sighting]]:
        """Names these and every card read in the pyramid together, since the pack has only one of each."""
        dealt = {at: place.evidence for at, place in enumerate(self._places) if place.evidence}
        named = identify([*dealt.values(), *tops.values()], self.rules.packs)
        return dict(zip(dealt, named, strict=False)), dict(zip(tops, named[len(dealt) :], strict=True))

    def _beside_the_pyramid(self, cards: Sequence[DetectedCard]) -> list[DetectedCard]:
        spots = np.array([card.corners[0].at for card in cards]).reshape(-1, 2)
        inside = np.zeros(len(cards), bool)
        for place in self._places:
            if place.is_held:
                inside |= (np.abs(within(frame_of(place.outline), spots)) < 1.05).all(axis=1)
        return [card for card, is_inside in zip(cards, inside, strict=True) if not is_inside]

    @staticmethod
    def _cards(seen: Scan, pack: DetectedCard) -> list[DetectedCard]:
        # A few cards give a poorer measure of the pack's proportions than the survey did.
        return [replace(card, reach=pack.reach) for card in find_cards(seen.corners) if card.presence > SOLID]
