"""Pyramid Patience: the rules, a solver and hints."""

from pyramid_core.patience.analysis.coaching import Moment, coach
from pyramid_core.patience.analysis.comparison import Comparison, compare
from pyramid_core.patience.analysis.difficulty import DIFFICULTIES, difficulty, graded_deal
from pyramid_core.patience.analysis.reviews import Review, review
from pyramid_core.patience.analysis.swaps import winning_swaps
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.batch.games import GameBatch
from pyramid_core.patience.follow.gaps import catch_up
from pyramid_core.patience.game import Game
from pyramid_core.patience.hints.advice import Hint, Judgement, hint, why_not
from pyramid_core.patience.hints.book import book_play
from pyramid_core.patience.hints.grades import RankedMove
from pyramid_core.patience.move import AmbiguousMoveError, IllegalMoveError, InvalidMoveError, Move
from pyramid_core.patience.piles import UNKNOWN, Pile
from pyramid_core.patience.position import Position, read_deals
from pyramid_core.patience.rules import PRESETS, Rules
from pyramid_core.patience.solver.arrays import Solutions, solve_array
from pyramid_core.patience.solver.challenges import ChallengeSolution
from pyramid_core.patience.solver.numbered import numbered_deal, numbered_decks, winnable_deal
from pyramid_core.patience.solver.solution import Solution
from pyramid_core.patience.solver.solving import solve, solve_many, winning_moves
from pyramid_core.patience.solver.surveys import Survey, survey

__all__ = [
    "DIFFICULTIES",
    "PRESETS",
    "UNKNOWN",
    "AmbiguousMoveError",
    "ChallengeSolution",
    "Comparison",
    "DealError",
    "Game",
    "GameBatch",
    "Hint",
    "IllegalMoveError",
    "InvalidMoveError",
    "Judgement",
    "Moment",
    "Move",
    "Pile",
    "Position",
    "RankedMove",
    "Review",
    "Rules",
    "Solution",
    "Solutions",
    "Survey",
    "book_play",
    "catch_up",
    "coach",
    "compare",
    "difficulty",
    "graded_deal",
    "hint",
    "numbered_deal",
    "numbered_decks",
    "read_deals",
    "review",
    "solve",
    "solve_array",
    "solve_many",
    "survey",
    "why_not",
    "winnable_deal",
    "winning_moves",
    "winning_swaps",
]
