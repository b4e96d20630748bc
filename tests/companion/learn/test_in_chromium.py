"""Learning poker in real Chromium, at a phone's size."""

from playwright.sync_api import expect

from companion.night.state import Settings
from companion.store.nights import Nights
from companion.web.learn import practice
from pyramid_core import poker
from pyramid_core.poker.actions import Bet, Deal, Void
from tests.companion.tapping import double_tap, tap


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
        tap(page.locator("#lay, #check:enabled, #call:enabled, [id^=flip-]").first)
        expect(moves).not_to_have_attribute("value", before)
    expect(page.locator(".reasons")).to_contain_text("Bottom")
    tap(page.get_by_role("link", name="Step through it"))
    page.get_by_role("link", name="Next").tap()
    expect(page.locator(".stepper")).to_contain_text("2 of")


def hold(page, cards=("As", "Kd", "Kc", "2c", "3c", "4c")):
    page.goto("/poker/my-hand")
    page.get_by_role("button", name="Your card 1").tap()
    for filled, card in enumerate(cards):
        expect(page.locator(".held [data-card]")).to_have_count(filled)
        page.keyboard.type(card)
    expect(page.locator("[data-advice]")).to_contain_text("first.")


def is_uncovered(locator):
    return locator.evaluate("""(part) => {
        const box = part.getBoundingClientRect();
        const isOnTop = (y) => part.contains(document.elementFromPoint(box.x + box.width / 2, y));
        return [box.top + 3, box.bottom - 3].every(isOnTop);
    }""")


def test_my_hand_is_tapped_in_and_takes_the_betting_in_a_few_taps(page):
    hold(page)
    page.locator("[data-advice] label:has(.hinted) input").tap()
    expect(page.locator("[data-advice]")).to_contain_text("next.")
    page.locator("#bet").tap()
    page.get_by_role("button", name="They all call to you").tap()
    expect(page.locator("[data-bet-advice]")).to_contain_text("Opponent")
    expect(page.locator("#betting")).to_contain_text("what did you do? The pot is $7.")
    tap(page.get_by_role("button", name="Undo Opponent 3’s call"))
    expect(page.locator("#betting")).to_contain_text("The pot is $6.")


def test_a_double_tap_checks_for_one_player(page):
    hold(page)
    double_tap(
        page.locator("#check"),
        lambda: expect(page.locator("#betting")).to_contain_text("what did Opponent 2"),
    )
    tap(page.locator("#bet"))
    expect(page.locator("#undo-bet")).to_have_text("Undo Opponent 2’s bet")


def test_a_bet_that_got_no_answer_can_be_sent_again(page):
    hold(page)
    page.route("**/poker/my-hand", lambda route: route.abort(), times=1)
    page.locator("#bet").tap()
    tap(page.get_by_role("button", name="Send again"))
    expect(page.locator("#undo-bet")).to_have_text("Undo Opponent 1’s bet")


def test_my_hand_follows_a_night_as_it_is_scored(page, database):
    nights = Nights(database)
    number = nights.start(poker.Table.start({"Ann": 20, "Bo": 20, "Cy": 20}), Settings("bets", 20))

    def play(*actions):
        nights.change(number, nights.get(number).version, lambda night: night.play(actions))

    play(Deal())
    hold(page)
    page.get_by_label("Take the betting").select_option(label="Yes, I am Bo")
    expect(page.locator("#betting")).to_contain_text("Ann is to act")
    expect(page.locator(".hand:not([hidden]) [data-name]")).to_have_text(["Cy", "Ann"])
    play(Bet("Ann"))
    expect(page.locator("[data-bet-advice]")).to_contain_text("Ann bet once")
    play(Void())
    expect(page.locator("[data-bet-advice]")).to_have_count(0)


def test_advice_and_errors_show_beside_the_pot_as_it_is_typed(page):
    hold(page)
    page.get_by_text("Or type the pot").tap()
    beside = page.locator("details[open] [data-beside-fields]")
    page.get_by_label("To call").fill("1")
    expect(beside).to_contain_text("what is in the pot")
    page.get_by_label("The pot", exact=True).fill("9")
    expect(beside).to_contain_text("Raise.")


def test_with_seven_opponents_each_button_is_in_view_and_in_a_place_of_its_own(page):
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto("/poker/practice/table?game=6.5.1.0.20.20.20.20.20.20.20.20")
    page.locator("#lay").tap()
    tap(page.locator("#flip-3"))
    expect(page.locator(".bets")).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    assert is_uncovered(page.locator(".turn"))
    check, call = (page.locator(name).bounding_box() for name in ("#check", "#call"))
    assert check["x"] + check["width"] <= call["x"]


def test_the_stepper_leaves_the_explanation_in_view(page):
    page.set_viewport_size({"width": 390, "height": 664})
    page.goto("/poker/demo?step=6")
    assert is_uncovered(page.locator(".telling"))
    assert is_uncovered(page.locator(".stepper"))
