"""The whole view, the strategy behind it, and the advice that reads the table."""

import pickle
import random
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from statistics import fmean

import numpy as np
import pandas as pd
import pytest

from pyramid_core import InputError, poker
from pyramid_core.cards import DECK
from pyramid_core.poker import (
    Computer,
    Game,
    Hand,
    IllegalAction,
    Rules,
    View,
    advise_bet,
    advise_flip,
    equity,
)
from pyramid_core.poker.actions import Arrange, Bet, Call, Check, Deal, Flip, Fold, Forfeit, Paid, Raise
from pyramid_core.poker.play.hand import with_flips
from pyramid_core.poker.ranking.pack import MAX_PLAYERS
from pyramid_core.poker.strategy import training
from pyramid_core.poker.strategy.computer import STYLES
from pyramid_core.poker.strategy.reading import appraise
from pyramid_core.poker.strategy.situation import situation_of
from pyramid_core.poker.strategy.stored import STORE
from pyramid_core.poker.strategy.training import Network

NUTS, HOPELESS, FAIR = "As / Ad Ac / Qh Kh Ah", "7h / 6d 3h / 9s 5d 2h", "Ks / 8d 8c / Jc 9c 4c"
OTHER = "Qd / Td Tc / 4s 5s 6h"


def laid(pyramids, rules=None, stack=50):
    game = Game(dict.fromkeys(pyramids, stack), rules)
    game.play(Deal(pyramids), *(Arrange(name, cards) for name, cards in pyramids.items()))
    return game


def facing_a_bet(mine, rules=None, stack=50):
    game = laid({"Bo": OTHER, "Ann": mine}, rules, stack)
    game.play(Flip("Bo", 3), Flip("Ann", 3), Bet("Bo"))
    return View.of(game.hand, "Ann")


def any_hand(rng):
    deal = rng.choice([6, 7, 8])
    stakes = {"ante": rng.choice([0, 1, 3]), "bet": rng.choice([1, 4]), "raises": rng.choice([0, 1, 3, 5])}
    rules = Rules(deal=deal, double_bet=rng.random() < 0.5, **stakes)
    stacks = {
        f"P{seat}": rng.choice([1, 3, 6, 11, 18, 90]) for seat in range(rng.randint(2, MAX_PLAYERS[deal]))
    }
    pack = rng.sample(DECK, 52)
    hand = Hand.start(stacks, rules, Deal({name: pack[n * deal :][:deal] for n, name in enumerate(stacks)}))
    for seat in hand.seats:
        hand = hand.apply(Arrange(seat.name, seat.dealt[:6]))
    return hand


def any_action(hand, rng):
    seat = rng.choice([seat for seat in hand.seats if not seat.folded])
    if rng.random() < 0.01:
        return Forfeit(seat.name)
    if rng.random() < 0.02 and seat.hidden_places:
        return Flip(seat.name, rng.choice(seat.hidden_places), early=True)
    actions = hand.legal_actions()
    return rng.choices(actions, [0.2 if action.do == "fold" else 1 for action in actions])[0]


def test_the_view_has_the_seats_the_bets_and_who_flipped_what_when():
    view = facing_a_bet(FAIR)
    assert [(seat.name, seat.stack, seat.paid) for seat in view.seats] == [("Bo", 48, 2), ("Ann", 49, 1)]
    told = [(event.round, event.player, event.do, event.chips, str(event.card)) for event in view.history]
    assert told == [(1, "Bo", "flip", 0, "4s"), (1, "Ann", "flip", 0, "Jc"), (1, "Bo", "bet", 1, "None")]
    assert view.legal_actions() == [Call("Ann"), Raise("Ann"), Fold("Ann")]
    assert pickle.loads(pickle.dumps(view)) == view


def test_a_view_of_the_cards_alone_is_advised_by_the_pot_odds():
    view = View(FAIR, ["? / ? ? / 4s ? ?"], flipped=[3], pot=3, to_call=1)
    assert facing_a_bet(FAIR).cards_alone() == replace(view) == view
    assert equity(view).share == pytest.approx(0.6364583333333332)
    assert advise_bet(view).reason == "64% of the pot to expect, and paying $1 into a pot of $3 needs 25%."


def test_what_a_pool_is_sent_and_sends_back_pickles():
    game, view = laid({"Ann": FAIR, "Bo": OTHER}), facing_a_bet(FAIR)
    ruling = poker.settle([poker.Seat("Ann", FAIR), poker.Seat("Bo", OTHER)], 9)
    for thing in (game.table, advise_bet(view), advise_flip(view), poker.arrange(FAIR), ruling, poker.UNSEEN):
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert pickle.loads(pickle.dumps(game)).hand.history == game.hand.history


def test_the_compiled_betting_keeps_step_with_the_hand():
    """A replay refuses a bet out of turn, and with all cards up a last call is worth what is ruled."""
    rng, last_calls = random.Random(1), 0
    for _ in range(100):
        hand = any_hand(rng)
        while hand.turn:
            if hand.phase == "bet":
                view = View.on_turn(hand)
                assert view.legal_actions() == hand.legal_actions()
                before = hand
            hand = hand.apply(any_action(hand, rng))
            if hand.phase != "bet" and hand.history and hand.history[-1].do == "call":
                situation_of(view).choices(False)
                last_calls += assert_last_call_pays_as_ruled(before)
    assert last_calls > 15


def assert_last_call_pays_as_ruled(hand):
    name = hand.turn
    for seat in (seat for seat in hand.seats if not seat.folded):
        for place in seat.hidden_places:
            hand = hand.apply(Flip(seat.name, place, early=True))
    ruled = hand.apply(Call(name))
    if not ruled.ruling or any(len(third.winners) > 1 for pot in ruled.ruling.pots for third in pot.thirds):
        return False
    worths = appraise(View.on_turn(hand), work=1).worths
    assert worths[Call(name)] == pytest.approx(ruled.ruling.payouts[name] - hand.to_call)
    return True


def test_changing_any_hidden_card_changes_no_advice():
    rules, names = Rules(deal=7), ("Bo", "Cy", "Ann")
    pack = random.Random(4).sample(DECK, 52)
    flips = [Flip(name, 3) for name in names], [Flip(name, 1) for name in ("Cy", "Ann")]

    def advice(pack):
        cards = {name: pack[7 * seat :][:7] for seat, name in enumerate(names)}
        game = Game(dict.fromkeys(names, 30), rules)
        game.play(Deal(cards), *(Arrange(name, cards[name][:6]) for name in names), *flips[0])
        game.play(Check("Bo"), Bet("Cy"), Call("Ann"), Fold("Bo"), flips[1][0])
        to_flip = View.of(game.hand, "Ann")
        game.play(flips[1][1], Bet("Cy"))
        view = View.of(game.hand, "Ann")
        odds = equity(view, error=0.05)
        return to_flip, view, advise_flip(to_flip), odds, advise_bet(view), poker.computer_choice(game.hand)

    expected = advice(pack)
    for hidden in set(range(14)) - {3, 7 + 1, 7 + 3}:  # face down, burnt and folded
        changed = list(pack)
        changed[hidden], changed[30 + hidden] = pack[30 + hidden], pack[hidden]
        assert advice(changed) == expected


def test_raises_are_read_as_strength_and_the_advice_says_so():
    def after(*bets):
        game = laid({"Ann": FAIR, "Bo": OTHER})
        game.play(Flip("Ann", 3), Flip("Bo", 3), *bets)
        return View.of(game.hand, "Ann")

    raised = after(Bet("Ann"), Raise("Bo"))
    checked = after(Check("Ann"), Check("Bo"))
    assert equity(raised).share + 0.05 < equity(raised.cards_alone()).share < equity(checked).share
    assert re.match(r"Bo raised once\. (Their|Your) \w+ row beats ", advise_bet(raised).reading)
    assert "takes your share from" in advise_bet(raised).reading


def test_each_action_has_its_worth_and_a_fold_counts_the_rounds_to_come():
    advice = advise_bet(facing_a_bet(HOPELESS))
    assert [(option.action.do, option.frequency) for option in advice.options][:1] == [("fold", 1)]
    assert [option.worth < 0 for option in advice.options] == [False, True, True]
    assert advice.reason.endswith("too little for the $5 or so that staying in would cost.")
    doubled = advise_bet(facing_a_bet(HOPELESS, Rules(double_bet=True)))
    assert "the $7 or so" in doubled.reason


@pytest.mark.parametrize("rules", [Rules(), Rules(ante=0), Rules(raises=0), Rules(ante=40, bet=5)])
def test_the_best_hand_is_never_folded(rules):
    options = {option.action.do: option for option in advise_bet(facing_a_bet(NUTS, rules)).options}
    assert options["fold"].frequency == 0 < options["call"].worth
    assert ("raise" in options) == bool(rules.raises)


def test_a_call_for_the_last_chip_is_worth_its_share_of_the_pot():
    advice = advise_bet(facing_a_bet(FAIR, Rules(ante=3, bet=3), stack=6))
    call = next(option for option in advice.options if option.action.do == "call")
    assert call.worth == pytest.approx(12 * advice.equity.share - 3, abs=0.4)


@pytest.mark.parametrize("cards", [HOPELESS, FAIR, "As / Kd Kc / 2c 3c 4c"])
def test_neither_the_first_flip_nor_the_order_in_a_row_gives_the_hand_away(cards):
    view = View.of(laid({"Ann": cards, "Bo": OTHER}).hand, "Ann")
    flipped = Counter(advise_flip(view, seed=seed).place for seed in range(100))
    assert len(flipped) >= 3
    assert max(flipped.values()) < 85
    dealt = Hand.start({"Ann": 9, "Bo": 9}, Rules(), Deal({"Ann": cards, "Bo": OTHER}))
    assert len({poker.computer_choice(dealt, seed=seed).action for seed in range(10)}) > 2


def test_a_real_table_gives_the_same_view_as_a_dealt_hand():
    game = laid({"Ann": FAIR, "Bo": OTHER})
    bets = [Bet("Ann"), Call("Bo"), Check("Bo")]
    game.play(Flip("Ann", 3), Flip("Bo", 0), *bets[:2], Flip("Bo", 4), Flip("Ann", 1), bets[2])
    scored = Game({"Ann": 50, "Bo": 50})
    scored.play(Deal(), *bets)
    hand = with_flips(scored.hand, {"Ann": [(3, "Jc"), (1, "8d")], "Bo": [(0, "Qd"), (4, "5s")]})
    assert View.of(hand, "Ann", FAIR) == View.of(game.hand, "Ann")
    assert advise_bet(View.of(scored.hand, "Ann", FAIR)).options  # with no flip entered
    with pytest.raises(InputError, match="where the table has seen them"):
        View.of(hand, "Ann", HOPELESS)
    scored.play(Paid({"Ann": 4, "Bo": 4}))
    with pytest.raises(InputError, match="not scored bet by bet"):
        with_flips(scored.hand, {})


def test_every_style_plays_at_any_table():
    rng = random.Random(2)
    for style in STYLES:
        hand = any_hand(rng)
        while hand.turn:
            action, reason = poker.computer_choice(hand, style=style)
            assert reason.endswith(".")
            hand = hand.apply(action if rng.random() < 0.8 else any_action(hand, rng))


def test_the_styles_live_up_to_their_names():
    rng, done = random.Random(3), {style: Counter() for style in ("caller", "rock", "bluffer", "expert")}
    for _ in range(25):
        cards = rng.sample([card for card in DECK if str(card) not in OTHER.split()], 6)
        view = facing_a_bet(poker.arrange(cards, 2).pyramid.cards)
        for style, counts in done.items():
            counts[Computer(style)(view).do] += 1
    for style, do in (("caller", "call"), ("rock", "fold"), ("bluffer", "raise")):
        assert max(done, key=lambda each: done[each][do]) == style


def test_a_grade_is_in_chips_and_a_good_choice_loses_nothing():
    view = facing_a_bet(NUTS)
    assert poker.grade(view, Fold("Ann")).loss > 3
    assert poker.grade(view, advise_bet(view).options[0].action).loss == 0
    dealt = View.on_turn(Hand.start({"Ann": 9, "Bo": 9}, Rules(), Deal({"Ann": FAIR, "Bo": OTHER})))
    assert poker.grade(dealt, Computer()(dealt)).loss == 0
    assert poker.grade(dealt, Arrange("Ann", "4c / 8d 9c / Ks Jc 8c")).loss > 2
    with pytest.raises(IllegalAction):
        poker.grade(view, Check("Ann"))


def test_a_free_check_is_never_worth_less_than_nothing():
    rng = random.Random(5)
    for _ in range(20):
        rivals = rng.sample([card for card in DECK if str(card) not in HOPELESS.split()], 18)
        game = laid({"Ann": HOPELESS} | {f"P{n}": rivals[6 * n :][:6] for n in range(3)}, Rules(ante=0))
        game.play(*(Flip(name, 0) for name in game.table.dealt_in))
        options = advise_bet(View.on_turn(game.hand)).options
        assert next(option.worth for option in options if option.action.do == "check") >= 0


def test_every_flip_that_can_be_advised_is_in_the_mix_and_is_graded_good():
    view = View.on_turn(laid({"Ann": FAIR, "Bo": OTHER}).hand)
    advised = {Flip("Ann", advise_flip(view, seed=seed).place) for seed in range(300)}
    assert advised == {option.action for option in advise_flip(view).options if option.frequency}
    assert {poker.grade(view, flip).loss for flip in advised} == {0}


def folder(view):
    return Arrange(view.name, view.dealt[:6]) if view.phase == "arrange" else view.legal_actions()[-1]


def caller(view):
    return Arrange(view.name, view.dealt[:6]) if view.phase == "arrange" else view.legal_actions()[0]


def test_a_match_plays_each_deal_from_every_seat():
    assert poker.match({"A": caller, "B": caller, "C": caller}, 5)["A"] == (
        pytest.approx(0),
        pytest.approx(0),
        15,
    )
    scores = poker.match({"folder": folder, "caller": caller}, 4, rules=Rules(ante=3, deal=7))
    assert str(scores["caller"]) == "+3.00 ± 0.00 chips a hand, over 8 hands"


def test_a_match_gives_its_hands_and_both_load_into_a_data_frame():
    result = poker.match({"rock": Computer("rock"), "caller": caller}, 3)
    scores, hands = pd.DataFrame(result.records()), pd.DataFrame(result.hands)
    assert list(scores.columns) == ["bot", "chips", "error", "hands", "low", "high"]
    assert list(hands.groupby("bot", sort=False).net.mean()) == pytest.approx(list(scores.chips))
    worst = hands.loc[hands.net.idxmin()]
    assert worst.hand.ruling.payouts[worst.bot] - worst.hand.seat(worst.bot).paid == worst.net < 0
    assert pickle.loads(pickle.dumps(result)).hands == result.hands


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_a_match_is_the_same_on_any_executor(pool):
    bots = {"expert": Computer(), "rock": Computer("rock")}
    with pool(2) as executor:
        assert poker.match(bots, 3, executor=executor) == poker.match(bots, 3) != poker.match(bots, 3, seed=2)


def test_a_bot_that_does_what_it_may_not_is_named():
    with pytest.raises(IllegalAction, match=r"cheat answered Forfeit.* where it needs an Arrange"):
        poker.match({"cheat": lambda view: Forfeit("caller"), "caller": caller}, 1)


def test_the_compiled_networks_agree_with_those_that_are_trained():
    features, outputs = situation_of(facing_a_bet(FAIR)).choices(False)
    weights = np.fromfile(STORE, "<f4").reshape(4, -1)[0]
    trained = Network(weights, weights, weights).forward(np.array([features], np.float32))[-1][0]
    assert outputs == pytest.approx(trained, abs=1e-4)
    assert sum(path.stat().st_size for path in STORE.parent.glob("*.bin")) < 3_000_000


def test_training_learns_and_carries_on_from_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "TABLES", [(2, 6), (3, 6)])

    def trained(name):
        return training.train(14, tmp_path / name, examples_a_round=200)

    def stop_after_saving(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    whole, save = trained("whole.npz"), training._save
    with monkeypatch.context() as patched:
        patched.setattr(training, "_CHECKPOINT_EVERY", 5)
        patched.setattr(training, "_save", stop_after_saving)
        with pytest.raises(KeyboardInterrupt):
            trained("stopped.npz")
    assert trained("stopped.npz") == pytest.approx(whole, abs=1e-4)

    def log_odds_of_rows(cards):
        features, _ = situation_of(facing_a_bet(cards)).choices(False)
        weights = whole.reshape(4, -1)[0]
        return fmean(Network(weights, weights, weights).forward(np.array([features], np.float32))[-1][0, 6:9])

    assert log_odds_of_rows(NUTS) > log_odds_of_rows(HOPELESS)
