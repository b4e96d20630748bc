import json
from importlib import resources

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.cli import cli
from pyramid_core import InputError
from pyramid_core.poker.text.typed_books import settle_books

NETS = {"Ann": 3250, "Bo Li": -2750, "Cy": -500}
SAME = {
    "nets": "Ann +32.50\nBo Li -27.50\nCy -5",
    "a message": "Friday poker\n1. Ann: won $32.50\n2. Bo Li lost $27.50\n3. Cy owes $5\nTotal: 0",
    "one line": "Ann +$32.50, Bo Li -$27.50, Cy -$5",
    "signs apart": "Ann + 32,50 €\nBo Li − 27,50 €\nCy - 5 €",
    "in and out": "Ann 20 52.50\nBo Li - 20+20 12.50\nCy 20 15\n\nZusammen 80 80",
    "words": "Ann out 52.50, in 20\nBo Li bought in 20 + 20, cashed out 12.50\nCy in 20 out 15",
    "spaced headings": "Name  Cash out  Buy in\nAnn  52.50  20\nBo Li  12.50  40\nCy  15  20",
    "pasted cells": "Ann\t32.5\nBo Li\t(27.50)\nCy\t$-5.00\n\t0",
    "no headings": "Ann,20,52.50,32.50\nBo Li,40,12.50,-27.50\nCy,20,15,-5",
    "semicolons": "Night of 3 May;;\nOut;Player;In\n52,50;Ann;20\n12,50;Bo Li;40\n15;Cy;20\n80;Σ;80",
    "rebuys": "Who,Buy-in ($),Rebuy,Stack,Profit\nAnn,20,,52.5,32.5\nBo Li,20,20,12.5,-27.5\nCy,20,-,15,",
    "total in": "Name,Buy-in,Rebuys,Total in,Out\nAnn,20,0,20,52.5\nBo Li,20,1,40,12.5\nCy,20,0,20,15\nDi,",
    "several rows": 'Name,Net\nAnn,30\n"Bo\nLi",-27.50\nCy,-5\nAN\u200bN,2.50',
    "a table": "| Name | Net |\n|---|---|\n| Ann | 32.50 |\n| Bo Li | -27.50 |\n| Cy | -5 |",
}
POKERNOW = """player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net
"Ann",aaaaaaaaaa,2025-05-03T21:00:00.000Z,,2000,,5250,3250
"Bo Li",-bbbbbbbbb,2025-05-03T20:40:00.000Z,2025-05-03T22:00:00.000Z,2000,1250,0,-750
"Cy",cccccccccc,2025-05-03T20:30:00.000Z,,1000,,1500,500
"bobo",-bbbbbbbbb,2025-05-03T20:00:00.000Z,2025-05-03T20:39:00.000Z,2000,0,0,-2000
"cy",dddddddddd,,2025-05-03T20:29:00.000Z,1000,0,0,-1000
"""


def in_cents(books):
    return {name: net * books.money.chip for name, net in books.nets.items()}


@pytest.mark.parametrize("form", SAME)
def test_books_read_the_same_however_they_were_kept(form):
    books = settle_books(SAME[form])
    assert in_cents(books) == NETS
    assert [payment[:2] for payment in books.payments] == [("Bo Li", "Ann"), ("Cy", "Ann")]


def test_a_pokernow_ledger_has_each_person_s_rows_put_together():
    books = settle_books(POKERNOW, in_cents=True)
    assert in_cents(books) == NETS
    assert books.notes[0] == "2 rows are put together as Bo Li, with those of bobo."
    assert "from 2 accounts" in books.notes[1]
    assert "does not say whether its amounts are cents" in settle_books(POKERNOW).notes[0]


@pytest.mark.parametrize(
    ("text", "nets"),
    [
        ("Player 1 +5\nPlayer 2 -5", {"Player 1": 5, "Player 2": -5}),
        ("Ann 40 40\nBo 20 30\nCy 20 10\nSubtotal 80 80\nTotal 160 160", {"Ann": 0, "Bo": 10, "Cy": -10}),
        ("player_nickname,player_id,net\nAnn,#NAME?,5\nBo,#NAME?,-5", {"Ann": 5, "Bo": -5}),
        ("Ann 5\nBo -5\nCy 0", {"Ann": 5, "Bo": -5, "Cy": 0}),
        ("Name,In,Out\nAnn,20,40\nBo,20,", {"Ann": 20, "Bo": -20}),
        ("Name,In,Out\nAnn,20,30\nBo,20,10\nCy,40,40\nSum,80,80", {"Ann": 10, "Bo": -10, "Cy": 0}),
    ],
)
def test_what_looks_like_something_else(text, nets):
    assert settle_books(text).nets == nets


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "needs two people"),
        (
            "Ann $5\nBo -$3",
            r"winnings are \$2 more than the losses. The nets were read as Ann \+\$5, Bo -\$3",
        ),
        ("Ann 5\nBo -5O", "line 2: 'Bo -5O' needs a name and then a net"),
        ("Ann $12.500\nBo -$12.500", "line 1: .* could mean 12.50 or 12500"),
        ("Ann $5\nBo -€5", "line 2: €5 is not in this table's currency"),
        ("Name,Net\nAnn,12,50\nBo,-12,50", "line 2 has more cells"),
        (
            "Name,In,Out,Net\nAnn,20,30,-10\nBo,20,10,10",
            r"line 2: 20 in and 30 out make a net of \+10, not -10",
        ),
        ("Name,Net\n,5\nBo,-5", "line 2: every player needs a name"),
    ],
)
def test_a_mistake_is_named(text, complaint):
    with pytest.raises(InputError, match=complaint):
        settle_books(text)


@pytest.mark.parametrize("headings", ["", "Name,Net\n"])
def test_books_have_at_most_a_thousand_rows(headings):
    text = headings + "Ann,+1\nBo,-1\n" * 500
    assert settle_books(text).nets == {"Ann": 500, "Bo": -500}
    with pytest.raises(InputError, match="the limit is 1,000 rows"):
        settle_books(text + "Cy,0\n")


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from([*SAME.values(), POKERNOW]),
    st.integers(0, 99),
    st.text('A05 \t\n\0",;:+-$.(²', max_size=3),
)
def test_damaged_books_balance_or_are_refused(text, at, added):
    try:
        books = settle_books(text[:at] + added + text[at + 1 :])
    except InputError:
        return
    assert sum(books.nets.values()) == 0


def test_the_command_takes_a_file_or_arguments():
    sample = str(resources.files("seeds") / "hands" / "books.csv")
    said = CliRunner().invoke(cli, ["settle-up", sample, "--currency", "$"]).stdout
    assert said.endswith("is taken for the totals and left out.\n\nBo pays Ann $27.50\nZoë pays Ann $5\n")
    answer = json.loads(CliRunner().invoke(cli, ["settle-up", "Ann +5", "Bo -5", "--json"]).stdout)
    assert answer["payments"] == [{"payer": "Bo", "payee": "Ann", "chips": 5}]
