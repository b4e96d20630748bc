"""The commands that need no picture."""

import csv
import json
import os
import subprocess
import sys
from importlib import resources
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.cli import COMMANDS, cli
from pyramid_core import patience

SEEDS = resources.files("seeds")
DEAL = patience.numbered_deal(30)


def run(*arguments, text=None):
    return CliRunner().invoke(cli, list(map(str, arguments)), input=text, catch_exceptions=False)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_winnable_deal_can_be_piped_to_solve():
    deal = run("deal", "--winnable", "--rules", "microsoft").stdout
    (answer,) = lines(run("solve", "-", "--json", "--objective", "shortest", text=deal))
    game = patience.Game(deal)
    for move in answer["moves"]:
        game.play(move)
    assert (game.is_won, str(game.rules)) == (True, "microsoft")


def test_a_deal_can_be_asked_for_by_its_difficulty():
    (answer,) = lines(run("deal", 1, "--difficulty", "hard", "--json"))
    assert answer["deal"] == patience.graded_deal("hard", "standard", 1)
    assert patience.solve(answer["position"]).winnable


def test_a_deal_can_be_typed_in_place_of_a_file():
    assert lines(run("solve", DEAL.one_line(), "--json"))[0]["winnable"]


def test_unwinnable_is_an_answer():
    result = run("solve", SEEDS / "deals" / "unwinnable.txt")
    assert (result.exit_code, result.stdout) == (0, "1. Unwinnable: all four fours lie over the 9♠.\n")


def test_bad_deals_are_named_and_the_others_solved():
    result = run(
        "solve", "-", "--json", text=f"{DEAL}\n{str(DEAL).replace('6d', '6s')}\n{DEAL.view()}\n{DEAL}"
    )
    assert (result.exit_code, [answer["deal"] for answer in lines(result)]) == (2, [1, 4])
    twice, unknown = result.stderr.splitlines()
    assert "deal 2 (line 10): 6s appears twice" in twice
    assert "deal 3: solve needs every card" in unknown


def test_a_time_limit_leaves_a_deal_undecided():
    deal = str(patience.numbered_deal(1, "double,passes=3"))
    result = run("solve", "-", "--objective", "shortest", "--time-limit", 0.01, "--json", text=deal)
    assert lines(result)[0]["winnable"] is None


@pytest.mark.parametrize("source", ["deals/in-progress.txt", "pictures/patience.jpg"])
def test_a_hint_is_a_legal_move(source):
    (answer,) = lines(run("hint", SEEDS / source, "--json"))
    assert answer["move"] in map(str, patience.Game(answer["position"]).legal_moves())
    assert answer["reason"] in run("hint", SEEDS / source).stdout


def test_a_survey_writes_a_row_for_each_deal(tmp_path):
    (summary,) = lines(run("survey", "--deals", 200, "--start", 5, "--csv", tmp_path / "out.csv", "--json"))
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [int(row["deal"]) for row in rows] == list(range(5, 205))
    assert sum(int(row["winnable"]) for row in rows) == summary["wins"] > 0


def test_a_pot_is_settled_from_arguments_or_a_file(tmp_path):
    seats = ["Ann: As / Kd Kc / 2c 3c 5d", "Bo: Qh / 9d 9s / 6h 7h 8h"]
    (tmp_path / "hand.txt").write_text("\r\n".join(seats), encoding="utf-16")
    for source in (seats, [tmp_path / "hand.txt"]):
        assert lines(run("settle", *source, "--pot", "$9", "--json"))[0]["payouts"] == {"Ann": 6, "Bo": 3}
    assert ". $3 to Bo." in run("settle", *seats, "--pot", 9).stdout


def test_a_hand_is_arranged():
    assert lines(run("arrange", "As Kd Kc 2c 3c 4c 9h", "--json"))[0]["burnt"] == ["9h"]
    assert "Runners-up" in run("arrange", "AsKdKc2c3c4c").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "nowhere.txt"], "cannot read nowhere.txt"),
        (["solve", SEEDS / "pictures" / "patience.jpg"], "needs the stock too"),
        (["solve", SEEDS / "deals" / "winnable.txt", "--rules", "hard"], "'hard' is not a rule"),
        (["hint", SEEDS / "deals" / "winnable.txt", "--stock", 3], "go with a picture"),
        (["survey", "--deals", 0], "the number of deals"),
        (["survey", "--csv", "nowhere/out.csv"], "cannot write"),
        (["deal", 0], "a deal's number"),
        (["settle", "Ann: As / Kd Kc / 2c 3c 4c", "Bo: As / 9d 9s / 6h 7h 8h", "--pot", 3], "As"),
        (["arrange", "As Kd"], "not 2"),
        (["watch", "nowhere.mp4"], "nowhere.mp4"),
    ],
)
def test_bad_input_gets_one_plain_message(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert message in result.stderr


def test_a_console_without_suit_symbols_gets_an_answer():
    command = [sys.executable, "-c", "from companion.cli import main; main()", "solve", "-"]
    deal = str(patience.numbered_deal(11)).encode()
    output = subprocess.check_output(command, input=deal, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"lie over the 9s." in output
    command[-2:] = ["settle-up", "Иван +5", "Zoë -5"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Zoë pays Ivan 5" in output.decode("cp1252")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_manual(name):
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    section = manual.partition(f"\n## {name}\n")[2].partition("\n## ")[0]
    options = [flag for each in cli.get_command(None, name).params for flag in each.opts if flag[0] == "-"]
    assert [flag for flag in options if flag not in section] == []
