"""What the layout makes good when the detector slips. Most slips are planted in scans of rendered tables."""

from dataclasses import replace

import numpy as np
import pytest

import vision
from pyramid_core.patience import Game, Position
from tests.vision.random_tables import misreadings, random_view, verdict
from tests.vision.staging import Stage, extent_of, shuffled, table_of
from vision.detect.corners import scan
from vision.detect.symbols import GLYPHS
from vision.layout.tabletop import Tabletop
from vision.patience.photo import read_table


class Scene:
    def __init__(self, position, **camera):
        self.position, self.laid = position, table_of(position, untidy=0.01, fan=0.28)
        self.stage = Stage(self.laid, (1440, 1080), **camera)
        self.seen = scan(self.stage.picture(self.laid))

    def corners_of(self, card, ends=(1, -1)):
        _, x, y, _ = next(each for each in self.laid if each.card == str(card))
        spots = [self.stage.at(x - 0.41 * end, y - 0.58 * end) for end in ends]
        return [c for c in self.seen.corners if min(np.hypot(*c.at - at) for at in spots) < 1.5 * c.height]

    def read(self, changes, surfaces=None):
        """With each corner in `changes` replaced, or missed if by None."""
        corners = list(filter(None, (changes.get(corner, corner) for corner in self.seen.corners)))
        seen = replace(
            self.seen, corners=corners, surfaces=self.seen.surfaces if surfaces is None else surfaces
        )
        top = Tabletop.of(seen)
        top.__dict__["from_above"] = None  # a second scan would undo the slips
        return read_table(top, self.position.rules)


@pytest.fixture(scope="module")
def deal():
    return Scene(Game(shuffled(3)).position.after("draw"), tilt=30)


@pytest.mark.parametrize("place", [4, 12, 25])
def test_a_rank_that_was_badly_aimed_at_is_read_again(deal, place):
    card = deal.position.pyramid[place]
    glyphs = np.full(len(GLYPHS), 0.02 / (len(GLYPHS) - 1))
    glyphs[GLYPHS.index("8" if card.rank != 8 else "3")] = 0.98
    table = deal.read({corner: replace(corner, glyphs=glyphs) for corner in deal.corners_of(card)})
    assert misreadings(table, deal.position) == []


def test_a_pile_is_found_by_one_index_where_the_finder_sees_only_table(deal):
    (lost,) = deal.corners_of(deal.position.waste[-1], ends=[-1])
    surfaces = deal.seen.surfaces.copy()
    left = round(deal.stage.at(3, 0)[0] / deal.seen.size[0] * surfaces.shape[2])
    surfaces[:, : surfaces.shape[1] * 2 // 5, left:] = np.reshape([1, 0, 0], (3, 1, 1))
    table = deal.read({lost: None}, surfaces)
    assert misreadings(table, deal.position) == []
    assert table.waste.rank_sure


def test_the_waste_is_not_taken_for_the_last_card_while_a_pyramid_lies_unread():
    assert verdict(*random_view(41556)[:2]) != "misleading"


@pytest.mark.parametrize("seed", [45196, 45566, 90404])
def test_a_pile_is_not_called_empty_from_afar_without_a_closer_look(seed):
    assert verdict(*random_view(seed)[:2]) == "perfect"


def test_a_fan_does_not_close_up_over_a_missed_card():
    scene = Scene(Game(shuffled(2), "king-tut").position.after("draw"))
    table = scene.read(dict.fromkeys(scene.corners_of(scene.position.waste[-2], ends=[1])))
    assert [seen.card for seen in table.piles["waste"]] == [scene.position.waste[-1]]


def test_a_blotch_in_a_very_dark_channel_is_no_card():
    position = Position.from_table([*shuffled(3)[:21], *[None] * 7])
    laid = table_of(position)
    stage = Stage(extent_of(position.rules), (1440, 1080))
    stage.table = np.full_like(stage.table, (7, 40, 70))
    x, y = stage.at(-3.24, 4.4).astype(int)
    stage.table[y - 70 : y + 70, x - 70 : x + 70, 0] = 3
    assert misreadings(vision.read_patience(stage.picture(laid)), position) == []
