"""Deals as people type and save them."""

import json
from importlib import resources

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_core import Card, InputError, patience
from pyramid_core.cards import DECK, RANK_NAMES
from pyramid_core.patience import DealError, Game, Position, hint, numbered_deal, read_deals
from pyramid_core.patience.layout import split_rows
from pyramid_core.text import decode

DEAL = numbered_deal(30)
CARDS = DEAL.pyramid + DEAL.stock
CLEAN = " ".join(map(str, CARDS))
SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
SPELLINGS = [
    str,
    lambda card: str(card).upper(),
    lambda card: str(card).lower().replace("t", "10"),
    lambda card: card.pretty,
    lambda card: card.pretty + "\ufe0f",
    lambda card: f"{card.rank}{card.suit}",
]
LAYOUTS = [
    lambda rows, stock: "\n".join([*rows, stock]),
    lambda rows, stock: " / ".join([*rows, stock]),
    lambda rows, stock: "\n\n".join(["Sunday's game", *rows, f"Stock: {stock}", "# that is all"]),
    lambda rows, stock: "\n".join(
        [*(f"Row {n}: {row}" for n, row in enumerate(rows, 1)), f"STOCK = {stock}"]
    ),
    lambda rows, stock: "\n".join(
        ["Deal 7, 2026-12-25", "Pyramid:", *(f"{r}  # ok" for r in rows), "Stock", stock]
    ),
]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
seeded = settings(derandomize=True, deadline=None, max_examples=300)


def suitless(position):
    return [card.rank for card in position.pyramid + position.stock]


@seeded
@given(
    st.integers(1, 10**6),
    st.sampled_from(SPELLINGS),
    st.sampled_from([" ", ",", ", ", ";", "\t", "|", "-", ""]),
    st.sampled_from(LAYOUTS),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(ENCODINGS),
)
def test_every_way_of_typing_a_deal_gives_the_same_deal(
    number, spell, separator, lay_out, line_end, encoding
):
    deal = numbered_deal(number)
    *rows, stock = (separator.join(map(spell, cards)) for cards in (*split_rows(deal.pyramid), deal.stock))
    assert Position.parse(decode(lay_out(rows, stock).replace("\n", line_end).encode(encoding))) == deal


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(str, CARDS)),
        ", ".join(f"{RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}" for card in CARDS),
        " ".join(card.pretty for card in CARDS).encode().decode("cp1252"),
        str(list(map(str, CARDS))),
        ",".join(f'"{card}"' for card in CARDS),
        f"Deal #3: {CLEAN}",
        f"#DIV/0!,{CLEAN}",
        f"#{CLEAN}\n{CLEAN}",
    ],
    ids=lambda text: text[:12],
)
def test_rarer_spellings(text):
    assert Position.parse(text) == DEAL


@pytest.mark.parametrize(
    "text",
    [
        " ".join(str(card.rank) for card in CARDS),
        " ".join(str(Card(card.rank)) for card in CARDS),
        "".join(str(Card(card.rank)) for card in CARDS),
    ],
    ids=["numbers", "ranks", "ranks run together"],
)
def test_suits_may_be_left_out(text):
    position = Position.parse(text)
    assert suitless(position) == suitless(DEAL)
    assert not any(card.suit for card in position.pyramid)


def test_a_pyramid_alone_has_an_unknown_stock():
    assert Game(DEAL.pyramid).position == DEAL.view()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("6d", "6s"), "6s appears twice, in row 5 and in the stock; 6d is missing"),
        (CLEAN.replace("Qs", "Qx"), "'Qx' in row 3 is not a card; Qs is missing"),
        (CLEAN.replace("Qs ", ""), "there are 51 cards.*Qs is missing"),
        (str(DEAL).replace("Kc", "Kc Kc"), "row 4 has 5 cards"),
        ("".join(str(card.rank) for card in CARDS), "put spaces between them"),
        ("Dear diary", "no cards were found"),
        (f"{CLEAN}\n{CLEAN}", "2 deals here"),
        (CLEAN * 100, "at most 10,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(DealError, match=message):
        Position.parse(text)


@pytest.mark.parametrize(
    "write", [str, Position.one_line, lambda deal: " ".join(map(str, deal.pyramid + deal.stock))]
)
def test_one_bad_deal_does_not_lose_the_others(write):
    deals = [numbered_deal(number) for number in (1, 2, 3)]
    texts = list(map(write, deals))
    texts[1] = texts[1].replace("Ks", "", 1)
    first, mistake, third = read_deals("\n".join(texts))
    assert (first, third) == (deals[0], deals[2])
    assert str(mistake).startswith("deal 2 (line ")
    assert "Ks is missing" in str(mistake)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04", "save it as CSV"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (bytes(8), "not a text"),
        (b"{\\rtf1 As}", "not a text"),
    ],
)
def test_a_file_that_is_not_text_is_named(data, message):
    with pytest.raises(InputError, match=message):
        decode(data)


def test_every_sample_deal_is_read():
    samples = list((resources.files("seeds") / "deals").iterdir())
    assert samples
    for sample in samples:
        assert Game(sample.read_text(encoding="utf-8")).legal_moves()


PIECES = [
    *map(str, DECK),
    "--",
    "??",
    "...",
    "\n",
    "Stock:",
    "Waste:",
    "Pass: 2",
    "Rules: double",
    "99 unknown",
]
TEXTS = [
    str(DEAL),
    str(DEAL.view().after(f"draw {DEAL.stock[0]}")),
    str(numbered_deal(1, "microsoft").view()),
]


@seeded
@given(st.sampled_from(TEXTS), st.data())
def test_a_mangled_deal_is_refused_or_can_be_played(text, data):
    for _ in range(data.draw(st.integers(1, 4))):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 6))
        text = text[:at] + data.draw(st.sampled_from(PIECES) | st.text(max_size=3)) + text[at + cut :]
    for deal in read_deals(text):
        if not isinstance(deal, DealError):
            assert Position.parse(str(deal)) == deal
            assert hint(deal, effort=0.01).move in (deal.view().legal_moves() or [None])


@seeded
@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_any_bytes_are_refused_by_name(data):
    with pytest.raises(InputError):
        Position.parse(decode(data))


@pytest.mark.parametrize("count", [0, 5, 10, 23])
def test_a_bare_number_after_stock_is_its_size(count):
    position = Position.parse(f"Pyramid: {' '.join(map(str, DEAL.pyramid))}; Stock: {count}; Waste: 3h ...")
    assert position.stock == (None,) * count


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("spell", [str, lambda card: card.rank])
def test_a_number_beside_the_deals_in_json_is_no_card(spell, indent):
    deck = patience.numbered_deal(30).deck
    text = json.dumps({"count": 1, "deals": [{"id": 7, "deck": list(map(spell, deck))}]}, indent=indent)
    (deal,) = patience.read_deals(text)
    assert [card.rank for card in deal.deck] == [card.rank for card in deck]


@pytest.mark.parametrize("rules", ["rows=1", "rows=1,reserve=3", "rows=1,columns=2"])
def test_a_pyramid_of_one_card_parses_back(rules):
    position = patience.numbered_deal(30, rules).after("draw")
    assert Position.parse(position.one_line()) == position == Position.parse(str(position))
