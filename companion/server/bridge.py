"""Runs the Flask app on Hypercorn, within limits.

Hypercorn's own WSGI adapter takes any number of requests at once, never answers one whose response is empty
(a 304, a HEAD), and goes on with a streamed response after its reader has left.
"""

import asyncio
import io
import sys
import threading
from collections.abc import Awaitable, Callable, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from werkzeug import Response
from werkzeug.exceptions import ClientDisconnected, RequestTimeout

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
        self._places = asyncio.Semaphore(max_in_flight)
        self._threads = ThreadPoolExecutor(max_in_flight, "request")

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        if scope["type"] != "http":
            return
        exchange = Exchange(scope, receive, send)
        listening = asyncio.create_task(exchange.listen())
        try:
            if self._places.locked():
                await exchange.refuse()
            else:
                async with self._places:
                    await asyncio.get_running_loop().run_in_executor(self._threads, exchange.run, self._app)
            await exchange.finish()
        finally:
            exchange.gone.set()
            listening.cancel()


class Exchange(io.RawIOBase):
    """One request. Its body is read only as the app asks for it, so a refusal costs no memory."""

    def __init__(self, scope: Message, receive: Receive, send: Send) -> None:
        self.gone = threading.Event()
        self._scope, self._receive, self._send_to_client = scope, receive, send
        self._loop = asyncio.get_running_loop()
        self._chunks: asyncio.Queue[bytes] = asyncio.Queue(4)
        self._chunk = b""
        self._body_arrived = self._body_over = False

    # In the event loop.

    async def listen(self) -> None:
        """Passes the body on, with an empty chunk for its end, and notices when the client leaves."""
        while (message := await self._receive())["type"] == "http.request":
            if message.get("body"):
                await self._chunks.put(message["body"])
            if not message.get("more_body"):
                self._body_arrived = True
                await self._chunks.put(b"")
        self.gone.set()
        await self._chunks.put(b"")

    async def refuse(self) -> None:
        headers = {"content-type": "text/plain", "content-length": str(len(BUSY)), "retry-after": "1"}
        await self._send(_start(503, list(headers.items())))
        await self._send(_body(BUSY))

    async def finish(self) -> None:
        # A browser shows a refusal only once it has sent everything, so the rest is read and dropped.
        with suppress(TimeoutError):
            async with asyncio.timeout(BODY_SILENCE_SECONDS):
                while await self._next_chunk():
                    pass
        await self._send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _send(self, message: Message) -> None:
        if self.gone.is_set():  # Hypercorn takes an answer that is cut short for a fault of the app's
            return
        try:
            await self._send_to_client(message)
        except OSError:  # as when the client goes on sending while TLS says goodbye
            self.gone.set()

    async def _next_chunk(self) -> bytes:
        if self._body_over:
            return b""
        self._body_over = True  # unless more arrives in time
        async with asyncio.timeout(BODY_SILENCE_SECONDS):
            chunk = await self._chunks.get()
        self._body_over = not chunk
        return chunk

    # In the request's thread.

    def run(self, app: WSGIApplication) -> None:
        with Response.from_app(app, self._environ()) as answer:
            self._wait_for(self._send(_start(answer.status_code, answer.headers.to_wsgi_list())))
            for part in answer.iter_encoded():
                if self.gone.is_set():
                    break
                self._wait_for(self._send(_body(part)))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self._chunk or self._wait_for(self._next_chunk())
        except TimeoutError:
            raise RequestTimeout("The upload stopped part way. Try again.") from None
        if not chunk and not self._body_arrived:  # or half of a chunked body would pass for all of it
            raise ClientDisconnected
        size = min(len(buffer), len(chunk))
        buffer[:size], self._chunk = chunk[:size], chunk[size:]
        return size

    def _wait_for(self, step: Any) -> Any:
        return asyncio.run_coroutine_threadsafe(step, self._loop).result()

    def _environ(self) -> WSGIEnvironment:
        scope = self._scope
        server_name, server_port = scope["server"] or ("localhost", 0)
        environ: WSGIEnvironment = {
            "REQUEST_METHOD": scope["method"],
            "SCRIPT_NAME": "",
            "PATH_INFO": scope["path"].encode().decode("latin-1"),
            "QUERY_STRING": scope["query_string"].decode("latin-1"),
            "SERVER_NAME": server_name,
            "SERVER_PORT": str(server_port),
            "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
            "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
            "wsgi.version": (1, 0),
            "wsgi.url_scheme": scope["scheme"],
            "wsgi.input": io.BufferedReader(self),
            "wsgi.errors": sys.stderr,
            "wsgi.multithread": True,
            "wsgi.multiprocess": False,
            "wsgi.run_once": False,
            CLIENT_GONE: self.gone,
        }
        for raw_name, raw_value in scope["headers"]:
            name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
            key = name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"
            environ[key] = f"{environ[key]},{value}" if key in environ else value
        if "HTTP_TRANSFER_ENCODING" in environ:
            environ["wsgi.input_terminated"] = True
        return environ


def _start(status: int, headers: list[tuple[str, str]]) -> Message:
    encoded = [(name.lower().encode("latin-1"), value.encode("latin-1")) for name, value in headers]
    return {"type": "http.response.start", "status": status, "headers": encoded}


def _body(part: bytes) -> Message:
    return {"type": "http.response.body", "body": part, "more_body": True}
