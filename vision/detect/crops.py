"""The upright views that the readers are shown, in training and in use alike."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Image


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


def upright_crop(image: Image, shape: CropShape, at: Floats, right: Floats, down: Floats) -> Image:
    (x, y), (across, along) = shape.centre, shape.axes
    (rx, ry), (dx, dy), (left, top) = (right / across).tolist(), (down / along).tolist(), at.tolist()
    to_image = np.array([[rx, dx, left - rx * x - dx * y], [ry, dy, top - ry * x - dy * y]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, to_image, shape[:2], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def face_aim(at: Floats, inward: Floats, down: Floats, reach: Floats) -> tuple[Floats, Floats, Floats]:
    """The aim at a whole card that puts this index top left. A right-hand one mirrors the card."""
    half_width, half_height = reach + INDEX_MARGIN
    return at + reach[0] * inward + reach[1] * down, half_width * inward, half_height * down
