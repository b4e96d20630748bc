"""Reads playing cards, pyramids and showdowns from pictures."""

from vision import opencv  # noqa: F401  (first, to explain an OpenCV that cannot load)

# isort: split
from vision.cards import read_cards
from vision.layout import LayoutError
from vision.patience import read_patience
from vision.pictures import PictureError
from vision.showdown import Showdown, read_showdown
from vision.sighting import Sighting
from vision.table import PatienceTable

__all__ = [
    "LayoutError",
    "PatienceTable",
    "PictureError",
    "Showdown",
    "Sighting",
    "read_cards",
    "read_patience",
    "read_showdown",
]
