"""A typed deal is taken the way round that it was meant, or refused. It is never rearranged in silence."""

import io
import itertools
import json
import random

import pytest

from pyramid_core.patience import DealError, Position, numbered_deal, read_deals
from pyramid_core.patience.layout import split_rows
from pyramid_core.text import stream_lines

DEAL = numbered_deal(30)


def words(cards):
    return " ".join(map(str, cards))


def ways(deal):
    lists = [list(map(str, row)) for row in split_rows(deal.pyramid)]
    rows = list(map(words, lists))
    down, up, flat = "\n".join(rows), "\n".join(rows[::-1]), words(deal.pyramid)
    stock, backwards = words(deal.stock), words(deal.stock[::-1])
    return {
        "base first": f"{up}\n{stock}",
        "base first, labelled": f"Pyramid:\n{up}\nStock: {stock}",
        "base first on a line": " / ".join([*rows[::-1], stock]),
        "base first, said": f"Pyramid (base first): {words(rows[::-1])}\nStock: {stock}",
        "rows counted from the base": "".join(f"Row {n}: {r}\n" for n, r in enumerate(rows[::-1], 1)) + stock,
        "row 7 first": "".join(f"Row {7 - n}: {r}\n" for n, r in enumerate(rows[::-1])) + f"Stock: {stock}",
        "stock first": f"{stock}\n{down}",
        "stock first, base first": f"{stock}\n{up}",
        "stock first, flat": f"{stock}\n{flat}",
        "stock first, labelled": f"Stock: {stock}\n{down}",
        "deck before board": f"Deck: {stock}\nBoard: {flat}",
        "a whole deck": f"Deck: {flat} {stock}",
        "a whole deck in rows": f"Deck:\n{down}\n{stock}",
        "a title": f"Board 12\n{down}\nRemaining cards: {stock}",
        "top last": f"{down}\nStock (top last): {backwards}",
        "bottom to top": f"{down}\nStock, bottom to top: {backwards}",
        "a remark": f"{down}\nStock: {backwards}  # top card last",
        "reversed": f"{down}\nReversed stock: {backwards}",
        "a harmless note": f"Pyramid (7 rows): {flat}\nStock (24 cards, top first): {stock}",
        "JSON": json.dumps({"stock": stock.split(), "pyramid": lists}),
        "JSON, base first": json.dumps({"id": 7, "pyramid": lists[::-1], "stock": stock.split()}),
        "JSON, indented": json.dumps({"stock": stock.split(), "pyramid": lists[::-1]}, indent=2),
    }


@pytest.mark.parametrize("way", ways(DEAL))
def test_the_rows_lengths_and_the_labels_give_the_order(way):
    assert Position.parse(ways(DEAL)[way]) == DEAL
    deals = [numbered_deal(number) for number in (1, 2, 3)]
    assert list(read_deals("\n".join(ways(deal)[way] for deal in deals))) == deals


ROWS, STOCK = list(map(words, split_rows(DEAL.pyramid))), words(DEAL.stock)
DOWN = "\n".join(ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{DOWN}\nStock (shuffled): {STOCK}", "the note 'shuffled'"),
        (f"{DOWN}\nStock (top first, top last): {STOCK}", "not understood"),
        (f"{DOWN}\nStock as Ann had it: {STOCK}", "not understood"),
        (f"Pyramid (by columns): {words(DEAL.pyramid)}\nStock: {STOCK}", "the note 'by columns'"),
        (f"{DOWN}\nLeftovers: {STOCK}", "the label 'Leftovers'"),
        (f"{DOWN}\nLeftovers:\n{STOCK}", "the label 'Leftovers'"),
        (f"# the stock is written backwards\n{DOWN}\n{STOCK}", "belongs to no label"),
        (f"{DOWN}\n{STOCK} (top last)", "belongs to no label"),
        (f"Deck (reversed): {words(DEAL.deck[::-1])}", "apex first"),
        (f"{DOWN.replace('7s', '').replace('6s', '7s 6s')}\n{STOCK}", "row 4 has 3 cards"),
        ("\n".join([*ROWS[:0:-1], f"{ROWS[0]} {STOCK}"]), "base first"),
        (f"{DOWN}\nColumn 1: {STOCK}", "no pile called 'column1'"),
    ],
    ids=lambda value: value[-16:],
)
def test_what_is_not_understood_is_refused(text, message):
    with pytest.raises(DealError, match=message):
        Position.parse(text)


def test_lines_in_any_order_give_the_deal_or_a_refusal():
    rng = random.Random(1)
    for _ in range(200):
        for found in read_deals("\n".join(rng.sample([*ROWS, STOCK], 8))):
            assert found == DEAL or isinstance(found, DealError)


@pytest.mark.parametrize("letters", ["ABDK", "EBDK", "1VDR", "ABVH", "ТВДК"])
@pytest.mark.parametrize("suits", ["♣♦♥♠", "cdhs", None])
def test_the_courts_letters_in_other_languages(letters, suits):
    ranks = dict(zip((1, 11, 12, 13), letters, strict=True))
    marks = dict(zip("cdhs", suits or [""] * 4, strict=True))
    position = Position.parse(
        words(f"{ranks.get(card.rank, card.rank)}{marks[card.suit]}" for card in DEAL.deck)
    )
    assert [card.rank for card in position.deck] == [card.rank for card in DEAL.deck]


def test_one_foreign_letter_in_an_english_deal_is_a_slip():
    with pytest.raises(DealError, match=r"'Bh' in row 6 is not a card; Jh is missing"):
        Position.parse(str(DEAL).replace("Jh", "Bh"))


def test_deals_are_read_only_as_far_as_they_are_wanted():
    endless = itertools.cycle(str(DEAL).splitlines())
    assert list(itertools.islice(read_deals(endless), 3)) == [DEAL] * 3
    assert list(read_deals(io.StringIO(f"{DEAL}\n"))) == [DEAL]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_is_decoded_across_its_chunks(tmp_path, encoding):
    lines = ["10♥ Д♠" * 9] * 3000
    (tmp_path / "deals").write_bytes("\r\n".join([*lines, "x" * 200_000, "end"]).encode(encoding))
    assert list(stream_lines(tmp_path / "deals", longest=99)) == [*lines, "x" * 100, "end"]
