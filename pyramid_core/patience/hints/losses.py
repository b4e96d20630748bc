"""Proofs, from what the player has seen, that a game cannot be won."""

from pyramid_core.patience.hints._evaluator import can_be_cleared
from pyramid_core.patience.hints.worlds import most_generous
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver._batch import LARGEST_PILE
from pyramid_core.patience.solver.reasons import why_lost


def plain_loss(view: Position) -> str | None:
    """Why the game is lost, if that can be told without playing it out. Sound for an estimate too."""
    if reason := why_lost(view):
        return reason
    generous = most_generous(view)
    if len(generous.stock) <= LARGEST_PILE and not can_be_cleared(generous):
        return "the pyramid's cards block each other, even with a free pick of the stock and the waste"
    return None


def searched_loss(view: Position) -> str:
    """What to say when it took a search to show that every move loses."""
    if view.is_known:
        return "every way of playing on was searched, and none wins"
    return "no way of playing on wins, whatever order the stock is in"
