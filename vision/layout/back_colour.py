"""Finds face-down cards by their colour. The finder takes a cloth for backs, and misses plain ones."""

import cv2
import numpy as np

from vision.arrays import Bools, Floats, Image
from vision.layout.patches import CARD_AREA, PIXELS, solid, square

# These were set on rendered tables.
_PATTERN = 0.3  # card widths, over which a back's design and its border average out
_NOISE = 8  # of 255: added to each channel, so that a dark one's noise does not count as tint
_LEAST_SPREAD = np.array([0.02, 0.02, 0.45])  # of a table's tints, and of its brightness, which has shadows
_USUAL = 3  # spreads from the table's colour, within which a spot tells what the table is like
_UNLIKE = 5  # and beyond which it is something else
_LEAST_BACK = 0.3 * CARD_AREA * PIXELS**2  # pixels, to take a colour from
_MOSTLY = 0.4  # of the way from the table's colour to the back's


def shades(colours: Image) -> list[Image]:
    """As logarithms, so that a shadow changes only the last: blue and red against green, and then green."""
    blue, green, red = cv2.split(cv2.log(colours + np.float32(_NOISE)))
    return [blue - green, red - green, green]


def backs_by_colour(colours: Image, bare: Bools, likely: Bools) -> Bools | None:
    """Wherever has the colour that is common in the `likely` parts and is not the table's; None if none is.

    `bare` is all that is in view but for the face-up cards.
    """
    if (bare & likely).sum() < _LEAST_BACK:
        return None
    weights, size = bare.astype(np.float32), square(_PATTERN).shape
    averaged = cv2.blur(colours * weights[..., None], size) / (cv2.blur(weights, size)[..., None] + 1e-6)
    spots = _against_the_table(np.dstack(shades(averaged.clip(0)))[bare])
    unlike = spots[likely[bare] & (np.linalg.norm(spots, axis=1) > _UNLIKE)]
    if len(unlike) < _LEAST_BACK:
        return None
    back = np.median(unlike, 0)
    along = spots @ back / (back @ back)
    aside = np.linalg.norm(spots - along[:, None] * back, axis=1)
    backs = np.zeros_like(bare)
    backs[bare] = (along > _MOSTLY) & (aside < _USUAL + along * np.linalg.norm(back) / 2)
    return solid(cv2.morphologyEx(backs.view(np.uint8), cv2.MORPH_CLOSE, square(_PATTERN)).view(np.bool_)) > 0


def _against_the_table(spots: Floats) -> Floats:
    """These shades measured from the table's, in units of its own spread. Most of them are the table."""
    sample = spots[::7]
    middle = np.median(sample, 0)
    whitening = np.diag(1 / np.maximum(1.5 * np.median(np.abs(sample - middle), 0), _LEAST_SPREAD))
    # The nearest half first, or a large pyramid would pass for the table's own variety.
    for takes_half in (True, True, False, False, False):
        distances = np.linalg.norm((sample - middle) @ whitening, axis=1)
        usual = sample[distances <= max(np.median(distances), 0 if takes_half else _USUAL)]
        middle = usual.mean(0)
        whitening = np.linalg.cholesky(np.linalg.inv(np.cov(usual.T) + np.diag(_LEAST_SPREAD**2)))
    return np.asarray((spots - middle) @ whitening)
