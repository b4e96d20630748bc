"""Screenshots of apps, in styles invented for these tests."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import vision
from pyramid_core.patience import Game, Position
from tests.vision.random_tables import misreadings, random_screen, verdict
from tests.vision.screens import Style, photo_of, screenshot
from tests.vision.staging import jpeg, photograph, shuffled, table_of
from vision.detect.corners import scan
from vision.layout.screen_photos import square_on
from vision.layout.tabletop import Tabletop
from vision.patience.photo import read_table


def game(rules="standard"):
    position = Game(shuffled(9), rules).position
    for _ in range(5):
        position = position.apply(position.legal_moves()[0])
    return position.after("draw")


@pytest.mark.parametrize(
    "style",
    [
        Style("classic", "either side", dimmed=True),
        Style("phone", "below, stock on the right", width=90),
        Style("ranks", "left", width=70, colour=(38, 32, 30)),
    ],
    ids=lambda style: style.faces,
)
def test_a_screenshot(style):
    table = vision.read_patience(jpeg(screenshot(game(), style)))
    assert misreadings(table, game()) == []
    assert not any(word in " ".join(table.advice) for word in ("light", "camera", "closer"))
    known = zip(table.position().pyramid, game().pyramid, strict=True)
    assert all(read.could_be(card) for read, card in known if card)


@pytest.mark.parametrize(
    ("rules", "style"),
    [
        ("standard", Style("phone", "right", width=100)),
        ("standard", Style("phone", "below", width=100, slots=True, colour=(40, 45, 100))),
        ("standard,face_down", Style("classic", "left", slots=True, back=(160, 70, 40), margin=30)),
    ],
    ids=["plain", "empty slots", "plain backs"],
)
def test_a_photo_of_a_screen(rules, style):
    position = game(rules)
    photo = photo_of(screenshot(position, style))
    table = vision.read_patience(photo, rules)
    assert misreadings(table, position) == []
    x, y = np.mean(table.waste.outline, 0).astype(int)
    assert np.median(photo[y - 50 : y + 50, x - 35 : x + 35].max(2)) > 200, (
        "outlines are in the photo's pixels"
    )


def test_cards_laid_by_hand_are_no_screen():
    assert square_on(scan(photograph(table_of(game(), untidy=0.03)))) is None


@pytest.mark.parametrize("seed", [41071, 41589])
def test_dimmed_cards_among_empty_slots(seed):
    assert verdict(*random_screen(seed)) == "perfect"


def test_a_whole_card_that_the_finder_misses_is_still_the_waste():
    position = Position.from_table(["9c", *[None] * 27], waste="Qh", stock_size=0)
    seen = scan(screenshot(position, Style("classic", "left", slots=True)))
    surfaces, edge = seen.surfaces.copy(), 0.38
    surfaces[..., : round(edge * surfaces.shape[2])] = np.reshape([1, 0, 0], (3, 1, 1))
    corners = [corner for corner in seen.corners if corner.at[0] > edge * seen.size[0]]
    table = read_table(Tabletop.of(replace(seen, corners=corners, surfaces=surfaces)), position.rules)
    assert misreadings(table, position) == []


def test_two_face_up_piles_are_both_read_and_neither_is_sure():
    position = game("microsoft")
    table = vision.read_patience(screenshot(position, Style("phone", "either side", width=90)), "microsoft")
    assert misreadings(table, position) == []
    assert not table.waste.rank_sure
    assert "which pile is which" in " ".join(table.advice)


def test_a_screenshot_with_no_game_is_not_told_to_add_light():
    with pytest.raises(
        vision.LayoutError, match=r"No cards were found\. Take a screenshot of the whole game"
    ):
        vision.read_patience(screenshot(game(), Style(colour=(38, 32, 30)))[-110:-80])


@pytest.mark.parametrize(
    "style",
    [
        Style("classic", "left", across=1.7, slots=True, margin=250),
        Style("labels", "below", width=80, colour=(46, 46, 46), back=(70, 70, 70)),
    ],
    ids=["wide, on a desktop", "plain backs, ranks in the middle"],
)
def test_face_down_rows_in_a_window(style):
    position = game("standard,face_down")
    assert None in position.pyramid
    assert misreadings(vision.read_patience(screenshot(position, style), position.rules), position) == []


def test_the_last_card_is_the_one_in_the_middle_of_the_window():
    position = Position.from_table(["9c", *[None] * 27], waste="4h", stock_size=0)
    table = vision.read_patience(screenshot(position, Style("classic", "left", slots=True)))
    assert misreadings(table, position) == []


def test_of_two_piles_in_the_lower_right_the_stock_is_outermost():
    position = game("microsoft")
    table = vision.read_patience(screenshot(position, Style("classic", "lower right")), "microsoft")
    assert misreadings(table, position) == []


def test_a_small_window_on_a_desktop_with_a_picture():
    position = game("standard,face_down")
    window = screenshot(position, Style("phone", "left", width=70, slots=True, back=(160, 70, 40)))
    desktop = cv2.resize(np.random.default_rng(0).integers(0, 256, (135, 240, 3), np.uint8), (1920, 1080))
    desktop[200:, 900:][: len(window), : window.shape[1]] = window
    assert misreadings(vision.read_patience(desktop, position.rules), position) == []
