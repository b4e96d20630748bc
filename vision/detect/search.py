"""Lists the places that may be indices, without searching bare table.

A survey of the whole picture, reduced, shows where cards lie and how large they are. Each patch of cards is
then searched at the one scale that suits it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Image, percentile
from vision.detect.networks import SURFACE_CELL, FinderOutput, glyph_peaks, run_finder
from vision.detect.scales import Box, Scales

MOST_CANDIDATES = 500  # two whole packs with four indices a card, and some to spare
FIRM = 0.35  # the finder's score for a candidate that is more likely an index than not
_BEYOND_DOUBT = 0.5  # for one that stands even if a closer search misses it
_FAINTEST = 0.17  # and for one that is worth a look

# The finder's time is proportional to the pixels that it is given.
_SURVEY_PIXELS = 170_000  # a 1080p table's cards are still some 25 pixels wide
_MOST_PIXELS = 2_100_000  # in all the patches together: a whole 1080p frame
_MOST_ENLARGEMENT = 1.6
_SCALE_STEP = 2.4  # the finder's glyphs, 6 to 30 pixels high, span two such steps
_FURTHER_OFF = 1.2  # the least scale for a lesser patch, relative to the largest one's
_WORTHWHILE = 1.2  # the least gain in scale for which a patch is searched again
_SMALLEST_SIDE = 200  # pixels, of the coarsest survey

# Glyph heights, in the pixels that the finder is given.
_BEST_HEIGHT = 10.6  # what a patch's smaller glyphs are scaled to
_TOO_SMALL, _TOO_LARGE = 7.3, 24  # outside these it begins to miss some
_SMALLER_GLYPHS = 15  # the percentile that counts as those
# From the cards alone it overrates glyphs below this height, and this power of the estimate undoes that.
_TRUE_ESTIMATE, _ESTIMATE_POWER = 11, 2

_BARE = 0.45  # the chance of table above which a cell of the survey is not searched
_BLANK = 24  # grey levels: nor is a cell with less contrast than this, which a white table has
_MARGIN = 1  # cells of the survey, searched all round those
_PLENTY = 8  # small indices. No card lies so much nearer than those that its own are too large to find
_ENOUGH = 3  # firm candidates. With fewer, the cards may have been too small for the survey to notice


class Search(NamedTuple):
    candidates: Floats
    """A row for each: its place (2), its downward vector (2) and the finder's score."""
    surfaces: Floats
    """A coarse map of the chances of table, face and back."""


def search(scales: Scales, glyph_height: float | None = None) -> Search:
    """Given the glyphs' height, the whole picture is searched once, at the scale for that."""
    whole = Box(0, 0, *scales.size)
    finest = min((_MOST_PIXELS / whole.area) ** 0.5, _MOST_ENLARGEMENT)
    if glyph_height:
        candidates, maps = _search_box(scales, whole, min(finest, _BEST_HEIGHT / glyph_height))
        return Search(candidates, maps.surfaces)

    survey_scale = scale = min((_SURVEY_PIXELS / whole.area) ** 0.5, 1)
    reduced = scales.for_search(whole, scale)
    surveyed, survey = _search_view(reduced, whole)
    patches = list(_patches(survey, reduced, surveyed, whole, scale))
    has_small_cards = ((surveyed[:, 4] > FIRM) & (scale * _heights(surveyed) < _BEST_HEIGHT)).sum() >= _PLENTY
    while not has_small_cards and max(scales.size) * (scale := scale / _SCALE_STEP) >= _SMALLEST_SIDE:
        surveyed = np.vstack([surveyed, _search_box(scales, whole, scale)[0]])

    found, details, least = [], [], 0.0
    limit = min((_MOST_PIXELS / max(1, sum(box.area for box, _ in patches))) ** 0.5, _MOST_ENLARGEMENT)
    for box, wanted in patches:
        if max(wanted, least) <= survey_scale:
            continue
        candidates, maps, scale = _search_patch(scales, box, min(max(wanted, least), limit), limit)
        # The largest patch comes first. A lone card says little of its own size, and may lie further off.
        least = least or _FURTHER_OFF * scale
        found.append(candidates)
        details.append((box, maps.surfaces))
        superseded = box.contains(surveyed[:, :2]) & (scale * _heights(surveyed) < _TOO_LARGE)
        surveyed = surveyed[~superseded | (surveyed[:, 4] > _BEYOND_DOUBT)]
    candidates = np.vstack([surveyed, *found])
    if (candidates[:, 4] > FIRM).sum() < _ENOUGH:
        candidates = np.vstack([candidates, _search_box(scales, whole, finest)[0]])
    return Search(candidates, _with_details(survey.surfaces, details, whole))


def search_within(scales: Scales, glyph_height: float, boxes: Sequence[Box], surfaces: Floats) -> Search:
    """Only these parts are searched. The map of `surfaces` is known for the rest."""
    whole = Box(0, 0, *scales.size)
    scale = min((_MOST_PIXELS / whole.area) ** 0.5, _MOST_ENLARGEMENT, _BEST_HEIGHT / glyph_height)
    found, surfaces = [np.empty((0, 5))], surfaces.copy()
    density = np.tile(np.divide(surfaces.shape[:0:-1], scales.size), 2)
    for box in boxes:
        candidates, maps = _search_box(scales, box, scale)
        found.append(candidates)
        part = surfaces.transpose(1, 2, 0)[Box(*np.rint(box * density).astype(int).tolist()).slices]
        if part.size:
            part[:] = cv2.resize(maps.surfaces.transpose(1, 2, 0), part.shape[1::-1])
    return Search(np.vstack(found), surfaces)


def _search_patch(scales: Scales, box: Box, scale: float, limit: float) -> tuple[Floats, FinderOutput, float]:
    """Searches again, up to the scale `limit`, if the glyphs prove smaller than the survey thought."""
    candidates, maps = _search_box(scales, box, scale)
    heights = _heights(candidates[candidates[:, 4] > FIRM])
    smaller = float(percentile(heights, _SMALLER_GLYPHS)) if len(heights) else np.inf
    if scale * smaller < _TOO_SMALL and (finer := min(_BEST_HEIGHT / smaller, limit)) > _WORTHWHILE * scale:
        return *_search_box(scales, box, finer), finer
    return candidates, maps, scale


def _heights(candidates: Floats) -> Floats:
    return np.asarray(np.hypot(*candidates[:, 2:4].T))


def _search_box(scales: Scales, box: Box, scale: float) -> tuple[Floats, FinderOutput]:
    return _search_view(scales.for_search(box, scale), box)


def _search_view(view: Image, box: Box) -> tuple[Floats, FinderOutput]:
    maps = run_finder(view)
    places, downs, scores = glyph_peaks(maps.glyphs, least=_FAINTEST, most=MOST_CANDIDATES)
    stretch = np.array(box.size) / maps.heights.shape[::-1] / SURFACE_CELL
    places = (places + 0.5) * stretch - 0.5 + (box.left, box.top)
    return np.column_stack([places, downs * stretch, scores]), maps


def _patches(
    survey: FinderOutput, reduced: Image, candidates: Floats, whole: Box, scale: float
) -> Iterator[tuple[Box, float]]:
    """Each patch of cards, largest first, and the scale that would suit it."""
    rows, columns = survey.heights.shape
    cell = np.array(whole.size) / (columns, rows)
    marked = _contrast(reduced) > _BLANK
    card_like = (marked & (survey.surfaces[0] < _BARE)).astype(np.uint8)
    x, y = (candidates[candidates[:, 4] > FIRM, :2] / cell).clip(0, (columns - 1, rows - 1)).astype(int).T
    card_like[y, x] = 1
    grown = cv2.dilate(card_like, np.ones((2 * _MARGIN + 1,) * 2, np.uint8))
    _, _, stats, _ = cv2.connectedComponentsWithStats(grown)
    faces = marked & (survey.surfaces[1] > 0.5)
    usual = percentile(survey.heights[faces], 50) if faces.any() else _TOO_SMALL
    for cells in _merged([Box(x, y, x + width, y + height) for x, y, width, height, _ in stats[1:].tolist()]):
        heights = survey.heights[cells.slices][faces[cells.slices]]
        height = float(percentile(heights, _SMALLER_GLYPHS) if len(heights) else usual)
        height *= min(height / _TRUE_ESTIMATE, 1) ** (_ESTIMATE_POWER - 1)
        box = Box(*np.rint(np.array(cells) * np.tile(cell, 2)).astype(int).tolist())
        yield box, scale * _BEST_HEIGHT / height


def _contrast(image: Image) -> Image:
    """The range of grey levels in each of the survey's cells."""
    grey, cell = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.ones((SURFACE_CELL, SURFACE_CELL), np.uint8)
    middles = slice(SURFACE_CELL // 2, None, SURFACE_CELL)
    return cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, cell)[middles, middles]


def _merged(boxes: list[Box]) -> list[Box]:
    """The boxes, less any that lies within a larger one."""
    kept: list[Box] = []
    for box in sorted(boxes, key=lambda box: -box.area):
        if not any(other.holds(box) for other in kept):
            kept.append(box)
    return kept


def _with_details(surfaces: Floats, details: list[tuple[Box, Floats]], whole: Box) -> Floats:
    """The survey's map, enlarged to match the largest patch's, with each patch's own drawn over it."""
    if not details:
        return surfaces
    largest, its_map = max(details, key=lambda detail: detail[0].area)
    density = min(its_map.shape[2] / largest.size[0], (_MOST_PIXELS / whole.area) ** 0.5 / SURFACE_CELL)
    size = [max(1, round(side * density)) for side in whole.size]
    combined = cv2.resize(surfaces.transpose(1, 2, 0), size)
    for box, detail in details:
        part = combined[Box(*(round(edge * density) for edge in box)).slices]
        if part.size:
            part[:] = cv2.resize(detail.transpose(1, 2, 0), part.shape[1::-1])
    return combined.transpose(2, 0, 1)
