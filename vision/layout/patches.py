"""Patches of a map of the table, and whether they have the shape of a card."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Bools, Floats, Image

CARD_AREA = 1.4  # square card widths
PIXELS = 16  # to a card's width: a pip is three across

# Set on rendered tables.
_CRACK = 0.15  # card widths: a thinner gap is filled
_NARROWEST = 0.5  # card widths: a thinner strip is the edge of a pile, or a badly placed frame
_CARD_SIDES = (0.72, 1.4), (1.0, 1.95)  # card widths: the shorter and longer sides of a card or a neat pile
_STOCK_SIDES = (0.55, 1.38), (0.8, 1.85)
_CORNERED = 0.93  # an ellipse fills 0.79 of its rectangle, and a map's coarse pixels add about 0.1
_RECTANGULAR = 0.72  # of its bounding rectangle, that a card fills


@dataclass(frozen=True, eq=False)
class Patch:
    frame: Floats  # of its bounding rectangle, as `DetectedCard.frame`: its longer side runs down
    area: float  # in cards
    points: Floats
    inked_area: float = 0  # the part of a face that is near ink, as all of a card is

    @property
    def is_squared_up(self) -> bool:
        """Whether it could be the back of a stock, even half in view, rather than a heap of discards."""
        return self._is_rectangle(_STOCK_SIDES)

    @property
    def has_corners(self) -> bool:
        """As a back has, and a mug has not."""
        return self.area * CARD_AREA > _CORNERED * 4 * float(np.linalg.norm(self.frame[1:], axis=1).prod())

    @property
    def is_card_shaped(self) -> bool:
        return self._is_rectangle(_CARD_SIDES)

    def _is_rectangle(self, limits: Sequence[tuple[float, float]]) -> bool:
        sides = 2 * np.linalg.norm(self.frame[1:], axis=1)
        fits = all(least < side < most for side, (least, most) in zip(sides, limits, strict=True))
        return fits and self.area * CARD_AREA > _RECTANGULAR * float(sides.prod())


def find_patches(mask: Bools, origin: Floats) -> list[Patch]:
    """`origin` is where the mask's first pixel is on the table."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(solid(mask))
    patches = []
    for label in range(1, count):
        left, top, width, height, area = boxes[label]
        inside = np.argwhere(labels[top : top + height, left : left + width] == label)[:, ::-1]
        points = (inside + (left, top)) / PIXELS + origin
        a, b, c, _ = cv2.boxPoints(cv2.minAreaRect(points.astype(np.float32))).astype(float)
        down = max((b - a) / 2, (c - b) / 2, key=lambda side: float(side @ side))
        across = min(np.hypot(*b - a), np.hypot(*c - b)) / 2
        frame = np.array([(a + c) / 2, (down[1], -down[0]) / (np.hypot(*down) + 1e-9) * across, down])
        patches.append(Patch(frame, area / PIXELS**2 / CARD_AREA, points))
    return patches


def solid(mask: Bools) -> Image:
    """With cracks filled, and thin strips gone."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, square(_NARROWEST).shape)
    return cv2.morphologyEx(
        cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, square(_CRACK)), cv2.MORPH_OPEN, disc
    )


def square(side: float) -> Image:
    return np.ones((round(side * PIXELS) | 1,) * 2, np.uint8)
