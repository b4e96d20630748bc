"""Runs the Flask app on Hypercorn, through a2wsgi and within limits.

a2wsgi alone takes any number of requests, waits for ever on a silent upload, passes off half of a body as the
whole, and never tells the app that its client has left.
"""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator, MutableMapping
from contextlib import closing, suppress
from typing import Any
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from a2wsgi import WSGIMiddleware
from werkzeug.exceptions import ClientDisconnected, HTTPException, RequestTimeout
from werkzeug.wsgi import ClosingIterator

from companion.web.access import AT_COMPUTER
from companion.web.slow_work import CLIENT_GONE, MOST_SLOW_REQUESTS

MAX_IN_FLIGHT = 2 * MOST_SLOW_REQUESTS
BODY_SILENCE_SECONDS = 30
BUSY = b"pyramid-cards is busy. Try again in a moment.\n"

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Bridge:
    """An ASGI app that gives each request a thread of its own, and refuses those past the limit."""

    def __init__(self, app: WSGIApplication, *, max_in_flight: int = MAX_IN_FLIGHT) -> None:
        self._app = app
        self._places = threading.Semaphore(max_in_flight)  # shared by the computer's server and the phones'
        self._adapter: Any = WSGIMiddleware(self._answer, workers=max_in_flight)  # type: ignore[arg-type]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._adapter(scope, receive, send)
            return
        exchange = _Exchange(receive, send)
        query = quote(scope["query_string"], safe=bytes(range(128))).encode()  # a2wsgi takes only ASCII
        scope = {**scope, "query_string": query, CLIENT_GONE: exchange.gone}
        listening, has_place = asyncio.create_task(exchange.listen()), self._places.acquire(blocking=False)
        try:
            await (self._adapter(scope, exchange.receive, exchange.send) if has_place else exchange.refuse())
        finally:
            exchange.gone.set()
            listening.cancel()
            if has_place:
                self._places.release()

    def _answer(self, environ: WSGIEnvironment, start: StartResponse) -> Iterator[bytes]:
        gone = environ[CLIENT_GONE] = environ["asgi.scope"][CLIENT_GONE]
        environ[AT_COMPUTER] = environ["wsgi.url_scheme"] == "http"  # only loopback is served without TLS
        environ["wsgi.errors"] = sys.stderr
        if "HTTP_TRANSFER_ENCODING" in environ:
            environ["wsgi.input_terminated"] = True
        with closing(ClosingIterator(self._app(environ, start))) as parts:
            for part in parts:
                if gone.is_set():
                    break
                yield part


class _Exchange:
    """One request. Its body is read only as the app asks for it, so a refusal costs no memory."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self.gone = threading.Event()
        self._receive, self._send = receive, send
        self._messages: asyncio.Queue[Message] = asyncio.Queue(4)
        self._has_more = True

    async def listen(self) -> None:
        """Passes the body on, and notices when the client leaves."""
        while (message := await self._receive())["type"] == "http.request":
            await self._messages.put(message)
        self.gone.set()
        await self._messages.put(message)

    async def receive(self) -> Message:
        self._has_more = False  # unless more arrives in time
        try:
            async with asyncio.timeout(BODY_SILENCE_SECONDS):
                message = await self._messages.get()
        except TimeoutError:
            raise RequestTimeout("The upload stopped part way. Try again.") from None
        if message["type"] != "http.request":
            raise ClientDisconnected
        self._has_more = message.get("more_body", False)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.body" and not message.get("more_body"):
            # A browser shows a refusal only once it has sent everything, so the rest is read and dropped.
            with suppress(TimeoutError, HTTPException):
                async with asyncio.timeout(BODY_SILENCE_SECONDS):
                    while self._has_more:
                        await self.receive()
        try:
            if not self.gone.is_set():  # Hypercorn takes an answer that is cut short for a fault of the app's
                await self._send(message)
        except OSError:  # as when the client goes on sending while TLS says goodbye
            self.gone.set()

    async def refuse(self) -> None:
        headers = {b"content-type": b"text/plain", b"content-length": b"%d" % len(BUSY), b"retry-after": b"1"}
        await self.send({"type": "http.response.start", "status": 503, "headers": list(headers.items())})
        await self.send({"type": "http.response.body", "body": BUSY, "more_body": True})
        await self.send({"type": "http.response.body"})
