"""Each user's way from the home page to their answer. `make test-browsers` runs these."""

import base64

from pyramid_core import Card, patience
from tests.vision.samples import FOLDER, SHOWDOWN
from tests.vision.staging import jpeg, photograph, table_of

ARROW_RIGHT = "\ue014"
# Each tab whose name runs into the next.
CROWDED = """
const inkOf = (each) => {
  const range = document.createRange();
  range.selectNodeContents(each);
  return range.getBoundingClientRect();
};
const spills = (each) => inkOf(each).width > each.getBoundingClientRect().width - 2;
return [...document.querySelectorAll(".tabs a")].filter(spills).map((each) => each.outerHTML);
"""


def look(tab, page):
    tab.check_looks(page)
    assert tab.run(CROWDED) == []


def test_a_patience_player_gets_a_hint_from_a_photo_and_plays_it(tab):
    tab.go("/")
    look(tab, "home")
    tab.tap("Hints for my cards")
    tab.choose(".picture-choose input", FOLDER / "patience.jpg")
    tab.see("#hint-move")
    tab.tap(selector="#place-22")
    tab.see("dialog[open]")
    look(tab, "picker")
    tab.tap("king", "dialog .picker-key")
    tab.see('#place-22 [data-card="K"]')
    tab.tap(selector='button[name=move][value="K"]')
    tab.see("#score", "1")
    tab.run("scrollTo(0, 0)")
    look(tab, "hint")


def test_a_camera_is_followed_live(tab):
    """A canvas that shows the sample stands in for the camera."""
    tab.go("/patience/live")
    tab.run(
        """const bytes = Uint8Array.from(atob(arguments[0]), (letter) => letter.charCodeAt(0));
        MediaDevices.prototype.getUserMedia = async () => {
          const picture = await createImageBitmap(new Blob([bytes]));
          const { width, height } = picture;
          const canvas = Object.assign(document.createElement("canvas"), { width, height });
          const draw = () => canvas.getContext("2d").drawImage(picture, 0, 0);
          draw(), setInterval(draw, 500);
          return canvas.captureStream();
        };""",
        base64.b64encode((FOLDER / "patience.jpg").read_bytes()).decode(),
    )
    tab.tap("Start the camera")
    tab.see("#hint-move")
    look(tab, "live")
    tab.tap(selector="#camera")


def test_a_deal_is_solved_and_stepped_through(tab, tmp_path):
    deal = patience.numbered_deal(patience.winnable_deal("standard"))
    (tmp_path / "table.jpg").write_bytes(jpeg(photograph(table_of(deal))))
    tab.go("/")
    tab.tap("Stuck in an app")
    tab.see("h1", "Which app")
    tab.tap("Standard")
    tab.choose(".picture-choose input", tmp_path / "table.jpg")
    tab.see(f'#card-0 [data-card="{deal.pyramid[0]}"]')
    tab.press("".join(str(Card(card.rank)) for card in deal.stock[:-1]))
    tab.tap("Solve", "button")
    tab.see("#verdict", "It can be won")
    tab.tap(selector="#next")
    tab.see("#previous[href]")
    look(tab, "solve")


def test_a_host_scores_a_hand(tab):
    tab.go("/")
    tab.tap("Keep the score")
    if tab.by_keyboard:  # Tab reaches only the chosen one of a group
        tab.tap(selector="[name=scoring]:checked")
        tab.press(ARROW_RIGHT)
    else:
        tab.tap(selector="#no-chips")
    for seat, name in enumerate(("Ann", "Bo", "Cy")):
        tab.fill(f"[name=name-{seat}]", name)
    look(tab, "new-night")
    for words in ("Start the game", "Deal hand 1", "Bet $1"):
        tab.tap(words, "button")
    tab.see("button", "Raise")
    look(tab, "table")
    for words in ("Fold", "Fold"):
        tab.tap(words, "button")
    tab.see("button", "Deal hand 2")
    tab.see(".seat", "$22")


def test_a_pot_is_ruled_on_from_a_photo(tab):
    tab.go("/")
    tab.tap("Rule on a pot")
    tab.choose(".picture-choose input", FOLDER / "showdown.jpg")
    tab.see("[data-reading]", "Compare the cards")
    unsure = """return [...document.querySelectorAll(".hand:not([hidden]) .card-field")]
        .flatMap((field, place) => (field.querySelector(".doubtful, .slot") ? place : []))"""
    for place in tab.run(unsure):
        tab.tap(selector=".card-field button:has(.doubtful, .slot)")
        tab.see("dialog[open]")
        tab.press(" ".join(SHOWDOWN).split()[place])
    tab.fill("[name=pot]", "9")
    tab.tap("Rule on the pot", "button")
    tab.see("#ruling", "$")
    look(tab, "ruling")


def test_a_programmer_finds_an_example(tab):
    tab.go("/")
    tab.tap("Python")
    tab.see("pre", "patience.solve")
    look(tab, "python")
