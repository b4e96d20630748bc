"""Runs the two trained networks, and decodes what they say."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime

from vision.arrays import Floats, Image
from vision.detect.plane import right_of

WEIGHTS = Path(__file__).parents[1] / "weights"
CELL = 4  # the finder answers for each square of this many pixels
USUAL_HEIGHT = 13  # and gives a glyph's height relative to this
USUAL_REACH = (3, 4.5)  # the reader gives the way from a glyph to its card's middle relative to this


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


def run_finder(image: Image) -> tuple[Floats, Floats]:
    """The glyph maps, and the scores of each kind of surface."""
    glyphs, surfaces = _session("finder").run(None, {"pictures": image[None]})
    return glyphs[0], surfaces[0]


def run_reader(crops: list[Image]) -> ReaderOutput:
    batches = (
        np.stack(crops[start : start + 16]) for start in range(0, len(crops), 16)
    )  # these fit the cache
    outputs = zip(*(_session("reader").run(None, {"pictures": batch}) for batch in batches), strict=True)
    glyphs, suits, pose, flags = (np.concatenate(parts).astype(float) for parts in outputs)
    return ReaderOutput(softmax(glyphs), softmax(suits), pose, 1 / (1 + np.exp(-flags)))


def corrected_aim(places: Floats, downs: Floats, poses: Floats) -> tuple[Floats, Floats, Floats]:
    """The middles, downward axes and rightward axes of the glyphs that the reader saw in crops so aimed."""
    in_crop = poses[:, :6].reshape(-1, 3, 2) + [(0, 0), (0, 1), (1, 0)]
    shifts, new_downs, rights = np.einsum("nki,nij->knj", in_crop, np.stack([right_of(downs), downs], 1))
    return places + shifts, new_downs, rights


def glyph_peaks(maps: Floats, least: float, most: int) -> tuple[Floats, Floats, Floats]:
    """The place, downward vector and score of the finder's best peaks, best first."""
    scores = np.ascontiguousarray(maps[0])
    peaks = (scores > np.log(least / (1 - least))) & (scores == cv2.dilate(scores, np.ones((3, 3), np.uint8)))
    rows, columns = np.nonzero(peaks)
    best = np.argsort(-scores[rows, columns])[:most]
    found = maps[:, rows[best], columns[best]].T.astype(float)
    places = (np.column_stack([columns[best], rows[best]]) + 0.5 + found[:, 1:3]) * CELL - 0.5
    directions = found[:, 3:5] / (np.hypot(*found[:, 3:5].T)[:, None] + 1e-9)
    return (
        places,
        directions * USUAL_HEIGHT * np.exp(found[:, 5:].clip(-1, 1.2)),
        1 / (1 + np.exp(-found[:, 0])),
    )
