"""Taking a port, and serving on it until interrupted."""

import asyncio
import errno
import socket
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from flask import Flask
from hypercorn.asyncio import serve as hypercorn_serve
from hypercorn.config import Config, Sockets
from hypercorn.typing import ASGIFramework

from companion.server.bridge import Bridge
from pyramid_core import InputError

LOOPBACK = "127.0.0.1"
EVERY_NETWORK = "0.0.0.0"
PORTS_TO_TRY = 20


def listen(address: str, port: int, *, or_next: bool) -> socket.socket:
    """A listening socket on `port` (0 for any), or with `or_next` on the first free one from there."""
    for candidate in range(port, port + (PORTS_TO_TRY if or_next else 1)):
        try:
            return socket.create_server((address, candidate))
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
    problem = "is in use (is pyramid-cards already running?)" if in_use else "cannot be opened by this user"
    raise InputError(f"Port {port} {problem}. Choose another with --port.")


def serve(app: Flask, listener: socket.socket, certificate: Path | None = None) -> None:
    """Serves HTTPS if there is a certificate, and plain HTTP if not."""
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(app, _Settings(listener, certificate)))


class _Settings(Config):
    alpn_protocols = ["http/1.1"]  # noqa: RUF012  (six connections a browser keeps a full table within the limit)
    graceful_timeout = 1
    include_server_header = False
    keep_alive_timeout = 75  # a new TLS handshake would be felt in a tap
    loglevel = "WARNING"
    ssl_handshake_timeout = 10

    def __init__(self, listener: socket.socket, certificate: Path | None) -> None:
        self._listener = listener
        self.certfile = self.keyfile = str(certificate) if certificate else None

    def create_sockets(self) -> Sockets:
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ours = [self._listener]
        return Sockets(ours, [], []) if self.ssl_enabled else Sockets([], ours, [])


async def _serve(app: Flask, settings: _Settings) -> None:
    asyncio.get_running_loop().set_exception_handler(_report)
    await hypercorn_serve(cast(ASGIFramework, Bridge(app)), settings, mode="asgi")


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A phone that hangs up, sleeps or balks at the certificate is no news."""
    ordinary = (ConnectionError, ssl.SSLError, TimeoutError, asyncio.CancelledError)
    if not isinstance(context.get("exception"), ordinary):
        loop.default_exception_handler(context)
