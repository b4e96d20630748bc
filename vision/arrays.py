"""Names for the arrays that the reader passes around, and a quick statistic of them."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs promise no particular element type, so these say what is meant rather than enforce it.
Image: TypeAlias = NDArray[Any]  # uint8: height x width, with a last axis of B, G, R if it has colour
Floats: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]


def percentile(values: Floats, percent: float) -> Floats:
    """Along the last axis. NumPy's own gives the same, but takes many times as long over a few values."""
    ordered = np.sort(values)
    place = (ordered.shape[-1] - 1) * percent / 100
    below, above = ordered[..., math.floor(place)], ordered[..., math.ceil(place)]
    return np.asarray(below + (above - below) * (place % 1))
