"""The guards, through the test client. test_serve.py repeats the main ones over real HTTPS on loopback."""

import os
import re

import pytest

from companion.store.phone_secrets import FILE_NAME, PhoneSecrets
from companion.web import create_app
from companion.web.access import COOKIE, Lan, Role

HTTPS = {"base_url": "https://localhost"}


@pytest.fixture
def lan(tmp_path):
    return Lan(("127.0.0.1", "laptop.local"), 8013, PhoneSecrets(tmp_path))


@pytest.fixture
def lan_app(database, lan):
    return create_app(database, lan=lan)


def phone(app, secret):
    client = app.test_client()
    assert client.get(f"/?key={secret}", **HTTPS).status_code == 303
    return client


def every_route(app):
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\('?([\w-]+)[^>]+>|<[^>]+>", lambda part: part[1] or "1", rule.rule)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield method, path, app.view_functions[rule.endpoint]


@pytest.mark.parametrize("secret", ["", "wrong", "é"])
def test_without_a_secret_no_route_answers(lan_app, secret):
    client = lan_app.test_client()
    client.set_cookie(COOKIE, secret)
    for method, path, _ in [*every_route(lan_app), ("GET", "/nowhere", None)]:
        answer = client.open(path, method=method, query_string={"key": secret}, **HTTPS)
        assert (answer.status_code, "Scan the code" in answer.text) == (403, True), path


def test_a_guest_is_refused_by_every_view_that_is_not_marked_for_guests(lan_app, lan):
    guest = phone(lan_app, lan.secrets.guest)
    for method, path, view in every_route(lan_app):
        refused = guest.open(path, method=method, **HTTPS).status_code == 403
        assert refused != (hasattr(view, "open_to_guests") or path.startswith("/static/")), path


def test_no_view_for_guests_changes_a_night_but_by_a_seat_or_touches_patience_and_its_camera(lan_app):
    for method, path, view in every_route(lan_app):
        if hasattr(view, "open_to_guests"):
            assert not path.startswith(("/patience", "/phones")), path
            assert (
                method == "GET" or not path.startswith("/poker/nights") or path.endswith(("/seat", "/turn"))
            ), path


def test_a_code_s_secret_moves_from_the_address_to_a_cookie_that_scripts_cannot_read(lan_app, lan):
    client = lan_app.test_client()
    answer = client.get(lan.link(Role.HOST, "/phones", name="localhost"))
    assert answer.location == "/phones"
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert lan.secrets.guest in client.get("/phones?for=guest", **HTTPS).text


def test_a_code_leads_nowhere_but_the_app(lan_app, lan):
    answer = lan_app.test_client().get(f"/\\elsewhere.invalid/?key={lan.secrets.guest}", **HTTPS)
    assert answer.location == "/"


def test_a_host_who_scans_the_guests_code_stays_the_host(lan_app, lan):
    host = phone(lan_app, lan.secrets.host)
    host.get(f"/?key={lan.secrets.guest}", **HTTPS)
    assert host.get("/phones", **HTTPS).status_code == 200


def test_a_script_gives_the_secret_as_a_bearer_token(lan_app, lan):
    for secret, status in ((lan.secrets.host, 200), (lan.secrets.guest, 403)):
        headers = {"Authorization": f"Bearer {secret}"}
        assert lan_app.test_client().get("/phones", headers=headers, **HTTPS).status_code == status


def test_new_codes_shut_out_every_other_phone(lan_app, lan):
    host, other, guest = (
        phone(lan_app, key) for key in (lan.secrets.host, lan.secrets.host, lan.secrets.guest)
    )
    host.post("/phones/renew", **HTTPS)
    assert [client.get("/", **HTTPS).status_code for client in (host, other, guest)] == [200, 403, 403]


def test_secrets_are_kept_privately_and_a_spoilt_file_is_not_believed(tmp_path):
    first = PhoneSecrets(tmp_path)
    assert PhoneSecrets(tmp_path).host == first.host != first.guest
    assert os.name == "nt" or (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0
    (tmp_path / FILE_NAME).write_text("host \nguest \n")
    assert len(PhoneSecrets(tmp_path).host) == 22


@pytest.mark.parametrize(
    "host",
    ["elsewhere.invalid", "localhost.elsewhere.invalid:8013", "localhost:1@x.invalid", "laptop.local", ""],
)
def test_a_foreign_host_is_refused(client, host):
    assert client.get("/", environ_overrides={"HTTP_HOST": host}).status_code == 400


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8013", "127.0.0.1:8013", "[::1]:8013"])
def test_this_computer_s_names_are_accepted(client, host):
    assert client.get("/", environ_overrides={"HTTP_HOST": host}).status_code == 200


def test_a_secret_does_not_excuse_a_foreign_host(lan_app, lan):
    for host, status in (("laptop.local:8013", 200), ("elsewhere.invalid:8013", 400)):
        headers = {"Authorization": f"Bearer {lan.secrets.host}", "Host": host}
        assert lan_app.test_client().get("/", headers=headers).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.invalid"},
        {"Origin": "https://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_post_is_refused_even_with_the_host_s_cookie(lan_app, lan, headers):
    host, before = phone(lan_app, lan.secrets.host), lan.secrets.host
    assert host.post("/phones/renew", headers=headers, **HTTPS).status_code == 403
    assert lan.secrets.host == before


@pytest.mark.parametrize(
    ("use", "status"), [("document", 200), ("image", 403), ("iframe", 403), ("empty", 403)]
)
def test_another_site_may_link_to_a_page_but_not_load_it(client, use, status):
    assert (
        client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}).status_code == status
    )


@pytest.mark.parametrize("path", ["/", "/nowhere", "/static/css/page.css"])
def test_every_answer_carries_the_content_security_policy(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
