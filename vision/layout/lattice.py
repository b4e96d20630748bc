"""Finds cards that lie in staggered rows, as a pyramid's do, at any rotation and under perspective."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.plane import project

# A row, and a place in it. The cards lying on (r, c) are (r + 1, c) and (r + 1, c + 1).
Cell: TypeAlias = tuple[int, int]

_NEIGHBOURS = ((0, -1), (0, 1), (-1, -1), (-1, 0), (1, 0), (1, 1))
_SLACK = np.array([0.33, 0.42])  # how far a card dealt by hand may lie from its cell, in columns and rows
_SEED_POINTS = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], float)


def triangle(rows: int) -> list[Cell]:
    """A pyramid's cells, apex first."""
    return [(row, column) for row in range(rows) for column in range(row + 1)]


def _points(cells: Sequence[Cell]) -> Floats:
    return np.array([(column - row / 2, row) for row, column in cells], float).reshape(-1, 2)


@dataclass(frozen=True)
class Lattice:
    members: dict[Cell, DetectedCard]
    homography: Floats  # from (columns rightward, rows downward) to the picture

    @property
    def has_interior(self) -> bool:
        return any(
            all((row + down, column + right) in self.members for down, right in _NEIGHBOURS)
            for row, column in self.members
        )

    def pairs(self) -> Iterator[tuple[DetectedCard, DetectedCard]]:
        """Each card with those below it that would only seed this lattice, or a coarser one, again."""
        for (row, column), upper in self.members.items():
            for down, right in ((1, 0), (1, 1), (3, 1), (3, 2)):
                if lower := self.members.get((row + down, column + right)):
                    yield upper, lower

    def steps(self, cells: Sequence[Cell]) -> Floats:
        """For each cell: its middle in the picture, and the vectors of one column and one row there."""
        points = project(self.homography, _points(cells)[:, None] + [(0, 0), (0.01, 0), (0, 0.01)])
        return np.concatenate([points[:, :1], 100 * (points[:, 1:] - points[:, :1])], 1)

    def frames(self, cells: Sequence[Cell]) -> Floats:
        """Where a card in each cell lies, or would lie, as `DetectedCard.frame` gives it."""
        held = list(self.members)
        steps = self.steps(held)
        seen = np.array([self.members[cell].facing(step[2]) for cell, step in zip(held, steps, strict=True)])
        size = np.median(np.linalg.norm(seen[:, 1:], axis=2) / np.linalg.norm(steps[:, 1:], axis=2), 0)
        frames = self.steps(cells) * np.array([1, *size])[:, None]
        frames[:, 0] += _blend(_points(cells), _points(held), seen[:, 0] - steps[:, 0])
        for frame, cell in zip(frames, cells, strict=True):
            if cell in self.members:
                own = seen[held.index(cell)]
                frame[:] = own[0], *(own[1:] + frame[1:]) / 2
        return np.asarray(frames)


def find_lattices(cards: Sequence[DetectedCard]) -> Iterator[Lattice]:
    """Every lattice that grows from one card lying a row below another and half a column aside."""
    explained: set[tuple[DetectedCard, DetectedCard]] = set()
    for _, upper, lower, steps, cell in sorted(_seeds(cards), key=lambda seed: seed[0]):
        if (upper, lower) not in explained:
            lattice = grow({(0, 0): upper, cell: lower}, steps, cards)
            if len(lattice.members) > 3:
                explained.update(lattice.pairs())
            yield lattice


def lone_lattices(card: DetectedCard, cards: Sequence[DetectedCard]) -> Iterator[Lattice]:
    """Lattices through one card, either way up, at the spacings that people use."""
    for down in (card.frame[2], -card.frame[2]):
        for spacing in ((2.25, 1.1), (2.25, 1.6), (2.25, 2.2), (2.7, 1.1), (2.7, 2.3)):
            yield grow({(0, 0): card}, card.facing(down) * np.array([1, *spacing])[:, None], cards)


def _seeds(cards: Sequence[DetectedCard]) -> Iterator[tuple[float, DetectedCard, DetectedCard, Floats, Cell]]:
    middles = np.array([card.middle for card in cards])
    for upper in cards:
        offsets = within(upper.frame, middles)
        near = ((np.abs(offsets) > (0.65, 0.42)) & (np.abs(offsets) < (2, 2.8))).all(1)
        for i in np.flatnonzero(near).tolist():
            across, down = offsets[i] * np.sign(offsets[i, 1])
            frame = upper.facing(cards[i].middle - upper.middle)
            if _lies_like(cards[i], frame[2], upper.width):
                steps = frame * [[1], [2 * abs(across)], [down]]
                yield (
                    float(np.hypot(across, 1.4 * down)),
                    upper,
                    cards[i],
                    steps,
                    (1, int(offsets[i].prod() > 0)),
                )


def _lies_like(card: DetectedCard, down: Floats, width: float) -> bool:
    alignment = abs(card.frame[2] @ down) / (np.hypot(*card.frame[2]) * np.hypot(*down))
    return bool(alignment > 0.88 and 0.65 < card.width / width < 1.55)


def grow(members: dict[Cell, DetectedCard], steps: Floats, cards: Sequence[DetectedCard]) -> Lattice:
    """Adds cards next to those already placed, refitting the perspective each time, until none fits."""
    middles = np.array([card.middle for card in cards])
    # Of two that fit one cell, a certain card goes before a likely one that lies a little better.
    merits = [card.presence - 0.3 * math.log10(1.0001 - card.presence) for card in cards]
    while True:
        lattice = Lattice(members, _fit(members, steps))
        cells, placed = list(members), set(members.values())
        to_lattice = np.linalg.pinv(lattice.homography)
        # Rows dealt by hand wander, so each card is expected to stray as its neighbours did.
        strays = project(to_lattice, np.array([card.middle for card in members.values()])) - _points(cells)
        points = project(to_lattice, middles)
        width = float(np.median([card.width for card in placed]))
        frontier, added = set(cells), dict[Cell, DetectedCard]()
        for _ in range(2):  # the second time, past a card that was not read
            frontier = {(r + down, c + right) for r, c in frontier for down, right in _NEIGHBOURS}
            free = sorted(frontier - members.keys())
            expected = _points(free) + _blend(_points(free), _points(cells), strays)
            misfit = np.linalg.norm((points[None] - expected[:, None]) / _SLACK, axis=2)
            downs = lattice.steps(free)[:, 2]
            for at, i in sorted(
                np.argwhere(misfit < 1).tolist(),
                key=lambda pair: misfit[*pair] - merits[pair[1]],
            ):
                if (
                    free[at] not in added
                    and cards[i] not in placed
                    and _lies_like(cards[i], downs[at], width)
                ):
                    added[free[at]] = cards[i]
                    placed.add(cards[i])
            if added:
                break
        else:
            return lattice
        members = members | added


def _blend(points: Floats, known: Floats, values: Floats) -> Floats:
    """At each point, the values at the known points nearby, averaged and shrunk toward nothing."""
    weights = np.exp(-((points[:, None] - known[None]) ** 2).sum(2) / 1.5)
    return np.asarray(weights @ values / (weights.sum(1, keepdims=True) + 0.25))


def _fit(members: dict[Cell, DetectedCard], steps: Floats) -> Floats:
    """Least squares, leaning on the seed's steps and on no perspective until the cards say otherwise."""
    origin, unit = steps[0], np.hypot(*steps[1])
    sources = np.vstack([_points(list(members)), _SEED_POINTS])
    targets = (
        np.vstack([[card.middle for card in members.values()], origin + _SEED_POINTS @ steps[1:]]) - origin
    ) / unit
    weights = np.repeat([1, 0.15], [len(members), len(_SEED_POINTS)])[:, None]
    affine = np.column_stack([sources, np.ones(len(sources))])
    for_x = np.hstack([affine, 0 * affine, -sources * targets[:, :1]]) * weights
    for_y = np.hstack([0 * affine, affine, -sources * targets[:, 1:]]) * weights
    terms = np.vstack([for_x, for_y, 2.5 * np.eye(8)[6:]])
    solution = np.linalg.solve(terms.T @ terms, terms.T @ np.concatenate([*(targets * weights).T, (0, 0)]))
    return np.asarray(
        np.array([[unit, 0, origin[0]], [0, unit, origin[1]], [0, 0, 1]])
        @ np.append(solution, 1).reshape(3, 3)
    )
