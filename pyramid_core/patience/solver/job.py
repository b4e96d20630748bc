"""What a search is asked for, how much it may spend, and how a stream of them is shared among cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple, TypeAlias, TypeVar, get_args

from pyramid_core.cards import KING, Card, CardError, parse_card
from pyramid_core.errors import InputError, quoted

Objective: TypeAlias = Literal["win", "shortest", "score", "points", "cards"]
OBJECTIVES: tuple[Objective, ...] = get_args(Objective)
CHALLENGES = ("points", "cards")
Limit: TypeAlias = Literal["time", "memory", "nodes", "cancelled"]
RankLike: TypeAlias = int | str | Card
Cancelled: TypeAlias = Callable[[], bool] | None
"""Asked twenty times a second whether to stop."""

DEFAULT_MEMORY = 2_000_000_000  # bytes for one search, as on the command line
ASSUMED_MACHINE = 8_000_000_000  # bytes, where the system does not say
HIGHEST_TARGET = 1_000_000


class SolverError(InputError):
    """A question that the solver cannot be asked."""


class Job(NamedTuple):
    """A limit of zero is no limit."""

    objective: Objective = "win"
    seconds: float = 0
    memory: int = 0
    nodes: int = 0
    target: int | None = None
    rank: int = 0
    """Whose cards count, under the objective "cards"."""
    plain: bool = False
    """Uses the build that any processor can run, so that tests can hold the faster one to it."""


def checked_job(
    objective: Objective,
    time_limit: float | None,
    memory_limit: float | None,
    *,
    workers: int = 1,
    target: int | None = None,
    rank: RankLike | None = None,
) -> Job:
    """Without a memory limit, the searches of all the `workers` together keep to half of the machine."""
    if objective not in OBJECTIVES:
        names = "'win', 'shortest', 'score', 'points' or 'cards'"
        raise SolverError(f"the objective is {names}, not {quoted(objective)}")
    seconds = _limit(time_limit, "time limit is a number of seconds")
    memory = _limit(memory_limit, "memory limit is a number of bytes")
    memory = memory or min(DEFAULT_MEMORY, _machine_memory() // (2 * workers))
    if target is not None:
        if objective not in CHALLENGES:
            raise SolverError(f"a target goes with the objective 'points' or 'cards', not {objective!r}")
        target = whole_number(target, "the target", 0, HIGHEST_TARGET)
    if rank is not None and objective != "cards":
        raise SolverError(f"a rank goes with the objective 'cards', not {objective!r}")
    return Job(objective, seconds, int(max(memory, 1)), 0, target, _rank(rank) if objective == "cards" else 0)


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


def _rank(rank: RankLike | None) -> int:
    if rank is None:
        raise SolverError("the objective 'cards' needs the rank whose cards count, such as A or 10")
    if not isinstance(rank, str | Card):
        return whole_number(rank, "a rank", 1, KING)
    try:
        card = parse_card(rank)
    except CardError:
        raise SolverError(f"{quoted(rank)} is not a rank: give one of A, 2 to 10, J, Q and K") from None
    if card.suit:
        raise SolverError(f"a challenge counts every card of a rank: give {Card(card.rank)}, not {card}")
    return card.rank


@cache
def _machine_memory() -> int:
    with suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf
        if (size := os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")) > 0:
            return size
    return ASSUMED_MACHINE


Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 10_000
LARGEST_BATCH = 256
BATCHES_PER_WORKER = 16  # in flight, so that one hard deal leaves nobody idle


def worker_count(workers: int | None) -> int:
    if workers is not None:
        return whole_number(workers, "the number of workers", 1, MOST_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[list[Item], Cancelled], list[Result]],
    items: Iterable[Item],
    workers: int,
    executor: Executor | None,
) -> Generator[Result, None, None]:
    """If `items` raises, the results before that point still come first. Closing this stops the work."""
    stop = threading.Event()
    # An event cannot be sent to another process, so a caller's executor finishes the batches it has begun.
    pool, cancelled = (executor, None) if executor else (ThreadPoolExecutor(workers, "solver"), stop.is_set)
    pending: deque[Future[list[Result]]] = deque()
    failure = None
    try:
        for batch in _batches(items, workers):
            if isinstance(batch, Exception):
                failure = batch
                break
            pending.append(pool.submit(work, batch, cancelled))
            while pending and (len(pending) >= BATCHES_PER_WORKER * workers or pending[0].done()):
                yield from _result(pending.popleft())
        while pending:
            yield from _result(pending.popleft())
    finally:
        stop.set()
        for future in pending:
            future.cancel()
        if pool is not executor:
            pool.shutdown(wait=False)
    if failure:
        raise failure


def _batches(items: Iterable[Item], workers: int) -> Iterator[list[Item] | Exception]:
    """They start small, so that the first results come at once and a few hard deals still use every core."""
    batch: list[Item] = []
    try:
        for taken, item in enumerate(items):
            batch.append(item)
            if len(batch) >= min(taken // (8 * workers), LARGEST_BATCH):
                yield batch
                batch = []
    except Exception as error:
        yield batch
        yield error
    else:
        yield batch


def _result(future: Future[list[Result]]) -> list[Result]:
    while not future.done():
        with suppress(TimeoutError):  # on Windows, Ctrl-C does not end a wait that has no limit
            future.exception(0.1)
    return future.result()
