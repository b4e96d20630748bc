"""Learning poker in real Chromium, at a phone's size."""

import re

import pytest
from playwright.sync_api import expect

from companion.night.state import Settings
from companion.store.nights import Nights
from companion.web.learn import practice
from pyramid_core import poker
from pyramid_core.poker.actions import Bet, Deal, End, Rename, Void
from tests.companion.learn.holding import hold
from tests.companion.tapping import double_tap


@pytest.mark.slow
def test_a_practice_hand_is_played_to_its_end(page, monkeypatch):
    monkeypatch.setattr(practice, "_new_seed", lambda: 5)
    page.goto("/poker/practice")
    page.get_by_role("button", name="Deal").tap()
    page.wait_for_url("**/table?*")  # and for its scripts
    page.locator("[data-dealt='0']").tap()
    page.locator("[data-dealt='5']").tap()
    expect(page.locator("#lay")).to_have_attribute("value", "512340")
    moves = page.locator("[name=moves]")
    while not page.get_by_role("link", name="Step through it").count():
        before = moves.get_attribute("value")
        press(page.locator("#lay, #check:enabled, #call:enabled, [id^=flip-]").first)
        expect(moves).not_to_have_attribute("value", before)
    expect(page.locator(".reasons")).to_contain_text("Bottom")
    press(page.get_by_role("link", name="Step through it"))
    page.get_by_role("link", name="Next").tap()
    expect(page.locator(".stepper")).to_contain_text("2 of")


@pytest.fixture
def my_hand(page):
    """The page, with cards in it. Gives what it says to do."""
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto("/poker/my-hand")
    hold(page)
    return page.locator("[data-headline]")


def press(locator):
    """By the keyboard, which is never taken for half of a double tap."""
    expect(locator.page.locator(".asking, [aria-busy=true]")).to_have_count(0)
    locator.press("Enter")


def flip_as_advised(page):
    page.locator("label:has(.hinted) input").tap()


def is_uncovered(locator):
    return locator.evaluate("""(part) => {
        const box = part.getBoundingClientRect();
        const isOnTop = (y) => part.contains(document.elementFromPoint(box.x + box.width / 2, y));
        return [box.top + 3, box.bottom - 3].every(isOnTop);
    }""")


def test_my_hand_is_one_screen_takes_the_betting_and_outlasts_a_reload_and_back(page, my_hand):
    assert is_uncovered(page.get_by_role("button", name="Next hand"))
    flip_as_advised(page)
    expect(my_hand).to_contain_text("next.")
    press(page.locator("#bet"))
    expect(page.locator("#betting")).to_contain_text("Pot $5")
    press(page.get_by_role("button", name="They all call to you"))
    expect(page.locator("#betting")).to_contain_text("Pot $7 What did you do?")
    advice = page.locator(".laid-out").inner_text()
    for leave_and_return in (page.reload, lambda: (page.goto("/poker/rankings"), page.go_back())):
        leave_and_return()
        expect(page.locator(".laid-out")).to_have_text(advice, use_inner_text=True)
    assert not re.search("As|Kd", page.url)
    press(page.get_by_role("button", name="Undo Opponent 3’s call"))
    expect(page.locator("#betting")).to_contain_text("Pot $6")
    press(page.get_by_role("button", name="Next hand"))
    expect(page.locator(".held [data-card]")).to_have_count(0)
    page.reload()
    expect(page.locator("[name=dealer]")).to_have_value("1")


@pytest.mark.usefixtures("my_hand")
def test_a_double_tap_checks_for_one_player_and_a_bet_with_no_answer_can_be_sent_again(page):
    double_tap(
        page.locator("#check"), lambda: expect(page.locator("#betting")).to_contain_text("did Opponent 2")
    )
    page.route("**/poker/my-hand", lambda route: route.abort(), times=1)
    press(page.locator("#bet"))
    expect(page.locator(".to-do")).to_be_hidden()
    press(page.get_by_role("button", name="Send again"))
    expect(page.locator("#undo-bet")).to_have_text("Undo Opponent 2’s bet")


@pytest.mark.slow
def test_my_hand_follows_a_night_through_a_rename_a_misdeal_and_its_end(page, database, my_hand):
    nights = Nights(database)
    number = nights.start(poker.Table.start({"Ann": 20, "Bo": 20, "Sy": 20}), Settings("bets", 20))

    def play(*actions):
        nights.change(number, nights.get(number).version, lambda night: night.play(actions))

    play(Rename("Sy", "Cy"))
    press(page.get_by_text("Change", exact=True))
    expect(page.locator("#night")).to_contain_text("Yes, I am Cy")
    page.locator("#night").select_option(label="Yes, I am Bo")
    expect(page.locator("[data-name]")).to_have_text(["Cy", "Ann"])
    play(Deal(), Bet("Ann"))
    page.reload()
    expect(page.locator("#figures")).to_contain_text("Ann bet once")
    play(Void())
    expect(page.locator("#my-hand")).to_contain_text("That was a misdeal")
    nights.undo(number, nights.get(number).version)
    expect(my_hand).to_contain_text(", then ")
    play(Void())
    play(End())
    expect(page.locator("#my-hand")).to_contain_text("That night is over")
    methods = []
    page.on("request", lambda request: methods.append(request.method))
    for _ in range(2):
        page.wait_for_event("request")
    assert set(methods) == {"GET"}


@pytest.mark.usefixtures("my_hand")
@pytest.mark.slow
def test_advice_and_errors_show_beside_the_pot_as_it_is_typed(page):
    page.get_by_text("Stakes", exact=True).tap()
    beside = page.locator("[data-beside-fields]")
    page.get_by_label("To call").fill("1")
    expect(beside).to_contain_text("what is in the pot")
    page.get_by_label("The pot", exact=True).fill("9")
    expect(beside).to_contain_text("Raise.")


def test_no_advice_rests_on_a_card_that_a_picture_left_in_doubt(page):
    cards = [
        {"card": card, "sure": card != "4c", "alternatives": []}
        for card in ("As", "Kd", "Kc", "2c", "3c", "9h", "4c")
    ]
    page.route("**/read", lambda route: route.fulfill(json={"cards": cards}))
    page.goto("/poker/my-hand")
    page.get_by_label("7, burn 1").check()
    expect(page.get_by_role("button", name="Your card 7")).to_be_visible()
    page.locator(".picture-take input").set_input_files(
        {"name": "a", "mimeType": "image/png", "buffer": b"a"}
    )
    expect(page.locator("[data-reading]")).to_contain_text("question mark")
    expect(page.locator("[data-headline]")).to_have_count(0)
    press(page.get_by_role("button", name="The cards are right"))
    expect(page.locator(".laid-out .burnt [data-card]")).to_have_attribute("data-card", "9h")


def test_the_button_that_stands_out_is_the_one_that_is_advised(page):
    def colours():
        return page.locator(".bets :enabled").evaluate_all(
            "all => Object.fromEntries(all.map((each) => [each.id, getComputedStyle(each).backgroundColor]))"
        )

    page.goto("/poker/my-hand")
    hold(page, ["7h", "6d", "3h", "9s", "5d", "2h"])
    for letter, turn in (("#bet", "Opponent 2"), ("#raise", "Opponent 3"), ("#raise", "you")):
        press(page.locator(letter))
        expect(page.locator("#betting")).to_contain_text(f"did {turn}")
    expect(page.locator("[data-headline]")).to_contain_text("fold")
    assert colours()["fold"] != colours()["call"] == colours()["raise"]


def test_with_seven_opponents_each_button_is_in_view_and_in_a_place_of_its_own(page):
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto("/poker/practice/table?game=6.5.1.0.20.20.20.20.20.20.20.20")
    page.locator("#lay").tap()
    press(page.locator("#flip-3"))
    expect(page.locator(".bets")).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    assert is_uncovered(page.locator(".turn"))
    check, call = (page.locator(name).bounding_box() for name in ("#check", "#call"))
    assert check["x"] + check["width"] <= call["x"]


def test_the_demonstration_has_an_introduction_and_its_stepper_covers_nothing(page):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto("/poker/demo")
    expect(page.locator(".telling")).to_contain_text("Watch four computers play a hand.")
    page.goto("/poker/demo?step=6")
    assert all(
        map(
            is_uncovered,
            [*page.locator(".players > li").all(), page.locator(".stepper"), page.locator(".telling")],
        )
    )
