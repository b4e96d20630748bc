"""Points and challenges, as Microsoft Solitaire Collection counts them (P15)."""

from dataclasses import dataclass, replace
from typing import Literal

from pyramid_core.cards import KING
from pyramid_core.errors import InputError
from pyramid_core.patience import audit
from pyramid_core.patience.layout import split_rows
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules
from pyramid_core.patience.state import State

REMOVAL_POINTS = 5
ROW_POINTS = (500, 250, 150, 100, 75, 50, 25)
"""For emptying each row, apex first."""


def row_points(rules: Rules) -> tuple[int, ...]:
    if rules.rows != len(ROW_POINTS):
        raise InputError(f"points are counted on a pyramid of seven rows, not {rules.rows} (P15)")
    return ROW_POINTS


def points(state: State) -> int:
    """The points earned since the deal. Whatever is not in play has been removed."""
    rows = zip(row_points(state.rules), split_rows(state.pyramid), strict=True)
    if not state.is_known:
        raise InputError("points can be counted only when every card is known")
    gone = audit.missing(state.rules, state.cards_in_play())
    kings = sum(card.rank == KING for card in gone)
    removals = kings + (len(gone) - kings) // 2
    return REMOVAL_POINTS * removals + sum(bonus for bonus, row in rows if not any(row))


def cards_removed(state: State, rank: int) -> int:
    """How many cards of a rank have gone since the deal, where every card is known."""
    return 4 * state.rules.packs - sum(card.rank == rank for card in state.cards_in_play() if card)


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
