"""Frames from a video file, a camera or a network stream."""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import cv2
import numpy as np

from pyramid_core.errors import InputError
from vision.pictures import Pixels
from vision.video.containers import is_cut_off

if TYPE_CHECKING:
    import av

MOST_CAMERAS = 10
MOST_FRAMES_A_SECOND = 15
MOST_FRAME_PIXELS = 7680 * 4320
STREAM_SCHEMES = ("http://", "https://", "rtsp://", "rtsps://")
_RETRY_SECONDS = 1.0
_STREAM_TIMEOUT_SECONDS = 5
_FILES_ONLY = {"protocol_whitelist": "file"}  # or a playlist could send FFmpeg to the network
_SILENT = 0  # OpenCV's lowest log level
_MOST_GAPS = 3  # cameras that would not open, being busy or absent, before the listing gives up
_MOST_SPOILT_FRAMES = 5  # in a row, before a camera counts as stopped
_DIRECTSHOW_REST_SECONDS = 0.1

# DirectShow keeps one state for each device, so closing a second capture of it stops the first.
_claims: defaultdict[int | str, threading.Lock] = defaultdict(threading.Lock)


class SourceError(InputError):
    """A film that cannot be played."""


class VideoFrame(NamedTuple):
    image: Pixels
    time: float
    """Seconds, from any fixed moment."""


class CameraName(NamedTuple):
    number: int
    name: str


def _hush() -> None:
    """OpenCV prints its own warnings about things that we report in plain words."""
    logging: Any = getattr(cv2.utils, "logging", cv2)  # OpenCV 4.11 has it at the top
    logging.setLogLevel(_SILENT)


def upright_bgr(frame: "av.VideoFrame") -> Pixels:
    """A phone stores its film as the sensor lay, and says how to turn it."""
    return np.ascontiguousarray(
        np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90)), np.uint8
    )


def film_frames(path: Path) -> Iterator[VideoFrame]:
    """A video file's frames, as fast as they are wanted, each with its own time in the film.

    A film that is cut off gives the frames that it has, and then raises SourceError.
    """
    import av

    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises for an overlong name)
        raise SourceError(f"There is no video file {path}. A camera is given by its number, such as 0.")
    count, began, now, due, is_sound = 0, 0.0, 0.0, 0.0, False
    with suppress(av.FFmpegError, IndexError), av.open(str(path.resolve()), options=_FILES_ONLY) as film:
        stream = film.streams.video[0]
        if stream.width * stream.height > MOST_FRAME_PIXELS:
            raise SourceError(f"{path.name} is larger than 8K, the most that can be followed.")
        for frame in film.decode(stream):
            stamp = count / float(stream.guessed_rate or 30) if frame.pts is None else frame.time
            began = began if count else stamp
            now, count = stamp - began, count + 1
            if now >= due:
                due = now + 0.9 / MOST_FRAMES_A_SECOND
                yield VideoFrame(upright_bgr(frame), now)
        is_sound = True
    if count == 0:
        raise SourceError(f"{path.name} is not a video that can be played, or it is empty or cut off.")
    if count == 1:
        raise SourceError(f"{path.name} holds only one picture. For a photo, use: pyramid-cards hint")
    with path.open("rb") as file:
        if not is_sound or is_cut_off(file):
            raise SourceError(f"{path.name} is cut off or damaged after {now:.0f} s. The rest is missing.")


def list_cameras() -> list[CameraName]:
    """The computer's cameras. Only Linux names them; elsewhere each has to be opened for a moment."""
    if sys.platform == "linux":
        return _linux_cameras(Path("/sys/class/video4linux"))
    _hush()
    cameras: list[CameraName] = []
    for number in range(MOST_CAMERAS):
        if _is_there(number):
            cameras.append(CameraName(number, f"Camera {number}"))
        elif number + 1 - len(cameras) == _MOST_GAPS:
            break
    return cameras


def permission_advice() -> str:
    """What to do if the system may be barring the cameras. Nothing on Linux, where the cause can be told."""
    return {
        "darwin": "macOS must allow it first: run “pyramid-cards watch” in the terminal and answer its "
        "question, or switch the terminal on under System Settings, Privacy & Security, Camera.",
        "win32": "Windows must allow it: see Settings, Privacy & security, Camera, for desktop apps.",
    }.get(sys.platform, "")


def _is_there(number: int) -> bool:
    if not _claims[number].acquire(blocking=False):
        return True
    try:
        capture = cv2.VideoCapture(number, _backend())
        is_there = capture.isOpened()
        capture.release()
        return is_there
    finally:
        _claims[number].release()


def _linux_cameras(folder: Path) -> list[CameraName]:
    cameras = []
    for device in folder.glob("video[0-9]*"):
        try:
            # A camera's further devices carry its metadata, not its pictures.
            if (device / "index").read_text().strip() == "0":
                name = (device / "name").read_text(errors="replace").strip()
                cameras.append(CameraName(int(device.name.removeprefix("video")), name))
        except (OSError, ValueError):
            continue  # unplugged as we looked
    return sorted(cameras)


def _backend() -> int:
    # Windows' default backend can take 12 seconds to open a camera.
    return {"win32": cv2.CAP_DSHOW, "linux": cv2.CAP_V4L2}.get(sys.platform, cv2.CAP_ANY)


class _Stream:
    """A network stream, worked like OpenCV's capture of a camera. Not every wheel of OpenCV can play one."""

    def __init__(self, address: str) -> None:
        self._frames = self._decoded(address)
        self._frame: av.VideoFrame | None = None

    def grab(self) -> bool:
        self._frame = next(self._frames, None)
        return self._frame is not None

    def retrieve(self) -> tuple[bool, Pixels]:
        assert self._frame
        return True, upright_bgr(self._frame)

    def release(self) -> None:
        self._frames.close()

    @staticmethod
    def _decoded(address: str) -> Generator["av.VideoFrame", None, None]:
        import av

        with (
            suppress(av.FFmpegError, IndexError),
            av.open(address, timeout=_STREAM_TIMEOUT_SECONDS) as stream,
        ):
            yield from stream.decode(stream.streams.video[0])


def _open(address: int | str) -> cv2.VideoCapture | _Stream:
    if isinstance(address, str):
        return _Stream(address)
    _hush()
    capture = cv2.VideoCapture(address, _backend())
    # Left alone, a webcam gives 640x480, and USB has no room for 1080p uncompressed.
    compressed = cv2.VideoWriter.fourcc(*"MJPG")
    capture.set(cv2.CAP_PROP_FOURCC, compressed)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    if sys.platform == "win32":  # DirectShow forgets the format when it is given a size
        capture.set(cv2.CAP_PROP_FOURCC, compressed)
    return capture


class Camera:
    """A camera or stream that always gives its newest frame, and reconnects by itself.

    A thread takes every frame off the device, so that none goes stale, but decodes only those asked for.
    """

    def __init__(self, address: int | str, connect: Callable[[int | str], Any] = _open) -> None:
        self.address = address
        self.trouble: str | None = None
        """Why there is no picture, in words for the player."""
        self._connect = connect
        self._frame: VideoFrame | None = None
        self._wanted, self._ready, self._closed = threading.Event(), threading.Event(), threading.Event()
        self._spoilt_frames = 0
        is_device = isinstance(address, int)
        self._claim = _claims[address] if is_device else threading.Lock()
        self._is_directshow = is_device and sys.platform == "win32"
        on_main_thread = threading.current_thread() is threading.main_thread()
        if isinstance(address, int) and sys.platform == "darwin" and on_main_thread:
            _is_there(address)  # macOS shows its question only if a camera is opened from here
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    def next_frame(self, timeout: float = 0.5) -> VideoFrame | None:
        """The next frame to be taken, or None if none comes in time."""
        self._ready.clear()
        self._wanted.set()
        return self._frame if self._ready.wait(timeout) else None

    def close(self) -> None:
        self._closed.set()
        self._thread.join(timeout=2)

    def _run(self) -> None:
        while not self._closed.is_set():
            with self._claim:
                capture = self._connect(self.address)
                try:
                    while not self._closed.is_set() and self._take(capture):
                        pass
                finally:
                    capture.release()
            self.trouble = self._explanation()
            self._closed.wait(_RETRY_SECONDS)

    def _take(self, capture: Any) -> bool:
        """Takes one frame off the device, and says whether it still works."""
        if self._is_directshow:  # whose `grab` waits for nothing, and only says that it is plugged in
            self._wanted.wait(_DIRECTSHOW_REST_SECONDS)
        try:
            if not capture.grab():
                return False
            if not self._wanted.is_set():
                return True
            is_taken, image = capture.retrieve()
        except cv2.error:
            return False
        self._spoilt_frames = 0 if is_taken else self._spoilt_frames + 1
        if is_taken:
            self._frame, self.trouble = VideoFrame(image, time.monotonic()), None
            self._wanted.clear()
            self._ready.set()
        return self._spoilt_frames < _MOST_SPOILT_FRAMES

    def _explanation(self) -> str:
        has_worked = self._frame is not None
        if isinstance(self.address, str):
            return f"The stream {'has stopped' if has_worked else 'does not answer'}."
        name, device = f"Camera {self.address}", Path(f"/dev/video{self.address}")
        if has_worked:
            return f"{name} was unplugged or has stopped. The game is kept, and goes on when it is back."
        if sys.platform != "linux":
            return f"{name} is missing, busy or barred. {permission_advice()}"
        if not device.exists():
            return f"{name} is not plugged in."
        if not os.access(device, os.R_OK | os.W_OK):
            return f"{name} may not be used by you. Add yourself to the video group, and log in again."
        return f"{name} is busy. Close the program that is using it."
