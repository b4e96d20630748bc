"""How much of the best possible chance the hints give away, against exact expectimax.

    python -m tests.benchmarks.hint_regret --games 200 --unseen 13
    python -m tests.benchmarks.hint_regret --games 200 --small

The hints play deals that can be won. From the first position with few enough cards unseen, every move is
valued exactly, and what each hint gives up adds to the game's regret. A small game is valued from its start.
"""

import argparse
import itertools
import random
from collections import Counter

import numpy as np

from pyramid_core import patience
from pyramid_core.cards import DECK
from pyramid_core.patience.hints.policies import evaluator_for
from pyramid_core.patience.hints.worlds import worlds_for

WORK = 3_000_000
SMALL_RANKS = {1, 2, 3, 10, 11, 12}  # five rows, and a stock of nine


def small_deal(number):
    cards = [card for card in DECK if card.rank in SMALL_RANKS]
    random.Random(number).shuffle(cards)
    others = tuple(card for card in DECK if card not in cards)
    return patience.Position(patience.Rules(rows=5), tuple(cards[:15]), tuple(cards[15:]), discards=others)


def play(position, unseen, effort, lost_at):
    """The best chance where the valuing began, and the chance that the hints gave up from there on."""
    best, regret = None, 0.0
    while moves := position.legal_moves():
        view, move = position.view(), moves[0]
        if len(moves) > 1:
            hint = patience.hint(view, effort=effort)
            move = hint.move
            if hint.lost or (hint.exact and best is not None):
                break
            if len(view.stock) <= unseen:
                values = evaluator_for(view, worlds_for(view, 0), moves).exactly(WORK)
                if values is None:  # the game is then valued from a later position only
                    best, regret, unseen = None, 0.0, len(view.stock) - 2
                    lost_at["too large"] += 1
                else:
                    best = max(values) if best is None else best
                    regret += max(values) - values[moves.index(move)]
                    lost_at[len(view.stock)] += max(values) - values[moves.index(move)]
        position = position.apply(move)
    return best or 0.0, regret


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--unseen", type=int, default=13)
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--small", action="store_true")
    args = parser.parse_args()
    deals = map(small_deal if args.small else patience.numbered_deal, itertools.count(args.first))
    lost_at = Counter()
    games = np.array(
        [
            play(deal, args.unseen, args.effort, lost_at)
            for deal in itertools.islice(filter(patience.solve, deals), args.games)
        ]
    )
    resampled = games[np.random.default_rng(0).integers(len(games), size=(2000, len(games)))].sum(axis=1)
    low, high = np.percentile(resampled[:, 1] / resampled[:, 0], [2.5, 97.5])
    best, regret = games.mean(axis=0)
    print(f"{len(games)} games: the best chance averages {best:.2%}, and the hints give up {regret:.3%}")
    print(f"that is {regret / best:.2%} of it (95% interval {low:.2%} to {high:.2%})")
    print(
        f"{lost_at.pop('too large', 0)} positions were too large, and their games were valued from later on"
    )
    print(
        "by cards unseen:",
        {cards: f"{lost / games[:, 0].sum():.2%}" for cards, lost in sorted(lost_at.items())},
    )


if __name__ == "__main__":
    main()
