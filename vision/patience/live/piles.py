"""The cards beside the pyramid: which heap is the waste, and whether it shows the same card as before."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from pyramid_core import Card
from pyramid_core.patience.follow.view import HIDDEN, Glimpse
from pyramid_core.patience.move import Pile as PileName
from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.detect.corners import Scan
from vision.detect.pack import CardEvidence
from vision.detect.sighting import Sighting, outline_of
from vision.patience.live.places import looked_for, read_alone, shows_paper
from vision.patience.photos import glimpse_of
from vision.patience.piles import DetectedPile, choose_waste, find_backs, find_piles
from vision.video.likeness import Face
from vision.video.outlines import Outline, frame_of
from vision.video.scene import Scene

_SAME_PILE = 0.8  # card widths between middles


class PileTracker:
    def __init__(self, *, face_up_stock: bool, outlines: dict[PileName, Outline]) -> None:
        self.outlines = outlines
        """Where the top of each pile was last seen."""
        self.face_up: tuple[PileName, ...] = ("stock", "waste") if face_up_stock else ("waste",)
        self._discards: list[Outline] = []
        self._waste: tuple[Face, Outline, Glimpse] | None = None

    def face_up_outlines(self) -> list[Outline]:
        return [self.outlines[name] for name in self.face_up if name in self.outlines]

    def follow_camera(self, scene: Scene) -> None:
        self.outlines = {name: scene.moved(outline) for name, outline in self.outlines.items()}
        self._discards = list(map(scene.moved, self._discards))
        if self._waste:
            face, outline, glimpse = self._waste
            self._waste = face, scene.moved(outline), glimpse

    def find(
        self,
        cards: Sequence[DetectedCard],
        scan: Scan,
        scene: Scene,
        pack: DetectedCard,
        apex: Outline,
        dealt: Collection[Card],
    ) -> dict[PileName, CardEvidence]:
        """The indices on top of each pile. `dealt` are the pyramid's cards, which mark a heap of discards."""
        piles = [pile for pile in find_piles(cards) if pile.top.presence > 0.9]
        named: dict[PileName, DetectedPile] = {}
        for name in self.face_up:
            if name in self.outlines and (pile := _nearest(piles, self.outlines[name])):
                named[name] = pile
                piles.remove(pile)
        down = frame_of(apex)[2]
        self._name_new_pile(self._without_discards(piles, dealt, down), named, scan)
        evidence = {}
        for name in self.face_up:
            if pile := named.get(name):
                outline = outline_of(pile.top.facing(down))
                self.outlines[name] = np.array(outline)
                evidence[name] = CardEvidence(outline, pile.top.corners, not pile.top_is_clear)
            elif name in self.outlines and shows_paper(self.outlines[name], scan, scene):
                for card in looked_for(self.outlines[name], scan, pack):
                    evidence[name] = CardEvidence((), card.corners, doubtful=True)
        if "stock" not in self.face_up:
            self._find_face_down_stock(scan, apex)
        return evidence

    def glimpse(self, name: PileName, seen: Sighting | None, scan: Scan, scene: Scene) -> Glimpse | None:
        if name not in self.face_up or name not in self.outlines:
            return None
        outline, glimpse = self.outlines[name], seen and glimpse_of(seen)
        if scene.hides(outline):
            if not (glimpse and glimpse.rank_sure):
                return HIDDEN
            if name == "waste":
                self._waste = None  # its corner was read, but the rest cannot be compared
            return glimpse
        glimpse = glimpse or (Glimpse() if shows_paper(outline, scan, scene) else None)
        return self._compared(glimpse, scene) if name == "waste" else glimpse

    def _compared(self, glimpse: Glimpse | None, scene: Scene) -> Glimpse | None:
        outline, earlier, self._waste = self.outlines["waste"], self._waste, None
        face = Face.at(scene.frame, outline)
        if earlier is None:
            self._waste = (face, outline, glimpse) if glimpse else None
            return glimpse
        old_face, old_outline, old = earlier
        is_same = Face.at(scene.frame, old_outline).is_like(old_face) or face.is_like(old_face)
        if is_same and not (glimpse and glimpse.cards):
            glimpse = replace(old, remembered=True)
        if glimpse is None:
            return None
        self._waste = face, outline, glimpse
        reads_differently = glimpse.sure and old.sure and glimpse.cards[0] != old.cards[0]
        return replace(glimpse, changed=reads_differently or not is_same)

    def _without_discards(
        self, piles: list[DetectedPile], dealt: Collection[Card], down: Floats
    ) -> list[DetectedPile]:
        for pile in piles:
            top = read_alone(pile.top)
            is_known = any(_nearest([pile], outline) for outline in self._discards)
            if top.sure and top.card in dealt and not is_known:
                self._discards.append(np.array(outline_of(pile.top.facing(down))))
        return [pile for pile in piles if not any(_nearest([pile], outline) for outline in self._discards)]

    def _name_new_pile(
        self, piles: list[DetectedPile], named: dict[PileName, DetectedPile], scan: Scan
    ) -> None:
        if not piles:
            return
        if "stock" not in self.face_up:
            stocks = find_backs(scan, piles[0].top.width)
        elif "stock" in self.outlines:
            stocks = [self.outlines["stock"].mean(axis=0)]
        else:
            named["stock"] = piles[0]
            return
        waste, is_unclear = choose_waste([*piles, *filter(None, [named.get("waste")])], stocks)
        # Once the waste's place is known, it moves only for a heap that is plainly beside the stock.
        if waste and ("waste" not in self.outlines or (stocks and not is_unclear)):
            named["waste"] = waste

    def _find_face_down_stock(self, scan: Scan, apex: Outline) -> None:
        backs = find_backs(scan, float(np.hypot(*apex[1] - apex[0])))
        near = self.outlines.get("waste", self.outlines.get("stock", apex))
        if backs:
            middle = min(backs, key=lambda back: float(np.hypot(*back - near.mean(axis=0))))
            self.outlines["stock"] = near + middle - near.mean(axis=0)


def _nearest(piles: Sequence[DetectedPile], outline: Outline) -> DetectedPile | None:
    middle = outline.mean(axis=0)
    near = [
        pile for pile in piles if any(np.hypot(*b.middle - middle) < _SAME_PILE * b.width for b in pile.cards)
    ]
    return min(near, key=lambda pile: pile.distance(middle), default=None)
