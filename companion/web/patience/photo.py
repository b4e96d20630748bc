"""The part of a picture that shows the game, small enough to send back in the page."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from vision import PatienceTable
    from vision.pictures import Pixels

LONGEST_SIDE = 1280
MARGIN = 0.06


class Frame(NamedTuple):
    """A rectangle, in the picture's pixels."""

    x: int
    y: int
    width: int
    height: int


def frame_of(table: PatienceTable) -> Frame:
    piles = [sighting.outline for sighting in (table.waste, table.stock_top) if sighting]
    xs, ys = zip(*(corner for outline in (*table.outlines, *piles) for corner in outline), strict=True)
    margin = MARGIN * max(max(xs) - min(xs), max(ys) - min(ys))
    width, height = table.size
    left, top = int(max(min(xs) - margin, 0)), int(max(min(ys) - margin, 0))
    right, bottom = int(min(max(xs) + margin, width)), int(min(max(ys) + margin, height))
    return Frame(left, top, right - left, bottom - top)


def preview(pixels: Pixels, frame: Frame) -> str:
    """A data: address. It is the server that makes it, since few browsers can show a HEIC file."""
    import cv2

    part = pixels[frame.y : frame.y + frame.height, frame.x : frame.x + frame.width]
    scale = min(LONGEST_SIDE / max(frame.width, frame.height), 1)
    small = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.tobytes()).decode()
