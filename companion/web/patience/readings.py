"""What was read from the last few pictures, kept in memory for correcting. The pictures are not kept."""

from __future__ import annotations

import secrets
import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flask import current_app

from companion.web.patience import photo
from companion.web.uploads import READERS
from pyramid_core import InputError
from pyramid_core.cards import Card
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.move import Place

if TYPE_CHECKING:
    from vision import PatienceTable, Sighting

MOST_KEPT = 20


@dataclass
class Reading:
    table: PatienceTable
    frame: photo.Frame
    rules: Rules
    stock_size: int | None = None
    pass_number: int | None = None
    is_sample: bool = False
    takes_over: int | None = None
    """A saved game of these same cards, which could not be brought up to this picture."""
    game_id: int | None = None
    """The game that began here, once a move has been made."""
    confirmed: set[Place] = field(default_factory=set)
    """Places that the player has corrected since that game began."""

    @property
    def sightings(self) -> dict[Place, Sighting]:
        table = self.table
        places: dict[Place, Sighting | None] = {"waste": table.waste}
        places["stock"] = table.stock_top if self.rules.face_up_stock else None
        places.update(enumerate(table.pyramid))
        return {place: sighting for place, sighting in places.items() if sighting}

    @property
    def cards(self) -> dict[Place, Card | None]:
        return {place: sighting.card for place, sighting in self.sightings.items()}

    @property
    def doubts(self) -> dict[Place, list[Card]]:
        """Suits never matter (P1), so only a doubtful rank is worth a question."""
        return {
            place: list(dict.fromkeys(filter(None, [sighting.card, *sighting.alternatives])))
            for place, sighting in self.sightings.items()
            if not sighting.rank_sure and place not in self.confirmed
        }

    def position(self) -> Position:
        cards = self.cards
        if unread := list(cards.values()).count(None):
            raise InputError(f"{unread} of the cards could not be read. Tap each ? and say what it is.")
        return Position.from_table(
            [cards.get(place) for place in range(len(self.table.pyramid))],
            waste=cards.get("waste"),
            stock_top=cards.get("stock"),
            rules=self.rules,
            stock_size=self.stock_size,
            pass_number=self.pass_number,
        )


def read_picture(picture: bytes, rules: Rules) -> tuple[Reading, str]:
    """What a picture shows, and its preview."""
    import vision  # only now, so that the rest of the app works where OpenCV cannot load
    from vision.pictures import load_picture

    with READERS:
        pixels = load_picture(picture)
        table = vision.read_patience(pixels, rules)
        frame = photo.frame_of(table)
        return Reading(table, frame, rules), photo.preview(pixels, frame)


class Readings:
    def __init__(self) -> None:
        self._by_token: dict[str, Reading] = {}
        self._lock = threading.Lock()

    def keep(self, reading: Reading) -> str:
        token = secrets.token_hex(6)
        with self._lock:
            self._by_token[token] = reading
            if len(self._by_token) > MOST_KEPT:
                del self._by_token[next(iter(self._by_token))]
        return token

    def get(self, token: str) -> Reading | None:
        return self._by_token.get(token)

    def of_game(self, game_id: int) -> Reading | None:
        with self._lock:
            newest_first = reversed(self._by_token.values())
            return next((reading for reading in newest_first if reading.game_id == game_id), None)


def current_readings() -> Readings:
    readings: Readings = current_app.extensions.setdefault("readings", Readings())
    return readings
