"""Reads playing cards, pyramids and showdowns from pictures."""

from vision import opencv  # noqa: F401  (first, to explain an OpenCV that cannot load)
