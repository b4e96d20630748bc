"""Turns a frame into a view of the table. It surveys the whole table once, then reads only what changes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pyramid_core import Card
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.follow import Glimpse, TableView
from pyramid_core.patience.follow.spots import Spot, place_of, reserves, with_spots_under
from pyramid_core.patience.follow.view import HIDDEN
from pyramid_core.patience.move import Place
from pyramid_core.patience.piles import PileName
from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.corners import Scan, read_search, scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.scales import Box, Scales
from vision.detect.search import search_within
from vision.detect.sighting import Sighting
from vision.layout.advice import general_advice
from vision.layout.places import LayoutError
from vision.patience.live.overhead import PileScan, from_above
from vision.patience.live.piles import PileTracker
from vision.patience.live.spots import CardSpot, cards_in
from vision.patience.other_rules import OtherGameError
from vision.patience.photo import read_scan
from vision.patience.table import PatienceTable
from vision.patience.views import CHECK_THE_RULES, is_of_the_game, plain_advice
from vision.pictures import Pixels
from vision.video.outlines import Outline, frame_of, part_of, widened
from vision.video.scene import TableScene
from vision.video.stillness import Mask, grown, resized

# Set on rendered tables.
_MOST_SURPRISES = 4  # more spots than two moves change, and it may be the camera or the deal that changed
_HIDDEN_BY_A_CUT = 1 / 3  # of the cards, or of the picture: more than a resting hand covers
_UNDER_A_HAND = 4  # cards that one may touch
_FEWEST_TO_TELL_A_DEAL = 3  # cards
_AROUND_A_CHANGE, _AROUND_A_CARD = 6, 0.12  # pixels of the small copy, and a share of a card: read as well
_EDGE = 1.05  # of a card, in its frame's terms
_FEWEST_FOR_A_FORECAST = 3  # cards
_INDEX_BAND = 0.05, 0.05, 0.95, 0.4  # the part of each card that must be in the picture
OUT_OF_SIGHT = "The table cannot be seen. Check the camera."


class Observer:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.advice: tuple[str, ...] = ()
        """What would make the picture better."""
        self.sees_hands = False
        self.surveys = 0
        self._spots: dict[Spot, CardSpot] = {}
        self._piles = PileTracker(rules, {})
        self._background: Pixels | None = None
        self._surveyed: PatienceTable | None = None
        self._plane: Floats = np.eye(3)  # from the table to the frame
        self._surfaces: Floats | None = None  # as last scanned
        self._game: Position | None = None
        self._dealt: set[Card] = set()
        self._pack: DetectedCard | None = None  # any clear card: it has the pack's proportions

    @property
    def outlines(self) -> dict[Place, Outline]:
        """Where each place, and the top of each pile, was last seen."""
        shown = (item for item in self._spots.items() if isinstance(item[0], int) or item[1].is_held)
        return {place_of(at): spot.outline for at, spot in shown} | self._piles.outlines

    def look(
        self,
        frame: Pixels,
        small: Pixels,
        moving: Mask,
        *,
        game: Position | None = None,
        dealt: Collection[Card] = (),
        doubts: Collection[Place] = (),
        survey: bool = False,
        afresh: bool = False,
    ) -> TableView | None:
        """The view, or None if there is no pyramid in it.

        The `game` tells its last cards from a pile, and the cards that it was `dealt` tell the discards from
        the waste. The cards in `doubts` are read again. `survey` reads every card, and
        `afresh` besides allows that the pyramid may lie anywhere.
        """
        scene = TableScene(frame, small, self._background)
        if scene.is_transformed and self._pack and not cards_in(scan(frame), self._pack):
            self.advice = (OUT_OF_SIGHT,)
            return None
        self.advice = () if self.advice == (OUT_OF_SIGHT,) else self.advice
        for spot in self._spots.values():
            spot.outline = scene.moved(spot.outline)
        self._piles.follow_camera(scene)
        self._plane, self._game = scene.motion @ self._plane, None if afresh else game
        self._dealt = set() if afresh or self.rules.packs > 1 else set(dealt)
        scene.find_hands(
            [*(spot.outline for spot in self._spots.values()), *self._piles.outlines.values()], moving
        )
        if not moving.any() and self._is_mostly_hidden(scene) and (view := self._after_a_cut(scene)):
            return view
        self._background, self.sees_hands = scene.table(), bool(scene.hands.any())
        if view := None if survey or afresh else self._glance(scene, doubts, _MOST_SURPRISES):
            return view
        seen = scan(frame)
        table = self._read(seen, like=None if afresh else self._surveyed)
        if table and (afresh or self._can_be_placed(table)):
            return self._survey(table, seen, scene, is_new=afresh)
        # The last cards of a game make no pyramid, but their spots are still known.
        return None if afresh else self._glance(scene, doubts, None)

    def _can_be_placed(self, table: PatienceTable) -> bool:
        """A lone card, such as the waste's top, passes for the apex of a pyramid somewhere else."""
        cards = {at: seen.card for at, seen in table.sightings.items() if isinstance(at, int)}
        if len(cards) > _FEWEST_TO_TELL_A_DEAL:
            return True
        if not self._spots:
            return self._game is None or is_of_the_game(table, self._game)
        return any(card and card == self._spots[at].dealt for at, card in cards.items())

    def _is_mostly_hidden(self, scene: TableScene) -> bool:
        held = [spot.outline for spot in self._spots.values() if spot.is_held]
        is_picture_hidden = bool(scene.hands.mean() > _HIDDEN_BY_A_CUT)
        return is_picture_hidden or sum(map(scene.hides, held)) > max(
            _UNDER_A_HAND, _HIDDEN_BY_A_CUT * len(held)
        )

    def _after_a_cut(self, scene: TableScene) -> TableView | None:
        """To a camera that has been moved, or a film that cuts, the whole new picture looks like a hand."""
        seen = scan(scene.frame)
        table = self._read(seen, like=None)
        if table is None:
            self.advice = (OUT_OF_SIGHT,) if scene.hands.mean() > 2 * _HIDDEN_BY_A_CUT else ()
            return None
        # No hand lets most of the cards be read through it.
        clear = [np.array(card.outline) for card in table.sightings.values() if card.rank_sure]
        shows_through = sum(map(scene.hides, clear)) > max(_UNDER_A_HAND, len(clear) / 2)
        if not (shows_through or self._is_another_deal(table)):
            return None
        self._background, self.sees_hands = scene.small, False
        view = self._survey(table, seen, TableScene(scene.frame, scene.small), is_new=True)
        return replace(view, continuous=False) if view else None

    def _is_another_deal(self, table: PatienceTable) -> bool:
        pairs = ((seen.card, self._spots[at].dealt) for at, seen in enumerate(table.pyramid) if seen)
        agree = [now.rank == before.rank for now, before in pairs if now and before]
        return len(agree) >= _FEWEST_TO_TELL_A_DEAL and sum(agree) < len(agree) / 2

    def _glance(
        self, scene: TableScene, doubts: Collection[Place], most_surprises: int | None
    ) -> TableView | None:
        """None if too much has changed."""
        if (pack := self._pack) is None:
            return None
        spots = self._spots
        stirred = {
            at: spot for at, spot in spots.items() if spot.needs_reading(scene) or place_of(at) in doubts
        }
        outlines = [*(spot.outline for spot in stirred.values()), *self._piles.face_up_outlines()]
        seen = self._scan_again(
            scene, scene.mask_of(widened(each, _AROUND_A_CARD) for each in outlines), pack
        )
        cards = cards_in(seen, pack)
        surprises = sum(
            spot.is_surprised_by(cards) for spot in stirred.values() if not scene.hides(spot.outline)
        )
        held = sum(spot.is_held for spot in spots.values())
        if most_surprises is not None and (surprises > most_surprises or 0 < held <= surprises):
            return None
        found = {
            at: spot.find(self._nearest_to(at, cards), seen, scene, pack) for at, spot in stirred.items()
        }
        return self._view(
            {at: evidence for at, evidence in found.items() if evidence}, cards, seen, scene, pack
        )

    def _scan_again(self, scene: TableScene, cards: Mask, pack: DetectedCard) -> Scan:
        """Reads these cards and whatever has changed. The rest is searched only if the camera has moved."""
        glyph, wanted = pack.corners[0].height, grown(scene.changed, _AROUND_A_CHANGE) | cards
        if self._surfaces is None or scene.has_moved:
            seen = scan(scene.frame, glyph_height=glyph, wanted=partial(scene.holds, wanted))
        else:
            wanted = grown(scene.changed & ~scene.hands, _AROUND_A_CHANGE) | cards
            scales, boxes = Scales(scene.frame), list(map(Box._make, scene.boxes_around(wanted)))
            seen = read_search(
                scales, search_within(scales, glyph, boxes, self._surfaces), partial(scene.holds, wanted)
            )
        self._keep_surfaces(seen, scene)
        return seen

    def _keep_surfaces(self, seen: Scan, scene: TableScene) -> None:
        """What a hand hides will not count as changed when it leaves, so it is kept as it was."""
        before, now = self._surfaces, seen.surfaces
        if not scene.hands.any():
            self._surfaces = now
        elif before is None or before.shape != now.shape or scene.has_moved:
            self._surfaces = None
        else:
            self._surfaces = np.where(resized(scene.hands, now.shape[:0:-1]), before, now)

    def _read(self, seen: Scan, like: PatienceTable | None) -> PatienceTable | None:
        self.surveys += 1
        try:
            return read_scan(seen, self.rules, like, self._game.card_at(0) if self._game else None)
        except LayoutError as error:
            self.advice = (
                (f"{error.observation} {CHECK_THE_RULES}",)
                if isinstance(error, OtherGameError)
                else tuple(general_advice(seen))
            )
            return None

    def _survey(
        self, table: PatienceTable, seen: Scan, scene: TableScene, *, is_new: bool
    ) -> TableView | None:
        cards = table.detected_cards
        is_new = is_new or not self._spots or (all(table.pyramid) and self._is_another_deal(table))
        if cards and (is_new or len(cards) > sum(spot.is_held for spot in self._spots.values()) / 2):
            self._surveyed, self._pack = table, cards[len(cards) // 2]  # fewer would be a poor likeness
            self._plane = table.plane
        if (pack := self._pack) is None:
            return None
        self._surfaces = None
        self._keep_surfaces(seen, scene)
        self._take_outlines(table, is_new=is_new)
        self.advice = tuple(dict.fromkeys((*room_advice(table), *general_advice(seen), *plain_advice(table))))
        cards, found = cards_in(seen, pack), dict[Spot, CardEvidence]()
        for at, spot in self._spots.items():
            spot.needs_reading(scene)
            if (
                evidence := table.evidence(at)
                if isinstance(at, int)
                else spot.find(self._nearest_to(at, cards), seen, scene, pack)
            ):
                # A lone card may be any pile, unless it is the one that the game has there.
                is_expected = at == 0 and self._game and is_of_the_game(table, self._game)
                found[at] = replace(evidence, doubtful=False) if is_expected else evidence
        return self._view(found, cards, seen, scene, pack)

    def _take_outlines(self, table: PatienceTable, *, is_new: bool) -> None:
        if is_new:
            self._spots = {
                at: CardSpot(np.array(outline), is_face_down=at in table.face_down)
                for at, outline in enumerate(table.outlines)
            }
            outlines = {name: np.array(outline) for name, outline in table.pile_outlines.items()}
            for name, top in table.sightings.items():
                if isinstance(name, str) and not top.rank_sure and top.card in self._dealt:
                    del outlines[name]  # The discards were taken for that pile.
            self._piles = PileTracker(self.rules, outlines)
        for at, outline in enumerate(table.outlines):
            self._spots[at].outline = np.array(outline)
        for name in reserves(self.rules):
            for height, card in enumerate(table.piles[name]):
                spot = self._spots.setdefault(
                    (name, height), CardSpot(np.array(card.outline), is_held=is_new)
                )
                if card.card and card.card == spot.dealt:
                    spot.outline = np.array(card.outline)

    def _view(
        self,
        found: dict[Spot, CardEvidence],
        cards: Sequence[DetectedCard],
        seen: Scan,
        scene: TableScene,
        pack: DetectedCard,
    ) -> TableView:
        spots, piles = self._spots, self._piles
        for at, evidence in found.items():
            spots[at].evidence = evidence if evidence.corners else spots[at].evidence or evidence
        dealt = self._named({})[0] if found else {}
        read = {
            at: dealt[at] if evidence.corners else identify([evidence])[0] for at, evidence in found.items()
        }
        glimpses = {at: spot.glimpse(read.get(at), seen, scene) for at, spot in spots.items()}

        once_only = {spot.dealt for spot in spots.values() if spot.dealt and self.rules.packs == 1}
        near = self._pile_scan(cards, seen, scene, pack)
        on_top = piles.find(near, seen, scene, pack, spots[0].outline, once_only | self._dealt)
        dealt, tops = self._named(on_top) if on_top else (dealt, {})
        for at, sighting in dealt.items():
            glimpses[at] = spots[at].reconsidered(glimpses[at], sighting)
        shown = {name: piles.glimpses(name, tops.get(name), near, scene) for name in piles.face_up}
        if self._game and not all(glimpses.values()):
            # A camera that joins a game may have missed a pile, so one that it has never found is not empty.
            unfound = (name for name in piles.face_up if name not in piles.outlines)
            shown |= {name: (HIDDEN,) for name in unfound if self._game.pile(name).cards}
        view = TableView((None,) * self.rules.places, shown)
        covered = (
            with_spots_under(at for at, glimpse in glimpses.items() if glimpse)
            if self.rules.face_down
            else ()
        )
        for at, glimpse in glimpses.items():
            if glimpse or at in covered:
                view = view.with_spot(at, glimpse or Glimpse())
        is_bare = not any(glimpses.values()) and not any(shown.values())
        return replace(view, stock_is_gone=is_bare and piles.stock_is_gone)

    def _named(
        self, tops: dict[PileName, CardEvidence]
    ) -> tuple[dict[Spot, Sighting], dict[PileName, Sighting]]:
        """Names these and every dealt card that was read together, since the pack has only one of each."""
        dealt = {at: spot.evidence for at, spot in self._spots.items() if spot.evidence}
        named = identify([*dealt.values(), *tops.values()], self.rules.packs)
        return dict(zip(dealt, named, strict=False)), dict(zip(tops, named[len(dealt) :], strict=True))

    def _nearest_to(self, at: Spot, cards: Sequence[DetectedCard]) -> Sequence[DetectedCard]:
        """A column's cards may lie so close that one would pass for being in two spots."""
        if isinstance(at, int):
            return cards
        column = {
            key: spot.outline.mean(axis=0) for key, spot in self._spots.items() if place_of(key) == at[0]
        }
        return [c for c in cards if at == min(column, key=lambda key: np.hypot(*column[key] - c.middle))]

    def _beside_the_spots(self, cards: Sequence[DetectedCard]) -> list[DetectedCard]:
        points = np.array([card.corners[0].at for card in cards]).reshape(-1, 2)
        inside = np.zeros(len(cards), bool)
        for spot in self._spots.values():
            if spot.is_held:
                inside |= (np.abs(within(frame_of(spot.outline), points)) < _EDGE).all(axis=1)
        return [card for card, is_inside in zip(cards, inside, strict=True) if not is_inside]

    def _pile_scan(
        self, cards: Sequence[DetectedCard], seen: Scan, scene: TableScene, pack: DetectedCard
    ) -> PileScan:
        outlines = self._piles.outlines
        are_all = outlines.keys() >= set(self._piles.face_up)
        above = outlines and from_above(
            scene.frame, self._plane, list(outlines.values()), pack, are_all=are_all
        )
        if not above:
            return PileScan(seen, np.eye(3), self._beside_the_spots(cards))
        elsewhere = [card for card in cards if not above.shows(card.middle)]
        return replace(above, cards=self._beside_the_spots([*above.cards, *elsewhere]))


def room_advice(table: PatienceTable) -> list[str]:
    """The first rows show where the rest will lie, and so whether they will fit."""
    if sum(seen is not None for seen in table.pyramid) < _FEWEST_FOR_A_FORECAST:
        return []
    tops = np.vstack([part_of(np.array(outline), *_INDEX_BAND) for outline in table.outlines])
    if ((tops >= 0) & (tops < table.size)).all():
        return []
    return ["The whole pyramid does not fit in the picture: move the camera back, or aim it again."]
