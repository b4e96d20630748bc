"""How often following the hints wins, what a hint costs, and whether its chance is the true one.

    python -m tests.benchmarks.hints standard --games 1000 --losers 300

Every winnable deal is played. Unwinnable ones matter only to the chance, so `--losers` of them stand for all.
"""

import argparse
import itertools
import math
import time
from collections import defaultdict
from typing import NamedTuple

from pyramid_core import patience
from pyramid_core.patience.hints.chance import EDGES

BANDS = (0.01, 0.03, 0.1, 0.3, 0.6, 0.9, 1)


class Forecast(NamedTuple):
    deal: int
    chance: float
    unseen: float
    won: bool
    weight: float


def deals(rules, first, games):
    """The numbers of so many winnable deals, and of the unwinnable ones among them."""
    winnable, unwinnable = [], []
    while len(winnable) < games:
        number = first + len(winnable) + len(unwinnable)
        solution = patience.solve(patience.numbered_deal(number, rules))
        (winnable if solution.winnable else unwinnable).append(number)
    return winnable, unwinnable


def follow(number, rules, effort, seconds):
    """Plays until the game is won or proved lost. Gives each sampled chance too, with the stock then left."""
    game, chances = patience.Game(patience.numbered_deal(number, rules)), []
    while moves := game.legal_moves():
        if len(moves) == 1:
            game.play(moves[0])
            continue
        began = time.process_time()
        hint = patience.hint(game, effort=effort)
        seconds.append(time.process_time() - began)
        if hint.lost:
            break
        if hint.chance and not hint.exact:
            chances.append((hint.chance, len(game.position.stock) / game.rules.stock_size))
        game.play(hint.move)
    return game, chances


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
    for low, high in itertools.pairwise((0, *BANDS)):
        if band := [each for each in forecasts if low < each.chance <= high]:
            weight = sum(each.weight for each in band)
            shown = sum(each.weight * each.chance for each in band) / weight
            true = sum(each.weight * each.won for each in band) / weight
            surprises = defaultdict(float)  # the hints of one game share its luck
            for each in band:
                surprises[each.deal] += each.weight * (each.won - true)
            error = 1.96 * math.hypot(*surprises.values()) / weight
            print(f"{low:4.0%} to {high:4.0%} {len(band):7} {shown:6.1%}   {true:.1%} ± {error:.1%}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rules", nargs="?", default="standard")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--losers", type=int, default=0)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1)
    args = parser.parse_args()
    rules = patience.Rules.parse(args.rules)
    winnable, unwinnable = deals(rules, args.first, args.games)
    losers = unwinnable[: args.losers]
    weights = dict.fromkeys(winnable, 1) | dict.fromkeys(losers, len(unwinnable) / max(len(losers), 1))
    seconds, forecasts, wins, scores = [], [], 0, 0
    for number, weight in weights.items():
        game, chances = follow(number, rules, args.effort, seconds)
        wins += game.is_won
        scores += weight * game.score
        forecasts += [Forecast(number, chance, unseen, game.is_won, weight) for chance, unseen in chances]
    share = wins / args.games
    error = 1.96 * math.sqrt(share * (1 - share) / args.games)
    print(f"{rules}: won {wins} of {args.games} winnable deals, {share:.1%} ± {error:.1%}")
    print(f"{1000 * sum(seconds) / len(seconds):.0f} ms of CPU a hint, {1000 * max(seconds):.0f} at worst")
    if losers and rules.for_score:
        print(f"mean score {scores / sum(weights.values()):.1f}")
    if losers and forecasts:
        print_calibration(forecasts)
        print(f"edge: {EDGES[rules]:.2f} in use, {EDGES[rules] + fitted_edge(forecasts):.2f} fitted")


if __name__ == "__main__":
    main()
