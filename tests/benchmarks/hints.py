"""How often following the hints wins beside book play, what a hint costs, and whether its chance is true.

    python -m tests.benchmarks.hints standard --games 700
    python -m tests.benchmarks.hints standard --games 100 --effort 1 10
    python -m tests.benchmarks.hints standard --games 500 --losers 800

Every winnable deal is played, and given up once the solver finds it lost. With `--losers`, games go on for as
long as the hints see a chance, and that many of the unwinnable deals stand for all of them.
"""

import argparse
import itertools
import math
import time
from collections import defaultdict
from typing import NamedTuple

from pyramid_core import patience
from pyramid_core.patience.analysis.comparison import play_through
from pyramid_core.patience.hints.grades import EDGES, unseen_share
from pyramid_core.patience.solver.job import Job
from pyramid_core.patience.solver.solution import solve_batch
from pyramid_core.patience.solver.surveys import Z_95, wilson

BANDS = (0.01, 0.03, 0.1, 0.3, 0.6, 0.9, 1)
SOLVING = Job(nodes=3_000_000)


class Forecast(NamedTuple):
    deal: int
    chance: float
    unseen: float
    won: bool
    weight: float


def verdict(position):
    return solve_batch(SOLVING, [position])[0].winnable


def deals(rules, first, games):
    """The numbers of so many deals that are proved winnable, and of the others among them."""
    winnable, others = [], []
    while len(winnable) < games:
        number = first + len(winnable) + len(others)
        (winnable if verdict(patience.numbered_deal(number, rules)) else others).append(number)
    return winnable, others


def follow(position, effort, plays_on):
    """Where the hints lead, and each hint with its CPU time and the share of the stock then unseen."""
    hints = []
    while moves := position.legal_moves():
        if len(moves) == 1:
            position = position.apply(moves[0])
            continue
        began = time.process_time()
        hint = patience.hint(position, effort=effort)
        hints.append((hint, time.process_time() - began, unseen_share(position.view())))
        if hint.lost:
            break
        position = position.apply(hint.move)
        if not (plays_on or hint.exact) and verdict(position) is False:
            break
    return position, hints


def shifted(forecast, edge):
    odds = forecast.chance / (1 - forecast.chance) * math.exp(edge * forecast.unseen)
    return odds / (1 + odds)


def fitted_edge(forecasts):
    """The change to the edge under which the forecasts are likeliest."""

    def slope(edge):
        return sum(each.weight * each.unseen * (each.won - shifted(each, edge)) for each in forecasts)

    return min((step / 50 for step in range(-200, 201)), key=lambda edge: abs(slope(edge)))


def print_calibration(forecasts):
    print("chance shown   hints   mean   came true")
    for low, high in (*itertools.pairwise((0, *BANDS)), (0, 1)):
        if band := [each for each in forecasts if low < each.chance <= high]:
            weight = sum(each.weight for each in band)
            shown = sum(each.weight * each.chance for each in band) / weight
            true = sum(each.weight * each.won for each in band) / weight
            surprises = defaultdict(float)  # the hints of one game share its luck
            for each in band:
                surprises[each.deal] += each.weight * (each.won - true)
            error = Z_95 * math.hypot(*surprises.values()) / weight
            print(f"{low:4.0%} to {high:4.0%} {len(band):7} {shown:6.1%}   {true:.1%} ± {error:.1%}")


def share(wins, games):
    low, high = wilson(wins, games, -Z_95), wilson(wins, games, Z_95)
    return f"{wins} of {games}, {wins / games:.1%} ({low:.1%} to {high:.1%})"


def measure(rules, winnable, weights, effort, plays_on):
    hints, forecasts, won, scores = [], [], set(), 0
    for number, weight in weights.items():
        end, given = follow(patience.numbered_deal(number, rules), effort, plays_on)
        hints += given
        won |= {number} if end.is_won else set()
        scores += weight * end.score
        forecasts += [
            Forecast(number, hint.chance, unseen, end.is_won, weight)
            for hint, _, unseen in given
            if hint.chance and not hint.exact
        ]
    seconds = [spent for _, spent, _ in hints]
    print(f"hints at effort {effort:g}: {share(len(won.intersection(winnable)), len(winnable))}")
    print(f"  {1000 * sum(seconds) / len(seconds):.0f} ms of CPU a hint, {1000 * max(seconds):.0f} at worst")
    print(f"  {sum(hint.exact for hint, _, _ in hints) / len(hints):.0%} of {len(hints)} were exact")
    if plays_on and rules.for_score:
        print(f"  mean score {scores / sum(weights.values()):.1f}")
    if plays_on and forecasts:
        print_calibration(forecasts)
        print(f"edge: {EDGES[rules]:.2f} in use, {EDGES[rules] + fitted_edge(forecasts):.2f} fitted")
    return won


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rules", nargs="?", default="standard")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--losers", type=int, default=0)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--effort", type=float, nargs="+", default=[1])
    args = parser.parse_args()
    rules = patience.Rules.parse(args.rules)
    winnable, others = deals(rules, args.first, args.games)
    losers = others[: args.losers]
    weights = dict.fromkeys(winnable, 1) | dict.fromkeys(losers, len(others) / max(len(losers), 1))
    ends = [play_through(patience.numbered_deal(number, rules), patience.book_play) for number in winnable]
    print(f"{rules}, the winnable deals from {winnable[0]} to {winnable[-1]}")
    print(f"book play: {share(sum(end.is_won for end in ends), len(ends))}")
    first, *later = (measure(rules, winnable, weights, effort, args.losers > 0) for effort in args.effort)
    for effort, won in zip(args.effort[1:], later, strict=True):
        print(f"effort {effort:g} against the first: {len(won - first)} gained, {len(first - won)} lost")


if __name__ == "__main__":
    main()
