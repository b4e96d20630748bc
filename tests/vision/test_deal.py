"""A whole deal from rendered pictures: the table, and then the stock spread out, in snapshots or on film."""

import io
import json
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli import cli
from pyramid_core import Card, InputError, patience
from pyramid_core.patience.entry import DealEntry
from tests.vision.screens import Style, screenshot
from tests.vision.staging import Laid, Stage, extent_of, jpeg, photograph, table_of
from vision.detect.sighting import Sighting
from vision.patience.deal import read_entry, with_stock_from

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
    deck = with_stock_from(DealEntry.of(patience.Rules.parse(rules), DEAL.pyramid), [first, second, second])
    assert ranks(deck.pile("stock")) == ranks(DEAL.stock[:seen])


def recorded(frames, milliseconds, container="mp4", **options):
    """Each frame is written once, and stays on the screen so long, as a screen recorder has it."""
    file, shown_at = io.BytesIO(), 0
    with av.open(file, "w", container, options=options) as film:
        stream = film.add_stream("mpeg4", options={"qmax": "3"})
        stream.height, stream.width = (side // 2 * 2 for side in frames[0].shape[:2])
        stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
        for pixels, stay in zip(frames, milliseconds, strict=True):
            frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
            frame.pts, frame.time_base, shown_at = shown_at, Fraction(1, 1000), shown_at + stay
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
    return file.getvalue()


def screens(deal, count, style):
    game = patience.Game(deal)
    for _ in range(count):
        game.play("draw")
    return [screenshot(position, style) for position in game.positions]


@pytest.mark.parametrize(
    ("rules", "faces", "count"),
    [
        ("standard", "classic", 5),
        pytest.param("standard", "phone", 24, marks=pytest.mark.slow),
        pytest.param("microsoft", "phone", 24, marks=pytest.mark.slow),
    ],
)
def test_a_recording_with_a_varying_frame_rate_gives_the_whole_stock(rules, faces, count):
    deal, random = DEAL.with_rules(rules), np.random.default_rng(1)
    still = screens(deal, count, Style(faces, width=80))
    frames, stays = [still[0]], [500]
    for before, after in pairwise(still):  # each card fades in, and then nothing is written until the next
        frames += [before // 2 + after // 2, after]
        stays += [16, int(random.choice([120, 300, 2500]))]
    entry, _ = read_entry(jpeg(still[0]), deal.rules)
    entry = with_stock_from(entry, [recorded(frames, stays)])
    assert ranks(entry.pile("stock")) == ranks(deal.stock[:count])


def test_two_like_ranks_in_a_row_are_both_kept_without_suits(monkeypatch):
    monkeypatch.setattr(
        Sighting,
        "__getattribute__",
        lambda self, name: name != "sure" and object.__getattribute__(self, name),
    )
    alike_first = sorted(DEAL.stock, key=lambda card: card.rank != DEAL.stock[0].rank)
    deal = replace(DEAL, stock=tuple(alike_first))
    assert deal.stock[0].rank == deal.stock[1].rank
    entry = with_stock_from(
        DealEntry.of(deal.rules), [recorded(screens(deal, 3, Style("phone", width=80)), [400] * 4)]
    )
    assert entry.pile("stock") == [Card(card.rank) for card in deal.stock[:3]]
    assert entry.doubts_in("stock") == [1]


def test_a_recording_that_is_cut_off_is_refused():
    whole = recorded(screens(DEAL, 2, Style(width=60)), [400] * 3, "matroska")
    with pytest.raises(InputError, match="cut off"):
        with_stock_from(DealEntry.of(DEAL.rules), [whole[: len(whole) * 3 // 4]])


def test_a_screenshot_of_another_games_stock_is_refused():
    other = screenshot(patience.numbered_deal(31).after("draw"))
    with pytest.raises(InputError, match="another pyramid: row 1 has"):
        with_stock_from(DealEntry.of(DEAL.rules, DEAL.pyramid), [jpeg(other)])


def test_a_recording_that_cannot_be_played_is_refused():
    with pytest.raises(InputError, match="cannot be played"):
        with_stock_from(DealEntry.of(DEAL.rules), [b"\0\0\0\x18ftypmp42\0\0\0\0isommp42" + bytes(100)])


def test_a_picture_of_giza_is_the_whole_deal():
    deal = DEAL.with_rules("giza")
    deck, _ = read_entry(jpeg(photograph(table_of(deal), size=(1280, 1280))), deal.rules)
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
