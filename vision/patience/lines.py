"""Piles that lie in a line, some of whose places may be empty."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats

# Set on rendered tables. Distances are in card widths between middles.
NEXT_TO = 1.9  # with no room for a card between
OFF_LINE, _SLANT = 0.55, 0.07  # how far a pile may be off a row, and how much more for each width along it
_LEAST_STEP = 1.0


def best_line(points: Floats, worth: Floats, reach: float, turns: Sequence[int]) -> tuple[list[int], int]:
    """The points of most worth that lie in a row (0) or one below another (1), in order; and which it is."""
    best: tuple[float, list[int], int] = 0, [], 0
    for along in turns:
        for point in points:
            offsets = np.abs(points - point)
            on_line = (offsets[:, 1 - along] < OFF_LINE + _SLANT * offsets[:, along]) & (
                offsets[:, along] < reach
            )
            if worth[on_line].sum() > best[0]:
                best = (
                    worth[on_line].sum(),
                    sorted(np.flatnonzero(on_line).tolist(), key=lambda at: points[at, along]),
                    along,
                )
    return best[1:]


def without_outliers(line: list[int], xs: Floats, length: float) -> list[int]:
    """Drops whichever end lies further off, until the line is no longer than this."""
    while len(line) > 2 and np.ptp(xs[line]) > length:
        gaps = np.abs(np.diff(xs[line]))
        line = line[1:] if gaps[0] > gaps[-1] else line[:-1]
    return line


def step_along(xs: Floats, usual: float) -> float:
    """The distance between neighbours in a line that may have gaps."""
    gaps = np.diff(xs)
    if not len(gaps):
        return usual
    step = float(np.median(gaps[gaps < NEXT_TO])) if (gaps < NEXT_TO).any() else usual
    return max(_LEAST_STEP, float(gaps.sum() / np.rint(gaps / (step or usual)).clip(1).sum()))


def number_along(xs: Floats, step: float, start: float, count: int) -> list[int]:
    """Numbers from 0 for piles in a line whose first place is at about `start`."""
    slots = np.concatenate([[0], np.rint(np.diff(xs) / step).clip(1).cumsum()]).astype(int)
    if slots[-1] >= count:
        slots = np.arange(len(xs))
    first = round(float(np.mean((xs - start) / step - slots)))
    return list(map(int, slots + np.clip(first, 0, count - 1 - slots[-1])))
