"""A whole deal from rendered pictures: the table, and then the stock spread out, in snapshots or on film."""

import json

import cv2
import pytest
from click.testing import CliRunner

from companion.cli import cli
from pyramid_core import InputError, patience
from pyramid_core.patience.partial_deck import PartialDeck
from tests.vision.staging import Laid, Stage, extent_of, jpeg, photograph, table_of
from vision.patience.deal import read_dealt, with_stock_from

DEAL = patience.numbered_deal(30)


def ranks(cards):
    return [card and card.rank for card in cards]


def draws(rules, count):
    game, stage = patience.Game(DEAL, rules), Stage(extent_of(patience.Rules.parse(rules)))
    for _ in range(count):
        game.play("draw")
        yield stage.picture(table_of(game.position))


@pytest.mark.parametrize(
    ("rules", "seen"), [("standard", 2), ("microsoft", 3), ("king-tut", 6), ("apophis", 6)]
)
def test_snapshots_of_the_draws_give_the_stock_and_a_repeat_adds_nothing(rules, seen):
    first, second = map(jpeg, draws(rules, 2))
    deck = with_stock_from(PartialDeck.of(patience.Rules.parse(rules), DEAL.pyramid), [first, second, second])
    assert ranks(deck.stock) == ranks(DEAL.stock[:seen]) + [None] * (24 - seen)


def test_a_recording_of_the_draws_gives_the_stock(tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "draws.mp4"), cv2.VideoWriter_fourcc(*"mp4v"), 10, (1280, 720))
    for frame in draws("standard", 4):
        for _ in range(4):
            film.write(frame)
    film.release()
    deck = with_stock_from(PartialDeck.of(DEAL.rules, DEAL.pyramid), [(tmp_path / "draws.mp4").read_bytes()])
    assert ranks(deck.stock[:5]) == [*ranks(DEAL.stock[:4]), None]


def test_a_recording_that_cannot_be_played_is_refused():
    with pytest.raises(InputError, match="cannot be played"):
        with_stock_from(PartialDeck.of(DEAL.rules), [b"\0\0\0\x18ftypmp42" + bytes(100)])


def test_a_picture_of_giza_is_the_whole_deal():
    deal = DEAL.with_rules("giza")
    deck, _ = read_dealt(jpeg(photograph(table_of(deal), size=(1280, 1280))), deal.rules)
    assert ranks(deck.cards) == ranks(deal.deck)


def test_solve_takes_a_picture_of_the_pyramid_and_one_of_the_stock_spread_out(tmp_path):
    spread = [Laid(str(card), 0.7 * (at % 12), 1.7 * (at // 12)) for at, card in enumerate(DEAL.stock)]
    table, stock = tmp_path / "table.jpg", tmp_path / "stock.jpg"
    table.write_bytes(jpeg(photograph(table_of(DEAL))))
    stock.write_bytes(jpeg(photograph(spread)))
    result = CliRunner().invoke(cli, ["solve", str(table), str(stock), "--objective", "score", "--json"])
    assert json.loads(result.stdout)["score"] == patience.solve(DEAL, "score").score
    result = CliRunner().invoke(cli, ["solve", str(table), "--stock", "2 7 3"])
    assert (result.exit_code, "Stock: 2 7 3 21 unknown" in result.stderr) == (2, True)
