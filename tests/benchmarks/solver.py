"""The solver on numbered deals: win rates, the mean and the worst verdict, and the gain from a second core.

The node counts are the same on every machine, so they show the effect of tuning where times cannot.
"""

import os
import sys
import time

import click

from pyramid_core import patience

DEALS = {
    "double": 1000,
    "reserve": 2000,
    "giza": 10_000,
    "king-tut": 5000,
    "apophis": 10_000,
    "thirteen": 10_000,
}
USUAL_DEALS = 1_000_000
CORES = sorted(os.sched_getaffinity(0))
MOST_SECONDS, MOST_BYTES = 1, 256_000_000


def cpu_seconds(call):
    began = time.process_time()
    return call(), time.process_time() - began


def measure(rules, deals):
    """Whether every deal kept to the limits. The worst is sought among those with the most nodes."""
    survey, seconds = cpu_seconds(lambda: patience.survey(rules, deals, memory_limit=MOST_BYTES, workers=1))
    objective = "score" if rules.for_score else "win"
    decided = survey.results[~survey.results["undecided"]]
    hardest = [
        patience.numbered_deal(deal, rules) for deal in decided["deal"][decided["nodes"].argsort()[-3:]]
    ]
    worst = max(cpu_seconds(lambda deal=deal: patience.solve(deal, objective))[1] for deal in hardest)
    print(survey)
    nodes = survey.results["nodes"].sum()
    print(
        f"  {1000 * seconds / deals:.3f} ms a deal, {1000 * worst:.0f} ms at worst, {nodes:,} nodes",
        flush=True,
    )
    return worst <= MOST_SECONDS and not survey.undecided


def gain_from_two_cores(rules, deals):
    positions = [patience.numbered_deal(number, rules) for number in range(1, deals + 1)]

    def seconds(count):
        os.sched_setaffinity(0, CORES[:count])  # or the caller's thread would have a core to itself
        began = time.perf_counter()
        for _ in patience.solve_many(positions):
            pass
        return time.perf_counter() - began

    one, two = map(min, zip(*[(seconds(1), seconds(2)) for _ in range(3)], strict=True))
    print(f"{rules}: solve_many on two cores is {one / two:.2f} times as fast as on one")
    return one / two >= 1.7


@click.command()
@click.argument("rule_sets", nargs=-1)
@click.option("--deals", type=int, help="How many for each. The default is as in docs/performance.md.")
@click.option("--cores", is_flag=True, help="Measure only the gain from a second core.")
def main(rule_sets, deals, cores):
    job = gain_from_two_cores if cores else measure
    holds = [
        job(patience.Rules.parse(rules), deals or DEALS.get(rules, USUAL_DEALS))
        for rules in rule_sets or patience.PRESETS
    ]
    sys.exit(not all(holds))


if __name__ == "__main__":
    main()
