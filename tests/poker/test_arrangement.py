import random
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest

from pyramid_core import InputError
from pyramid_core.cards import DECK
from pyramid_core.poker import Pyramid, arrange, rank
from pyramid_core.poker.ranking.pack import code_of
from pyramid_core.poker.strategy import layout_training
from pyramid_core.poker.strategy._engine import LayoutValues
from pyramid_core.poker.strategy.stored import LAYOUTS_STORE, TABLES, layout_policy


def stored_chances(players, deal):
    return np.fromfile(LAYOUTS_STORE, "<u2").reshape(len(TABLES), -1)[TABLES.index((players, deal))]


def every_layout(cards):
    for bottom in combinations(cards, 3):
        rest = [card for card in cards if card not in bottom]
        for middle in combinations(rest, 2):
            yield from ([[top], middle, bottom] for top in rest if top not in middle)


def test_an_obvious_hand_is_laid_the_obvious_way_in_whatever_order_it_comes():
    best = arrange("2c Kd 4c As 3c Kc", players=4)
    assert str(best.pyramid) == "As / Kd Kc / 4c 3c 2c"
    assert best == arrange("As Kd Kc 2c 3c 4c", players=4)
    shares = [option.share for option in (best, *best.runners_up)]
    assert len(shares) == 4
    assert shares == sorted(shares, reverse=True)


def test_the_worst_cards_are_burnt():
    best = arrange("As Kd Kc 9h Th Jh 2c 6d", players=6)
    assert best.pyramid.ranks == Pyramid.of("As / Kd Kc / 9h Th Jh").ranks
    assert sorted(map(str, best.burnt)) == ["2c", "6d"]


@pytest.mark.parametrize("cards", ["As Kd 9c 7h 4s 2d", "As Kd 9c 7h 4s 2d Jc", "As Kd 9c 7h 4s 2d Jc Jd"])
def test_every_layout_is_tried(cards):
    best = arrange(cards, players=3, runners_up=2000)
    tried = [option.pyramid.ranks for option in (best, *best.runners_up)]
    assert len(tried) == len(set(tried))
    assert set(tried) == {tuple(map(rank, rows)) for rows in every_layout(cards.split())}


@pytest.mark.parametrize(("players", "deal"), [(2, 6), (8, 6), (4, 7), (6, 8)])
def test_imagined_opponents_find_the_layout_that_trying_them_all_does(players, deal):
    chances, rng = stored_chances(players, deal).tolist(), random.Random(deal)

    def worth(rows):
        top, middle, bottom = (rank(row).strength for row in rows)
        return chances[top * 91 + middle] + chances[13 * 91 + bottom], top * 91 + middle, bottom

    for _ in range(40):
        cards = rng.sample(DECK[: rng.choice([16, 52])], deal)
        values = LayoutValues(layout_policy(players, deal), bytes(map(code_of, cards)), 1, 1, 0)
        assert (values.leaders(0)[0], values.leaders(2)[0]) == max(map(worth, every_layout(cards)))[1:]


def test_good_players_expect_an_even_share_on_average():
    rng = random.Random(1)
    shares = [arrange(rng.sample(DECK, 6), players=4, runners_up=0).share for _ in range(400)]
    assert fmean(shares) == pytest.approx(0.25, abs=0.02)


def test_the_error_covers_a_much_longer_run():
    quick, long = (arrange("Ad Jc Js 9h 8h 3h", effort=effort) for effort in (1, 50))
    assert long.error < quick.error / 6
    assert quick.share == pytest.approx(long.share, abs=quick.error)


def test_the_stored_policies_are_what_fictitious_play_gives():
    chances, moved = layout_training.converge(3, 6)
    assert moved < 0.01
    assert layout_training.as_stored(chances).tolist() == stored_chances(3, 6).tolist()


@pytest.mark.parametrize(
    ("cards", "players", "complaint"),
    [
        ("As Kd Kc 2c 3c", 4, "six, seven or eight cards, not 5"),
        ("As Kd Kc 2c 3c As", 4, "As appears twice"),
        ("As Kd Kc 2c 3c 4", 4, "4 needs a suit"),
        ("As Kd Kc 2c 3c 4c", 9, "2 to 8 players, not 9"),
        ("As Kd Kc 2c 3c 4c", 1, "2 to 8 players, not 1"),
        ("As Kd Kc 2c 3c 4c 5c 6c", 7, "2 to 6 players, not 7"),
    ],
)
def test_an_impossible_hand_is_refused_by_name(cards, players, complaint):
    with pytest.raises(InputError, match=complaint):
        arrange(cards, players)
