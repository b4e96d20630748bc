import errno
import mimetypes
import os
import socket
from contextlib import closing, suppress
from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest
from click.testing import CliRunner

from companion.cli import cli
from companion.server import addresses, certificate, launch, listening
from companion.store.database import FILE_NAME
from companion.store.phone_secrets import PhoneSecrets
from companion.web import STATIC_TYPES, create_app
from tests.companion.server_process import NETWORK, ServerProcess


def test_the_server_answers_and_stops_cleanly_even_without_opencv(tmp_path):
    with ServerProcess(tmp_path) as server:
        assert "Pyramid Cards" in server.ask("/").text
        assert server.ask("/", method="HEAD").status == 200
        tag = server.ask("/static/css/page.css").getheader("ETag")
        assert server.ask("/static/css/page.css", headers={"If-None-Match": tag}).status == 304
        assert server.ask("/", headers={"Host": "elsewhere.invalid"}).status == 400
        idle = server.connect()
        server.ask("/", connection=idle)
        _, errors = server.stop()
        idle.close()
    assert "need OpenCV" in errors
    assert "Traceback" not in errors
    assert os.name == "nt" or [file.name for file in tmp_path.iterdir()] == [FILE_NAME]


def test_the_guards_hold_over_https(tmp_path):
    with ServerProcess(tmp_path, "--lan") as server, socket.create_connection((NETWORK, server.url.port)):
        secrets = PhoneSecrets(tmp_path)  # the idle connection above must stall nobody
        host, guest = (
            {"Cookie": server.ask(f"/?key={secret}").getheader("Set-Cookie").partition(";")[0]}
            for secret in (secrets.host, secrets.guest)
        )
        assert server.ask("/").status == 403
        assert server.ask("/", headers=guest).status == 200
        assert server.ask("/phones/renew", {}, headers=guest).status == 403
        assert server.ask("/", headers={**host, "Host": "elsewhere.invalid"}).status == 400
        assert server.ask("/phones/renew", {}, headers={**host, "Origin": "https://a.invalid"}).status == 403
        assert server.ask("/phones", headers=host).status == 200
        output, errors = server.stop()
    assert f"https://{NETWORK}:{server.url.port}/?key={secrets.host}" in output
    assert "█" in output
    assert certificate.fingerprint(tmp_path / certificate.FILE_NAME) in output
    assert "Traceback" not in errors


def listens_on(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}


def test_only_the_computer_lets_phones_in_and_shuts_them_out_and_that_is_remembered(tmp_path):
    with ServerProcess(tmp_path) as server:
        assert listens_on(server) == {"127.0.0.1"}
        assert server.ask("/phones/on", {}, headers={"Origin": "https://a.invalid"}).status == 403
        for _ in range(2):
            assert server.ask("/phones/on?for=guest", {}).getheader("Location") == "/phones?for=guest"
        assert listens_on(server) == {"127.0.0.1", NETWORK}
        assert "Phones on" in server.ask("/").text
        assert server.ask("/", headers={"Host": NETWORK}).status == 400
        server.stop()

    with ServerProcess(tmp_path) as server:
        host = {"Authorization": f"Bearer {PhoneSecrets(tmp_path).host}"}
        assert server.ask("/phones/arrivals").text.strip() == '{"host":0,"guest":0}'
        server.as_phone = True
        assert server.ask("/", headers={"Host": "localhost"}).status == 403
        assert server.ask(f"/?key={PhoneSecrets(tmp_path).guest}").status == 303
        for address in ("/phones/off", "/phones/on", "/quit"):
            assert server.ask(address, {}, headers=host).status == 403
        with closing(server.connect()) as lingering:
            assert server.ask("/", headers=host, connection=lingering).status == 200
            server.as_phone = False
            assert server.ask("/phones/arrivals").text.strip() == '{"host":0,"guest":1}'
            server.ask("/phones/off", {})
            assert listens_on(server) == {"127.0.0.1"}
            with suppress(OSError):  # it may have been hung up on already
                assert (
                    server.ask("/", headers={**host, "Host": "localhost"}, connection=lingering).status == 403
                )
        assert "Phones on" not in server.ask("/").text
        assert "Traceback" not in server.stop()[1]

    with ServerProcess(tmp_path) as server:
        assert server.ask("/").status == 200
        assert listens_on(server) == {"127.0.0.1"}


def test_a_second_start_shows_the_first_until_that_is_quit_from_its_page(tmp_path, launched, monkeypatch):
    opened = []
    monkeypatch.setattr(launch.webbrowser, "open", opened.append)
    with ServerProcess(tmp_path) as server:
        assert "running already" in CliRunner().invoke(cli, ["serve", "--data", str(tmp_path)]).output
        assert opened == [server.url.geturl()]
        note = (tmp_path / launch.RUNNING).read_text()
        assert "has quit" in server.ask("/quit", {}).text
        server.process.communicate(timeout=30)
    assert server.process.returncode == 0
    (tmp_path / launch.RUNNING).write_text(note)  # as a crash leaves it
    monkeypatch.setattr(launch, "DEFAULT_PORT", 0)
    assert "pyramid-cards is at" in CliRunner().invoke(cli, ["serve", "--data", str(tmp_path)]).output


def test_a_chunked_body_past_the_limit_is_too_large(tmp_path):
    with ServerProcess(tmp_path) as server, closing(server.connect()) as connection:
        connection.request("POST", "/api/v1/hint", iter([b" " * 600_000] * 2))
        answer = connection.getresponse()
        assert (answer.status, b"limit of 1 MB" in answer.read()) == (413, True)


@pytest.fixture
def launched(monkeypatch):
    """What `serve` would have listened on and opened."""
    seen = SimpleNamespace(opened=[])
    monkeypatch.setattr(listening, "Server", lambda _, listeners: listeners[0].getsockname())
    monkeypatch.setattr(listening, "serve", lambda address, **_: vars(seen).update(at=address))
    monkeypatch.setattr(launch, "_in_background", lambda job, *arguments: seen.opened.extend(arguments))
    return seen


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_by_default_it_listens_on_loopback_at_the_next_free_port_and_opens_a_browser(
    launched, busy_port, monkeypatch, tmp_path
):
    monkeypatch.setattr(launch, "DEFAULT_PORT", busy_port)
    monkeypatch.setattr("companion.store.database.default_folder", lambda: tmp_path)
    result = CliRunner().invoke(cli, [])
    assert launched.at[0] == "127.0.0.1"
    assert f"Port {busy_port} is in use, so this is on {launched.at[1]}" in result.output
    assert launched.opened == [f"http://127.0.0.1:{launched.at[1]}/"]


def test_a_chosen_port_that_is_in_use_is_named(launched, busy_port, tmp_path):
    result = CliRunner().invoke(cli, ["serve", "--port", str(busy_port), "--data", str(tmp_path)])
    assert (result.exit_code, f"Port {busy_port} is in use" in result.stderr) == (2, True)


def test_a_damaged_database_gets_one_plain_message(launched, tmp_path):
    (tmp_path / FILE_NAME).write_text("junk")
    result = CliRunner().invoke(cli, ["serve", "--data", str(tmp_path)])
    assert (result.exit_code, "is damaged" in result.stderr) == (2, True)


def adapters(**addresses_by_name):
    return [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in addresses_by_name.items()
    ]


def test_the_wifi_address_comes_before_those_of_containers_and_tunnels(monkeypatch):
    found = adapters(
        lo="127.0.0.1", docker0="172.17.0.1", tun0="10.8.0.2", eth1=("fe80::1", 0, 2), wlan0="172.20.10.4"
    )
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
    assert addresses.own_addresses() == ["172.20.10.4", "10.8.0.2", "172.17.0.1"]


def test_lan_without_a_network_says_so(launched, monkeypatch, tmp_path):
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters(lo="127.0.0.1"))
    result = CliRunner().invoke(cli, ["serve", "--lan", "--port", "0", "--data", str(tmp_path)])
    assert (result.exit_code, "on no network" in result.stderr) == (2, True)


def test_the_certificate_is_kept_until_it_lacks_a_name_runs_out_or_is_spoilt(tmp_path, monkeypatch):
    def kept(*names):
        return certificate.fingerprint(certificate.kept_certificate(tmp_path, names))

    home = kept("127.0.0.1", "laptop.local")
    assert kept("127.0.0.1") == home
    away = kept("127.0.0.2")
    assert home != away == kept("127.0.0.1")
    (tmp_path / certificate.FILE_NAME).write_text("junk")
    mended = kept("127.0.0.1")
    monkeypatch.setattr(certificate, "RENEW_WITHIN", timedelta(days=1000))
    assert len({away, mended, kept("127.0.0.1")}) == 3


def test_a_port_is_not_shared_with_a_program_that_has_it_on_every_network(monkeypatch):
    """As on macOS and Windows, only the very same address and port are in use."""

    def bind(_, address):
        if address == (listening.EVERY_NETWORK, 8013):
            raise OSError(errno.EADDRINUSE, "in use")

    monkeypatch.setattr(socket.socket, "bind", bind)
    monkeypatch.setattr(socket, "create_server", lambda address: Mock(address=address))
    assert listening.listen(8013, or_next=True).address == (listening.LOOPBACK, 8014)


def test_scripts_are_sent_as_scripts_whatever_the_registry_says(database):
    for suffix in STATIC_TYPES:
        mimetypes.add_type("text/plain", suffix)
    client = create_app(database).test_client()
    sent = [
        client.head(f"/static/{name}").mimetype for name in ("js/swap.js", "css/page.css", "img/logo.svg")
    ]
    assert sent == ["text/javascript", "text/css", "image/svg+xml"]
