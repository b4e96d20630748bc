"""Reading a patience table. Every picture is rendered, from a pack that the reader was not trained on."""

import dataclasses

import cv2
import numpy as np
import pytest

import vision
from pyramid_core import InputError, patience
from tests.vision import samples
from tests.vision.staging import (
    BACK,
    JOKER,
    Laid,
    Stage,
    heap,
    jpeg,
    patience_table,
    photograph,
    pyramid,
    shuffled,
)

PACK = shuffled(7)
DEAL, WASTE = PACK[:28], PACK[28:31]
MIDGAME = [None if place in {15, 16, 20, 21, 22, 23, 26, 27} else card for place, card in enumerate(DEAL)]
COURTS = [rank + suit for suit in "hs" for rank in "AJQK8"]


def names(sightings):
    return [seen and str(seen.card) for seen in sightings]


def ranks(cards):
    return [card and card[0] for card in cards]


def padded(cards, places=28):
    return [*cards, *[None] * (places - len(cards))]


def assert_read(table, cards, waste):
    sightings = [*table.pyramid, table.waste]
    assert ranks(names(sightings)) == ranks([*cards, waste])
    assert sum(not seen.rank_sure for seen in sightings if seen) <= 1


def test_the_sample_is_read_for_sure_with_its_suits():
    table = vision.read_patience(samples.FOLDER / "patience.jpg")
    assert names(table.pyramid) == samples.PYRAMID.split()
    assert str(table.waste) == samples.WASTE
    assert all(seen.sure for seen in table.pyramid)
    assert table.advice == ()
    assert "9c+4h" in map(str, patience.Game(table.position()).legal_moves())


@pytest.mark.parametrize(
    "conditions",
    [
        {"size": (1280, 720)},
        {"size": (4000, 3000), "table": "wood"},
        {"roll": 90, "table": "white"},
        {"roll": 180, "table": "cloth"},
        {"roll": 235, "light": 0.35, "warmth": 0.35},
        {"tilt": 60, "roll": 15, "size": (1920, 1080)},
        {"pack": "jumbo"},
        {"pack": "four-colour"},
    ],
    ids=str,
)
def test_a_game_in_progress(conditions):
    picture = photograph(patience_table(MIDGAME, WASTE), **{"size": (1440, 1080)} | conditions)
    assert_read(vision.read_patience(picture), MIDGAME, WASTE[-1])


@pytest.mark.parametrize("language", ["English", "German", "Danish", "French", "Dutch"])
def test_the_language_is_not_told(language):
    table = vision.read_patience(photograph(patience_table(COURTS), language=language))
    assert_read(table, padded(COURTS), None)


def test_a_v_with_no_other_court_card_could_be_french_or_dutch():
    cards = ["Jh", "4c", "9d", "2s", "5s", "7h"]
    apex = vision.read_patience(photograph(patience_table(cards), language="French")).pyramid[0]
    assert not apex.rank_sure
    assert {"Jh", "Qh"} <= {str(card) for card in (apex.card, *apex.alternatives)}


@pytest.mark.parametrize(("across", "down"), [(1.03, 0.5), (1.35, 1.55)], ids=["tight", "loose"])
def test_dealt_by_hand(across, down):
    laid = pyramid(MIDGAME, across, down, untidy=0.04)
    assert_read(vision.read_patience(photograph(laid, size=(1600, 1400))), MIDGAME, None)


def test_nine_rows_from_two_packs():
    cards = shuffled(3, packs=2)[:45]
    assert_read(vision.read_patience(photograph(pyramid(cards), size=(1600, 1200)), "double"), cards, None)


def test_the_last_card():
    table = vision.read_patience(photograph(patience_table(["7h"], ["6c"])))
    assert names([*table.pyramid, table.waste]) == [*padded(["7h"]), "6c"]


def test_discards_and_a_joker_are_not_the_waste():
    laid = pyramid(MIDGAME) + heap([BACK] * 3, -4.6, 2) + heap(WASTE, -4.6, 3.6, untidy=0.12)
    laid += [*heap(PACK[35:41], 4.5, 3, untidy=0.2), Laid(JOKER, 3, 0, 25)]
    assert_read(vision.read_patience(photograph(laid, size=(1920, 1080))), MIDGAME, WASTE[-1])


@pytest.mark.parametrize("way", [1, -1], ids=["rightward", "leftward"])
def test_the_top_of_a_fanned_waste(way):
    fan = [Laid(card, 4.4 + 0.3 * (way * at + 2 * (way < 0)), 0.1) for at, card in enumerate(WASTE)]
    picture = photograph(patience_table(DEAL[:10]) + fan, tilt=45)
    assert_read(vision.read_patience(picture), padded(DEAL[:10]), WASTE[-1])


def test_a_face_up_stock():
    laid = pyramid(DEAL) + heap(["Kd"], 3.1, 0) + heap([WASTE[0]], 4.4, 0)
    table = vision.read_patience(photograph(laid, size=(1440, 1080)), "microsoft")
    assert names([table.stock_top, table.waste]) == ["Kd", WASTE[0]]


def test_an_earlier_picture_says_where_the_last_cards_belong():
    stage = Stage(patience_table(DEAL), size=(1440, 1080))
    before = vision.read_patience(stage.picture(patience_table(DEAL)))
    after = vision.read_patience(stage.picture(patience_table(DEAL[:2]), nudge=(0.1, 0, 1)), like=before)
    assert names(after.pyramid) == padded(DEAL[:2])
    assert all(seen.rank_sure for seen in after.pyramid[:2])
    moved = vision.read_patience(stage.picture(pyramid(DEAL[:2]), nudge=(-3, 2.5, 0)), like=before)
    assert names(moved.pyramid) == padded(DEAL[:2])
    assert not any(vision.read_patience(stage.picture([]), like=before).pyramid)


@pytest.fixture(scope="module")
def dazzled():
    """The index of the third row's first card is lost in glare."""
    return vision.read_patience(photograph(patience_table(DEAL), size=(1440, 1080), glare=(-1.6, 0.95)))


def test_a_card_under_glare_is_unread_and_not_absent(dazzled):
    assert dazzled.pyramid[3].card is None
    assert not dazzled.pyramid[3].rank_sure
    assert "glare on the third row" in dazzled.advice[0]
    assert dazzled.position().pyramid[3] is patience.UNKNOWN


def test_a_correction_is_kept_and_leaves_the_original_alone(dazzled):
    corrected = dazzled.corrected(3, DEAL[3]).corrected("waste", WASTE[0])
    assert names([*corrected.pyramid, corrected.waste]) == [*DEAL, WASTE[0]]
    assert corrected.pyramid[3].sure
    assert dazzled.pyramid[3].card is None
    with pytest.raises(InputError, match="A place is 0 to 27"):
        dazzled.corrected(28, "As")


def test_an_apex_out_of_the_picture_is_unread():
    stage = Stage(pyramid(DEAL), size=(1440, 1080))
    table = vision.read_patience(stage.picture(pyramid(DEAL))[round(stage.at(0, -0.15)[1]) :])
    assert names(table.pyramid[1:]) == DEAL[1:]
    assert table.pyramid[0].card is None
    assert "cuts off the apex" in table.advice[0]


def test_a_bare_table_in_the_dark_asks_for_light():
    with pytest.raises(vision.LayoutError, match=r"No cards were found\. The picture is dark"):
        vision.read_patience(Stage(pyramid(DEAL)).picture([], light=0.3))


def test_scattered_cards_are_no_pyramid():
    turns = np.random.default_rng(0).uniform(0, 360, 12)
    laid = [Laid(PACK[i], 1.9 * (i % 4), 1.9 * (i // 4), turn) for i, turn in enumerate(turns)]
    with pytest.raises(vision.LayoutError, match="12 cards were found, but not laid out as a pyramid"):
        vision.read_patience(photograph(laid))


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 7), (40, 40)])
def test_a_picture_of_any_shape_gets_advice(shape):
    with pytest.raises(vision.LayoutError, match="No cards were found"):
        vision.read_patience(np.full((*shape, 3), 200, np.uint8))


def test_a_grey_picture_still_gives_the_ranks():
    grey = cv2.cvtColor(photograph(patience_table(DEAL), size=(1440, 1080)), cv2.COLOR_BGR2GRAY)
    table = vision.read_patience(jpeg(grey))
    assert ranks(names(table.pyramid)) == ranks(DEAL)
    assert all(str(seen.card) == card for seen, card in zip(table.pyramid, DEAL, strict=True) if seen.sure)


def test_double_pyramid_under_other_rules_is_named_and_is_no_showdown():
    picture = photograph(pyramid(shuffled(1, 2)[:45]), size=(2400, 1800))
    with pytest.raises(vision.LayoutError, match="more than 7 rows"):
        vision.read_patience(picture)
    with pytest.raises(vision.LayoutError, match="No six-card pyramid"):
        vision.read_showdown(picture)


def test_a_rank_that_is_in_doubt_is_unknown_in_the_position():
    table = vision.read_patience(samples.FOLDER / "patience.jpg")
    doubted = {0: dataclasses.replace(table.evidence(0), doubtful=True)}
    table = dataclasses.replace(table, _evidence={**table._evidence, **doubted})
    assert (table.pyramid[0].card is not None, table.position().pyramid[0]) == (True, patience.UNKNOWN)
