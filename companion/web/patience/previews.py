"""Where the cards lay in each game's last photo. Only the page that showed the photo has its pixels."""

from __future__ import annotations

import base64
import secrets
import threading
from typing import TYPE_CHECKING, NamedTuple

from flask import current_app

from companion.live.photos import Shot
from companion.store.saved_game import SavedGame
from pyramid_core.patience.move import Place

if TYPE_CHECKING:
    from vision.detect.sighting import Outline
    from vision.pictures import Pixels

LONGEST_SIDE = 1280  # pixels
MARGIN = 0.06  # of the longer side of what the cards cover
MOST_KEPT = 20


class Crop(NamedTuple):
    """A rectangle, in the picture's pixels."""

    x: int
    y: int
    width: int
    height: int


class Preview(NamedTuple):
    token: str
    """Tells this photo from the last, so that the page never keeps old pixels under new outlines."""
    frame: Crop
    outlines: dict[Place, Outline]
    advice: tuple[str, ...]

    @staticmethod
    def of(shot: Shot, saved: SavedGame) -> Preview:
        outlines = shot.named_for(saved.follow()).outlines
        return Preview(secrets.token_hex(6), crop_of(shot), outlines, shot.advice)


def crop_of(shot: Shot) -> Crop:
    """The part of the picture that shows the game."""
    width, height = shot.size
    corners = [corner for outline in shot.outlines.values() for corner in outline]
    xs, ys = zip(*(corners or [(0, 0), (width, height)]), strict=True)
    margin = MARGIN * max(max(xs) - min(xs), max(ys) - min(ys))
    left, top = int(max(min(xs) - margin, 0)), int(max(min(ys) - margin, 0))
    right, bottom = int(min(max(xs) + margin, width)), int(min(max(ys) + margin, height))
    return Crop(left, top, right - left, bottom - top)


def as_jpeg(pixels: Pixels, frame: Crop) -> str:
    """A data: address. It is the server that makes it, since few browsers can show a HEIC file."""
    import cv2

    part = pixels[frame.y : frame.y + frame.height, frame.x : frame.x + frame.width]
    scale = min(LONGEST_SIDE / max(frame.width, frame.height), 1)
    small = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.tobytes()).decode()


class Previews:
    """A preview belongs to one revision of a game, and so lapses as soon as the game moves on."""

    def __init__(self) -> None:
        self._kept: dict[tuple[int, int], Preview] = {}
        self._lock = threading.Lock()

    def keep(self, saved: SavedGame, preview: Preview) -> None:
        with self._lock:
            self._kept[saved.id, saved.revision] = preview
            if len(self._kept) > MOST_KEPT:
                del self._kept[next(iter(self._kept))]

    def of(self, saved: SavedGame) -> Preview | None:
        return self._kept.get((saved.id, saved.revision))

    def carry_over(self, before: SavedGame, after: SavedGame) -> None:
        if preview := self.of(before):
            self.keep(after, preview)


def current_previews() -> Previews:
    previews: Previews = current_app.extensions.setdefault("previews", Previews())
    return previews
