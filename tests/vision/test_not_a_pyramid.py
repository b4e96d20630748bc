"""Pictures that must be refused or doubted, and those that contradict the rules they are read under."""

import cv2
import numpy as np
import pytest

import vision
from pyramid_core.patience import PRESETS, UNKNOWN, Game
from tests.vision.staging import (
    BACK,
    Laid,
    Stage,
    heap,
    patience_table,
    photograph,
    pyramid,
    shuffled,
    table_of,
)
from vision.detect.corners import scan
from vision.reading import advice_in, read_as

PACK = shuffled(5)
DEAL = PACK[:28]
SPREADS = {
    "two over three": pyramid([None, *PACK[:5]], 1.25, 1.6),
    "two rows of four": [Laid(PACK[i], 1.15 * (i % 4) + 0.5 * (i // 4), 1.55 * (i // 4)) for i in range(8)],
    "a row and a stock": [*(Laid(PACK[i], 1.3 * i, 0) for i in range(5)), Laid(BACK, 0, 1.8)],
    "klondike": [
        Laid(PACK[column] if row == column else BACK, 1.2 * column, 0.35 * row)
        for column in range(7)
        for row in range(column + 1)
    ],
}


@pytest.mark.parametrize("name", SPREADS)
@pytest.mark.slow
def test_another_game_is_refused_and_keeps_all_its_cards(name):
    seen = scan(photograph(SPREADS[name], size=(960, 540)))
    with pytest.raises(vision.LayoutError, match="not laid out as a pyramid") as refusal:
        read_as("patience", seen, PRESETS["standard"])
    assert refusal.value.rules_that_fit == ()
    cards = read_as(None, seen, PRESETS["standard"])
    assert {str(each.card) for each in cards} == {each.card for each in SPREADS[name]} - {BACK}


@pytest.mark.parametrize("width", [400, 520])
def test_a_new_deal_far_away_is_never_a_game_in_progress(width):
    seen = scan(photograph(pyramid(DEAL), size=(1920, 1080), table="wood", fill=width / 1380))
    reading = read_as(None, seen, PRESETS["standard"])
    is_table = isinstance(reading, vision.PatienceTable)
    assert not is_table or all(reading.pyramid)
    is_sure = is_table and all(each.rank_sure for each in reading.pyramid)
    assert is_sure or "move closer" in " ".join(advice_in(reading))


def test_ranks_too_small_to_trust_are_refused():
    with pytest.raises(vision.LayoutError, match="move closer"):
        vision.read_patience(photograph(pyramid(DEAL), size=(480, 360), fill=0.7, blur=0.3))


def test_cards_under_a_hand_are_unread_and_not_gone():
    stage = Stage(pyramid(DEAL), size=(1280, 960))
    picture = stage.picture(pyramid(DEAL))
    cv2.fillConvexPoly(
        picture,
        np.int32([stage.at(*at) for at in [(1.6, 3.55), (2.8, 3.55), (2.9, 7), (1.6, 7)]]),
        (128, 158, 208),
    )
    table = vision.read_patience(picture)
    assert all(table.pyramid)
    assert table.position().pyramid[26] is UNKNOWN


def test_hidden_indices_are_unknown_in_the_position():
    stage = Stage(pyramid(DEAL), size=(1280, 960))
    picture = stage.picture(pyramid(DEAL))
    for x, y in [(-0.4, -0.47), (-0.96, 0.25)]:
        cv2.circle(
            picture, stage.at(x, y).astype(int).tolist(), round(0.2 * stage.scale), (215, 225, 235), -1
        )
    position = vision.read_patience(picture).position()
    assert position.pyramid[:2] == (UNKNOWN, UNKNOWN)
    assert not position.is_known


def test_a_waste_that_cannot_be_read_is_not_empty():
    laid = patience_table(DEAL[:10], [PACK[30]])
    stage = Stage(laid)
    picture = stage.picture(laid)
    for x, y in [(4.07, -0.38), (4.83, 0.58)]:
        cv2.circle(
            picture, stage.at(x, y).astype(int).tolist(), round(0.21 * stage.scale), (213, 228, 237), -1
        )
    table = vision.read_patience(picture)
    assert not table.waste.rank_sure
    assert "the waste" in " ".join(table.advice)


@pytest.mark.parametrize("covered_from", [0.1, -0.9], ids=["half", "wholly"])
def test_a_waste_under_a_hand_is_not_empty(covered_from):
    laid = patience_table(DEAL[:10], [PACK[30]])
    stage = Stage(laid)
    picture = stage.picture(laid)
    earlier = vision.read_patience(picture) if covered_from < 0 else None  # or nothing would tell of it
    hand = [stage.at(x, y) for x, y in [(3.75, covered_from), (5.2, covered_from), (5.2, 6), (3.75, 6)]]
    cv2.fillConvexPoly(picture, np.int32(hand), (80, 110, 170))
    waste = vision.read_patience(picture, like=earlier).waste
    assert str(waste.card) == PACK[30] or not waste.rank_sure


def test_an_upside_down_pyramid_is_another_game():
    laid = [card._replace(y=-card.y) for card in pyramid(DEAL, across=1.5, down=0.7)[::-1]]
    with pytest.raises(vision.LayoutError):
        vision.read_patience(photograph(laid, size=(1280, 960), tilt=0))


def test_an_eighth_row_is_not_dropped():
    with pytest.raises(vision.LayoutError, match="more than 7 rows") as refusal:
        vision.read_patience(photograph(pyramid(PACK[:36]), size=(1440, 1080)))
    assert list(map(str, refusal.value.rules_that_fit)) == ["double", "standard,rows=8"]


@pytest.mark.parametrize(
    ("dealt", "chosen", "advice"),
    [
        ("standard", "double", "7 rows, not 9"),
        ("microsoft", "standard", "stock seems to lie face up"),
        ("standard", "microsoft", "stock seems to lie face down"),
        ("reserve", "standard", "more face-up piles"),
        ("giza", "standard", "more face-up piles"),
        ("thirteen", "standard", "lie face down"),
    ],
)
def test_rules_that_the_picture_contradicts_are_pointed_out(dealt, chosen, advice):
    position = Game(PACK, dealt).position
    picture = photograph(table_of(position.after("draw") if position.stock else position), size=(1280, 960))
    try:
        table = vision.read_patience(picture, chosen)
        said, fitting = table.advice[0], table.rules_that_fit
    except vision.LayoutError as error:
        said, fitting = str(error), error.rules_that_fit
    assert advice in said
    assert fitting[0] == PRESETS[dealt]


def test_discards_that_are_left_out_are_named_when_no_layout_was_asked_for():
    laid = patience_table(DEAL[:10], [PACK[30]]) + heap(["Kd"], -3.6, 1)
    table = read_as(None, scan(photograph(laid)), PRESETS["standard"])
    assert str(table.waste.card) == PACK[30]
    assert table.advice == ("Also face up, and not in play: K♦.",)
