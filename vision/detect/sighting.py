"""What the reader reports about one card."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pyramid_core import Card
from vision.arrays import Floats

Point: TypeAlias = tuple[float, float]
Outline: TypeAlias = tuple[Point, ...]


@dataclass(frozen=True, kw_only=True)
class Sighting:
    """A card in a picture."""

    card: Card | None
    """None if a card is there but could not be read."""
    sure: bool
    """Rank and suit can be relied on without asking."""
    rank_sure: bool
    """The rank can, which is all that patience needs."""
    outline: Outline
    """The whole card's corners in the picture's pixels, clockwise from its top left."""
    alternatives: tuple[Card, ...] = ()
    """What else it might be, likeliest first."""
    duplicate: bool = False
    """The picture shows this card more often than the pack holds it, so it is not `sure`."""

    def __str__(self) -> str:
        return f"{self.card}{'' if self.sure else '?'}" if self.card else "??"


def outline_of(frame: Floats) -> Outline:
    corners = frame[0] + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ frame[1:]
    return tuple((x, y) for x, y in corners.round(1).tolist())
