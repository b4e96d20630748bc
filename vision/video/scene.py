"""Compares a frame with the table as it last was: how the camera moved, what changed, where hands are."""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.plane import project
from vision.pictures import Pixels
from vision.video.likeness import TOP_BAND
from vision.video.outlines import Outline, mask_of, part_of
from vision.video.stillness import Mask, differences, edges, grown, lit_like, noticeable

_SQUARE = np.ones((3, 3), np.uint8)
# Pixels are those of the small copy.
_CHANGE_WITHOUT_A_NUDGE = 0.005  # a share of the picture
_EXPLAINED = 0.95  # the share of that change which may be left, once the camera's motion is taken out
_AN_EDGE, _EDGES_SHAKEN = 2, 0.15  # times what is noticeable; and the share of those that a nudge changes
_CONTEXT = 8  # pixels around a part of the picture, which the finder needs to make it out
_FEWEST_MATCHES = 12
_STRAYED, _AGREEING = 1.5, 0.4  # pixels from where that motion puts a match, and the share that are nearer
_NARROWEST_ARM = 8  # pixels in the picture's rim
_SHARPER, _EDGE_ONE_IN = 1.5, 40  # how much stronger a new edge is, and on one pixel in how many of a border
_LEAST_EDGE_OF_A_HAND = 20  # pixels
_COVERED = 0.08  # of a card's area
_TABLE, _PAPER = 70, 97  # percentiles of whiteness: in the picture's border, and in all of it
_DARK, _OTHER_LIGHT, _MOST = 8, np.log(1.4), 2 / 3  # grey levels, a ratio, and a share of the picture
_MIDDLE_OF_THE_BAND = part_of(np.eye(4), *TOP_BAND).mean(axis=0)  # as weights of a card's corners
_PALE = 0.7  # the ratio of those two


class TableScene:
    """Outlines and points are in the frame's pixels. Masks are the size of its small copy."""

    def __init__(self, frame: Pixels, small: Pixels, earlier: Pixels | None = None) -> None:
        self.frame, self.small = frame, small
        self.scale = np.divide(small.shape[1::-1], frame.shape[1::-1])
        self.hands = np.zeros(small.shape[:2], bool)
        earlier = small if earlier is None else earlier
        self.changed = differences(earlier, small)
        before, now = (np.median(image[::8, ::8], axis=(0, 1)) + _DARK for image in (earlier, small))
        self.is_transformed = bool(
            np.abs(np.log(now / before)).max() > _OTHER_LIGHT or self.changed.mean() > _MOST
        )
        """All of it looks different: the light has changed, or something is over the lens."""
        self._shift, self.has_moved = np.eye(3), False
        is_stirred = self.changed.mean() > _CHANGE_WITHOUT_A_NUDGE and _has_shaken(earlier, self.changed)
        if is_stirred and (shift := _camera_shift(earlier, small)) is not None:
            moved = lit_like(small, earlier)  # which stays wherever the earlier frame does not reach
            cv2.warpPerspective(earlier, shift, small.shape[1::-1], moved, borderMode=cv2.BORDER_TRANSPARENT)
            changed = differences(moved, small)
            if changed.sum() < _EXPLAINED * self.changed.sum():
                earlier, self._shift, self.changed = moved, shift, changed
                self.has_moved = True
        self._earlier = lit_like(earlier, small)

    @property
    def motion(self) -> Floats:
        """The homography from the earlier frame to this one."""
        to_small = np.diag([*self.scale, 1])
        return np.asarray(np.linalg.inv(to_small) @ self._shift @ to_small)

    def moved(self, outline: Outline) -> Outline:
        """Where something in the earlier frame is in this one."""
        return np.asarray(project(self._shift, outline * self.scale) / self.scale)

    def find_hands(self, cards: Iterable[Outline], moving: Mask) -> None:
        """Whatever moves, or has come in over the picture's edge. Skin colour is no guide on wood.

        A card that goes from the very edge is no arm, so the places of `cards` do not count as edge.
        """
        solid = cv2.morphologyEx(self.changed.astype(np.uint8), cv2.MORPH_OPEN, _SQUARE)
        solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, _SQUARE, iterations=3)
        _, labels = cv2.connectedComponents(solid)
        table = ~grown(self.mask_of(cards), 3)
        rim = table.copy()
        rim[3:-3, 3:-3] = False
        arms = np.zeros_like(table)
        for label in np.flatnonzero(np.bincount(labels[rim], minlength=1)[1:] > _NARROWEST_ARM) + 1:
            if self._has_arrived(region := labels == label, table):
                arms |= region
        self.hands = grown(arms, 2) | moving

    @cached_property
    def is_pale(self) -> bool:
        """Whether the table is about as white as the cards, going by the picture's border."""
        whiteness = self.small[::4, ::4].min(axis=2)
        border = np.concatenate([*whiteness[[0, -1]], *whiteness.T[[0, -1]]])
        return bool(np.percentile(border, _TABLE) > _PALE * np.percentile(whiteness, _PAPER))

    def mask_of(self, outlines: Iterable[Outline]) -> Mask:
        return mask_of((outline * self.scale for outline in outlines), self.small)

    def boxes_around(self, mask: Mask) -> list[list[int]]:
        """The left, top, right and bottom of each part of a mask, in the frame."""
        around = cv2.dilate(mask.view(np.uint8), np.ones((2 * _CONTEXT + 1,) * 2, np.uint8))
        outlines, _ = cv2.findContours(around, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = np.array([cv2.boundingRect(outline) for outline in outlines]).reshape(-1, 4)
        boxes[:, 2:] += boxes[:, :2]
        return list(np.rint(boxes / np.tile(self.scale, 2)).astype(int).tolist())

    def holds(self, mask: Mask, points: Floats) -> Mask:
        x, y = np.clip(points * self.scale, 0, np.array(mask.shape[::-1]) - 1).astype(int).T
        return np.asarray(mask[y, x])

    def share_changed(self, outline: Outline) -> float:
        return self._share(self.changed, outline)

    def hides(self, outline: Outline) -> bool:
        """Whether a card there would be under a hand, or out of the picture."""
        x, y = _MIDDLE_OF_THE_BAND @ outline
        height, width = self.frame.shape[:2]
        return not (0 < x < width and 0 < y < height) or self._share(self.hands, outline) > _COVERED

    def table(self) -> Pixels:
        """The table as it is now, and as it last was wherever it cannot be seen."""
        table = self.small.copy()
        table[self.hands] = self._earlier[self.hands]
        return table

    def _share(self, mask: Mask, outline: Outline) -> float:
        corners = np.fmin(np.fmax(outline * self.scale, -9999), 9999).round()
        left, top, width, height = cv2.boundingRect(corners.astype(np.int32))
        right, bottom, left, top = max(0, left + width), max(0, top + height), max(0, left), max(0, top)
        around = mask[top:bottom, left:right]
        if not around.any():
            return 0
        inside = mask_of([corners - (left, top)], around)
        return int(np.count_nonzero(around & inside)) / max(1, int(np.count_nonzero(inside)))

    def _has_arrived(self, region: Mask, table: Mask) -> bool:
        """What arrives brings a sharp edge. What has left takes its edge away, and a shadow has none."""
        border = grown(region, 3) & grown(~region, 3) & table
        now, before = (edges(image)[border].astype(int) for image in (self.small, self._earlier))
        least = noticeable(self.small)
        gained, lost = (np.count_nonzero(a > _SHARPER * b + least) for a, b in ((now, before), (before, now)))
        return bool(gained > max(_LEAST_EDGE_OF_A_HAND, lost / 2, border.sum() / _EDGE_ONE_IN))


def _has_shaken(earlier: Pixels, changed: Mask) -> bool:
    """A nudge changes edges all over the picture, and a move only those of a card or two."""
    grey = cv2.cvtColor(earlier, cv2.COLOR_BGR2GRAY)
    sharp = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _SQUARE) > _AN_EDGE * noticeable(earlier)
    return bool(np.count_nonzero(sharp & changed) >= _EDGES_SHAKEN * np.count_nonzero(sharp))


def _camera_shift(earlier: Pixels, small: Pixels) -> Floats | None:
    """The motion from the earlier frame to this one."""
    before, now = (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in (lit_like(earlier, small), small))
    points = cv2.goodFeaturesToTrack(before, 120, 0.01, 14)
    if points is None or len(points) < _FEWEST_MATCHES:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, now, points, points.copy(), maxLevel=4)
    kept = found.ravel() == 1
    if kept.sum() < _FEWEST_MATCHES:
        return None
    # A nudge is small enough to be a turn and a slide. A freer fit could follow a single sliding card.
    shift, agreeing = cv2.estimateAffinePartial2D(points[kept], moved[kept], ransacReprojThreshold=_STRAYED)
    if shift is None or agreeing.sum() < max(_FEWEST_MATCHES, _AGREEING * kept.sum()):
        return None
    return np.vstack([shift, (0, 0, 1)])
