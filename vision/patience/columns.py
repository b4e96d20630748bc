"""The cards of a column, first dealt first, including any whose index was missed."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.layout.surfaces import Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import CARD_HEIGHT, COLUMN_STEP
from vision.patience.piles import DetectedPile, UnreadCard

_SAME_CARD = 0.17  # card widths down a column: any closer, and an index would be hidden
_OVERLAP = 0.4, CARD_HEIGHT  # card widths across and down, within which two cards are of one column
_MISSED = 1.55  # steps between two cards, beyond which another lies between
_SOLID = 0.8  # presence
_FACE = 0.7  # the share of paper, in the strip where a further card would show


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


def column_step(columns: Iterable[DetectedPile], axes: Floats) -> float:
    """How far down from one card the next was laid."""
    depths = [sorted(within(axes, card.middle)[1] for card in column.cards) for column in columns]
    steps = [
        lower - upper for column in depths for upper, lower in pairwise(column) if lower - upper > _SAME_CARD
    ]
    return float(np.percentile(steps, 40)) if steps else COLUMN_STEP


def column_cards(
    top: Tabletop, surfaces: Surfaces, column: DetectedPile, axes: Floats, step: float, most: int
) -> list[DetectedCard]:
    def depth(card: DetectedCard) -> float:
        return float(within(axes, card.middle)[1])

    cards: list[DetectedCard] = []
    for card in sorted(column.cards, key=lambda card: -card.presence):
        twin = next((other for other in cards if abs(depth(other) - depth(card)) < _SAME_CARD), None)
        if twin:
            cards[cards.index(twin)] = twin.joined(card)
        elif not cards or card.presence > _SOLID:
            cards.append(card)
    cards = sorted(cards[:most], key=depth)
    while len(cards) < most and (frame := _missed(surfaces, cards, axes, step)) is not None:
        cards = sorted([*cards, top.look_again(frame[None])[0] or UnreadCard.at(frame)], key=depth)
    return cards


def _missed(surfaces: Surfaces, cards: list[DetectedCard], axes: Floats, step: float) -> Floats | None:
    """Where a card lies that is not yet listed: in a gap, beyond the last, or before the first."""
    frames = [card.facing(axes[2]) for card in cards]
    for upper, lower in pairwise(frames):
        if np.hypot(*lower[0] - upper[0]) > _MISSED * step:
            return np.asarray((upper + lower) / 2)
    strip = 2 * step / CARD_HEIGHT  # in half heights
    for frame, way in ((frames[-1], 1), (frames[0], -1)):
        if way > 0 and cards[-1].shows_both_ends:
            continue
        if surfaces.share(surfaces.faces, frame, way * (1 + 0.45 * strip), way * (1 + 0.8 * strip)) > _FACE:
            return np.array([frame[0] + way * strip * frame[2], *frame[1:]])
    return None
