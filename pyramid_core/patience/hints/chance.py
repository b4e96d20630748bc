"""Turns the share of playouts won into the chance of winning by following the hints.

The playouts are honest games by a player who cannot see the stock, but the hints play better than that.
Their edge is a factor on the odds, which shrinks with the stock. `python -m tests.benchmarks.hints` fits it.
"""

from math import exp

from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import PRESETS

EDGES = {
    PRESETS["standard"]: 0.5,
    PRESETS["relaxed-pairing"]: 0.5,
    PRESETS["relaxed"]: 2.0,
    PRESETS["microsoft"]: 1.3,
}
"""The logarithm of that factor with the whole stock unseen, for each of the rules where it was measured."""


def calibrated(view: Position, share_won: float, games: int) -> float:
    """The rules must be among EDGES."""
    # Half a game either way: no run of luck in a sample makes a result certain.
    odds = (share_won * games + 0.5) / ((1 - share_won) * games + 0.5)
    odds *= exp(EDGES[view.rules] * unseen_share(view))
    return odds / (1 + odds)


def unseen_share(view: Position) -> float:
    """How much of the stock has still to be seen."""
    return view.stock.count(None) / max(view.rules.stock_size, 1)
