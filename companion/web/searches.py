"""The solver as a request may use it: two searches at a time, and none without limits."""

import threading

from pyramid_core import patience
from pyramid_core.patience import Position, Solution
from pyramid_core.patience.solver.job import Objective, RankLike

SOLVE_SECONDS = 10
SOLVE_BYTES = 500_000_000
SOLVERS = threading.BoundedSemaphore(2)


def solve(
    position: Position, objective: Objective, *, target: int | None = None, rank: RankLike | None = None
) -> Solution:
    with SOLVERS:
        return patience.solve(
            position, objective, target=target, rank=rank, time_limit=SOLVE_SECONDS, memory_limit=SOLVE_BYTES
        )
