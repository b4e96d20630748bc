"""From a picture and a tapped stock to a won game, in a real browser."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from pyramid_core import Card, patience
from tests.vision.staging import jpeg, photograph, table_of

DEAL = patience.numbered_deal(patience.winnable_deal("standard"))
CARD = re.compile(r"the (10|[2-9AJQK])[♣♦♥♠]?\ufe0e?( from the waste| under it)?")


def tap_ranks(page, cards):
    for card in cards:
        page.locator(f'[data-rank="{Card(card.rank)}"]').tap()


def follow(game, step):
    """Does what a step's words say, with the real cards."""
    if draws := re.match(r"Draw (once|twice|\d+)", step):
        for _ in range({"once": 1, "twice": 2}.get(draws[1]) or int(draws[1])):
            game.play("draw")
        assert game.position.waste_top.pretty.startswith(CARD.search(step)[1])
    else:
        cards = re.findall(r"the ((?:10|[2-9AJQK])[♣♦♥♠]?)\ufe0e?( from the waste| under it)?", step)
        game.play("+".join(card + "@waste" * bool(where) for card, where in cards))


@pytest.mark.slow
def test_a_picture_and_a_tapped_stock_lead_to_a_won_game(page):
    page.goto("/")
    page.locator('main a[href="/patience/solve"]').tap()
    page.get_by_role("link", name="Standard").tap()
    expect(page.locator("#card-0")).to_have_attribute("aria-current", "true")  # the script has loaded
    picture = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": jpeg(photograph(table_of(DEAL)))}
    page.get_by_label("Screenshot").set_input_files(picture)
    expect(page.locator("#card-0 .card")).to_have_attribute("data-card", str(DEAL.pyramid[0]))

    tap_ranks(page, [*DEAL.stock[:9], DEAL.stock[-1]])
    page.get_by_label("Rub out").tap()
    page.reload()
    tap_ranks(page, DEAL.stock[9:-2])
    expect(page.locator("[data-rank]:enabled")).to_have_count(len({card.rank for card in DEAL.stock[-2:]}))
    tap_ranks(page, DEAL.stock[-2:-1])
    expect(page.locator("#card-51 .card")).to_have_attribute("data-card", str(Card(DEAL.stock[-1].rank)))
    page.get_by_role("button", name="Solve", exact=True).tap()
    expect(page.locator("#verdict")).to_contain_text("It can be won")

    game, count = patience.Game(DEAL), page.locator(".move-list li").count()
    for number in range(1, count + 1):
        expect(page.locator(".stepper")).to_contain_text(re.compile(rf"Moves? {len(game.moves) + 1}\b"))
        follow(game, page.locator("#step").inner_text())
        if number == 5:
            page.reload()
        if number == 1:
            page.locator("#next").dblclick(delay=40)
        elif number == 6:
            page.locator("#next").tap()
        else:
            page.keyboard.press("ArrowRight")
    expect(page.locator("#end")).to_have_text("That wins the game.")
    assert game.is_won


def open_with_cards(page):
    page.goto("/patience/solve?" + urlencode({"deck": " ".join(map(str, DEAL.deck))}))


def test_the_rules_that_show_are_those_that_are_solved(page):
    open_with_cards(page)
    page.get_by_text("Rules: Standard").tap()
    page.get_by_text("Choose another game").tap()
    page.get_by_text("Giza", exact=True).tap()
    expect(page.get_by_text("Rules: Giza")).to_be_visible()
    page.get_by_text("House rules").tap()
    expect(page.get_by_label("Cards to a draw")).to_be_disabled()
    page.locator("#go").tap()
    expect(page.locator("#under-rules")).to_contain_text("Giza")
    expect(page.locator("#as-taken")).to_contain_text("No stock")


def test_a_picture_of_another_game_offers_its_rules_by_name(page):
    deal = patience.numbered_deal(3, "giza")
    page.goto("/patience/solve?rules=standard")
    picture = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": jpeg(photograph(table_of(deal)))}
    page.get_by_label("Screenshot").set_input_files(picture)
    expect(page.locator("#table-picture")).to_contain_text("more face-up piles")
    page.get_by_role("button", name="Play it as Giza").tap()
    expect(page.get_by_text("Rules: Giza")).to_be_visible()
    expect(page.locator("#entry [data-card]")).to_have_count(52)


def test_a_mistyped_target_does_not_cost_the_cards_at_a_reload(page):
    open_with_cards(page)
    page.get_by_text("A target, or a challenge").tap()
    page.locator("[name=target]").fill("lots")
    page.locator("#go").tap()
    expect(page.locator("#solve-refusal")).to_contain_text("whole number")
    page.reload()
    expect(page.locator("#entry [data-card]")).to_have_count(52)


def test_typed_cards_outlast_a_change_of_rules_and_house_rules_stay_behind(page):
    page.goto("/patience/solve?rules=standard,passes=2")
    page.get_by_text("Type the cards").tap()
    page.locator("#typed-cards").fill(" ".join(map(str, DEAL.deck)))
    page.get_by_text("Rules: Standard").tap()
    page.get_by_text("Choose another game").tap()
    page.get_by_text("Giza", exact=True).tap()
    expect(page.get_by_text("Rules: Giza")).to_be_visible()
    page.get_by_role("button", name="Use these cards").tap()
    expect(page.locator("#entry [data-card]")).to_have_count(52)


@pytest.mark.slow
def test_a_card_that_was_drawn_stays_on_the_waste(page):
    drawn = DEAL.after("draw")
    page.goto("/patience/solve?" + urlencode({"rules": "relaxed", "deck": " ".join(map(str, DEAL.pyramid))}))
    page.get_by_role("button", name="Waste, card 1:").tap()
    tap_ranks(page, drawn.waste)
    page.get_by_role("button", name="Stock, card 1:").tap()
    tap_ranks(page, drawn.stock)
    page.locator("#go").tap()
    expect(page.locator("#as-taken")).to_contain_text(f"Waste: {Card(drawn.waste[0].rank)}")


IS_UNCOVERED = """element => {
    const box = element.getBoundingClientRect();
    const hit = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 5);
    return box.top >= 0 && box.bottom <= document.querySelector(".tabs").getBoundingClientRect().top
        && element.contains(hit);
}"""


@pytest.mark.parametrize(("width", "height"), [pytest.param(390, 720, marks=pytest.mark.slow), (320, 568)])
def test_nothing_covers_a_card_that_is_being_entered_or_played(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto("/patience/solve?rules=standard")
    expect(page.locator("#card-0")).to_have_attribute("aria-current", "true")
    for card in DEAL.deck[:-2]:
        page.keyboard.press(str(Card(card.rank)))
        assert page.locator("#entry [data-at][aria-current]").evaluate(IS_UNCOVERED)
        assert page.locator('[data-edit="back"]').evaluate(IS_UNCOVERED)
    page.goto("/patience/solve/steps?" + urlencode({"deal": " ".join(map(str, DEAL.deck))}))
    for step in range(1, 8):
        page.keyboard.press("ArrowRight")
        expect(page).to_have_url(re.compile(f"step={step}"))
        assert all(each.evaluate(IS_UNCOVERED) for each in page.locator("#walk .hinted, #next").all())
