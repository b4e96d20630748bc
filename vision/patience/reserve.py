"""Picks out the piles that are the reserve, or Giza's columns, by the rows that they lie in."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pyramid_core.patience import Rules
from vision.arrays import Floats
from vision.detect.cards import within
from vision.patience.arrangement import CARD_HEIGHT
from vision.patience.lines import NEXT_TO, OFF_LINE, best_line
from vision.patience.piles import DetectedPile, turn_between

# Set on rendered tables. Distances are in card widths between middles.
_JUST_BELOW = 2.9  # the bottom row, with no room for another row of cards between
_WIDEST_STEP = 1.6  # from one pile of a row to the next
_HIGHER = 1.05  # than its neighbours: more than two missed cards would explain
_COLUMN_STEP, _COLUMN_WIDTH = 0.25, 0.4  # a column's cards are at least so far down, and at most so far aside
_DEPTH_WEIGHT = 0.45  # beside 1 across: a column whose first cards were missed seems to begin lower down
_WASTE_WORTH, _BELOW_BONUS = 0.3, 0.2  # in choosing a row, where any other pile is worth 1
_SOLID = 0.95  # presence
_THROWN = np.radians(20)  # no two cards of a column are turned so far apart
_FEWEST_ON_END = 3  # reserve cards one below another: two could be one of them and the waste
_PLAIN_ROW = 3  # piles, beside which one by itself is more likely the discards


class PileRow(NamedTuple):
    piles: list[DetectedPile]
    xs: Floats  # how far along it each begins
    along: int  # 0 if it runs rightward, and 1 if downward
    may_be_waste: bool


def reserve_rows(
    unnamed: Sequence[DetectedPile], stocks: Sequence[Floats], axes: Floats, base: float, rules: Rules
) -> list[PileRow]:
    """The best row first. `base` is how far down the pyramid's bottom row is, or was."""
    piles = [pile for pile in unnamed if _could_be_reserve(pile, axes, rules)]
    beside = [pile for pile in unnamed if any(_is_beside(pile, stock, axes) for stock in stocks)]
    waste = min(beside, key=lambda pile: pile.distance_to_nearest(stocks), default=None)
    has_waste = not rules.stock_size or waste is not None
    # The pile beside the stock may yet be the end of a row that leads on from it.
    if waste and waste in piles and sum(pile.distance(waste.top.middle) < NEXT_TO for pile in piles) == 1:
        piles.remove(waste)
    rows: list[PileRow] = []
    free = sum(rule.role == "reserve" for rule in rules.piles)
    reach = _WIDEST_STEP * free
    while piles and free:
        points = np.array([_beginning(pile, axes) for pile in piles])
        is_below = (points[:, 1] > base + OFF_LINE) & (points[:, 1] < base + _JUST_BELOW)
        worth = np.where([pile is waste for pile in piles], _WASTE_WORTH, 1) + _BELOW_BONUS * is_below
        line, along = _best_row(points, worth, reach, rules)
        line = sorted(sorted(line, key=lambda at: -worth[at])[:free], key=line.index)
        # One by itself may be the waste or the discards, unless it is just below the pyramid.
        is_lone = len(line) == 1 and not is_below[line[0]]
        is_stray = is_lone and (not has_waste or piles[line[0]].patch or (rules.columns and rows))
        if worth[line].max() < 1 or is_stray:
            break
        may_be_waste = len(line) == 1 and not has_waste
        rows.append(PileRow([piles[at] for at in line], points[line, along], along, may_be_waste))
        piles, free = [pile for at, pile in enumerate(piles) if at not in line], free - len(line)
    return [row for row in rows if len(row.piles) > 1 or len(rows[0].piles) < _PLAIN_ROW]


def _beginning(pile: DetectedPile, axes: Floats) -> Floats:
    """The middle of its highest card."""
    middles = within(axes, np.array([card.middle for card in pile.cards]))
    return np.asarray(middles[middles[:, 1].argmin()])


def _best_row(points: Floats, worth: Floats, reach: float, rules: Rules) -> tuple[list[int], int]:
    if not rules.columns:
        return best_line(points, worth, reach, turns=(0,) if len(points) < _FEWEST_ON_END else (0, 1))
    line, along = best_line(points * (1, _DEPTH_WEIGHT), worth, reach, turns=(0,))
    if len(line) > 1:  # a column that begins higher up is the discards
        line = [at for at in line if points[at, 1] > _level_beside(points, line, at) - _HIGHER]
    return line, along


def _is_beside(pile: DetectedPile, stock: Floats, axes: Floats) -> bool:
    """Next to it and level with it. One that is above it may be of the reserve's row."""
    return (
        pile.distance(stock) < NEXT_TO and abs(float((pile.top.middle - stock) @ axes[2])) < CARD_HEIGHT / 2
    )


def _level_beside(points: Floats, line: list[int], at: int) -> float:
    """Where the higher of the two nearest in the line begins."""
    nearest = sorted(set(line) - {at}, key=lambda other: abs(points[other, 0] - points[at, 0]))
    return float(points[nearest[:2], 1].min())


def _could_be_reserve(pile: DetectedPile, axes: Floats, rules: Rules) -> bool:
    cards = [card for card in pile.cards if card.presence > _SOLID]
    if len(cards) < 2:
        return not pile.is_heap
    if not rules.columns or any(turn_between(a.frame, b.frame) > _THROWN for a, b in combinations(cards, 2)):
        return False
    across, down = np.ptp(within(axes, np.array([card.middle for card in cards])), axis=0)
    return bool(down > _COLUMN_STEP * (len(cards) - 1) and across < _COLUMN_WIDTH)
