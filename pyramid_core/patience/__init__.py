"""Pyramid Patience: the rules, a solver and hints."""

from pyramid_core.patience.audit import DealError
from pyramid_core.patience.follow.catching_up import catch_up
from pyramid_core.patience.game import Game
from pyramid_core.patience.hints.advice import Hint, Option, hint
from pyramid_core.patience.hints.reviews import Review, review
from pyramid_core.patience.move import AmbiguousMoveError, IllegalMoveError, InvalidMoveError, Move
from pyramid_core.patience.piles import UNKNOWN, Pile
from pyramid_core.patience.position import Notation, Position, use_notation
from pyramid_core.patience.rules import PRESETS, Rules
from pyramid_core.patience.solver.many import solve_many
from pyramid_core.patience.solver.numbered import numbered_deal, winnable_deal
from pyramid_core.patience.solver.solution import Solution, solve
from pyramid_core.patience.solver.surveys import Survey, survey
from pyramid_core.patience.text import deals, notation, svg
from pyramid_core.patience.text.deals import read_deals

use_notation(Notation(deals.read_deal, notation.write, notation.write_line, svg.svg))

__all__ = [
    "PRESETS",
    "UNKNOWN",
    "AmbiguousMoveError",
    "DealError",
    "Game",
    "Hint",
    "IllegalMoveError",
    "InvalidMoveError",
    "Move",
    "Option",
    "Pile",
    "Position",
    "Review",
    "Rules",
    "Solution",
    "Survey",
    "catch_up",
    "hint",
    "numbered_deal",
    "read_deals",
    "review",
    "solve",
    "solve_many",
    "survey",
    "winnable_deal",
]
