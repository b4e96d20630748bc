"""A survey's results for each deal, and carrying on after it was stopped."""

import pytest

from pyramid_core import InputError
from pyramid_core.patience import numbered_decks, solve_array, survey


def stopped(path, rules="tuts-tomb"):
    def press_ctrl_c(done):
        if done >= 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        survey(rules, 60, start=5, csv=path, progress=press_ctrl_c, workers=1)


def test_it_keeps_each_deals_result():
    results = survey("tuts-tomb", 30, start=5).results
    expected = solve_array(numbered_decks(range(5, 35)), "score", rules="tuts-tomb")
    assert results["deal"].tolist() == list(range(5, 35))
    assert results["winnable"].tolist() == expected.winnable.tolist()
    assert results["best_score"].tolist() == expected.scores.tolist()


@pytest.mark.parametrize("cut_short", [b"", b"99,1,2"])
@pytest.mark.parametrize("rules", ["standard", "tuts-tomb"])
def test_the_same_call_carries_on_where_it_stopped(tmp_path, rules, cut_short):
    path, told = tmp_path / "out.csv", []
    stopped(path, rules)
    path.write_bytes(path.read_bytes() + cut_short)
    resumed = survey(rules, 60, start=5, csv=path, progress=told.append)
    whole = survey(rules, 60, start=5, csv=tmp_path / "whole.csv")
    assert told[0] > 20
    assert (resumed, resumed.results.tolist()) == (whole, whole.results.tolist())
    assert path.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(each.name for each in tmp_path.iterdir()) == ["out.csv", "whole.csv"]


def test_another_survey_neither_takes_over_nor_spoils_an_unfinished_one(tmp_path):
    stopped(path := tmp_path / "out.csv")
    before = path.read_bytes()
    with pytest.raises(InputError, match="unfinished survey of deals 5 to 64 under the rules tuts-tomb"):
        survey("relaxed", 60, start=5, csv=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new"), [(b"\n7,", b"\n8,"), (b",", b";"), (b"\n6,", b"\n6,x"), (b"\n6,", b"\n\xff,")]
)
def test_a_file_that_was_changed_is_refused(tmp_path, old, new):
    stopped(path := tmp_path / "out.csv")
    path.write_bytes(changed := path.read_bytes().replace(old, new))
    with pytest.raises(InputError, match="was changed"):
        survey("tuts-tomb", 60, start=5, csv=path)
    assert path.read_bytes() == changed
