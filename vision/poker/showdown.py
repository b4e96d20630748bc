"""Reads the six-card pyramids of a poker showdown from a picture."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from pyramid_core import Card, InputError
from pyramid_core.cards import parse_card
from pyramid_core.phrases import listed
from vision.arrays import Floats
from vision.detect.corners import scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.plane import project
from vision.detect.sighting import Outline, Sighting
from vision.layout.advice import advise, duplicates_advice, refusal
from vision.layout.lattice import triangle
from vision.layout.patches import CARD_AREA, Patch
from vision.layout.places import Layout
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop, read_closely
from vision.pictures import Picture, load_picture
from vision.poker.pyramids import MOST_PLAYERS, PLACES, ROWS, find_pyramids, is_bare, is_face_down

_MOSTLY_UNSEEN = 3  # places with no index, beyond which the rest may be in the wrong ones
_CLEAR = 0.99  # the presence of a card that should have had a place
_PYRAMID_AREAS = 3.3, 7  # in cards: six of them, from tightly overlapped to apart
_TRIANGULAR = 0.8  # a pyramid fills less than this of its bounding rectangle, and a sheet of paper more
_STRAYS = "Some face-up cards are in no pyramid: check that every player was found."


class Showdown(list[list[Sighting | None]]):
    """The pyramids clockwise, each six sightings from its top card down; None is a card still face down."""

    advice: tuple[str, ...] = ()
    """What would make a better picture, when anything is in doubt."""

    def __init__(
        self, _evidence: Mapping[tuple[int, int], CardEvidence], _outlines: Sequence[Sequence[Outline]]
    ) -> None:
        self._evidence, self._outlines = _evidence, _outlines
        seen = dict(zip(_evidence, identify(list(_evidence.values())), strict=True))
        super().__init__(
            [seen.get((pyramid, place)) for place in range(PLACES)] for pyramid in range(len(_outlines))
        )

    def corrected(self, pyramid: int, place: int, card: Card | str | None) -> "Showdown":
        """The showdown with a person's word for one card (None: face down), and the rest worked out again."""
        if pyramid not in range(len(self)) or place not in range(PLACES):
            raise InputError(f"There are {len(self)} pyramids of {PLACES} places, each counted from 0.")
        evidence = dict(self._evidence)
        before = evidence.pop((pyramid, place), CardEvidence(self._outlines[pyramid][place]))
        if card is not None:
            evidence[pyramid, place] = replace(before, told=parse_card(card))
        corrected = Showdown(evidence, self._outlines)
        corrected.advice = self.advice
        return corrected


def read_showdown(picture: Picture) -> Showdown:
    """Reads every pyramid that has a card face up. Raises LayoutError, with advice, if there is none."""
    return read_table(Tabletop.of(scan(load_picture(picture))))


def read_table(top: Tabletop) -> Showdown:
    return read_closely(top, _read, lambda showdown: not showdown.advice and all(map(all, showdown)))


def _read(top: Tabletop) -> Showdown:
    layouts = find_pyramids(top, top.cards)
    if not layouts:
        usual = (
            "Lay each player's cards in rows of one, two and three, and take them from above in good light."
        )
        raise refusal("No six-card pyramid was found.", top.picture, usual)
    others = [card for card in top.cards if not any(card in layout.members.values() for layout in layouts)]
    patches = Surfaces(top).face_patches(frame for layout in layouts for frame in layout.frames)
    unread = [layout for patch in patches for layout in _unread_pyramid(patch)]
    layouts = _clockwise(top, [*layouts, *unread][:MOST_PLAYERS])
    evidence = {}
    for number, layout in enumerate(layouts):
        missing = [place for place in range(PLACES) if place not in layout.members]
        face_down = [place for place in missing if layout.members and is_face_down(top, layout, place)]
        # Where the table shows in a place, the cards may be in the wrong ones, or be no pyramid at all.
        doubtful = len(missing) > _MOSTLY_UNSEEN or any(is_bare(top, layout, place) for place in face_down)
        if layout.members:
            found = zip(missing, top.look_again(layout.frames[missing]), strict=True)
            layout.members.update(
                (place, card)
                for place, card in found
                if card and (place not in face_down or card.presence > _CLEAR)
            )
        for place in range(PLACES):
            if place in layout.members or place not in face_down:
                corners = layout.corners(place, others) if place in layout.members else ()
                evidence[number, place] = CardEvidence(top.outline(layout.frames[place]), corners, doubtful)
    showdown = Showdown(evidence, [top.outlines(layout.frames) for layout in layouts])

    troubled: dict[str, list[Floats]] = defaultdict(list)
    clear: list[Floats] = []
    for number, place in evidence:
        seen = showdown[number][place]
        (clear if seen and (seen.sure or seen.duplicate) else troubled[f"pyramid {number + 1}"]).append(
            layouts[number].frames[place]
        )
    strays = [card for card in others if card.shows_both_ends and card.presence > _CLEAR]
    showdown.advice = (
        *advise(top, troubled, clear),
        *([f"Or take a close-up of {listed(troubled)}."] if troubled and len(layouts) > 1 else []),
        *duplicates_advice(seen for pyramid in showdown for seen in pyramid if seen),
        *[_STRAYS] * bool(strays),
    )
    return showdown


def _unread_pyramid(patch: Patch) -> Iterator[Layout]:
    """Rough places for faces that have a pyramid's size and shape, so that no player is passed over."""
    rectangle = 4 * float(np.linalg.norm(patch.frame[1:], axis=1).prod()) / CARD_AREA
    if _PYRAMID_AREAS[0] < patch.inked_area <= patch.area < min(_PYRAMID_AREAS[1], _TRIANGULAR * rectangle):
        corners = cv2.minEnclosingTriangle(patch.points.astype(np.float32)[:, None])[1].reshape(3, 2)
        middle = patch.points.mean(0)
        # The apex is the corner that is as far from one of the others as from the other.
        sides = np.linalg.norm(np.roll(corners, 1, 0) - corners, axis=1)
        x, y = down = middle - corners[np.abs(sides - np.roll(sides, -1)).argmin()]
        axes = np.array([(y, -x), (x, y)]) / np.hypot(*down)
        cells = np.array([(1.1 * (column - row / 2), 0.7 * (row - 4 / 3)) for row, column in triangle(ROWS)])
        yield Layout(np.array([(middle + cell @ axes, *axes * [[0.5], [0.7]]) for cell in cells]), {})


def _clockwise(top: Tabletop, layouts: Sequence[Layout]) -> list[Layout]:
    """Starting from the bottom of the picture, where the photographer sits."""
    middles = np.array([layout.frames[:, 0].mean(0) for layout in layouts])
    x, y = (project(top.to_picture, middles) - project(top.to_picture, middles.mean(0))).T
    bearings = np.arctan2(-x, y)
    order = np.argsort((bearings - bearings[np.abs(bearings).argmin()]) % (2 * np.pi))
    return [layouts[i] for i in order]
