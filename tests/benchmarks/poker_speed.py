"""The speed of ranking beside PokerKit's, and of arranging, equity and advice, in CPU time."""

import random
import sys
import time
from collections import defaultdict
from functools import partial
from itertools import combinations, product
from statistics import fmean, median, quantiles

import numpy as np
import pokerkit

from pyramid_core import poker
from pyramid_core.cards import DECK
from pyramid_core.poker.strategy.stored import row_odds

LEAST_PER_CALL, LEAST_IN_A_BATCH = 15, 500
ARRANGE_LIMITS_MS = {6: 2, 7: 20, 8: 20}
DECISION_LIMIT_MS = 50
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


def in_time(what, times):
    nearly_all = quantiles(times, n=100, method="inclusive")[-1]
    print(
        f"{what}: median {median(times):.1f} ms, 99 in 100 under {nearly_all:.0f} "
        f"(under {DECISION_LIMIT_MS}), worst of {len(times)} {max(times):.0f}"
    )
    return nearly_all < DECISION_LIMIT_MS


def equities(rng, hands=60):
    """From the cards alone. Nobody has folded, and each opponent shows from none to five cards."""
    views = [view_at_a_full_table(rng, *table, hand % 6) for table in FULL_TABLES for hand in range(hands)]
    errors = []
    times = [milliseconds(lambda view: errors.append(poker.equity(view).error), view) for view in views]
    print(f"equity's error: {fmean(e <= 0.005 for e in errors):.0%} within 0.5%, worst {max(errors):.1%}")
    return in_time("equity of the cards alone, at full tables", times)


def decisions(hands=4):
    """Every turn of some hands between experts. A table's first use, which builds its odds, is left out."""
    times = defaultdict(list)
    for (players, deal), number in product(((2, 6), (4, 6), *FULL_TABLES), range(hands)):
        row_odds(players, deal)
        game = poker.Game({str(seat): 100 for seat in range(players)}, poker.Rules(deal=deal))
        game.play(game.table.shuffled_deal(seed=number))
        while hand := game.hand:
            times["computer_choice"].append(milliseconds(poker.computer_choice, hand))
            for call in {"bet": (poker.advise_bet, poker.equity), "flip": (poker.advise_flip,)}.get(
                hand.phase, ()
            ):
                times[call.__name__].append(milliseconds(call, poker.View.on_turn(hand)))
            game.play(poker.computer_choice(hand).action)
    return all([in_time(name, each) for name, each in times.items()])  # noqa: C419


if __name__ == "__main__":
    sys.exit(not all([ranking(), arranging(random.Random(1)), equities(random.Random(1)), decisions()]))
