"""The limits of the production server, with a small app of the test's own."""

import http.client
import itertools
import socket
import threading
import time
from types import SimpleNamespace

import pytest
from flask import Flask, request

from companion.server import bridge, listening

LIMIT = 2
MAX_BODY = 2**20


@pytest.fixture
def server():
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    streams_closed = threading.Semaphore(0)

    @app.post("/size")
    def size():
        return str(len(request.get_data()))

    @app.get("/stream")
    def stream():
        def for_ever():
            try:
                for number in itertools.count():
                    yield f"{number}\n"
                    time.sleep(0.02)
            finally:
                streams_closed.release()

        return for_ever()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        running = listening.Server(bridge.Bridge(app, max_in_flight=LIMIT), [listener])
        running.start()
        connections = []

        def ask(*arguments, **options):
            connections.append(http.client.HTTPConnection("127.0.0.1", port, timeout=30))
            connections[-1].request(*arguments, **options)
            return connections[-1].getresponse()

        yield SimpleNamespace(ask=ask, connections=connections, streams_closed=streams_closed)
        for connection in connections:
            connection.close()
        running.stop()
        running.join(30)


def test_a_body_arrives_whole_with_a_length_or_in_chunks(server):
    assert server.ask("POST", "/size", b"x" * MAX_BODY).read() == str(MAX_BODY).encode()
    assert server.ask("POST", "/size", iter([b"ab", b"cde"])).read() == b"5"


def test_a_body_past_the_limit_is_refused_in_words_that_reach_the_sender(server):
    assert server.ask("POST", "/size", b"x" * 16 * MAX_BODY).status == 413


def test_an_upload_that_stalls_gives_its_place_back(server, monkeypatch):
    monkeypatch.setattr(bridge, "BODY_SILENCE_SECONDS", 0.05)
    assert server.ask("POST", "/size", b"half", {"Content-Length": "8"}).status == 408


def test_requests_past_the_limit_are_refused_until_a_reader_leaves(server):
    streams = [server.ask("GET", "/stream") for _ in range(LIMIT)]
    refused = server.ask("POST", "/size", b"x")
    assert (refused.status, refused.read()) == (503, bridge.BUSY)
    streams[0].close()
    server.connections[0].close()
    assert server.streams_closed.acquire(timeout=30)
    assert any(server.ask("POST", "/size", b"x").status == 200 for _ in range(100))
    streams[1].close()
