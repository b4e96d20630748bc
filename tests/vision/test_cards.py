"""Reading cards that lie in no layout, from rendered pictures."""

import numpy as np
import pytest

import vision
from tests.vision.staging import BACK, JOKER, Laid, Stage, photograph, shuffled


def test_a_whole_pack_at_every_angle_gives_one_sighting_a_card():
    turns = np.random.default_rng(0).uniform(0, 360, 52)
    laid = [Laid(card, 1.7 * (i % 9), 1.7 * (i // 9), turns[i]) for i, card in enumerate(shuffled(0))]
    sightings = vision.read_cards(photograph(laid, size=(2400, 1600), table="wood"))
    assert sorted(str(seen.card) for seen in sightings) == sorted(shuffled(0))


def test_a_fan():
    hand = ["6h", "9h", "Ts", "Qc", "Ad"]
    laid = [Laid(card, 0.33 * i, 0.03 * (i - 2) ** 2, 9 * (i - 2)) for i, card in enumerate(hand)]
    assert sorted(map(str, vision.read_cards(photograph(laid, fill=0.7)))) == sorted(hand)


@pytest.mark.parametrize("table", ["cloth", "wood"])
def test_backs_and_jokers_are_not_cards(table):
    laid = [Laid(BACK, 0, 0, 10), Laid(JOKER, 1.5, 0, -20), Laid("4d", 3, 0), Laid(JOKER, 4.5, 0, 170)]
    assert list(map(str, vision.read_cards(photograph(laid, table=table)))) == ["4d"]


def test_the_outline_is_where_the_card_is():
    laid = [Laid("8s", 0, 0)]
    stage = Stage(laid, tilt=0, fill=0.4)
    (seen,) = vision.read_cards(stage.picture(laid))
    corners = [stage.at(x, y) for x, y in [(-0.5, -0.7), (0.5, -0.7), (0.5, 0.7), (-0.5, 0.7)]]
    assert np.abs(np.array(seen.outline) - corners).max() < 0.08 * stage.scale
