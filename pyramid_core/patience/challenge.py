"""A challenge's progress from one deal to the next (P15)."""

from dataclasses import dataclass, replace
from typing import Literal

from pyramid_core.patience.points import cards_removed, points
from pyramid_core.patience.position import Position


@dataclass(frozen=True, kw_only=True)
class Challenge:
    of: Literal["boards", "points", "cards"]
    rank: int | None = None
    """Whose cards count, from 1 (ace) to 13."""
    target: int
    earned: int = 0
    """On the boards before this one."""
    deals: int | None = None
    """How many more boards may be left uncleared, this one included; None if nobody is counting."""

    @property
    def needed(self) -> int:
        return max(self.target - self.earned, 0)

    @property
    def is_met(self) -> bool:
        return not self.needed

    @property
    def is_failed(self) -> bool:
        return not self.is_met and self.deals == 0

    def after(self, end: Position) -> "Challenge":
        """The challenge once a board has been played to this position. A board that is cleared is free."""
        if self.of == "boards":
            gained = int(end.is_won)
        else:
            gained = cards_removed(end, self.rank) if self.rank else points(end)
        deals = self.deals if end.is_won or not self.deals else self.deals - 1
        return replace(self, earned=self.earned + gained, deals=deals)
