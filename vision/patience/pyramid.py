"""Chooses, among the ways that the cards could form a patience pyramid, the one that they do."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.layout.lattice import Cell, Lattice, find_lattices, triangle
from vision.layout.places import Layout, overlap_support

_UNREAD_COST = 0.7  # of each card that must be there and was not found
_CLEAR_LEAD = 0.35


@cache
def _beneath(rows: int) -> Floats:
    """[a, b]: whether place b holds a card for as long as place a does."""
    cells = triangle(rows)
    return np.array([[0 <= column - c <= row - r for r, c in cells] for row, column in cells])


def implied_places(rows: int, places: Sequence[int]) -> set[int]:
    """These places and all that they cover, directly or not, whose cards cannot have been taken yet."""
    return set(np.flatnonzero(_beneath(rows)[list(places)].any(0)).tolist())


def open_places(rows: int, held: set[int]) -> list[int]:
    """The empty places that a card could still be in, because all beneath them are held."""
    return [place for place in range(len(_beneath(rows))) if implied_places(rows, [place]) - held == {place}]


def find_pyramid(cards: Sequence[DetectedCard], rows: int) -> tuple[Layout, bool] | None:
    """The likeliest pyramid of two cards or more, and whether it could as well be the other way up."""
    choices = [choice for lattice in islice(find_lattices(cards), 60) for choice in _cuts(lattice, rows)]
    if not choices:
        return None
    (score, lattice, apex), *others = sorted(choices, key=lambda choice: -choice[0])
    down = lattice.steps([apex])[0, 2]
    close = [other for other_score, other, _ in others if other_score > score - _CLEAR_LEAD]
    return Layout.cut(lattice, apex, rows), any(other.steps([(0, 0)])[0, 2] @ down < 0 for other in close)


def _cuts(lattice: Lattice, rows: int) -> Iterator[tuple[float, Lattice, Cell]]:
    """The lattice's most promising apexes, scored."""
    shape = triangle(rows)
    apexes = {(row - up, column - left) for row, column in lattice.members for up, left in triangle(3)}
    scored = []
    for apex in sorted(apexes):
        cells = [(apex[0] + row, apex[1] + column) for row, column in shape]
        places = [place for place, cell in enumerate(cells) if cell in lattice.members]
        places = _without_strays(rows, places)
        if len(places) > 1:
            cost = _UNREAD_COST * (len(implied_places(rows, places)) - len(places))
            scored.append((len(places) - cost, cost, apex, [cells[place] for place in places]))
    down = lattice.steps([(0, 0)])[0, 2]
    upright = (
        0.1 * down[1] / np.hypot(*down)
    )  # all else being equal, the picture was taken from the player's seat
    for _, cost, apex, cells in sorted(scored, reverse=True)[:2]:
        kept = Lattice({cell: lattice.members[cell] for cell in cells}, lattice.homography)
        yield overlap_support(kept, cells) - cost + upright, kept, apex


def _without_strays(rows: int, places: list[int]) -> list[int]:
    """Drops cards, such as the waste's, that only unseen cards could join to the pyramid."""
    needs = _beneath(rows)[places]
    unseen = np.ones(needs.shape[1], bool)
    unseen[places] = False
    alone = (needs & unseen & (needs.sum(0) == 1)).sum(1)
    return [place for place, count in zip(places, alone, strict=True) if count < 2]


def follow_pyramid(
    earlier: Layout, cards: Sequence[DetectedCard], recognised: Mapping[int, DetectedCard]
) -> tuple[Layout, Floats]:
    """An earlier picture's places, moved as the cards recognised in them have moved; and that motion."""
    before = earlier.frames[list(recognised), 0]
    after = np.array([card.middle for card in recognised.values()]).reshape(-1, 2)
    width = 2 * float(np.median(np.linalg.norm(earlier.frames[:, 1], axis=1)))
    motion: Floats = np.eye(2, 3)
    if len(recognised) >= 3:
        fitted, agreeing = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.2 * width)
        motion = fitted if fitted is not None and agreeing.sum() >= 3 else motion
    elif recognised and np.abs(after - before).max() < width:
        motion[:, 2] = (after - before).mean(0)
    frames = earlier.frames @ motion[:, :2].T
    frames[:, 0] += motion[:, 2]
    layout = Layout(frames, {})
    for card in sorted(cards, key=lambda card: -card.presence):
        place = int(np.linalg.norm(frames[:, 0] - card.middle, axis=1).argmin())
        if place not in layout.members and layout.lies_in(place, card):
            layout.members[place] = card
            frames[place, 0] = card.middle
    return layout, motion
