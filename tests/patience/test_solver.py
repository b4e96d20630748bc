"""The solver on whole deals: its answers, limits and reasons."""

import _thread
import pickle
import random
import signal
import threading
from dataclasses import replace

import pytest

from pyramid_core import InputError
from pyramid_core.patience import (
    PRESETS,
    Game,
    numbered_deal,
    numbered_decks,
    solve,
    solve_array,
    winnable_deal,
)
from pyramid_core.patience.piles import Pile
from pyramid_core.patience.solver import job
from tests.patience.test_rules import small

ENDLESS = numbered_deal(1, "double,passes=3")  # its shortest line is beyond any test's patience
LARGE_STOCKS = ["microsoft,packs=2", "apophis,packs=2,goal=pyramid", "king-tut,packs=2"]
SIGNATURE = {
    ("standard", "win", 300): 58_880,
    ("relaxed", "win", 1000): 174_381,
    ("microsoft", "win", 1000): 148_638,
    ("microsoft", "shortest", 10): 47_157,
    ("tuts-tomb", "score", 100): 49_902,
    ("double", "win", 5): 30_910,
    ("reserve", "win", 20): 49_952,
    ("giza", "win", 50): 68_179,
    ("king-tut", "win", 30): 72_557,
    ("apophis", "win", 50): 11_690,
}


def verdicts(rules, deals=300):
    return [solve(numbered_deal(number, rules)).winnable for number in range(1, deals + 1)]


@pytest.mark.parametrize(
    "rules", [*PRESETS, "relaxed,must_play", "passes=unlimited,cover_pair", *LARGE_STOCKS]
)
def test_a_winning_line_wins_and_the_game_stays_winnable_along_it(rules):
    game = Game(numbered_deal(winnable_deal(rules), rules))
    for number, move in enumerate(solve(game).moves):
        assert number % 10 or solve(game).winnable
        game.play(str(move))
    assert game.is_won
    assert (solve(game).winnable, solve(game).moves) == (True, ())


@pytest.mark.parametrize("house", ["waste_pairing", "face_up_stock"])
def test_with_the_stock_known_these_house_rules_win_the_same_deals(house):
    assert verdicts(f"standard,{house}") == verdicts("standard")


def test_easier_rules_never_lose_a_deal():
    ladder = [
        "must_play",
        "standard",
        "goal=pyramid",
        "passes=2,goal=pyramid",
        "passes=unlimited,goal=pyramid",
    ]
    results = [verdicts(rules) for rules in [*ladder, f"{ladder[-1]},cover_pair"]]
    assert all(list(deal) == sorted(deal) for deal in zip(*results, strict=True))
    assert len({sum(wins) for wins in results}) == len(results)


def for_the_general_search(deal):
    """The same game with a king of the stock in a reserve, which no tuned search plays."""
    king = next((card for card in deal.stock if card.rank == 13), None)
    stock = tuple(card for card in deal.stock if card != king)
    return king and replace(
        deal, rules=replace(deal.rules, reserve=1), stock=stock, side_piles=(Pile((king,)),)
    )


@pytest.mark.parametrize(
    ("rules", "numbers"),
    [
        ("standard", range(1, 100)),
        ("tuts-tomb", range(1, 20)),
        ("cover_pair", range(1, 40)),
        ("passes=2", range(1, 60)),
        ("microsoft", [993, 1649, 1742, 3342]),  # lost for want of time, as only a subgame shows quickly
    ],
)
def test_the_tuned_searches_agree_with_the_general_one_on_whole_deals(rules, numbers):
    objective = "score" if rules == "tuts-tomb" else "win"
    deals = [deal for number in numbers if for_the_general_search(deal := numbered_deal(number, rules))]
    tuned = [solve(deal, objective) for deal in deals]
    general = [solve(for_the_general_search(deal), objective) for deal in deals]
    assert [(each.winnable, each.score) for each in tuned] == [
        (each.winnable, each.score) for each in general
    ]
    assert deals


@pytest.mark.parametrize("house", ["", "goal=pyramid", "face_up_stock", "cover_pair"])
def test_and_on_hard_positions_with_cards_in_the_waste(house):
    rng, rules, hard = random.Random(house), f"passes=2,{house}", []
    for number in range(1, 70):
        game = Game(numbered_deal(number, rules))
        for _ in range(rng.randint(2, 14)):
            game.play(rng.choice(game.legal_moves()))
        solution, general = solve(game), for_the_general_search(game.position)
        if general and solution.nodes > 200:  # past the first dive
            for move in solution.moves:
                game.play(move)
            assert solution.winnable == game.is_won == solve(general).winnable
            hard.append(game.is_won)
    assert set(hard) == {True, False}


@pytest.mark.parametrize("house", ["", "passes=1", "passes=unlimited", "cover_pair", "waste_pairing"])
def test_their_shortest_wins_are_as_short_from_the_deal_and_half_way(house):
    rules, compared = f"microsoft,{house}", 0
    for number in range(1, 80 if house == "passes=1" else 9):
        deal = numbered_deal(number, rules)
        general, game = for_the_general_search(deal), Game(deal)
        if not (general and solve(game)):
            continue
        # The reserve's king need not go, so the tuned search plays without it.
        game = Game(replace(deal, stock=general.stock))
        for moves in (0, 12):
            for move in solve(game).moves[:moves]:
                game.play(move)
            twin = replace(game.position, rules=general.rules, side_piles=general.side_piles)
            assert len(solve(game, "shortest").moves) == len(solve(twin, "shortest").moves)
            compared += 1
    assert compared > 4


def test_the_node_counts_are_as_signed():
    """They are the same on every machine. A change that moves them should say why, and by how much."""
    counts = {
        job: int(solve_array(numbered_decks(range(1, deals + 1), rules), objective, rules=rules).nodes.sum())
        for job in SIGNATURE
        for rules, objective, deals in [job]
    }
    assert counts == SIGNATURE


def test_the_best_score_comes_with_a_line_that_makes_it():
    game = Game(numbered_deal(2, "tuts-tomb"))
    solution = solve(game, "score")
    for move in solution.moves:
        game.play(move)
    assert not solution
    assert 0 < solution.score == game.score < 28


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (numbered_deal(11), "all four fours lie over the 9♠"),
        (small("9s Kc Kd Ks 3s Ts", "Kh"), "no four is left for the 9♠"),
        (small("6s 7c Kc Ks Kd Kh"), "the last seven lies over the 6♠"),
        (small("6s 7c 7d 2c 2d 2h"), "no move is left"),
    ],
)
def test_a_loss_has_a_reason_that_can_be_checked_on_the_table(game, reason):
    assert solve(game).reason == reason


@pytest.mark.parametrize("limit", ["time", "memory"])
def test_a_limit_gives_no_verdict_rather_than_a_guess(limit):
    solution = solve(ENDLESS, "shortest", **{f"{limit}_limit": {"time": 0.01, "memory": 100_000}[limit]})
    assert (solution.winnable, solution.moves, solution.reason) == (None, (), None)
    assert solution.limit == solution.to_json()["limit"] == limit
    assert str(solution) == f"Undecided: the {limit} limit ran out."


def test_with_no_limit_given_a_search_keeps_to_half_of_the_machine(monkeypatch):
    monkeypatch.setattr(job, "_machine_memory", lambda: 4_000_000)
    assert solve(ENDLESS, "shortest").limit == "memory"


def test_another_thread_can_cancel_a_search():
    cancel = threading.Event()
    threading.Timer(0.05, cancel.set).start()
    solution = solve(ENDLESS, "shortest", cancel=cancel, time_limit=60)
    assert (solution.winnable, solution.limit) == (None, "cancelled")


def test_a_deal_can_be_given_as_text():
    deal = numbered_deal(30, "giza")
    assert solve(str(deal)) == solve(" ".join(map(str, deal.deck)), rules="giza") == solve(deal)


def test_no_memory_limit_changes_an_answer():
    for rules in ("standard", "relaxed", "apophis"):
        deal = numbered_deal(winnable_deal(rules), rules)
        answers = [solve(deal, memory_limit=int(1.2**power)).winnable for power in range(30, 100)]
        assert set(answers) == {None, True}


def test_ctrl_c_stops_a_search_and_other_threads_run_meanwhile(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        solve(ENDLESS, "shortest", time_limit=60)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": numbered_deal(1).view()}, "Use hint"),
        ({"game": 7}, "a Game or a Position"),
        ({"game": numbered_deal(1), "objective": "best"}, "not 'best'"),
        ({"game": numbered_deal(1), "time_limit": float("nan")}, "above zero"),
        ({"game": numbered_deal(1, "thirteen").view()}, "Use hint"),
        ({"game": numbered_deal(1), "target": 4}, "a target goes with"),
        ({"game": numbered_deal(1), "objective": "points", "rank": "A"}, "a rank goes with"),
        ({"game": numbered_deal(1), "objective": "points", "target": -5}, "the target is a whole number"),
        ({"game": numbered_deal(1), "objective": "cards"}, "needs the rank"),
        ({"game": numbered_deal(1), "objective": "cards", "rank": "X"}, "'X' is not a rank"),
        ({"game": numbered_deal(1), "objective": "cards", "rank": "As"}, "give A, not As"),
        ({"game": numbered_deal(1, "double"), "objective": "points"}, "seven rows"),
        ({"game": numbered_deal(1), "cancel": True}, "cancel must be of type Event"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        solve(**arguments)


def test_a_solution_pickles():
    solution = solve(numbered_deal(30))
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_numbered_deals_never_change():
    assert " ".join(map(str, numbered_deal(30).pyramid[:6])) == "2h Ts Ks Qs 4s Qd"
    assert " ".join(map(str, numbered_deal(18, "double").pyramid[:6])) == "8s 5s Td Jd 4d 9c"
