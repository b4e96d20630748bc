"""A recording that is held in memory, as the few frames that are worth reading.

Screen recorders write a frame only when something changes, so rest is told by the frames' own times.
"""

import io
from collections.abc import Iterator

import av
import filetype
import numpy as np
from numpy.typing import NDArray

from vision.pictures import MAX_PIXELS, PictureError, Pixels
from vision.video.containers import is_cut_off
from vision.video.sources import upright_bgr

REST_SECONDS = 0.09  # a quick thumb draws about four cards a second, and each takes a while to land
MOST_SECONDS = 300
MOST_FRAMES = 60 * MOST_SECONDS
MOST_FRAMES_READ = 400  # about a minute of reading
SKETCH_SIDE = 240  # pixels, at which a suit is still a few across
CHANGE = 28  # grey levels in one pixel of a sketch: above a codec's noise, and below a change of card

_UNPLAYABLE = "This recording cannot be played. Save it as MP4, or give screenshots."


def is_recording(data: bytes) -> bool:
    return not filetype.is_image(data) and bool(filetype.is_video(data))


def settled_frames(data: bytes) -> Iterator[Pixels]:
    """Each frame in which things have changed and come to rest."""
    last_given, given = None, 0
    for frame, sketch in _at_rest(_frames(data)):
        if last_given is not None and not _differ(sketch, last_given):
            continue
        if (given := given + 1) > MOST_FRAMES_READ:
            raise PictureError("Too much happens in this recording. Record just one pass through the stock.")
        last_given = sketch
        yield upright_bgr(frame)


def _at_rest(frames: Iterator[av.VideoFrame]) -> Iterator[tuple[av.VideoFrame, NDArray[np.int16]]]:
    """The last frame of each stretch that looks the same for long enough, and its sketch."""
    latest, look, since = None, np.empty(0, np.int16), 0.0
    for frame in frames:
        small = frame.reformat(SKETCH_SIDE, SKETCH_SIDE, "gray", interpolation="AREA")
        sketch = small.to_ndarray().astype(np.int16)
        if latest is None or _differ(sketch, look):
            if latest is not None and frame.time - since >= REST_SECONDS:
                yield latest, look
            look, since = sketch, frame.time
        latest = frame
    if latest is not None:
        yield latest, look


def _differ(sketch: NDArray[np.int16], other: NDArray[np.int16]) -> bool:
    return bool(np.abs(sketch - other).max() >= CHANGE)


def _frames(data: bytes) -> Iterator[av.VideoFrame]:
    if is_cut_off(io.BytesIO(data)):
        raise PictureError("This recording is cut off. Save or send it again, or give screenshots.")
    try:
        with av.open(io.BytesIO(data), "r") as container:
            if not container.streams.video:
                raise PictureError(_UNPLAYABLE)
            stream = container.streams.video[0]
            if stream.width * stream.height > MAX_PIXELS:
                raise PictureError(_UNPLAYABLE)
            began = None
            for count, frame in enumerate(container.decode(stream)):
                if frame.pts is None:
                    raise PictureError(_UNPLAYABLE)
                began = frame.time if began is None else began
                if frame.time - began > MOST_SECONDS or count > MOST_FRAMES:
                    raise PictureError(
                        f"This recording is too long: the limit is {MOST_SECONDS // 60} minutes."
                    )
                yield frame
    except av.FFmpegError:
        raise PictureError(_UNPLAYABLE) from None
