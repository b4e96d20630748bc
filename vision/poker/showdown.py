"""Reads the six-card pyramids of a poker showdown from a picture."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from pyramid_core import Card, InputError
from pyramid_core.cards import parse_card
from vision.arrays import Floats
from vision.detect.cards import DetectedCard, find_cards
from vision.detect.corners import Scan, scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import Sighting, outline_of
from vision.layout.advice import advise, general_advice
from vision.layout.lattice import Lattice, find_lattices, lone_lattices, triangle
from vision.layout.places import Layout, LayoutError, overlap_support
from vision.pictures import Picture, load_picture

_ROWS, _PLACES, _MOST_PLAYERS = 3, 6, 8


class Showdown(list[list[Sighting | None]]):
    """The pyramids clockwise, each six sightings from its top card down; None is a card still face down."""

    advice: tuple[str, ...] = ()
    """What would make a better picture, when anything is in doubt."""

    def __init__(self, _evidence: dict[tuple[int, int], CardEvidence], _pyramids: int) -> None:
        self._evidence = _evidence
        seen = dict(zip(_evidence, identify(list(_evidence.values())), strict=True))
        super().__init__(
            [seen.get((pyramid, place)) for place in range(_PLACES)] for pyramid in range(_pyramids)
        )

    def corrected(self, pyramid: int, place: int, card: Card | str | None) -> "Showdown":
        """The showdown with a person's word for one card (None: face down), and the rest worked out again."""
        if pyramid not in range(len(self)) or place not in range(_PLACES):
            raise InputError(f"There are {len(self)} pyramids of {_PLACES} places, each counted from 0.")
        evidence = dict(self._evidence)
        before = evidence.pop((pyramid, place), CardEvidence(()))
        if card is not None:
            evidence[pyramid, place] = replace(before, told=parse_card(card))
        corrected = Showdown(evidence, len(self))
        corrected.advice = self.advice
        return corrected


def read_showdown(picture: Picture) -> Showdown:
    """Reads every pyramid that has a card face up. Raises LayoutError, with advice, if there is none."""
    return read_scan(scan(load_picture(picture)))


def read_scan(seen: Scan) -> Showdown:
    cards = find_cards(seen.corners)
    layouts = _clockwise(_find_pyramids(seen, cards))
    if not layouts:
        usual = (
            "Lay each player's cards in rows of one, two and three, and take them from above in good light."
        )
        raise LayoutError(" ".join(["No six-card pyramid was found.", *(general_advice(seen) or [usual])]))
    others = [card for card in cards if not any(card in layout.members.values() for layout in layouts)]
    evidence = {}
    for number, layout in enumerate(layouts):
        missing = [place for place in range(_PLACES) if place not in layout.members]
        face_down = [place for place in missing if _is_face_down(seen, layout, place)]
        layout.members.update(layout.look_again(seen, sorted({*missing} - {*face_down}), cards[0]))
        for place in sorted({*range(_PLACES)} - {*face_down}):
            corners = layout.corners(place, others) if place in layout.members else ()
            evidence[number, place] = CardEvidence(
                outline_of(layout.frames[place]), corners, len(missing) > 3
            )
    showdown = Showdown(evidence, len(layouts))

    troubled: dict[str, list[Floats]] = defaultdict(list)
    clear: list[Floats] = []
    for number, place in evidence:
        sighting = showdown[number][place]
        (clear if sighting and sighting.sure else troubled[f"pyramid {number + 1}"]).append(
            layouts[number].frames[place]
        )
    showdown.advice = advise(seen, troubled, clear)
    if any(card.shows_both_ends and card.presence > 0.99 for card in others):
        showdown.advice += ("Some face-up cards are in no pyramid: check that every player was found.",)
    return showdown


def _is_face_down(seen: Scan, layout: Layout, place: int) -> bool:
    return bool(seen.shows(_band(layout, place)).all() and _surface(seen, layout, place)[1] < 0.45)


def _band(layout: Layout, place: int) -> Floats:
    """The part of a card that shows however tightly the rows overlap."""
    return layout.patch(place, -0.8, 0.7 if place >= 3 else -0.35, across=8)


def _surface(seen: Scan, layout: Layout, place: int) -> Floats:
    """The chances of table, face and back in a place.

    The finder can take a plain back for either of the others, so the colours about the pyramid have a say.
    """
    band = _band(layout, place)
    table, face, back = seen.surface(band)
    colours = seen.colours(band)
    paper = np.percentile(seen.colours(np.vstack([_band(layout, held) for held in layout.members])), 85, 0)
    if ((colours > 0.8 * paper).all(1)).mean() < 0.1:
        table, face = table + face, 0
    # The table to either side of the top card and of the bottom row.
    beside = [
        _band(layout, at) + way * layout.frames[at, 1]
        for at, way in ((0, -2.2), (0, 2.2), (3, -2.2), (5, 2.2))
    ]
    if np.abs(seen.colours(np.array(beside)).mean(1) - colours.mean(0)).max(1).min() > 0.12 * paper.max():
        table, back = 0, table + back
    return np.array([table, face, back])


def _find_pyramids(seen: Scan, cards: list[DetectedCard]) -> list[Layout]:
    """Takes the best-fitting pyramid again and again; those with few cards face up are left to the last."""
    layouts: list[Layout] = []

    def take(lattices: Iterable[Lattice], least: float) -> list[DetectedCard]:
        taken = {card for layout in layouts for card in layout.members.values()}
        choices = [choice for lattice in lattices for choice in _cuts(seen, lattice, least)]
        for _, layout in sorted(choices, key=lambda choice: -choice[0]):
            if len(layouts) < _MOST_PLAYERS and not any(_collide(layout, other) for other in layouts):
                layouts.append(layout)
                taken.update(layout.members.values())
        return [card for card in cards if card not in taken]

    lattices = list(islice(find_lattices(cards), 150))
    # A card with others on every side belongs to some larger layout, such as a game of patience.
    if crowd := {card for lattice in lattices if lattice.has_interior for card in lattice.members.values()}:
        return _find_pyramids(seen, [card for card in cards if card not in crowd])
    left = take(lattices, least=4.5)
    solid = [card for card in left if card.presence > 0.9]
    take(
        [
            *islice(find_lattices(left), 60),
            *(each for card in solid[:24] for each in lone_lattices(card, left)),
        ],
        least=2.2,
    )
    return layouts


def _cuts(seen: Scan, lattice: Lattice, least: float) -> Iterator[tuple[float, Layout]]:
    """Each way to cut a pyramid from the lattice, scored by its cards and what lies in its other places."""
    shape = triangle(_ROWS)
    for apex in sorted({(row - up, column - left) for row, column in lattice.members for up, left in shape}):
        cells = [(apex[0] + row, apex[1] + column) for row, column in shape]
        held = sum(cell in lattice.members for cell in cells)
        if held + 0.6 * (_PLACES - held) < least:
            continue
        layout = Layout.cut(lattice, apex, _ROWS)
        score = overlap_support(lattice, cells)
        missing = {*range(_PLACES)} - layout.members.keys()
        if held == 1 and not all(_is_face_down(seen, layout, place) for place in missing):
            continue  # only five backs can vouch for a single card
        for place in missing:
            shown = seen.shows(_band(layout, place)).mean() > 0.5
            score += float(_surface(seen, layout, place) @ (-1, 0, 0.6)) if shown else -0.5
        if score >= least:
            yield score, layout


def _collide(first: Layout, second: Layout) -> bool:
    if {*first.members.values()} & {*second.members.values()}:
        return True
    distances = np.linalg.norm(first.frames[:, None, 0] - second.frames[None, :, 0], axis=2)
    return bool(distances.min() < np.hypot(*first.frames[0, 1]))


def _clockwise(layouts: Sequence[Layout]) -> list[Layout]:
    """Starting from the bottom of the picture, where the photographer sits."""
    if not layouts:
        return []
    middles = np.array([layout.frames[:, 0].mean(0) for layout in layouts])
    x, y = (middles - middles.mean(0)).T
    bearings = np.arctan2(-x, y)
    order = np.argsort((bearings - bearings[np.abs(bearings).argmin()]) % (2 * np.pi))
    return [layouts[i] for i in order]
