"""Guests who play their own seats, and what they cannot do."""

import pytest

from tests.companion.night.host import Host, winners


@pytest.fixture
def phone(host, lan_app, lan, database):
    host.start(["Ann", "Bo", "Cy"], rebuys="on")
    lan_app.config["PREFERRED_URL_SCHEME"] = "https"

    def scan(seat=None, secret=None):
        guest = Host(lan_app.test_client(), database, host.address)
        guest.client.get(f"{host.address}?key={secret or lan.secrets.guest}", follow_redirects=True)
        if seat:
            guest.do("seat", player=seat)
        return guest

    return scan


def turned_away(guest, path, **form):
    before = guest.night
    assert (guest.send(path, **form).status_code, guest.night) == (403, before)
    return True


def test_a_seated_guest_takes_their_own_turn_and_no_other(host, phone):
    ann, bo, nobody = phone("Ann"), phone("Bo"), phone()
    assert turned_away(ann, "turn", do="deal")
    host.tap("deal")
    assert "Your turn" in ann.see()
    assert "Ann to act" in bo.see()
    for guest in (bo, nobody):
        assert turned_away(guest, "turn", do="fold", player="Ann")
    for shortcut in ("checks-round", "checks-down", "void", "raise"):
        assert "cannot be done" in ann.refused("turn", do=shortcut)
    ann.do("turn", do="bet", player="Bo")
    assert turned_away(ann, "turn", do="call")
    assert host.night.latest == "Ann bets $1."
    host.tap("call")
    host.do("undo")
    bo.do("turn", do="fold")


def test_a_seat_gives_no_other_power(host, phone, lan_app):
    ann = phone("Ann")
    host.tap("deal")
    changes = {
        rule.rule.partition("night_id>/")[2].replace("<int:number>", "1")
        for rule in lan_app.url_map.iter_rules()
        if "POST" in rule.methods and "night_id" in rule.arguments
    }
    assert {"tap", "undo", "showdown", "seat/free"} < changes
    for path in changes - {"turn", "seat"}:
        assert turned_away(ann, path, do="fold", player="Ann", **winners("Ann"))


def test_a_seat_has_one_phone_and_a_phone_one_seat_until_the_host_frees_it(host, phone, lan):
    ann, other, hosts = phone("Ann"), phone(), phone("Cy", lan.secrets.host)
    ann.do("seat", player="Ann")  # sent again
    assert "Another phone has Ann’s seat" in other.refused("seat", player="Ann")
    assert "Another phone has Cy’s seat" in other.refused("seat", player="Cy")
    assert "This phone has Ann’s seat" in ann.refused("seat", player="Bo")
    assert "no such seat" in other.refused("seat", player="Di")
    assert "Ann is on their own phone Free the seat Cy is you" in hosts.see()
    host.tap("deal")
    stamp = ann.client.get(f"{host.address}/version").json["stamp"]
    hosts.do("seat/free", player="Ann")
    assert ann.client.get(f"{host.address}/version").json["stamp"] != stamp
    assert turned_away(ann, "turn", do="fold")
    other.do("seat", player="Ann")
    other.do("turn", do="check")


def test_new_codes_end_every_claim_even_for_a_phone_that_scans_again(host, phone, lan):
    ann = phone("Ann")
    host.tap("deal")
    lan.secrets.renew()
    assert turned_away(ann, "turn", do="fold")
    ann.client.get(f"/?key={lan.secrets.guest}")
    assert turned_away(ann, "turn", do="fold")
    phone("Ann").do("turn", do="fold")


def test_a_claim_stays_with_its_player_through_renames_and_their_undoing(host, phone):
    ann, bo = phone("Ann"), phone("Bo")
    host.do("rename", player="Ann", name="Anna")
    host.do("rename", player="Bo", name="Ann")
    for undos in (0, 4):
        for _ in range(undos):
            host.do("undo")
        host.tap("deal")
        assert turned_away(bo, "turn", do="fold")
        ann.do("turn", do="check")


def test_a_claim_goes_with_an_arrival_that_is_undone(host, phone):
    host.do("join", name="Di", chips="20")
    di = phone("Di")
    host.do("undo")
    host.do("join", name="Di", chips="20")
    assert "Take your seat" in di.see()


def test_a_claim_is_for_one_night_and_only_where_the_app_is_the_chips(host, phone):
    ann = phone("Ann")
    ann.address = host.start(["Ann", "Bo"]).address
    host.tap("deal")
    assert turned_away(ann, "turn", do="fold")
    ann.address = host.start(scoring="stacks").address
    assert "no such seat" in ann.refused("seat", player="Ann")
    assert "none has been let in" in host.refused("seat", player="Ann")
