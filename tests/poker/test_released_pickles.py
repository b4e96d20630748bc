"""What the first release pickled still loads, and works."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Call, Raise
from tests.poker.released_samples import exact_samples, game_facing_a_bet

RELEASED = Path(__file__).with_name("formats") / "release-1.pickle"


@pytest.fixture
def loaded():
    return pickle.loads(RELEASED.read_bytes())


def test_the_objects_equal_those_made_today(loaded):
    expected = exact_samples()
    assert {name: loaded[name] for name in expected} == expected


def test_they_load_before_anything_has_been_imported():
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer)['hand'].turn)"
    with RELEASED.open("rb") as file:
        assert subprocess.check_output([sys.executable, "-c", program], stdin=file, text=True) == "Ann\n"


def test_they_can_be_pickled_again(loaded):
    again = pickle.loads(pickle.dumps(loaded))
    assert again.pop("game").to_json() == loaded.pop("game").to_json()
    assert again == loaded


def test_advice_keeps_what_it_said(loaded):
    bet, flip, best = loaded["bet advice"], loaded["flip advice"], loaded["arrangement"]
    assert bet == poker.BetAdvice(bet.action, bet.reason, needed=2 / 9)
    assert flip == poker.FlipAdvice(flip.place, loaded["pyramid"].cards[flip.place], flip.reason)
    assert f"{loaded['equity'].share:.0%} of the pot" in bet.reason
    assert (type(best), len(best.to_json()["runners_up"])) == (poker.Arrangement, 1)
    assert loaded["choice"].action in loaded["hand"].legal_actions()


def test_a_game_goes_on_with_its_history(loaded):
    game, today = loaded["game"], game_facing_a_bet()
    assert (type(game), game.history()) == (poker.Game, today.history())
    assert poker.View.on_turn(game.hand) == poker.View.on_turn(today.hand)
    assert (game.undo(), game.table) == (today.undo(), today.table)
    assert poker.computer_choice(game.hand).action in game.legal_actions()


def test_a_table_alone_is_played_on_at_its_stakes(loaded):
    table, today = loaded["table"], game_facing_a_bet().table
    for action in (Raise("Ann"), Call("Bo"), Call("Cy")):
        table, today = table.apply(action), today.apply(action)
    assert (table, table.hand.pot) == (today, 15)


def test_nothing_is_read_into_a_hand_that_has_lost_its_history(loaded):
    view = poker.View.of(loaded["hand"], "Ann")
    assert view == poker.View.of(game_facing_a_bet().hand, "Ann").cards_alone()
    with pytest.raises(InputError, match="pickled without its history"):
        poker.computer_choice(loaded["hand"])
