"""Finds cards that lie in staggered rows, as a pyramid's do, at any rotation and under perspective."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import cv2
import numpy as np

from vision.arrays import Bools, Floats
from vision.detect.cards import DetectedCard
from vision.detect.plane import distances, offsets_in, project

# A row, and a place in it. The cards lying on (r, c) are (r + 1, c) and (r + 1, c + 1).
Cell: TypeAlias = tuple[int, int]

_NEIGHBOURS = ((0, -1), (0, 1), (-1, -1), (-1, 0), (1, 0), (1, 1))
_SLACK = np.array([0.33, 0.42])  # how far a card dealt by hand may lie from its cell, in columns and rows
_CELL_STEPS = np.array([(-0.5, 1), (1, 0)])  # to the next row, and to the next column
_SEED_POINTS = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], float)

# These were set on rendered tables.
# In half widths and half heights: the least and the most to a card in the next row, and then the spacings of
# columns and rows.
_SEED_OFFSETS = (0.65, 0.42), (2, 2.8)
_USUAL_SPACINGS = (2.25, 1.1), (2.25, 1.6), (2.25, 2.2), (2.7, 1.1), (2.7, 2.3)
_PARALLEL = 0.88  # the cosine of the most that a card is turned from its row
_WIDTHS = 0.65, 1.55  # of its neighbours'
_ESTABLISHED = 6  # cards, which fix the rows well enough to reach two cells further at once
_CERTAINTY_WORTH = 0.3  # in misfits, for each factor of ten in a card's odds of being there
_STRAY_REACH = 1.5  # a squared distance in cells, over which neighbours stray alike
_STRAY_SHRINKAGE = 0.25  # the weight of not straying at all
_SEED_WEIGHT, _FLATNESS_WEIGHT = 0.15, 2.5  # beside 1 for each card


def triangle(rows: int) -> list[Cell]:
    """A pyramid's cells, apex first."""
    return [(row, column) for row in range(rows) for column in range(row + 1)]


def _points(cells: Sequence[Cell]) -> Floats:
    return np.asarray(np.fromiter(chain(*cells), float).reshape(-1, 2) @ _CELL_STEPS)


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
        seen = np.array([card.frame for card in self.members.values()])
        seen[(seen[:, 2] * steps[:, 2]).sum(1) < 0, 1:] *= -1
        sizes = np.sort(np.hypot(*seen[:, 1:].T) / np.hypot(*steps[:, 1:].T))
        size = (sizes[:, (len(held) - 1) // 2] + sizes[:, len(held) // 2]) / 2
        frames = self.steps(cells) * np.array([1, *size])[:, None]
        frames[:, 0] += _blend(_points(cells), _points(held), seen[:, 0] - steps[:, 0])
        wanted = [at for at, cell in enumerate(cells) if cell in self.members]
        own = seen[[held.index(cells[at]) for at in wanted]]
        frames[wanted, 0], frames[wanted, 1:] = own[:, 0], (own[:, 1:] + frames[wanted, 1:]) / 2
        return np.asarray(frames)


def find_lattices(cards: Sequence[DetectedCard]) -> Iterator[Lattice]:
    """Every lattice that grows from one card lying a row below another and half a column aside."""
    explained: set[tuple[DetectedCard, DetectedCard]] = set()
    for upper, lower, (across, down) in _seeds(cards):
        if (upper, lower) not in explained:
            steps = upper.facing(lower.middle - upper.middle) * [[1], [2 * abs(across)], [abs(down)]]
            lattice = grow({(0, 0): upper, (1, int(across * down > 0)): lower}, steps, cards)
            if len(lattice.members) > 3:
                explained.update(lattice.pairs())
            yield lattice


def lone_lattices(card: DetectedCard, cards: Sequence[DetectedCard]) -> Iterator[Lattice]:
    """Lattices through one card, either way up, at the spacings that people use."""
    for down in (card.frame[2], -card.frame[2]):
        for spacing in _USUAL_SPACINGS:
            yield grow({(0, 0): card}, card.facing(down) * np.array([1, *spacing])[:, None], cards)


def _seeds(cards: Sequence[DetectedCard]) -> Iterator[tuple[DetectedCard, DetectedCard, Floats]]:
    """Pairs that lie so, closest first, with where the second is in the first's own terms."""
    if not cards:
        return
    frames = np.array([card.frame for card in cards])
    offsets = offsets_in(frames, frames[:, 0])
    near = ((np.abs(offsets) > _SEED_OFFSETS[0]) & (np.abs(offsets) < _SEED_OFFSETS[1])).all(2)
    widths = np.hypot(*frames[:, 1].T)
    uppers, lowers = np.nonzero(near & _lie_alike(frames[:, 2], widths[:, None], frames))
    for at in np.argsort(np.hypot(*(offsets[uppers, lowers] * (1, 1.4)).T)):
        yield cards[uppers[at]], cards[lowers[at]], offsets[uppers[at], lowers[at]]


def _lie_alike(downs: Floats, half_widths: Floats, frames: Floats) -> Bools:
    """[i, j]: whether the card in frame j runs along downward vector i, and is of about its width."""
    lengths = np.hypot(*downs.T)[:, None] * np.hypot(*frames[:, 2].T)
    ratios = np.hypot(*frames[:, 1].T) / half_widths
    return np.asarray(
        (np.abs(downs @ frames[:, 2].T) > _PARALLEL * lengths) & (ratios > _WIDTHS[0]) & (ratios < _WIDTHS[1])
    )


def grow(members: dict[Cell, DetectedCard], steps: Floats, cards: Sequence[DetectedCard]) -> Lattice:
    """Adds cards next to those already placed, refitting the perspective each time, until none fits."""
    while True:
        lattice = Lattice(members, _fit(members, steps))
        placed = set(members.values())
        loose = [card for card in cards if card not in placed]
        if not loose:
            return lattice
        near = around(members)
        # Further off is past a card that was not read.
        rings = [around(near)] if len(members) >= _ESTABLISHED else [near, around(near)]
        added = next(filter(None, (_fitting(lattice, ring, loose) for ring in rings)), None)
        if not added:
            return lattice
        members = members | added


def around(cells: Iterable[Cell]) -> set[Cell]:
    return {(row + down, column + right) for row, column in cells for down, right in _NEIGHBOURS}


def _fitting(lattice: Lattice, cells: set[Cell], cards: Sequence[DetectedCard]) -> dict[Cell, DetectedCard]:
    """The cards that lie in any of these cells that are free."""
    free, held = sorted(cells - lattice.members.keys()), _points(list(lattice.members))
    frames = np.array([card.frame for card in (*lattice.members.values(), *cards)])
    points = project(cv2.invert(lattice.homography)[1], frames[:, 0])
    # Rows dealt by hand wander, so each card is expected to stray as its neighbours did.
    expected = _points(free)
    expected += _blend(expected, held, points[: len(held)] - held)
    misfit = distances(expected / _SLACK, points[len(held) :] / _SLACK)
    if not (misfit < 1).any():
        return {}
    half_width = np.hypot(*frames[: len(held), 1].T).mean()
    fits = (misfit < 1) & _lie_alike(lattice.steps(free)[:, 2], half_width, frames[len(held) :])
    # Of two that fit one cell, a certain card goes before a likely one that lies a little better.
    presence = np.array([card.presence for card in cards])
    costs = misfit - presence + _CERTAINTY_WORTH * np.log10(1.0001 - presence)
    added: dict[Cell, DetectedCard] = {}
    for at, i in np.argwhere(fits)[np.argsort(costs[fits])].tolist():
        if free[at] not in added and cards[i] not in added.values():
            added[free[at]] = cards[i]
    return added


def _blend(points: Floats, known: Floats, values: Floats) -> Floats:
    """At each point, the values at the known points nearby, averaged and shrunk toward nothing."""
    weights = np.exp(-(distances(points, known) ** 2) / _STRAY_REACH)
    return np.asarray(weights @ values / (weights.sum(1, keepdims=True) + _STRAY_SHRINKAGE))


def _fit(members: dict[Cell, DetectedCard], steps: Floats) -> Floats:
    """Least squares, leaning on the seed's steps and on no perspective until the cards say otherwise."""
    origin, unit = steps[0], np.hypot(*steps[1])
    sources = np.vstack([_points(list(members)), _SEED_POINTS])
    targets = (
        np.vstack([[card.middle for card in members.values()], origin + _SEED_POINTS @ steps[1:]]) - origin
    ) / unit
    terms = np.zeros((2, len(sources), 9))  # an equation for each point's x and y, with its right side last
    terms[0, :, :2] = terms[1, :, 3:5] = sources
    terms[0, :, 2] = terms[1, :, 5] = 1
    terms[..., 6:8], terms[..., 8] = -sources * targets.T[..., None], targets.T
    terms[:, len(members) :] *= _SEED_WEIGHT
    normal = terms.reshape(-1, 9).T @ terms.reshape(-1, 9)
    normal[(6, 7), (6, 7)] += _FLATNESS_WEIGHT**2
    solution = np.linalg.solve(normal[:8, :8], normal[:8, 8])
    return np.asarray(
        np.array([[unit, 0, origin[0]], [0, unit, origin[1]], [0, 0, 1]])
        @ np.append(solution, 1).reshape(3, 3)
    )
