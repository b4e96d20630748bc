"""Where the aiming guide suggests that each card and pile should go. The reader takes other places too."""

import numpy as np

from pyramid_core.patience import Rules
from pyramid_core.patience.move import Place
from vision.arrays import Floats
from vision.layout.lattice import triangle
from vision.layout.places import CORNERS

# All in card widths.
CARD_HEIGHT = 1.4
HALF_CARD = np.array([[0.5], [CARD_HEIGHT / 2]])  # turns two axes into a frame's
PILE_STEP = 1.25  # between the middles of the stock and the wastes
ROW_STEP = 1.15  # between reserve cards, or columns
COLUMN_STEP = 0.45  # down a column: it leaves each index clear
FAN_STEP = 0.3  # across the cards of one draw
_ACROSS, _DOWN = 1.08, 0.66  # in the pyramid
_STOCK_FROM_APEX = 2.35
_BELOW = 1.75  # from a row to the reserve beneath it
_LONGEST_ROW = 8
_FILL = 0.92  # of the picture


def arrangement(rules: Rules) -> dict[Place, tuple[float, float]]:
    """The middle of each place, and of each pile's bottom card, rightward and downward from the apex."""
    middles: dict[Place, tuple[float, float]] = {
        place: (_ACROSS * (column - row / 2), _DOWN * row)
        for place, (row, column) in enumerate(triangle(rules.rows))
    }
    for at, pile in enumerate(pile for pile in rules.piles if pile.role != "reserve"):
        middles[pile.name] = _STOCK_FROM_APEX + PILE_STEP * at, 0
    reserve = [pile.name for pile in rules.piles if pile.role == "reserve"]
    for at, name in enumerate(reserve):
        row, column = divmod(at, _LONGEST_ROW)
        across = column - (min(len(reserve), _LONGEST_ROW) - 1) / 2
        middles[name] = ROW_STEP * across, _DOWN * (rules.rows - 1) + _BELOW * (row + 1)
    return middles


def guide(size: tuple[int, int], rules: Rules) -> dict[Place, Floats]:
    """The outline of each place and pile, such that the whole game fills a picture of this size."""
    outlines = {
        place: middle + CORNERS * (0.5, CARD_HEIGHT / 2) for place, middle in arrangement(rules).items()
    }
    for pile in rules.piles:
        if pile.role == "reserve":
            outlines[pile.name][2:, 1] += COLUMN_STEP * (len(pile.dealt) - 1)
        elif pile.role == "waste":
            outlines[pile.name][1:3, 0] += FAN_STEP * (fan_size(rules) - 1)
    points = np.vstack(list(outlines.values()))
    low, high = points.min(0), points.max(0)
    scale = _FILL * (size / (high - low)).min()
    return {
        place: (outline - (low + high) / 2) * scale + np.divide(size, 2)
        for place, outline in outlines.items()
    }


def fan_size(rules: Rules) -> int:
    """How many of a waste's cards may be fanned out to show."""
    return min(rules.draw // rules.wastes, 3)
