"""Draws what each stage of the reader saw, so that a misread can be traced to the stage that made it."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from pyramid_core.cards import SUITS
from vision.arrays import Floats, Image
from vision.detect.cards import find_cards
from vision.detect.corners import Scan
from vision.detect.sighting import Sighting, outline_of
from vision.detect.symbols import GLYPHS

_PANEL_SIDE = 1280
_SURE, _DOUBTFUL, _UNREAD, _JOINED = (70, 190, 30), (0, 165, 255), (60, 60, 230), (230, 140, 20)
_SURFACE_TINTS = np.array([(0, 0, 0), (120, 255, 120), (255, 90, 200)])
_Colour = tuple[int, int, int]


class _Panel:
    def __init__(self, image: Image, title: str) -> None:
        self.scale = _PANEL_SIDE / max(image.shape[:2])
        size = [max(1, round(side * self.scale)) for side in image.shape[1::-1]]
        self.picture, self.title = cv2.resize(image, size, interpolation=cv2.INTER_AREA), title

    def line(self, points: Floats | Sequence[Sequence[float]], colour: _Colour, closed: bool = False) -> None:
        pixels = np.rint(np.array(points) * self.scale).astype(np.int32)
        cv2.polylines(self.picture, [pixels], closed, colour, 2, cv2.LINE_AA)

    def label(self, text: str, at: Floats, colour: _Colour) -> None:
        x, y = np.rint(at * self.scale).astype(int).tolist()
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
        cv2.rectangle(self.picture, (x - 2, y - height - 2), (x + width + 2, y + 4), colour, -1)
        cv2.putText(self.picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)

    def titled(self) -> Image:
        picture = cv2.copyMakeBorder(self.picture, 40, 4, 4, 4, cv2.BORDER_CONSTANT, value=(30, 30, 30))
        return cv2.putText(
            picture, self.title, (10, 28), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (255,) * 3, 1, cv2.LINE_AA
        )


def draw_stages(seen: Scan, sightings: Iterable[Sighting]) -> bytes:
    """A PNG of four panels: surfaces, corner indices, whole cards, and the answer."""
    top, bottom = [_surfaces(seen), _corners(seen)], [_cards(seen), _answer(seen, sightings)]
    sheet = np.vstack([np.hstack([panel.titled() for panel in row]) for row in (top, bottom)])
    return cv2.imencode(".png", sheet)[1].tobytes()


def _surfaces(seen: Scan) -> _Panel:
    panel = _Panel(seen.scales.image, "1. Surfaces: faces green, backs violet")
    tints = np.tensordot(seen.surfaces, _SURFACE_TINTS, (0, 0)).astype(np.uint8)
    panel.picture = cv2.addWeighted(panel.picture, 0.6, cv2.resize(tints, panel.picture.shape[1::-1]), 0.4, 0)
    return panel


def _corners(seen: Scan) -> _Panel:
    panel = _Panel(seen.scales.image, "2. Indices, with the chance of each that is not certain")
    box = np.array([(-0.5, -0.65), (0.5, -0.65), (0.5, 1.55), (-0.5, 1.55)])
    for corner in seen.corners:
        clear = corner.clarity > 0.95
        text = GLYPHS[corner.glyphs.argmax()] + SUITS[corner.suits.argmax()]
        colour = _SURE if clear else _DOUBTFUL
        panel.line(corner.at + box @ np.array([corner.right, corner.down]), colour, closed=True)
        panel.label(
            text if clear else f"{text} {corner.clarity:.0%}", corner.at + (1.3 * corner.height, 0), colour
        )
    return panel


def _cards(seen: Scan) -> _Panel:
    panel = _Panel(seen.scales.image, "3. Cards, each joined to its indices")
    for card in find_cards(seen.corners):
        colour = _JOINED if card.presence > 0.9 else _DOUBTFUL
        panel.line(outline_of(card.frame), colour, closed=True)
        for corner in card.corners:
            panel.line(np.array([corner.at, card.middle]), colour)
    return panel


def _answer(seen: Scan, sightings: Iterable[Sighting]) -> _Panel:
    panel = _Panel(seen.scales.image, "4. The answer: ? is doubtful, ?? is unread")
    for sighting in sightings:
        colour = _SURE if sighting.sure else _DOUBTFUL if sighting.card else _UNREAD
        panel.line(sighting.outline, colour, closed=True)
        panel.label(str(sighting), (0.45, 0.3, 0.1, 0.15) @ np.array(sighting.outline), colour)
    return panel
