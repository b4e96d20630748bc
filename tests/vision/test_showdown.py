"""Reading poker showdowns, from rendered pictures."""

import cv2
import numpy as np
import pytest

import vision
from tests.vision import samples
from tests.vision.staging import BACK, Stage, photograph, pyramid, showdown_table, shuffled
from vision.layout.places import CORNERS

HANDS = [shuffled(11)[6 * seat : 6 * seat + 6] for seat in range(8)]


def names(showdown):
    return [[seen and str(seen.card) for seen in pyramid] for pyramid in showdown]


def test_the_sample_is_read_for_sure():
    showdown = vision.read_showdown(samples.FOLDER / "showdown.jpg")
    assert names(showdown) == [hand.split() for hand in samples.SHOWDOWN]
    assert all(seen.sure for pyramid in showdown for seen in pyramid)


def test_eight_pyramids_go_clockwise_from_the_photographer():
    picture = photograph(showdown_table(HANDS, radius=6.6), size=(2000, 1800), tilt=22, table="wood")
    assert names(vision.read_showdown(picture)) == HANDS


def test_six_players_from_a_chair():
    picture = photograph(showdown_table(HANDS[:6], radius=5.2), size=(1920, 1080), tilt=52, table="wood")
    assert names(vision.read_showdown(picture)) == HANDS[:6]


def test_a_pyramid_too_blurred_to_read_is_still_a_player():
    laid = showdown_table(HANDS[:3], radius=3.8)
    stage = Stage(laid, size=(1280, 1080))
    picture = stage.picture(laid)
    near = slice(round(stage.at(0, 0.8)[1]), None)
    picture[near] = cv2.GaussianBlur(picture[near], (0, 0), 8)
    showdown = vision.read_showdown(picture)
    assert names(showdown)[1:] == HANDS[1:3]
    assert not any(seen.sure for seen in showdown[0])
    assert "take a close-up of pyramid 1" in " ".join(showdown.advice)


@pytest.mark.parametrize(("down", "roll"), [(0.55, 0), (1.5, 160)], ids=["overlapping", "apart"])
def test_one_in_close_up(down, roll):
    assert names(vision.read_showdown(photograph(pyramid(HANDS[0], down=down), roll=roll))) == HANDS[:1]


@pytest.mark.parametrize("table", ["felt", "white"])
def test_cards_still_face_down(table):
    hidden = [{0}, {1, 5}, {2, 3, 4}]
    hands = [
        [None if i in down else card for i, card in enumerate(hand)]
        for hand, down in zip(HANDS, hidden, strict=False)
    ]
    laid = showdown_table([[card or BACK for card in hand] for hand in hands], radius=3.8)
    assert names(vision.read_showdown(photograph(laid, size=(1440, 1200), table=table))) == hands


def test_an_unreadable_card_is_not_taken_for_face_down_and_can_be_corrected():
    showdown = vision.read_showdown(photograph(pyramid(HANDS[0]), glare=(-0.5, -0.5)))
    assert showdown[0][0].sure is False
    assert "glare on pyramid 1" in showdown.advice[0]
    assert names(showdown.corrected(0, 0, HANDS[0][0])) == HANDS[:1]


def test_a_score_sheet_a_phone_and_a_coaster_are_no_players():
    laid = showdown_table(HANDS[:2], radius=4.2)
    stage = Stage(laid, size=(1600, 1200), table="wood", tilt=25)
    picture = stage.picture(laid)
    for (x, y), (across, down), colour in [
        ((0, 0), (0.9, 1.1), (215, 228, 235)),
        ((-3.4, 0), (0.6, 1.2), (25, 22, 20)),
    ]:
        corners = [stage.at(x + side * across, y + end * down) for side, end in CORNERS]
        cv2.fillConvexPoly(picture, np.int32(corners), colour)
    cv2.circle(picture, np.int32(stage.at(3.4, 0)).tolist(), round(0.8 * stage.scale), (60, 50, 160), -1)
    for row, line in enumerate(["A 13 3", "K 2 4", "Q 27 5", "J 8 10", "B 16 4", "A 9 7"]):
        at, ink = np.int32(stage.at(-0.7, 0.33 * row - 0.75)).tolist(), (30, 30, 200 - 170 * (row % 2))
        cv2.putText(picture, line, at, cv2.FONT_HERSHEY_SIMPLEX, stage.scale / 150, ink, 2, cv2.LINE_AA)
    assert names(vision.read_showdown(picture)) == HANDS[:2]


def test_a_bare_table_gets_advice():
    with pytest.raises(vision.LayoutError, match="No six-card pyramid was found"):
        vision.read_showdown(Stage(pyramid(HANDS[0])).picture([]))
