"""Slow work takes turns, leaves room for taps, and ends when its client leaves."""

import threading
from contextlib import ContextDecorator

from flask import request
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

CLIENT_GONE = "pyramid_cards.client_gone"
"""Where a server puts, in a request's WSGI environment, an event that it sets when the client leaves."""

MOST_SLOW_REQUESTS = 64
"""Of every kind together, running or waiting. The server has room for as many quick ones again."""

_GLANCE_SECONDS = 0.25  # how often a waiting request looks whether its client is still there
_places = threading.BoundedSemaphore(MOST_SLOW_REQUESTS)


def client_gone() -> threading.Event:
    """Under a server that cannot tell, it is never set."""
    gone: threading.Event = request.environ.setdefault(CLIENT_GONE, threading.Event())
    return gone


def stop_if_client_gone() -> None:
    if client_gone().is_set():
        raise ClientDisconnected


class Turns(ContextDecorator):
    """Held by a request, as a `with` block or around its view, while it does one kind of slow work."""

    def __init__(self, at_once: int) -> None:
        self.at_once = at_once
        self._turns = threading.BoundedSemaphore(at_once)

    def __enter__(self) -> None:
        request.get_data(parse_form_data=True)  # or a slow upload would keep the turn from others
        stop_if_client_gone()
        if not _places.acquire(blocking=False):
            raise ServiceUnavailable("Too much slow work is waiting. Try again in a moment.", retry_after=1)
        try:
            while not self._turns.acquire(timeout=_GLANCE_SECONDS):
                stop_if_client_gone()
        except BaseException:
            _places.release()
            raise

    def __exit__(self, *_: object) -> None:
        self._turns.release()
        _places.release()


READERS = Turns(2)
"""For decoding and reading a picture, since a large one takes hundreds of megabytes."""

SOLVERS = Turns(2)
"""For a search that may run to its limits."""

ADVISERS = Turns(2)
"""For hints, reviews and odds: each is short, but enough of them at once would starve the taps."""
