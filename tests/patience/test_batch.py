"""A batch of games in arrays plays as `Game` does."""

import pickle

import numpy as np
import pytest

from pyramid_core import InputError
from pyramid_core.patience import PRESETS, UNKNOWN, Game, GameBatch, IllegalMoveError, numbered_decks

HOUSE_RULES = [
    "relaxed,must_play,cover_pair",
    "microsoft,passes=unlimited,waste_pairing",
    "apophis,passes=unlimited",
    "reserve=3,draw=2,passes=2",
    "no_fresh_pair,rows=4",
]


def codes(cards, missing):
    return [missing if card is None else -2 if card is UNKNOWN else int(card) for card in cards]


@pytest.mark.parametrize("rules", [*PRESETS, *HOUSE_RULES])
def test_random_play_agrees_with_game(rules):
    decks, rng = numbered_decks(range(1, 5), rules), np.random.default_rng(1)
    batch, games = GameBatch(decks, rules), [Game(deck, rules) for deck in decks]
    for _ in range(120):
        legal, seen, exposed = batch.legal_moves(), batch.observe(), batch.exposed()
        actions = np.where(legal.any(axis=1), (rng.random(legal.shape) * legal).argmax(axis=1), -1)
        assert list(zip(batch.is_won, batch.is_over, batch.score, strict=True)) == [
            (game.is_won, game.is_over, game.score) for game in games
        ]
        for row, game in enumerate(games):
            view = game.position.view()
            assert (batch.position(row), legal[row].sum()) == (game.position, len(game.legal_moves()))
            assert tuple(np.flatnonzero(exposed[row])) == view.exposed()
            assert seen.pyramid[row].tolist() == codes(view.pyramid, -1)
            for pile, shown in zip(view.piles.values(), seen.piles[row], strict=True):
                assert shown[shown != -1].tolist() == codes(pile.cards, -2)
            if actions[row] >= 0:
                game.play(batch.move(row, actions[row]))
        batch.step(actions)


def test_an_illegal_action_is_refused_with_its_row_and_nothing_is_played():
    batch = GameBatch(numbered_decks([30, 31]))
    before = [batch.position(0), batch.position(1)]
    with pytest.raises(IllegalMoveError, match=r"row 1: the stock must be empty .*P7"):
        batch.step([0, 1])
    with pytest.raises(IllegalMoveError, match="row 0: the actions run from 0 to"):
        batch.step([10**6, 0])
    with pytest.raises(InputError, match="2 whole numbers"):
        batch.step([0.0, 0.0])
    assert [batch.position(0), batch.position(1)] == before


def test_finished_rows_can_be_dealt_again_and_a_batch_pickles():
    batch = GameBatch(numbered_decks([1, 2]))
    batch.step([0, 0])
    batch = pickle.loads(pickle.dumps(batch))
    batch.reset([False, True], numbered_decks([3]))
    batch.reset([False, False], numbered_decks([]))
    assert [len(batch.position(row).waste) for row in (0, 1)] == [1, 0]
    assert batch.position(1) == Game(numbered_decks([3])[0]).position
    with pytest.raises(InputError, match="1 decks for 2 rows"):
        batch.reset([0, 1], numbered_decks([3]))
    with pytest.raises(InputError, match=r"row 0: 0 \(Ac\) is there 52 times"):
        GameBatch(np.zeros((1, 52), int))
