"""Works out the table's plane from the indices on it, which from above are square and of one size."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.corners import Corner

# A camera is six numbers: its tilt about the picture's two axes (radians), the logarithms of its focal length
# (in the picture's longer sides) and of the scale, and two stretches that make up for a cropped picture.
_USUAL_CAMERA = np.array([0, 0, np.log(0.95), 0, 0, 0])
_CAMERA_SPREAD = np.array([0.5, 0.5, 0.3, 100, 0.03, 0.03])  # phones, webcams, and a little zoom
_FIRST_TILT = 0.35  # radians: most pictures are taken from a seat, and the fit starts there
_AXIS_NOISE = 0.06  # the reader's error in an index's axes, as a share of their length
_ROUNDS = 8
_SETTLED = 0.02  # a step in the camera's numbers that no longer matters
_NUDGES = np.vstack([np.zeros(6), 1e-5 * np.eye(6)])


def fit_plane(corners: Sequence[Corner], size: tuple[int, int]) -> Floats:
    """The homography from the picture to the table, where a rank's glyph is 1 high.

    Gauss-Newton over the camera, with Cauchy weights against marks that are not on cards.
    """
    if not corners:
        return np.eye(3)
    width, height = size
    centring = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, max(size)]]) / max(size)
    # Homogeneous columns: every index's middle, then the ends of their rightward and downward axes.
    middles, rights, downs = np.array([(c.at, c.right, c.down) for c in corners]).transpose(1, 2, 0)
    points = centring[:, :2] @ np.hstack([middles, middles + rights, middles + downs]) + centring[:, 2:]
    trust = np.array([corner.presence * corner.glyphs.max() for corner in corners])[:, None] ** 2

    camera = _USUAL_CAMERA + (_FIRST_TILT, 0, 0, 0, 0, 0)
    camera[3] = -_distortions(camera[None], points)[0, :, :2].mean()
    for _ in range(_ROUNDS):
        errors = _distortions(camera + _NUDGES, points) / _AXIS_NOISE
        weights = (trust / (1 + (errors[0] ** 2).mean(1, keepdims=True) / 3)).repeat(3, 1).ravel()
        slopes = (errors[1:] - errors[0]).reshape(6, -1) / _NUDGES[1, 0]
        step = np.linalg.solve(
            slopes * weights @ slopes.T + np.diag(_CAMERA_SPREAD**-2),
            slopes * weights @ errors[0].ravel() + (camera - _USUAL_CAMERA) / _CAMERA_SPREAD**2,
        )
        camera = camera - step / max(1, np.abs(step).max() / _FIRST_TILT)
        if np.abs(step).max() < _SETTLED:
            break
    return np.asarray(_homographies(camera[None])[0] @ centring)


def _homographies(cameras: Floats) -> Floats:
    stretches, rotations = [], []
    for tilt_x, tilt_y, focal, scale, wider, shear in cameras.tolist():
        stretches.append([(1 + wider, shear, 0), (shear, 1 - wider, 0), (0, 0, math.exp(-scale - focal))])
        rotations.append(cv2.Rodrigues(np.array([tilt_x, tilt_y, 0]))[0])
    homographies = np.array(stretches) @ rotations
    homographies[..., 2] *= np.exp(cameras[:, 2:3])
    return np.asarray(homographies)


def _distortions(cameras: Floats, points: Floats) -> Floats:
    """For each camera and index: how far its two axes are from unit length, and from square."""
    x, y, depth = (_homographies(cameras) @ points).transpose(1, 0, 2)
    middle, right, down = (
        ((x + 1j * y) / np.maximum(depth, 1e-3)).reshape(len(cameras), 3, -1).transpose(1, 0, 2)
    )
    right, down = right - middle, down - middle
    return np.stack([np.log(np.abs(right)), np.log(np.abs(down)), np.angle(down / right / 1j)], -1)


def map_frames(homography: Floats, frames: Floats) -> Floats:
    """Maps frames, whose rows are a point and any vectors that start from it."""
    mapped = frames @ homography[:, :2].T
    mapped[..., 0, :] += homography[:, 2]
    depth = mapped[..., :1, 2:]
    point = mapped[..., :1, :2] / depth
    return np.concatenate([point, (mapped[..., 1:, :2] - point * mapped[..., 1:, 2:]) / depth], -2)
