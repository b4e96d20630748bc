"""Single and double taps, on pages that tell them apart."""

from playwright.sync_api import expect

A_TAP_ELSEWHERE = 'document.body.dispatchEvent(new MouseEvent("click", { detail: 1, clientX: -99 }))'


def _settle(page):
    """So that the next tap is neither dropped by a busy page nor taken for half of a double tap."""
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    page.evaluate(A_TAP_ELSEWHERE)


def tap(locator):
    _settle(locator.page)
    locator.tap()


def double_tap(locator, effect):
    """The second tap comes when the first has had its `effect`, and is dated 200 ms after it."""
    page = locator.page
    browser = page.context.new_cdp_session(page)
    locator.scroll_into_view_if_needed()
    _settle(page)
    box, now = locator.bounding_box(), page.evaluate("Date.now() / 1000")
    at = {
        "x": box["x"] + box["width"] / 2,
        "y": box["y"] + box["height"] / 2,
        "button": "left",
        "clickCount": 1,
    }
    for moment in (now, now + 0.2):
        for kind in ("mousePressed", "mouseReleased"):
            browser.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": moment, **at})
        effect()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    effect()
