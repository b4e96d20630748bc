"""Trains the policies by self-play on numbered deals: `python -m pyramid_core.patience.hints.training`.

In each game the policy's every choice is compared with the other moves, played out against the same stock.
Where one did better, the pair is an example, and the weights are fitted to say which. Better weights then
play better games.
"""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyramid_core.patience.hints._hints import SHAPE, WEIGHT_OF_ONE, Trainer
from pyramid_core.patience.hints.policies import Policy, weights_of
from pyramid_core.patience.hints.worlds import true_world
from pyramid_core.patience.solver.numbered import numbered_deal

FIRST_DEAL = 10**12  # far from those that people play, and that the benchmarks measure
EXAMPLES_KEPT = 1_000_000
STEPS_PER_EXAMPLE = 8
ROUNDS = 20
DECAY = 0.01


class Plan(NamedTuple):
    rules: tuple[str, ...]
    games: int
    rate: float
    start: Policy | None = None
    """Whose weights to begin with, in place of random ones."""
    deals: int = 4000


PLANS: dict[Policy, Plan] = {
    "last-pass": Plan(("standard",) * 14 + ("relaxed-pairing", "standard,goal=pyramid"), 600_000, 0.005),
    "early-pass": Plan(("relaxed",) * 6 + ("microsoft", "relaxed,passes=2"), 40_000, 0.005),
    "score": Plan(("tuts-tomb",) * 6 + ("relaxed", "double"), 100_000, 0.001),
    "reserve": Plan(("reserve",) * 6 + ("reserve=3",), 120_000, 0.003, "last-pass"),
    "face-down": Plan(("thirteen",) * 3 + ("face_down",), 400_000, 0.005, "last-pass"),
}


def train(plan: Plan, for_score: bool) -> Iterator[tuple[NDArray[np.int16], int]]:
    """The weights after each round, and how many examples there have been."""
    deals = map(numbered_deal, range(FIRST_DEAL, FIRST_DEAL + plan.deals), itertools.cycle(plan.rules))
    trainer = Trainer(list(map(true_world, deals)), for_score, EXAMPLES_KEPT, seed=1)
    weights = np.random.default_rng(1).normal(0, 0.02, SHAPE).astype(np.float32)
    if plan.start:
        weights[:] = np.frombuffer(weights_of(plan.start), np.int16).reshape(SHAPE) / WEIGHT_OF_ONE
    for finished in range(ROUNDS):
        found = trainer.found
        trainer.play(_in_integers(weights), plan.games // ROUNDS)
        trainer.fit(
            weights, STEPS_PER_EXAMPLE * (trainer.found - found), plan.rate * (1 - finished / ROUNDS), DECAY
        )
        yield _in_integers(weights), trainer.found


def _in_integers(weights: NDArray[np.float32]) -> NDArray[np.int16]:
    return np.rint(weights * WEIGHT_OF_ONE).astype(np.int16)


def main(names: list[str]) -> None:
    """Trains the policies that are named, or else all, and writes them where the hints read them."""
    for name, plan in PLANS.items():
        if name in names or not names:
            for number, (weights, examples) in enumerate(train(plan, name == "score"), 1):
                print(f"{name}: round {number} of {ROUNDS}, {examples:,} examples", flush=True)
                weights.astype("<i2").tofile(Path(__file__).with_name("weights") / f"{name}.bin")


if __name__ == "__main__":
    main(sys.argv[1:])
