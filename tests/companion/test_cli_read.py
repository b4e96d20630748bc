"""`pyramid-cards read`"""

import json

import pytest
from click.testing import CliRunner
from PIL import Image

from companion.cli import cli
from pyramid_core import patience
from tests.vision import samples
from tests.vision.staging import Laid, jpeg, photograph


def read(*arguments):
    return CliRunner().invoke(cli, ["read", *map(str, arguments)])


@pytest.fixture
def two_cards(tmp_path):
    path = tmp_path / "two.jpg"
    path.write_bytes(jpeg(photograph([Laid("Qd", 0, 0, 30), Laid("5c", 2, 1, -40)], size=(640, 480))))
    return path


def test_a_pyramid_is_printed_as_a_position_that_parses_back():
    position = patience.Game(read(samples.FOLDER / "patience.jpg").stdout).position
    assert " ".join(map(str, position.pyramid)) == samples.PYRAMID
    assert str(position.waste[-1]) == samples.WASTE


def test_a_showdown_is_recognised_without_being_told():
    answer = json.loads(read(samples.FOLDER / "showdown.jpg", "--json").stdout)
    assert answer["kind"] == "showdown"
    assert tuple(" ".join(seen["card"] for seen in hand) for hand in answer["pyramids"]) == samples.SHOWDOWN


def test_loose_cards_are_listed(two_cards):
    assert read(two_cards).stdout == "Qd 5c\n"


def test_a_refused_picture_is_still_drawn(two_cards, tmp_path):
    result = read(two_cards, "--as", "showdown", "--draw", tmp_path / "stages.png")
    assert result.exit_code == 2
    assert "No six-card pyramid was found" in result.stderr
    assert Image.open(tmp_path / "stages.png").width > 2000


def test_the_drawing_never_replaces_the_picture(two_cards):
    picture = two_cards.rename(two_cards.with_suffix(".png"))
    before = picture.read_bytes()
    assert read(picture, "--draw", picture).exit_code == 2
    assert picture.read_bytes() == before


def test_a_folder_that_is_not_there_is_named(two_cards, tmp_path):
    result = read(two_cards, "--draw", tmp_path / "missing" / "stages.png")
    assert result.exit_code == 2
    assert "cannot write" in result.stderr
