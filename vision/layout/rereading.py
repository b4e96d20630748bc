"""Reads doubtful cards again, now that the table's plane says how large and how square each index is.

The reader has to guess that from a crop, and most of its mistakes on clear print come of a bad guess.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard, find_cards, within
from vision.detect.corners import Corner, Scan
from vision.detect.indices import Indices, read_indices, square_aims
from vision.detect.networks import run_face_reader
from vision.detect.plane import offsets_in, right_of
from vision.detect.scales import FACE_CROP, face_aims
from vision.detect.symbols import GLYPHS, NUMERALS, middle_of
from vision.layout.perspective import map_frames

_MIDDLE_OF_GLYPH = [middle_of(glyph) for glyph in GLYPHS]

# Set on rendered tables.
_LIKELY = 0.5  # presence
_BEYOND_DOUBT, _CLEAR = 0.998, 0.99  # chances of a rank. A numeral may be a court's letter, so it needs more
_SIZES = 0.6, 1.5  # of the usual index: any other is not of this pack, or not on this plane
_SECOND_SAY = 0.65  # the second reading's weight
_MIDDLE_WRONG, _COVERED_WRONG = 0.03, 0.1  # the chance left to any rank that a card's middle speaks against
_PLAIN = 0.8  # the chance of a middle, from which a numeral that disagrees is never sure
_NUDGES = np.array([(0, 0), (0.6, 0), (-0.6, 0), (0, 0.6), (0, -0.6)])  # glyph heights
_SAME_RANK = 0.8  # the chance that an index is there, and has the rank of the card's other end
_ON_THE_CARD = 1.05  # in its frame's terms


def reread(cards: Sequence[DetectedCard], seen: Scan, to_scan: Floats) -> list[DetectedCard]:
    """Weighs each doubtful rank again, and looks for the other end of a card that should show both."""
    likely = [card for card in cards if card.presence > _LIKELY]
    if not likely:
        return list(cards)
    glyph = median(card.corners[0].height for card in likely)
    frames = np.array([card.frame for card in likely])
    far_ends = 2 * frames[:, 0] - [card.corners[0].at for card in likely]
    lies_on = np.abs(offsets_in(frames, far_ends)).max(2) < _ON_THE_CARD
    np.fill_diagonal(lies_on, False)
    better = {}
    for card, may_be_hidden in zip(likely, lies_on.any(0), strict=True):
        corners = card.corners
        if _SIZES[0] < corners[0].height / glyph < _SIZES[1]:
            if _is_doubtful(corners):
                corners = _weighed_again(card, _true_aims(card, glyph), likely, seen, to_scan)
            if not (may_be_hidden or card.shows_both_ends):
                corners += _other_end(corners[0], card.reach, _true_aims(card, glyph)[0], seen, to_scan)
        if corners is not card.corners:
            better[card] = corners
    if all(card.shows_both_ends for card in better):
        return [replace(card, corners=better[card]) if card in better else card for card in cards]
    return find_cards([corner for card in cards for corner in better.get(card, card.corners)])


def _is_doubtful(corners: Sequence[Corner]) -> bool:
    glyph = int(corners[0].glyphs.argmax())
    chances = [float(corner.glyphs[glyph]) for corner in corners]
    witnesses = sum(chance > _CLEAR for chance in chances)
    return max(chances) < _BEYOND_DOUBT and witnesses < (2 if GLYPHS[glyph] in NUMERALS else 1)


def _true_aims(card: DetectedCard, glyph: float) -> Floats:
    """At its indices: square, of the usual size, and turned as the whole card is."""
    down = card.frame[2] / np.hypot(*card.frame[2]) - right_of(card.frame[1]) / np.hypot(*card.frame[1])
    downs = [np.sign(corner.down @ down) * glyph * down / np.hypot(*down) for corner in card.corners]
    return square_aims(np.array([corner.at for corner in card.corners]), np.array(downs))


def _read(aims: Floats, seen: Scan, to_scan: Floats) -> Indices:
    indices = read_indices(seen.scales, map_frames(to_scan, aims), np.ones(len(aims)))
    return indices._replace(aims=map_frames(np.linalg.inv(to_scan), indices.aims))


def _weighed_again(
    card: DetectedCard, aims: Floats, cards: Sequence[DetectedCard], seen: Scan, to_scan: Floats
) -> tuple[Corner, ...]:
    """Its middle has a say against a numeral. A court's picture is too often missed to count against one."""
    second = _read(aims, seen, to_scan)
    odds = np.array([corner.glyphs for corner in card.corners]) ** (1 - _SECOND_SAY)
    odds *= second.glyphs**_SECOND_SAY
    is_belied = False
    if GLYPHS[odds.sum(0).argmax()] in NUMERALS:
        frame = face_aims(aims * [[1], [1 - 2 * card.corners[0].on_right], [1]], card.reach[None])[0]
        frame[0] = card.middle if card.shows_both_ends else frame[0]
        crop = seen.scales.crops(FACE_CROP, map_frames(to_scan, frame[None]))
        fits = run_face_reader(crop)[0][0, _MIDDLE_OF_GLYPH]
        indices = np.array([corner.at for other in cards if other is not card for corner in other.corners])
        is_covered = bool((np.abs(within(frame, indices.reshape(-1, 2))) < 1).all(1).any())
        odds *= fits + (_COVERED_WRONG if is_covered else _MIDDLE_WRONG)
        is_belied = not is_covered and fits[odds.sum(0).argmax()] < _PLAIN < fits.max()
    corners = []
    for corner, each, (at, right, down), presence in zip(
        card.corners, odds, second.aims, second.presence, strict=True
    ):
        posed = replace(corner, at=at, right=right, down=down) if presence > _LIKELY else corner
        corners.append(replace(posed, glyphs=each / each.sum(), is_belied=corner.is_belied or is_belied))
    return tuple(corners)


def _other_end(corner: Corner, reach: Floats, aim: Floats, seen: Scan, to_scan: Floats) -> tuple[Corner, ...]:
    """The index opposite this one, if it is there."""
    places = corner.at + (2 * reach * (1 - 2 * corner.on_right, 1) + _NUDGES) @ aim[1:]
    found = _read(square_aims(places, np.tile(-aim[2], (len(places), 1))), seen, to_scan)
    alike = found.presence * (found.glyphs @ corner.glyphs)
    if alike[best := alike.argmax()] < _SAME_RANK:
        return ()
    at, right, down = found.aims[best]
    glyphs, suits, presence = found.glyphs[best], found.suits[best], float(found.presence[best])
    return (replace(corner, at=at, right=right, down=down, presence=presence, glyphs=glyphs, suits=suits),)
