"""A process that calls functions for the server, which then does not share its interpreter's lock with them.

It ends when the server does, however that happens, since its input is then closed.
"""

import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from companion.background import give_way

T = TypeVar("T")


class WorkerLostError(Exception):
    """The process was stopped, or crashed, before it answered."""


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        assert self._process.stdin
        assert self._process.stdout
        self._questions, self._answers = self._process.stdin, self._process.stdout

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, job: Callable[[], T]) -> T:
        """What the job returns or raises there. It is pickled, as for a process pool."""
        try:
            _send(self._questions, job)
            succeeded, answer = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WorkerLostError from None
        if not succeeded:
            raise answer
        result: T = answer
        return result

    def kill(self) -> None:
        """From any thread. The call under way raises WorkerLostError."""
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):
            self._questions.close()


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to act on
    give_way()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's chatter would spoil an answer
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            _send(answers, _outcome(pickle.load(sys.stdin.buffer)))
    os._exit(0)


def _outcome(job: Callable[[], Any]) -> tuple[bool, Any]:
    try:
        return True, job()
    except Exception as error:
        error.add_note(traceback.format_exc())
        return False, error


if __name__ == "__main__":
    _work()
