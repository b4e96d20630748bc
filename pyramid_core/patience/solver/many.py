"""Solving many positions at once."""

from collections.abc import Generator, Iterable
from concurrent.futures import Executor
from functools import partial

from pyramid_core.patience.game import Game
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver.job import Objective, SolverError, checked_job
from pyramid_core.patience.solver.parallel import in_order, worker_count
from pyramid_core.patience.solver.solution import Solution, solvable, solve_batch


def solve_many(
    games: Iterable[Game | Position | str],
    objective: Objective = "win",
    *,
    rules: RulesLike | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Generator[Solution, None, None]:
    """Like `solve` for each game, on every core. The solutions stream out in the order of `games`.

    `rules` is as for `Game`, and the limits are for each game. With an `executor`, such as a process pool or
    a Dask client's, `workers` says how many to keep busy.
    """
    if isinstance(games, str | bytes) or not isinstance(games, Iterable):
        raise SolverError("solve_many takes a list of games or deals. For one game, use solve")
    chosen = None if rules is None else Rules.parse(rules)
    work = partial(solve_batch, checked_job(objective, time_limit, memory_limit))
    return in_order(work, (_position(game, chosen) for game in games), worker_count(workers), executor)


def _position(game: Game | Position | str, rules: Rules | None) -> Position:
    if isinstance(game, Exception):  # as `read_deals` gives for a mistyped deal
        raise game
    if not isinstance(game, Game):
        game = Game(game, rules)
    elif rules:
        game = Game(game.position, rules)
    return solvable(game.position)
