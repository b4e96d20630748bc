"""Where the cards of a training scene lie."""

from collections.abc import Iterator

import numpy as np

from vision.arrays import Floats
from vision.training.canvas import pose


def card_places(
    width: int, height: int, index_x: float, extent: float, rng: np.random.Generator
) -> Iterator[Floats]:
    """Where cards lie, bottom one first: in overlapping rows, in columns, in fans, in heaps or scattered."""
    kind = rng.choice(["rows", "columns", "fans", "heaps", "scattered"], p=[0.32, 0.16, 0.2, 0.14, 0.18])
    if kind in ("rows", "columns"):
        across = width * rng.uniform(0.98, 1.4)
        down = height * (rng.uniform(0.33, 0.75) if kind == "rows" else rng.uniform(0.17, 0.36))
        untidy, missing = rng.uniform(0.005, 0.05), rng.choice([0.03, 0.35])
        for row, y in enumerate(
            np.arange(-extent - rng.uniform(0, down), extent * rng.uniform(0.4, 1.3), down)
        ):
            for x in np.arange(
                -extent - across * (row % 2 / 2 if kind == "rows" else 0), extent + across, across
            ):
                if rng.random() > missing:
                    yield pose(x, y, 0) @ _nudge(untidy * width, untidy, rng)
        return
    room = max(1.0, 4 * extent**2 / (width * height))
    for _ in range(int(np.ceil(room * {"fans": 0.2, "heaps": 0.35, "scattered": rng.uniform(0.3, 1)}[kind]))):
        place = anywhere(0.8 * extent, rng)
        turn = rng.uniform(0, 0.2)
        for _ in range(1 if kind == "scattered" else rng.integers(2, 9 if kind == "fans" else 5)):
            yield place
            if kind == "fans":
                shift = max(index_x * rng.uniform(1.6, 3.3) - turn * height / 2, -0.1 * width)
                place = place @ pose(shift, rng.normal(0.02, 0.03) * height, turn)
            else:
                place = place @ _nudge(0.13 * width, 0.15, rng)


def screen_places(
    width: int, height: int, index_depth: float, extent: float, rng: np.random.Generator
) -> Iterator[Floats]:
    """Exact rows, columns or sideways fans, as apps lay them. `index_depth` is how far down the rank ends."""
    kind = rng.choice(["rows", "columns", "fans"], p=[0.76, 0.12, 0.12])
    across = width * rng.choice([1, rng.uniform(1, 1.15), rng.uniform(1.1, 1.6)], p=[0.2, 0.5, 0.3])
    down = max(height * rng.triangular(0.25, 0.5, 1.08), 1.08 * index_depth)
    if kind == "fans":
        across, down = width * rng.uniform(0.4, 0.7), height * rng.uniform(1.1, 1.6)
    missing, left = rng.choice([0.03, 0.4]), -extent * rng.uniform(0.3, 1.6)
    for row, y in enumerate(np.arange(-extent * rng.uniform(0.4, 1.4), extent * rng.uniform(0.3, 1.2), down)):
        for x in np.arange(left - across * (row % 2 / 2 if kind == "rows" else 0), extent + across, across):
            if rng.random() > missing:
                yield pose(x, y, 0)


def anywhere(extent: float, rng: np.random.Generator) -> Floats:
    return pose(rng.uniform(-extent, extent), rng.uniform(-extent, extent), rng.uniform(0, 2 * np.pi))


def _nudge(shift: float, turn: float, rng: np.random.Generator) -> Floats:
    return pose(rng.normal(0, shift), rng.normal(0, shift), rng.normal(0, turn))
