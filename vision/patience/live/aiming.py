"""Warns of a badly aimed camera while the cards are still being dealt."""

import numpy as np

from vision.patience.table import PatienceTable
from vision.video.outlines import part_of

_FEWEST_FOR_A_FORECAST = 3  # cards
_INDEX_BAND = 0.05, 0.05, 0.95, 0.4  # the part of each card that must be in the picture


def room_advice(table: PatienceTable) -> list[str]:
    """The first rows show where the rest will lie, and so whether they will fit."""
    if sum(seen is not None for seen in table.pyramid) < _FEWEST_FOR_A_FORECAST:
        return []
    tops = np.vstack([part_of(np.array(outline), *_INDEX_BAND) for outline in table.outlines])
    if ((tops >= 0) & (tops < table.size)).all():
        return []
    return ["The whole pyramid does not fit in the picture: move the camera back, or aim it again."]
