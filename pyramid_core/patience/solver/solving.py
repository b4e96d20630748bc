"""Solving one position, every move from one, or many at once."""

import threading
from collections.abc import Generator, Iterable
from concurrent.futures import Executor
from functools import partial
from typing import Literal, TypeAlias, overload

from pyramid_core.errors import require
from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver.challenges import ChallengeSolution, meet_challenge
from pyramid_core.patience.solver.job import (
    CHALLENGES,
    Cancelled,
    Job,
    Objective,
    RankLike,
    SolverError,
    checked_job,
    in_order,
    worker_count,
)
from pyramid_core.patience.solver.solution import Solution, solvable, solve_batch

GameLike: TypeAlias = Game | Position | str


@overload
def solve(
    game: GameLike,
    objective: Literal["points", "cards"],
    *,
    rules: RulesLike | None = None,
    target: int | None = None,
    rank: RankLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    cancel: threading.Event | None = None,
) -> ChallengeSolution: ...
@overload
def solve(
    game: GameLike,
    objective: Objective = "win",
    *,
    rules: RulesLike | None = None,
    target: int | None = None,
    rank: RankLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    cancel: threading.Event | None = None,
) -> Solution: ...
def solve(
    game: GameLike,
    objective: Objective = "win",
    *,
    rules: RulesLike | None = None,
    target: int | None = None,
    rank: RankLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    cancel: threading.Event | None = None,
) -> Solution:
    """Proves whether a game whose cards are all known can be won from its present position.

    The objective is any "win", the "shortest" win or the best "score"; or a challenge (P15): "points", or
    "cards" of one `rank`, up to a `target` if there is one. `rules` is as for `Game`.

    The answer is undecided if a limit runs out, or another thread sets `cancel`. The limits are in seconds
    and bytes. By default there is none on time, and 2 GB or half of the machine on memory.
    """
    job = checked_job(objective, time_limit, memory_limit, target=target, rank=rank)
    return _solve_each(job, [known_position(game, rules)], asking(cancel))[0]


def winning_moves(
    game: GameLike,
    *,
    rules: RulesLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    cancel: threading.Event | None = None,
) -> dict[Move, bool | None]:
    """For each legal move, whether the game can still be won after it; None if a limit ran out.

    The arguments are those of `solve`, and the limits are for each move.
    """
    return judge_moves(
        checked_job("win", time_limit, memory_limit), known_position(game, rules), asking(cancel)
    )


def judge_moves(job: Job, position: Position, cancelled: Cancelled = None) -> dict[Move, bool | None]:
    """`winning_moves`, for a position that is `solvable`. Each winning line settles several moves."""
    moves = position.legal_moves()
    (whole,) = solve_batch(job, [position], cancelled)
    if whole.winnable is False:
        return dict.fromkeys(moves, False)
    verdicts: dict[Move, bool | None] = dict.fromkeys(_could_come_first(position, whole.moves), True)
    for move in moves:
        if move not in verdicts:
            (after,) = solve_batch(job, [position.apply(move)], cancelled)
            verdicts[move] = after.winnable
            if after:
                verdicts |= dict.fromkeys(_could_come_first(position, (move, *after.moves)), True)
    return {move: verdicts[move] for move in moves}


def _could_come_first(position: Position, line: tuple[Move, ...]) -> list[Move]:
    """A removal within the pyramid can be brought forward, if it is legal: it disturbs no draw."""
    if not line or position.rules.must_play or "under" in line[0].places:
        return list(line[:1])
    return [line[0], *(move for move in line if move.is_within_pyramid)]


def solve_many(
    games: Iterable[GameLike],
    objective: Objective = "win",
    *,
    rules: RulesLike | None = None,
    target: int | None = None,
    rank: RankLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Generator[Solution, None, None]:
    """Like `solve` for each game, on every core. The solutions stream out in the order of `games`.

    The limits are for each game. With an `executor`, such as a process pool or a Dask client's, `workers`
    says how many to keep busy.
    """
    if isinstance(games, str | bytes) or not isinstance(games, Iterable):
        raise SolverError("solve_many takes a list of games or deals. For one game, use solve")
    chosen, workers = None if rules is None else Rules.parse(rules), worker_count(workers)
    job = checked_job(objective, time_limit, memory_limit, workers=workers, target=target, rank=rank)
    return in_order(
        partial(_solve_each, job), (_one_of_many(game, chosen) for game in games), workers, executor
    )


def asking(cancel: threading.Event | None) -> Cancelled:
    if cancel is None:
        return None
    require(cancel, threading.Event, "cancel")
    return cancel.is_set


def _solve_each(job: Job, positions: list[Position], cancelled: Cancelled) -> list[Solution]:
    if job.objective in CHALLENGES:
        return [meet_challenge(job, position, cancelled) for position in positions]
    return solve_batch(job, positions, cancelled)


def known_position(game: GameLike, rules: RulesLike | None) -> Position:
    if isinstance(game, str):
        return solvable(Game(game, rules).position)
    return solvable(position_of(game) if rules is None else Game(position_of(game), rules).position)


def _one_of_many(game: GameLike, rules: Rules | None) -> Position:
    if isinstance(game, Exception):  # as `read_deals` gives for a mistyped deal
        raise game
    return known_position(game, rules) if isinstance(game, Game) else solvable(Game(game, rules).position)
