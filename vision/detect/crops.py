"""The upright view of one corner that the index reader is shown, in training and in use alike."""

import cv2
import numpy as np

from vision.arrays import Floats, Image

WIDTH, HEIGHT = 40, 48
GLYPH_HEIGHT = 14
_GLYPH_X, _GLYPH_Y = 19.5, 15.5  # above the middle, to leave room for the suit


def upright_crop(image: Image, at: Floats, down: Floats) -> Image:
    """The corner whose rank glyph is centred on `at`; `down` is the glyph's direction and height."""
    dx, dy = float(down[0]) / GLYPH_HEIGHT, float(down[1]) / GLYPH_HEIGHT
    to_image = np.array(
        [[dy, dx, at[0] - dy * _GLYPH_X - dx * _GLYPH_Y], [-dx, dy, at[1] + dx * _GLYPH_X - dy * _GLYPH_Y]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, to_image, (WIDTH, HEIGHT), flags=flags, borderMode=cv2.BORDER_REPLICATE)
