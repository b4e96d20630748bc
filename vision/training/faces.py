"""A printed card, as the scene renderer takes it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Image

Colour = tuple[float, float, float] | Floats


class Index(NamedTuple):
    """One of a card's top corners, in the card's pixels."""

    x: float  # the middle of the rank glyph
    y: float
    height: float
    width: float


@dataclass(frozen=True)
class Face:
    picture: Image
    kind: Literal["face", "back"] = "face"
    indices: tuple[Index, ...] = ()
    glyph: int = -1
    suit: int = -1
    middle: int = -1  # which of MIDDLES the rest of the card belongs to
    two_way: bool = True  # the indices repeat upside down at the far end
    suit_by_rank: bool = True  # a pip lies within the reader's crop


def resized(picture: Image, width: float, height: float) -> Image:
    size = max(1, round(width)), max(1, round(height))
    while picture.shape[0] > 3 * size[1] and picture.shape[1] > 3 * size[0]:
        picture = cv2.pyrDown(picture)  # much quicker than averaging over a large area
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def stamp(picture: Image, mask: Image, x: float, y: float, ink: Colour) -> None:
    """Prints an ink mask centred on (x, y), clipped to the picture."""
    left, top = round(x - (mask.shape[1] - 1) / 2), round(y - (mask.shape[0] - 1) / 2)
    mask = mask[
        max(0, -top) : max(0, picture.shape[0] - top), max(0, -left) : max(0, picture.shape[1] - left)
    ]
    part = picture[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
    if part.size:
        part[:] = part + (np.asarray(ink, np.float32) - part) * (mask[..., None] * np.float32(1 / 255))


def filled(width: int, height: int, colour: Colour) -> Image:
    picture = np.empty((height, width, 3), np.uint8)
    return cv2.rectangle(picture, (0, 0), (width, height), tuple(map(float, colour)), -1)
