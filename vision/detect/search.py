"""Runs the finder over a picture at several sizes, and lists the places that may be indices."""

from typing import NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.detect.networks import CELL, USUAL_HEIGHT, glyph_peaks, run_finder, softmax
from vision.detect.scales import Scales

MOST_CANDIDATES = 500  # two whole packs with four indices a card, and some to spare
FIRM = 0.35  # the finder's score for a candidate that is more likely an index than not
_MOST_PIXELS = 2_100_000  # the finder's time is proportional to this
_MOST_ENLARGEMENT = 1.6
_SCALE_STEP = 2.4
_SMALLEST_SIDE = 200
_LEAST_DETAIL = 0.6  # of the finest scale: a few cards may be much further off than the rest
_BEST_FOR_SURFACES = 10  # a glyph's height: the finder then sees much of a card at once


class FinderOutput(NamedTuple):
    candidates: Floats
    """A row for each: its place (2), its downward vector (2) and the finder's score."""
    surfaces: dict[float, Floats]
    """By scale."""

    def surface_chances(self, glyph_height: float | None) -> Floats:
        """A coarse map of table, face and back, at the scale that suits such indices."""
        wanted = _BEST_FOR_SURFACES / glyph_height if glyph_height else max(self.surfaces)
        return softmax(
            self.surfaces[min(self.surfaces, key=lambda scale: abs(np.log(scale / wanted)))], axis=0
        )


def search(scales: Scales, glyph_height: float | None = None) -> FinderOutput:
    """The finest scale takes most of the time, so it goes last, and only as fine as the others suggest."""
    height, width = scales.image.shape[:2]
    finest = scale = min((_MOST_PIXELS / (width * height)) ** 0.5, _MOST_ENLARGEMENT)
    found = FinderOutput(np.empty((0, 5)), {})
    if glyph_height:
        return _with_scale(found, scales, min(finest, (USUAL_HEIGHT - 1) / glyph_height))
    while max(width, height) * (scale := scale / _SCALE_STEP) >= _SMALLEST_SIDE:
        found = _with_scale(found, scales, scale)
    heights = np.hypot(*found.candidates[found.candidates[:, 4] > FIRM, 2:4].T)
    if len(heights) >= 8:
        finest = float(np.clip(USUAL_HEIGHT / np.percentile(heights, 10), _LEAST_DETAIL * finest, finest))
    return _with_scale(found, scales, finest)


def _with_scale(found: FinderOutput, scales: Scales, scale: float) -> FinderOutput:
    maps, surfaces = run_finder(scales.for_search(scale))
    places, downs, scores = glyph_peaks(maps, least=0.12, most=MOST_CANDIDATES)
    stretch = np.array(scales.image.shape[1::-1]) / maps.shape[:0:-1] / CELL
    candidates = np.column_stack([(places + 0.5) * stretch - 0.5, downs * stretch, scores])
    return FinderOutput(np.vstack([found.candidates, candidates]), found.surfaces | {scale: surfaces})
