"""What the pack as a whole says about each card, given made-up readings of the corners."""

import numpy as np

from pyramid_core.cards import SUITS, parse_card
from vision.detect.corners import Corner
from vision.detect.pack import CardEvidence, identify
from vision.detect.symbols import GLYPHS


def reading(glyphs, suits, told=None):
    """Each of `glyphs` and `suits` is a sure reading, or a dict of chances."""

    def chances(said, names):
        said = said if isinstance(said, dict) else {said: 1}
        return np.array([said.get(name, 1e-5) for name in names])

    anywhere = np.ones(2)
    corner = Corner(*[anywhere] * 4, 1.0, chances(glyphs, GLYPHS), chances(suits, SUITS), 0, 0)
    return CardEvidence((), (corner,), told=told and parse_card(told))


def said(*evidence, packs=1):
    return list(map(str, identify(evidence, packs)))


def test_a_card_seen_elsewhere_settles_a_doubt():
    blurred = reading("7", {"h": 0.6, "d": 0.4})
    assert said(blurred) == ["7h?"]
    assert said(blurred, reading("7", "h")) == ["7d", "7h"]


def test_two_packs_leave_room_for_a_twin():
    assert said(reading("7", "h"), reading("7", "h"), packs=2) == ["7h", "7h"]


def test_one_card_seen_twice_is_sure_in_neither_place():
    assert not any(seen.sure for seen in identify([reading("7", "h"), reading("7", "h")]))


def test_a_second_ace_of_spades_is_reported_as_a_duplicate():
    first, second, other = identify(
        [reading("A", "s"), reading("A", {"s": 0.99, "d": 0.01}), reading("A", "c")]
    )
    assert list(map(str, (first, second, other))) == ["As?", "As?", "Ac"]
    assert (first.duplicate, second.duplicate, other.duplicate) == (True, True, False)


def test_the_pack_never_changes_the_colour_of_the_ink():
    black = reading("A", {"s": 0.6, "c": 0.39, "d": 0.01})
    assert said(black, reading("A", "s"), reading("A", "c"))[0] in ("As?", "Ac?")


def test_the_pack_never_changes_a_clear_rank():
    assert said(reading({"9": 0.99, "Q": 0.01}, "h"), reading("9", "h")) == ["9h?", "9h?"]


def test_a_fifth_seven_leaves_no_seven_sure():
    sevens = [reading("7", dict.fromkeys(SUITS, 0.25))] * 5
    assert [seen.rank_sure for seen in identify(sevens[:4])] == [True] * 4
    assert [seen.rank_sure for seen in identify(sevens)] == [False] * 5


def test_a_hidden_suit_leaves_the_rank_sure():
    (seen,) = identify([reading("7", {"c": 0.5, "s": 0.5})])
    assert (seen.rank_sure, seen.sure) == (True, False)


def test_a_correction_resolves_the_card_that_depended_on_it():
    either = {"6": 0.5, "8": 0.5}
    assert not any(seen.rank_sure for seen in identify([reading(either, "s"), reading(either, "s")]))
    assert said(reading(either, "s", told="8s"), reading(either, "s")) == ["8s", "6s"]


def test_a_correction_outranks_the_picture():
    corrected, other = identify([reading("2", "c", told="Kh"), reading("K", "h")])
    assert str(corrected) == "Kh"
    assert not other.sure


def test_a_v_is_a_jack_beside_an_r_and_a_queen_beside_an_h():
    assert said(reading("V", "s"), reading("R", "h")) == ["Js", "Kh"]
    assert said(reading("V", "s"), reading("H", "h")) == ["Qs", "Kh"]


def test_a_foreign_letter_is_unlikely_in_an_english_pack():
    assert said(reading({"B": 0.6, "8": 0.4}, "s"), reading("Q", "h"), reading("J", "d"))[0] == "8s"


def test_a_v_beside_an_a_is_likelier_a_dutch_queen_than_a_french_jack():
    assert said(reading("V", "s"), reading("A", "h")) == ["Qs?", "Ah"]
