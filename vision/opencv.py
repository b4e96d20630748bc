"""Imported first by `vision`, so that an OpenCV that cannot load is explained once, in plain words."""

from pyramid_core.errors import InputError


class OpenCVMissingError(InputError, ImportError):
    """Pictures and cameras cannot be used on this machine until something is installed."""


try:
    import cv2  # noqa: F401
except ImportError as error:
    raise OpenCVMissingError(
        f"Pictures and cameras need OpenCV, which could not be loaded ({error}). "
        "On Debian or Ubuntu, run: sudo apt install libgl1 libglib2.0-0. "
        "On Fedora: sudo dnf install mesa-libGL. "
        "Elsewhere: pip install --force-reinstall opencv-python."
    ) from error
