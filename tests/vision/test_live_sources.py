"""Cameras, with stand-ins for the devices."""

import io
import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from vision.video import sources
from vision.video.containers import is_cut_off
from vision.video.sources import Camera, CameraName


class Device:
    """Numbers its frames, and can be unplugged."""

    def __init__(self):
        self.plugged, self.taken = threading.Event(), 0

    def grab(self):
        time.sleep(0.001)
        self.taken += self.plugged.is_set()
        return self.plugged.is_set()

    def retrieve(self):
        return True, np.full((1, 1, 3), self.taken)

    def release(self):
        pass


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def device(monkeypatch):
    monkeypatch.setattr(sources, "_RETRY_SECONDS", 0.01)
    return Device()


def test_a_camera_that_is_missing_and_then_unplugged_says_so_and_reconnects(device):
    with closing(Camera(99, lambda _: device)) as camera:
        eventually(lambda: "Waiting for it" in (camera.trouble or ""))
        device.plugged.set()
        assert camera.next_frame(30)
        device.plugged.clear()
        eventually(lambda: "was unplugged" in (camera.trouble or ""))
        assert camera.next_frame(0.02) is None
        device.plugged.set()
        assert camera.next_frame(30)
        eventually(lambda: camera.trouble is None)


def test_a_slow_reader_gets_the_newest_frame(device):
    device.plugged.set()
    with closing(Camera(0, lambda _: device)) as camera:
        eventually(lambda: device.taken > 20)
        assert camera.next_frame(30).image[0, 0, 0] > 20


def test_linux_lists_each_camera_once(tmp_path):
    for number, index, name in [(2, 0, "USB"), (0, 0, "Built in"), (1, 1, "Built in")]:
        (folder := tmp_path / f"video{number}").mkdir()
        (folder / "index").write_text(f"{index}\n")
        (folder / "name").write_text(f"{name}\n")
    assert sources._linux_cameras(tmp_path) == [CameraName(0, "Built in"), CameraName(2, "USB")]


def film(path, codec):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 10, (64, 48))
    for frame in np.random.default_rng(0).integers(0, 256, (40, 48, 64, 3), np.uint8):
        writer.write(frame)
    writer.release()
    return path


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("a.mkv", "MJPG"), ("a.mp4", "mp4v")])
def test_a_film_that_is_cut_off_says_so_after_its_last_frame(tmp_path, name, codec):
    path = film(tmp_path / name, codec)
    assert len(list(sources.film_frames(path))) == 40
    half = path.read_bytes()[: path.stat().st_size // 2]
    assert is_cut_off(io.BytesIO(half))
    path.write_bytes(half)
    frames = []
    with pytest.raises(sources.SourceError, match="cut off"):
        frames.extend(sources.film_frames(path))
    assert len(frames) > 10 or name == "a.mp4"  # whose index comes last
