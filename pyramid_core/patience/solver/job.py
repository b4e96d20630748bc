"""What a search is asked for, and how much it may spend."""

import sys
from typing import Literal, NamedTuple, TypeAlias, get_args

from pyramid_core.errors import InputError, quoted

Objective: TypeAlias = Literal["win", "shortest", "score"]
OBJECTIVES: tuple[Objective, ...] = get_args(Objective)


class SolverError(InputError):
    """A question that the solver cannot be asked."""


class Job(NamedTuple):
    """A limit of zero is no limit."""

    objective: Objective = "win"
    seconds: float = 0
    memory: int = 0
    nodes: int = 0


def checked_job(objective: Objective, time_limit: float | None, memory_limit: int | None) -> Job:
    if objective not in OBJECTIVES:
        raise SolverError(f"the objective is 'win', 'shortest' or 'score', not {quoted(objective)}")
    seconds = _limit(time_limit, "time limit is a number of seconds")
    memory = _limit(memory_limit, "memory limit is a number of bytes")
    return Job(objective, seconds, int(max(memory, 1)) if memory else 0)


def whole_number(value: int, what: str, least: int, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise SolverError(f"{what} is a whole number from {least:,} to {most:,}, not {quoted(value)}")
    return int(value)


def _limit(value: float | None, what: str) -> float:
    if value is None:
        return 0
    if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
        raise SolverError(f"the {what} above zero, not {quoted(value)}")
    return min(value, sys.maxsize)
