"""A card's place in a picture: its four corners, clockwise from the top left."""

from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np

from vision.arrays import Floats
from vision.pictures import Pixels
from vision.video.stillness import Mask

Outline: TypeAlias = Floats


def part_of(outline: Outline, left: float, top: float, right: float, bottom: float) -> Outline:
    """A rectangle on the card, in fractions of its width and height."""
    return np.asarray(_weights(left, top, right, bottom) @ outline)


@cache
def _weights(left: float, top: float, right: float, bottom: float) -> Floats:
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return np.array([((1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y) for x, y in corners])


def widened(outline: Outline, by: float) -> Outline:
    return part_of(outline, -by, -by, 1 + by, 1 + by)


def frame_of(outline: Outline) -> Floats:
    """The same place as the reader has it: the middle, and the vectors to the right and bottom edges."""
    return np.asarray(np.array([(1, 1, 1, 1), (-1, 1, 1, -1), (-1, -1, 1, 1)]) @ outline / 4)


def mask_of(outlines: Iterable[Outline], like: Pixels | Mask) -> Mask:
    mask = np.zeros(like.shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(mask, np.fmin(np.fmax(outline, -9999), 9999).round().astype(np.int32), 1)
    return mask.view(np.bool_)


def cut_out(image: Pixels, outline: Outline, width: int, height: int) -> Pixels:
    """What lies within the outline, upright."""
    upright = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    to_upright = cv2.getPerspectiveTransform(outline.astype(np.float32), upright)
    cut = cv2.warpPerspective(image, to_upright, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cut, np.uint8)
