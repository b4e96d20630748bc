"""`pyramid-cards watch`."""

import json

import pytest
from click.testing import CliRunner

from companion.cli import cli
from companion.table.terminal import Commentary, answer
from pyramid_core import InputError
from pyramid_core.patience import Rules
from pyramid_core.patience.follow import Follower, GameEvent
from tests.vision.filming import Film
from vision.patience.views import read_photo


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


def test_typed_answers():
    follower = Follower("relaxed")
    follower.see(read_photo(Film().skip("Ks", "draw").picture(), follower.rules).view)
    for line in ("1.1 9H\n", "stock 12", "stock 23", "pass 2", "undo"):
        answer(follower, line)
    position = follower.position
    assert (str(position.pyramid[0]), follower.stock_range, position.pass_known) == ("9h", (23, 23), False)
    with pytest.raises(InputError, match="You can also type"):
        answer(follower, "what?")
    answer(follower, "won")
    assert follower.position.is_won


def test_a_mistyped_answer_does_not_swallow_a_move_that_was_held_back(capsys, monkeypatch):
    commentary = Commentary(Rules(), hints=False, as_json=False)
    monkeypatch.setattr(
        commentary.tracker, "release", lambda: [GameEvent("move", "Took a pair.", seen=False)]
    )
    commentary.take_answer("what?")
    said = capsys.readouterr()
    assert ("Took a pair." in said.out, "You can also type" in said.err) == (True, True)
