"""Finds and reads the six-card pyramids of a poker showdown, whichever of their cards are face up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from pyramid_core import Card, InputError
from pyramid_core.cards import parse_card
from pyramid_core.phrases import listed
from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.detect.corners import scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.plane import project
from vision.detect.sighting import Outline, Sighting
from vision.layout.advice import advise, duplicates_advice, refusal
from vision.layout.lattice import Lattice, find_lattices, lone_lattices, triangle
from vision.layout.places import Layout, overlap_support
from vision.layout.surfaces import CARD_AREA, Patch, Surfaces
from vision.layout.tabletop import Tabletop, read_closely
from vision.pictures import Picture, load_picture

_MOSTLY_UNSEEN = 3  # places with no index, beyond which the rest may be in the wrong ones
_CERTAIN = 0.99  # the presence of a card that should have had a place
_PYRAMID_AREAS = 3.3, 7  # in cards: six of them, from tightly overlapped to apart
_TRIANGULAR = 0.8  # a pyramid fills less than this of its bounding rectangle, and a sheet of paper more
_STRAYS = "Some face-up cards are in no pyramid: check that every player was found."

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


class Showdown(list[list[Sighting | None]]):
    """The pyramids clockwise, each six sightings from its top card down; None is a card still face down."""

    advice: tuple[str, ...] = ()
    """What would make a better picture, when anything is in doubt."""

    def __init__(
        self, _evidence: Mapping[tuple[int, int], CardEvidence], _outlines: Sequence[Sequence[Outline]]
    ) -> None:
        self._evidence, self._outlines = _evidence, _outlines
        seen = dict(zip(_evidence, identify(list(_evidence.values())), strict=True))
        super().__init__(
            [seen.get((pyramid, place)) for place in range(PLACES)] for pyramid in range(len(_outlines))
        )

    def corrected(self, pyramid: int, place: int, card: Card | str | None) -> "Showdown":
        """The showdown with a person's word for one card (None: face down), and the rest worked out again."""
        if pyramid not in range(len(self)) or place not in range(PLACES):
            raise InputError(f"There are {len(self)} pyramids of {PLACES} places, each counted from 0.")
        evidence = dict(self._evidence)
        before = evidence.pop((pyramid, place), CardEvidence(self._outlines[pyramid][place]))
        if card is not None:
            evidence[pyramid, place] = replace(before, told=parse_card(card))
        corrected = Showdown(evidence, self._outlines)
        corrected.advice = self.advice
        return corrected


def read_showdown(picture: Picture) -> Showdown:
    """Reads every pyramid that has a card face up. Raises LayoutError, with advice, if there is none."""
    return read_table(Tabletop.of(scan(load_picture(picture))))


def read_table(top: Tabletop) -> Showdown:
    return read_closely(top, _read, lambda showdown: not showdown.advice and all(map(all, showdown)))


def _read(top: Tabletop) -> Showdown:
    layouts = find_pyramids(top, top.cards)
    if not layouts:
        usual = (
            "Lay each player's cards in rows of one, two and three, and take them from above in good light."
        )
        raise refusal("No six-card pyramid was found.", top.picture, usual)
    others = [card for card in top.cards if not any(card in layout.members.values() for layout in layouts)]
    patches = Surfaces(top).face_patches(frame for layout in layouts for frame in layout.frames)
    unread = [layout for patch in patches for layout in _unread_pyramid(patch)]
    layouts = _clockwise(top, [*layouts, *unread][:MOST_PLAYERS])
    evidence = {}
    for number, layout in enumerate(layouts):
        missing = [place for place in range(PLACES) if place not in layout.members]
        face_down = [place for place in missing if layout.members and is_face_down(top, layout, place)]
        # Where the table shows in a place, the cards may be in the wrong ones, or be no pyramid at all.
        doubtful = len(missing) > _MOSTLY_UNSEEN or any(is_bare(top, layout, place) for place in face_down)
        if layout.members:
            found = zip(missing, top.look_again(layout.frames[missing]), strict=True)
            layout.members.update(
                (place, card)
                for place, card in found
                if card and (place not in face_down or card.presence > _CERTAIN)
            )
        for place in range(PLACES):
            if place in layout.members or place not in face_down:
                corners = layout.corners(place, others) if place in layout.members else ()
                evidence[number, place] = CardEvidence(top.outline(layout.frames[place]), corners, doubtful)
    showdown = Showdown(evidence, [top.outlines(layout.frames) for layout in layouts])

    troubled: dict[str, list[Floats]] = defaultdict(list)
    clear: list[Floats] = []
    for number, place in evidence:
        seen = showdown[number][place]
        (clear if seen and (seen.sure or seen.duplicate) else troubled[f"pyramid {number + 1}"]).append(
            layouts[number].frames[place]
        )
    strays = [card for card in others if card.shows_both_ends and card.presence > _CERTAIN]
    showdown.advice = (
        *advise(top, troubled, clear),
        *([f"Or take a close-up of {listed(troubled)}."] if troubled and len(layouts) > 1 else []),
        *duplicates_advice(seen for pyramid in showdown for seen in pyramid if seen),
        *[_STRAYS] * bool(strays),
    )
    return showdown


def _unread_pyramid(patch: Patch) -> Iterator[Layout]:
    """Rough places for faces that have a pyramid's size and shape, so that no player is passed over."""
    rectangle = 4 * float(np.linalg.norm(patch.frame[1:], axis=1).prod()) / CARD_AREA
    if _PYRAMID_AREAS[0] < patch.inked_area <= patch.area < min(_PYRAMID_AREAS[1], _TRIANGULAR * rectangle):
        corners = cv2.minEnclosingTriangle(patch.points.astype(np.float32)[:, None])[1].reshape(3, 2)
        middle = patch.points.mean(0)
        # The apex is the corner that is as far from one of the others as from the other.
        sides = np.linalg.norm(np.roll(corners, 1, 0) - corners, axis=1)
        x, y = down = middle - corners[np.abs(sides - np.roll(sides, -1)).argmin()]
        axes = np.array([(y, -x), (x, y)]) / np.hypot(*down)
        cells = np.array([(1.1 * (column - row / 2), 0.7 * (row - 4 / 3)) for row, column in triangle(ROWS)])
        yield Layout(np.array([(middle + cell @ axes, *axes * [[0.5], [0.7]]) for cell in cells]), {})


def _clockwise(top: Tabletop, layouts: Sequence[Layout]) -> list[Layout]:
    """Starting from the bottom of the picture, where the photographer sits."""
    middles = np.array([layout.frames[:, 0].mean(0) for layout in layouts])
    x, y = (project(top.to_picture, middles) - project(top.to_picture, middles.mean(0))).T
    bearings = np.arctan2(-x, y)
    order = np.argsort((bearings - bearings[np.abs(bearings).argmin()]) % (2 * np.pi))
    return [layouts[i] for i in order]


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
        if not _is_plausible(layout):
            continue
        score = overlap_support(lattice, cells)
        missing = {*range(PLACES)} - layout.members.keys()
        if held == 1 and not all(is_face_down(top, layout, place) for place in missing):
            continue  # only five backs can vouch for a single card
        if not any(card.shows_both_ends for card in layout.members.values()) and any(
            is_bare(top, layout, place) for place in missing
        ):
            continue  # lines of writing, with the table where the other cards would be
        for place in missing:
            shown = top.shows(_band(layout, place)).mean() > 0.5
            score += float(_surface(top, layout, place) @ _SURFACE_SCORES) if shown else _OUT_OF_VIEW
        if score >= least:
            yield score, layout


def _is_plausible(layout: Layout) -> bool:
    """A few marks on a score pad can line up too, but they are cramped, or none is clear."""
    corners = (corner for card in layout.members.values() for corner in card.corners)
    is_clear = len(layout.members) >= PLACES - 1 or any(corner.clarity > _CLEAR for corner in corners)
    return is_clear and bool(np.hypot(*layout.frames[2, 0] - layout.frames[1, 0]) > _LEAST_ACROSS)


def _collide(first: Layout, second: Layout) -> bool:
    if {*first.members.values()} & {*second.members.values()}:
        return True
    distances = np.linalg.norm(first.frames[:, None, 0] - second.frames[None, :, 0], axis=2)
    return bool(distances.min() < np.hypot(*first.frames[0, 1]))
