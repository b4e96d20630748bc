"""Setting a night up and playing it, in each of the three ways to keep the score."""

import re
import threading
from datetime import UTC, datetime, timedelta

import pytest

from companion.store import nights
from companion.store.phone_secrets import PhoneSecrets
from companion.web import create_app
from companion.web.access import Lan
from pyramid_core import poker
from tests.companion.night.host import AS_JSON, Host, numbered, pyramids, set_up, winners, words


def buttons(host):
    return re.findall(r'name="do" value="([\w-]+)"', host.client.get(host.address).text)


def test_the_set_up_takes_amounts_as_people_type_them_and_is_offered_again(host, client):
    host.start([" Ann ", "", "Bo"], buy_in="€10", ante="0,25", bet="50c", stack_2="7.50", deal=8, dealer=0)
    table = host.night.table
    assert (table.stacks, table.dealer) == ({"Ann": 40, "Bo": 30}, "Ann")
    assert table.rules == poker.Rules(
        ante=1, bet=2, deal=8, money=poker.Money("€", 25), joining=True, leaving=True
    )
    offered = dict(re.findall(r'name="([\w-]+)" value="([^"]*)"', client.get("/poker/nights/new").text))
    again = {"name-0": "Ann", "name-1": "Bo", "buy-in": "10", "ante": "0.25", "currency": "€", "chip": ""}
    assert again.items() <= offered.items()


@pytest.mark.parametrize(
    ("form", "complaint"),
    [
        (set_up(["Ann"]), "takes 2 to 8 players, not 1"),
        (set_up("ABCDEFG", deal=8), "takes 2 to 6 players, not 7"),
        (set_up(["Ann", "Ann", "Bo"]), "Two players are called Ann"),
        (set_up(["Ann", "B" * 41]), "longer than 40"),
        (set_up(bet="0"), "The bet must be at least 1 chip"),
        (set_up(bet=""), "The bet is needed"),
        (set_up(stack_1="-5"), "Bo’s stack: -5 is below zero"),
        (set_up(buy_in="€20", ante="£1"), "The ante: £1 is not in this table's currency"),
        (set_up(buy_in="999999999"), "cannot be more than"),
        (set_up(scoring="magic"), "scored by one of"),
    ],
)
def test_a_mistake_in_the_set_up_is_named(client, host, form, complaint):
    assert complaint in client.post("/poker/nights", data=form, headers=AS_JSON).json["error"]
    assert not host.nights.all()


def test_a_double_tap_on_start_makes_one_night(host):
    assert host.start().address == host.start().address
    host.tap("deal")
    assert host.start().address.endswith("/2")


def test_the_table_shows_the_state_of_the_hand_and_offers_only_what_is_legal(host):
    assert buttons(host.start(stack_2="3")) == ["deal"]
    host.tap("deal", "checks-round")
    assert buttons(host) == ["fold", "check", "bet", "checks-round", "checks-down", "void"]
    assert "Round 2 of 6 · Bo leads Pot $4 3 raises left" in host.see()
    host.tap("bet")
    assert "Cy to act Bo bets $1. Undo Fold Call $1 Raise $1 all in Everyone calls" in host.see()
    host.tap("raise", "raise", "raise")
    assert buttons(host) == ["fold", "call", "everyone-calls", "void"]
    assert "no raises left" in host.see()
    assert "cannot be done just now" in host.refused("tap", do="raise")
    host.tap("everyone-calls", "checks-down")
    assert "Main pot: $12" in host.see()
    host.do("showdown", **winners("Cy", "Ann", "Cy"), **winners("Di", "Ann", "Bo", pot=1))
    assert host.stacks == [21, 17, 8, 17]


def test_a_showdown_by_the_cards_goes_by_their_owners_and_not_their_order(host):
    host.start(["Ann", "Bo", "Cy"]).tap("deal", "fold", "checks-down")
    cards = pyramids("As / Kd Kc / 2c 3c 4c", "Qh / Ad Ah / 5s 7d 9h")
    assert "whose each pyramid is" in host.refused("showdown", owner=["Cy", "Cy"], **cards)
    assert "Ann has folded" in host.refused("showdown", owner=["Cy", "Ann"], **cards)
    host.do("showdown", owner=["Cy", "Bo"], **cards)
    assert host.stacks == [19, 20, 21]
    assert "Top Cy's ace" in host.see()


def test_k12_a_misdeal_is_void_and_a_rearranged_pyramid_is_folded(host):
    host.start(["Ann", "Bo"]).tap("deal", "bet", "void")
    assert (host.stacks, host.night.table.dealer) == ([20, 20], "Bo")
    host.tap("deal")
    host.do("forfeit", player="Bo")
    assert host.stacks == [21, 19]


def test_undo_takes_back_every_tap_in_turn(host):
    tables = [host.start(rebuys="on").night.table]
    for path, form in [
        ("tap", {"do": "deal"}),
        ("tap", {"do": "checks-down"}),
        ("showdown", winners("Ann")),
        ("rebuy", {"player": "Bo", "chips": "5"}),
        ("hands/1/void", {}),
        ("rename", {"player": "Di", "name": "Dee"}),
        ("end", {}),
    ]:
        host.do(path, **form)
        tables.append(host.night.table)
    for table in reversed(tables[:-1]):
        host.do("undo")
        assert host.night.table == table
    assert "nothing to undo" in host.refused("undo")
    assert host.night.version == 15


def test_of_many_taps_on_one_screen_only_one_counts(host, app):
    host.start().tap("deal")
    form, statuses = {"do": "check", "version": host.night.version}, []

    def tap():
        statuses.append(app.test_client().post(f"{host.address}/tap", data=form).status_code)

    taps = [threading.Thread(target=tap) for _ in range(6)]
    for thread in taps:
        thread.start()
    for thread in taps:
        thread.join()
    assert sorted(statuses) == [303, 409, 409, 409, 409, 409]
    assert host.night.table.hand.turn == "Bo"
    assert "moved on" in host.refused("undo", version=form["version"])


def test_a_table_with_real_chips_enters_only_what_differs(host):
    host.start(scoring="paid", stack_2="3")
    form = {"each": "$6", "folded-0": "on", "folded-3": "on", "paid-3": "2"}
    assert "adds up to $12, but the pot is $13: $1 is not accounted for" in host.refused(
        "paid", **form, pot="13"
    )
    assert "Di folded, so cannot have paid $7" in host.refused("paid", **form | {"paid-3": "7"})
    host.do("paid", **form, pot="12")
    assert [seat.paid for seat in host.night.table.hand.seats] == [1, 6, 3, 2]
    assert "Name the winner of the top" in host.refused("showdown")
    host.do("showdown", **winners("Cy"))
    assert host.stacks == [19, 17, 9, 18]


def test_a_table_that_enters_only_buy_ins_has_a_discrepancy_named_or_shared(host):
    host.start(scoring="stacks", rebuys="on")
    host.do("rebuy", player="Bo", chips="20")
    assert "only $100 is on the table" in host.refused("leave", player="Di", chips="101")
    host.do("leave", player="Di", chips="10")
    assert "not counted yet" in host.see("/history")
    counted = numbered("stack", ("58", "0", "29"))
    assert "$3 is missing" in host.refused("count", **counted)
    host.do("count", **counted, share="on")
    assert host.night.table.nets == {"Ann": 4000, "Bo": -4000, "Cy": 1000, "Di": -1000}  # in cents
    assert "Bo pays Ann $40 Di pays Cy $10" in host.see()


def test_k11_players_come_and_go_between_hands(host):
    host.start(["Ann", "Bo"], rebuys="on").hand("20", "Ann")
    assert "Bo has no chips. Rebuy $20" in host.see()
    host.do("rebuy", player="Bo", chips="20")
    host.do("join", name="Cy", chips="10", after="Ann")
    host.do("sit-out", player="Bo")
    assert set(host.night.table.dealt_in) == {"Ann", "Cy"}
    host.do("sit-in", player="Bo")
    host.do("leave", player="Ann")
    assert "Come back" in host.see("/players")
    host.do("join", player="Ann", chips="40")
    assert host.night.table.stacks == {"Cy": 10, "Bo": 20, "Ann": 40}
    host.tap("deal")
    assert "must wait" in host.refused("rebuy", player="Bo", chips="5")


def test_a_table_with_more_people_than_places_still_shows(host):
    host.start("ABCDEFGH", stack_0="1").do("paid", each="1")
    host.do("showdown", **winners("B"))
    host.do("join", name="Ivy", chips="20")
    assert host.client.get(host.address).text.count('class="seat ') == 8


def test_the_plan_stays_put_as_payments_are_ticked_off(host):
    host.start().hand("5", "Ann", "Ann", "Bo")
    host.do("end")
    plan = [payment[:3] for payment in host.night.payments]
    assert plan == [("Cy", "Ann", 5), ("Di", "Ann", 3), ("Di", "Bo", 2)]
    host.do("payments", payment=1)
    host.do("rename", player="Di", name="Dee")
    assert "Cy pays Ann $5\nDee pays Ann $3 (paid)\nDee pays Bo $2" in host.client.get(host.address).text
    assert "no such payment" in host.refused("payments", payment=3)


def test_results_add_up_across_nights_but_not_across_currencies_or_discarded_nights(host, client):
    for names, stakes in (("AB", {}), ("ba", {"ante": "0.50"}), ("AB", {"currency": "€"}), ("BA", {})):
        host.start(names, **stakes).hand("3", names[0] if stakes else "A")
        host.do("end")
    host.do("discard")
    results = words(client.get("/poker/nights/results"))
    assert "2 nights for $ Player Nights Won Total A 2 1 $0 B 2 1 $0" in results
    assert "1 night for €" in results
    host.do("restore")
    assert "3 nights for $" in words(client.get("/poker/nights/results"))


def test_names_stay_text_on_every_page(host, client):
    name = '"><script>x</script>{{7*7}}'
    host.start([name, "Bo"], currency="<b>", rebuys="on").hand("20", "Bo")
    pages = ["", "/players", "/history", "/hands/1", "/hands/1/correction"]
    seen = [client.get(host.address + page).text for page in pages]
    host.do("end")
    seen += [
        client.get(f"/poker/{page}").text
        for page in ("nights", "nights/1", "nights/new", "nights/results", "pot?night=1")
    ]
    assert all("&lt;script&gt;x&lt;/script&gt;{{7*7}}" in page and "<script>x" not in page for page in seen)


@pytest.mark.parametrize("path", ["2", "9" * 30, "9" * 30 + "/history", "1/hands/1", "1/hands/0/correction"])
def test_what_is_not_there_is_not_found(host, client, path):
    host.start()
    assert client.get(f"/poker/nights/{path}").status_code == 404


def test_a_guest_sees_the_score_and_the_seats_but_no_other_form_camera_or_code(host, database, tmp_path):
    lan = Lan(("127.0.0.1",), 8013, PhoneSecrets(tmp_path))
    phone = create_app(database, lan=lan).test_client()
    host.start().tap("deal", "checks-down")

    def table_for(secret):
        return phone.get(host.address, headers={"Authorization": f"Bearer {secret}"})

    assert f"{host.address}?key={lan.secrets.guest}" in table_for(lan.secrets.host).text
    page = table_for(lan.secrets.guest)
    assert "Pot $4" in words(page)
    assert "key=" not in page.text
    assert re.findall('<form[^>]* action="([^"]*)"', page.text) == [f"{host.address}/seat"]
    phone.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {lan.secrets.guest}"
    assert Host(phone, database, host.address).send("undo").status_code == 403


def test_a_full_disk_is_reported_and_the_tap_can_be_made_again(host, database):
    host.start(["A" * 40, "B" * 40], rebuys="on")
    with database.read() as sql:
        sql.execute("PRAGMA max_page_count = 1")  # which is to say: no more than it has
    answers = (host.send("rebuy", player="A" * 40, chips="1") for _ in range(50))
    saved, refusal = next(
        (count, answer) for count, answer in enumerate(answers) if answer.status_code != 303
    )
    assert (refusal.status_code, "is full, so that was not saved" in refusal.json["error"]) == (503, True)
    assert host.stacks == [20 + saved, 20]
    with database.read() as sql:
        sql.execute("PRAGMA max_page_count = 1000")
    host.do("rebuy", player="A" * 40, chips="1")


def test_a_finished_hand_can_be_stepped_through_however_it_was_scored(host):
    host.start().tap("deal", "bet", "fold", "fold", "fold")
    assert "Ann bets" in host.see("/hands/1/replay?step=2")
    host.start(scoring="paid").do("paid", each="3")
    host.do(
        "showdown",
        owner=["Ann", "Bo", "Cy", "Di"],
        **pyramids("As/Kd Kc/2c 3c 4c", "Ah/Qd Qc/2d 3d 9d", "2h/3h 4h/5h 6h 8s", "2s/3s 4s/5s 6s 9h"),
    )
    steps = [host.see(f"/hands/1/replay?step={step}") for step in (1, 2, 3)]
    assert "straight flush" in steps[-1]


def test_k4_a_table_chooses_its_cap_no_ante_and_a_double_bet(host, client):
    host.start(["Ann", "Bo"], ante="0", raises="1", double_bet="on").tap("deal", "checks-down")
    host.do("showdown", by="winners")
    assert "Nothing was bet" in host.see("/history")
    host.tap("deal", *["checks-round"] * 3, "bet", "raise")
    assert "Pot $6 no raises left" in host.see()
    assert 'name="double-bet" checked' in client.get("/poker/nights/new").text


def test_a_game_after_a_final_stacks_night_does_not_inherit_its_chip(host, client):
    assert host.start(scoring="stacks").night.table.rules.money.chip == 1
    assert 'name="chip" value=""' in client.get("/poker/nights/new").text
    assert host.start(scoring="stacks", currency="¥").night.table.rules.money.chip == 100


@pytest.mark.parametrize(
    ("scoring", "path", "form"),
    [
        ("paid", "paid", {"each": "250"}),
        ("bets", "rebuy", {"player": "Bo", "chips": "250"}),
        ("bets", "join", {"name": "Eve", "chips": "250"}),
        ("stacks", "count", {**numbered("stack", (250, 37.5, 20, 20)), "share": "on"}),
    ],
)
def test_an_amount_far_above_every_stack_is_queried(host, scoring, path, form):
    assert host.start(scoring=scoring, rebuys="on").refused(path, **form).endswith("?")
    host.do(f"{path}?confirmed=yes", **form)


@pytest.mark.parametrize("slip", [{"ante": "25"}, {"stack_1": "2000"}])
def test_so_is_one_in_the_set_up(client, slip):
    assert client.post("/poker/nights", data=set_up(**slip), headers=AS_JSON).headers["Needs-Confirming"]


def test_a_tap_that_is_sent_again_counts_once_and_is_not_refused(host, client):
    def twice(address, form):
        headers = {"Idempotency-Key": address}
        return {client.post(address, data=form, headers=headers).status_code for _ in range(2)}

    host.start()
    assert twice(f"{host.address}/tap", {"do": "deal", "version": 1}) == {303}
    assert twice(f"{host.address}/undo", {"version": 2}) == {303}
    assert twice(f"{host.address}/end", {"version": 2}) == {409}
    assert host.night.version == 3


def test_a_discarded_night_says_so_and_takes_no_taps(host):
    host.start().hand("2", "Ann")
    assert "It can be brought back" in host.refused("discard", ask="on")
    host.do("discard?confirmed=yes", ask="on")
    assert all("has been discarded" in host.see(page) for page in ("", "/players", "/history", "/hands/1"))
    assert buttons(host) == []
    assert "has been discarded" in host.refused("tap", do="deal")


def test_names_that_differ_invisibly_are_one_name(host, client):
    host.start(["Ann", "Bo", "Cy"], rebuys="on")
    assert "Two players are called" in host.refused("join", name="A\u200bnn", chips="5")
    assert "Two players are called" in host.refused("rename", player="Bo", name="Ann\u2060")
    host.do("leave", player="Cy")
    host.do("join", name="cy\u200e", chips="20")
    host.do("end")
    host.start(["Ann\u200b", "Mary\r\nJo"]).do("end")
    assert "Ann 2 0 $0 Bo 1 0 $0 Cy 1 0 $0 Mary Jo 1" in words(client.get("/poker/nights/results"))


def test_a_first_game_has_chips_and_rebuys_and_a_freezeout_is_never_handed_on(host, client):
    for _ in range(2):
        form = client.get("/poker/nights/new").text
        assert 'value="stacks" checked' in form
        assert 'name="rebuys" checked' in form
        host.start(scoring="stacks", ante="not on show")
    assert host.start(scoring="stacks", each_paid="on").night.settings.scoring == "paid"
    assert host.start(scoring="bets", each_paid="on").night.settings.scoring == "bets"


def test_tonight_is_the_game_in_progress_or_else_a_new_one(host, client, monkeypatch):
    def leads_to():
        return client.get("/poker/nights/tonight").location

    assert leads_to() == "/poker/nights/new"
    assert host.start().address == leads_to()
    monkeypatch.setattr(nights, "_now", lambda: datetime.now(UTC) + timedelta(days=7))
    assert leads_to() == "/poker/nights/new"


def test_rebuys_can_be_allowed_during_a_freezeout_and_even_as_it_is_won(host):
    host.start(["Ann", "Bo", "Cy"], stack_1="5").hand("5", "Ann")
    assert "Bo has no chips. Allow rebuys" in host.see()
    assert "freezeout" in host.refused("rebuy", player="Bo", chips="5")
    host.hand("15", "Ann")
    assert "Allow rebuys, and play on" in host.see()
    host.do("allow-rebuys")
    host.do("rebuy", player="Bo", chips="5")
    host.do("hands/1/void")
    assert (host.night.table.is_over, host.night.payments, host.night.table.rules.rebuys) == (False, (), True)


def test_undoing_the_final_count_offers_it_again_even_after_a_rebuy(host, client):
    host.start(["Ann", "Bo"], scoring="stacks", rebuys="on").do(
        "count", **numbered("stack", (45, 15)), share="on"
    )
    host.do("undo")
    host.do("rebuy", player="Bo", chips="20")
    assert re.findall(r'name="stack-\d" value="(\d*)"', client.get(host.address).text) == ["45", "15"]


def test_the_rows_of_what_each_paid_keep_their_places_and_their_owners(host, client):
    host.start(scoring="paid").hand("2", "Ann")
    page = client.get(host.address).text
    assert re.findall(r'data-whose="(\w+)"', page) == ["Ann", "Bo", "Cy", "Di"]
    host.do("paid", **{re.search(r'data-whose="Ann".*?name="(folded-\d)"', page, re.S)[1]: "on"})
    assert [seat.name for seat in host.night.table.hand.seats if seat.folded] == ["Ann"]
    assert page.index("On to the showdown") < page.index('class="felt')


def test_stars_say_for_which_pot_and_only_a_tie_or_a_side_pot_cites_a_rule(host):
    cards = pyramids("As/Kd Kc/2c 3c 4c", "Qh/Ad Ah/5s 7d 9h", "Js/2d 2h/6c 8d Th")
    host.start(["Ann", "Bo", "Cy"], stack_0="2").do("paid", each="2")
    host.do("showdown", owner=["Ann", "Bo", "Cy"], **cards)
    assert not re.search(r"\bK\d|★", host.see() + host.see("/hands/1") + host.see("/history"))
    host.do("paid", each="8")
    host.do("showdown", owner=["Ann", "Bo", "Cy"], **cards)
    assert "★ Main pot: middle ★ Side pot: top, middle " in host.see()
    assert set(re.findall(r"\bK\d+", host.see())) == {"K9"}


def test_the_night_is_ended_from_the_table_once_that_is_confirmed(host):
    assert "End the night and settle up" in host.start().see()
    assert host.refused("end", ask="on").endswith("?")
    host.do("end?confirmed=yes", ask="on")
    assert host.night.table.is_over
