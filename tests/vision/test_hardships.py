"""Naming cards in hard pictures, all rendered: odd faces, screens, bad angles and bad light."""

import numpy as np
import pytest

import vision
from tests.vision import hardships
from tests.vision.hardships import in_rows, phone_face, printed, through_a_lens, with_index
from tests.vision.staging import shuffled
from vision.detect import search
from vision.detect.corners import scan

EVERY_RANK = [rank + "cdhs"[number % 4] for number, rank in enumerate("A23456789TJQK")]


def names(picture):
    return sorted(str(seen.card) for seen in vision.read_cards(picture))


def sure_ranks(picture):
    return sorted(str(seen.card)[0] for seen in vision.read_cards(picture) if seen.rank_sure)


def photo(cards, **camera):
    return through_a_lens(in_rows(list(map(printed, cards)), **camera))


def test_russian_indices():
    glyphs = {"As": "T", "Jh": "B", "Qd": hardships.cyrillic_de(), "Kc": "K"}
    faces = [with_index(card, glyph) for card, glyph in glyphs.items()]
    assert names(through_a_lens(in_rows(faces, scale=0.8))) == sorted(glyphs)


def test_a_q_with_a_level_bar_is_a_queen():
    faces = [with_index("Q" + suit, hardships.level_barred_q()) for suit in "cdhs"]
    assert sure_ranks(through_a_lens(in_rows(faces))) == ["Q"] * 4


@pytest.mark.parametrize(
    ("card", "index"), [("Qs", "9"), ("4d", "J"), ("Kh", "8"), ("Kd", "8"), ("Qh", "10"), ("Jd", "7")]
)
def test_a_middle_that_contradicts_the_corner_is_never_the_corner_for_sure(card, index):
    (seen,) = vision.read_cards(through_a_lens(in_rows([with_index(card, index)], across=1, scale=0.8)))
    assert not (seen.rank_sure and str(seen.card)[0] == index)


def test_a_second_ace_of_spades_is_a_duplicate():
    sightings = vision.read_cards(photo(["As", "Ac", "As", "Ah"]))
    assert sorted((str(seen), seen.duplicate) for seen in sightings) == [
        ("Ac", False),
        ("Ah", False),
        ("As?", True),
        ("As?", True),
    ]


def test_phone_faces():
    assert names(in_rows(list(map(phone_face, EVERY_RANK)), shadow=0)) == sorted(EVERY_RANK)


def test_ranks_whose_suits_are_hidden_are_sure_only_of_the_rank():
    covered, covering = EVERY_RANK[:6], EVERY_RANK[6:12]
    faces = [phone_face(card, suit_in_corner=False) for card in covered + covering]
    sightings = vision.read_cards(in_rows(faces, across=6, down=0.38))
    assert sorted(str(seen.card)[0] for seen in sightings if seen.rank_sure) == sorted("A23456789TJQ")
    assert {str(seen.card) for seen in sightings if seen.sure} <= set(EVERY_RANK)


@pytest.mark.parametrize("draw", [printed, phone_face])
def test_dimmed_covered_cards(draw):
    faces = [draw(card) // (2 if number < 7 else 1) for number, card in enumerate(EVERY_RANK)]
    assert sure_ranks(in_rows(faces, down=0.5)) == sorted("A23456789TJQK")


def test_a_photo_of_a_screen():
    screen = in_rows(list(map(phone_face, EVERY_RANK)), tilt=25, scale=0.4, shadow=0)
    assert sure_ranks(through_a_lens(hardships.with_moire(screen))) == sorted("A23456789TJQK")


def test_sixty_degrees_from_overhead():
    assert names(photo(EVERY_RANK, across=5, tilt=60, scale=0.8)) == sorted(EVERY_RANK)


def test_bent_cards():
    faces = [hardships.bent(printed(card)) for card in EVERY_RANK]
    assert names(through_a_lens(in_rows(faces, tilt=30))) == sorted(EVERY_RANK)


def test_a_hard_shadow():
    assert names(hardships.under_a_hard_shadow(photo(EVERY_RANK))) == sorted(EVERY_RANK)


def test_overexposure():
    assert names(through_a_lens(in_rows(list(map(printed, EVERY_RANK))), light=1.8)) == sorted(EVERY_RANK)


def test_the_values_on_chips_are_not_ranks():
    assert names(hardships.with_chips(photo(EVERY_RANK))) == sorted(EVERY_RANK)


def test_a_page_of_text_holds_no_cards():
    page = hardships.page_of_text((960, 540))
    assert vision.read_cards(page) == []
    with pytest.raises(vision.LayoutError):
        vision.read_patience(page)


def test_bare_table_is_not_searched_in_detail(monkeypatch):
    searched, run_finder = [], search.run_finder
    monkeypatch.setattr(search, "run_finder", lambda image: searched.append(image.size) or run_finder(image))
    picture = np.pad(photo(shuffled(0)[:5]), ((180, 180), (320, 320), (0, 0)), "edge")
    assert len(scan(picture).corners) >= 10
    assert sum(searched) < picture.size / 4


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (40, 40)])
def test_a_sliver_of_a_picture_holds_no_cards(shape):
    assert vision.read_cards(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)) == []
