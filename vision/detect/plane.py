"""Points on the table's plane, and the maps between it and a picture."""

import numpy as np

from vision.arrays import Floats


def project(homography: Floats, points: Floats) -> Floats:
    """Maps points whose last axis is (x, y)."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def distances(points: Floats, others: Floats) -> Floats:
    """[i, j]: from point i to other j."""
    across, down = points[:, :1] - others[:, 0], points[:, 1:] - others[:, 1]
    return np.asarray(np.sqrt(across * across + down * down))


def offsets_in(frames: Floats, points: Floats) -> Floats:
    """[i, j]: where point j is in the terms of frame i, whose rows are an origin and two axes."""
    (a, b), (c, d) = frames[:, 1:].transpose(1, 2, 0)
    areas = a * d - b * c
    inverses = (np.array([(d, -c), (-b, a)]) / np.where(areas, areas, 1e-9)).T
    return np.asarray(points @ inverses - frames[:, :1] @ inverses)


def right_of(down: Floats) -> Floats:
    """The vector that points right on something whose downward vector is `down`."""
    return down[..., ::-1] * (1, -1)
