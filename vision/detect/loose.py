"""Reads cards that lie in no particular layout."""

import numpy as np

from vision.detect.cards import DetectedCard, find_cards
from vision.detect.corners import Scan, scan
from vision.detect.pack import CardEvidence, identify
from vision.detect.sighting import Sighting, outline_of
from vision.pictures import Picture, load_picture

# Chances. With no layout to vouch for it, a fainter card than `_LISTED` is most often lettering or a back.
_LISTED, _CERTAIN = 0.95, 0.98
_CLEAR_RANK = 0.9


def read_cards(picture: Picture) -> list[Sighting]:
    """One sighting for each face-up card, however many of its corners show, topmost first."""
    return read_scan(scan(load_picture(picture)))


def read_scan(seen: Scan) -> list[Sighting]:
    cards = [card for card in find_cards(seen.corners) if card.presence > _LISTED]
    cards.sort(key=lambda card: card.middle[1])
    return identify([_evidence(card) for card in cards])


def _evidence(card: DetectedCard) -> CardEvidence:
    # With no layout to count the cards by, an unclear corner by itself may belong to a card already listed.
    doubtful = card.presence < _CERTAIN or (
        len(card.corners) == 1 and card.corners[0].glyphs.max() < _CLEAR_RANK
    )
    return CardEvidence(outline_of(card.facing(np.array([0, 1]))), card.corners, doubtful)
