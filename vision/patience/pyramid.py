"""Chooses, among the ways that the cards could form a patience pyramid, the one that they do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, islice

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.plane import offsets_in
from vision.layout.lattice import Cell, Lattice, find_lattices, triangle
from vision.layout.places import Layout, overlap_support
from vision.layout.surfaces import Surfaces

# A card in its place scores 1. These were set on rendered tables.
_UNREAD_COST = 0.7  # of each card that must be there and was not found
_BARE_COST = 1  # more, if the table shows there
_INTRUDER_COST = 0.5  # of each card that lies across the places
_UPRIGHT_BONUS = 0.1  # all else being equal, the picture was taken from the player's seat
_CLEAR_LEAD = 0.35
_WELL_SUPPORTED = 0.9  # of the score that its cards could have
_MOST_CARDS = 0.7  # a share of those on the table
_FEW = 3  # cards, whose rows may be found only the wrong way up
_MOST_LATTICES, _MOST_WEIGHED = 60, 24
_SOLID = 0.9  # presence
_COVERED = 0.6  # the share of a place that a card, and those lying on it, are seen to cover at least
_EDGE = 1.05  # of a card, in its frame's terms
_LEVEL = 0.7  # half heights above or below the apex, within which a pile is beside it
_SEAM = 0.1  # card widths around a face, where its colour and the backs' run together
_STRAYED = 0.2  # card widths from where the camera's motion would put a card


@cache
def _beneath(rows: int) -> Floats:
    """[a, b]: whether place b holds a card for as long as place a does."""
    cells = triangle(rows)
    return np.array([[0 <= column - c <= row - r for r, c in cells] for row, column in cells])


def implied_places(rows: int, places: Sequence[int]) -> set[int]:
    """These places and all that they cover, directly or not, whose cards cannot have been taken yet."""
    return set(np.flatnonzero(_beneath(rows)[list(places)].any(0)).tolist())


def covered_places(rows: int, places: Iterable[int]) -> set[int]:
    """Those that the cards in these places lie on, directly or not."""
    lies_on = _beneath(rows) > np.eye(len(_beneath(rows)))
    return set(np.flatnonzero(lies_on[list(places)].any(0)).tolist())


def open_places(rows: int, held: set[int]) -> list[int]:
    """The empty places that a card could still be in, because all beneath them are held."""
    is_empty = np.ones(len(_beneath(rows)), bool)
    is_empty[list(held)] = False
    return np.flatnonzero(is_empty & (_beneath(rows)[:, is_empty].sum(1) == 1)).tolist()


def cards_on(frames: Floats, cards: Sequence[DetectedCard]) -> list[DetectedCard]:
    """Those with an index within any of these frames."""
    spots = (np.array([corner.at for corner in card.corners]) for card in cards)
    return list(compress(cards, ((np.abs(offsets_in(frames, at)) < _EDGE).all(2).any() for at in spots)))


def bare_places(
    surfaces: Surfaces, layout: Layout, places: Iterable[int], *, face_down: bool = False
) -> list[int]:
    """Those of these places that are out of view, or where too little shows for a card to be there."""
    if not (places := list(places)):
        return []
    cards = surfaces.faces
    if face_down:
        cards = cards | surfaces.rows_of_backs | surfaces.mask(layout.frames[list(layout.members)], _SEAM)
    return [place for place in places if surfaces.share(cards, layout.frames[place]) < _COVERED]


def find_pyramid(cards: Sequence[DetectedCard], surfaces: Surfaces, rows: int) -> tuple[Layout, bool] | None:
    """The likeliest pyramid of two cards or more, and whether it could as well be the other way up."""
    choices: list[tuple[float, Lattice, Cell]] = []
    solid = [card for card in cards if card.presence > _SOLID]
    for lattice in islice(find_lattices(cards), _MOST_LATTICES):
        ways_up = [lattice, _upside_down(lattice)] if len(lattice.members) <= _FEW else [lattice]
        for choice in (choice for each in ways_up for choice in _cuts(each, rows)):
            leads = all(choice[0] > score for score, _, _ in choices)
            if leads and _is_beyond_doubt(*choice, len(solid)):
                layout = Layout.cut(*choice[1:], rows)
                gaps = np.delete(layout.frames, list(layout.members), 0)
                if not cards_on(gaps, [card for card in solid if card not in layout.members.values()]):
                    return layout, False
            choices.append(choice)
    ranking: list[tuple[float, Layout]] = []
    for score, lattice, apex in sorted(choices, key=lambda choice: -choice[0])[:_MOST_WEIGHED]:
        if ranking and score < ranking[0][0] - _CLEAR_LEAD:
            break  # the picture can only count against it
        layout = Layout.cut(lattice, apex, rows)
        held = sorted(implied_places(rows, list(layout.members)))
        bare = bare_places(surfaces, layout, (place for place in held if place not in layout.members))
        intruders = cards_on(layout.frames[held], [c for c in solid if c not in layout.members.values()])
        ranking.append((score - _BARE_COST * len(bare) - _INTRUDER_COST * len(intruders), layout))
        ranking.sort(key=lambda pair: -pair[0])
    if not ranking:
        return None
    (score, best), *others = ranking
    close = [other for other_score, other in others if other_score > score - _CLEAR_LEAD]
    inverted = next((other for other in close if other.frames[0, 2] @ best.frames[0, 2] < 0), None)
    if inverted is None:
        return best, False
    return min((best, inverted), key=lambda layout: _oddness(layout, solid)), True


def _upside_down(lattice: Lattice) -> Lattice:
    members = {(-row, -column): card for (row, column), card in lattice.members.items()}
    return Lattice(members, lattice.homography * (-1, -1, 1))


def _oddness(layout: Layout, cards: Sequence[DetectedCard]) -> int:
    """Of where the other cards lie. People put piles beside the apex, or else lower, but not above it."""
    others = np.array([card.middle for card in cards if card not in layout.members.values()]).reshape(-1, 2)
    depths = within(layout.frames[0], others)[:, 1]
    return int((depths < -_LEVEL).any()) - int((np.abs(depths) < _LEVEL).any())


def _is_beyond_doubt(score: float, lattice: Lattice, apex: Cell, cards: int) -> bool:
    """It has most of the cards, with few missing, and a base too wide to be an apex the other way up."""
    rows = [row for row, _ in lattice.members]
    return (
        apex in lattice.members
        and score > max(_MOST_CARDS * cards, _WELL_SUPPORTED * len(rows))
        and rows.count(max(rows)) > 2
    )


def _cuts(lattice: Lattice, rows: int) -> Iterator[tuple[float, Lattice, Cell]]:
    """The lattice's most promising apexes, scored."""
    if len(lattice.members) < 2:
        return
    cells = list(lattice.members)
    apexes = np.array(
        sorted({(row - up, column - left) for row, column in cells for up, left in triangle(3)})
    )
    row, column = np.moveaxis(np.array(cells) - apexes[:, None], -1, 0)
    inside = (row < rows) & (column >= 0) & (column <= row)
    scored: list[tuple[float, float, Cell, list[Cell]]] = []
    for at in np.argsort(-inside.sum(1), kind="stable"):
        if scored and (scored[0][0] == len(cells) or (scored[1:] and inside[at].sum() < scored[1][0])):
            break  # no cut scores more than it has cards
        by_place = dict(
            zip(
                (row[at] * (row[at] + 1) // 2 + column[at])[inside[at]].tolist(),
                compress(cells, inside[at]),
                strict=True,
            )
        )
        places = _without_strays(rows, sorted(by_place))
        if len(places) > 1:
            cost = _UNREAD_COST * (len(implied_places(rows, places)) - len(places))
            scored.append(
                (len(places) - cost, cost, tuple(apexes[at].tolist()), [by_place[place] for place in places])
            )
            scored.sort(key=lambda cut: (-cut[0], -cut[1], cut[2]))  # a reserve may lie like a further row
    down = lattice.steps([(0, 0)])[0, 2]
    upright = _UPRIGHT_BONUS * down[1] / np.hypot(*down)
    for _, cost, apex, kept_cells in scored[:2]:
        kept = Lattice({cell: lattice.members[cell] for cell in kept_cells}, lattice.homography)
        yield overlap_support(kept, kept_cells) - cost + upright, kept, apex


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
        fitted, agreeing = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=_STRAYED * width)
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
