"""Finds a pyramid whose covered cards lie face down (P14), from its outline and the few that are face up."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.layout.lattice import triangle
from vision.layout.places import CORNERS, Layout, grid
from vision.layout.surfaces import CARD_AREA, PIXELS, Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import CARD_HEIGHT, HALF_CARD
from vision.patience.piles import turn_between
from vision.patience.pyramid import covered_places, implied_places

# Set on rendered tables. Lengths are in card widths.
_ACROSS, _DOWN = (0.95, 1.5), (0.36, 1.7)  # the spacings that people and apps use
_USUAL_SPACINGS = 1.03, 1.15, 1.3
_WIDER_SPACINGS = 1.45, 1.6, 1.75, 1.9, 2.05  # an app spreads its rows to fill a wide window
_SLACK = np.array([0.3, 0.24])  # how far a card may be from its place
_CLEAR_ABOVE = 1.2  # no other card lies this near above the apex
_AROUND = 0.35  # the strip of table that should show around the apex
_SAME_APEX = 0.7  # between two matches of one back

_SOLID = 0.8  # presence
_ALIGNED = np.radians(20)
_SKEW = 0.17  # radians off square, that are as unlikely as a card at the edge of its place
_WARPS = (0, 0), (-0.025, 0), (0.03, 0), (-0.05, 0), (0, 0.09), (0, -0.09)  # tapers, and turns in radians
_LEANING = 0.5  # the weight of the usual steps, where a card's is its distance from the apex in rows
_FINALISTS, _NUDGES = 5, 6
_NUDGE = np.diag([0.08, 0.08, 0.012, 0.03])  # the apex each way, the taper and the turn
_APEX_LIKENESS = 0.35  # 1 is a back with nothing but table around it
_APEXES = 3  # tried each way up
_CARD_WORTH = 0.5  # of a face-up card in its place, where a card's area of backs or faces is worth 1
_BORDERS_WORTH = 3  # of all the borders, likewise
_LIKENESS_WORTH = 0.5  # beside those
_FINE, _LARGEST = 32, 20  # pixels to a card's width in a drawing of the borders, and its most widths
_UNTIDY = 0.05  # how far a border usually is from its place
_NOISE = 8  # of 255
_PALER = 0.15  # how much brighter than a back its border is, at least
_UNLIKE = 12  # of 255
_CLEAR_LEAD = 0.3  # in that score, where every border shows


class _Fit(NamedTuple):
    apex: Floats  # its middle
    axes: Floats  # a card's width rightward and downward
    taper: float
    """How fast things shrink toward the apex, for each card width. One row of faces says little of that."""
    members: dict[int, DetectedCard]
    spacing: float = _USUAL_SPACINGS[1]
    """Along a row, as far as the face-up cards leave that open."""

    def untapered(self, cards: Iterable[DetectedCard]) -> Floats:
        """Where these lie from the apex, with the taper taken out."""
        seen = (np.array([card.middle for card in cards]) - self.apex) @ self.axes.T
        return np.asarray(seen / (1 + self.taper * seen[:, 1:]))

    def frames(self, rows: int) -> tuple[Floats, float]:
        """Of every place; and how badly the face-up cards fit theirs."""
        cells, seen = _cells(rows), self.untapered(self.members.values())
        steps = _steps(cells[list(self.members)], seen, self.spacing)
        middles = cells @ steps
        skew = steps[0] @ steps[1] / np.linalg.norm(steps, axis=1).prod()
        misfit = float((((middles[list(self.members)] - seen) / _SLACK) ** 2).sum() + (skew / _SKEW) ** 2)
        growth = 1 / (1 - self.taper * middles[:, 1])
        sizes = (growth / growth[list(self.members)].mean())[:, None, None] ** np.array([[1], [2]])
        sides = sizes * self.axes * HALF_CARD
        return np.hstack([(self.apex + middles * growth[:, None] @ self.axes)[:, None], sides]), misfit


def find_face_down(top: Tabletop, surfaces: Surfaces, rows: int) -> tuple[Layout, bool] | None:
    """The likeliest pyramid, and whether its face-up cards could as well be in other places."""
    if not (ranking := _ranked_fits(top, surfaces, rows)):
        return None
    (score, best), *others = ranking
    frames = best.frames(rows)[0]
    for place, card in best.members.items():
        frames[place] = card.facing(best.axes[1])
    lead = _CLEAR_LEAD + (0 if top.is_app else 1 - _borders(top, best, rows))
    return Layout(frames, best.members), any(other > score - lead for other, _ in others)


def _ranked_fits(top: Tabletop, surfaces: Surfaces, rows: int) -> list[tuple[float, _Fit]]:
    """Tries each likely apex with each face-up card in each place, and scores how they cover the cards."""
    cards = [
        card
        for card in top.cards
        if card.presence > _SOLID
        and (card.shows_both_ends or surfaces.share(surfaces.faces, card.frame) > 0.5)
    ]
    if not cards:
        return []
    cards = max(
        ([c for c in cards if turn_between(c.frame, card.frame) < _ALIGNED] for card in cards), key=len
    )
    down = np.mean([card.facing(cards[0].frame[2])[2] for card in cards], 0)
    down = np.array([0, 1]) if top.is_app and abs(down[1]) > abs(down[0]) else down / np.hypot(*down)
    faces, backs = surfaces.mask(card.frame for card in cards), surfaces.rows_of_backs
    gains = np.where(faces | backs, 1, np.where(surfaces.shown, -1, 0)).astype(np.float32) / (
        PIXELS**2 * CARD_AREA
    )

    def score(fit: _Fit) -> float:
        frames, misfit = fit.frames(rows)
        covered = surfaces.mask(frames[sorted(implied_places(rows, list(fit.members)))])
        return float(gains[covered].sum()) + _CARD_WORTH * (len(fit.members) - misfit)

    ways, warps = ([down], _WARPS[:1]) if top.is_app and down[1] == 1 else ([down, -down], _WARPS)
    fits = [
        fit
        for axes in (np.array([(way[1], -way[0]), way]) for way in ways)
        for apex in _apexes(surfaces, axes)
        for taper, turn in warps
        for fit in _fits(_Fit(apex, _turned(axes, turn), taper, {}), cards, rows, top.is_app)
    ]
    finalists = {tuple(fit.members.items()): fit for fit in sorted(fits, key=score)}
    nudges = _NUDGE[: 2 if top.is_app else None]

    def counts_rows(fit: _Fit) -> float:
        if top.is_app:
            return _sameness(top, fit, rows)
        return _borders(top, fit, rows) + _LIKENESS_WORTH * _likeness(top, fit, rows)

    polished = [_polished(fit, score, nudges) for fit in sorted(finalists.values(), key=score)[-_FINALISTS:]]
    ranking = [(score(fit) + _BORDERS_WORTH * counts_rows(fit), fit) for fit in polished]
    return sorted(ranking, key=lambda pair: -pair[0])


def _borders(top: Tabletop, fit: _Fit, rows: int) -> float:
    """The share of the backs' edges that have a pale border. That counts the rows better than an outline."""
    backs = sorted(covered_places(rows, fit.members) - {0})
    if not backs:
        return 0.5
    frames = fit.frames(rows)[0][backs]
    across, along = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, 7), indexing="ij")
    bands = [  # in a frame's terms: about the top edge, and about the part of each side that no card covers
        (0.6 * along, 0.17 * across - 0.98),
        *((side * (0.24 * across + 0.97), 0.2 * along - 0.65) for side in (-1, 1)),
    ]
    points = frames[:, None, 0] + np.moveaxis(np.array(bands), 1, -1).reshape(-1, 2) @ frames[:, 1:]
    lines = np.median(top.shades(points.reshape(-1, 2)).reshape(-1, *across.shape), axis=2)
    return float(((lines.max(1) / (np.median(lines, axis=1) + 1) - 1) / _PALER).clip(0, 1).mean())


def _likeness(top: Tabletop, fit: _Fit, rows: int) -> float:
    """How the backs correlate with a drawing of their borders. A border that it lacks counts too."""
    held = sorted(implied_places(rows, list(fit.members)))
    frames = fit.frames(rows)[0][held]
    outlines = frames[:, :1] + CORNERS @ frames[:, 1:]
    low, high = outlines.min((0, 1)), outlines.max((0, 1))
    width, height = (high - low).clip(1, _LARGEST)
    points = low + np.mgrid[: width : 1 / _FINE, : height : 1 / _FINE].T
    drawing, backs = np.zeros((2, *points.shape[:2]), np.float32)
    for place, outline in zip(held, np.rint((outlines - low) * _FINE).astype(np.int32), strict=True):
        cv2.fillConvexPoly(backs, outline, (float(place not in fit.members),))
        cv2.polylines(cv2.fillConvexPoly(drawing, outline, (0,)), [outline], True, (1,), 2)
    inside = cv2.erode(backs, np.ones((_FINE // 4 | 1,) * 2), borderValue=(0,)) > 0
    seen = np.zeros_like(drawing)
    seen[inside] = np.log(top.shades(points[inside]) + _NOISE)
    weights, *images = (
        cv2.GaussianBlur(each * inside, (0, 0), _UNTIDY * _FINE)[inside] for each in (backs, drawing, seen)
    )
    if not inside.any():
        return 0
    drawn, shown = (image / weights - (image / weights).mean() for image in images)
    return float(drawn @ shown / (np.linalg.norm(drawn) * np.linalg.norm(shown) + 1e-6))


def _sameness(top: Tabletop, fit: _Fit, rows: int) -> float:
    """How alike the tops of the backs are, each beside the next. On a screen they are all the same."""
    backs = sorted(covered_places(rows, fit.members))
    if len(backs) < 2:
        return 0.5
    frames = fit.frames(rows)[0][backs]
    points = frames[:, None, 0] + grid(-1, -0.5, 0.9, 24) @ frames[:, 1:]
    tops = top.colours(points).reshape(len(backs), 8, 3, 8, 3, 3).mean((2, 4))
    return float(np.exp(-np.abs(tops - np.median(tops, 0)).mean() / _UNLIKE))


def _polished(fit: _Fit, score: Callable[[_Fit], float], nudges: Floats) -> _Fit:
    """Nudges it for as long as that helps."""
    best = score(fit)
    for _ in range(_NUDGES):
        nudged = [
            fit._replace(apex=fit.apex + (x, y), axes=_turned(fit.axes, turn), taper=fit.taper + taper)
            for x, y, taper, turn in (*nudges, *-nudges)
        ]
        scores = list(map(score, nudged))
        if max(scores) <= best:
            break
        best, fit = max(scores), nudged[int(np.argmax(scores))]
    return fit


def _turned(axes: Floats, turn: float) -> Floats:
    return np.asarray(axes @ [(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])


def _apexes(surfaces: Surfaces, axes: Floats) -> Iterator[Floats]:
    """The middles of backs that have table above them and to either side."""
    reach = round(np.hypot(_CLEAR_ABOVE, CARD_HEIGHT / 2 + _CLEAR_ABOVE) * PIXELS)
    x, y = np.moveaxis(np.dstack(np.meshgrid(*[np.arange(-reach, reach + 1) / PIXELS] * 2)) @ axes.T, -1, 0)
    y = y + CARD_HEIGHT / 2  # from the card's top edge
    inside = (np.abs(x) < 0.5) & (y > 0) & (y < 2 * _DOWN[0])
    around = (np.abs(x) < 0.5 + _AROUND) & (y > -_AROUND) & (y < _DOWN[0]) & ~inside
    above = (np.abs(x) < _CLEAR_ABOVE) & (y > -_CLEAR_ABOVE) & (y < 0)
    template = (inside / inside.sum() - around / around.sum() - above / above.sum()).astype(np.float32)
    fits = cv2.filter2D(
        surfaces.rows_of_backs.astype(np.float32), -1, template, borderType=cv2.BORDER_CONSTANT
    )
    for _ in range(_APEXES):
        _, best, _, at = cv2.minMaxLoc(fits)
        if best < _APEX_LIKENESS:
            return
        yield surfaces.points(np.array(at))
        cv2.circle(fits, at, round(_SAME_APEX * PIXELS), (0,), -1)


def _fits(start: _Fit, cards: Sequence[DetectedCard], rows: int, on_screen: bool) -> Iterator[_Fit]:
    """Each way to put the cards in places, with the spacing that any one of them would then set."""
    cells, seen, tried = _cells(rows), start.untapered(cards), set()
    spacings = _USUAL_SPACINGS + _WIDER_SPACINGS * on_screen
    widest = max(_ACROSS[1], *spacings) + 0.1 * on_screen
    for x, y in seen:
        for across, row in cells[1:]:
            # The apex may lie a little aside, which a card near the middle cannot tell from the spacing.
            for spacing in [x / across] if abs(across) > (not on_screen) else spacings:
                shrink = 1 + start.taper * y  # spacings are judged where the card is
                if _ACROSS[0] < spacing * shrink < widest and _DOWN[0] < y / row * shrink < _DOWN[1]:
                    members = _members(cells * (spacing, y / row), seen, rows)
                    usual = spacing if on_screen else start.spacing
                    if members and (key := (*members.items(), round(usual, 1))) not in tried:
                        tried.add(key)
                        steps = _steps(cells[list(members)], seen[list(members.values())], usual)
                        members = _members(cells @ steps, seen, rows) or members
                        yield start._replace(
                            members={place: cards[at] for place, at in members.items()}, spacing=usual
                        )


def _members(places: Floats, seen: Floats, rows: int) -> dict[int, int]:
    """The card in each place, by number. One that others would cover cannot be face up."""
    misfits = np.linalg.norm((places[:, None] - seen) / _SLACK, axis=2)
    members = {int(misfits[:, i].argmin()): i for i in range(len(seen)) if misfits[:, i].min() < 1}
    covered = covered_places(rows, members)
    return {place: members[place] for place in sorted(members.keys() - covered)}


def _steps(cells: Floats, seen: Floats, spacing: float) -> Floats:
    """One column's step and one row's, by least squares, leaning toward square and the usual spacing."""
    usual = np.diag([spacing, seen[:, 1].sum() / max(1, cells[:, 1].sum())])
    terms, wanted = np.vstack([cells, _LEANING * np.eye(2)]), np.vstack([seen, _LEANING * usual])
    return np.asarray(np.linalg.solve(terms.T @ terms, terms.T @ wanted))


@cache
def _cells(rows: int) -> Floats:
    return np.array([(column - row / 2, row) for row, column in triangle(rows)])
