"""Cameras, with stand-ins for the devices."""

import http.server
import io
import threading
import time
from contextlib import closing
from fractions import Fraction
from functools import partial

import av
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
        eventually(lambda: camera.trouble)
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


def test_a_film_s_frames_have_their_own_times(tmp_path):
    milliseconds = [500, 600, 610, 4000, 4100]
    with av.open(str(tmp_path / "a.mkv"), "w") as recording:
        stream = recording.add_stream("ffv1", width=64, height=48, time_base=Fraction(1, 1000))
        for stamp in milliseconds:
            frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))
            frame.pts, frame.time_base = stamp, Fraction(1, 1000)
            recording.mux(stream.encode(frame))
        recording.mux(stream.encode())
    times = [frame.time for frame in sources.film_frames(tmp_path / "a.mkv")]
    assert times == pytest.approx([0, 0.1, 3.5, 3.6])


def test_a_stream_gives_frames_and_says_when_it_has_stopped(tmp_path, device):
    film(tmp_path / "a.mkv", "MJPG")
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        with closing(Camera(f"http://127.0.0.1:{server.server_port}/a.mkv")) as camera:
            frame = camera.next_frame(30)
            (tmp_path / "a.mkv").unlink()
            eventually(lambda: camera.trouble == "The stream has stopped.")
        server.shutdown()
    assert frame.image.shape == (48, 64, 3)
