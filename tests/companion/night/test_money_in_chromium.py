"""Just settle up and Rule on a pot ask, where they could only guess."""

from pathlib import Path

from playwright.sync_api import expect

from tests.companion.night.tapping import button, press

WORKBOOK = Path(__file__).parents[2] / "poker" / "workbooks" / "two-nights.xlsx"
FACE_DOWN = [None] * 6


def paste(page, text):
    page.get_by_label("Paste a list").fill(text)
    press(page, "Work out the payments")


def choose(page, label, option):
    expect(page.locator("main[aria-busy=true]")).to_have_count(0)
    page.get_by_label(label, exact=True).select_option(label=option)


def test_columns_and_lines_are_picked_and_no_answer_outlasts_its_books(page):
    payments = page.locator(".payment")
    page.goto("/poker/settle-up")
    paste(page, "Spieler;Raus;Buy-in\nAnn;30;20\nBo;10;20\nTisch 7")
    expect(page.get_by_role("alert").first).to_contain_text("What does column 1, 'Spieler', hold?")
    choose(page, "Spieler", "Name")
    expect(page.get_by_role("alert").first).to_contain_text("column 2")
    choose(page, "Raus", "Cash-out")
    expect(payments).to_have_count(0)
    choose(page, "Line 4", "Leave out")
    expect(payments).to_have_text(["Bo pays Ann 10"])
    assert page.locator(".sheet").bounding_box()["y"] < payments.bounding_box()["y"]

    choose(page, "Raus", "Buy-in")
    expect(page.get_by_role("alert").first).to_contain_text("The losses are 80 more")
    expect(button(page, "Copy for a chat")).to_have_count(0)
    choose(page, "Raus", "Cash-out")
    expect(payments).to_have_count(1)
    page.get_by_label("Paste a list").fill("Ann +5")
    expect(payments).to_have_count(0)


def test_a_ledger_s_unit_and_a_workbook_s_sheet_are_asked_for(page):
    page.goto("/poker/settle-up")
    paste(page, "player_nickname,player_id,net\nAnn,a,1250\nBo,b,-1250")
    expect(page.get_by_role("alert").first).to_contain_text("are its amounts in cents?")
    page.get_by_label("Cents:").tap()
    expect(page.locator(".payment")).to_have_text(["Bo pays Ann 12.50"])

    page.get_by_label("Or choose a spreadsheet").set_input_files(WORKBOOK)
    press(page, "May")
    expect(page.locator(".payment")).to_have_text(["Bo Li pays Zoë 27.50", "Cy pays Zoë 5"])


def test_a_score_sheet_that_is_taken_for_a_pyramid_shifts_no_names(page):
    def seen(cards):
        return [{"card": card, "sure": True, "alternatives": []} for card in cards.split()]

    pyramids = [seen("Js 2d 2h 6c 8d Th"), FACE_DOWN, seen("As Kd Kc 2c 3c 4c"), seen("Qh Ad Ah 5s 7d 9h")]
    page.route("**/read", lambda route: route.fulfill(json={"pyramids": pyramids, "advice": []}))
    page.goto("/poker/pot")
    page.get_by_label("Who is playing?").fill("Ann, Bo, Cy")
    page.get_by_label("The pot").fill("12")
    page.locator(".picture-take input").set_input_files(
        {"name": "a", "mimeType": "image/png", "buffer": b"a"}
    )
    expect(page.locator("[data-reading]")).to_contain_text("4 pyramids were found for 3 players")
    press(page, "Rule on the pot")
    expect(page.locator("[data-problem]")).to_contain_text("Say whose each pyramid is")

    press(page, "Remove pyramid 2")
    expect(page.locator("[data-problem]")).to_be_empty()
    page.get_by_label("Owner of pyramid 1").select_option("Cy")
    page.reload()
    press(page, "Rule on the pot")
    expect(page.locator("ul.hands strong")).to_have_text(["Cy", "Ann", "Bo"])
    expect(page.locator("ul.hands .badge")).to_have_text(["nothing", "takes $8", "takes $4"])

    press(page, "Another pot")
    owners = page.locator("select").filter(visible=True)
    expect(owners).to_have_count(3)
    assert [owner.input_value() for owner in owners.all()] == ["Ann", "Bo", "Cy"]


def test_mending_the_names_never_hands_cards_to_somebody_else(page):
    def owners():
        return [owner.input_value() for owner in page.locator("select").filter(visible=True).all()]

    page.goto("/poker/pot")
    names = page.get_by_label("Who is playing?")
    for seat in (0, 1):
        page.locator(f"[name=folded-{seat}]").check()
    names.press_sequentially("Ann, Bo")
    assert owners() == ["Ann", "Bo"]
    page.get_by_label("Owner of pyramid 1").select_option("Bo")
    names.press("End")
    names.press_sequentially("b, Cy")
    assert owners() == ["Bob", "Ann", "Cy"]
    names.fill("Cy, Ann")
    assert owners() == ["", "Ann"]

    names.fill("Ann, Bo, Cy")
    page.route("**/read", lambda route: route.fulfill(json={"pyramids": [FACE_DOWN] * 3, "advice": []}))
    page.locator(".picture-take input").set_input_files(
        {"name": "a", "mimeType": "image/png", "buffer": b"a"}
    )
    expect(page.locator("[data-reading]")).to_contain_text("follow clockwise")
    page.get_by_label("Owner of pyramid 1").select_option("Bo")
    names.fill("Anne, Bo, Cy")
    assert owners() == ["Bo", "Cy", "Anne"]
    names.fill("Anne, Cy, Bo")
    assert owners() == ["", "", ""]
