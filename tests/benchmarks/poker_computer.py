"""What the expert computer wins from the steady one, which plays as the first release's computer did.

One expert sits among steady players, and each deal is played from every seat.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor

from pyramid_core import poker

# (players, cards dealt): the deals at a scale of 1, and the least that must be won, in chips a hand
CONTESTS = {(2, 6): (1000, 0.15), (4, 6): (150, 0), (6, 6): (200, 0), (2, 7): (400, 0), (2, 8): (400, 0)}


def contest(players, deal, deals, least, executor):
    bots = {"expert": poker.Computer()} | {f"steady {n}": poker.Computer("steady") for n in range(1, players)}
    score = poker.match(bots, deals, rules=poker.Rules(deal=deal), executor=executor)["expert"]
    print(f"{players} players, {deal} cards: {score} (95%; above {least})", flush=True)
    return score.chips - score.error > least


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of deals")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as pool:
        held = [
            contest(*table, round(deals * options.scale), least, pool)
            for table, (deals, least) in CONTESTS.items()
        ]
    sys.exit(not all(held))
