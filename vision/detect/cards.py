"""Joins the two or four corners of each card, and works out where the whole card lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from vision.arrays import Bools, Floats, percentile
from vision.detect.corners import Corner
from vision.detect.plane import distances, offsets_in
from vision.detect.scales import INDEX_MARGIN

# All tuned on the pictures of docs/model.md.
_MIDDLE_ERROR = 0.3  # half card heights: the usual gap between the middles that one card's corners imply
_FAR = 10  # a gap that rules a join out
# The cost of a join is that gap, squared in those units, less the log of the corners' agreement.
_PAIR_COST, _GROUP_COST = 7.5, 9  # the most for two corners, and the most on average between two groups
_MISREAD = 1e-4  # the chance that one card's corners disagree outright
_PARALLEL = 0.8  # the least cosine between one card's corners
_TWINS, _SURE_TWINS = 0.5, 0.6  # the agreement to settle which side a corner is on, and to measure the pack
_REACH_ERRORS = 0.6, 2.3  # a measured reach over the reader's guess, which a wide margin makes too short
_TWIN_ERROR, _LEVEL = 0.6, 0.35  # in reaches: a twin's distance from its place, and from the same height
_RIGHT_HANDED = 0.2  # the share of corners that look right-handed, if the pack has any
_MAYBE_RIGHT, _SURELY_RIGHT = 0.02, 0.98  # chances of being a right-hand corner
_ENOUGH_CORNERS = 10  # to be sure that a pack has none
_AXIS_WEIGHT = 4  # of a corner's axes against its place, in fitting a frame


@dataclass(frozen=True, eq=False)
class DetectedCard:
    """One physical card. Which of its ends is the top is arbitrary until a layout says."""

    corners: tuple[Corner, ...]
    reach: Floats  # from an index to the middle, in glyph heights: the same for the whole pack

    @cached_property
    def frame(self) -> Floats:
        """The middle, and the vectors from there to the right and bottom edges.

        By least squares: each corner gives rough axes, and two corners far apart give a precise turn.
        """
        aims = np.array([(corner.at, corner.right, corner.down) for corner in self.corners])
        upright = (aims[:, 2] @ aims[0, 2] > 0).tolist()
        places = tuple(zip(upright, [corner.on_right > 0.5 for corner in self.corners], strict=True))
        return np.asarray(_frame_fitter(*self.reach.tolist(), places) @ aims.reshape(-1, 2))

    @cached_property
    def middle(self) -> Floats:
        return np.asarray(self.frame[0])

    @cached_property
    def width(self) -> float:
        return 2 * math.hypot(*self.frame[1].tolist())

    @cached_property
    def presence(self) -> float:
        return 1 - math.prod(1 - corner.presence for corner in self.corners)

    @cached_property
    def shows_both_ends(self) -> bool:
        return any(corner.down @ self.corners[0].down < 0 for corner in self.corners[1:])

    def facing(self, down: Floats) -> Floats:
        """The frame, turned if need be so that it runs the same way as `down`."""
        return self.frame if self.frame[2] @ down > 0 else self.frame * [[1], [-1], [-1]]

    def joined(self, other: "DetectedCard") -> "DetectedCard":
        return replace(self, corners=self.corners + other.corners)

    def index_aims(self, frame: Floats) -> Floats:
        """The place, right and down of each of this pack's four indices on a card in `frame`."""
        axes = frame[1:] / (self.reach + INDEX_MARGIN)[:, None]
        sides = np.array([(-1, -1), (1, 1), (1, -1), (-1, 1)])
        ends = -sides[:, 1:]
        return np.stack([frame[0] + (sides * self.reach) @ axes, ends * axes[0], ends * axes[1]], 1)


@lru_cache(maxsize=64)
def _frame_fitter(across: float, along: float, places: tuple[tuple[bool, bool], ...]) -> Floats:
    """From corners' stacked aims to their card's frame, given which are at its top and on its right."""
    rows = []
    for is_top, is_right in places:
        end, side = 1 if is_top else -1, 1 if is_right else -1
        rows += [(1, end * side * across, -end * along), (0, end, 0), (0, 0, end)]
    terms = np.array(rows, float)
    weighted = terms.T * ([1, _AXIS_WEIGHT, _AXIS_WEIGHT] * len(places))
    sizes = np.array([1, across + INDEX_MARGIN[0], along + INDEX_MARGIN[1]])
    return np.asarray(np.linalg.solve(weighted @ terms, weighted) * sizes[:, None])


def within(frame: Floats, points: Floats) -> Floats:
    """Points in a card's own terms: from -1 to 1 across it and down it."""
    (a, b), (c, d) = frame[1:].tolist()  # inverted by hand: this is the geometry's innermost step
    return np.asarray((points - frame[0]) @ [(d, -b), (-c, a)] / (a * d - b * c or 1e-9))


class _Pairs(NamedTuple):
    """How each two corners stand to each other, indexed [i, j]."""

    alignment: Floats  # the cosine between their downward axes
    agreement: Floats  # the chance that they show the same card, or 0 if they are not parallel
    offsets: Floats  # where j is from i, rightward and downward in i's glyph heights


def find_cards(corners: Sequence[Corner]) -> list[DetectedCard]:
    if not corners:
        return []
    aims = np.array([(corner.at, corner.right, corner.down) for corner in corners])
    glyphs, suits = np.array([c.glyphs for c in corners]), np.array([c.suits for c in corners])
    clarities = glyphs.max(1) * suits.max(1) * [corner.presence for corner in corners]
    pairs = _pairs(aims, glyphs, suits)
    reach = _pack_reach(corners, clarities, pairs)
    on_right = _settle_sides(corners, clarities, pairs, reach)
    cost = (_apart(aims, on_right, pairs, reach) / _MIDDLE_ERROR) ** 2 - np.log(pairs.agreement + _MISREAD)
    settled = [replace(corner, on_right=float(side)) for corner, side in zip(corners, on_right, strict=True)]
    return [DetectedCard(tuple(settled[i] for i in sorted(group)), reach) for group in _groups(cost)]


def _groups(cost: Floats) -> list[list[int]]:
    """Joins corners, cheapest pair first, into groups of at most four."""
    groups = {i: [i] for i in range(len(cost))}
    group_of = list(groups)
    firsts, seconds = np.nonzero(np.triu(cost < _PAIR_COST, 1))
    for _, i, j in sorted(
        zip(cost[firsts, seconds].tolist(), firsts.tolist(), seconds.tolist(), strict=True)
    ):
        first, second = groups[group_of[i]], groups[group_of[j]]
        has_room = first is not second and len(first) + len(second) <= 4
        if has_room and fmean(cost[one, other] for one in first for other in second) < _GROUP_COST:
            first += groups.pop(group_of[j])
            for member in second:
                group_of[member] = group_of[i]
    return list(groups.values())


def _pairs(aims: Floats, glyphs: Floats, suits: Floats) -> _Pairs:
    places, _, downs = aims.transpose(1, 0, 2)
    directions = downs / np.hypot(*downs.T)[:, None]
    alignment = directions @ directions.T
    parallel = (np.abs(alignment) > _PARALLEL) & ~np.eye(len(aims), dtype=bool)
    return _Pairs(alignment, (glyphs @ glyphs.T) * (suits @ suits.T) * parallel, offsets_in(aims, places))


def _pack_reach(corners: Sequence[Corner], clarities: Floats, pairs: _Pairs) -> Floats:
    """Measured on cards that show opposite corners; failing those, the reader's own guess."""
    guess = clarities**2 @ np.array([corner.reach for corner in corners]) / (clarities**2).sum()
    i, j = np.nonzero((pairs.agreement > _SURE_TWINS) & (pairs.alignment < 0))
    halves = (np.abs(pairs.offsets[i, j]) + np.abs(pairs.offsets[j, i])) / 4
    halves = halves[((halves > _REACH_ERRORS[0] * guess) & (halves < _REACH_ERRORS[1] * guess)).all(-1)]
    return np.asarray(percentile(halves.T, 50) if len(halves) else guess)


def _settle_sides(corners: Sequence[Corner], clarities: Floats, pairs: _Pairs, reach: Floats) -> Bools:
    """Which are right-hand corners, from each one's twin across the card and from the pack as a whole."""
    across, down = pairs.offsets[..., 0] / reach[0], pairs.offsets[..., 1] / reach[1]
    chances = np.array([corner.on_right for corner in corners])
    # Two red sevens side by side, on a screen that hides suits, are no twins.
    either_is_right = np.maximum(chances[None], chances[:, None]) > _MAYBE_RIGHT
    beside = (pairs.alignment > 0) & (np.abs(down) < _LEVEL) & either_is_right
    opposite = (pairs.alignment < 0) & (np.abs(down - 2) < _TWIN_ERROR)
    twins = (pairs.agreement > _TWINS) & (np.abs(np.abs(across) - 2) < _TWIN_ERROR) & (beside | opposite)
    share_on_right = chances @ clarities / clarities.sum()
    # With enough corners to judge by, one that looks right-handed in a pack of left-handed ones is not.
    least = 0.5 if share_on_right > _RIGHT_HANDED else _SURELY_RIGHT if len(corners) < _ENOUGH_CORNERS else 1
    # A fan shows both ends of one edge. One of those is a right-hand corner, however left-handed both look.
    same_edge = (pairs.agreement > _TWINS) & (np.abs(across) < _TWIN_ERROR) & opposite
    same_edge &= same_edge.T
    rivals = (same_edge * chances).max(1)
    by_looks = np.where(same_edge.any(1), chances > rivals, chances > least)
    return np.where(twins.any(1), (across * twins).sum(1) < 0, by_looks)


def _apart(aims: Floats, on_right: Bools, pairs: _Pairs, reach: Floats) -> Floats:
    """How far apart each two corners put their cards' middles, in half card heights."""
    places, rights, downs = aims.transpose(1, 0, 2)
    middles = places + np.where(on_right, -reach[0], reach[0])[:, None] * rights + reach[1] * downs
    heights = np.hypot(*downs.T)
    apart = distances(middles, middles) / ((heights[None] + heights[:, None]) / 2 * reach[1])
    # No card has two indices in one corner, so these are neighbours in a fan or a pile.
    return np.where((pairs.alignment > 0) & (on_right[None] == on_right[:, None]), _FAR, apart)
