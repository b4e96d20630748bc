"""Reads cards that lie in no particular layout."""

import numpy as np

from vision.detect.cards import Body, find_bodies
from vision.detect.corners import Scan, scan
from vision.detect.pack import Evidence, identify
from vision.detect.sighting import Sighting, outline_of
from vision.pictures import Picture, load_picture


def read_cards(picture: Picture) -> list[Sighting]:
    """One sighting for each face-up card, however many of its corners show, topmost first."""
    return read_scan(scan(load_picture(picture)))


def read_scan(seen: Scan) -> list[Sighting]:
    bodies = [body for body in find_bodies(seen.corners) if body.presence > 0.8]
    bodies.sort(key=lambda body: body.middle[1])
    return identify([_evidence(body) for body in bodies])


def _evidence(body: Body) -> Evidence:
    # With no layout to count the cards by, an unclear corner by itself may belong to a card already listed.
    doubtful = body.presence < 0.98 or (len(body.corners) == 1 and body.corners[0].glyphs.max() < 0.9)
    return Evidence(outline_of(body.facing(np.array([0, 1]))), body.corners, doubtful)
