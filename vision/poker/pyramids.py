"""Finds the six-card pyramids on a table, whichever of their cards are face up."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.layout.lattice import Lattice, find_lattices, lone_lattices, triangle
from vision.layout.places import Layout, overlap_support
from vision.layout.tabletop import Tabletop

ROWS, PLACES, MOST_PLAYERS = 3, 6, 8

# A face-up card in its place scores 1. These were set on rendered tables.
_SURFACE_SCORES = np.array([-1, 0, 0.6])  # for a place with no index: bare table, an unread face, a back
_OUT_OF_VIEW = -0.5
_PLAIN, _LEAST = 4.5, 2.2  # scores: pyramids that are taken first, and the poorest that is taken at all
_MOST_LATTICES, _MOST_LONE_CARDS = 150, 24
_SOLID = 0.9  # presence
_CLEAR = 0.9  # clarity
_LEAST_ACROSS = 0.85  # card widths between neighbours in a row
_FACE = 0.45  # the finder's chance, below which a place holds no face
_PAPER, _LEAST_PAPER = 0.8, 0.1  # of the nearby cards' brightness; and the share of a face that is so bright
_UNLIKE_TABLE = 0.12  # a difference in colour, as a share of the paper's brightness
_BESIDE = ((0, -2.2), (0, 2.2), (3, -2.2), (5, 2.2))  # places, and half widths aside, where the table shows


def find_pyramids(top: Tabletop, cards: Sequence[DetectedCard]) -> list[Layout]:
    """Takes the best-fitting pyramid again and again; those with few cards face up are left to the last."""
    layouts: list[Layout] = []

    def take(lattices: Iterable[Lattice], least: float) -> list[DetectedCard]:
        choices = [choice for lattice in lattices for choice in _cuts(top, lattice, least)]
        for _, layout in sorted(choices, key=lambda choice: -choice[0]):
            if len(layouts) < MOST_PLAYERS and not any(_collide(layout, other) for other in layouts):
                layouts.append(layout)
        taken = {card for layout in layouts for card in layout.members.values()}
        return [card for card in cards if card not in taken]

    lattices = list(islice(find_lattices(cards), _MOST_LATTICES))
    # A card with others on every side belongs to some larger layout, such as a game of patience.
    if crowd := {card for lattice in lattices if lattice.has_interior for card in lattice.members.values()}:
        return find_pyramids(top, [card for card in cards if card not in crowd])
    left = take(lattices, _PLAIN)
    solid = [card for card in left if card.presence > _SOLID][:_MOST_LONE_CARDS]
    lone = (each for card in solid for each in lone_lattices(card, left))
    take([*islice(find_lattices(left), _MOST_LATTICES), *lone], _LEAST)
    return layouts


def is_face_down(top: Tabletop, layout: Layout, place: int) -> bool:
    return bool(top.shows(_band(layout, place)).all() and _surface(top, layout, place)[1] < _FACE)


def is_bare(top: Tabletop, layout: Layout, place: int) -> bool:
    return bool(_surface(top, layout, place).argmax() == 0)


def _band(layout: Layout, place: int) -> Floats:
    """The part of a card that shows however tightly the rows overlap."""
    return layout.patch(place, -0.8, 0.7 if place >= PLACES - ROWS else -0.35, across=8)


def _surface(top: Tabletop, layout: Layout, place: int) -> Floats:
    """The chances of table, face and back in a place.

    The finder can take a plain back for either of the others, so the colours about the pyramid have a say.
    """
    band = _band(layout, place)
    table, face, back = top.surface(band)
    colours = top.colours(band)
    papers = np.percentile(top.colours(np.array([_band(layout, held) for held in layout.members])), 85, 1)
    paper = papers[papers.sum(1).argmin()]  # the dimmest, since a shadow may lie over part of the pyramid
    if ((colours > _PAPER * paper).all(1)).mean() < _LEAST_PAPER:
        table, face = table + face, 0
    beside = np.array([_band(layout, at) + way * layout.frames[at, 1] for at, way in _BESIDE])
    if np.abs(top.colours(beside).mean(1) - colours.mean(0)).max(1).min() > _UNLIKE_TABLE * paper.max():
        table, back = 0, table + back
    return np.array([table, face, back])


def _cuts(top: Tabletop, lattice: Lattice, least: float) -> Iterator[tuple[float, Layout]]:
    """Each way to cut a pyramid from the lattice, scored by its cards and what lies in its other places."""
    shape = triangle(ROWS)
    for apex in sorted({(row - up, column - left) for row, column in lattice.members for up, left in shape}):
        cells = [(apex[0] + row, apex[1] + column) for row, column in shape]
        held = sum(cell in lattice.members for cell in cells)
        if held + _SURFACE_SCORES.max() * (PLACES - held) < least:
            continue
        layout = Layout.cut(lattice, apex, ROWS)
        if held < PLACES - 1 and not _is_plausible(layout):
            continue
        score = overlap_support(lattice, cells)
        missing = {*range(PLACES)} - layout.members.keys()
        if held == 1 and not all(is_face_down(top, layout, place) for place in missing):
            continue  # only five backs can vouch for a single card
        for place in missing:
            shown = top.shows(_band(layout, place)).mean() > 0.5
            score += float(_surface(top, layout, place) @ _SURFACE_SCORES) if shown else _OUT_OF_VIEW
        if score >= least:
            yield score, layout


def _is_plausible(layout: Layout) -> bool:
    """A few marks on a score pad can line up too, but they are cramped, or none is clear."""
    is_clear = any(corner.clarity > _CLEAR for card in layout.members.values() for corner in card.corners)
    return is_clear and bool(np.hypot(*layout.frames[2, 0] - layout.frames[1, 0]) > _LEAST_ACROSS)


def _collide(first: Layout, second: Layout) -> bool:
    if {*first.members.values()} & {*second.members.values()}:
        return True
    distances = np.linalg.norm(first.frames[:, None, 0] - second.frames[None, :, 0], axis=2)
    return bool(distances.min() < np.hypot(*first.frames[0, 1]))
