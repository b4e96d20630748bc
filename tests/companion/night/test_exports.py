import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.night import exchange
from companion.night.spreadsheet import as_text_cell
from companion.store.database import Database
from companion.web import create_app
from pyramid_core import InputError
from pyramid_core.poker.text.typed_books import settle_books
from tests.companion.night.host import AS_JSON, Host, pyramids, winners, words


@pytest.fixture
def host(host):
    """A night with one of everything, and a hand in progress."""
    host.start(["Zoë", "=1+1", "Cy"], rebuys="on", ante="0.50", currency="€").hand("5", "Zoë")
    host.do("rebuy", player="Cy", chips="2,50")
    host.do("rename", player="Cy", name="Cyd")
    host.tap("deal", "void", "deal", "fold", "checks-down")
    host.do("showdown", owner=["Zoë", "Cyd"], **pyramids("As / Kd Kc / 2c 3c 4c", "Qh / Ad Ah / 5s 7d 9h"))
    host.do("join", name="Di", chips="10")
    host.tap("deal", "bet")
    return host


def exported(host, kind="json"):
    return host.client.get(f"{host.address}/export.{kind}").data


def take_in(client, content, **form):
    return client.post(
        "/poker/nights/import", data={"night": (io.BytesIO(content), "a.json"), **form}, headers=AS_JSON
    )


@pytest.mark.parametrize("finished", [False, True])
def test_the_json_imports_elsewhere_as_the_same_night(host, tmp_path, finished):
    if finished:
        host.tap("void")
        host.do("end")
        host.do("payments", payment=0)
    database = Database(tmp_path / "elsewhere")
    client = create_app(database).test_client()
    there = Host(client, database, take_in(client, exported(host)).location)
    assert (there.ledger, there.night.table, there.night.payments) == (
        host.ledger,
        host.night.table,
        host.night.payments,
    )
    assert exported(there) == exported(host)
    database.close()


def test_importing_a_night_that_is_here_adds_no_second_one_and_can_be_undone(host, client):
    earlier, then = exported(host), host.night.table
    host.tap("call")
    now = host.night.table
    assert take_in(client, earlier).location == host.address
    assert host.night.table == then
    host.do("undo")
    assert host.night.table == now


def test_an_older_copy_is_not_imported_until_the_host_has_seen_what_it_takes_back(host, client):
    earlier, then = exported(host), host.night.table
    host.tap("everyone-calls", "checks-down")
    host.do("showdown", **winners("Di"))
    before = host.night
    page = take_in(client, earlier, preview="on")
    assert "Imported an older copy, which takes back 1 hand." in words(page)
    assert "Di Net +€4.50 €0" in words(page)
    assert host.night == before
    client.post(
        "/poker/nights/import", data=dict(re.findall(r'name="(file|version)" value="(\w+)"', page.text))
    )
    assert host.night.table == then
    assert "takes back 1 hand" in host.see()


def test_importing_the_very_same_copy_changes_nothing(host, client):
    before = host.night
    assert (take_in(client, exported(host), preview="on").location, host.night) == (host.address, before)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_that_an_editor_saved_again_imports_alike(host, encoding):
    text = json.dumps(json.loads(exported(host)), indent=2, ensure_ascii=False, sort_keys=True)
    again = exchange.from_json(text.replace("\n", "\r\n").encode(encoding))
    assert again.change.entries == host.ledger


def test_split_accents_and_whole_numbers_with_a_point_import_alike(host):
    text = json.dumps(json.loads(exported(host), parse_int=float), ensure_ascii=False)
    assert exchange.from_json(text.replace("ë", "e\u0308", 1).encode()).change.entries == host.ledger


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda _: b"", "is empty"),
        (lambda content: content[:-9], "cut off"),
        (lambda _: b"[" * 100_000, "not a poker night"),
        (lambda _: b'{"moves": []}', "not a poker night"),
        (lambda _: b"entry,event,hand\r\n", "not a poker night"),
        (lambda _: b" " * (exchange.MAX_BYTES + 1), "over 16 MB"),
        (lambda content: content.replace(b'"version": 3', b'"version": 4'), "newer version"),
        (lambda content: content.replace(b'"version": 3', b'"version": "1"'), "its version is '1'"),
        (lambda content: content.replace(b'"ledger"', b'"other"'), "'ledger' is missing"),
        (lambda content: content.replace(b': 30, "=1', b': 31, "=1'), "in entry 1, €15 went into the pot"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(host, client, spoil, complaint):
    before = host.nights.all()
    assert complaint in take_in(client, spoil(exported(host))).json["error"]
    assert host.nights.all() == before


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


ODD_VALUES = [None, True, 0, -1, 3, 1.5, 10**30, "", "Zoë", "\ud800", [], ["Zoë"], [[]], {}, {"Zoë": 1}]


def test_whatever_is_altered_in_a_file_it_is_refused_or_every_page_still_shows(host, client):
    content = exported(host)

    @settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(range(len(list(places(json.loads(content)))))), st.sampled_from(ODD_VALUES))
    def check(place, value):
        fields = json.loads(content)
        node, key = list(places(fields))[place]
        node[key] = value
        try:
            imported = exchange.from_json(json.dumps(fields).encode())
        except InputError:
            return
        address = f"/poker/nights/{host.nights.take_in(imported)}"
        for page in ("", "/history", "/hands/1", "/hands/2", "/hands/2/correction", "/export.csv"):
            assert client.get(address + page).status_code < 500

    check()


def test_the_csv_has_a_row_for_each_player_after_each_entry(host):
    rows = list(csv.DictReader(io.StringIO(exported(host, "csv").decode("utf-8-sig"))))
    first_hand = [(row["player"], row["paid"], row["won"], row["net"]) for row in rows if row["hand"] == "1"]
    assert first_hand == [
        ("Zoë", "5.00", "15.00", "10.00"),
        ("'=1+1", "5.00", "0.00", "-5.00"),
        ("Cyd", "5.00", "0.00", "-5.00"),
    ]
    assert {row["pyramid"] for row in rows if row["player"] == "Zoë"} == {"", "As / Kd Kc / 2c 3c 4c"}


def test_a_newcomer_may_take_the_name_that_somebody_gave_up(host):
    host.tap("void")
    host.do("join", name="Cy", chips="10")
    rows = list(csv.DictReader(io.StringIO(exported(host, "csv").decode("utf-8-sig"))))
    assert (rows[2]["player"], rows[-1]["player"]) == ("Cyd", "Cy")


def test_the_csv_comes_with_decimal_commas_too(host):
    assert (
        "1;hand;1;Zoë;5,00;15,00;;;30,00;20,00;10,00;€;0,00" in exported(host, "csv?decimal=comma").decode()
    )
    assert "0,start,,Ann,,,,,20,20,0,¥,0" in exported(host.start(currency="¥"), "csv").decode()


def test_the_csv_settles_up_as_the_night_does(host):
    host.tap("void")
    for kind in ("csv", "csv?decimal=comma"):
        books = settle_books(exported(host, kind).decode("utf-8-sig"))
        assert (books.nets, books.money) == (host.night.table.nets, host.night.table.rules.money)


@pytest.mark.parametrize("name", ["=A1", "+1", "-Bo", "@x", "007", "1/2", "TRUE", "May 5", "＝A1", "'Bo"])
def test_a_name_that_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert as_text_cell(name) == f"'{name}"


def test_an_ordinary_name_is_left_alone_and_no_formula_follows_a_semicolon():
    assert list(map(as_text_cell, ["May", "O'Neil", "李", "a;=A1"])) == ["May", "O'Neil", "李", "a;'=A1"]


def test_an_export_of_version_2_imports_with_its_adjustments_and_its_ticks(client, database):
    content = (Path(__file__).parent.parent / "formats" / "night-2.json").read_bytes()
    there, then = Host(client, database, take_in(client, content).location), json.loads(content)
    assert (then["version"], there.night.table.nets) == (2, {"Ann": 12, "Bo": -20, "Cy": 8})
    assert [payment._asdict() for payment in there.night.payments] == then["payments"]
    assert [entry.summary for entry in there.ledger[1:]] == [entry["summary"] for entry in then["ledger"]]
    assert "Adjustment" in there.see("/history")
