"""A camera that starts in the middle of a game."""

import numpy as np
import pytest

from pyramid_core.patience import Position
from pyramid_core.patience.follow.view import HIDDEN
from tests.vision.samples import PYRAMID
from tests.vision.staging import patience_table, photograph
from vision.patience.live.observer import Observer
from vision.patience.live.tracker import shrunk


@pytest.mark.parametrize(("waste", "shown"), [("4h", (HIDDEN,)), (None, ())])
def test_a_waste_that_the_game_has_and_the_camera_never_found_is_not_called_empty(waste, shown):
    cards = [None if card in ("Jd", "2s") else card for card in PYRAMID.split()]
    game, frame = Position.from_table(cards, waste=waste), photograph(patience_table(cards))
    small = shrunk(frame)
    view = Observer(game.rules).look(frame, small, np.zeros(small.shape[:2], bool), game=game, survey=True)
    assert view.piles["waste"] == shown
