"""Runs a stream of work in batches on many cores, and gives the results back in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from pyramid_core.patience.solver.job import Cancelled, whole_number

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
