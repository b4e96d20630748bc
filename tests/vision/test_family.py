"""The piles of the other games of the family, from rendered pictures. `reader_accuracy` tries hundreds."""

import pytest

import vision
from pyramid_core import InputError
from pyramid_core.patience import PRESETS, UNKNOWN, Game
from tests.vision.random_tables import misreadings, random_family, random_position, random_view, verdict
from tests.vision.staging import Laid, Stage, extent_of, photograph, shuffled, table_of
from vision.detect.corners import scan
from vision.patience.arrangement import guide
from vision.patience.photo import read_scan
from vision.patience.stock import read_spread

SIZE = (1440, 1080)


def after(preset, *moves):
    position = Game(shuffled(2), preset).position
    for move in moves:
        position = position.after(move)
    return position


@pytest.mark.parametrize("preset", ["reserve", "giza", "king-tut", "apophis", "thirteen"])
def test_a_game_in_progress(preset):
    position = random_position(preset, 5) if preset in ("reserve", "giza") else after(preset, "draw", "draw")
    table = vision.read_patience(photograph(table_of(position), size=SIZE, tilt=25, table="wood"), preset)
    assert misreadings(table, position) == []
    assert table.rules_that_fit == ()
    assert {move.places for move in table.position().legal_moves()} >= {
        move.places for move in position.legal_moves() if move.cards
    }
    if preset == "king-tut":
        assert [seen.card for seen in table.piles["waste"]] == list(position.waste[-3:])
    if preset == "thirteen":
        assert table.position().pyramid[:21] == (UNKNOWN,) * 21
        assert table.sightings.keys() == {*range(21, 28), "stock", "waste"}


@pytest.mark.parametrize(
    ("preset", "seed"),
    [
        pytest.param("thirteen", 1032, id="backs on a checked cloth"),
        pytest.param("thirteen", 1069, id="an outline that fits two ways"),
        pytest.param("reserve", 1038, id="a stock on a checked cloth"),
        pytest.param("reserve", 1056, id="a reserve card in line with the waste"),
        pytest.param("giza", 2083, id="columns that touch"),
        pytest.param("giza", 2092, id="discards beside the columns"),
        pytest.param("apophis", 2069, id="discards in line with the wastes"),
        pytest.param("apophis", 2050, id="a shape that is the same upside down"),
    ],
)
def test_an_awkward_table(preset, seed):
    assert verdict(*random_family(preset, seed)) == "perfect"


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(41546, id="columns just below the pyramid"),
        pytest.param(41104, id="a reserve like an eighth row"),
        pytest.param(42923, id="discards as wide as two reserve cards"),
        pytest.param(41052, id="a face-up stock against the last cards"),
        pytest.param(40798, id="a lone pile late in the game"),
        pytest.param(40380, id="a diagonal, with the waste beside its apex"),
        pytest.param(41297, id="backs whose borders match the table"),
        pytest.param(40034, id="a card that missed ones cut off"),
        pytest.param(43800, id="an apex that the first scan misses"),
        pytest.param(43324, id="a stray mark on a column"),
        pytest.param(44254, id="a fan that the finder takes for cloth"),
        pytest.param(41681, id="two cards whose rows are found upside down"),
    ],
)
def test_an_awkward_view(seed):
    assert verdict(*random_view(seed)[:2]) == "perfect"


def test_giza_with_a_card_out_of_sight_is_refused_but_may_be_watched_as_it_is_dealt():
    position = after("giza")
    lost = next(card for card in position.pyramid[21:] if card.rank != 13)
    picture = photograph([each for each in table_of(position) if each.card != str(lost)], size=SIZE)
    with pytest.raises(vision.LayoutError, match="do not pair up"):
        vision.read_patience(picture, "giza")
    assert read_scan(scan(picture), PRESETS["giza"]).pyramid.count(None) == 1


def test_giza_with_a_column_out_of_sight_is_refused_though_a_card_is_unread():
    position, stage = after("giza"), Stage(extent_of(PRESETS["giza"]), size=SIZE)
    lost = [str(card) for card in position.pile("column8").cards]
    laid = [each for each in table_of(position) if each.card not in lost]
    laid[4] = laid[4]._replace(card="joker")
    with pytest.raises(vision.LayoutError, match="do not pair up"):
        vision.read_patience(stage.picture(laid), "giza")


def test_an_earlier_picture_says_which_waste_is_left():
    stage, before = Stage(extent_of(PRESETS["apophis"]), size=SIZE), after("apophis", "draw")
    earlier = vision.read_patience(stage.picture(table_of(before)), "apophis")
    second = str(before.card_at("waste2"))
    laid = [card for card in table_of(before) if card.x < 2 or card.y > 1 or card.card == second]
    table = vision.read_patience(stage.picture(laid), "apophis", like=earlier)
    assert [list(map(str, cards)) for cards in table.piles.values()] == [[], [second], []]


def test_a_column_keeps_a_card_whose_index_is_lost_and_takes_corrections():
    position, stage = after("giza"), Stage(extent_of(PRESETS["giza"]), size=SIZE)
    column = position.pile("column3").cards
    lost = next(card for card in table_of(position) if card.card == str(column[1]))
    picture = stage.picture(table_of(position))
    (left, top), (right, bottom) = (
        stage.at(lost.x + x, lost.y + y).astype(int) for x, y in [(-0.48, -0.68), (-0.2, -0.27)]
    )
    picture[top:bottom, left:right] = (213, 228, 237)
    table = vision.read_patience(picture, "giza")
    assert table.position().pile("column3").cards == (column[0], None, column[2])
    assert table.corrected("column3", column[1], depth=1).position().pile("column3").cards == column
    assert table.corrected("column3", None).sightings["column3"].card is None
    with pytest.raises(InputError, match="no card at depth 4"):
        table.corrected("column3", "As", depth=4)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_guide_has_room_for_every_pile_within_the_picture(preset):
    rules = PRESETS[preset]
    outlines = guide((1280, 720), rules)
    assert outlines.keys() == {*range(rules.places), *(pile.name for pile in rules.piles)}
    assert all(((outline > 0) & (outline < (1280, 720))).all() for outline in outlines.values())


def test_a_spread_stock_is_read_in_order_with_a_gap_for_a_hidden_index():
    stock = shuffled(4)[:24]
    laid = [Laid(card, 0.5 * (at % 12), 1.7 * (at // 12) + 0.02 * (at % 12)) for at, card in enumerate(stock)]
    laid[5] = laid[5]._replace(card="joker")
    read = read_spread(photograph(laid, tilt=25, roll=5))
    assert [seen.card and str(seen.card) for seen in read] == [*stock[:5], None, *stock[6:]]
