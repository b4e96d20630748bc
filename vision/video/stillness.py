"""Says where the picture is moving, and whether it has changed, for far less than the cost of reading it."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.pictures import Pixels

Mask = NDArray[np.bool_]

SMALL_SIDE = 640
_THUMBNAIL = 4  # small pixels to a thumbnail pixel
_TREMBLE = 4  # an edge that has not moved may change by one part in this many
_PAPER = 97  # the percentile of a picture's brightness that stands for the cards'
_NOISE, _LEAST_NOISE = 0.11, 12  # a share of that, and grey levels
_NEIGHBOURS = np.ones((3, 3), np.uint8)
# Fewer pixels than these are noise.
_MOVING_PIXELS = 4
_CHANGED_PIXELS = 24


def shrunk(frame: Pixels) -> Pixels:
    """The frame at the size at which everything but reading is done."""
    height, width = frame.shape[:2]
    factor = max(1, round(max(height, width) / SMALL_SIDE))  # a whole factor is several times faster
    size = (max(1, width // factor), max(1, height // factor))
    small = cv2.resize(frame[: size[1] * factor, : size[0] * factor], size, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8)


def lit_like(image: Pixels, other: Pixels) -> Pixels:
    """`image`, with the exposure and white balance of `other`."""
    step = max(1, image.shape[1] // 40)
    ratios = (other[::step, ::step] + 4.0) / (image[::step, ::step] + 4.0)
    blue, green, red = np.median(ratios.reshape(-1, 3), axis=0)
    return np.asarray(cv2.transform(image, np.diag([blue, green, red])), np.uint8)


def noticeable(image: Pixels) -> int:
    """The least difference that is not noise. It follows the brightest things there are: the cards."""
    step = max(1, image.shape[1] // 40)
    return max(_LEAST_NOISE, round(_NOISE * float(np.percentile(image[::step, ::step], _PAPER))))


def largest_channel(image: NDArray[np.generic]) -> Pixels:
    blue, green, red = cv2.split(np.asarray(image, np.uint8))
    return np.asarray(cv2.max(cv2.max(blue, green), red), np.uint8)


def differences(before: Pixels, now: Pixels) -> Mask:
    """Where the two differ by more than the light, the noise or a trembling camera can explain."""
    before = lit_like(before, now)
    change = largest_channel(cv2.blur(cv2.absdiff(before, now), (2, 2)))
    edges_in_both = np.minimum(edges(before), edges(now))
    return np.asarray(change > edges_in_both // _TREMBLE + noticeable(now))


def edges(image: Pixels) -> Pixels:
    return largest_channel(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _NEIGHBOURS))


def grown(mask: Mask, pixels: int) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), _NEIGHBOURS, iterations=pixels) > 0)


def resized(mask: Mask, size: Sequence[int]) -> Mask:
    return np.asarray(cv2.resize(mask.view(np.uint8), size, interpolation=cv2.INTER_NEAREST) > 0)


class Stillness:
    """Remembers when each part of the picture last moved."""

    def __init__(self, small: Pixels, time: float) -> None:
        self.small = small
        self.moved_at = time
        self.time = time
        self._thumbnail = self._thumbnail_of(small)
        self._moved_at = np.full(self._thumbnail.shape[:2], time)

    def add(self, small: Pixels, time: float) -> None:
        now = self._thumbnail_of(small)
        moving = differences(self._thumbnail, now)
        if np.count_nonzero(moving) >= _MOVING_PIXELS:
            self.moved_at = time
            self._moved_at[grown(moving, 3)] = time
        self.small, self._thumbnail, self.time = small, now, time

    @property
    def still_for(self) -> float:
        """Seconds since anything moved."""
        return self.time - self.moved_at

    def moving(self, within: float) -> Mask:
        """The small picture's pixels that moved in the last so many seconds."""
        return resized(self._moved_at > self.time - within, self.small.shape[1::-1])

    def differs_from(self, earlier: Pixels, where: Mask | None = None) -> bool:
        changed = differences(earlier, self.small)
        return bool(np.count_nonzero(changed if where is None else changed & where) >= _CHANGED_PIXELS)

    @staticmethod
    def _thumbnail_of(small: Pixels) -> Pixels:
        size = (max(1, small.shape[1] // _THUMBNAIL), max(1, small.shape[0] // _THUMBNAIL))
        return np.asarray(cv2.resize(small, size, interpolation=cv2.INTER_AREA), np.uint8)
