"""How hard a deal is: how often the hints' own policy wins it, playing unaided and with a little chance."""

from typing import Literal, TypeAlias, get_args

from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.hints._hints import MoveEvaluator
from pyramid_core.patience.hints.policies import last_pass_policy, weights_of
from pyramid_core.patience.hints.worlds import true_world
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import RulesLike
from pyramid_core.patience.solver.job import Job
from pyramid_core.patience.solver.numbered import LAST_DEAL, numbered_deal, winnable_deal
from pyramid_core.patience.solver.solution import solvable, solve_batch

Difficulty: TypeAlias = Literal["easy", "middling", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)

GAMES = 200
NOISE = 8.0
"""Up to this much is added to each rating, so that close decisions go either way."""
EASY_SHARE, HARD_SHARE = 0.5, 0.05
"""An easy deal is won at least this often, and a hard one less often than that."""
NODES = 3_000_000
MOST_DEALS_GRADED = 2000


def difficulty(game: Game | Position) -> Difficulty | None:
    """Of a game whose cards are all known; None unless it is proved winnable."""
    position = solvable(position_of(game))
    if not solve_batch(Job(nodes=NODES), [position])[0].winnable:
        return None
    return _graded(position)


def graded_deal(difficulty: Difficulty, rules: RulesLike = "standard", start: int = 1) -> int:
    """The number of a deal that is proved winnable and is so hard: the first from `start` on."""
    if difficulty not in DIFFICULTIES:
        raise InputError(f"a deal is easy, middling or hard, not {quoted(difficulty)}")
    number = start
    for _ in range(MOST_DEALS_GRADED):
        number = winnable_deal(rules, number)
        if _graded(numbered_deal(number, rules)) == difficulty:
            return number
        if number == LAST_DEAL:
            break
        number += 1
    raise InputError(f"no {difficulty} deal was found from {start} to {number} under the rules {rules}")


def share_won(position: Position) -> float:
    """The policy sees only what a player would, and the cards come up as they were dealt."""
    weights = weights_of(last_pass_policy(position.rules))  # the early passes' count on the solver's help
    return MoveEvaluator([true_world(position)], (), weights, False, 0).policy_wins(GAMES, NOISE) / GAMES


def _graded(position: Position) -> Difficulty:
    share = share_won(position)
    return "easy" if share >= EASY_SHARE else "middling" if share >= HARD_SHARE else "hard"
