"""Frames from a video file, a camera or a network stream."""

import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from pyramid_core.errors import InputError
from vision.pictures import Pixels

MOST_CAMERAS = 10
MOST_FRAMES_A_SECOND = 15
MOST_FRAME_PIXELS = 7680 * 4320
STREAM_SCHEMES = ("http://", "https://", "rtsp://", "rtsps://")
_RETRY_SECONDS = 1.0
_STREAM_TIMEOUT_MS = 5000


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
    """OpenCV and FFmpeg print their own warnings about things that we report in plain words."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def film_frames(path: Path) -> Iterator[VideoFrame]:
    """A video file's frames, as fast as they are wanted, each with its time in the film."""
    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises for an overlong name)
        raise SourceError(f"There is no video file {path}. A camera is given by its number, such as 0.")
    _hush()
    capture = cv2.VideoCapture(str(path.resolve()))
    try:
        if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_FRAME_PIXELS:
            raise SourceError(f"{path.name} is larger than 8K, the most that can be followed.")
        rate = capture.get(cv2.CAP_PROP_FPS)
        rate = rate if 0 < rate < 1000 else 30.0
        every, count = math.ceil(rate / MOST_FRAMES_A_SECOND - 0.1) or 1, 0
        while capture.grab():
            if count % every == 0 and (image := capture.retrieve()[1]) is not None:
                yield VideoFrame(np.asarray(image, np.uint8), count / rate)
            count += 1
        if count == 0:
            raise SourceError(f"{path.name} is not a video that can be played, or it is empty or cut off.")
        if count == 1:
            raise SourceError(f"{path.name} holds only one picture. For a photo, use: pyramid-cards hint")
    finally:
        capture.release()


def list_cameras() -> list[CameraName]:
    """The computer's cameras. Only Linux names them; elsewhere each has to be opened for a moment."""
    if sys.platform == "linux":
        return _linux_cameras(Path("/sys/class/video4linux"))
    _hush()
    cameras = []
    for number in range(MOST_CAMERAS):
        capture = cv2.VideoCapture(number, _backend())
        is_there = capture.isOpened()
        capture.release()
        if not is_there:
            break
        cameras.append(CameraName(number, f"Camera {number}"))
    return cameras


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


def _open(address: int | str) -> cv2.VideoCapture:
    _hush()
    if isinstance(address, str):
        limits = [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            _STREAM_TIMEOUT_MS,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            _STREAM_TIMEOUT_MS,
        ]
        return cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits)
    capture = cv2.VideoCapture(address, _backend())
    # Left alone, a webcam gives 640x480, and USB has no room for 1080p uncompressed.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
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
        has_worked = False
        while not self._closed.is_set():
            capture = self._connect(self.address)
            try:
                while not self._closed.is_set() and self._take(capture):
                    has_worked, self.trouble = True, None
            finally:
                capture.release()
            self.trouble = self._explanation(has_worked)
            self._closed.wait(_RETRY_SECONDS)

    def _take(self, capture: Any) -> bool:
        try:
            if not capture.grab():
                return False
            if self._wanted.is_set() and (image := capture.retrieve()[1]) is not None:
                self._frame = VideoFrame(image, time.monotonic())
                self._wanted.clear()
                self._ready.set()
        except cv2.error:
            return False
        return True

    def _explanation(self, has_worked: bool) -> str:
        if isinstance(self.address, str):
            return f"The stream {'has stopped' if has_worked else 'does not answer'}. Trying again."
        name, device = f"Camera {self.address}", Path(f"/dev/video{self.address}")
        if has_worked:
            return f"{name} was unplugged or has stopped. The game is kept, and goes on when it is back."
        if sys.platform != "linux":
            return f"{name} is missing, busy, or barred by the privacy settings. Waiting for it."
        if not device.exists():
            return f"{name} is not plugged in. Waiting for it."
        if not os.access(device, os.R_OK | os.W_OK):
            return f"{name} may not be used by you. Add yourself to the video group, and log in again."
        return f"{name} is busy. Close the program that is using it."
