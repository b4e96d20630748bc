"""Runs the three trained networks, and decodes what they say."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime

from vision.arrays import Floats, Image

WEIGHTS = Path(__file__).parents[1] / "weights"
CELL = 4  # the finder answers for each square of this many pixels
SURFACE_CELL = 8  # or this many, for surfaces
USUAL_HEIGHT = 13  # it gives a glyph's height relative to this many pixels
USUAL_REACH = (3, 4.5)  # the reader gives the way from a glyph to its card's middle relative to this
_LOG_HEIGHTS = -1, 1.2  # relative to the usual: 5 to 43 pixels, a little beyond what it was trained on
_BATCH = 32  # crops: this many stay in the processor's cache


class FinderOutput(NamedTuple):
    """The finder's maps of a picture. `vision.training.nets.Finder` has the details."""

    glyphs: Floats  # for `glyph_peaks`
    surfaces: Floats  # the chances of table, face and back in each square of SURFACE_CELL pixels
    heights: Floats  # and, where that is a face, how high its pack's glyphs are in pixels


class ReaderOutput(NamedTuple):
    """The index reader's answers, a row for each crop. `vision.training.nets.Reader` has the details."""

    glyphs: Floats
    suits: Floats
    pose: Floats
    flags: Floats


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the nets are small: more threads burn more than they save
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(WEIGHTS / f"{name}.onnx", options, providers=["CPUExecutionProvider"])


def softmax(scores: Floats, axis: int = -1) -> Floats:
    odds = np.exp(scores - scores.max(axis, keepdims=True))
    return np.asarray(odds / odds.sum(axis, keepdims=True))


def in_blocks(image: Image) -> Image:
    """With a grey border, and each 2x2 pixels as one of 12 channels, which 8-bit convolutions take faster."""
    rows = cv2.copyMakeBorder(image.reshape(len(image), -1), 1, 1, 3, 3, cv2.BORDER_CONSTANT, value=(128,))
    return cv2.merge([rows[::2], rows[1::2]]).reshape(len(rows) // 2, -1, 12)


def run_finder(image: Image) -> FinderOutput:
    (glyphs,), (surfaces,) = _session("finder").run(None, {"pictures": in_blocks(image)[None]})
    surfaces = np.ascontiguousarray(surfaces.transpose(2, 0, 1))
    return FinderOutput(glyphs, softmax(surfaces[:3], axis=0), USUAL_HEIGHT * np.exp(surfaces[3]))


def run_reader(crops: Image) -> ReaderOutput:
    glyphs, suits, pose, flags = _in_batches("reader", crops)
    return ReaderOutput(softmax(glyphs), softmax(suits), pose, 1 / (1 + np.exp(-flags)))


def run_face_reader(crops: Image) -> tuple[Floats, Floats]:
    """For each crop of a whole card, the chances of MIDDLES and of the suits."""
    middles, suits = _in_batches("faces", crops)
    return softmax(middles), softmax(suits)


def _in_batches(name: str, crops: Image) -> list[Floats]:
    batches = (crops[start : start + _BATCH] for start in range(0, len(crops), _BATCH))
    outputs = zip(*(_session(name).run(None, {"pictures": batch}) for batch in batches), strict=True)
    return [np.concatenate(parts).astype(float) for parts in outputs]


def corrected_aims(aims: Floats, poses: Floats) -> Floats:
    """Where the reader saw each glyph, in crops so aimed. An aim's rows are a place, right and down."""
    corrected = (poses[:, :6].reshape(-1, 3, 2) + [(0, 0), (1, 0), (0, 1)]) @ aims[:, 1:]
    corrected[:, 0] += aims[:, 0]
    return np.asarray(corrected)


def glyph_peaks(maps: Floats, least: float, most: int) -> tuple[Floats, Floats, Floats]:
    """The place, downward vector and score of the finder's best peaks, best first."""
    quarters = maps.reshape(*maps.shape[:2], 2, 2, -1)
    scores = quarters[..., 0].transpose(0, 2, 1, 3).reshape(2 * len(maps), -1)
    peaks = (scores > np.log(least / (1 - least))) & (scores == cv2.dilate(scores, np.ones((3, 3), np.uint8)))
    at = np.flatnonzero(peaks)
    rows, columns = np.divmod(at[np.argsort(-scores.ravel()[at])[:most]], scores.shape[1])
    found = quarters[rows // 2, columns // 2, rows % 2, columns % 2].astype(float)
    places = (np.column_stack([columns, rows]) + 0.5 + found[:, 1:3]) * CELL - 0.5
    directions = found[:, 3:5] / (np.hypot(*found[:, 3:5].T)[:, None] + 1e-9)
    return (
        places,
        directions * USUAL_HEIGHT * np.exp(found[:, 5:].clip(*_LOG_HEIGHTS)),
        1 / (1 + np.exp(-found[:, 0])),
    )
