"""The stock and the wastes: which pile is which, and whether each shows the same card as before."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyramid_core import Card
from pyramid_core.patience import Rules
from pyramid_core.patience.follow.view import HIDDEN, Glimpse
from pyramid_core.patience.piles import PileName
from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.detect.corners import Scan
from vision.detect.pack import CardEvidence
from vision.detect.sighting import Sighting, outline_of
from vision.patience.arrangement import CARD_HEIGHT, fan_size
from vision.patience.assignment import Bearings, name_piles
from vision.patience.live.overhead import PileScan
from vision.patience.live.spots import read_alone
from vision.patience.piles import DetectedPile, find_backs, find_piles
from vision.patience.views import glimpse_of
from vision.video.likeness import FaceInk
from vision.video.outlines import Outline, frame_of
from vision.video.scene import TableScene

# Set on rendered tables.
_SAME_PILE = 0.8  # card widths between middles: a card dropped on a pile lands nearer than this
_CREDIBLE = 0.9  # presence of a pile's top card, which has no neighbours to vouch for it


class _Top(NamedTuple):
    """A waste's top card as it was last seen."""

    face: FaceInk
    outline: Outline
    glimpse: Glimpse


class PileTracker:
    def __init__(self, rules: Rules, outlines: dict[PileName, Outline]) -> None:
        talon = [pile for pile in rules.piles if pile.role != "reserve"]
        self.face_up = tuple(pile.name for pile in talon if pile.shows != "none")
        self.outlines = {pile.name: outlines[pile.name] for pile in talon if pile.name in outlines}
        """Where the top of each pile was last seen."""
        self.stock_is_gone = False
        """A face-down stock lay on the table, and no longer does."""
        self._rules = rules
        self._discards: list[Outline] = []
        self._tops: dict[PileName, _Top] = {}
        self._fans: dict[PileName, tuple[Glimpse, ...]] = {}

    def face_up_outlines(self) -> list[Outline]:
        return [self.outlines[name] for name in self.face_up if name in self.outlines]

    def follow_camera(self, scene: TableScene) -> None:
        self.outlines = {name: scene.moved(outline) for name, outline in self.outlines.items()}
        self._discards = list(map(scene.moved, self._discards))
        self._tops = {
            name: top._replace(outline=scene.moved(top.outline)) for name, top in self._tops.items()
        }

    def find(
        self,
        near: PileScan,
        scan: Scan,
        scene: TableScene,
        pack: DetectedCard,
        apex: Outline,
        dealt: Collection[Card],
    ) -> dict[PileName, CardEvidence]:
        """The indices on top of each pile. A heap that holds one of the `dealt` cards is the discards."""
        if not self.face_up:
            return {}
        frame = frame_of(apex)
        named = self._named(
            [pile for pile in find_piles(near.cards) if pile.top.presence > _CREDIBLE], scan, frame, dealt
        )
        evidence, self._fans = {}, {}
        for name in self.face_up:
            if pile := named.get(name):
                outline = outline_of(pile.top.facing(frame[2]))
                self.outlines[name] = np.array(outline)
                evidence[name] = CardEvidence(outline, pile.top.corners, not pile.top_is_clear)
                fan = pile.fan(1 if name == "stock" else fan_size(self._rules))
                self._fans[name] = tuple(glimpse_of(read_alone(card)) for card in fan[:-1])
            elif name in self.outlines and near.shows_paper(self.outlines[name], scene):
                for card in near.looked_for(self.outlines[name], pack):
                    evidence[name] = CardEvidence((), card.corners, doubtful=True)
        return evidence

    def glimpses(
        self, name: PileName, seen: Sighting | None, near: PileScan, scene: TableScene
    ) -> tuple[Glimpse, ...]:
        """The cards that show on a pile, top last."""
        if name not in self.outlines:
            return ()
        outline, top = self.outlines[name], glimpse_of(seen) if seen else None
        if scene.hides(outline):
            if not (top and top.rank_sure):
                return (HIDDEN,)
            self._tops.pop(name, None)  # its corner was read, but the rest cannot be compared
            return (top,)
        top = top or (Glimpse() if near.shows_paper(outline, scene) else None)
        top = top if name == "stock" else self._compared(name, top, scene)
        return (*self._fans.get(name, ()), top) if top else ()

    def _compared(self, name: PileName, glimpse: Glimpse | None, scene: TableScene) -> Glimpse | None:
        outline, old = self.outlines[name], self._tops.pop(name, None)
        face = FaceInk.at(scene.frame, outline)
        is_same = old and (FaceInk.at(scene.frame, old.outline).is_like(old.face) or face.is_like(old.face))
        if old and is_same and not (glimpse and glimpse.cards):
            glimpse = replace(old.glimpse, remembered=True)
        if glimpse is None:
            return None
        self._tops[name] = _Top(face, outline, glimpse)
        if old is None:
            return glimpse
        reads_differently = glimpse.sure and old.glimpse.sure and glimpse.cards[0] != old.glimpse.cards[0]
        return replace(glimpse, changed=reads_differently or not is_same)

    def _named(
        self, piles: list[DetectedPile], scan: Scan, apex: Floats, dealt: Collection[Card]
    ) -> dict[PileName, DetectedPile]:
        named = {}
        for name in self.face_up:
            if name in self.outlines and (pile := _nearest(piles, self.outlines[name])):
                named[name] = pile
                piles.remove(pile)
        piles = self._without_discards(piles, dealt, apex[2])
        backs = [] if "stock" in self.face_up else find_backs(scan, 2 * float(np.hypot(*apex[1])))
        if piles and len(named) < len(self.face_up):
            known = {name: outline.mean(axis=0) for name, outline in self.outlines.items()}
            known.update((name, pile.top.middle) for name, pile in named.items())
            # The survey has named what needs the rest of the pyramid to be told apart.
            bearings = Bearings(apex * [[1], [2], [2 / CARD_HEIGHT]], base=0, removed=0)
            talon_alone = replace(self._rules, reserve=0, columns=0)
            named = name_piles([*named.values(), *piles], backs, bearings, talon_alone, known).named
        if "stock" not in self.face_up:
            self.stock_is_gone = "stock" in self.outlines and not backs
            near = self.outlines.get("waste", self.outlines.get("stock", np.array(outline_of(apex))))
            if backs:
                middle = min(backs, key=lambda back: float(np.hypot(*back - near.mean(axis=0))))
                self.outlines["stock"] = near + middle - near.mean(axis=0)
        return named

    def _without_discards(
        self, piles: list[DetectedPile], dealt: Collection[Card], down: Floats
    ) -> list[DetectedPile]:
        def is_discards(pile: DetectedPile) -> bool:
            return any(_nearest([pile], outline) for outline in self._discards)

        for pile in piles:
            if not is_discards(pile) and any(
                seen.rank_sure and seen.card in dealt for seen in map(read_alone, pile.cards)
            ):
                self._discards.append(np.array(outline_of(pile.top.facing(down))))
        return [pile for pile in piles if not is_discards(pile)]


def _nearest(piles: Sequence[DetectedPile], outline: Outline) -> DetectedPile | None:
    middle = outline.mean(axis=0)
    near = [pile for pile in piles if pile.distance(middle) < _SAME_PILE]
    return min(near, key=lambda pile: pile.distance(middle), default=None)
