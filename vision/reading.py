"""Reads a picture as whatever it turns out to show, and puts any reading into plain data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

from pyramid_core.patience import Rules
from pyramid_core.phrases import listed
from vision.detect import loose
from vision.detect.corners import Scan
from vision.detect.sighting import Sighting
from vision.layout.advice import duplicates_advice, general_advice
from vision.layout.places import LayoutError
from vision.layout.tabletop import Tabletop
from vision.patience import photo
from vision.patience.table import PatienceTable
from vision.poker import showdown
from vision.poker.showdown import Showdown

# What a layout needs before it is assumed without being asked for.
_FEWEST_CARDS = 3  # whose ranks are sure, and at least this share of its face-up cards:
_MOSTLY_SURE = 0.5
_FEWEST_WITHOUT_A_STOCK = 6


class LooseCards(list[Sighting]):
    advice: tuple[str, ...] = ()


Reading: TypeAlias = PatienceTable | Showdown | list[Sighting]


def read_as(kind: str | None, seen: Scan, rules: Rules) -> Reading:
    """`kind` is "patience", "showdown" or "cards". None takes the layout that accounts for the cards."""
    if kind == "patience":
        return photo.read_table(Tabletop.of(seen), rules)
    if kind == "showdown":
        return showdown.read_table(Tabletop.of(seen))
    cards = LooseCards(loose.read_scan(seen))
    cards.advice = (*general_advice(seen), *duplicates_advice(cards))
    if kind is None:
        for reading in _layouts(Tabletop.of(seen), rules):
            if convincing := _if_convincing(reading, cards):
                return convincing
    return cards


def _layouts(top: Tabletop, rules: Rules) -> Iterator[PatienceTable | Showdown]:
    try:
        yield photo.read_table(top, rules)
    except LayoutError as error:
        for other in error.rules_that_fit[:1]:
            with suppress(LayoutError):
                yield photo.read_table(top, other)
    with suppress(LayoutError):
        yield showdown.read_table(top)


def _if_convincing(reading: PatienceTable | Showdown, cards: list[Sighting]) -> Reading | None:
    """No clear card is dropped in silence: a showdown must hold them all, and a patience names the rest."""
    placed = sightings_in(reading)
    sure = sum(seen.rank_sure for seen in placed)
    named = {seen.card for seen in placed}
    dropped = [seen.card.pretty for seen in cards if seen.card and seen.sure and seen.card not in named]
    if sure < max(_FEWEST_CARDS, _MOSTLY_SURE * len(placed)):
        return None
    if isinstance(reading, Showdown):
        is_whole = len(reading) > 1 or all(seen.card for seen in placed)
        return reading if is_whole and not dropped else None
    if not ("stock" in reading.pile_outlines or sum(map(bool, reading.pyramid)) >= _FEWEST_WITHOUT_A_STOCK):
        return None
    note = [f"Also face up, and not in play: {listed(dropped)}."] if dropped else []
    return replace(reading, advice=(*reading.advice, *note))


def sightings_in(reading: Reading) -> list[Sighting]:
    """The face-up cards."""
    if isinstance(reading, PatienceTable):
        pyramid = [
            seen for place, seen in enumerate(reading.pyramid) if seen and place not in reading.face_down
        ]
        return [*pyramid, *(seen for pile in reading.piles.values() for seen in pile)]
    if isinstance(reading, Showdown):
        return [seen for pyramid in reading for seen in pyramid if seen]
    return reading


def advice_in(reading: Reading) -> tuple[str, ...]:
    return reading.advice if isinstance(reading, PatienceTable | Showdown | LooseCards) else ()


def to_json(reading: Reading) -> dict[str, Any]:
    """What `read --json` prints."""
    if isinstance(reading, PatienceTable):
        return {
            "kind": "patience",
            "rules": str(reading.rules),
            "pyramid": list(map(_plain, reading.pyramid)),
            "waste": _plain(reading.waste),
            "stock_top": _plain(reading.stock_top),
            "piles": {name: list(map(_plain, cards)) for name, cards in reading.piles.items()},
            "face_down": sorted(reading.face_down),
            "advice": list(reading.advice),
            "rules_that_fit": list(map(str, reading.rules_that_fit)),
        }
    if isinstance(reading, Showdown):
        pyramids = [list(map(_plain, pyramid)) for pyramid in reading]
        return {"kind": "showdown", "pyramids": pyramids, "advice": list(reading.advice)}
    return {"kind": "cards", "cards": list(map(_plain, reading)), "advice": list(advice_in(reading))}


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
