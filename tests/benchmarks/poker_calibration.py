"""Whether the shares that the advice states come true, in hands that experts play against one another.

A share is that of a showdown among those still in, so it is set beside the ruling on their real cards.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from pyramid_core import poker

TABLES = ((2, 6), (2, 6), (4, 6), (2, 6), (3, 7), (2, 6), (2, 8), (2, 6), (3, 6), (6, 6))  # players, cards
WITHIN = 0.02
POT = 2520  # which splits exactly


def forecasts(number):
    """(hand, stated, came) at each player's first turn to bet in each round."""
    players, deal = TABLES[number % len(TABLES)]
    game = poker.Game({str(seat): 100 for seat in range(players)}, poker.Rules(deal=deal))
    game.play(game.table.shuffled_deal(seed=number))
    rows = {}
    while hand := game.hand:
        view = poker.View.on_turn(hand)
        if view.phase == "bet" and (view.name, view.round) not in rows:
            seats = [poker.Seat(seat.name, None if seat.folded else seat.pyramid) for seat in hand.seats]
            came = poker.settle(seats, pot=POT).payouts[view.name] / POT
            rows[view.name, view.round] = (number, poker.equity(view, error=0.04).share, came)
        game.play(poker.Computer()(view))
    return list(rows.values())


def report(rows):
    hands, stated, came = np.array(rows).T
    tenths, holds = np.minimum(stated * 10, 9).astype(int), True
    for tenth in np.unique(tenths):
        here = tenths == tenth
        misses = came[here] - stated[here]
        # The turns of one hand share its cards, so the error is that of the hands' totals.
        totals = np.bincount(hands[here].astype(int), misses - misses.mean())
        error = 1.96 * np.sqrt((totals**2).sum()) / here.sum()
        print(
            f"{tenth / 10:4.0%} to {(tenth + 1) / 10:4.0%}: {here.sum():5,} said {stated[here].mean():.1%}, "
            f"and {came[here].mean():.1%} came: {100 * misses.mean():+.1f} ± {100 * error:.1f} points"
        )
        holds &= abs(misses.mean()) <= WITHIN
    print(f"In all, {100 * (came - stated).mean():+.1f} points")
    return holds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=3000)
    parser.add_argument("--first", type=int, default=100_000, help="the first hand's seed")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as pool:
        played = pool.map(forecasts, range(options.first, options.first + options.hands), chunksize=20)
        sys.exit(not report([row for rows in played for row in rows]))
