"""An untidy evening in real Chromium: corrections, lost answers, reloads, and several screens."""

import pytest
from flask import g, request
from playwright.sync_api import expect

from companion.night import exchange
from companion.web.access import Role
from tests.companion.conftest import PHONE
from tests.companion.night.host import numbered
from tests.companion.night.tapping import button, press, stacks, tap_winners

PYRAMIDS = ("As Kd Kc 2c 3c 4c", "Qh Ad Ah 5s 7d 9h", "Js 2d 2h 6c 8d Th", "Tc 3d 3h 6s 8h Qs")


def says(page, text):
    expect(page.locator("main")).to_contain_text(text)


def photograph(page, pyramids):
    """A card marked ? is read with doubt."""
    seen = [
        [{"card": card.strip("?"), "sure": "?" not in card, "alternatives": []} for card in cards.split()]
        for cards in pyramids
    ]
    page.route("**/read", lambda route: route.fulfill(json={"pyramids": seen, "advice": []}))
    page.locator(".picture-take input").set_input_files(
        {"name": "a", "mimeType": "image/png", "buffer": b"a"}
    )
    expect(page.locator(".card-field [data-card]")).to_have_count(6 * len(pyramids))


def visit_a_rule(page):
    page.locator(".rule-link").filter(visible=True).first.tap()
    page.wait_for_url("**/rules/poker#*")
    page.go_back()


@pytest.fixture
def other_screen(browser, live_server):
    contexts = []

    def open_at(address, **options):
        contexts.append(browser.new_context(base_url=live_server, **PHONE, **options))
        screen = contexts[-1].new_page()
        screen.goto(address)
        return screen

    yield open_at
    for context in contexts:
        context.close()


def test_a_correction_is_previewed_and_saves_the_amounts_that_were_typed(page, host):
    host.start(["Ann", "Bo", "Cy"], buy_in="10").hand("6", "Ann", "Ann", "Cy")
    host.hand("6", "Cy")
    page.goto(f"{host.address}/hands/1/correction")
    for name in ("Ann", "Bo"):
        page.get_by_role("group", name="Top").get_by_label(name).tap()
    press(page, "Save the correction")
    says(page, "Carried to the settling up: Ann -$6, Bo +$6")
    assert host.night.table.nets["Bo"] == -10

    page.get_by_role("link", name="Go back").press("Enter")
    expect(page.get_by_role("group", name="Top").get_by_label("Bo")).to_be_checked()
    page.get_by_text("Change what was paid").tap()
    for name in ("Ann", "Bo", "Cy"):
        page.get_by_label(f"What {name} paid").fill("2+1")
    press(page, "Save the correction")
    press(page, "Save this change")
    says(page, "Pot of $9")
    assert host.ledger[1].result.payouts == {"Ann": 3, "Bo": 3, "Cy": 3}


def test_nothing_is_voided_or_discarded_unasked_when_no_script_has_loaded(host, other_screen):
    host.start(["Ann", "Bo"]).hand("5", "Ann")
    host.do("end")
    host.do("payments", payment=0)
    page = other_screen(f"{host.address}/hands/1", java_script_enabled=False)
    press(page, "Void this hand")
    says(page, "Nothing is saved yet")
    assert host.stacks == [25, 15]
    press(page, "Save this change")
    page.get_by_role("link", name="Table", exact=True).tap()
    press(page, "Bo has paid Ann")
    says(page, "Nobody owes anything")
    page.get_by_role("link", name="Players", exact=True).tap()
    press(page, "Discard this night")
    says(page, "Are you sure?")
    assert not host.night.discarded
    press(page, "Yes, go ahead")
    says(page, "Discarded nights")


def test_final_stacks_outlast_a_rebuy_which_can_be_struck_out_after_somebody_has_left(page, host):
    host.start(["Ann", "Bo", "Cy"], scoring="stacks", rebuys="on")
    page.goto(host.address)
    count = page.locator("#count")
    page.get_by_text("count the stacks").tap()
    count.get_by_label("Cy").fill("12.50")
    press(page, "Bo rebuys")
    says(page, "$80 on the table")
    host.do("leave", player="Ann", chips="10")
    says(page, "left with $10")
    expect(count.get_by_label("Cy")).to_have_value("12.50")
    page.get_by_role("link", name="History").press("Enter")
    page.locator("summary", has_text="Bo rebuys").press("Enter")
    press(page, "Strike out")
    press(page, "Save this change")
    says(page, "The night so far")
    page.get_by_role("link", name="Table", exact=True).press("Enter")
    expect(count.get_by_label("Cy")).to_have_value("12.50")  # put back by a script, and required
    count.get_by_label("Bo").fill("37,50")
    press(page, "End the night")
    says(page, "Ann pays Bo $10")


def test_the_pot_page_keeps_its_cards_its_doubts_and_its_ruling(page):
    page.goto("/poker/pot")
    photograph(page, [PYRAMIDS[0], PYRAMIDS[1], "Ac 2d 2h 6c 8d Th?"])
    page.get_by_label("The pot").fill("12")
    page.reload()
    press(page, "Check 1 doubtful card")
    page.keyboard.type("Th")
    press(page, "The cards are right")
    takings = page.locator("ul.hands .badge")
    for leave_and_return in (lambda: None, lambda: visit_a_rule(page), page.reload):
        leave_and_return()
        expect(takings).to_have_text(["takes $8", "takes $4", "nothing"])
    page.go_back()
    expect(page.locator(".card-field [data-card]").filter(visible=True)).to_have_count(18)
    expect(page.get_by_label("The pot")).to_have_value("12")


def test_a_showdown_outlasts_a_rule_s_link_and_its_owners_turn_together(page, host):
    host.start().tap("deal", "checks-down")
    page.goto(host.address)
    tap_winners(page, "Bo")
    page.get_by_label("Photo or cards").tap()
    photograph(page, PYRAMIDS)
    for name in ("Ann", "Bo"):
        page.get_by_label("Owner of pyramid 1").select_option(name)
    page.get_by_label("Tap the winners").tap()
    visit_a_rule(page)
    expect(page.locator(".winners :checked")).to_have_count(3)
    page.get_by_label("Photo or cards").tap()
    assert [owner.input_value() for owner in page.locator("[name=owner]").all()] == ["Bo", "Cy", "Di", "Ann"]
    press(page, "The cards are right")
    expect(stacks(page)).to_have_text(["$19", "$22", "$20", "$19"])
    press(page, "Undo")
    expect(page.locator(".card-field [data-card]")).to_have_count(24)


@pytest.mark.parametrize("arrives", [False, True])
def test_a_tap_that_gets_no_answer_says_so_and_counts_once_when_sent_again(page, host, arrives):
    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    host.start().tap("deal")
    page.goto(host.address)
    page.route("**/tap", lose, times=1)
    press(page, "Fold")
    expect(page.locator(".toast")).to_contain_text("may not have counted")
    with page.expect_response("**/tap") as answer:
        press(page, "Send again")
    expect(page.locator(".seat[aria-current] bdi")).to_have_text("Bo")
    assert (answer.value.status, [action.do for action in host.night.playing]) == (303, ["deal", "fold"])


def test_a_tap_that_hangs_says_so_too(page, host):
    host.start().tap("deal")
    page.clock.install()
    page.goto(host.address)
    page.route("**/tap", lambda route: None, times=1)
    press(page, "Fold")
    page.clock.fast_forward(5000)
    button(page, "Send again").press("Enter")
    expect(page.locator(".seat[aria-current] bdi")).to_have_text("Bo")


@pytest.mark.slow
def test_two_hosts_play_a_freezeout_with_a_misdeal_and_a_player_sitting_out(page, host, other_screen):
    host.start(["Ann", "Bo", "Cy"], buy_in="2")
    page.goto(f"{host.address}/players")
    other = other_screen(host.address)
    page.locator("summary", has_text="Cy").tap()
    press(page, "Sit out")
    says(other, "sitting out")
    press(other, "Deal hand 1")
    page.get_by_text("Something went wrong").press("Enter")
    press(page, "Void a misdeal")
    says(other, "A misdeal")
    expect(stacks(other)).to_have_text(["$2"] * 3)

    other.get_by_text("Enter only what each paid").press("Enter")
    other.get_by_label("What each player still in paid").fill("200")
    page.get_by_role("link", name="Players", exact=True).press("Enter")
    page.locator("summary", has_text="Cy").press("Enter")
    press(page, "Deal back in")
    says(other, "Cy is back in")
    expect(other.get_by_label("What each player still in paid")).to_have_value("200")
    with other.expect_event("dialog") as query:
        other.once("dialog", lambda dialog: dialog.accept())
        press(other, "On to the showdown")
    assert "Did you mean $200?" in query.value.message
    says(page, "The showdown")
    for box in page.get_by_role("checkbox", name="Cy").all():
        box.press("Space")
    press(page, "Pay the pot")
    for screen in (page, other):
        expect(screen.get_by_role("heading", level=1)).to_have_text("Cy wins")


@pytest.mark.slow
def test_a_guest_s_screen_is_current_from_before_the_game_to_being_shut_out(page, host, app):
    app.before_request(
        lambda: setattr(g, "role", Role.GUEST) if "Chrome" in request.user_agent.string else None
    )
    page.goto("/poker/nights")
    says(page, "has not started a game yet")
    host.start().hand("5", "Ann")
    page.wait_for_url(f"**{host.address}")
    page.goto(f"{host.address}/hands/1")
    host.do("hands/1/void")
    says(page, "Void: all chips went back")
    host.do("discard")
    says(page, "has been discarded")
    page.route("**/version", lambda route: route.fulfill(status=403, body="Scan the code to join"))
    expect(page.get_by_text("Ask the host to show you the new one")).to_be_visible()
    expect(page.locator("[data-offline]")).to_be_hidden()


def test_an_open_replay_follows_a_void(page, host):
    host.start().tap("deal", "bet", "fold", "fold", "fold")
    page.goto(f"{host.address}/hands/1/replay")
    page.get_by_role("link", name="Next").press("Enter")
    says(page, "Ann bets")
    host.do("hands/1/void")
    says(page, "Void: all chips went back")


def test_an_older_export_is_shown_before_it_is_imported_and_books_are_settled(page, host):
    host.start()
    file = {"name": "a.json", "mimeType": "text/plain", "buffer": exchange.to_json(host.night, host.ledger)}
    host.hand("5", "Ann")
    page.goto("/poker/nights")
    page.get_by_label("Import a night").set_input_files(file)
    says(page, "takes back 1 hand")
    press(page, "Save this change")
    expect(stacks(page)).to_have_text(["$20"] * 4)

    page.goto("/poker/settle-up")
    page.get_by_label("Or choose a spreadsheet").set_input_files(
        file | {"buffer": "Zoë;5,50\nBo;-5,50".encode("cp1252")}
    )
    says(page, "Bo pays Zoë 5.50")
    page.reload()
    expect(page.get_by_label("Paste a list")).to_have_value("Zoë;5,50\nBo;-5,50")


def test_long_names_and_four_figure_stacks_fit_a_phone(page, host):
    names = ["Michael", "Michelle", "Christopher", "Christophe", "Bo"]
    host.start(names, buy_in="2500.25").hand("1234.50", "Michael")
    host.do("paid", **numbered("paid", ["1000.25"] * 5))
    cut_off = """() => [...document.querySelectorAll("html, main :is(bdi, th, b, .panel)")]
        .filter((each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth)
        .map((each) => each.textContent.slice(0, 40))"""
    for address in ("", "/history", "/hands/1"):
        page.goto(host.address + address)
        assert page.evaluate(cut_off) == []
