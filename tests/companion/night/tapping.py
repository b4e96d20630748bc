"""A host who works a night's pages in a browser."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True)


def press(page, name):
    """By the keyboard, which is never taken for half of a double tap, and so needs no pause after it."""
    expect(page.locator("main[aria-busy=true]")).to_have_count(0)
    button(page, name).press("Enter")


def tap_winners(page, *names):
    main_pot = page.locator("[data-pot]").first
    for name in names:
        for box in main_pot.get_by_role("checkbox", name=name).all():
            box.tap()


def stacks(page):
    return page.locator(".seat b")
