"""Decides which of a patience pyramid's places hold a card, whether or not it can be read.

A place is called empty only where the table shows.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyramid_core.patience.layout import row_start
from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.layout.places import Layout, grid
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.piles import legibility
from vision.patience.pyramid import cards_on, implied_places, open_places

# Set on rendered tables. Bands of a card run from -1 at its top to 1 at its bottom.
_FOOT = 0.45, 0.8  # the only part of a place that the cards beneath it do not reach
_HEAD = -0.8, -0.5
_PAST_THE_EDGE = 1.2  # so that a band takes in the card's bottom edge
_WELL_INSIDE = 0.7, 0.75  # half widths and half heights from a place's middle
_FAINT, _SOLID = 0.9, 0.8  # presence: a card that needs paper under it, and one that needs no place
_CLEAR = 0.97  # presence, below which a lone index is worth reading again where its place says it is
_MAY_BE_FACE, _LIKELY_FACE, _FACE = 0.3, 0.5, 0.8  # the finder's chances
_HOPELESS = 2.5  # places held for each card read, past which this is no pyramid and not worth reading again
_VACANT = 0.5  # the share of a foot
_ASIDE = 2.7  # half widths from a row's end, where there is only table
# Tints are logarithms of the ratios of channels, which shadows leave alone.
_SAME_TINT = 0.14
_USUAL_SPREAD, _UNLIKE = 70, 2.5  # a percentile of the table's own tints; and how many times that is no table
_NOISE = 12  # of 255: added to each channel, so that a dark one's noise does not count as tint
_BLOTCH = 4  # of 255: what compression may do to a channel, which in a very dark one is a tint all the same
_USUAL_LIGHT = 20, 80  # percentiles of the table's brightness
_SHADOW, _SHEEN = 0.25, 1.5  # how much darker and brighter than elsewhere the table can be


def complete(
    top: Tabletop, surfaces: Surfaces, layout: Layout, rows: int, face_down: bool
) -> tuple[Layout, set[int]]:
    """Looks again wherever a card must or may be. Gives the places that hold one."""
    members = dict(layout.members)
    for place in sorted(members, reverse=True):
        if members[place].presence < _FAINT:
            is_exposed = place not in implied_places(rows, [other for other in members if other != place])
            if is_exposed and not _shows_a_face(top, layout, place, _LIKELY_FACE):
                del members[place]  # a faint mark on the bare table is no card

    def look_again(places: Sequence[int]) -> None:
        if not face_down and len(held) > _HOPELESS * (len(members) + 1):
            return
        for place, card in zip(places, top.look_again(layout.frames[list(places)]), strict=True):
            if card and (place not in members or legibility(card) > legibility(members[place])):
                members[place] = card

    held = implied_places(rows, list(members))
    unclear = [place for place, card in members.items() if len(card.corners) == 1 and card.presence < _CLEAR]
    for card in cards_on(layout.frames[sorted(held)], _others(top, members)) if not face_down else ():
        place = int(np.hypot(*(layout.frames[:, 0] - card.middle).T).argmin())
        if place not in held and card.shows_both_ends and layout.lies_in(place, card):
            members[place] = card  # the cards that join it to the rest were missed
    held = implied_places(rows, list(members))
    look_again(unclear + ([] if face_down else sorted(held - members.keys())))
    tried: set[int] = set()
    while places := [place for place in open_places(rows, held) if place not in tried]:
        tried.update(places)
        others = _others(top, members)
        table = table_colours(top, layout, rows)
        for place in places:
            if not top.screen and _is_seen_through(layout, place, members, others):
                continue
            is_hidden = hides_the_table(top, surfaces, layout.frames[place], table)
            in_view = top.shows(layout.patch(place, *_FOOT)).all()
            if top.screen and in_view and not is_hidden:
                continue
            if is_hidden or not in_view or _shows_a_face(top, layout, place, _MAY_BE_FACE):
                look_again([place])
                out_of_view = not top.shows(layout.patch(place, *_HEAD)).any()
                if place in members or is_hidden or out_of_view or _shows_a_face(top, layout, place, _FACE):
                    held.add(place)
    return replace(layout, members=members), held


def _others(top: Tabletop, members: dict[int, DetectedCard]) -> list[DetectedCard]:
    placed = set(members.values())
    return [card for card in top.cards if card not in placed and card.presence > _SOLID]


def _is_seen_through(
    layout: Layout, place: int, members: dict[int, DetectedCard], others: Sequence[DetectedCard]
) -> bool:
    """Whether what shows there is the lower index of a card beneath, or a card from outside the pyramid."""
    frame = layout.frames[place]
    indices = [
        c.at
        for card in members.values()
        for c in card.corners
        if c.presence > _FAINT and c.down @ frame[2] < 0
    ]
    if indices and (np.abs(within(frame, np.array(indices))) < _WELL_INSIDE).all(1).any():
        return True
    foot = layout.patch(place, *_FOOT).mean(0)
    return any((np.abs(within(c.frame, foot)) < 1).all() and not layout.lies_in(place, c) for c in others)


def _shows_a_face(top: Tabletop, layout: Layout, place: int, least: float) -> bool:
    foot = layout.patch(place, *_FOOT)
    if not top.shows(foot).all() or top.surface(foot)[1] < least:
        return False
    return top.shows_ink(layout.frames[place], _FOOT[0], _PAST_THE_EDGE)


def table_colours(top: Tabletop, layout: Layout, rows: int) -> Floats:
    """Samples from either side of each row."""
    ends = [(row_start(row) + row * (way > 0), way) for row in range(rows) for way in (-1, 1)]
    samples = np.array([layout.patch(at, *_HEAD) + way * _ASIDE * layout.frames[at, 1] for at, way in ends])
    return _tints(top.colours(samples[top.shows(samples).all(1)]).mean(1))


def hides_the_table(top: Tabletop, surfaces: Surfaces, frame: Floats, table: Floats) -> bool:
    """Whether something other than the table, such as a hand or a back, is all that shows at its foot."""
    foot = frame[0] + grid(*_FOOT, 0.65, 6) @ frame[1:]
    if not top.shows(foot).all():
        return False
    if top.screen:
        return surfaces.share(surfaces.vacant, frame, *_FOOT) < _VACANT
    if len(table) < 3:
        return False
    colours = top.colours(foot).reshape(6, 3, 2, 3).mean((0, 2))
    thirds, usual = _tints(colours), np.median(table, 0)
    spread = np.percentile(np.abs(table - usual)[:, :2].max(1), _USUAL_SPREAD)
    noise = _BLOTCH / (np.minimum(colours[:, ::2], colours[:, 1:2]) + _NOISE)
    is_tinted = (np.abs(thirds - usual)[:, :2] > noise.clip(max(_SAME_TINT, _UNLIKE * spread))).any(1)
    darkest, brightest = np.percentile(table[:, 2], _USUAL_LIGHT) + np.log([_SHADOW, _SHEEN])
    return bool((is_tinted | (thirds[:, 2] < darkest) | (thirds[:, 2] > brightest)).all())


def _tints(colours: Floats) -> Floats:
    """Blue and red against green, and brightness, all as logarithms."""
    blue, green, red = np.log(colours + _NOISE).T
    return np.column_stack([blue - green, red - green, (blue + green + red) / 3])
