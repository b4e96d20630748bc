"""`pyramid-cards watch`."""

import json

import pytest
from click.testing import CliRunner

from companion.cli import cli
from companion.live.terminal import answer
from pyramid_core import InputError
from pyramid_core.patience import Rules
from tests.vision.filming import Film
from vision.patience.live.tracker import Tracker


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return Film().wait().play("Ks", "draw", "6d+7c").save(tmp_path_factory.mktemp("film") / "game.avi")


def watch(*arguments):
    return CliRunner().invoke(cli, ["watch", *map(str, arguments)], catch_exceptions=False)


def test_only_the_moves_that_were_seen_have_the_key_move(video):
    events = [json.loads(line) for line in watch(video, "--json").stdout.splitlines()]
    assert [event["move"] for event in events if "move" in event] == ["Ks", "draw", "6d+7c"]
    assert [event["event"] for event in events[:2]] == ["deal", "hint"]


def test_hints_can_be_switched_off(video):
    assert "Hint:" in watch(video).stdout
    assert "Hint:" not in watch(video, "--no-hints").stdout


@pytest.mark.parametrize("content", [b"", b"not a film"])
def test_a_file_that_is_no_film_is_named(tmp_path, content):
    (tmp_path / "game.mp4").write_bytes(content)
    result = watch(tmp_path / "game.mp4")
    assert (result.exit_code, "game.mp4 is not a video" in result.stderr) == (2, True)


def test_a_typed_answer_corrects_a_card():
    tracker = Tracker(Rules())
    tracker.photo(Film().picture())
    answer(tracker.follower, "1.1 9H\n")
    assert str(tracker.follower.position.pyramid[0]) == "9h"
    with pytest.raises(InputError, match="You can also type"):
        answer(tracker.follower, "what?")
