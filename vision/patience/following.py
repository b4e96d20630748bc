"""`follow`: a game of patience on video, as a stream of events."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from pyramid_core.errors import quoted
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.follow import Follower, GameEvent
from vision.layout.places import LayoutError
from vision.patience.live.tracker import LONGEST_BLIND, Tracker
from vision.patience.views import read_photo
from vision.pictures import Picture, load_picture
from vision.video.sources import STREAM_SCHEMES, Camera, SourceError, VideoFrame, film_frames

Source: TypeAlias = str | os.PathLike[str] | int | Iterable[Picture]


@dataclass(frozen=True, slots=True, kw_only=True)
class TableEvent(GameEvent):
    """Something that happened at the table, and how the game stood when it was told."""

    time: float
    """Seconds since the first frame."""
    position: Position
    """Only what is certain."""
    stock_range: tuple[int, int]


def follow(source: Source, rules: Rules | str = "standard", *, rate: float = 10) -> Iterator[TableEvent]:
    """Follows a video file, a camera's number, a stream's address, or pictures taken `rate` to the second.

    Pictures over two seconds apart are photos, with a gap between each and the next.
    Raises SourceError if the source cannot be opened, is cut off, or ends with no pyramid seen.
    """
    tracker = Tracker(Follower(rules))
    if not isinstance(rate, int | float) or not 0 < rate < 1000:
        raise SourceError(f"The rate is a number of frames a second, not {quoted(rate)}.")
    frames = _frames(source, rate)
    are_photos = 1 / rate > LONGEST_BLIND and not isinstance(source, int | str | os.PathLike)
    return _photo_events(tracker.follower, frames) if are_photos else _events(tracker, frames)


def _frames(source: Source, rate: float) -> Iterator[VideoFrame]:
    if type(source) is int or (isinstance(source, str) and source.lower().startswith(STREAM_SCHEMES)):
        return _camera_frames(source)
    if isinstance(source, str | os.PathLike):
        return film_frames(Path(source))
    if (
        isinstance(source, bytes | bytearray)
        or not isinstance(source, Iterable)
        or getattr(source, "ndim", 4) < 4
    ):
        raise SourceError(
            f"Follow a video file, a camera's number or some frames, not {type(source).__name__}."
        )
    return (VideoFrame(load_picture(picture), count / rate) for count, picture in enumerate(source))


def _camera_frames(address: int | str) -> Iterator[VideoFrame]:
    """Once it has worked, a camera that stops is waited for."""
    began = None
    with closing(Camera(address)) as camera:
        while True:
            if frame := camera.next_frame():
                began = frame.time if began is None else began
                yield frame._replace(time=frame.time - began)
            elif began is None and camera.trouble:
                raise SourceError(camera.trouble)


def _events(tracker: Tracker, frames: Iterable[VideoFrame]) -> Iterator[TableEvent]:
    time = 0.0
    try:
        for frame in frames:
            time = frame.time
            yield from _timed(tracker.feed(frame), tracker.follower, time)
    except SourceError:  # what came before the cut still counts
        yield from _timed(tracker.release(), tracker.follower, time)
        raise
    yield from _timed(tracker.release(), tracker.follower, time)
    if tracker.follower.position is None:
        raise SourceError("No pyramid could be made out.")


def _photo_events(follower: Follower, photos: Iterable[VideoFrame]) -> Iterator[TableEvent]:
    earlier = None
    for photo in photos:
        try:
            view, table = read_photo(photo.image, follower.rules, follower.position, earlier)
        except LayoutError as error:
            yield from _timed([GameEvent("lost", str(error))], follower, photo.time)
        else:
            earlier = table or earlier
            yield from _timed(follower.see(view), follower, photo.time)
    if follower.position is None:
        raise SourceError("No pyramid could be made out.")


def _timed(events: list[GameEvent], follower: Follower, time: float) -> list[TableEvent]:
    if not events or (position := follower.position) is None:
        return []
    return [
        TableEvent(
            e.kind,
            e.text,
            e.move,
            e.seen,
            e.places,
            time=time,
            position=position,
            stock_range=follower.stock_range,
        )
        for e in events
    ]
