"""Poker night as a host has it: real Chromium, at a phone's size."""

import pytest
from playwright.sync_api import expect

from tests.companion.night.host import numbered
from tests.companion.night.tapping import button, press, stacks, tap_winners
from tests.vision.samples import FOLDER, SHOWDOWN


def tap(page, name):
    """Taps a button that changes the night, and waits for the next screen."""
    version = int(page.locator("[data-version]").get_attribute("data-version"))
    press(page, name)
    expect(page.locator("[data-version]")).to_have_attribute("data-version", str(version + 1))


@pytest.mark.slow
def test_four_players_play_to_a_winner(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/poker/nights/tonight")
    page.get_by_label("The app is the chips").tap()
    page.get_by_text("Other options").tap()
    page.get_by_label("Rebuys").uncheck()
    for seat, name in enumerate(("Ann", "Bo", "Cy", "Di"), 1):
        page.get_by_label(f"Name of player {seat}").fill(name)
    for field, amount in (("buy-in", "$9"), ("stack-3", "6"), ("ante", "3"), ("bet", "3,00")):
        page.locator(f"[name={field}]").fill(amount)
    page.get_by_label("Player 4 deals first").tap()
    press(page, "Start the game")

    # An undo, and then a side pot whose showdown is read from a picture.
    for name in ("Deal hand 1", "Fold", "Undo", "Bet $3", "Raise $3", "Everyone calls"):
        tap(page, name)
    page.get_by_label("Photo or cards").tap()
    page.locator(".picture-take input").set_input_files(FOLDER / "showdown.jpg")
    expect(page.locator("[data-reading]")).to_contain_text("the others follow clockwise")
    page.get_by_label("Owner of pyramid 2").select_option("Bo")
    on_the_table = " ".join(SHOWDOWN).split()
    for place in page.locator(".card-field").evaluate_all(
        "fields => fields.flatMap((field, place) => field.querySelector('.doubtful, .slot') ? place : [])"
    ):
        page.locator(".card-field button").nth(place).tap()
        page.keyboard.type(on_the_table[place])
    expect(stacks(page)).to_have_text(["$0"] * 4)  # no money has moved yet
    tap(page, "The cards are right. Pay the pot")
    expect(page.locator(".reasons")).to_contain_text("Side pot of $9, between Ann, Bo and Cy")
    expect(stacks(page)).to_have_text(["$22", "$3", "$0", "$8"])

    # A three-way split.
    tap(page, "Deal hand 2")
    tap(page, "Checks to the end")
    page.get_by_label("Tap the winners").tap()
    tap_winners(page, "Ann", "Bo", "Di")
    tap(page, "Pay the pot")
    expect(page.locator(".reasons")).to_contain_text("$1 each to Bo, Di and Ann")

    # The main pot's winner takes the side pot too, without being tapped again.
    for name in ("Deal hand 3", "Bet $3", "Raise", "Everyone calls"):
        tap(page, name)
    tap_winners(page, "Ann")
    tap(page, "Pay the pot")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ann wins")
    tap(page, "Di pays Ann $6")
    press(page, "Copy for a chat")
    expect(page.locator(".toast")).to_contain_text("Copied")
    chat = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert chat[1:] == ["Bo pays Ann $9", "Cy pays Ann $9", "Di pays Ann $6 (paid)"]


def test_side_pots_ask_only_for_the_rows_that_the_pot_before_leaves_open(page, host):
    host.start(["Ann", "Bo", "Cy", "Di"], stack_0="2", stack_1="4").do("paid", each="6")
    page.goto(host.address)
    rows = page.locator(".winners").filter(visible=True)
    expect(rows).to_have_count(3)
    for row, name, asked in ((0, "Di", 3), (1, "Cy", 3), (2, "Ann", 4), (3, "Bo", 5), (4, "Cy", 5)):
        rows.nth(row).get_by_label(name).tap()
        expect(rows).to_have_count(asked)
    tap(page, "Pay the pot")
    assert host.stacks == [3, 2, 22, 19]


def test_a_double_tap_acts_once_the_keys_work_and_other_screens_are_followed(page, host):
    host.start().tap("deal")
    page.goto(host.address)
    turn = page.locator(".seat[aria-current] bdi")
    # The second half lands on the next screen, and carries its own time however slow this machine is.
    touches, place = page.context.new_cdp_session(page), button(page, "Fold").bounding_box()
    now = page.evaluate("Date.now() / 1000")
    for moment in (now, now + 0.2):
        for kind in ("mousePressed", "mouseReleased"):
            click = {"x": place["x"] + 9, "y": place["y"] + 9, "button": "left", "clickCount": 1}
            touches.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": moment, **click})
        expect(turn).to_have_text("Bo")
    for key, then in (("b", "Cy"), ("c", "Di"), ("u", "Cy")):
        page.keyboard.press(key)
        expect(turn).to_have_text(then)
    assert [action.do for action in host.night.playing] == ["deal", "fold", "bet"]

    host.tap("call")
    expect(turn).to_have_text("Di")
    page.route("**/version", lambda route: route.abort())
    expect(page.locator("[data-offline]")).to_be_visible()
    host.tap("call")
    page.keyboard.press("f")
    expect(page.locator(".toast")).to_contain_text("that tap was not counted")
    expect(turn).to_have_text("Bo")


def test_a_pot_is_ruled_on_from_the_home_page(page):
    page.goto("/")
    page.locator(".tile", has_text="Rule on a pot").tap()
    page.get_by_label("Who is playing?").fill("Ann, Bo")
    button(page, "Ann, top").tap()
    page.get_by_role("dialog").get_by_label("ace of spades").tap()
    expect(page.get_by_role("dialog", name="Ann, middle 1").get_by_label("ace of spades")).to_be_disabled()
    for filled, card in enumerate("Kd Kc 2c 3d 4h Ah Ks Kh 2d 3h 4s".split(), 1):  # noqa: SIM905
        expect(page.locator(".card-field [data-card]")).to_have_count(filled)
        page.keyboard.type(card)
    page.get_by_label("The pot").fill("9")
    page.keyboard.press("Enter")
    expect(page.locator("#ruling")).to_contain_text("Who dealt?")
    page.locator("#ruling").get_by_role("button", name="Ann").tap()
    expect(page.locator("ul.hands .badge")).to_have_text(["takes $5", "takes $4"])
    expect(page.locator("ul.hands strong")).to_have_text(["Bo", "Ann"])
    expect(page.locator(".pyramid-row.lit")).to_have_count(6)


def test_doubtful_cards_are_asked_about_before_a_pot_can_be_ruled_on(page):
    def seen(cards):
        return [
            {"card": card.strip("?") or None, "sure": "?" not in card, "alternatives": []}
            for card in cards.split()
        ]

    close_ups = iter([seen("As Kd Kc 2c 3c 4h?"), seen("Qh Ad Ah ? 7d 9h")])
    page.route("**/read", lambda route: route.fulfill(json={"pyramids": [next(close_ups)], "advice": []}))
    page.goto("/poker/pot")
    page.get_by_label("The pot").fill("12")
    for doubts in ("1 doubtful card", "2 doubtful cards"):
        page.locator(".picture-take input").set_input_files(
            {"name": "a", "mimeType": "image/png", "buffer": b"a"}
        )
        expect(button(page, doubts)).to_be_visible()
    expect(button(page, "Rule on the pot")).to_have_count(0)
    button(page, "2 doubtful cards").tap()
    page.get_by_role("dialog", name="Pyramid 1, bottom 3").get_by_label("four of clubs").tap()
    page.get_by_role("dialog", name="Pyramid 2, bottom 1").get_by_label("five of spades").tap()
    button(page, "The cards are right. Rule on the pot").tap()
    expect(page.locator("ul.hands .badge")).to_have_text(["takes $8", "takes $4"])


def test_last_week_s_five_are_under_way_in_two_taps_from_home_and_the_pot_knows_them(page, host):
    names = ["Ann", "Bo, Jr.", "Cy", "Di", "Eve"]
    host.start(names, scoring="stacks", date="2024-01-05").do("count", **numbered("stack", [20] * 5))
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto("/")
    page.get_by_role("link", name="Keep the score").tap()
    expect(button(page, "Start the game")).to_be_in_viewport(ratio=1)
    button(page, "Start the game").tap()
    expect(button(page, "rebuys for $20")).to_have_count(5)
    page.get_by_role("link", name="Rule on this pot").press("Enter")
    expect(page.locator(".hand:not([hidden]) option:checked")).to_have_text(names)


def test_books_are_saved_as_a_night_and_paid_off_in_the_season(page, host):
    page.goto("/poker/settle-up")
    page.get_by_label("Paste a list").fill("Ann +12.50\nBo -12.50")
    press(page, "Work out the payments")
    page.locator("#save summary").press("Enter")
    page.get_by_label("The night’s date").fill("2024-03-01")
    press(page, "Save the night")
    page.get_by_role("link", name="The season").press("Enter")
    page.get_by_text("Choose the dates").press("Enter")
    page.get_by_label("From").fill("2024-03-01")
    press(page, "Show")
    page.wait_for_url("**from=2024-03-01*")
    press(page, "Bo pays Ann")
    expect(button(page, "Bo has paid Ann $12.50")).to_be_visible()
    assert ("from=2024-03-01" in page.url, str(host.nights.get(1).day)) == (True, "2024-03-01")
