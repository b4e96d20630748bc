"""Helps to aim the camera before the deal."""

import numpy as np

from vision.layout.lattice import triangle
from vision.patience.table import PatienceTable
from vision.video.outlines import Outline, part_of

# In card widths.
_ACROSS, _DOWN, _CARD_HEIGHT = 1.08, 0.66, 1.4
_FILL = 0.92
_FEWEST_FOR_A_FORECAST = 3


def guide(size: tuple[int, int], rows: int) -> list[Outline]:
    """Where to deal so as to fill the picture: each place, and then the stock and the waste."""
    cells = [(_ACROSS * (column - row / 2), _DOWN * row) for row, column in triangle(rows)]
    edge = _ACROSS * (rows - 1) / 2
    middles = np.array([*cells, (edge - 0.9, 0), (edge + 0.3, 0)])
    outlines = middles[:, np.newaxis] + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (
        0.5,
        _CARD_HEIGHT / 2,
    )
    low, high = outlines.min(axis=(0, 1)), outlines.max(axis=(0, 1))
    return list((outlines - (low + high) / 2) * _FILL * (size / (high - low)).min() + np.divide(size, 2))


def room_advice(table: PatienceTable) -> list[str]:
    """The first rows show where the rest will lie, and so whether they will fit."""
    if sum(seen is not None for seen in table.pyramid) < _FEWEST_FOR_A_FORECAST:
        return []
    tops = np.vstack([part_of(np.array(outline), 0.05, 0.05, 0.95, 0.4) for outline in table.outlines])
    if ((tops >= 0) & (tops < table.size)).all():
        return []
    return ["The whole pyramid does not fit in the picture: move the camera back, or aim it again."]
