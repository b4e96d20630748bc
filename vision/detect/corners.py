"""Finds and reads every corner index in a picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.arrays import Bools, Floats, Image
from vision.detect.faces import checked_by_faces
from vision.detect.indices import FAINTEST, Indices, distinct, read_candidates, read_indices, square_aims
from vision.detect.scales import Scales
from vision.detect.search import Search, search

_SAME_PEAK = 0.35  # glyph heights: candidates closer than this are one, found at two scales
_OVER_THE_CARD = np.array([(x, y) for x in (0.1, 0.9, 1.7) for y in (0.1, 0.6, 1.1, 1.6)])  # in reaches
# The share of a card that may look like bare table, and the log odds lost as the rest does, up to a limit.
_BARE_ALLOWED, _BARE_PENALTY, _BARE_LIMIT = 0.15, 9, 0.5
_BACK_ALLOWED, _BACK_PENALTY = 0.3, 5
_ANY_SUIT = 0.5


@dataclass(frozen=True, eq=False)
class Corner:
    """One index. Vectors are in the picture's pixels."""

    at: Floats  # the middle of the rank glyph
    down: Floats  # the card's axes, each as long as the glyph is high
    right: Floats
    reach: Floats  # a guess at the way to the card's middle, sideways and down, in glyph heights
    presence: float  # the chance that this is an index at all
    glyphs: Floats  # if it is, the chance of each of GLYPHS
    suits: Floats
    on_right: float  # the chance that it is a top right corner, as packs with four indices have
    covered: float  # the chance that another card lies on this one, close by
    is_belied: bool = False  # it reads as a numeral, and its card more likely than not shows a court

    @cached_property
    def height(self) -> float:
        return math.hypot(*self.down.tolist())

    @cached_property
    def clarity(self) -> float:
        return float(self.presence * max(self.glyphs.tolist()) * max(self.suits.tolist()))


@dataclass(frozen=True)
class Scan:
    """All that the networks saw in one picture."""

    scales: Scales
    corners: list[Corner]
    surfaces: Floats  # a coarse map of the chances of table, face and back

    @property
    def size(self) -> tuple[int, int]:
        return self.scales.size

    def shows(self, points: Floats) -> Floats:
        (width, height), x, y = self.size, points[..., 0], points[..., 1]
        return np.asarray((x >= 0) & (x < width) & (y >= 0) & (y < height))

    def colours(self, points: Floats) -> Floats:
        pixels = points.clip(0, np.array(self.size) - 1).astype(int)
        return np.asarray(self.scales.image[pixels[..., 1], pixels[..., 0]], float)

    def shades(self, points: Floats) -> Floats:
        """The darkest channel of each point's colour: ink of any colour is dark in one."""
        return np.asarray(self.colours(points).min(-1))

    def surface(self, points: Floats) -> Floats:
        """The mean chances of table, face and back over some points of the picture."""
        return np.asarray(self.surfaces_at(points).mean(1))

    def surfaces_at(self, points: Floats) -> Floats:
        """The chances of table, face and back (the first axis) at each point."""
        cells = np.array(self.surfaces.shape[:0:-1])
        at = np.clip(points * cells / self.size, 0, cells - 1).astype(int)
        return np.asarray(self.surfaces[:, at[..., 1], at[..., 0]])


def scan(
    image: Image, *, glyph_height: float | None = None, wanted: Callable[[Floats], Bools] | None = None
) -> Scan:
    """Video saves time by giving the indices' height, and a test for the places worth reading."""
    scales = Scales(image)
    return read_search(scales, search(scales, glyph_height), wanted)


def read_search(scales: Scales, searched: Search, wanted: Callable[[Floats], Bools] | None = None) -> Scan:
    found, surfaces = searched
    found = found[wanted(found[:, :2])] if wanted else found
    found = found[distinct(found[:, :2], np.hypot(*found[:, 2:4].T), found[:, 4], _SAME_PEAK)]
    seen = Scan(scales, [], surfaces)
    indices = read_candidates(scales, square_aims(found[:, :2], found[:, 2:4]), found[:, 4])
    indices = indices.weighed(_card_odds(seen, indices))
    return replace(seen, corners=_corners(scales, indices.only(indices.presence > FAINTEST)))


def read_corners(scales: Scales, aims: Floats) -> list[Corner]:
    """Reads an index at about each aim: a glyph's middle, and its rightward and downward vectors."""
    return _corners(scales, read_indices(scales, aims, np.ones(len(aims))))


def _card_odds(seen: Scan, indices: Indices) -> Floats:
    """An index is suspect if much of the card that it implies would be bare table, or if it is on a back."""
    aims = indices.inward_aims
    points = aims[:, :1] + (_OVER_THE_CARD * indices.reach[:, None]) @ aims[:, 1:]
    shown = seen.shows(points)
    table, _, back = seen.surfaces_at(points)
    bare, on_a_back = (table * shown).sum(1) / np.maximum(shown.sum(1), 1), back[:, 0]
    penalty = _BARE_PENALTY * (bare - _BARE_ALLOWED).clip(0, _BARE_LIMIT)
    return np.asarray(np.exp(-penalty - _BACK_PENALTY * (on_a_back - _BACK_ALLOWED).clip(0)))


def _corners(scales: Scales, indices: Indices) -> list[Corner]:
    glyphs, suits, belied = checked_by_faces(scales, indices)
    if scales.is_grey:  # the readers take grey ink for black
        suits = (1 - _ANY_SUIT) * suits + _ANY_SUIT / suits.shape[1]
    at, right, down = indices.aims.transpose(1, 0, 2)
    fields = at, down, right, indices.reach, indices.presence.tolist(), glyphs, suits
    return list(map(Corner, *fields, indices.on_right.tolist(), indices.covered.tolist(), belied.tolist()))
