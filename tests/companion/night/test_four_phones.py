"""A host and three guests play a night with no chips, each on a phone of their own, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.companion.conftest import PHONE
from tests.companion.learn.holding import hold
from tests.companion.night.tapping import button, press, stacks

BO_S_CARDS = ["As", "Kd", "Kc", "2c", "3c", "4c"]


@pytest.fixture
def app(lan_app):
    return lan_app


@pytest.fixture
def phones(browser, live_server, lan):
    """Di is the host. Chromium keeps secure cookies for loopback, so the guards are the real ones."""
    pages, faults = {}, []
    for name in ("Ann", "Bo", "Cy", "Di"):
        pages[name] = browser.new_context(base_url=live_server, **PHONE).new_page()
        pages[name].on("pageerror", lambda error: faults.append(error.message))
        pages[name].goto(f"/poker/nights?key={lan.secrets.host if name == 'Di' else lan.secrets.guest}")
    yield pages
    for page in pages.values():
        page.context.close()
    assert not faults


@pytest.mark.slow
def test_a_night_from_four_phones(phones, host, lan):
    ann, bo, cy, di = phones.values()
    chores, overheard = [], []
    for page in (ann, cy, di):
        page.on("response", overheard.append)

    def caught_up(page):
        expect(page.locator("[data-version]")).to_have_attribute("data-version", str(host.night.version))

    def act(page, name):
        caught_up(page)
        version = host.night.version
        press(page, name)
        expect(page.locator("[data-version]")).to_have_attribute("data-version", str(version + 1))

    def chore(name):
        chores.append(host.night.table.hands_played)
        act(di, name)

    def play(turns):
        for turn in turns.split(", "):
            name, action = turn.split()
            act(phones[name], re.compile(rf"^{action}\b"))

    def showdown(*names):
        caught_up(di)
        for row, name in zip(("Top", "Middle", "Bottom"), names, strict=True):
            chores.append(host.night.table.hands_played)
            di.get_by_role("group", name=row).get_by_label(name).press("Space")
        chore("Pay the pot")

    di.get_by_role("link", name="New game").press("Enter")
    di.get_by_label("The app is the chips").check()
    for seat, name in enumerate(phones, 1):
        di.get_by_label(f"Name of player {seat}").fill(name)
    di.get_by_label("Player 4 deals first").check()
    press(di, "Start the game")
    host.address = "/poker/nights/1"
    di.get_by_text("Let players use their own phones").press("Enter")
    for name, page in phones.items():  # the guests were waiting on the list of nights
        page.wait_for_url(f"**{host.address}")
        press(page, f"I am {name}")
        expect(page.locator(".seat", has_text="you")).to_contain_text(name)
    expect(di.locator("#phones")).to_contain_text("4 seated")

    chore("Deal hand 1")
    hold(bo, BO_S_CARDS)
    expect(button(bo, "Fold")).to_be_disabled()
    play("Ann Bet")

    # A reload keeps Bo's seat and his cards.
    bo.reload()
    expect(bo.locator("[data-headline]")).to_contain_text(", then ")
    play("Bo Raise")

    # Cy's tap arrives, and its answer is lost.
    cy.route("**/turn", lambda route: (route.fetch(), route.abort()), times=1)
    caught_up(cy)
    press(cy, "Call")
    with cy.expect_response("**/turn") as again:
        press(cy, "Send again")
    assert again.value.status == 303
    play("Di Call")

    # Ann calls just as the host calls for her. Both taps are held until both have been made.
    held = []
    for page, path in ((ann, "**/turn"), (di, "**/tap")):
        caught_up(page)
        page.route(path, lambda route: held.append(route), times=1)
        with page.expect_request(path):
            press(page, re.compile("^Call"))
    with ann.expect_response("**/turn") as first, di.expect_response("**/tap") as second:
        for route in held:
            route.continue_()
    assert sorted([first.value.status, second.value.status]) == [303, 409]
    assert [action.do for action in host.night.playing] == ["deal", "bet", "raise", "call", "call", "call"]

    play("Bo Bet, Cy Fold, Di Fold, Ann Call, Ann Check, Bo Check, Ann Check, Bo Check, Ann Check, Bo Check")
    assert all(page.locator(".card[data-card]").count() == 0 for page in (ann, cy, di))
    showdown("Bo", "Ann", "Bo")
    for page in phones.values():
        expect(stacks(page)).to_have_text(["$21", "$25", "$17", "$17"])
    expect(bo.locator(".entering")).to_be_visible()
    assert not [
        each.url for each in overheard if "my-hand" in each.url and "Kd" in (each.request.post_data or "")
    ]

    # Ann is off the network while the others play, and catches up when she is back.
    ann.context.set_offline(True)
    chore("Deal hand 2")
    play("Bo Bet, Cy Fold, Di Fold")
    expect(ann.locator("[data-offline]")).to_be_visible()
    ann.context.set_offline(False)
    play("Ann Fold")
    assert [chores.count(hand) for hand in (0, 1)] == [5, 1]

    chore("Deal hand 3")
    caught_up(cy)
    lan.secrets.renew()
    with cy.expect_response("**/turn") as refusal:
        press(cy, "Fold")
    assert (refusal.value.status, host.night.table.hand.turn) == (403, "Cy")
    expect(cy.locator("[data-shut-out]")).to_be_visible()
