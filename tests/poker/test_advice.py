import random
from statistics import fmean

import pytest

from pyramid_core import InputError
from pyramid_core.cards import DECK
from pyramid_core.poker import (
    Equity,
    Game,
    Rules,
    Seat,
    View,
    advise_bet,
    advise_flip,
    arrange,
    computer_choice,
    equity,
    settle,
)
from pyramid_core.poker.actions import Arrange, Bet, Deal, Flip, Fold

STRONG, WEAK = "As / Kd Kc / 2c 3c 4c", "Ah / 7d 3h / 9s 5d 2h"
UNKNOWN = "? / ? ? / ? ? ?"


def worth(share):
    return Equity((share,) * 3, (0.0,) * 3, 0.0)


def test_with_everything_face_up_the_equity_is_the_ruling():
    odds = equity(View("As / Kd Qc / 2c 5d 9d", ["3h / Kh Qh / 2h 5s 9s"]))
    assert (odds.chances, odds.error) == ((1, 0.5, 0.5), pytest.approx(0))


@pytest.mark.parametrize(("cards", "players"), [("Ad Jc Js 9h 8h 3h", 8), ("Ad Jc Js 9h 8h 3h Td 2c", 3)])
def test_with_nothing_face_up_the_walk_agrees_with_plain_dealing(cards, players):
    best = arrange(cards, players, effort=20)
    odds = equity(View(best.pyramid, [UNKNOWN] * (players - 1), burnt=best.burnt))
    assert odds.error <= 0.005
    assert odds.share == pytest.approx(best.share, abs=0.007)
    assert odds.chances == pytest.approx(best.chances, abs=0.02)


def test_a_king_on_top_is_safe_only_once_the_aces_are_accounted_for():
    mine, others = "Ks / Qd Qc / 2c 3c 4c", [UNKNOWN] * 3
    assert equity(View(mine, others)).chances[0] < 0.25
    assert equity(View(mine, others, folded="Ac Ad Ah As", players=5)).chances[0] > 0.8


def test_face_up_cards_are_taken_to_be_there_for_a_reason():
    # A random third card would complete the pair one time in fifteen.
    odds = equity(View("As / Ad Kc / 2c 3c 4c", ["? / 5h ? / ? ? ?"]))
    assert odds.chances[1] < 0.6


def test_equities_come_true_on_average():
    rng, misses = random.Random(1), []
    for _ in range(60):
        cards = rng.sample(DECK, 24)
        pyramids = [arrange(cards[6 * seat : 6 * seat + 6], runners_up=0).pyramid for seat in range(4)]
        won = settle([Seat(str(seat), pyramids[seat]) for seat in range(4)], pot=36).payouts
        flips = [rng.sample(range(6), 3) for _ in pyramids]
        up = [
            [p.cards[at] if at in shown else None for at in range(6)]
            for p, shown in zip(pyramids, flips, strict=True)
        ]
        for seat in range(4):
            view = View(pyramids[seat], up[:seat] + up[seat + 1 :])
            misses.append(equity(view, error=0.05).share - won[str(seat)] / 36)
    assert abs(fmean(misses)) < 0.04
    assert fmean(map(abs, misses)) < 0.11


def test_the_stated_error_covers_the_scatter_between_seeds():
    view = View("Kh / Jc Js / 9h 8h 3h", ["? / Qd ? / ? 5s ?", "Td / ? ? / ? ? 6c"])
    runs = [equity(view, error=0.01, seed=seed) for seed in range(30)]
    centre = fmean(run.share for run in runs)
    assert sum(abs(run.share - centre) <= run.error for run in runs) >= 25


@pytest.mark.parametrize(
    ("share", "to_call", "may_raise", "action"),
    [
        (0.7, 0, True, "bet"),
        (0.7, 0, False, "check"),
        (0.5, 0, True, "check"),
        (0.0, 0, True, "check"),
        (0.7, 1, True, "raise"),
        (0.7, 1, False, "call"),
        (0.21, 1, True, "call"),
        (0.19, 1, True, "fold"),
    ],
)
def test_betting_follows_the_pot_odds(share, to_call, may_raise, action):
    advice = advise_bet(View(WEAK, [UNKNOWN], pot=4, to_call=to_call, may_raise=may_raise), worth(share))
    assert (advice.action, advice.needed) == (action, 0.2 * to_call)


def test_a_fold_says_what_the_call_would_need():
    advice = advise_bet(View(WEAK, [UNKNOWN], pot=4, to_call=1), worth(0.12))
    assert advice.reason == "12% of the pot to expect, but paying $1 into a pot of $4 needs 20%."


def test_a_short_stack_counts_only_the_pot_that_it_can_win():
    game = Game({"Ann": 50, "Bo": 2}, Rules(bet=10))
    game.play(Deal({"Ann": STRONG, "Bo": WEAK}), Arrange("Ann", STRONG), Arrange("Bo", WEAK))
    game.play(Flip("Ann", 0), Flip("Bo", 0), Bet("Ann"))
    view = View.of(game.hand, "Bo")
    assert (view.pot, view.to_call, view.may_raise) == (3, 1, False)


def test_a_strong_hand_hides_its_ace_and_a_weak_one_shows_it():
    strong, weak = (advise_flip(View(cards, [UNKNOWN])) for cards in (STRONG, WEAK))
    assert strong.place > 2
    assert "gives least away" in strong.reason
    assert (weak.place, str(weak.card)) == (0, "Ah")
    assert "A♥ looks strongest" in weak.reason


def test_only_a_face_down_card_is_advised():
    assert advise_flip(View(WEAK, [UNKNOWN], flipped=[0, 1, 2, 4, 5])).place == 3
    with pytest.raises(InputError, match="already face up"):
        advise_flip(View(WEAK, [UNKNOWN], flipped=range(6)))


@pytest.mark.parametrize(
    ("opponents", "extra", "complaint"),
    [
        (["As / ? ? / ? ? ?"], {}, "As appears twice, in your pyramid and in opponent 1's pyramid"),
        (["? / ? ?"], {}, "six places"),
        ([], {"players": 3}, "1 to 2 opponents"),
        ([UNKNOWN] * 7, {"burnt": "9h"}, "2 to 7 players"),
        ([UNKNOWN], {"folded": "9h"}, "say how many were dealt in"),
        ([UNKNOWN], {"flipped": [6]}, "from 0, the top, to 5"),
    ],
)
def test_an_impossible_view_is_refused_by_name(opponents, extra, complaint):
    with pytest.raises(InputError, match=complaint):
        View(STRONG, opponents, **extra)


@pytest.mark.parametrize(("players", "deal"), [(8, 6), (2, 7), (3, 8)])
def test_computers_play_a_whole_hand_and_give_a_reason_for_each_choice(players, deal):
    game = Game({f"P{seat}": 3 + seat for seat in range(players)}, Rules(deal=deal))
    game.play(game.table.shuffled_deal(seed=players))
    while game.hand:
        action, reason = computer_choice(game.hand)
        assert reason.endswith(".")
        assert game.hand.to_call or not isinstance(action, Fold)
        game.play(action)
    assert game.table.last_hand.ruling


def test_the_steady_computer_sometimes_bluffs_behind_a_card_that_looks_strong():
    game = Game({"Ann": 9, "Bo": 9})
    game.play(Deal({"Ann": WEAK, "Bo": STRONG}), Arrange("Ann", WEAK), Arrange("Bo", STRONG))
    game.play(Flip("Ann", 0), Flip("Bo", 3))
    choices = [computer_choice(game.hand, seed=seed, style="steady") for seed in range(40)]
    bluffs = [choice for choice in choices if choice.action == Bet("Ann")]
    assert 4 <= len(bluffs) <= 20
    assert bluffs[0].reason.startswith("A bluff")
    assert {
        computer_choice(game.hand, seed=seed, bluffing=0, style="steady").action.do for seed in range(10)
    } == {"check"}


@pytest.mark.parametrize(("bluffing", "action"), [(0, "check"), (1, "bet")])
def test_bluffing_can_be_turned_off_or_up(bluffing, action):
    game = Game({"Ann": 9, "Bo": 9})
    hopeless = "7h / 6d 3h / 9s 5d 2h"
    game.play(Deal({"Ann": hopeless, "Bo": STRONG}), Arrange("Ann", hopeless), Arrange("Bo", STRONG))
    game.play(Flip("Ann", 3), Flip("Bo", 3))
    assert {computer_choice(game.hand, seed=seed, bluffing=bluffing).action.do for seed in range(10)} == {
        action
    }
