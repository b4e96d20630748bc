"""Many nights together: their dates, totals, payments and exports."""

import csv
import html
import io
import random
import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest

from companion.night import exchange, settling
from companion.night.season import seasons
from companion.night.state import Settings, table_of_nets
from companion.store.nights import Nights
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Rename
from pyramid_core.poker.text.typed_books import settle_books
from tests.companion.night.host import AS_JSON, words

SEASON = "/poker/nights/results"


def save(client, day, currency="$", chip=100, **nets):
    form = {"name": list(nets), "net": list(nets.values()), "currency": currency, "chip": chip, "date": day}
    return client.post("/poker/settle-up/night", data=form, headers=AS_JSON)


def tick(client, payment, dates="", key=None, seen=None):
    seen = seen or re.search(r'name="seen" value="(\d+)"', client.get(SEASON + dates).text)[1]
    form, headers = {"seen": seen, "plan": "0.0", "payment": payment}, {"Idempotency-Key": key or ""}
    return client.post(f"{SEASON}/payments{dates}", data=form, headers=headers | AS_JSON).status_code, seen


def chat(answer):
    return html.unescape(re.search('data-copy="([^"]*)"', answer.text)[1]).splitlines()


@pytest.fixture
def january(client):
    save(client, "2024-01-05", Ann=30, Bo=-20, Cy=-10)
    save(client, "2024-01-12", chip=50, bo=30, Cy=-20, Di=-10)
    save(client, "2024-01-19", Cy=5, Ann=-5)


@pytest.mark.usefixtures("january")
class TestJanuary:
    def test_the_nights_are_netted_into_few_payments_and_copied_for_a_chat(self, client):
        assert chat(client.get(SEASON)) == [
            "Pyramid poker, 5 Jan 2024 to 19 Jan 2024, 3 nights: Ann +$25, Bo -$5, Di -$5, Cy -$15",
            *("Bo pays Ann $5", "Cy pays Ann $15", "Di pays Ann $5"),
        ]
        assert "Running totals" in words(client.get(SEASON))

    def test_a_range_of_dates_takes_in_both_ends(self, client):
        for dates in ("from=2024-01-12&to=2024-01-19", "to=2024-01-12&from=2024-01-19", "from=2024-01-06"):
            assert "2 nights Player Nights Won Total Bo 1 1 +$15" in words(client.get(f"{SEASON}?{dates}"))
        assert "No night was finished between" in words(client.get(f"{SEASON}?to=2023-01-01"))
        assert "must be written as" in client.get(f"{SEASON}?to=soon", headers=AS_JSON).json["error"]

    def test_what_was_paid_on_the_night_is_not_asked_for_again(self, client):
        client.post("/poker/nights/1/payments", data={"version": 1, "payment": 0})
        assert chat(client.get(SEASON))[1:] == ["Cy pays Bo $15", "Di pays Ann $5"]

    def test_a_tick_changes_no_other_payment_and_counts_once_when_sent_again(self, client):
        status, seen = tick(client, 1, key="a")
        assert (status, tick(client, 1, key="a", seen=seen)[0], tick(client, 0, key="b", seen=seen)[0]) == (
            303,
            303,
            409,
        )
        assert chat(client.get(SEASON))[1:] == ["Bo pays Ann $5", "Cy pays Ann $15 (paid)", "Di pays Ann $5"]

    def test_nobody_is_asked_twice_on_a_night_s_page_or_under_other_dates(self, client):
        tick(client, 1)
        assert "settled together with others" in words(client.get("/poker/nights/1"))
        assert len(chat(client.get("/poker/nights/1"))) == 1
        assert client.post("/poker/nights/1/payments", data={"version": 1, "payment": 0}).status_code == 400
        first = client.get(f"{SEASON}?to=2024-01-05")
        assert chat(first)[-3:-1] == ["Cy pays Ann $15 (paid)", "Di pays Ann $5"]
        assert "also settle 2 nights outside these dates" in chat(first)[-1]
        tick(client, 1)
        assert "Bo pays Ann $20" in words(client.get("/poker/nights/1"))

    def test_once_all_is_paid_a_new_night_starts_afresh(self, client):
        for payment in range(3):
            tick(client, payment)
        assert "Nobody owes anything. Bo has paid Ann $5" in words(client.get(SEASON))
        save(client, "2024-01-26", Di=7, Ann=-7)
        assert chat(client.get(SEASON))[1:] == ["Ann pays Di $7"]
        assert "Paid earlier Bo has paid Ann $5" in words(client.get(SEASON))

    def test_a_payment_follows_its_payer_s_new_name(self, client):
        tick(client, 2)
        client.post("/poker/nights/2/rename", data={"version": 1, "player": "Di", "name": "Dee"})
        assert chat(client.get(SEASON))[1:] == ["Bo pays Ann $5", "Cy pays Ann $15", "Dee pays Ann $5 (paid)"]

    def test_one_csv_has_a_date_and_a_night_in_each_row(self, client, host):
        host.start(["=Ann", "Bo"], currency="€", date="2024-01-13").hand("2", "Bo")
        host.do("end")
        text = client.get(f"{SEASON}.csv?from=2024-01-13").data.decode("utf-8-sig")
        assert list(map(",".join, csv.reader(io.StringIO(text)))) == [
            "date,night,player,bought,net,currency",
            *("2024-01-13,4,'=Ann,20.00,-2.00,€", "2024-01-13,4,Bo,20.00,2.00,€"),
            *("2024-01-19,3,Cy,,5.00,$", "2024-01-19,3,Ann,,-5.00,$"),
        ]
        assert "2024-01-12;2;bo;;15,00;$" in client.get(f"{SEASON}.csv?decimal=comma").text

    @pytest.mark.parametrize("marks", ["", "?decimal=comma"])
    def test_the_csv_settles_up_as_the_season_does(self, client, host, marks):
        host.start(["Ann", "Bo"]).hand("2", "Bo")
        host.do("end")
        books = settle_books(client.get(f"{SEASON}.csv{marks}").data.decode("utf-8-sig"))
        assert books.nets == {"Ann": 23, "Bo": -3, "Cy": -15, "Di": -5}


def test_a_night_can_be_dated_in_the_past_and_its_chat_text_says_when(host, client):
    host.start(date="2023-06-30").do("end")
    assert chat(client.get(host.address))[0].startswith("Pyramid poker, 30 Jun 2023: ")
    host.do("date", date="2023-07-01")
    assert host.night.day == date(2023, 7, 1)
    for day in (date.today() + timedelta(days=1), "1999-01-01"):
        assert "up to today" in host.refused("date", date=day)


def test_saved_books_claim_no_buy_ins_count_once_and_travel_as_an_export(host, client):
    nets = {f"P{number}": 1 for number in range(11)} | {"Zoë": -11}
    host.address = save(client, "2024-02-02", **nets).location
    assert save(client, "2024-02-02", **nets).location == host.address
    assert "Player Net P0 +$1" in host.see()
    assert all("Bought" not in host.see(page) for page in ("", "/history", "/players"))
    again = exchange.from_json(client.get(f"{host.address}/export.json").data)
    assert (again.change.entries, again.change.payments) == (host.ledger, host.night.payments)
    assert 'name="buy-in" value="20"' in client.get("/poker/nights/new").text


@pytest.mark.parametrize(
    "nets", [{"Ann": 5, "Bo": -4}, {"Ann": 0}, {"Ann": 1, "ann": -1}, {"Ann": "x", "Bo": 0}]
)
def test_books_that_do_not_add_up_are_not_saved(host, client, nets):
    assert (save(client, "", **nets).status_code, host.nights.all()) == (400, [])


def any_nets(chance, people):
    names = chance.sample(people, chance.randint(2, min(len(people), 9)))
    nets = {name: chance.randint(-30, 30) for name in names[1:]}
    return nets | {names[0]: -sum(nets.values())}


def act_at_random(nights, chance, people, day):
    every, what = nights.all() + nights.all(discarded=True), chance.random()
    night = chance.choice(every) if every else None
    if what < 0.35 or not night:
        table = table_of_nets(any_nets(chance, people), poker.Money("$", chance.choice([1, 25, 100])))
        nights.start(table, Settings("nets", 1), at=datetime.combine(day(), datetime.min.time(), UTC))
    elif what < 0.45:
        nights.change(night.id, night.version, lambda night: night.tick(chance.randrange(3)))
    elif what < 0.5:
        rename = Rename(chance.choice(list(night.table.stacks)), chance.choice(people))
        nights.change(night.id, night.version, lambda night: night.play([rename]))
    elif what < 0.55:
        nights.undo(night.id, night.version)
    elif what < 0.6:
        nights.set_discarded(night.id, not night.discarded)
    elif plans := [
        plan for each in seasons(*nights.all_with_plans(), *sorted([day(), day()])) for plan in each.plans
    ]:
        plan = chance.choice(plans)
        ticked = settling.ticked(plan.payments, chance.randrange(len(plan.payments)))
        nights.change_season_plan(lambda: plan._replace(payments=ticked))


def left_owing(season):
    """The totals, less every payment that is on show here or has been ticked on a night's own page."""
    owed, paid_apart = Counter({own.name: own.total for own in season.ranked}), list(season.nights)
    for plan in season.plans:
        owed = settling.still_owed(owed, plan.payments)
        paid_apart += season.outside(plan)
        for night in season.outside(plan):
            owed.update({name: net * night.table.rules.money.chip for name, net in night.table.nets.items()})
    for night in paid_apart:
        chip = night.table.rules.money.chip
        made = [each._replace(chips=each.chips * chip) for each in night.payments if each.made]
        owed = settling.still_owed(owed, made)
    return {name: cents for name, cents in owed.items() if cents}


@pytest.mark.parametrize(("seed", "size"), [(0, 3), (1, 5), (2, 6), (3, 8), (4, 26)])
def test_the_season_s_payments_always_square_its_nets(database, seed, size):
    chance, nights, people = random.Random(seed), Nights(database), [f"P{number}" for number in range(size)]

    def day():
        return date(2024, 1, chance.randint(1, 28))

    with database.write():
        for _ in range(60 if size < 20 else 20):
            with suppress(InputError):
                act_at_random(nights, chance, people, day)
            for dates in ((), sorted([day(), day()])):
                for season in seasons(*nights.all_with_plans(), *dates):
                    assert left_owing(season) == {}
                    pending = [each for plan in season.plans for each in plan.payments if not each.made]
                    assert not {each.payer for each in pending} & {each.payee for each in pending}
    assert any(night.season_plan for night in nights.all())


def test_a_season_of_more_people_or_money_than_one_night_can_have_is_still_squared():
    nets = {f"P{number}": 7 * number + 1 for number in range(24)} | {"Rich": 10**12}
    nets["Poor"] = -sum(nets.values())
    assert not any(settling.still_owed(nets, settling.squaring(nets, ())).values())
