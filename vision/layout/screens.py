"""What is different about an app: no lens or lamp, and cards that are mostly index."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.detect.corners import Corner, Scan

# Set on screenshots of apps, and on real and rendered photos.
_FLAT, _BLANK = 0.25, 0.8  # shares of pixels that equal their neighbour exactly, as noise seldom lets them
_PLUMB = 0.05  # the share of edges that run straight down the picture, to the pixel
_EDGE, _SAME = 50, 5  # differences in brightness, of 255
_UPRIGHT = 0.93  # the cosine of the most that the reader turns an upright index by
_SAME_SIZE = 0.25  # in the logarithm of an index's height
_ONE_WAY = 0.8  # the length of the indices' mean direction: real cards show some upside down
_FEWEST_NEIGHBOURS = 6
_SOLID = 0.8  # presence
_RIGHT_HANDED = 0.8  # the indices' mean chance of being top right ones, above which they all are
_SAME_ROW, _NEXT_CARD = 0.4, 1.5  # glyph heights: the most down, and the least across, to a neighbour
_USUAL_STEP = 30  # a percentile of those steps: under the median, since a row has gaps
_STAGGER_ERROR, _NEXT_ROW = 0.15, (0.3, 1.6)  # steps: off half a step aside, and down, to the next row
_TOO_CLOSE = 0.72  # card widths between neighbours in a row: nobody deals so, since ranks would be hidden
_FILL = 0.94  # of the step along a row, that an app's card takes up
_INDEX_MARGIN = np.array([0.62, 0.8])  # glyph heights from a large index to its card's edges
_LEAST_REACH = 0.2  # and to its middle


def is_screenshot(seen: Scan) -> bool:
    green, (width, height) = seen.scales.image[..., 1], seen.size
    drop = max(8, height // 100)
    if width < 3 or height <= drop:
        return False
    rows, lower = (part[:: max(1, height // 40)].astype(np.int16) for part in (green[:-drop], green[drop:]))
    steps = np.abs(rows[:, 2:] - rows[:, :-2])
    if (flat := (steps == 0).mean()) < _FLAT:
        return False
    edges, same = steps > _EDGE, np.abs(rows - lower) < _SAME
    plumb = edges & same[:, 2:] & same[:, 1:-1] & same[:, :-2]
    return bool(edges.any() and (flat > _BLANK or plumb.sum() > _PLUMB * edges.sum()))


def squared_up(corners: Sequence[Corner]) -> list[Corner]:
    """An app's rows are exact, so an index that is nearly upright and of the usual size is just that."""
    usual = float(np.median([corner.height for corner in corners]))
    squared = []
    for corner in corners:
        if abs(corner.down[1]) > _UPRIGHT * corner.height:
            is_usual = abs(np.log(corner.height / usual)) < _SAME_SIZE
            height = np.sign(corner.down[1]) * (usual if is_usual else corner.height)
            corner = replace(corner, down=np.array([0, height]), right=np.array([height, 0]))
        squared.append(corner)
    return squared


def sized_by_rows(corners: Sequence[Corner]) -> list[Corner]:
    """Corrects the size of cards that have one large index each, from the step between them in a row.

    The reader judges a card's size by its index, and a phone's card is hardly wider than two of them.
    """
    clear = [corner for corner in corners if corner.presence > _SOLID]
    if len(clear) <= _FEWEST_NEIGHBOURS:
        return list(corners)
    frames = np.array([(corner.right, corner.down) for corner in clear])
    axes = frames.mean(0)
    if np.hypot(*axes[1]) < _ONE_WAY * np.hypot(*frames[:, 1].T).mean():
        return list(corners)
    axes = np.median(frames, 0)
    down_the_rows = axes[1] / np.hypot(*axes[1])
    x, y = (np.array([corner.at for corner in clear]) @ np.linalg.pinv(axes)).T
    across, down = x[None] - x[:, None], y[None] - y[:, None]
    steps = np.where((np.abs(down) < _SAME_ROW) & (across > _NEXT_CARD), across, np.inf).min(1)
    step = (
        float(np.percentile(steps[np.isfinite(steps)], _USUAL_STEP)) if np.isfinite(steps).any() else np.inf
    )
    width = 2 * (np.median([corner.reach[0] for corner in clear]) + _INDEX_MARGIN[0])
    if step > _TOO_CLOSE * width:
        return list(corners)
    # A fanned hand is as close, but has no next row half a step aside.
    is_half_aside = np.abs(np.abs(across) / step - 0.5) < _STAGGER_ERROR
    staggered = is_half_aside & (down > _NEXT_ROW[0] * step) & (down < _NEXT_ROW[1] * step)
    if staggered.any(1).sum() < _FEWEST_NEIGHBOURS:
        return list(corners)
    reach = (_FILL * step * np.array([0.5, 0.7]) - _INDEX_MARGIN).clip(_LEAST_REACH)
    side = float(np.mean([corner.on_right for corner in clear]) > _RIGHT_HANDED)
    upright = [corner for corner in corners if corner.down @ down_the_rows > _UPRIGHT * corner.height]
    return [replace(corner, reach=reach, on_right=side) for corner in upright]
