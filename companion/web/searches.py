"""The solver as a request may use it: two searches at a time, none without limits, and none for nobody."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from companion.background import background_threads
from companion.web.slow_work import SOLVERS, client_gone, stop_if_client_gone
from pyramid_core import patience
from pyramid_core.patience import Position, Solution
from pyramid_core.patience.solver.job import Objective, RankLike

Answer = TypeVar("Answer")

SOLVE_SECONDS = 10
SOLVE_BYTES = 500_000_000

_threads = background_threads(SOLVERS.at_once, "search")


def solve(
    position: Position, objective: Objective, *, target: int | None = None, rank: RankLike | None = None
) -> Solution:
    search = partial(
        patience.solve,
        objective=objective,
        target=target,
        rank=rank,
        time_limit=SOLVE_SECONDS,
        memory_limit=SOLVE_BYTES,
        cancel=client_gone(),
    )
    return run(search, position)


def run(search: Callable[[Position], Answer], position: Position) -> Answer:
    """For a search that keeps to limits of its own."""
    with SOLVERS:
        answer = _threads.submit(search, position).result()
    stop_if_client_gone()
    return answer
