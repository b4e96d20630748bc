"""Learning poker in real Chromium, at a phone's size."""

from playwright.sync_api import expect

from companion.web.learn import practice


def test_a_practice_hand_is_played_to_its_end(page, monkeypatch):
    monkeypatch.setattr(practice, "_new_seed", lambda: 5)
    page.goto("/poker/practice")
    page.get_by_role("button", name="Deal").tap()
    page.locator("[data-dealt='0']").tap()
    page.locator("[data-dealt='5']").tap()
    expect(page.locator("#lay")).to_have_attribute("value", "512340")
    moves = page.locator("[name=moves]")
    while not page.get_by_role("link", name="Step through it").count():
        before = moves.get_attribute("value")
        page.locator("#lay, #stay, [id^=flip-]").first.tap()
        expect(moves).not_to_have_attribute("value", before)
    expect(page.locator(".reasons")).to_contain_text("Bottom")
    page.get_by_role("link", name="Step through it").tap()
    page.get_by_role("link", name="Next").tap()
    expect(page.locator(".stepper")).to_contain_text("2 of")


def test_my_hand_is_tapped_in_and_says_what_to_flip(page):
    page.goto("/poker/my-hand")
    page.get_by_role("button", name="Your card 1").tap()
    for filled, card in enumerate(("As", "Kd", "Kc", "2c", "3c", "4c")):
        expect(page.locator(".held [data-card]")).to_have_count(filled)
        page.keyboard.type(card)
    expect(page.locator("[data-advice]")).to_contain_text("first.")
    page.locator("[data-advice] label:has(.hinted) input").tap()
    expect(page.locator("[data-advice]")).to_contain_text("next.")
