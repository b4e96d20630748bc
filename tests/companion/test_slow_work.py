"""The production server while slow work fills it, and while clients come and go."""

import http.client
import json
import logging
import os
import signal
import socket
import sys
import threading
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from werkzeug.exceptions import ClientDisconnected, ServiceUnavailable

from companion.server import bridge, listening
from companion.store.phone_secrets import PhoneSecrets
from companion.web import readers, slow_work
from pyramid_core import patience
from tests.companion.night.host import Host
from tests.companion.server_process import ServerProcess

EASY = json.dumps({"deal": patience.Game(patience.numbered_deal(30)).position.one_line()})
HARD = json.dumps(
    {
        "deal": patience.Game(
            patience.numbered_deal(1, "double,passes=3"), "double,passes=3"
        ).position.one_line(),
        "objective": "shortest",
    }
)
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def eventually(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.005)
    pytest.fail("it never happened")


@pytest.fixture
def served(app, caplog):
    """Sends requests, and counts those that the app is working on. Anything logged fails the test."""
    working = []

    def counted(environ, start_response):
        working.append(None)
        try:
            return app(environ, start_response)
        finally:
            working.pop()

    def send(path, body, headers=()):
        connection = stack.enter_context(closing(http.client.HTTPConnection(*address, timeout=30)))
        connection.request("POST", path, body, dict(headers))
        return connection

    with listening.listen(0, or_next=False) as listener:
        address, server = listener.getsockname(), listening.Server(bridge.Bridge(counted), [listener])
        server.start()
        with ExitStack() as stack:
            yield SimpleNamespace(send=send, working=working, address=address)
        server.stop()
        server.join(30)
    assert [each.getMessage() for each in caplog.get_records("call") if each.levelno >= logging.WARNING] == []


def test_a_search_stops_when_its_client_leaves_and_those_waiting_never_start(served, monkeypatch):
    solve, started, limits = patience.solve, threading.Semaphore(0), []

    def watched(*arguments, **options):
        started.release()
        limits.append((solution := solve(*arguments, **options)).limit)
        return solution

    monkeypatch.setattr(patience, "solve", watched)
    running = [served.send("/api/v1/solve", HARD) for _ in range(2)]
    assert all(started.acquire(timeout=30) for _ in running)
    waiting = [served.send("/api/v1/solve", HARD) for _ in range(6)]
    eventually(lambda: len(served.working) == 8)
    for connections, left in ((waiting, 2), (running, 0)):
        for connection in connections:
            connection.close()
        eventually(lambda left=left: len(served.working) == left)
    assert limits == ["cancelled", "cancelled"]
    assert served.send("/api/v1/solve", EASY).getresponse().status == 200


def test_a_picture_is_not_read_on_for_a_client_that_left(app):
    with app.test_request_context():
        threading.Timer(0.1, slow_work.client_gone().set).start()
        with pytest.raises(ClientDisconnected):
            readers.read_apart(time.sleep, 3600)


def test_a_reader_that_crashes_is_reported_and_replaced(app):
    with app.test_request_context():
        with pytest.raises(ServiceUnavailable, match="card reader stopped"):
            readers.read_apart(os._exit, 1)
        assert readers.read_apart(os.getpid) != os.getpid()


def test_a_connection_made_before_the_server_starts_does_not_delay_small_writes():
    with (
        listening.listen(0, or_next=False) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_tap_gets_through_seventy_searches(served, client, database, monkeypatch):
    Host(client, database).start()
    monkeypatch.setattr(patience, "solve", lambda *_, cancel, **__: cancel.wait(60))
    searches = [served.send("/api/v1/solve", EASY) for _ in range(slow_work.MOST_SLOW_REQUESTS)]
    eventually(lambda: not slow_work._places._value)
    for _ in range(70 - len(searches)):
        refused = served.send("/api/v1/solve", EASY).getresponse()
        assert (refused.status, refused.getheader("Retry-After")) == (503, "1")
        assert "slow work" in json.load(refused)["error"]
    assert served.send("/poker/nights/1/tap", "do=deal&version=1", FORM).getresponse().status == 303
    for search in searches:
        search.close()
    eventually(lambda: not served.working)


def test_a_form_whose_sender_left_half_way_is_not_acted_on(served, client, database):
    host = Host(client, database)
    host.start()
    head = "POST /poker/nights/1/tap HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n"
    with socket.create_connection(served.address) as sender:
        sender.sendall(
            f"{head}Content-Type: {FORM['Content-Type']}\r\n\r\n11\r\ndo=deal&version=1\r\n".encode()
        )
        eventually(lambda: served.working)
    eventually(lambda: not served.working)
    assert host.nights.get(1).version == 1


def test_an_aborted_connection_leaves_the_server_listening(served, monkeypatch):
    accept, aborted = socket.socket.accept, []

    def abort_once(listener):
        if not aborted:
            aborted.append(True)
            raise ConnectionAbortedError
        return accept(listener)

    monkeypatch.setattr(socket.socket, "accept", abort_once)
    assert served.send("/api/v1/solve", EASY).getresponse().status == 200
    assert aborted


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process alone")
def test_ctrl_c_waits_neither_for_a_sleeping_phone_nor_for_searches(tmp_path):
    with ServerProcess(tmp_path, "--lan") as server, ExitStack() as stack:
        key = {"Authorization": f"Bearer {PhoneSecrets(tmp_path).host}"}
        *searches, asleep = (stack.enter_context(closing(server.connect())) for _ in range(9))
        for search in searches:
            search.request("POST", "/api/v1/solve", HARD, key)
        assert server.ask("/", headers=key, connection=asleep).status == 200
        server.process.send_signal(signal.SIGINT)
        # Waiting for either would take 30 s or more. `bench busy_server` has the time that it does take.
        _, errors = server.process.communicate(timeout=25)
    assert (server.process.returncode, "Traceback" in errors) == (0, False)
    assert not list(tmp_path.glob("*-wal"))


def test_readers_that_are_killed_while_idle_are_replaced(app):
    with app.test_request_context():
        pool, reader = readers.warm_up(), readers.read_apart(os.getpid)
        os.kill(reader, signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)
        eventually(lambda: not pool.active)
        assert readers.read_apart(os.getpid) != reader
