"""Cameras on Windows and macOS, with stand-ins that behave as OpenCV's backends there do."""

import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.vision.test_live_sources import eventually
from vision.video import sources
from vision.video.sources import Camera, list_cameras

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class DirectShow:
    """All captures of one device share its state, `grab` never waits, and a new size resets the format."""

    def __init__(self, devices, number):
        self.device = devices.get(number)
        if self.device:
            self.device.is_on = True

    def isOpened(self):  # noqa: N802
        return self.device is not None

    def set(self, name, value):
        if self.device:
            self.device.format = value if name == cv2.CAP_PROP_FOURCC else None

    def grab(self):
        if self.device:
            self.device.grabs += 1
        return bool(self.device and self.device.is_on)

    def retrieve(self):
        return self.device.has_picture, np.zeros((1, 1, 3), np.uint8)

    def release(self):
        if self.device:
            self.device.is_on = False
            self.device.closings += 1


def webcam():
    return SimpleNamespace(is_on=False, format=None, grabs=0, closings=0, has_picture=True)


@pytest.fixture
def system(monkeypatch):
    """A Windows with no camera until the test adds one. `opened_in` has the thread of each opening."""
    system = SimpleNamespace(platform="win32", devices={}, opened_in=[])

    def capture(number, _):
        system.opened_in.append(threading.current_thread())
        return DirectShow(system.devices, number)

    monkeypatch.setattr(sources, "sys", system)
    monkeypatch.setattr(cv2, "VideoCapture", capture)
    return system


def test_on_windows_a_camera_keeps_mjpg_and_spins_no_core(system):
    device = system.devices[0] = webcam()
    with closing(Camera(0)) as camera:
        assert camera.next_frame(30)
        before, start = device.grabs, time.monotonic()
        time.sleep(0.1)
        assert device.grabs - before <= 2 + 100 * (time.monotonic() - start)
    assert device.format == MJPG


def test_a_picture_that_was_not_taken_is_not_passed_on(system):
    device = system.devices[0] = webcam()
    device.has_picture = False
    with closing(Camera(0)) as camera:
        assert camera.next_frame(0.05) is None
        eventually(lambda: "busy" in (camera.trouble or ""))


def test_listing_cameras_leaves_the_one_in_use_alone(system):
    system.devices |= {0: webcam(), 1: webcam()}
    with closing(Camera(0)) as camera:
        assert camera.next_frame(30)
        assert [each.number for each in list_cameras()] == [0, 1]
        assert system.devices[0].closings == 0


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_a_busy_first_camera_hides_no_other(system, platform):
    system.platform, system.devices[2] = platform, webcam()
    assert [each.number for each in list_cameras()] == [2]


def test_on_a_mac_permission_is_asked_in_the_main_thread_and_explained(system, monkeypatch):
    system.platform = "darwin"
    monkeypatch.setattr(sources, "_RETRY_SECONDS", 0.01)
    with closing(Camera(0)) as camera:
        assert system.opened_in[0] is threading.main_thread()
        eventually(lambda: "Privacy & Security" in (camera.trouble or ""))
        system.devices[0] = webcam()  # allowed at last
        assert camera.next_frame(30)
    assert "Privacy & Security" in sources.permission_advice()
