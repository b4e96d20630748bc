"""`solve_array` and `numbered_decks`."""

import numpy as np
import pytest

from pyramid_core import InputError
from pyramid_core.patience import PRESETS, Game, numbered_deal, numbered_decks, solve, solve_array

DECKS = numbered_decks(range(1, 41))


def changed(row, column, code, dtype=np.int64):
    decks = DECKS.astype(dtype)
    decks[row, column] = code
    return decks


@pytest.mark.parametrize("rules", PRESETS)
def test_each_row_is_answered_as_solve_answers_its_deal(rules):
    numbers = range(17, 19 if rules == "double" else 33)
    decks, objective = numbered_decks(numbers, rules), "score" if PRESETS[rules].for_score else "win"
    assert [Game(deck, rules).position for deck in decks] == [numbered_deal(n, rules) for n in numbers]
    found = solve_array(decks, objective, rules=rules, workers=2)
    expected = [solve(Game(deck, rules), objective) for deck in decks]
    assert list(zip(found.winnable, found.scores, found.lengths, found.nodes, strict=True)) == [
        (each.winnable, each.score, len(each.moves), each.nodes) for each in expected
    ]
    assert not found.undecided.any()


def test_any_layout_of_whole_numbers_will_do():
    expected = solve_array(DECKS, workers=1).nodes.tolist()
    for decks in (
        DECKS.tolist(),
        np.asfortranarray(DECKS),
        DECKS.astype(">i4"),
        np.repeat(DECKS, 2, 1)[:, ::2],
    ):
        assert solve_array(decks).nodes.tolist() == expected
    assert len(solve_array([])) == len(solve_array(numbered_decks([]), workers=1)) == 0


def test_a_deck_on_which_a_limit_runs_out_is_marked_and_not_called_winnable():
    found, truth = solve_array(DECKS, memory_limit=100), solve_array(DECKS)
    assert truth.winnable.any()
    assert found.undecided[truth.winnable].all()
    assert not found.winnable.any()


@pytest.mark.parametrize(
    ("decks", "message"),
    [
        (changed(3, 5, 52), "row 3: 52 is not a card"),
        (changed(7, 0, -1), "row 7: -1 is not a card"),
        (changed(2, 0, 256 + int(DECKS[2, 0])), "row 2: [0-9]+ is not a card"),
        ([range(52), [0, 0, *range(2, 52)]], r"row 1: 0 \(Ac\) is there 2 times, and 1 \(Ad\) is missing"),
        ([range(52), range(51)], "row 1 is not a deck of 52 cards"),
        (DECKS[0], r"For one deck, pass \[deck\]"),
        (DECKS[:, :51], r"\(n, 52\), not \(40, 51\)"),
        (DECKS.astype(float), "whole numbers, not 'float64'"),
        (["As Ks"], "use solve_many"),
        (np.ma.masked_equal(DECKS, 0), "masked"),
    ],
)
def test_a_bad_array_is_refused_with_its_row_and_the_cause(decks, message):
    with pytest.raises(InputError, match=message):
        solve_array(decks)


def test_two_packs_need_each_card_twice():
    with pytest.raises(
        InputError, match=r"row 0: 0 \(Ac\) is there 3 times, and 1 \(Ad\) is there only once"
    ):
        solve_array([[0, 0, *range(2, 52), *range(52)]], rules="double")


@pytest.mark.parametrize("numbers", [5, "12", [0], range(5), [1.5], [10**15]])
def test_bad_numbers_are_refused(numbers):
    with pytest.raises(InputError, match="number"):
        numbered_decks(numbers)
