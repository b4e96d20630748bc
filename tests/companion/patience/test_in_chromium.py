"""The patience pages in a real browser."""

from playwright.sync_api import expect

from tests.vision import samples


def press(page, key):
    page.keyboard.press(key)
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")


def test_upload_a_picture_correct_a_card_and_get_a_hint(page):
    page.goto("/patience")
    page.get_by_label("Choose a picture").set_input_files(samples.FOLDER / "patience.jpg")
    expect(page.locator("#place-22 .card")).to_have_attribute("data-card", "Tc")
    picture = page.locator("#photo").get_attribute("href")

    page.locator("#place-22").tap()
    page.get_by_role("dialog").get_by_role("button", name="king of diamonds").last.tap()

    expect(page.locator("#place-22 .card")).to_have_attribute("data-card", "Kd")
    expect(page.get_by_role("button", name="Row 7, card 2")).to_be_focused()
    expect(page.locator("#hint h2")).to_contain_text("Take")
    expect(page.locator('button[name=move][value="Kd"]')).to_be_visible()
    hinted = page.locator("#follow").get_attribute("data-places").split()
    assert [shape.get_attribute("data-outline") for shape in page.locator(".to-take polygon").all()] == hinted
    assert page.locator("#photo").get_attribute("href") == picture

    page.locator('button[name=move][value="Kd"]').tap()
    expect(page.locator("#score")).to_have_text("1")
    page.get_by_role("button", name="Draw from the stock").tap()
    page.get_by_role("dialog").get_by_role("button", name="seven").tap()
    expect(page.locator('button[name=move][value="6d+7"]')).to_be_visible()


def test_a_file_that_is_no_picture_gets_its_message_in_place(page):
    page.goto("/patience")
    file = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": b"my shopping list"}
    page.get_by_label("Choose a picture").set_input_files(file)
    expect(page.locator(".picture-status")).to_contain_text("is not a picture")


def test_a_game_on_the_screen_by_keyboard_alone(page):
    page.goto("/patience/play")
    page.get_by_text("Play a numbered deal").press("Enter")
    page.get_by_label("The deal’s number").fill("30")
    page.get_by_label("The deal’s number").press("Enter")
    expect(page.get_by_text("Deal no. 30")).to_be_visible()

    for key in ("Tab", "Enter", "Tab", "Tab", "Enter"):  # 2d and 6h
        press(page, key)
    expect(page.get_by_role("alert")).to_contain_text("make 8, not 13")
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
