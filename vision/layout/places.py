"""A pyramid's places in a picture, and the cards found in them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pyramid_core import InputError
from pyramid_core.patience import Rules
from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.corners import Corner, Scan, read_corners
from vision.layout.lattice import Cell, Lattice, triangle

CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
"""Of a card, in its frame's terms, clockwise from the top left."""

# Set on rendered tables. How far a card may be from a place's frame and still be in it, in half widths and
# half heights. Its neighbours are at least 2 across, or 1 across and 0.6 down.
_OFF_CENTRE = np.array([0.6, 0.38])
_MOST_ASKEW = 0.75  # half widths by which its bottom edge may swing: about 28 degrees
_SIZES = 0.6, 1.5  # of the place's height
_NUDGES = np.array([(0, 0), (0.1, 0), (-0.1, 0), (0, 0.07), (0, -0.07)])  # about a glyph's width each way
_FOUND_AGAIN = 0.6  # the least presence of an index that was read where one was expected
_OVERLAPPING = 1.6  # half heights between rows: any closer, and a card hides the lower index of those beneath
_NO_TOP_CORNER, _SHOWS_THROUGH = 0.4, 0.5  # what each costs a card, whose being in place is worth 1


class LayoutError(InputError):
    """No pyramid could be made out. The message says what to change."""

    rules_that_fit: tuple[Rules, ...] = ()
    """Other rules under which the picture could be read, if it contradicts those that were given."""


@dataclass(frozen=True)
class Layout:
    frames: Floats  # of every place, apex first, as `DetectedCard.frame` gives them
    members: dict[int, DetectedCard]  # by place

    @classmethod
    def cut(cls, lattice: Lattice, apex: Cell, rows: int) -> "Layout":
        cells = [(apex[0] + row, apex[1] + column) for row, column in triangle(rows)]
        members = {
            place: lattice.members[cell] for place, cell in enumerate(cells) if cell in lattice.members
        }
        return cls(lattice.frames(cells), members)

    def lies_in(self, place: int, card: DetectedCard) -> bool:
        """Whether a card is where the one in this place would be."""
        frame = self.frames[place]
        if (np.abs(within(frame, card.middle)) > _OFF_CENTRE).any():
            return False
        turn = np.abs(within(frame, frame[0] + card.frame[2]))
        return bool(turn[0] < _MOST_ASKEW and _SIZES[0] < turn[1] < _SIZES[1])

    def corners(self, place: int, others: Iterable[DetectedCard]) -> tuple[Corner, ...]:
        """The corners read in a place, with those that read too differently to have been joined to them."""
        own = self.members[place].corners
        return own + tuple(corner for card in others if self.lies_in(place, card) for corner in card.corners)

    def look_again(self, scan: Scan, places: Sequence[int], pack: DetectedCard) -> dict[int, DetectedCard]:
        """Reads the spots where these places' indices would be, in case the finder missed them."""
        found = {}
        for place in places:
            order = [2, 0, 1, 3] if pack.corners[0].on_right > 0.5 else [0, 1, 2, 3]  # the likeliest first
            aims = pack.index_aims(self.frames[place])[order]
            aims = np.vstack([np.repeat(aims[:1], len(_NUDGES), 0), aims[1:]])
            aims[: len(_NUDGES), 0] += _NUDGES @ self.frames[place, 1:]
            cards = [
                DetectedCard((c,), pack.reach)
                for c in read_corners(scan.scales, aims[scan.shows(aims[:, 0])])
                if c.presence > _FOUND_AGAIN
            ]
            if cards := [card for card in cards if self.lies_in(place, card)]:
                found[place] = max(cards, key=lambda card: card.corners[0].clarity)
        return found

    def patch(self, place: int, top: float, bottom: float, side: float = 0.65, across: int = 4) -> Floats:
        """Points over a band of the card in a place, which runs from -1 at its top to 1 at its bottom."""
        return np.asarray(self.frames[place, 0] + grid(top, bottom, side, across) @ self.frames[place, 1:])


@cache
def grid(top: float, bottom: float, side: float, across: int) -> Floats:
    return np.dstack(np.meshgrid(np.linspace(-side, side, across), np.linspace(top, bottom, across))).reshape(
        -1, 2
    )


def overlap_support(lattice: Lattice, cells: Iterable[Cell]) -> float:
    """How well the corners on show suit these cards' lying this way up, each row over the one before.

    A pyramid's shape alone can be the same upside down. Its overlaps are not: the top corners of every
    card show, and a bottom corner does not where a card lies on it.
    """
    held = [cell for cell in cells if cell in lattice.members]
    support = 0.0
    for (row, column), (x, y) in zip(held, lattice.steps(held)[:, 2].tolist(), strict=True):
        card = lattice.members[row, column]
        lower = [corner for corner in card.corners if corner.down @ (x, y) < 0]
        # Upside down, a card's left index is at the lower right.
        hidden = any((row + 1, column + 1 - round(corner.on_right)) in held for corner in lower)
        shows_through = hidden and math.hypot(x, y) < _OVERLAPPING * math.hypot(*card.frame[2])
        has_no_top = len(lower) == len(card.corners)
        support += card.presence * (1 - _NO_TOP_CORNER * has_no_top - _SHOWS_THROUGH * shows_through)
    return support
