"""Giving My hand its cards, in a browser."""

from playwright.sync_api import expect


def hold(page, cards=("As", "Kd", "Kc", "2c", "3c", "4c")):
    page.get_by_role("button", name="Your card 1").tap()
    for filled, card in enumerate(cards):
        expect(page.locator(".held [data-card]")).to_have_count(filled)
        page.keyboard.type(card)
    expect(page.locator("[data-headline]")).to_be_visible()
