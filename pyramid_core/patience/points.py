"""Points, as Microsoft Solitaire Collection counts them (P15)."""

from pyramid_core.cards import KING
from pyramid_core.errors import InputError
from pyramid_core.patience import audit
from pyramid_core.patience.layout import split_rows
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
