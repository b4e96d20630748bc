"""Reads playing cards, pyramids and showdowns from pictures."""

from vision import opencv, telemetry  # noqa: F401  (first: each prepares for a library's loading)

# isort: split
from vision.detect.loose import read_cards
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError
from vision.patience.following import TableEvent, follow
from vision.patience.photo import read_patience
from vision.patience.table import PatienceTable
from vision.pictures import PictureError
from vision.poker.showdown import Showdown, read_showdown
from vision.video.sources import SourceError

__all__ = [
    "LayoutError",
    "PatienceTable",
    "PictureError",
    "Showdown",
    "Sighting",
    "SourceError",
    "TableEvent",
    "follow",
    "read_cards",
    "read_patience",
    "read_showdown",
]
