"""Pictures are read in other processes: taps do not wait for them, and a decoder's crash loses no game."""

import atexit
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from importlib import import_module
from typing import ParamSpec, TypeVar

from werkzeug.exceptions import ServiceUnavailable

from companion.web.slow_work import READERS, client_gone, stop_if_client_gone
from companion.worker import Worker, WorkerLostError

P = ParamSpec("P")
T = TypeVar("T")

_PATIENCE_SECONDS = 1  # a new process takes about this long to start, so a shorter job is left to finish
_idle: deque[Worker] = deque()
_busy: set[Worker] = set()
_waiting = ThreadPoolExecutor(READERS.at_once, "reader")


def read_apart(read: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """Calls a module's function there, in its turn. It is stopped if the client leaves."""
    import_module("vision")  # which says so here, if OpenCV cannot be loaded
    with READERS:
        worker = _free_worker()
        _busy.add(worker)
        answer = _waiting.submit(worker.call, partial(read, *arguments, **options))
        while not wait([answer], _PATIENCE_SECONDS).done:
            if client_gone().is_set():
                worker.kill()
        try:
            return answer.result()
        except WorkerLostError:
            stop_if_client_gone()
            raise ServiceUnavailable(
                "The card reader stopped on that file, perhaps for want of memory. Try a smaller one."
            ) from None
        finally:
            _busy.discard(worker)
            _idle.append(worker)


def warm_up() -> None:
    """So that the first picture need not wait for a process to start."""
    worker = Worker()
    worker.call(_load_the_reader)
    _idle.append(worker)


def _load_the_reader() -> None:
    import_module("vision")


def _free_worker() -> Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return Worker()
        if worker.is_alive:
            return worker
        worker.close()


@atexit.register
def stop() -> None:
    for worker in list(_busy):
        worker.kill()
    while _idle:
        _idle.pop().close()
