"""Reads a picture as whatever it turns out to show, and puts any reading into plain data."""

from contextlib import suppress
from typing import Any, TypeAlias

from pyramid_core.patience import PRESETS, Rules
from vision.detect import loose
from vision.detect.corners import Scan
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError
from vision.patience import photo
from vision.patience.table import PatienceTable
from vision.poker import showdown
from vision.poker.showdown import Showdown

Reading: TypeAlias = PatienceTable | Showdown | list[Sighting]


def read_as(kind: str | None, seen: Scan, rules: Rules) -> Reading:
    """`kind` is "patience", "showdown" or "cards". None takes the layout that accounts for the cards."""
    if kind == "patience":
        return photo.read_scan(seen, rules)
    if kind == "showdown":
        return showdown.read_scan(seen)
    cards = loose.read_scan(seen)
    if kind == "cards":
        return cards
    layouts = [("patience", rules), ("showdown", rules)]
    if len(cards) > rules.places:
        layouts.append(("patience", PRESETS["double"]))
    for layout, under in layouts:
        with suppress(LayoutError):
            reading = read_as(layout, seen, under)
            if sum(seen.card is not None for seen in sightings_in(reading)) >= max(0.6 * len(cards), 3):
                return reading
    return cards


def sightings_in(reading: Reading) -> list[Sighting]:
    if isinstance(reading, PatienceTable):
        return list(filter(None, [*reading.pyramid, reading.stock_top, reading.waste]))
    if isinstance(reading, Showdown):
        return [seen for pyramid in reading for seen in pyramid if seen]
    return reading


def advice_in(reading: Reading) -> tuple[str, ...]:
    return reading.advice if isinstance(reading, PatienceTable | Showdown) else ()


def to_json(reading: Reading) -> dict[str, Any]:
    """What `read --json` prints."""
    if isinstance(reading, PatienceTable):
        return {
            "kind": "patience",
            "rules": str(reading.rules),
            "pyramid": list(map(_plain, reading.pyramid)),
            "waste": _plain(reading.waste),
            "stock_top": _plain(reading.stock_top),
            "advice": list(reading.advice),
        }
    if isinstance(reading, Showdown):
        pyramids = [list(map(_plain, pyramid)) for pyramid in reading]
        return {"kind": "showdown", "pyramids": pyramids, "advice": list(reading.advice)}
    return {"kind": "cards", "cards": list(map(_plain, reading)), "advice": []}


def _plain(seen: Sighting | None) -> dict[str, Any] | None:
    if seen is None:
        return None
    return {
        "card": seen.card and str(seen.card),
        "sure": seen.sure,
        "rank_sure": seen.rank_sure,
        "alternatives": list(map(str, seen.alternatives)),
        "outline": list(map(list, seen.outline)),
    }
