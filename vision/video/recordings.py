"""A recording that is held in memory, as the few frames that are worth reading."""

import io
from collections.abc import Iterator

import cv2
import numpy as np

from vision.pictures import HEIC_BRANDS, MAX_PIXELS, PictureError, Pixels

LOOKS_A_SECOND = 15  # a quick thumb draws about four cards a second
MOST_SECONDS = 300
MOST_FRAMES_READ = 400  # about a minute of reading
SKETCH_WIDTH = 160  # pixels, at which a rank is still a few across
CHANGE = 28  # grey levels in one pixel of a sketch: above a codec's noise, and below a change of rank

_PICTURE_BRANDS = (*HEIC_BRANDS, b"heif", b"avif")


def is_recording(data: bytes) -> bool:
    """MP4 or QuickTime, WebM or Matroska, or AVI."""
    if data[4:8] == b"ftyp":
        return data[8:12] not in _PICTURE_BRANDS
    return data.startswith(b"\x1a\x45\xdf\xa3") or data[8:12] == b"AVI "


def settled_frames(data: bytes) -> Iterator[Pixels]:
    """Each frame in which things have changed and come to rest."""
    previous = last_given = None
    given = 0
    for frame in _frames(data):
        height = max(1, SKETCH_WIDTH * frame.shape[0] // frame.shape[1])
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        sketch = cv2.resize(grey, (SKETCH_WIDTH, height), interpolation=cv2.INTER_AREA).astype(np.int16)
        is_still = previous is not None and np.abs(sketch - previous).max() < CHANGE
        if is_still and (last_given is None or np.abs(sketch - last_given).max() >= CHANGE):
            if (given := given + 1) > MOST_FRAMES_READ:
                raise PictureError(
                    "Too much happens in this recording. Record just one pass through the stock."
                )
            last_given = sketch
            yield frame
        previous = sketch


def _frames(data: bytes) -> Iterator[Pixels]:
    stream = io.BytesIO(data)
    capture = cv2.VideoCapture(stream, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
    try:
        pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        if not capture.isOpened() or pixels > MAX_PIXELS:
            raise PictureError("This recording cannot be played. Save it as MP4, or give screenshots.")
        due = 0.0
        while capture.grab():
            if (seconds := capture.get(cv2.CAP_PROP_POS_MSEC) / 1000) > MOST_SECONDS:
                raise PictureError(f"This recording is too long: the limit is {MOST_SECONDS // 60} minutes.")
            if seconds >= due and (frame := capture.retrieve()[1]) is not None:
                due = seconds + 1 / LOOKS_A_SECOND
                yield frame
    finally:
        capture.release()
