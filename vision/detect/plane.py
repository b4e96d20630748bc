"""Points on the table's plane, and the maps between it and a picture."""

import numpy as np

from vision.arrays import Floats


def project(homography: Floats, points: Floats) -> Floats:
    """Maps points whose last axis is (x, y)."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def right_of(down: Floats) -> Floats:
    """The vector that points right on something whose downward vector is `down`."""
    return down[..., ::-1] * (1, -1)
