"""Finds and reads every corner index in a picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.arrays import Bools, Floats, Image
from vision.detect.networks import USUAL_REACH, corrected_aim, run_reader
from vision.detect.plane import right_of
from vision.detect.scales import Scales
from vision.detect.search import FIRM, MOST_CANDIDATES, search

_FAINTEST = 0.2  # the least presence that is worth passing on
_OVER_THE_CARD = np.array([(x, y) for x in (0.1, 0.9, 1.7) for y in (0.1, 0.6, 1.1, 1.6)])  # in reaches
_USUAL_SCORE = 0.5  # the finder's, for a true index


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

    @cached_property
    def height(self) -> float:
        return float(np.hypot(*self.down))

    @cached_property
    def clarity(self) -> float:
        return float(self.presence * self.glyphs.max() * self.suits.max())

    def weighed(self, odds: float) -> "Corner":
        """With further evidence on whether it is an index at all."""
        return replace(self, presence=odds * self.presence / (odds * self.presence + 1 - self.presence))


@dataclass(frozen=True)
class Scan:
    """All that the networks saw in one picture."""

    scales: Scales
    corners: list[Corner]
    surfaces: Floats  # a coarse map of the chances of table, face and back

    @property
    def size(self) -> tuple[int, int]:
        height, width = self.scales.image.shape[:2]
        return width, height

    def shows(self, points: Floats) -> Floats:
        return np.asarray(((points >= 0) & (points < self.size)).all(-1))

    def colours(self, points: Floats) -> Floats:
        pixels = points.clip(0, np.array(self.size) - 1).astype(int)
        return np.asarray(self.scales.image[pixels[..., 1], pixels[..., 0]], float)

    def shades(self, points: Floats) -> Floats:
        """The darkest channel of each point's colour: ink of any colour is dark in one."""
        return np.asarray(self.colours(points).min(-1))

    def surface(self, points: Floats) -> Floats:
        """The mean chances of table, face and back over some points of the picture."""
        cells = np.array(self.surfaces.shape[:0:-1])
        x, y = np.clip(points * cells / self.size, 0, cells - 1).astype(int).T
        return np.asarray(self.surfaces[:, y, x].mean(1))


def scan(
    image: Image, *, glyph_height: float | None = None, wanted: Callable[[Floats], Bools] | None = None
) -> Scan:
    """Video saves time by giving the indices' height, and a test for the places worth reading."""
    scales = Scales(image)
    searched = search(scales, glyph_height)
    found = searched.candidates
    found = found[wanted(found[:, :2])] if wanted else found
    found = found[_distinct(found[:, :2], np.hypot(*found[:, 2:4].T), found[:, 4], 0.35)[:MOST_CANDIDATES]]
    corners = _read_candidates(scales, found[:, :2], found[:, 2:4], found[:, 4])
    clear = [corner.height for corner in corners if corner.clarity > 0.8]
    seen = Scan(scales, corners, searched.surface_chances(float(np.median(clear)) if clear else None))
    corners = [corner.weighed(_card_odds(seen, corner)) for corner in corners]
    return replace(seen, corners=[corner for corner in corners if corner.presence > _FAINTEST])


def _card_odds(seen: Scan, corner: Corner) -> float:
    """An index is suspect if much of the card that it implies would be bare table."""
    side = -1 if corner.on_right > 0.5 else 1
    points = corner.at + (_OVER_THE_CARD * corner.reach) @ np.array([side * corner.right, corner.down])
    points = points[seen.shows(points)]
    bare = seen.surface(points)[0] if len(points) else 0
    return float(np.exp(-9 * np.clip(bare - 0.15, 0, 0.5)))


def read_corners(scales: Scales, places: Floats, downs: Floats, odds: Floats | None = None) -> list[Corner]:
    """Reads an index at about each place, and again where the first look was badly aimed or unclear.

    `odds` multiply the reader's own odds that each is an index at all.
    """
    odds = np.ones(len(places)) if odds is None else odds
    corners = _look(scales, places, downs, odds)
    for attempt, least in enumerate((0.02, 0.1)):
        again = [
            i
            for i, corner in enumerate(corners)
            if corner.presence > least and (corner.clarity < 0.985 or _moved(corner, places[i], downs[i]))
        ]
        places, downs = _aims(corners)
        for i, corner in zip(again, _look(scales, places[again], downs[again], odds[again]), strict=True):
            corners[i] = _averaged([corner, corners[i]]) if attempt else corner
    return corners


def _read_candidates(scales: Scales, places: Floats, downs: Floats, scores: Floats) -> list[Corner]:
    """Reads the finder's firm candidates, then those of the rest that are the same size as the clear ones."""
    # The finder sees more of the surroundings than the reader does, so its doubt counts too.
    odds, firm = np.minimum(scores / _USUAL_SCORE, 1.2) ** 2.5, scores > FIRM
    corners = read_corners(scales, places[firm], downs[firm], odds[firm])
    clear = [corner for corner in corners if corner.clarity > 0.9]
    fit = _size_odds(places, downs, clear)
    weak = np.flatnonzero(~firm & (odds * fit > 0.025))
    # It is surer of where an index is than of which way it faces.
    turn = [i for i, c in zip(np.flatnonzero(firm), corners, strict=True) if c.presence < 0.5 < fit[i]][:16]
    corners += read_corners(
        scales,
        np.vstack([places[weak], *[places[turn]] * 3]),
        np.vstack([downs[weak], -downs[turn], right_of(downs[turn]), -right_of(downs[turn])]),
        np.concatenate([odds[weak], *[0.2 * odds[turn]] * 3]),
    )
    fit = _size_odds(*_aims(corners), clear)
    corners = [corner.weighed(each) for corner, each in zip(corners, fit, strict=True)]
    corners = [corner for corner in corners if corner.presence > _FAINTEST]
    places, downs = _aims(corners)
    merits = np.array([corner.presence * corner.clarity for corner in corners])
    return [corners[i] for i in _distinct(places, np.hypot(*downs.T), merits, 0.7)]


def _size_odds(places: Floats, downs: Floats, clear: Sequence[Corner]) -> Floats:
    """Cards near each other are about one size, so a much larger or smaller index is suspect."""
    if len(clear) < 2:
        return np.ones(len(places))
    clear_places, clear_downs = _aims(clear)
    nearest = np.linalg.norm(places[:, None] - clear_places, axis=2).argsort(1)[:, :7]
    ratios = np.hypot(*downs.T) / np.median(np.hypot(*clear_downs.T)[nearest], 1)
    return np.asarray(np.exp(-14 * (np.abs(np.log(ratios)) - 0.3).clip(0, 0.42)))


def _aims(corners: Sequence[Corner]) -> tuple[Floats, Floats]:
    places, downs = np.array([(c.at, c.down) for c in corners]).reshape(-1, 2, 2).transpose(1, 0, 2)
    return places, downs


def _look(scales: Scales, places: Floats, downs: Floats, odds: Floats) -> list[Corner]:
    if not len(places):
        return []
    seen = run_reader([scales.crop(at, down) for at, down in zip(places, downs, strict=True)])
    aims, reaches = corrected_aim(places, downs, seen.pose), np.exp(seen.pose[:, 6:]) * USUAL_REACH
    glyphs, nothing = seen.glyphs[:, :-1] + 1e-12, seen.glyphs[:, -1]
    something = glyphs.sum(1)
    presence = odds * something / (odds * something + nothing)
    fields = *aims, reaches, presence, glyphs / something[:, None], seen.suits, *seen.flags.T
    return [Corner(*values) for values in zip(*fields, strict=True)]


def _moved(corner: Corner, at: Floats, down: Floats) -> bool:
    return bool(np.hypot(*corner.at - at) + np.hypot(*corner.down - down) > 0.3 * corner.height)


def _averaged(looks: Sequence[Corner]) -> Corner:
    """The first look's pose, with the chances that all the looks give."""
    chances = ("presence", "glyphs", "suits", "on_right", "covered")
    return replace(
        looks[0], **{name: np.mean([getattr(look, name) for look in looks], 0) for name in chances}
    )


def _distinct(places: Floats, heights: Floats, scores: Floats, spacing: float) -> list[int]:
    """Best first, leaving out any within `spacing` glyph heights of a better one."""
    kept: list[int] = []
    free = np.ones(len(places), bool)
    for i in np.argsort(-scores):
        if free[i]:
            kept.append(int(i))
            free &= np.hypot(*(places - places[i]).T) > spacing * np.minimum(heights, heights[i])
    return kept
