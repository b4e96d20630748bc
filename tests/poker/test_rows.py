import pickle
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from pokerkit import RhodeIslandHoldemHand

from pyramid_core import Card, InputError
from pyramid_core.cards import DECK
from pyramid_core.poker import Pyramid, rank, rank_many

BOTTOMS = list(combinations(DECK, 3))


def test_all_bottom_rows_rank_as_in_pokerkit():
    theirs = [RhodeIslandHoldemHand("".join(map(str, row))).entry for row in BOTTOMS]
    ours = [rank(row) for row in BOTTOMS]
    place_of = {index: place for place, index in enumerate(sorted({entry.index for entry in theirs}))}
    assert len(place_of) == 741
    assert [found.strength for found in ours] == [place_of[entry.index] for entry in theirs]
    assert [found.category for found in ours] == [
        entry.label.value.lower().removeprefix("one ") for entry in theirs
    ]


def test_bottom_rows_by_category():
    assert Counter(rank(row).category for row in BOTTOMS) == {
        "straight flush": 48,
        "three of a kind": 52,
        "straight": 720,
        "flush": 1096,
        "pair": 3744,
        "high card": 16440,
    }


@pytest.mark.parametrize(("size", "strengths"), [(1, 13), (2, 91), (3, 741)])
@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.int64])
def test_a_batch_agrees_with_one_at_a_time_and_each_strength_has_its_own_name(size, strengths, dtype):
    ranks = [rank(row) for row in combinations(DECK, size)]
    codes = np.array(list(combinations(range(52), size)), dtype)
    assert rank_many(codes[:, ::-1]).tolist() == [found.strength for found in ranks]
    assert len({found.name for found in set(ranks)}) == strengths


def test_a_batch_keeps_its_shape_and_takes_text():
    assert rank_many(np.arange(48).reshape(4, 4, 3)).shape == (4, 4)
    assert rank_many(["As Ks Qs", "5c 3d 2h"]).tolist() == [740, 0]
    assert rank_many([]).shape == (0,)


@pytest.mark.parametrize(
    "rows",
    [[[0, 1, 52]], [[0, -1, 2]], [[7, 7, 2]], [[0.0, 1, 2]], [[0, 1, 2, 3]], [[2**32, 1, 2]], 5],
)
def test_a_bad_batch_is_refused(rows):
    with pytest.raises(InputError):
        rank_many(np.array(rows))


@pytest.mark.parametrize(
    ("row", "name"),
    [
        ("As", "ace"),
        ("9c Kd", "king-nine"),
        ("6c 6d", "pair of sixes"),
        ("9c Kd 9h", "pair of nines, king kicker"),
        ("Ac 2d 3h", "three-high straight"),
        ("Qh Kh Ah", "ace-high straight flush"),
        ("10♥ 4♥ K♥", "king-ten-four flush"),
        ("7c7d7h", "three sevens"),
    ],
)
def test_rows_have_the_names_that_people_say(row, name):
    assert str(rank(row)) == name


@pytest.mark.parametrize(
    ("cards", "complaint"),
    [
        ("", "not 0"),
        ("As Ks Qs Js", "not 4"),
        ("As As", "As appears twice"),
        ([Card(1, "s"), Card(1, "s")], "As appears twice"),
        ("A K", "needs a suit"),
        ([Card(14, "s")], "not a card"),
        ([Card(1, "x")], "not a card"),
        (None, "not a list of cards"),
    ],
)
def test_a_bad_row_is_refused_by_name(cards, complaint):
    with pytest.raises(InputError, match=complaint):
        rank(cards)


def test_rows_of_different_sizes_do_not_compare():
    with pytest.raises(TypeError):
        sorted([rank("As"), rank("Kd Kc")])


def test_a_rank_survives_pickling():
    assert pickle.loads(pickle.dumps(rank("9c Kd 9h"))) == rank("9d Ks 9s")


@pytest.mark.parametrize(
    "text",
    [
        "As Kd Kc Tc 3c 4c",
        "AS|KD,KC|10C,3C,4C",
        "A♠\n K♦ K♣\n10♣ 3♣ 4♣\n",
        "bottom: Tc 3c 4c; top: As; middle: Kd Kc",
        "AsKdKcTc3c4c",
    ],
)
def test_a_pyramid_is_read_however_it_is_typed(text):
    assert str(Pyramid.of(text)) == "As / Kd Kc / Tc 3c 4c"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("As Kd / Kc / 2c 3c 4c", "the top row takes 1 card, not 2"),
        ("As / Kd Kc / 2c 3c", "the bottom row takes 3 cards, not 2"),
        ("As Kd Kc / 2c 3c 4c", "three rows"),
        ("As Kd Kc 2c 3c", "six cards, not 5"),
        ("top As bottom 2c 3c 4c", "label each"),
    ],
)
def test_a_misshapen_pyramid_is_refused_by_name(text, complaint):
    with pytest.raises(InputError, match=complaint):
        Pyramid.of(text)
