"""Tells whether a card looks as it did, without reading it.

That is quick, works on a card too faint to read, and notices a three drawn onto a three.
"""

from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.pictures import Pixels
from vision.video.outlines import Outline, cut_out, part_of

Ink: TypeAlias = NDArray[np.float32]

TOP_BAND = (0.04, 0.03, 0.96, 0.27)  # the part of a card that shows while others lie on it
_BAND_WIDTH, _BAND_HEIGHT, _BAND_SLACK = 46, 17, 5
_BANDS_AGREE = 0.8  # a correlation
_BLANK = 0.01  # the spread of ink in a band with nothing to match

_WIDTH, _HEIGHT = 72, 100
_MARGIN = 7  # left out of comparisons: it may show the table, or the card beneath
_MOST_STRETCH, _MOST_SHIFT = 0.25, 24  # a share, and pixels: more than a nudge or an outline's error
_SPECKS = 20  # pixels of ink that may be noise
_INK_DIFFERS, _SHARE_DIFFERS = 0.3, 0.004  # at one pixel, and the share of pixels that may do so


def _ink(cut: Pixels) -> Ink:
    """From 0 to 1. It is measured against the paper nearby, so that neither a lamp nor a shadow counts."""
    light = cv2.GaussianBlur(cut.astype(np.float32), (3, 3), 0)
    paper = cv2.blur(cv2.dilate(light, np.ones((25, 25), np.uint8)), (15, 15))
    return np.asarray(np.clip(1 - light / (paper + 1), 0, 1), np.float32)


class Band(NamedTuple):
    """The top of a card in the pyramid, in green light, in which both colours of ink are dark."""

    ink: Ink

    @staticmethod
    def at(small: Pixels, outline: Outline) -> "Band":
        return Band(_band_ink(small, outline)[_BAND_SLACK:-_BAND_SLACK, _BAND_SLACK:-_BAND_SLACK])

    def is_at(self, small: Pixels, outline: Outline) -> bool:
        scores = cv2.matchTemplate(_band_ink(small, outline), self.ink, cv2.TM_CCOEFF_NORMED)
        return bool(self.ink.std() > _BLANK and scores.max() > _BANDS_AGREE)


def _band_ink(small: Pixels, outline: Outline) -> Ink:
    across, down = _BAND_SLACK / _BAND_WIDTH, _BAND_SLACK / _BAND_HEIGHT
    around = part_of(part_of(outline, *TOP_BAND), -across, -down, 1 + across, 1 + down)
    return _ink(cut_out(small, around, _BAND_WIDTH + 2 * _BAND_SLACK, _BAND_HEIGHT + 2 * _BAND_SLACK)[..., 1])


class FaceInk(NamedTuple):
    """A whole card, in green and in red light."""

    ink: Ink

    @staticmethod
    def at(frame: Pixels, outline: Outline) -> "FaceInk":
        card = np.asarray(cv2.pyrDown(cut_out(frame, outline, 2 * _WIDTH, 2 * _HEIGHT)), np.uint8)
        return FaceInk(_ink(card[..., 1:]))

    def is_like(self, other: "FaceInk") -> bool:
        least, most = sorted(int((_inner(face.ink) > _INK_DIFFERS).sum()) for face in (self, other))
        if most > 2 * least + _SPECKS:
            return False
        return _alike(self.ink, other.ink) or any(
            _alike(self.ink, _aligned(np.ascontiguousarray(ink), self.ink))
            for ink in (other.ink, other.ink[::-1, ::-1])
        )


def _inner(ink: Ink) -> Ink:
    return ink[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]


def _alike(one: Ink, other: Ink) -> bool:
    return bool((np.abs(_inner(one) - _inner(other)).max(axis=2) > _INK_DIFFERS).mean() < _SHARE_DIFFERS)


def _aligned(ink: Ink, target: Ink) -> Ink:
    warp = np.array([[1, 0, _MARGIN], [0, 1, _MARGIN]], np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
    try:
        _, found = cv2.findTransformECC(
            _inner(target)[..., 0].copy(), ink[..., 0].copy(), warp, cv2.MOTION_AFFINE, stop
        )
    except cv2.error:  # they have too little in common to line up
        return ink
    found[:, 2] = found[:, 2] - _MARGIN * found[:, :2].sum(1)
    if np.abs(found[:, :2] - np.eye(2)).max() > _MOST_STRETCH or np.abs(found[:, 2]).max() > _MOST_SHIFT:
        return ink  # left free, a blank patch of any card would line up with bare table
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(ink, found, (_WIDTH, _HEIGHT), flags=flags), np.float32)
