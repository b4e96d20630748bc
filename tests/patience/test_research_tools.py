"""Results load into a DataFrame, and the commands take what a researcher types."""

import csv
import io
import json
import pickle

import pandas as pd
import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from companion.cli import cli
from pyramid_core import InputError, patience


def run(*arguments):
    return CliRunner().invoke(cli, arguments)


def test_surveys_load_with_their_rates_and_intervals():
    surveys = [patience.survey(rules, 50) for rules in ("standard", "relaxed")]
    frame = pd.DataFrame(surveys).set_index("rules")
    assert (frame.rate["relaxed"], tuple(frame.interval["relaxed"])) == (surveys[1].rate, surveys[1].interval)
    assert len(pd.DataFrame(surveys[0].results)) == 50
    assert pickle.loads(pickle.dumps(surveys)) == surveys


def test_the_solutions_of_an_array_load():
    solutions = patience.solve_array(patience.numbered_decks(range(1, 41)))
    frame = pd.DataFrame(solutions)
    assert (frame.winnable.tolist(), frame.nodes.sum()) == (
        solutions.winnable.tolist(),
        solutions.nodes.sum(),
    )


def test_a_comparison_takes_chosen_deals_and_loads():
    results = patience.survey("relaxed", 12).results
    numbers = results["deal"][results["winnable"]]
    strategies = {"book": "book", "first": lambda view: view.legal_moves()[0]}
    by_number = patience.compare(strategies, "relaxed", numbers)
    by_cards = patience.compare(strategies, "relaxed", map(patience.numbered_deal, numbers))
    assert by_number.scores == by_cards.scores
    assert f"{len(numbers)} deals" in str(by_number)
    frame = pd.DataFrame(by_number).set_index("strategy")
    assert frame.rate["book"] == by_number.rate("book").value
    assert frame.lead_interval["first"] == list(by_number.lead("first", "book")[1:])
    with pytest.raises(InputError, match="no deal"):
        patience.compare(strategies, deals=[])


def test_survey_runs_each_of_several_rules_and_other_commands_refuse_two():
    lines = run("survey", "--rules", "standard", "--rules", "relaxed", "--deals", "9", "--json").stdout
    assert [json.loads(line)["rules"] for line in lines.splitlines()] == ["standard", "relaxed"]
    assert "give it once" in run("deal", "--rules", "standard", "--rules", "relaxed").stderr


def test_survey_prints_its_rows_for_a_dash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("survey", "--deals", "5", "--csv", "-")
    assert [row["deal"] for row in csv.DictReader(io.StringIO(result.stdout))] == list("12345")
    assert "can be won" in result.stderr
    assert not list(tmp_path.iterdir())


def test_deals_are_printed_by_the_count_and_solved_by_number():
    deals = list(patience.read_deals(run("deal", "--winnable", "--count", "3", "1").stdout))
    assert len(set(deals)) == 3
    assert all(map(patience.solve, deals))
    assert run("solve", "30").stdout == f"1. {patience.solve(patience.numbered_deal(30))}\n"


def test_the_rules_are_listed_and_completed_and_so_are_files():
    listing = run("solve", "--rules", "list")
    assert listing.exit_code == 0
    assert all(name in listing.stdout for name in [*patience.PRESETS, "cover_pair"])
    complete = ShellComplete(cli, {}, "pyramid-cards", "_COMPLETE").get_completions
    assert [item.value for item in complete(["solve", "--rules"], "giza,co")] == ["giza,cover_pair"]
    assert [item.type for item in complete(["solve"], "de")] == ["file"]
