"""Joins the two or four corners of each card, and works out where the whole card lies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.arrays import Floats
from vision.detect.corners import Corner

# From an index to its card's edges, sideways and up, in glyph heights.
_MARGIN = np.array([0.62, 0.95])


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
        terms, seen = [], []
        for corner in self.corners:
            end, side = np.sign(corner.down @ self.corners[0].down), 1 if corner.on_right > 0.5 else -1
            terms += [(1, end * side * self.reach[0], -end * self.reach[1]), (0, 2 * end, 0), (0, 0, 2 * end)]
            seen += [corner.at, 2 * corner.right, 2 * corner.down]
        fitted = np.linalg.lstsq(np.array(terms), np.array(seen))[0]
        return np.asarray(fitted * np.array([1, *self.reach + _MARGIN])[:, None])

    @property
    def middle(self) -> Floats:
        return np.asarray(self.frame[0])

    @cached_property
    def width(self) -> float:
        return 2 * float(np.hypot(*self.frame[1]))

    @cached_property
    def presence(self) -> float:
        return 1 - float(np.prod([1 - corner.presence for corner in self.corners]))

    @property
    def shows_both_ends(self) -> bool:
        return any(corner.down @ self.corners[0].down < 0 for corner in self.corners)

    def facing(self, down: Floats) -> Floats:
        """The frame, turned if need be so that it runs the same way as `down`."""
        return self.frame if self.frame[2] @ down > 0 else self.frame * [[1], [-1], [-1]]

    def joined(self, other: "DetectedCard") -> "DetectedCard":
        return replace(self, corners=self.corners + other.corners)

    def index_places(self, frame: Floats) -> tuple[Floats, Floats]:
        """Where this pack's four indices would be on a card in `frame`, and which way each would run."""
        axes = frame[1:] / (self.reach + _MARGIN)[:, None]
        sides = np.array([(-1, -1), (1, 1), (1, -1), (-1, 1)])
        return frame[0] + (sides * self.reach) @ axes, -sides[:, 1:] * axes[1]


def within(frame: Floats, points: Floats) -> Floats:
    """Points in a card's own terms: from -1 to 1 across it and down it."""
    (a, b), (c, d) = frame[1:].tolist()  # inverted by hand: this is the geometry's innermost step
    return np.asarray((points - frame[0]) @ [(d, -b), (-c, a)] / (a * d - b * c or 1e-9))


def find_cards(corners: Sequence[Corner]) -> list[DetectedCard]:
    if not corners:
        return []
    agreement = _agreement(corners)
    reach = _pack_reach(corners, agreement)
    corners = _settle_sides(corners, agreement, reach)
    cost = (_apart(corners, reach) / 0.3) ** 2 - np.log(agreement + 1e-4)
    groups = {i: [i] for i in range(len(corners))}
    group_of = list(groups)
    pairs = np.argwhere(np.triu(cost < 7.5, 1))
    for i, j in sorted(pairs.tolist(), key=lambda pair: cost[pair[0], pair[1]]):
        first, second = groups[group_of[i]], groups[group_of[j]]
        if first is not second and len(first) + len(second) <= 4 and cost[np.ix_(first, second)].mean() < 9:
            first += groups.pop(group_of[j])
            for member in second:
                group_of[member] = group_of[i]
    return [DetectedCard(tuple(corners[i] for i in sorted(group)), reach) for group in groups.values()]


def _middle(corner: Corner, reach: Floats) -> Floats:
    side = -1 if corner.on_right > 0.5 else 1
    return np.asarray(corner.at + side * reach[0] * corner.right + reach[1] * corner.down)


def _agreement(corners: Sequence[Corner]) -> Floats:
    """For each two corners, the chance that they show the same card, or 0 if they are not parallel."""
    glyphs, suits = np.array([c.glyphs for c in corners]), np.array([c.suits for c in corners])
    parallel = np.abs(_alignment(corners)) > 0.8
    return np.asarray((glyphs @ glyphs.T) * (suits @ suits.T) * parallel * ~np.eye(len(corners), dtype=bool))


def _alignment(corners: Sequence[Corner]) -> Floats:
    directions = np.array([corner.down / corner.height for corner in corners])
    return np.asarray(directions @ directions.T)


def _offsets(corners: Sequence[Corner]) -> Floats:
    """[i, j]: where corner j is from corner i, rightward and downward in i's glyph heights."""
    places, axes = np.array([c.at for c in corners]), np.array([(c.right, c.down) for c in corners])
    return np.asarray((places[None] - places[:, None]) @ np.linalg.pinv(axes))


def _pack_reach(corners: Sequence[Corner], agreement: Floats) -> Floats:
    """Measured on cards that show opposite corners; failing those, the reader's own guess."""
    guess = np.average([c.reach for c in corners], 0, [c.clarity**2 for c in corners])
    offsets = np.abs(_offsets(corners))
    halves = (offsets + offsets.transpose(1, 0, 2)) / 4
    plausible = (np.abs(np.log(halves / guess + 1e-9)) < 0.5).all(-1)
    opposite = (agreement > 0.6) & (_alignment(corners) < 0) & plausible
    return np.asarray(np.median(halves[opposite], 0) if opposite.any() else guess)


def _settle_sides(corners: Sequence[Corner], agreement: Floats, reach: Floats) -> list[Corner]:
    """Decides left or right for each corner, from its twin across the card and from the pack as a whole."""
    offsets = _offsets(corners) / reach
    across = (agreement > 0.5) & (np.abs(np.abs(offsets[..., 0]) - 2) < 0.6)
    beside = across & (_alignment(corners) > 0) & (np.abs(offsets[..., 1]) < 0.35)
    opposite = across & (_alignment(corners) < 0) & (np.abs(offsets[..., 1] - 2) < 0.6)
    share_on_right = np.average([c.on_right for c in corners], weights=[c.clarity for c in corners])
    # With enough corners to judge by, one that looks right-handed in a pack of left-handed ones is not.
    least = 0.5 if share_on_right > 0.2 else 0.98 if len(corners) < 10 else 1
    settled = []
    for corner, twins, offset in zip(corners, beside | opposite, offsets[..., 0], strict=True):
        on_right = offset[twins].mean() < 0 if twins.any() else corner.on_right > least
        settled.append(replace(corner, on_right=float(on_right)))
    return settled


def _apart(corners: Sequence[Corner], reach: Floats) -> Floats:
    """How far apart each two corners put their cards' middles, in half card heights."""
    middles = np.array([_middle(corner, reach) for corner in corners])
    heights = np.array([corner.height for corner in corners])
    distances = np.linalg.norm(middles[None] - middles[:, None], axis=-1)
    apart = distances / ((heights[None] + heights[:, None]) / 2 * reach[1])
    # No card has two indices in one corner, so these are neighbours in a fan or a pile.
    sides = np.array([corner.on_right for corner in corners])
    return np.where((_alignment(corners) > 0) & (sides[None] == sides[:, None]), 10, apart)
