"""Pictures are read in other processes: taps do not wait for them, and a decoder's crash loses no game."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from functools import partial
from importlib import import_module
from typing import ParamSpec, TypeVar

from pebble import ProcessExpired, ProcessPool
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from companion.background import give_way
from companion.web.slow_work import READERS, client_gone

P = ParamSpec("P")
T = TypeVar("T")
_PATIENCE_SECONDS = 1  # a new process takes about this long to start, so a shorter job is left to finish


class _Workers:
    """Started when first needed. A pool is replaced if an idle process is killed, which breaks it."""

    def __init__(self, count: int, prepare: Callable[[], object]) -> None:
        self._count, self._prepare = count, prepare
        self._pool: ProcessPool | None = None
        self._starting = threading.Lock()

    def started(self) -> ProcessPool:
        with self._starting:
            while self._pool is None or not self._pool.active:
                self.stop()
                spawning = multiprocessing.get_context("spawn")
                self._pool = ProcessPool(self._count, initializer=self._prepare, context=spawning)
            return self._pool

    def call(self, job: Callable[[], T]) -> T:
        """It is stopped if the client leaves."""
        import_module("vision")  # which says so here, if OpenCV cannot be loaded
        answer = self.started().schedule(job)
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

    def stop(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()


def _prepare_a_reader() -> None:
    give_way()
    import_module("vision")


_readers = _Workers(READERS.at_once, _prepare_a_reader)
_decoder = _Workers(1, partial(import_module, "vision"))


def read_apart(read: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """Calls a module's function there, in its turn."""
    with READERS:
        return _readers.call(partial(read, *arguments, **options))


def decode_frame(decode: Callable[[bytes], T], frame: bytes) -> T:
    """A camera's frames have a process of their own, since a frame that waited would leave a gap."""
    return _decoder.call(partial(decode, frame))


def warm_up() -> ProcessPool:
    """So that the first picture need not wait for a process to start."""
    return _readers.started()


def stop() -> None:
    _readers.stop()
    _decoder.stop()
