"""The cards of a column, first dealt first, including any whose index was missed."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise

import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.crops import INDEX_MARGIN
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import CARD_HEIGHT, COLUMN_STEP, HALF_CARD
from vision.patience.piles import DetectedPile, UnreadCard

# Set on rendered tables.
_SAME_CARD = 0.17  # card widths down a column: any closer, and an index would be hidden
_OVERLAP = 0.4, CARD_HEIGHT  # card widths across and down, within which two cards are of one column
_TWO_WIDE = 0.85  # card widths across, between cards that cannot be of one column
_CROWDED = 0.6  # steps from a clearer card, within which a mark is part of its picture
_MISSED = 1.55  # steps between two cards, beyond which another lies between
_USUAL_STEP = 40  # a percentile of the steps: under the median, since a missed card doubles one
_STRIP = 0.6, 0.15  # shares of what would show of a further card, from its end: the part that is looked at
_SOLID, _CLEAR = 0.8, 0.97  # presence
_FACE = 0.6  # the share of paper, in the strip where a further card would show


def joined_in_columns(piles: Iterable[DetectedPile], axes: Floats) -> list[DetectedPile]:
    """A column whose middle card was missed is found as two piles, one overlapping the other."""
    columns: list[DetectedPile] = []
    for pile in sorted(piles, key=lambda pile: bool(pile.patch)):
        for at, column in enumerate(columns):
            apart = np.abs(
                [within(axes, a.middle) - within(axes, b.middle) for a in pile.cards for b in column.cards]
            )
            if not column.patch and (apart < _OVERLAP).all(1).any():
                columns[at] = DetectedPile(column.cards + (() if pile.patch else pile.cards))
                break
        else:
            columns.append(pile)
    return columns


def side_by_side(pile: DetectedPile, axes: Floats) -> list[DetectedPile]:
    """Columns or reserve cards that lie close are found as one pile."""
    xs = np.array([within(axes, card.middle)[0] for card in pile.cards])
    if np.ptp(xs) < _TWO_WIDE:
        return [pile]
    order = np.argsort(xs)
    widest_gap = int(np.diff(xs[order]).argmax()) + 1
    halves = (DetectedPile(tuple(pile.cards[at] for at in half)) for half in np.split(order, [widest_gap]))
    return [part for half in halves for part in side_by_side(half, axes)]


def column_step(columns: Iterable[DetectedPile], axes: Floats) -> float:
    """How far down from one card the next was laid."""
    depths = [sorted(_depth(card, axes) for card in column.cards) for column in columns]
    steps = [
        lower - upper for column in depths for upper, lower in pairwise(column) if lower - upper > _SAME_CARD
    ]
    return float(np.percentile(steps, _USUAL_STEP)) if steps else COLUMN_STEP


def column_cards(
    top: Tabletop, surfaces: Surfaces, column: DetectedPile, axes: Floats, step: float, most: int
) -> list[DetectedCard]:
    depth = partial(_depth, axes=axes)
    cards: list[DetectedCard] = []
    for card in sorted(column.cards, key=lambda card: -card.presence):
        gaps = [abs(depth(other) - depth(card)) for other in cards]
        if gaps and min(gaps) < _SAME_CARD:
            twin = gaps.index(min(gaps))
            cards[twin] = cards[twin].joined(card)
        elif not cards or (card.presence > _SOLID and min(gaps) > _CROWDED * step):
            cards.append(card)
    cards = sorted(cards[:most], key=depth)
    while len(cards) < most and (missed := _missed(top, surfaces, cards, axes, step)):
        cards = sorted([*cards, missed], key=depth)
    return cards


def _depth(card: DetectedCard, axes: Floats) -> float:
    """Of its middle. An index's place is exact, but the size that a single one gives its card is not."""
    if card.shows_both_ends or not card.corners:
        return float(within(axes, card.middle)[1])
    corner, reach = card.corners[0], card.reach[1] / (card.reach[1] + INDEX_MARGIN[1]) * CARD_HEIGHT / 2
    return float(within(axes, corner.at)[1] + np.sign(corner.down @ axes[2]) * reach)


def _missed(
    top: Tabletop, surfaces: Surfaces, cards: list[DetectedCard], axes: Floats, step: float
) -> DetectedCard | None:
    """A card that is not yet listed: in a gap, beyond the last, or before the first."""
    depths = [_depth(card, axes) for card in cards]

    def frame_at(depth: float, beside: DetectedCard) -> Floats:
        return np.vstack([axes[0] + (within(axes, beside.middle)[0], depth) @ axes[1:], axes[1:] * HALF_CARD])

    def read(frame: Floats) -> DetectedCard | None:
        card = top.look_again(frame[None])[0]
        return card if card and all(abs(_depth(card, axes) - at) > _SAME_CARD for at in depths) else None

    for card, (upper, lower) in zip(cards, pairwise(depths), strict=False):
        if lower - upper > _MISSED * step:
            frame = frame_at((upper + lower) / 2, card)
            return read(frame) or UnreadCard.at(frame)
    showing = 2 * step / CARD_HEIGHT  # of a further card, in half heights
    for end, way in ((0, -1),) if cards[-1].shows_both_ends else ((-1, 1), (0, -1)):
        frame = frame_at(depths[end] + way * step, cards[end])
        strip = way * (1 - _STRIP[0] * showing), way * (1 - _STRIP[1] * showing)
        is_face = surfaces.share(surfaces.face_chance, frame, *strip) > _FACE and top.shows_ink(frame, *strip)
        if (found := read(frame)) and (is_face or found.presence > _CLEAR):
            return found
        if is_face and surfaces.share(surfaces.faces, frame, *strip) > _FACE:
            return UnreadCard.at(frame)
    return None
