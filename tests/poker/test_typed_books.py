import json
import random
from importlib import resources
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.cli import cli
from pyramid_core import InputError
from pyramid_core.poker.text.sheets import SheetQuestion
from pyramid_core.poker.text.typed_books import MEANINGS, Answers, settle_books

WORKBOOKS = Path(__file__).with_name("workbooks")
NETS = {"Ann": 3250, "Bo Li": -2750, "Cy": -500}
SAME = {
    "nets": "Ann +32.50\nBo Li -27.50\nCy -5",
    "a message": "Friday poker\n1. Ann: won $32.50\n2. Bo Li lost $27.50\n3. Cy owes $5\nTotal: 0",
    "one line": "Ann +$32.50, Bo Li -$27.50, Cy -$5",
    "one line in kroner": "Ann +32,50 kr, Bo Li -27,50 kr, Cy -5 kr",
    "two kinds of comma": "Ann, 32,50\nBo Li, -27,50\nCy, -5",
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
    "initials": "Ann +32.50 🎉\nBo Li -27.50 (paid)\n\u2068Cy\u202e -5",
    "a currency before each": "Ann CHF 32.50\nBo Li CHF -27.50\nCy CHF -5",
    "talk": "Friday poker night\nAnn is up 32.50!\nBo Li lost -27.50.\n-5 Cy",
    "a plain title": "Poker night\nAnn 20 52.50\nBo Li 40 12.50\nCy 20 15",
    "a dated title": "Poker 31 Dec 2026\nAnn +32.50\nBo Li -27.50\nCy -5",
    "payout first": "#\tName\tPayout\tBuy-in\n1\tAnn\t52.5\t20\n2\tBo Li\t12.5\t40\n3\tCy\t15\t20",
    "final balance": "Name,Buy-in,Final balance\nAnn,20,52.5\nBo Li,40,12.5\nCy,20,15",
    "balance": "Name,Buy-in,Balance\nAnn,20,32.5\nBo Li,40,-27.5\nCy,20,-5",
    "won and lost": "Name,Won,Lost\nAnn,32.5,\nBo Li,2.5,30\nCy,,-5",
    "debts": "Name Owes\nAnn -32.50\nBo Li +27.50\nCy +5",
    "counted rebuys": "Name,Buy-in,Rebuys,Cash-out\nAnn,20,0,52.5\nBo Li,20,1,12.5\nCy,20,,15",
    "two evenings": "Date,Guest,Net\n2 Jan,Ann,30\n2 Jan,Bo Li,-27.5\n9 Jan,Ann,2.5\n9 Jan,Cy,-5",
    "two names": "First name,Last name,Net,Paid?\nAnn,,32.5,yes\nBo,Li,-27.499999999999996,\nCy,,-5,no",
    "accounting": 'Name,Net\nAnn," $32.50 "\nBo Li," $(27.50)"\nCy," $ (5.00)"\nCy," $-   "\nCy,3.5E-15',
    "splitwise": "Date,Description,Category,Cost,Currency,Ann,Bo Li,Cy\n"
    "2026-01-02,Poker,Games,30,USD,30,-25,-5\n2026-01-09,Poker,Games,5,USD,2.5,-2.5,0\n\n"
    "2026-01-10,Total balance, , ,USD,32.5,-27.5,-5",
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
    books = settle_books(POKERNOW, Answers(cents=True))
    assert in_cents(books) == NETS
    assert books.notes[0] == "2 rows are put together as Bo Li, with those of bobo."
    assert "from 2 accounts" in books.notes[1]
    assert settle_books(POKERNOW, Answers(cents=False)).money.chip == 100


def test_a_pokernow_ledger_taken_in_the_middle_of_a_hand_says_who_is_seated():
    with pytest.raises(InputError, match="has Ann and Cy still seated"):
        settle_books(POKERNOW.replace("5250,3250", "5000,3000"), Answers(cents=True))


@pytest.mark.parametrize(
    ("text", "nets"),
    [
        ("Player 1 +5\nPlayer 2 -5", {"Player 1": 5, "Player 2": -5}),
        ("Ann 40 40\nBo 20 30\nCy 20 10\nSubtotal 80 80\nTotal 160 160", {"Ann": 0, "Bo": 10, "Cy": -10}),
        ("name,player_id,net\nAnn,#NAME?,5\nBo,#NAME?,-5", {"Ann": 5, "Bo": -5}),
        ("Mike R +25\nMike -10\nMax even\nCy -15", {"Mike R": 25, "Mike": -10, "Max": 0, "Cy": -15}),
        ("Dave P 20 45\nDave M 25 0\nMay 5 5", {"Dave P": 25, "Dave M": -25, "May": 0}),
        ("Name,In,Out\nAnn,20,50\nBo,20,30\nCy,40,", {"Ann": 30, "Bo": 10, "Cy": -40}),
        ("Ji Won -5\nWon +5\nCy broke even", {"Ji Won": -5, "Won": 5, "Cy": 0}),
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
        ("Name,Net\n,5\nBo,-5", "line 2: '5' does not add up the other lines"),
        ("Name,Net,Currency\nAnn,5,USD\nBo,-5,EUR", "both USD and EUR"),
        ("Name,In,Out\nAnn,20,30\nName,Out,In\nBo,10,20", "line 3 starts a table with other headings"),
        ("entry,at,order\nAnn folds,2026-03-06T22:00:00Z,2", "download the game's ledger"),
        ("Name,Net\nAnn,5\x1b[2J\nBo,-5", "line 2: 5\ufffd\\[2J is not an amount"),
        ("junk\n" * 90_000, "the limit is 20,000 lines"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_is_named(text, complaint):
    with pytest.raises(InputError, match=complaint):
        settle_books(text)


@pytest.mark.parametrize(
    ("text", "question", "answers"),
    [
        ("Name,Took home,In\nAnn,30,20\nBo,10,20", ("column", 2), Answers({"took home": "cash-out"})),
        ("Name,In,Out,Side bets\nAnn,20,25,5\nBo,20,15,-5", ("column", 4), None),
        ("Name,Net,Notes\nAnn,10,50\nBo,-10,50", ("column", 3), Answers({"3": "skip"})),
        ("Name,Net,Profit\nAnn,10,10\nBo,-10,-10", ("column", 2), Answers({"2": "net", "3": "skip"})),
        ("Spieler Raus Rein\nAnn 30 20\nBo 10 20", ("column", 2), Answers({"2": "cash-out", "3": "buy-in"})),
        ("Schulden\nAnn -10\nBo 10", ("column", 2), Answers({"Schulden": "owes"})),
        ("Who is owed what\nAnn +10\nBo -10", ("column", 2), Answers({"2": "net"})),
        ("Date,Ann,Bo\n2 Jan,4,-4\n9 Jan,6,-6", ("column", 2), Answers({"Ann": "person", "Bo": "person"})),
        ("Table 7\nAnn +10\nBo -10", ("line", 1), Answers(lines={1: False})),
        ("Di won ten\nAnn +10\nBo -10", ("line", 1), Answers(lines={1: False})),
        ("Di,5\nName,Net\nAnn,10\nBo,-10", ("line", 1), Answers(lines={1: False})),
        ("Name,Net\nAnn,10\nBo,-10\nDi +5", ("line", 4), Answers(lines={4: False})),
        (
            "Name,In,Out\nAnn,20,30\nBo,20,10\nRein,40,\nRaus,,40",
            ("line", 4),
            Answers(lines={4: False, 5: False}),
        ),
        ("Ann +10 Bo -10\nCy -5 Di +10", ("line", 1), None),
        ("Ann owes Bo 10\nCy -10", ("line", 1), None),
        ("Name,Game,Net\nAnn,5,10\nBo,-5,-10", ("column", 2), Answers({"Game": "skip"})),
        ("Ann needs to pay 10\nBo -10", ("line", 1), None),
        ("Ann 20 10\nBo 0 10", ("column", 2), Answers({"2": "cash-out", "3": "buy-in"})),
        ("Ann 45 20\nBo 5 20\nCy 10 20", ("column", 2), None),
        ("Sum +10\nBo -10", ("line", 1), None),
        ("player_nickname,player_id,net\nAnn,a,10\nBo,b,-10", ("cents", None), Answers(cents=False)),
    ],
)
def test_what_is_not_certain_is_asked_and_can_be_answered(text, question, answers):
    with pytest.raises(SheetQuestion) as asked:
        settle_books(text)
    assert (asked.value.about, asked.value.number) == question
    if answers:
        assert settle_books(text, answers).nets == {"Ann": 10, "Bo": -10}


HEADINGS = {
    "name": ["Name", "Player", "Guest", "Spieler", "Nom", "Игрок", ""],
    "buy-in": ["Buy-in", "In", "cash_in", "Brought", "Einsatz", "Paid", "Stake", ""],
    "cash-out": ["Cash-out", "Payout", "Final balance", "Won", "Took home", "Auszahlung", "Total", ""],
    "net": ["Net", "Profit", "Balance", "Won", "Saldo", "Up or down", "Is owed", ""],
    "owes": ["Owes", "Debt", "To pay", "Schulden", "Net owed", "Balance due"],
    "seat": ["#", "Seat", "Platz", "Hands won"],
    "date": ["Date", "Datum", ""],
    "remark": ["Notes", "Bemerkung", ""],
}
NAMES = ["Ann", "Bo Li", "Mike R", "Mike", "Max", "May", "Zoë", "Player 2", "Bob", "Suma"]


def random_books(rng):
    """The text, each column's true meaning, the number of any line of totals, the names and their nets."""
    names = rng.sample(NAMES, rng.randint(2, 6))
    bought = [20 * rng.randint(1, 3) for _ in names]
    cuts = [0, *sorted(rng.choices(range(0, sum(bought) + 1, 10), k=len(names) - 1)), sum(bought)]
    cashed = [high - low for low, high in pairwise(cuts)]
    nets = [out - paid for out, paid in zip(cashed, bought, strict=True)]
    cells = {
        "name": names,
        "buy-in": bought,
        "cash-out": cashed,
        "net": nets,
        "owes": [-net for net in nets],
        "seat": range(1, 9),
        "date": ["2026-01-02"] * 9,
        "remark": rng.choices(["", "left early", "owes me a beer", "2 rebuys"], k=9),
    }
    money = rng.choice([["net"], ["owes"], ["buy-in", "cash-out"], ["buy-in", "cash-out", "net"]])
    columns = ["name", *money, *rng.sample(["seat", "date", "remark"], rng.randint(0, 2))]
    rng.shuffle(columns)
    headings = [rng.choice(HEADINGS[column]) for column in columns]
    headings[1] = headings[1] or HEADINGS[columns[1]][0]  # with none at all, the order is as the manual says
    rows = [headings, *([cells[column][row] for column in columns] for row in range(len(names)))]
    rows[:0] = rng.sample([["Friday poker"], ["Poker 31 Dec 2026"], ["Table 2"], []], rng.randint(0, 2))
    totals = [len(rows) + 1] * rng.randint(0, 1)
    if totals:
        sums = {column: sum(cells[column]) for column in money} | {"name": rng.choice(["Total", "", "Kasse"])}
        rows.append([sums.get(column, "") for column in columns])
    rows += rng.sample([["Thanks all!"], ["Next game 9 Jan"]], rng.randint(0, 1))
    delimiter = rng.choice(",;\t")
    text = "\n".join(delimiter.join(map(str, row)) for row in rows)
    return text, [column if column in MEANINGS else "skip" for column in columns], totals, names, nets


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.integers())
def test_any_books_give_the_true_nets_or_a_question_and_true_answers_give_the_true_nets(seed):
    text, meanings, totals, names, nets = random_books(random.Random(seed))
    columns, lines = {}, {}
    for _ in range(12):
        try:
            books = settle_books(text, Answers(columns, lines))
        except SheetQuestion as question:
            if question.about == "column":
                columns[str(question.number)] = meanings[question.number - 1]
            else:
                lines[question.number] = "count" in question.choices and question.number not in totals
        else:
            break
    # A row of totals whose name is not known may stay, as somebody who owes nothing.
    assert {"Kasse": 0} | books.nets == {"Kasse": 0} | dict(zip(names, nets, strict=True))


@pytest.mark.parametrize(
    ("people", "proved"), [(range(-15, 16), True), ([*range(2, 60, 2), -401, -469], False)]
)
def test_a_crowd_gets_few_payments_and_is_told_if_they_may_not_be_the_fewest(people, proved):
    books = settle_books("\n".join(f"P{number}x {net:+}" for number, net in enumerate(people)))
    left = dict(books.nets)
    for payer, payee, chips in books.payments:
        left[payer] += chips
        left[payee] -= chips
    assert (any(left.values()), len(books.payments) < len(people)) == (False, True)
    assert books.proved_fewest == proved == ("not proved" not in " ".join(books.notes))


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_is_read_and_asks_which_sheet(suffix):
    def run(*options):
        return CliRunner().invoke(cli, ["settle-up", str(WORKBOOKS / f"two-nights.{suffix}"), *options])

    assert (run().exit_code, "--sheet and 'May' or 'June'" in run().stderr) == (2, True)
    assert "Bo Li pays Zoë 27.50" in run("--sheet", "may").stdout
    assert "line 3: #DIV/0! is not an amount" in run("--sheet", "June").stderr


def test_the_command_says_how_to_answer():
    def run(*options):
        return CliRunner().invoke(
            cli, ["settle-up", "-", *options], input="Name,Raus,In\nAnn,30,20\nBo,10,20"
        )

    assert (run().exit_code, "'Raus', hold? Answer with --column 2=MEANING" in run().stderr) == (2, True)
    assert run("--column", "Raus=cash-out").stdout.endswith("Bo pays Ann 10\n")
    assert "there is no column 'Rein'" in run("--column", "Rein=cash-out").stderr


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
    assert said.endswith("adds up the others and is left out.\n\nBo pays Ann $27.50\nZoë pays Ann $5\n")
    answer = json.loads(CliRunner().invoke(cli, ["settle-up", "Ann +5", "Bo -5", "--json"]).stdout)
    assert answer["payments"] == [{"payer": "Bo", "payee": "Ann", "chips": 5}]
