"""One picture at several sizes, and the upright crops of it that the readers are shown.

So the networks meet every index at a size that they know, in training and in use alike.
"""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Bools, Floats, Image, percentile
from vision.detect.networks import SURFACE_CELL

_SMALLEST_SIDE = 100  # pixels
_GREY = 2  # levels between channels
_CUBIC_FROM = 1.1  # the enlargement at which linear interpolation begins to blur
_CROP_ENLARGEMENT = 1.18  # a crop may be enlarged this much from a halving, which aliases less than shrinking
# Grey levels of a card's paper. A dim picture is brought to about the middle of the training scenes' range.
_DIM, _WELL_LIT, _MOST_GAIN = 170, 200, 4


class CropShape(NamedTuple):
    """A crop's size, and where in it the thing aimed at falls. All in the crop's pixels."""

    width: int
    height: int
    centre: tuple[float, float]
    axes: tuple[float, float]  # how long the aim's rightward and downward vectors come out


# Aimed at a rank glyph, with vectors as long as it is high. It sits high, to leave room for the suit.
INDEX_CROP = CropShape(40, 48, centre=(19.5, 15.5), axes=(14, 14))
# Aimed at a card's middle, with vectors that reach its edges.
FACE_CROP = CropShape(40, 56, centre=(19.5, 27.5), axes=(19, 27))
# From an index to its card's edges, sideways and up, in glyph heights: the mean of the rendered packs.
INDEX_MARGIN = np.array([0.62, 0.95])


def face_aims(aims: Floats, reach: Floats) -> Floats:
    """At the whole cards that have these indices top left. An aim that points leftward mirrors its card."""
    middles = aims[:, :1] + reach[:, None] @ aims[:, 1:]
    return np.hstack([middles, (reach + INDEX_MARGIN)[..., None] * aims[:, 1:]])


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    @property
    def area(self) -> int:
        return math.prod(self.size)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def contains(self, points: Floats) -> Bools:
        return np.asarray(((points >= self[:2]) & (points < self[2:])).all(-1))

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


class Scales:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.halvings = [image]
        while min(self.halvings[-1].shape[:2]) >= _SMALLEST_SIDE:
            self.halvings.append(
                cv2.resize(self.halvings[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )

    @cached_property
    def brightness(self) -> float:
        """How bright the cards are, taking them to be the brightest thing of any size."""
        brightest = np.maximum.reduce(cv2.split(self.halvings[-1]), dtype=np.float32)
        return float(percentile(brightest.ravel(), 99))

    @cached_property
    def is_grey(self) -> bool:
        """As in a webcam's night mode."""
        blue, green, red = cv2.split(self.halvings[-1])
        return bool(max(cv2.absdiff(blue, green).max(), cv2.absdiff(red, green).max()) <= _GREY)

    @property
    def size(self) -> tuple[int, int]:
        height, width = self.image.shape[:2]
        return width, height

    def for_search(self, box: Box, scale: float) -> Image:
        """Part of the picture at about `scale`, brightened if dim, in whole cells of the finder's."""
        size = [max(1, round(side * scale / SURFACE_CELL)) * SURFACE_CELL for side in box.size]
        level = int(self._level(1 / scale))
        left, top, right, bottom = (round(edge / 2**level) for edge in box)
        source = self.halvings[level][top:bottom, left:right]
        sized = cv2.resize(
            source, size, interpolation=cv2.INTER_CUBIC if scale > _CUBIC_FROM else cv2.INTER_LINEAR
        )
        if self.brightness >= _DIM:
            return sized
        return cv2.convertScaleAbs(sized, alpha=min(_WELL_LIT / (self.brightness + 1), _MOST_GAIN))

    def crops(self, shape: CropShape, aims: Floats) -> Image:
        """An upright view for each aim: a place, and its rightward and downward vectors."""
        steps = aims[:, 1:] / np.array(shape.axes)[:, None]
        lengths = np.hypot(steps[..., 0], steps[..., 1])
        levels = self._level(np.sqrt(lengths[:, 0] * lengths[:, 1]) * _CROP_ENLARGEMENT)
        warps = np.empty((len(aims), 2, 3))
        warps[..., :2], warps[..., 2] = steps.transpose(0, 2, 1), aims[:, 0] - shape.centre @ steps + 0.5
        warps *= 0.5 ** levels[:, None, None]
        warps[..., 2] -= 0.5
        crops = np.empty((len(aims), shape.height, shape.width, 3), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for crop, level, warp in zip(crops, levels.tolist(), warps, strict=True):
            cv2.warpAffine(self.halvings[level], warp, shape[:2], crop, flags, cv2.BORDER_REPLICATE)
        return crops

    def _level(self, reduction: Floats | float) -> Floats:
        """The smallest halving that is reduced no more than this."""
        return np.asarray(np.minimum(np.log2(np.maximum(reduction, 1)), len(self.halvings) - 1), int)
