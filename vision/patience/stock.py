"""Reads a stock that has been spread out face up, so that a whole deal can be solved from two photos."""

import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.corners import scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import Sighting
from vision.layout.advice import refusal
from vision.layout.perspective import map_frames
from vision.layout.places import LayoutError
from vision.layout.tabletop import Tabletop, read_closely
from vision.pictures import Picture, load_picture

# Set on rendered tables.
_SOLID, _CERTAIN = 0.8, 0.98  # presence
_SAME_ROW = 0.3  # card widths down from one card to the next, and a little more for each width across
_SLANT, _LONGEST_SLANT = 0.15, 2  # that little more, and the most widths that count
_MISSED = 1.65  # usual steps between two overlapping cards, beyond which another lies between


def read_spread(picture: Picture, packs: int = 1) -> list[Sighting]:
    """The cards as they lie in the picture, each row from left to right and the top row first.

    They may overlap, as long as each shows an index. A gap that has room for one is an unread card.
    """
    top = Tabletop.of(scan(load_picture(picture)))
    return read_closely(
        top, lambda top: _read(top, packs), lambda cards: all(card.rank_sure for card in cards)
    )


def _read(top: Tabletop, packs: int) -> list[Sighting]:
    cards = [card for card in top.cards if card.presence > _SOLID]
    if not cards:
        usual = "Spread the stock face up in rows, first card at the top left, with each index showing."
        raise refusal("No cards were found.", top.picture, usual)
    down = _down(top, cards)
    evidence = []
    for row in _rows(cards, down):
        steps = np.linalg.norm(np.diff([card.middle for card in row], axis=0), axis=1)
        usual_step = float(np.median(steps)) if len(steps) > 2 else np.inf
        for card, step in zip(row, [*steps, 0], strict=True):
            frame = card.facing(down)
            evidence.append(CardEvidence(top.outline(frame), card.corners, card.presence < _CERTAIN))
            if step > _MISSED * usual_step and top.surface(frame[:1] + step * frame[1])[1] > 0.5:
                missed = round(step / usual_step) - 1
                for at in range(1, missed + 1):
                    between = np.array([frame[0] + frame[1] * 2 * step * at / (missed + 1), *frame[1:]])
                    found = top.look_again(between[None])[0]
                    evidence.append(CardEvidence(top.outline(between), found.corners if found else (), True))
    return identify(evidence, packs)


def _down(top: Tabletop, cards: list[DetectedCard]) -> Floats:
    """The way that the cards run, toward the bottom of the picture."""
    frame = np.mean([card.facing(cards[0].frame[2]) for card in cards], 0)
    x, y = map_frames(top.to_picture, frame)[2]
    if abs(x) > abs(y):
        raise LayoutError(
            "The cards lie sideways, so their order is not clear. Take them from where you sit."
        )
    return np.asarray(frame[2] * np.sign(y))


def _rows(cards: list[DetectedCard], down: Floats) -> list[list[DetectedCard]]:
    """Each card carries on the row whose last card is level with it, so a row may slope or curve."""

    def drop(last: DetectedCard, card: DetectedCard) -> float:
        across, below = np.abs(within(last.facing(down), card.middle)) * (0.5, 0.7)
        return float(below - _SLANT * min(across, _LONGEST_SLANT))

    rows: list[list[DetectedCard]] = []
    for card in sorted(cards, key=lambda card: float(card.middle @ (down[1], -down[0]))):
        row = min(rows, key=lambda row: drop(row[-1], card), default=None)
        if row and drop(row[-1], card) < _SAME_ROW:
            row.append(card)
        else:
            rows.append([card])
    return sorted(rows, key=lambda row: float(row[0].middle @ down))
