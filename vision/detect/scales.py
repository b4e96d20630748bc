"""One picture at several sizes, so that the networks meet every index at a size that they know."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.crops import GLYPH_HEIGHT, upright_crop

_SMALLEST_SIDE = 100


class Scales:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.halvings = [image]
        while min(self.halvings[-1].shape[:2]) >= _SMALLEST_SIDE:
            self.halvings.append(
                cv2.resize(self.halvings[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )
        # How bright the cards are, taking them to be the brightest thing of any size.
        self.brightness = float(np.percentile(self.halvings[-1].max(2), 99))

    def for_search(self, scale: float) -> Image:
        """The picture at about `scale`, brightened if dim, with sides that the finder's strides divide."""
        size = [max(8, round(side * scale / 8) * 8) for side in self.image.shape[1::-1]]
        source = self.halvings[self._level(1 / scale)]
        sized = cv2.resize(source, size, interpolation=cv2.INTER_CUBIC if scale > 1.1 else cv2.INTER_LINEAR)
        return (
            cv2.convertScaleAbs(sized, alpha=min(200 / (self.brightness + 1), 4))
            if self.brightness < 170
            else sized
        )

    def crop(self, at: Floats, down: Floats) -> Image:
        level = self._level(np.hypot(*down) / GLYPH_HEIGHT / 0.85)
        return upright_crop(self.halvings[level], (at + 0.5) / 2**level - 0.5, down / 2**level)

    def _level(self, reduction: float) -> int:
        """The smallest halving that is reduced no more than this."""
        return int(min(np.log2(max(reduction, 1)), len(self.halvings) - 1))
