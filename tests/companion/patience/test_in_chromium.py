"""The patience pages in a real browser."""

import base64

import pytest
from playwright.sync_api import expect

from pyramid_core import patience
from pyramid_core.patience.analysis.swaps import judge_deal, swapped
from tests.companion.tapping import double_tap, tap
from tests.vision import samples
from tests.vision.staging import Stage, extent_of, jpeg, table_of

PHONE, SMALL_PHONE = {"width": 390, "height": 720}, {"width": 320, "height": 568}


def press(page, key):
    page.keyboard.press(key)
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")


def test_upload_a_picture_correct_a_card_and_get_a_hint(page):
    page.set_viewport_size(PHONE)
    page.goto("/patience")
    page.get_by_label("Choose a picture").set_input_files(samples.FOLDER / "patience.jpg")
    expect(page.locator("#place-22 .card")).to_have_attribute("data-card", "Tc")
    for in_view in (".photo", "#hint-move", "#follow", ".picture-take"):
        expect(page.locator(in_view)).to_be_in_viewport(ratio=0.99)
    picture = page.locator(".photo image").get_attribute("href")

    tap(page.locator("#place-22"))
    tap(page.get_by_role("dialog").get_by_role("button", name="king").last)

    expect(page.locator("#place-22 .card")).to_have_attribute("data-card", "K")
    expect(page.get_by_role("button", name="Row 7, card 2")).to_be_focused()
    hinted = page.locator("#follow").get_attribute("data-places").split()
    assert [shape.get_attribute("data-outline") for shape in page.locator(".photo .to-take").all()] == hinted
    assert page.locator(".photo image").get_attribute("href") == picture

    tap(page.locator('[name=move][value="K"]:visible'))
    expect(page.locator("#score")).to_have_text("1")
    tap(page.get_by_role("button", name="Draw from the stock"))
    tap(page.get_by_role("dialog").get_by_role("button", name="seven"))
    expect(page.locator('[name=move][value="6d+7"]:visible')).to_be_visible()
    tap(page.get_by_role("button", name="Count the stock"))
    tap(page.get_by_role("dialog").get_by_role("button", name="20"))
    expect(page.locator(".pile.stock b")).to_have_text("20")
    for move, score in (("6d+7", "2"), ("9c+4h", "3")):
        tap(page.locator(f'[name=move][value="{move}"]:visible'))
        expect(page.locator("#score")).to_have_text(score)
    expect(page.get_by_role("dialog")).to_contain_text("Which card is on top of the waste")


@pytest.fixture(scope="module")
def photos_of_a_win():
    game = patience.Game(patience.numbered_deal(30))
    for move in patience.solve(game).moves:
        game.play(move)
    stage = Stage(extent_of(game.rules))
    shown = [*game.positions[:-1:12], game.position]
    return [(position.score, jpeg(stage.picture(table_of(position)))) for position in shown]


@pytest.mark.slow
def test_a_game_is_won_by_photos_alone(page, photos_of_a_win):
    page.goto("/patience")
    for score, photo in photos_of_a_win:
        expect(page.locator(".picture-input")).not_to_have_attribute("aria-busy", "true")
        file = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": photo}
        page.locator(".picture-take input").set_input_files(file)
        if score < 28:
            expect(page.locator("#score")).to_have_text(str(score))
    page.get_by_role("button", name="Yes, every card").tap()
    expect(page.get_by_role("heading", name="You won")).to_be_visible()
    page.goto("/patience/results")
    expect(page.locator(".rows li")).to_have_count(1)
    expect(page.locator(".rows li")).to_contain_text("Won")


@pytest.mark.slow
def test_a_double_tap_records_one_move_and_no_card_that_nobody_chose(page):
    page.goto("/patience")
    page.get_by_text("Type the cards instead").tap()
    page.get_by_label("The pyramid from").fill(samples.PYRAMID.replace("2s", "8d"))
    page.get_by_role("button", name="Get a hint").tap()
    expect(page.locator("#typing-mistake")).to_contain_text("8d appears twice")
    page.get_by_label("The pyramid from").fill(samples.PYRAMID)
    page.get_by_role("button", name="Get a hint").tap()
    expect(page.locator("#score")).to_have_text("0")

    double_tap(
        page.locator('[name=move][value="Jd+2s"]:visible'),
        lambda: expect(page.locator("#score")).to_have_text("2"),
    )
    double_tap(
        page.locator("[name=move][value=draw]:visible"),
        lambda: expect(page.get_by_role("dialog")).to_be_visible(),
    )
    double_tap(
        page.get_by_role("button", name="seven", exact=True),
        lambda: expect(page.locator(".pile.waste b")).to_have_text("1"),
    )
    double_tap(page.locator("#undo"), lambda: expect(page.locator(".pile.waste b")).to_have_text("0"))
    expect(page.locator("#score")).to_have_text("2")


@pytest.mark.parametrize("how", ["paste", "drop"])
@pytest.mark.slow
def test_a_screenshot_is_pasted_or_dropped_anywhere(page, how):
    page.goto("/patience?rules=double")
    page.evaluate(
        """([how, text]) => {
            const data = new DataTransfer();
            const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
            data.items.add(new File([bytes], "image.jpg", { type: "image/jpeg" }));
            const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
            const event = new (how === "drop" ? DragEvent : ClipboardEvent)(how, options);
            document.querySelector("h1").dispatchEvent(event);
        }""",
        [how, base64.b64encode((samples.FOLDER / "patience.jpg").read_bytes()).decode()],
    )
    page.get_by_role("button", name="Play it as Standard", exact=True).tap()
    expect(page.locator("#place-22 .card")).to_have_attribute("data-card", "Tc")


def test_a_file_that_is_no_picture_gets_its_message_in_place(page):
    page.goto("/patience")
    file = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": b"my shopping list"}
    page.get_by_label("Choose a picture").set_input_files(file)
    expect(page.locator(".picture-status")).to_contain_text("is not a picture")


@pytest.mark.slow
def test_a_game_on_the_screen_by_keyboard_alone(page):
    page.goto("/patience/play")
    page.get_by_text("Play a numbered deal").press("Enter")
    page.get_by_label("The deal’s number").fill("30")
    page.get_by_label("The deal’s number").press("Enter")
    expect(page.get_by_text("Deal no. 30")).to_be_visible()

    for key in ("Tab", "Enter", "Tab", "Tab", "Enter"):  # 2d and 6h
        press(page, key)
    expect(page.locator("#refused")).to_contain_text("make 8, not 13")
    for key in ("Shift+Tab", "Enter", "Shift+Tab", "Enter"):  # Jc and 2d
        press(page, key)
    expect(page.locator("#score")).to_have_text("2")
    press(page, "d")
    expect(page.locator("#place-waste .card")).to_have_attribute("data-card", "2s")
    press(page, "u")
    press(page, "u")
    expect(page.locator("#score")).to_have_text("0")
    press(page, "h")
    expect(page.locator("#hint")).to_be_visible()

    page.go_back()
    expect(page.get_by_role("heading", name="Carry on")).to_be_visible()


@pytest.mark.slow
def test_a_deal_that_is_lost_on_sight_is_swapped_photographed_again_and_followed(page):
    deals = map(patience.numbered_deal, range(1, 99))
    deal = next(each for each in deals if judge_deal(each.view()).grade == "lost")
    stage = Stage(extent_of(deal.rules))

    def photograph(position):
        expect(page.locator(".picture-input")).not_to_have_attribute("aria-busy", "true")
        file = {
            "name": "table.jpg",
            "mimeType": "image/jpeg",
            "buffer": jpeg(stage.picture(table_of(position))),
        }
        page.locator(".picture-take input").set_input_files(file)

    page.set_viewport_size(PHONE)
    page.goto("/patience")
    photograph(deal)
    expect(page.locator("#quality")).to_contain_text("cannot be won")
    for in_view in (".photo", "#answer-plan-swaps", "#hint-move"):
        expect(page.locator(in_view)).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Make it a fair deal").tap()
    for swap in patience.winning_swaps(deal.view()):
        for place in swap:
            expect(page.locator(f'.to-swap[data-outline="{place}"]')).to_be_visible()
        photograph(deal := swapped(deal, [swap]))
    expect(page.locator("#hint-move")).to_be_visible()
    expect(page.locator("#quality")).not_to_contain_text("cannot be won")
    while not deal.score:
        deal = deal.apply(deal.legal_moves()[0])
    photograph(deal)
    expect(page.locator("#score")).to_have_text(str(deal.score))
    expect(page.get_by_text("With help")).to_be_visible()


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE], ids=str)
@pytest.mark.slow
def test_nothing_covers_a_card_that_is_being_corrected_or_played(page, client, size):
    def bottom(selector):
        box = page.locator(selector).first.bounding_box()
        return box["y"] + box["height"]

    page.set_viewport_size(size)
    client.post("/patience/games", data={"cards": samples.PYRAMID})
    page.goto("/patience")
    page.locator("#place-27").tap()
    assert bottom("#place-27") <= page.get_by_role("dialog").bounding_box()["y"]
    for rules in ("giza", "apophis"):
        page.goto(client.post("/patience/deals", data={"number": 30, "rules": rules}).location)
        page.locator("#ask").tap()
        expect(page.locator("#follow")).to_be_visible()
        page.evaluate("scrollTo(0, 0)")
        assert bottom(".board") < bottom("#follow") <= page.locator(".tabs").bounding_box()["y"]


def test_quick_taps_on_draw_all_count(page, client):
    page.goto(client.post("/patience/deals", data={"number": 30}).location)
    box = page.locator("#draw").bounding_box()
    for _ in range(10):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".pile.waste b")).to_have_text("10")


@pytest.mark.slow
def test_house_rules_do_not_follow_into_a_game_that_cannot_have_them(page):
    page.goto("/patience/play?rules=standard,passes=2,cover_pair")
    page.get_by_text("Choose another game").tap()
    page.locator(".preset", has_text="Giza").tap()
    page.get_by_role("button", name="Deal at random").tap()
    expect(page.get_by_role("heading", name="Giza (cover pair)")).to_be_visible()
