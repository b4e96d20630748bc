import json
from importlib import resources

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.cli import cli
from pyramid_core import InputError
from pyramid_core.poker.text.typed_showdown import settle_text

ANN, BO = "As / Kd Kc / Tc 3c 4c", "Ah / 9d 9c / Js Jh 5d"
CLEAN = f"Ann: {ANN}, 12.50\nJack: {BO}, 12.50\nCy: folded, 3\n"
SAME = {
    "no punctuation": "Ann As Kd Kc Tc 3c 4c $12.50\nJack Ah 9d 9c Js Jh 5d $12.50\nCy folds $3",
    "symbols and words": "Ann: A♠ | K♦ K♣ | 10♣ 3♣ 4♣ (paid 12,50)\nJack - ace of hearts / 9 d 9 c / JS JH "
    "5D, all in 12,5\nCy mucked, paid 3",
    "run together": "Ann:AsKdKcTc3c4c 12.50\nJack:Ah9d9cJsJh5d 12.50\nCy:fold 3",
    "amount first": f"Ann $12.50: {ANN}\nJack, 12,50, {BO}\nCy paid 3 folded",
    "title and remarks": f"Friday, as played on 12/05/2024\n=====\n\n# hand 3\n{CLEAN}Pot: $28  # counted\n",
    "a list": f"1. Ann: {ANN} - 12.50\n2) Jack: {BO} - 12.50\n- Cy: folded - 3",
    "labelled rows": f"Ann: top As, middle Kd Kc, bottom Tc 3c 4c; 12.50\nJack: {BO}; 12.50\nCy: folded; 3",
    "blocks": "Ann\n  As\n Kd Kc\nTc 3c 4c\npaid 12.50\n\nJack $12.50\nTop: Ah\nMiddle: 9d 9c\n"
    "Bottom: Js Jh 5d\n\nCy:\nfolded\n$3",
    "bare cells": 'Ann,As,Kd Kc,Tc 3c 4c,"12,50"\nJack,Ah,9d 9c,Js Jh 5d,12.50\nCy,folded,,,3\n,,,,',
    "semicolons": "sep=;\nName;Top;Middle;Bottom;Paid\nAnn;As;Kd Kc;Tc 3c 4c;12,50\nJack;Ah;9d 9c;"
    "Js Jh 5d;12,50\nCy;;;;3\nTotal;;;;28",
    "other columns": f"Seat\tPaid ($)\tCards\tFolded?\tPlayer\tNotes\n1\t12.5\t{ANN}\tno\tAnn\tas ever\n"
    f"2\t12.5\t{BO}\t\tJack\t\n3\t3\t2s 2d 2h 7c 7d 7h\tyes\tCy\t",
    "another dealer": f"Dealer: cy\nCy: folded, 3\nAnn: {ANN}, 12.50\nJack: {BO}, 12.50",
    "a folded hand that is shown": CLEAN.replace("folded", "2s / 2d 2h / 7c 7d 7h folded"),
}
DAMAGE = "AKsh059 \t\n\0\"',;:/#$-.♥é²٣"


def run(*arguments, **options):
    return CliRunner().invoke(cli, arguments, **options)


@pytest.mark.parametrize("form", SAME)
def test_a_showdown_reads_the_same_however_it_is_typed(form):
    assert settle_text(SAME[form]) == settle_text(CLEAN)


@pytest.mark.parametrize("name", ["KC", "Fold", "Chip", "Pot", "Ace 1", "Player 2", "Zoë O'Neil", "#1 fan"])
def test_a_name_before_a_colon_is_taken_whole(name):
    seats, _ = settle_text(f"Bo: {BO}\n {name}: {ANN}\npot 6")
    assert [seat.name for seat in seats] == ["Bo", name]


def test_players_without_names_are_numbered():
    assert settle_text(f"Friday\n{ANN}\n{BO}\nfolded", pot="6").ruling.payouts == {
        "Player 1": 6,
        "Player 2": 0,
        "Player 3": 0,
    }


def test_the_smallest_chip_decides_the_odd_amounts():
    text = f"Ann: {ANN}\nBo: {BO}\nPot: €10"
    assert [third.chips for third in settle_text(text).ruling.pots[0].thirds] == [3, 3, 4]
    assert "€3.50 to Ann, with the odd chip" in str(settle_text(text, chip="0,25").ruling)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no player was found"),
        (CLEAN.replace("5d", "5x"), "line 2: Jack: '5x' is not a card"),
        (CLEAN.replace("5d", "5"), "line 2: Jack: 5 needs a suit"),
        (CLEAN.replace("9d", "9z"), "line 2: Jack: '9z' is not a card"),
        (CLEAN.replace("Ah", "Zh"), "line 2: Jack: 'Zh' is not a card"),
        (CLEAN.replace("5d", "5d 6d"), "line 2: Jack: the bottom row takes 3 cards, not 4"),
        (CLEAN.replace("5d", "Kd"), "Kd appears twice, in Ann's middle and in Jack's bottom"),
        (CLEAN.replace(", 3", ", three"), "line 3: three is not an amount"),
        (CLEAN.replace(", 3", ", -3"), "line 3: -3 is below zero"),
        (CLEAN.replace(", 3", ""), "say what Cy paid too"),
        (CLEAN.replace(", 3", ", €3").replace("12.50", "$12"), "line 3: €3 is not in this table's currency"),
        (f"Di: 3\n{CLEAN}", "line 1: 'Di' has no cards"),
        (f"Di: A / K K / 2 3 4\n{CLEAN}", "line 1: .* has no cards"),
        (f"{CLEAN}Di", "line 4: 'Di' has no cards"),
        (f"{CLEAN}pot 28\npot 29", "line 5: the pot is given twice"),
        (f"{CLEAN}chip: 1", "12.50 cannot be made of chips worth"),
        (f"{CLEAN}dealer: Di", "the dealer, 'Di', is not Ann, Jack or Cy"),
        (f"Ann $3: {ANN}, 4", "both '.3' and '4' could be what Ann paid"),
        ("As " * 400, "line 1 is too long"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, complaint):
    with pytest.raises(InputError, match=complaint):
        settle_text(text)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.sampled_from(list(SAME.values())), st.integers(0, 200), st.integers(0, 5), st.text(DAMAGE, max_size=4)
)
def test_damaged_text_is_ruled_on_or_refused_and_never_a_crash(text, at, lost, added):
    try:
        seats, ruling = settle_text(text[:at] + added + text[at + lost :])
    except InputError:
        return
    assert list(ruling.payouts) == [seat.name for seat in seats]


@pytest.mark.parametrize(
    ("sample", "payouts"),
    [
        ("ties.txt", {"Ann": 5, "Bo": 4, "Cy": 4}),
        ("side-pot.txt", {"Ann": 3, "Bo": 4, "Cy": 9, "Di": 0}),
        ("spreadsheet.csv", {"Ann": 18, "Bo": 0, "Cy": 18, "Di": 18}),
    ],
)
def test_the_sample_hands(sample, payouts):
    result = run("settle", str(resources.files("seeds") / "hands" / sample), "--json")
    assert json.loads(result.stdout)["payouts"] == payouts


def test_settle_takes_arguments_and_shows_what_it_read():
    result = run("settle", f"Ann: {ANN}", f"Bo: {BO}", "Cy: folded", "--pot", "12,50")
    assert result.stdout.startswith(f"Ann  {ANN}\nBo   {BO}\nCy   folded\n\nPot of $12.50")
    assert result.stdout.endswith("In all: Ann $12.50.\nCounted in chips of $0.50.\n")


def test_settle_says_when_the_dealer_matters():
    twins = ("Ann: Ac / Kc Qc / 2c 5d 9d", "Bo: Ah / Kh Qh / 2h 5s 9s", "--pot", "9")
    assert "Ann $5, Bo $4.\nAn odd chip depends on who dealt, taken to be Bo." in run("settle", *twins).stdout
    assert "Bo $5, Ann $4." in run("settle", *twins, "--dealer", "Ann").stdout


def test_settle_reads_what_notepad_saves_from_standard_input():
    saved = SAME["symbols and words"].replace("\n", "\r\n").encode("utf-16")
    assert run("settle", "-", input=saved).stdout == run("settle", CLEAN).stdout


def test_arrange_gives_the_chances_and_the_runners_up():
    lines = run("arrange", "A♠,K♦,K♣", "2c", "3C 4C", "10h", "--players", "3").stdout.splitlines()
    assert lines[1].startswith("As / Kd Kc / 4c 3c 2c  burn Th")
    assert (lines[2], len(lines)) == ("Runners-up:", 7)
    answer = json.loads(run("arrange", "As Kd Kc 2c 3c 4c", "--json").stdout)
    assert answer["chances"]["top"] > 0.99
    assert len(answer["runners_up"]) == 3


@pytest.mark.parametrize(
    "arguments",
    [("arrange", "As Kd"), ("settle", "no-such-file.txt"), ("settle", f"Ann: {ANN}"), ("settle", ANN, BO)],
)
def test_bad_input_exits_2_with_one_line(arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("paid", "pot", "in_all"),
    [
        ("", "50c", "Ann $0.30, Bo $0.20"),
        ("", "50p", "Ann £0.30, Bo £0.20"),
        ("", "1", "Ann $0.50, Bo $0.50"),
        ("", "2", "Ann $1, Bo $1"),
        ("paid 10c", None, "Ann $0.10, Bo $0.10"),
    ],
)
def test_a_small_pot_is_still_cut_into_thirds(paid, pot, in_all):
    text = f"Ann: As / Kd Kc / 2c 3c 5d {paid}\nBo: Qh / 9d 9s / 6h 7h 8h {paid}"
    assert settle_text(text, pot=pot).ruling.lines[-1] == f"In all: {in_all}."


@pytest.mark.parametrize("total", ["Sum,,,,15", "Gesamt,,,,15", ",,,,15", "Insgesamt: 15", "合計,,,,15"])
def test_a_totals_row_is_no_player_however_it_is_labelled(total):
    rows = "Name,Top,Middle,Bottom,Paid\nAnn,Ks,8d 8c,4c 5c 6c,6\nBo,Jh,7d 7s,2h 9d Qh,6\nCy,,,,3\n"
    assert settle_text(rows + total).ruling.payouts == {"Ann": 15, "Bo": 0, "Cy": 0}


def test_a_column_that_is_not_known_is_asked_about():
    text = f"Name;Cards;Einsatz\nAnn;{ANN};2\nBo;{BO};6\nCy;;6"
    assert "Answer with --column 3=MEANING" in run("settle", text, "--pot", "14").stderr
    assert "Side pot" in run("settle", text, "--column", "Einsatz=paid").stdout


def test_a_no_break_space_after_a_colon_is_a_space():
    assert settle_text(CLEAN.replace(": ", ":\xa0")) == settle_text(CLEAN)


@pytest.mark.parametrize("name", ['"Mary\nAnn"', '"Mary\r\nAnn"', "Mary\u2028Ann"])
def test_a_line_break_in_a_name_loses_nothing(name):
    text = f"Name,Cards,Paid\nBo,{BO},6\n{name},{ANN},6\n"
    assert list(settle_text(text).ruling.payouts) == ["Bo", "Mary Ann"]


@pytest.mark.parametrize("unseen", ["\u200b", "\u00ad", "\u200e", "\ufe0f", "\u3164"])
def test_names_that_differ_by_an_invisible_character_are_one_name(unseen):
    with pytest.raises(InputError, match="two players are called"):
        settle_text(f"Ann: {ANN}\nA{unseen}nn: {BO}", pot="6")
