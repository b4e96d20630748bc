"""Pyramid Patience: the rules, a solver and hints."""

from pyramid_core.patience.audit import DealError
from pyramid_core.patience.deals import read_deals
from pyramid_core.patience.game import Game
from pyramid_core.patience.move import AmbiguousMoveError, IllegalMoveError, InvalidMoveError, Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import PRESETS, Rules

__all__ = [
    "PRESETS",
    "AmbiguousMoveError",
    "DealError",
    "Game",
    "IllegalMoveError",
    "InvalidMoveError",
    "Move",
    "Position",
    "Rules",
    "read_deals",
]
