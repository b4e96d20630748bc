"""What a local best response wins heads-up from the steady computer, and from the expert.

At each turn to bet it reads the opponent's hand by Bayes' rule from a model of that opponent, plays every
action out against the model, and takes the best. It lays and flips as the expert does. What it wins from the
real opponent is a floor on what that opponent can lose.

The expert's model is its own networks. The steady computer has none, so networks are fitted to its choices. A
poor fit would understate what it can lose, which only makes the comparison harder to pass.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np

from pyramid_core import poker
from pyramid_core.poker.strategy._engine import CHOICE_COUNT, Policy
from pyramid_core.poker.strategy.equity import MILLISECOND
from pyramid_core.poker.strategy.reading import appraise
from pyramid_core.poker.strategy.situation import BET_CHOICES, face_down_slots, situation_of
from pyramid_core.poker.strategy.stored import stored_policy
from pyramid_core.poker.strategy.training import Network, mix_of

WORK = 10 * MILLISECOND  # five times the expert's
DEALS_TO_FIT, EPOCHS, BATCH, RATE = 500, 25, 64, 1e-3
MOST = 0.5  # of what it wins from the steady computer


@cache
def policy_of(weights):
    return Policy(weights, 1, 1) if weights else stored_policy()


@dataclass(frozen=True)
class BestResponse:
    model: bytes | None = None

    def __call__(self, view):
        if view.phase != "bet":
            return poker.Computer()(view)
        worths = appraise(view, WORK, policy_of(self.model)).worths
        return max(worths, key=worths.get)


def choices_of(bot, deals):
    """For bets and for flips, rows of (the network's inputs, which choices were legal, which was made)."""
    noted = ([], [])

    def watched(view):
        action = bot(view)
        is_flip = view.phase == "flip"
        if view.phase != "arrange" and view.round < 6:
            legal, made = np.zeros((2, CHOICE_COUNT), np.float32)
            if is_flip:
                slots = face_down_slots(view)
                legal[[slot for alike in slots.values() for slot in alike]] = 1
                made[slots[action.place]] = 1 / len(slots[action.place])
            else:
                legal[:3] = bool(view.to_call), True, view.may_raise
                made[BET_CHOICES[action.do]] = 1
            noted[is_flip].append((situation_of(view).choices(is_flip)[0], legal, made))
        return action

    poker.match({"watched": watched, "expert": poker.Computer()}, deals, seed=1)
    return noted


def fitted(rows, rng):
    features, legal, made = (np.array(column, np.float32) for column in zip(*rows, strict=True))
    held_out, *batches = np.split(rng.permutation(len(rows)), range(len(rows) // 10, len(rows), BATCH))
    network = Network.untrained(rng)
    for batch in batches * EPOCHS:
        values = network.forward(features[batch])
        slopes = np.zeros_like(values[-1])
        slopes[:, :CHOICE_COUNT] = mix_of(values[-1], legal[batch], 1) - made[batch]
        network.descend(values, slopes / BATCH, RATE)
        network.weights *= 1 - RATE  # decay, against learning so few choices by heart
    guesses = mix_of(network.forward(features[held_out])[-1], legal[held_out], 1).argmax(axis=1)
    return network.weights.tobytes(), np.mean(made[held_out, guesses] > 0)


def model_of(bot, deals):
    rng = np.random.default_rng(0)
    (bets, bets_right), (flips, flips_right) = (fitted(rows, rng) for rows in choices_of(bot, deals))
    print(f"The model foresees {bets_right:.0%} of held-out bets and {flips_right:.0%} of flips", flush=True)
    return (bets + flips) * 2  # the networks for larger tables are never asked


def winnings(style, model, deals, executor):
    bots = {"response": BestResponse(model), style: poker.Computer(style)}
    score = poker.match(bots, deals, seed=2, executor=executor)["response"]
    print(f"From the {style} computer it wins {score}", flush=True)
    return score


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    model = model_of(poker.Computer("steady"), min(DEALS_TO_FIT, options.deals))
    with ProcessPoolExecutor(options.workers) as pool:
        steady, expert = (
            winnings("steady", model, options.deals, pool),
            winnings("expert", None, options.deals, pool),
        )
    print(f"That is {expert.chips / steady.chips:.0%} as much (at most {MOST:.0%})")
    sys.exit(expert.chips > MOST * steady.chips)
