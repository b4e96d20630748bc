"""Decides which of a patience pyramid's places hold a card, whether or not it can be read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.detect.cards import DetectedCard, within
from vision.detect.corners import Scan
from vision.layout.places import Layout
from vision.patience.pyramid import implied_places, open_places

_LOWER_END = 0.45, 0.8  # the only part of a place that the cards beneath it do not reach


def complete(seen: Scan, layout: Layout, cards: Sequence[DetectedCard], rows: int) -> tuple[Layout, set[int]]:
    """Looks again wherever a card must or may be. Gives the places that hold one."""
    members = dict(layout.members)
    for place in sorted(members, reverse=True):
        uncovered = place not in implied_places(rows, [other for other in members if other != place])
        if uncovered and members[place].presence < 0.9 and not _shows_a_face(seen, layout, place, 0.5):
            del members[place]  # a faint mark on the bare table is no card
    held = implied_places(rows, list(members))
    if not cards:
        return replace(layout, members=members), held
    members |= layout.look_again(seen, sorted(held - members.keys()), cards[0])
    tried: set[int] = set()
    while places := [place for place in open_places(rows, held) if place not in tried]:
        tried.update(places)
        others = [card for card in cards if card not in members.values() and card.presence > 0.8]
        for place in places:
            if _is_taken_by_another(layout, place, others):
                continue
            if not seen.shows(layout.patch(place, *_LOWER_END)).all() or _shows_a_face(
                seen, layout, place, 0.3
            ):
                members |= layout.look_again(seen, [place], cards[0])
            out_of_view = not seen.shows(layout.patch(place, -0.8, -0.5)).any()
            if place in members or out_of_view or _shows_a_face(seen, layout, place, 0.8):
                held.add(place)
    return replace(layout, members=members), held


def _is_taken_by_another(layout: Layout, place: int, others: Sequence[DetectedCard]) -> bool:
    """Whether what shows there is some card from outside the pyramid, such as the waste's."""
    end = layout.patch(place, *_LOWER_END).mean(0)
    return any(
        (np.abs(within(card.frame, end)) < 1).all() and not layout.lies_in(place, card) for card in others
    )


def _shows_a_face(seen: Scan, layout: Layout, place: int, least: float) -> bool:
    end = layout.patch(place, *_LOWER_END)
    if not seen.shows(end).all() or seen.surface(end)[1] < least:
        return False
    # A white table passes for a card's face, but has neither ink on it nor an edge.
    darkest, lightest = np.percentile(seen.shades(layout.patch(place, 0.45, 1.2, 0.9, 28)), (0.7, 95))
    return bool(darkest < 0.78 * lightest)
