"""A value that one thread replaces and others wait for. Nothing queues: a slow reader skips to the newest."""

import secrets
import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    def __init__(self, value: T) -> None:
        self.value = value
        self._version = secrets.randbits(40)  # so that no version from before a restart is taken for current
        self._changed = threading.Condition()

    def put(self, value: T) -> None:
        with self._changed:
            self.value, self._version = value, self._version + 1
            self._changed.notify_all()

    def after(self, version: int | None, timeout: float) -> tuple[int, T] | None:
        """The version and the value, as soon as they differ from `version`; None if they do not in time."""
        with self._changed:
            is_new = self._changed.wait_for(lambda: self._version != version, timeout)
            return (self._version, self.value) if is_new else None
