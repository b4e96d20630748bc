"""The cards beside the pyramid: which pile is the waste, and which of its cards is on top."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.corners import Scan

_BESIDE = 2.6  # card widths between middles: a waste lies this close to its stock


@dataclass(frozen=True)
class DetectedPile:
    cards: tuple[DetectedCard, ...]

    @cached_property
    def _ranking(self) -> list[tuple[float, DetectedCard]]:
        return sorted(((self._uppermost(card), card) for card in self.cards), key=lambda pair: -pair[0])

    @property
    def top(self) -> DetectedCard:
        return self._ranking[0][1]

    @property
    def top_is_clear(self) -> bool:
        """A top card shows both ends; one that shows a single corner may be peeping from under another."""
        scores = [score for score, _ in self._ranking]
        if len(scores) > 1:
            return self.top.shows_both_ends and scores[0] > scores[1] + 0.5
        return self.top.shows_both_ends or self.top.corners[0].covered < 0.2

    @property
    def is_credible(self) -> bool:
        """A pile has no neighbours to vouch for it, as a pyramid's card has."""
        return self.top.presence > (0.9 if self.top.shows_both_ends else 0.98)

    def distance(self, point: Floats) -> float:
        """In card widths."""
        return float(np.hypot(*self.top.middle - point) / self.top.width)

    def _uppermost(self, card: DetectedCard) -> float:
        others = [corner for other in self.cards if other is not card for corner in other.corners]
        showing_through = sum(c.presence for c in others if (np.abs(within(card.frame, c.at)) < 0.88).all())
        covered = np.mean([corner.covered for corner in card.corners])
        shown = sum(corner.presence for corner in card.corners)
        return float(card.shows_both_ends + 0.4 * shown - 1.5 * covered - showing_through)


def find_piles(cards: Sequence[DetectedCard]) -> list[DetectedPile]:
    piles: list[list[DetectedCard]] = []
    for card in cards:
        touching = [
            pile for pile in piles if any(np.hypot(*card.middle - b.middle) < 0.85 * b.width for b in pile)
        ]
        piles = [pile for pile in piles if pile not in touching] + [[card, *chain(*touching)]]
    return [DetectedPile(tuple(pile)) for pile in piles]


def find_backs(scan: Scan, card_width: float) -> list[Floats]:
    """The middle of each patch of card backs that is about a card in size, or larger."""
    cell = scan.size[0] / scan.surfaces.shape[2]
    _, _, stats, middles = cv2.connectedComponentsWithStats((scan.surfaces[2] > 0.5).astype(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA] * (cell / card_width) ** 2
    return list((middles[1:][(areas > 0.25) & (areas < 6)] + 0.5) * cell)


def choose_waste(piles: Sequence[DetectedPile], backs: Sequence[Floats]) -> tuple[DetectedPile | None, bool]:
    """The waste, if there is one, and whether it could be a heap of discards instead."""
    if not piles:
        return None, False
    if not backs:  # the stock is used up, or in the player's hand
        return min(piles, key=lambda pile: len(pile.cards)), len(piles) > 1
    distances = [min(map(pile.distance, backs)) for pile in piles]
    nearest, *others = np.argsort(distances)
    if distances[nearest] < _BESIDE:
        return piles[nearest], bool(others) and distances[others[0]] < 1.25 * distances[nearest]
    tidy = [piles[i] for i in (nearest, *others) if len(piles[i].cards) <= 2]
    return (tidy[0], True) if tidy else (None, False)


def choose_stock_and_waste(
    piles: Sequence[DetectedPile], rightward: Floats
) -> tuple[DetectedPile | None, DetectedPile | None]:
    """With the stock face up, the two look alike: the stock is taken to be the left of two neighbours."""
    pairs = [(a, b) for a in piles for b in piles if (b.top.middle - a.top.middle) @ rightward > 0]
    if not pairs:
        return (piles[0] if piles else None), None
    stock, waste = min(pairs, key=lambda pair: pair[0].distance(pair[1].top.middle))
    if stock.distance(waste.top.middle) < _BESIDE:
        return stock, waste
    return min(piles, key=lambda pile: len(pile.cards)), None
