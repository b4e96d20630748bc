"""Imported first by `vision`, so that an OpenCV that cannot load is explained once, in plain words."""

import os

from pyramid_core.errors import InputError


class OpenCVMissingError(InputError, ImportError):
    """Pictures and cameras cannot be used on this machine until something is installed."""


# The reader's pictures are small: OpenCV's threads burn more time waiting for each other than they save.
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

try:
    import cv2  # noqa: F401
except ImportError as error:
    raise OpenCVMissingError(
        f"Pictures and cameras need OpenCV, which could not be loaded ({error}). "
        "Run: pip install --force-reinstall opencv-python-headless."
    ) from error
