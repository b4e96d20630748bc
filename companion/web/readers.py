"""Pictures are read in other processes: taps do not wait for them, and a decoder's crash loses no game."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from importlib import import_module
from typing import ParamSpec, TypeVar

from pebble import ProcessExpired, ProcessPool
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from companion.background import give_way
from companion.web.slow_work import READERS, client_gone

P = ParamSpec("P")
T = TypeVar("T")
_PATIENCE_SECONDS = 1  # a new process takes about this long to start, so a shorter job is left to finish

_pool: ProcessPool | None = None
_starting = threading.Lock()


def read_apart(read: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """Calls a module's function there, in its turn. It is stopped if the client leaves."""
    import_module("vision")  # which says so here, if OpenCV cannot be loaded
    with READERS:
        answer = warm_up().schedule(read, arguments, options)
        while not wait([answer], _PATIENCE_SECONDS).done:
            if client_gone().is_set():
                answer.cancel()  # type: ignore[no-untyped-call]
                raise ClientDisconnected
        try:
            return answer.result()
        except (ProcessExpired, BrokenExecutor):
            raise ServiceUnavailable(
                "The card reader stopped on that file, perhaps for want of memory. Try a smaller one."
            ) from None


def warm_up() -> ProcessPool:
    """Starts the processes, unless they are running. A pool is broken for good if an idle one is killed."""
    global _pool
    with _starting:
        while _pool is None or not _pool.active:
            stop()
            spawning = multiprocessing.get_context("spawn")
            _pool = ProcessPool(READERS.at_once, initializer=_prepare, context=spawning)
        return _pool


def stop() -> None:
    global _pool
    pool, _pool = _pool, None
    if pool:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _prepare() -> None:
    give_way()
    import_module("vision")
