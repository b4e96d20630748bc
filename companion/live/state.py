"""What a page shows of the live table."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from companion.live.outlook import Outlook
from companion.store.saved_game import SavedGame
from pyramid_core.patience import Rules
from pyramid_core.patience.move import Place

SourceKind: TypeAlias = Literal["browser", "window", "computer", "photo"]


class MovedOnError(Exception):
    """The player was answering about a moment of the game that has passed."""


@dataclass(frozen=True)
class Source:
    """Where the pictures come from: a browser's camera or shared window, the computer's camera, or photos."""

    kind: SourceKind
    trouble: str | None = None
    token: str = field(default_factory=secrets.token_hex)

    @property
    def is_in_a_browser(self) -> bool:
        return self.kind in ("browser", "window")

    @property
    def is_working_camera(self) -> bool:
        return self.kind != "photo" and self.trouble is None


@dataclass(frozen=True, kw_only=True)
class State:
    """All that a page shows, but for the picture."""

    rules: Rules
    preset: str
    revision: int
    """Changes with the game. An answer carries the one that its page showed."""
    source: Source | None
    outlook: Outlook | None
    game_id: int | None
    size: tuple[int, int] | None
    outlines: Mapping[Place, object]
    """Each place's four corners in the picture."""
    advice: tuple[str, ...]
    saving_trouble: str | None
    series_question: str | None
    left_behind: SavedGame | None
