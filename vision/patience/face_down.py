"""Finds a pyramid whose covered cards lie face down (P14), from its outline and the few that are face up."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.layout.lattice import triangle
from vision.layout.patches import CARD_AREA, PIXELS, Surfaces
from vision.layout.places import Layout
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import CARD_HEIGHT
from vision.patience.piles import turn_between
from vision.patience.pyramid import implied_places

# In card widths.
_ACROSS, _DOWN = (0.95, 1.5), (0.36, 1.7)  # the spacings that people and apps use
_USUAL_ACROSS = 1.12
_SLACK = np.array([0.3, 0.24])  # how far a card may be from its place
_AROUND = 0.35  # the strip of table that should show around the apex

_SOLID = 0.8  # presence
_ALIGNED = np.radians(20)
_APEXES = 3  # tried each way up
_CARD_WORTH = 0.5  # of a face-up card in its place, where a card's area of backs or faces is worth 1


def find_face_down(top: Tabletop, surfaces: Surfaces, rows: int) -> Layout | None:
    """Tries each likely apex with each face-up card in each place, and keeps what best covers the cards."""
    cards = [
        card
        for card in top.cards
        if card.presence > _SOLID and surfaces.share(surfaces.faces, card.frame) > 0.5
    ]
    if not cards:
        return None
    cards = max(
        ([c for c in cards if turn_between(c.frame, card.frame) < _ALIGNED] for card in cards), key=len
    )
    down = np.mean([card.facing(cards[0].frame[2])[2] for card in cards], 0)
    down /= np.hypot(*down)
    faces, backs = surfaces.mask(card.frame for card in cards), surfaces.backs
    gains = np.where(faces | backs, 1, np.where(surfaces.shown, -1, 0)).astype(np.float32) / (
        PIXELS**2 * CARD_AREA
    )

    def score(layout: Layout) -> float:
        held = implied_places(rows, list(layout.members))
        covered = surfaces.mask(layout.frames[sorted(held)])
        return float(gains[covered].sum()) + _CARD_WORTH * len(layout.members)

    layouts = [
        layout
        for axes in (np.array([(way[1], -way[0]), way]) for way in (down, -down))
        for apex in _apexes(surfaces, axes)
        for layout in _layouts(apex, axes, cards, rows)
    ]
    return max(layouts, key=score, default=None)


def _apexes(surfaces: Surfaces, axes: Floats) -> Iterator[Floats]:
    """The middles of backs that have table above them and to either side."""
    reach = round((CARD_HEIGHT / 2 + _AROUND + 0.3) * PIXELS)
    x, y = np.moveaxis(np.dstack(np.meshgrid(*[np.arange(-reach, reach + 1) / PIXELS] * 2)) @ axes.T, -1, 0)
    y = y + CARD_HEIGHT / 2  # from the card's top edge
    inside = (np.abs(x) < 0.5) & (y > 0) & (y < 2 * _DOWN[0])
    around = (np.abs(x) < 0.5 + _AROUND) & (y > -_AROUND) & (y < _DOWN[0]) & ~inside
    template = (inside / inside.sum() - around / around.sum()).astype(np.float32)
    fits = cv2.filter2D(surfaces.backs.astype(np.float32), -1, template, borderType=cv2.BORDER_CONSTANT)
    for _ in range(_APEXES):
        _, best, _, at = cv2.minMaxLoc(fits)
        if best < 0.5:
            return
        yield surfaces.points(np.array(at))
        cv2.circle(fits, at, round(0.7 * PIXELS), (0,), -1)


def _layouts(apex: Floats, axes: Floats, cards: Sequence[DetectedCard], rows: int) -> Iterator[Layout]:
    cells = np.array([(column - row / 2, row) for row, column in triangle(rows)])
    seen = (np.array([card.middle for card in cards]) - apex) @ axes.T
    tried = set()
    for x, y in seen:
        for across, row in cells[1:]:
            if not _DOWN[0] < y / row < _DOWN[1]:
                continue
            # The apex may lie a little aside, which a card near the middle cannot tell from the spacing.
            spacings = [x / across] if abs(across) > 1 else [1.03, _USUAL_ACROSS, 1.3]
            for spacing in spacings:
                if _ACROSS[0] < spacing < _ACROSS[1]:
                    steps = np.diag([spacing, y / row])
                    members = _members(cells @ steps, seen, rows)
                    if members:
                        steps = _refitted(cells[list(members)], seen[list(members.values())], steps)
                        members = _members(cells @ steps, seen, rows)
                    if members and (key := tuple(members.items())) not in tried:
                        tried.add(key)
                        yield _layout(
                            apex + cells @ steps @ axes, axes, {p: cards[i] for p, i in members.items()}
                        )


def _members(places: Floats, seen: Floats, rows: int) -> dict[int, int]:
    """The card in each place, by number. One that others would cover cannot be face up."""
    misfits = np.linalg.norm((places[:, None] - seen) / _SLACK, axis=2)
    members = {int(misfits[:, i].argmin()): i for i in range(len(seen)) if misfits[:, i].min() < 1}
    covered = {p for place in members for p in implied_places(rows, [place]) - {place}}
    return {place: members[place] for place in sorted(members.keys() - covered)}


def _refitted(cells: Floats, seen: Floats, steps: Floats) -> Floats:
    """Least squares, in which the rows may lean a little."""
    leaning = 0.7 * np.eye(2)
    return np.asarray(np.linalg.lstsq(np.vstack([cells, leaning]), np.vstack([seen, leaning @ steps]))[0])


def _layout(middles: Floats, axes: Floats, members: dict[int, DetectedCard]) -> Layout:
    frames = np.array([(middle, *axes * [[0.5], [CARD_HEIGHT / 2]]) for middle in middles])
    for place, card in members.items():
        frames[place] = card.facing(axes[1])
    return Layout(frames, members)
