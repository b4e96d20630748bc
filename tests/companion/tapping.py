"""Single and double taps, on pages that tell them apart."""

from playwright.sync_api import expect

BETWEEN_TAPS_MS = 450  # or the second is half of a double tap


def tap(locator):
    locator.page.wait_for_timeout(BETWEEN_TAPS_MS)
    locator.tap()


def double_tap(locator, effect):
    """The second tap comes when the first has had its `effect`, and is dated 200 ms after it."""
    page = locator.page
    browser = page.context.new_cdp_session(page)
    locator.scroll_into_view_if_needed()
    page.wait_for_timeout(BETWEEN_TAPS_MS)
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
