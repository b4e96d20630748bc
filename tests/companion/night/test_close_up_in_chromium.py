"""A showdown's unread card, settled by a nearer picture of that one pyramid."""

import pytest
from playwright.sync_api import expect

ANN, BO, CY = "As Kd Kc 2c 3c 4c", "Qh Ad Ah 5s 7d 9h", "Js 2d 2h 6c 8d Th"


def send(page, button, *pyramids):
    """A card marked ? is read with doubt, and ?? is unread."""
    seen = [
        [
            {"card": card.strip("?") or None, "sure": "?" not in card, "alternatives": []}
            for card in cards.split()
        ]
        for cards in pyramids
    ]
    page.route("**/read", lambda route: route.fulfill(json={"pyramids": seen, "advice": []}), times=1)
    button.locator("input").set_input_files({"name": "a", "mimeType": "image/png", "buffer": b"a"})


def cards(page, seat):
    return " ".join(field.input_value() or "??" for field in page.locator(f"[name=cards-{seat}]").all())


@pytest.fixture
def offers(page):
    page.goto("/poker/pot")
    return page.locator(".close-up").filter(visible=True)


def test_a_close_up_settles_only_its_own_pyramid(page, offers):
    send(page, page.locator(".picture-take"), ANN, "Qh ?? Ah 5s 7h? 9h", CY)
    expect(offers).to_have_count(1)
    send(page, offers, CY)
    expect(offers).to_contain_text("That is some other pyramid")
    assert cards(page, 1) == "Qh ?? Ah 5s 7h 9h"

    send(page, offers, "As Kd ?? ?? ?? ??", BO)
    expect(offers).to_have_count(0)
    assert [cards(page, seat) for seat in range(3)] == [ANN, BO, CY]
    expect(page.locator("[data-submit-cards]")).to_be_enabled()


def test_a_pyramid_with_no_card_read_is_not_passed_over_even_after_a_reload(page, offers):
    send(page, page.locator(".picture-take"), ANN, BO, "?? " * 6)
    expect(page.locator("[data-check-cards]")).to_have_text("Check 6 doubtful cards")
    page.reload()
    expect(offers).to_have_count(1)
    send(page, offers, CY)
    expect(offers).to_have_count(0)
    assert cards(page, 2) == CY
