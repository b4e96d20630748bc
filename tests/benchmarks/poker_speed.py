"""The speed of ranking beside PokerKit's, and of an arrangement and an equity, in CPU time."""

import random
import sys
import time
from functools import partial
from itertools import combinations
from statistics import fmean, median, quantiles

import numpy as np
import pokerkit

from pyramid_core import poker
from pyramid_core.cards import DECK

LEAST_PER_CALL, LEAST_IN_A_BATCH = 15, 500
ARRANGE_LIMITS_MS = {6: 2, 7: 20, 8: 20}
EQUITY_LIMIT_MS = 50
FULL_TABLES = ((8, 6), (7, 7), (6, 8))


def milliseconds(call, *arguments):
    start = time.process_time()
    call(*arguments)
    return 1000 * (time.process_time() - start)


def one_at_a_time(evaluate, rows):
    for row in rows:
        evaluate(row)


def ranking():
    """Both libraries rank all 22,100 bottom rows, from their own prebuilt cards. The best of three counts."""
    codes = np.array(list(combinations(range(52), 3)), np.uint8)
    ours = list(combinations(DECK, 3))
    theirs = list(combinations(pokerkit.Card.parse("".join(map(str, DECK))), 3))
    batch = np.tile(codes, (100, 1))
    rounds = [
        (
            milliseconds(one_at_a_time, lambda row: pokerkit.RhodeIslandHoldemHand(row).entry, theirs),
            milliseconds(one_at_a_time, pokerkit.RhodeIslandHoldemHand.lookup.get_entry, theirs),
            milliseconds(one_at_a_time, poker.rank, ours * 10) / 10,
            milliseconds(poker.rank_many, batch) / 100,
        )
        for _ in range(3)
    ]
    hand, lookup, single, many = (min(times) * 1e6 / len(ours) for times in zip(*rounds, strict=True))
    print(f"PokerKit: {hand:,.0f} ns a row as a hand, and {lookup:,.0f} ns by its bare look-up, used below")
    print(f"rank: {single:.0f} ns, {lookup / single:,.0f} times as fast (at least {LEAST_PER_CALL})")
    print(f"rank_many: {many:.1f} ns, {lookup / many:,.0f} times as fast (at least {LEAST_IN_A_BATCH})")
    return lookup / single >= LEAST_PER_CALL and lookup / many >= LEAST_IN_A_BATCH


def arranging(rng, hands=40):
    holds = True
    for most, deal in FULL_TABLES:
        means = {}
        for players in range(2, most + 1):
            poker.arrange(DECK[:deal], players)  # loads the strategy
            dealt = [rng.sample(DECK, deal) for _ in range(hands)]
            means[players] = (
                milliseconds(one_at_a_time, partial(poker.arrange, players=players), dealt) / hands
            )
        slowest = max(means, key=means.get)
        limit = ARRANGE_LIMITS_MS[deal]
        print(
            f"arrange, {deal} cards: {means[slowest]:.2f} ms at worst, for {slowest} players (under {limit})"
        )
        holds &= means[slowest] < limit
    return holds


def view_at_a_full_table(rng, players, deal, flips):
    pack = rng.sample(DECK, 52)
    mine, *others = (
        poker.arrange(pack[seat * deal :][:deal], players, runners_up=0) for seat in range(players)
    )
    opponents = []
    for other in others:
        shown = rng.sample(range(6), flips)
        opponents.append([card if place in shown else None for place, card in enumerate(other.pyramid.cards)])
    return poker.View(mine.pyramid, opponents, burnt=mine.burnt)


def equities(rng, hands=60):
    """Nobody has folded, and each opponent shows from none to five cards."""
    holds = True
    for players, deal in FULL_TABLES:
        views = [view_at_a_full_table(rng, players, deal, hand % 6) for hand in range(hands)]
        times = [milliseconds(poker.equity, view) for view in views]
        print(
            f"equity to half a point, {players} players of {deal} cards: mean {fmean(times):.1f} ms "
            f"(under {EQUITY_LIMIT_MS}), median {median(times):.1f}, nine in ten under "
            f"{quantiles(times, n=10)[-1]:.0f}, worst {max(times):.0f}"
        )
        holds &= fmean(times) < EQUITY_LIMIT_MS
    return holds


if __name__ == "__main__":
    sys.exit(not all([ranking(), arranging(random.Random(1)), equities(random.Random(1))]))
