"""Lays cards on a table under perspective, and remembers which card shows at each pixel."""

from functools import lru_cache

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.plane import project

_MARGIN = 6  # pixels around a card, for its shadow


def pose(x: float, y: float, angle: float, scale: float = 1) -> Floats:
    cos, sin = scale * np.cos(angle), scale * np.sin(angle)
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def camera_view(width: int, height: int, tilt: float, roll: float, distance: float) -> Floats:
    """From the table, whose origin is mid-picture and true to scale there, to the picture."""
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / distance, 1]])
    return np.asarray(pose(width / 2, height / 2, roll) @ lean)


@lru_cache(maxsize=8)
def _stencil(width: int, height: int, shadow: float) -> tuple[Image, Image]:
    """Where a card with rounded corners is, and how much it and its shadow hide."""
    radius = max(1, round(0.055 * width))
    core = np.zeros((height + 2 * _MARGIN, width + 2 * _MARGIN), np.uint8)
    core[_MARGIN + radius : -_MARGIN - radius, _MARGIN + radius : -_MARGIN - radius] = 255
    shape = cv2.dilate(core, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2))
    cast = cv2.GaussianBlur(np.roll(shape, (1, 1), (0, 1)), (0, 0), min(2.2, 0.6 + width / 200))
    return cv2.merge([shape] * 3), np.maximum(shape, (cast * shadow).astype(np.uint8))


class Canvas:
    def __init__(self, table: Image, shadow: float) -> None:
        self.picture, self.shadow = table, shadow
        self.owner = np.zeros(table.shape[:2], np.uint8)

    def lay(self, card: Image, placement: Floats, number: int) -> None:
        """Draws a card, given the homography from pixels about its middle to the picture."""
        height, width = card.shape[:2]
        shape, cover = _stencil(width, height, self.shadow)
        placement = placement @ pose(-(width - 1) / 2 - _MARGIN, -(height - 1) / 2 - _MARGIN, 0)
        reach = project(placement, np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * cover.shape[::-1])
        left, top = np.maximum(reach.min(0), 0).astype(int)
        right, bottom = np.minimum(reach.max(0) + 1, self.owner.shape[::-1]).astype(int)
        if right <= left or bottom <= top:
            return
        padded = cv2.copyMakeBorder(card, *[_MARGIN] * 4, cv2.BORDER_CONSTANT)  # type: ignore[call-overload]
        layer = cv2.cvtColor(cv2.bitwise_and(padded, shape), cv2.COLOR_BGR2BGRA)
        layer[..., 3] = cover
        layer = cv2.warpPerspective(layer, pose(-left, -top, 0) @ placement, (right - left, bottom - top))
        hidden = cv2.extractChannel(layer, 3)
        part = self.picture[top:bottom, left:right]
        beneath = cv2.multiply(part, cv2.merge([255 - hidden] * 3), scale=1 / 255)
        part[:] = cv2.add(beneath, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
        self.owner[top:bottom, left:right][hidden > 200] = number
