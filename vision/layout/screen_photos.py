"""Turns a photo of a screen back into a screenshot.

An app's cards, bars and window are exactly square with each other, so their edges meet at two points.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.corners import Corner, Scan
from vision.detect.plane import project
from vision.layout.perspective import map_frames

# Set on rendered photos of screens, and on rendered tables.
_SOLID = 0.8  # presence
_SEARCHED_SIDE = 1200  # pixels, of the copy in which edges are found
_SHORTEST = 1.5  # glyph heights: a shorter edge is print
_ROUGHLY = 0.35  # the tangent of the most that perspective turns an edge from the indices' axes
_TOLERANCES = 0.1, 0.03, 0.01, 0.005, 0.005  # radians off the vanishing point, as it is narrowed down
_TRUE = 0.008  # radians, within which an edge runs to it
_MOSTLY_TRUE = 0.75  # of the edges' length: cards laid by hand have far less
_MOST_SPREAD = 1.5  # how much wider or higher than the photo its square-on copy may be
_GRAIN = 5, 20, 2  # for a bilateral filter: pixels across, grey levels and pixels


def square_on(seen: Scan) -> tuple[Image, Floats] | None:
    """The screen without the camera's grain, and its homography to the picture. None if it is no screen."""
    corners = [corner for corner in seen.corners if corner.presence > _SOLID]
    if not corners:
        return None
    upright = _by_indices(corners)
    edges = project(np.linalg.inv(upright), _edges(seen))
    edges = edges[np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1) > _SHORTEST]
    (right, right_share), (down, down_share) = (_vanishing_point(edges, axis) for axis in (0, 1))
    if min(right_share, down_share) < _MOSTLY_TRUE:
        return None
    to_picture = upright @ np.column_stack([right, down, (0, 0, 1)])
    frames = map_frames(np.linalg.inv(to_picture), np.array([(c.at, c.right, c.down) for c in corners]))
    glyph = np.median([corner.height for corner in corners])
    to_picture = to_picture * (*np.median(np.linalg.norm(frames[:, 1:], axis=2), 0) / glyph, 1)
    size = np.array(seen.size)
    reach = project(np.linalg.inv(to_picture), size * [(0, 0), (0, 1), (1, 0), (1, 1)])
    reach = reach.clip(-_MOST_SPREAD * size.max() / 2, _MOST_SPREAD * size.max() / 2)
    to_picture[:, 2] += to_picture[:, :2] @ reach.min(0)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    copy = cv2.warpPerspective(
        seen.scales.image, to_picture, np.ptp(reach, axis=0).astype(int).clip(8).tolist(), flags=flags
    )
    return cv2.bilateralFilter(copy, *_GRAIN), to_picture


def _by_indices(corners: Sequence[Corner]) -> Floats:
    """From glyph heights about the middle of the cards to the picture, with no perspective."""
    axes = np.array([(corner.right, corner.down) for corner in corners])
    axes *= np.sign(axes[:, 1] @ axes[0, 1])[:, None, None]
    right, down = np.median(axes, 0) * (np.sign(np.median(axes[:, 1, 1])) or 1)
    return np.vstack([np.column_stack([right, down, np.mean([c.at for c in corners], 0)]), (0, 0, 1)])


def _edges(seen: Scan) -> Floats:
    """The two ends of each straight one."""
    scale = min(1, _SEARCHED_SIDE / max(seen.size))
    grey = cv2.cvtColor(seen.scales.image, cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found = cv2.createLineSegmentDetector().detect(grey)[0]
    return np.asarray(np.reshape([] if found is None else found, (-1, 2, 2)) / scale, float)


def _vanishing_point(edges: Floats, axis: int) -> tuple[Floats, float]:
    """Of the edges that run roughly along an axis, and the share of their length that runs to it."""
    runs = np.abs(edges[:, 1] - edges[:, 0])
    edges = edges[runs[:, 1 - axis] < _ROUGHLY * runs[:, axis]]
    point = np.eye(3)[axis]
    if len(edges) < 3:
        return point, 0
    lengths = np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1)
    lines = np.cross(*np.dstack([edges, np.ones((len(edges), 2))]).transpose(1, 0, 2)) / lengths[:, None]
    free = [1 - axis, 2]
    for tolerance in _TOLERANCES:
        weights = (lengths / (1 + (lines @ point / tolerance) ** 2)) ** 0.5
        point[free] = np.linalg.lstsq(lines[:, free] * weights[:, None], -lines[:, axis] * weights)[0]
    return point, float(np.average(np.abs(lines @ point) < _TRUE, weights=lengths))
