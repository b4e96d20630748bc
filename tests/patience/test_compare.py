"""Comparing strategies."""

import random

import pytest

from pyramid_core import InputError
from pyramid_core.patience import Comparison, Game, Rules, compare, numbered_deal


def first_move(view):
    return view.legal_moves()[0]


def test_the_results_are_those_of_playing_each_deal():
    result = compare([first_move], "microsoft", 20, start=5)
    for number, won, score in zip(
        range(5, 25), result.won["first_move"], result.scores["first_move"], strict=True
    ):
        game = Game(numbered_deal(number, "microsoft"))
        while not game.is_over:
            game.play(first_move(game))
        assert (won, score) == (game.is_won, game.score)


def test_a_strategy_sees_only_the_view_and_may_answer_in_text_or_give_up():
    views = []

    def spy(view):
        views.append(view)
        return str(view.legal_moves()[0])

    result = compare({"spy": spy, "plain": first_move, "quitter": lambda view: None}, "thirteen", 5)
    assert not any(card for view in views for card in view.stock[1:])
    assert all(view == view.view() for view in views)
    assert result.scores["spy"] == result.scores["plain"] != result.scores["quitter"]


def test_the_hints_and_book_play_are_built_in():
    result = compare(["book", "hints"], "giza", 6)
    assert result.rate("hints").value > result.rate("book").value
    assert "hints against book: wins +" in str(result)


def test_a_strategy_that_only_draws_does_not_play_for_ever():
    assert compare([lambda view: view.legal_moves()[-1]], "king-tut", 2).rate("<lambda>").value == 0


def test_the_paired_interval_holds_the_true_lead_95_times_in_100_and_is_narrow():
    rng, held = random.Random(1), 0
    for _ in range(400):
        luck = [rng.random() for _ in range(300)]
        won = {"a": tuple(each < 0.45 for each in luck), "b": tuple(0.02 < each < 0.42 for each in luck)}
        result = Comparison(rules=Rules(), deals=range(1, 301), won=won, scores=won)
        lead, alone = result.lead("a", "b"), result.rate("a")
        held += lead.low <= 0.05 <= lead.high
        assert lead.high - lead.low < alone.high - alone.low
    assert 368 <= held <= 392


def test_progress_is_told_to_a_function_or_drawn(capsys):
    done = []
    compare(["book"], deals=30, progress=done.append)
    assert done == list(range(1, 31))
    compare(["book"], deals=3, progress=True)
    printed = capsys.readouterr()
    assert (printed.out, "100%" in printed.err) == ("", True)


def test_any_executor_gives_the_same_results(executor):
    assert compare(["book", "hints"], "giza", 4, executor=executor) == compare(["book", "hints"], "giza", 4)


def test_an_illegal_choice_names_the_strategy_and_the_deal():
    with pytest.raises(InputError, match="stock") as error:
        compare({"cheat": lambda view: "redeal"}, "relaxed", 3, start=7)
    assert error.value.__notes__ == ["The strategy 'cheat' was playing deal 7."]


@pytest.mark.parametrize("strategies", ["book", [], ["bok"], [3], ["book", "book"], None], ids=repr)
def test_what_is_no_list_of_strategies_is_refused(strategies):
    with pytest.raises(InputError, match="strateg"):
        compare(strategies)
