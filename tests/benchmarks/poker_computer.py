"""What the computer player wins from players who arrange just as well, flip at random and always call.

Each deal is played once with the computer in each seat, which takes out most of the luck of the cards. The
same hands show whether the equities that it acts on come true.
"""

import argparse
import random
import sys
from statistics import fmean, stdev

from pyramid_core import poker


def callers_choice(hand, rng):
    if hand.phase == "arrange":
        return poker.computer_choice(hand).action
    if hand.phase == "flip":
        return rng.choice(hand.legal_actions())
    return next(action for action in hand.legal_actions() if action.do in ("check", "call"))


def play(players, deal_number, computer, forecasts):
    """The computer's net. Adds a caller's equity in round 3, with the share that came, to `forecasts`."""
    game = poker.Game({str(seat): 100 for seat in range(players)})
    game.play(game.table.shuffled_deal(seed=deal_number))
    rng, expected = random.Random(deal_number), None
    watched = str((int(computer) + 1) % players)
    while hand := game.hand:
        if (hand.round, hand.phase) == (3, "bet") and expected is None:
            expected = poker.equity(poker.View.of(hand, watched), error=0.02).share
            seats = [poker.Seat(seat.name, None if seat.folded else seat.pyramid) for seat in hand.seats]
            forecasts.append((expected, poker.settle(seats, pot=2520).payouts[watched] / 2520))
        if hand.turn == computer:
            game.play(poker.computer_choice(hand, seed=deal_number).action)
        else:
            game.play(callers_choice(hand, rng))
    return game.table.nets[computer]


def with_interval(values):
    return fmean(values), 1.96 * stdev(values) / len(values) ** 0.5


def contest(players, deals):
    forecasts = []
    nets = [fmean(play(players, n, str(seat), forecasts) for seat in range(players)) for n in range(deals)]
    mean, margin = with_interval(nets)
    print(
        f"{players} players, {deals * players} hands: wins ${mean:.2f} ± {margin:.2f} a hand (95%; above 0)"
    )
    expected, came = map(fmean, zip(*forecasts, strict=True))
    print(f"  a caller's equity in round 3 averaged {expected:.1%}, and the share that came {came:.1%}")
    return mean > margin


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=400, help="at each size of table")
    hands = parser.parse_args().hands
    sys.exit(not all([contest(2, hands // 2), contest(4, hands // 4)]))
