"""What there is to offer a player whose game is lost: another pass, or a score to measure theirs against."""

from dataclasses import replace
from functools import lru_cache

from pyramid_core.errors import InputError
from pyramid_core.patience.analysis.hindsight import in_hindsight
from pyramid_core.patience.game import Game
from pyramid_core.patience.hints.advice import Hint, hint
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver.job import Job
from pyramid_core.patience.solver.solution import solvable, solve_batch

_WHILE_A_PAGE_LOADS = Job("score", nodes=1_000_000, memory=200_000_000)


@lru_cache(maxsize=16)
def with_another_pass(position: Position) -> Hint | None:
    """The hint if the rules allowed one more pass; None if the game would be lost even so."""
    rules = position.rules
    if not (rules.passes and rules.stock_size) or rules.for_score or position.is_won:
        return None
    try:
        advice = hint(replace(position, rules=replace(rules, passes=rules.passes + 1)))
    except InputError:  # A card in play is not known, or fair play could not have left the cards so.
        return None
    return None if advice.lost or advice.over or advice.move is None else advice


def best_possible_score(game: Game) -> int | None:
    """From the deal, with every card known. None if some never came to light, or the search is too long."""
    positions = in_hindsight(game) if game.start.deck else None
    return _best_score(positions[0]) if positions else None


@lru_cache(maxsize=16)
def _best_score(deal: Position) -> int | None:
    (best,) = solve_batch(_WHILE_A_PAGE_LOADS, [solvable(deal)])
    return None if best.winnable is None else best.score
