"""Taking a port, and serving on it."""

import asyncio
import errno
import logging
import os
import signal
import socket
import ssl
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, cast

from hypercorn.asyncio import serve as hypercorn_serve
from hypercorn.config import Config, Sockets
from hypercorn.typing import ASGIFramework

from companion.server.bridge import Bridge
from pyramid_core import InputError

LOOPBACK = "127.0.0.1"
EVERY_NETWORK = "0.0.0.0"
PORTS_TO_TRY = 20
GRACE_SECONDS = 1
"""When stopping: how long the requests under way get to finish, and then how long closing may take."""

# A tap gives up the interpreter's lock dozens of times, and waits this long to get it back from a thread
# that is reading a picture. Python's own interval is ten times as long.
_SWITCH_SECONDS = 0.0005
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]


def listen(port: int, *, or_next: bool) -> socket.socket:
    """A socket on loopback at `port` (0 for any), or with `or_next` at the first free one from there."""
    for candidate in range(port, port + (PORTS_TO_TRY if or_next else 1)):
        try:
            # macOS and Windows let two programs share a port, one on loopback and one on every network.
            _require_free(EVERY_NETWORK, candidate)
            return listener_at(LOOPBACK, candidate)
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
    problem = "is in use (is pyramid-cards already running?)" if in_use else "cannot be opened by this user"
    raise InputError(f"Port {port} {problem}. Choose another with --port.")


def listener_at(address: str, port: int) -> socket.socket:
    listener = socket.create_server((address, port))
    # Now, since a connection inherits it on arrival. Without it, answers wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _require_free(address: str, port: int) -> None:
    """Binds without listening, so that nobody can connect and no firewall asks."""
    with socket.socket() as probe:
        if os.name == "posix":  # or the last run's closed connections would count as a use
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((address, port))


def serve(server: "Server", *, until: threading.Event, close: Callable[[], None]) -> NoReturn:
    """Serves until Ctrl-C or that event, calls `close`, and ends the process.

    It ends without waiting, since a sleeping phone never answers TLS's goodbye and a picture half read
    cannot be interrupted. Whatever was acknowledged is on disk already.
    """
    sys.setswitchinterval(_SWITCH_SECONDS)
    has_failed = False
    with suppress(KeyboardInterrupt):
        for number in _STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        server.start()
        while server.is_alive() and not until.is_set():
            time.sleep(0.1)  # on Windows, Ctrl-C does not interrupt a wait
        has_failed = not until.is_set()
    server.stop()
    logging.disable()  # requests that are cut short may yet find the database closed
    closing = threading.Thread(target=close)
    closing.start()
    closing.join(GRACE_SECONDS)
    os._exit(int(has_failed))


def _interrupt_once(*_: object) -> NoReturn:
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


class Server(threading.Thread):
    """Hypercorn, in a thread of its own. It serves HTTPS if there is a certificate, and plain HTTP if not."""

    def __init__(
        self, bridge: Bridge, listeners: list[socket.socket], certificate: Path | None = None
    ) -> None:
        super().__init__(name="server", daemon=True)
        self._app, self._settings = cast(ASGIFramework, bridge), _Settings(listeners, certificate)
        # Windows' default loop closes the listening socket for good when one connection is aborted.
        self._loop = asyncio.SelectorEventLoop()
        self._loop.set_exception_handler(_report)
        self._stopping = asyncio.Event()

    def run(self) -> None:
        # A phone that goes on sending while TLS says goodbye makes the stop end in an error.
        with suppress(ssl.SSLError), asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(
                hypercorn_serve(self._app, self._settings, shutdown_trigger=self._stopping.wait, mode="asgi")
            )

    def stop(self) -> None:
        """Takes no more connections, and waits no longer than the grace for those that are open."""
        if self.is_alive():
            self._loop.call_soon_threadsafe(self._stopping.set)
            self.join(GRACE_SECONDS)


class _Settings(Config):
    alpn_protocols = ["http/1.1"]  # noqa: RUF012  (six connections a browser keeps a full table within the limit)
    backlog = 256  # a connection that finds the queue full is tried again only after a second
    graceful_timeout = 3 * GRACE_SECONDS  # after which a phone that has been shut out is cut off
    include_server_header = False
    keep_alive_timeout = 75  # a new TLS handshake would be felt in a tap
    loglevel = "WARNING"
    ssl_handshake_timeout = 10

    def __init__(self, listeners: list[socket.socket], certificate: Path | None) -> None:
        self._listeners = listeners
        self.certfile = self.keyfile = str(certificate) if certificate else None

    def create_sockets(self) -> Sockets:
        ours = self._listeners
        return Sockets(ours, [], []) if self.ssl_enabled else Sockets([], ours, [])


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A phone that hangs up, sleeps or balks at the certificate is no news."""
    ordinary = (ConnectionError, ssl.SSLError, TimeoutError, asyncio.CancelledError)
    if not isinstance(context.get("exception"), ordinary):
        loop.default_exception_handler(context)
