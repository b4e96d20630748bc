"""Finds the strategy by self-play: `python -m pyramid_core.poker.strategy.training`.

Each round plays hands as the engine seats them, and plays out every choice at a sample of their turns. The
networks learn what each choice is worth, and the strategy is a softmax of those worths. That is smooth
fictitious play: the softmax stops it from going round in circles, and is sharpened as training goes on.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from pyramid_core.poker.strategy._engine import (
    CHOICE_COUNT,
    EXAMPLE_SIZE,
    LAYERS,
    NETWORK_COUNT,
    ExampleMaker,
    Policy,
)
from pyramid_core.poker.strategy.layout_policies import TABLES
from pyramid_core.poker.strategy.network import Floats, Network, mix_of
from pyramid_core.poker.strategy.stored_policy import BET_TEMPERATURE, FLIP_TEMPERATURE, STORE, row_odds

ROUNDS = 5000
_EXAMPLES_A_ROUND = 16_384
_BATCH = 512
_CHECKPOINT_EVERY = 50  # rounds

# How the examples are shared out. Larger tables cost more, and lead to two-player pots as well.
_WEIGHT_OF_PLAYERS = {2: 24, 3: 4, 4: 5, 5: 1.5, 6: 2, 7: 1, 8: 1}
_WEIGHT_OF_DEAL = {6: 4, 7: 1, 8: 1}

# Each of these falls geometrically from its first value to its second.
_RATE = (1.5e-3, 2e-5)
_HEAT = (6, 1.7)  # times the stored temperatures
_COOLED = 0.75  # the part of the training after which the heat stays as it is
_WARM_UP = 10  # rounds, while Adam's moments fill

# A choice counts in the fit as often as it is made, since there its worth must be exact, and this much more.
_LEAST_ATTENTION = 0.1

# The networks also guess who wins each row. That is a less noisy lesson in reading than winnings are.
_ROWS_WEIGHT = 0.7
_AVERAGING = 0.004  # the newest round's part in the weights that are kept

# What is saved: for each network its weights, Adam's two moments, and the running average of its weights.
_WEIGHTS, _AVERAGE = 0, 3


def play(policy: Policy, rng: np.random.Generator, size: int) -> tuple[Floats, int]:
    """About `size` examples from every kind of table, and the number of hands that they took."""
    weights = np.array([_WEIGHT_OF_PLAYERS[players] * _WEIGHT_OF_DEAL[deal] for players, deal in TABLES])
    counts = np.ceil(size * weights / weights.sum()).astype(int)
    examples = np.empty((counts.sum(), EXAMPLE_SIZE), np.float32)
    self_play = ExampleMaker(policy, int(rng.integers(2**63)))
    parts = zip(np.split(examples, np.cumsum(counts)[:-1]), TABLES, strict=True)
    hands = sum(self_play.fill(part, row_odds(players, deal), players) for part, (players, deal) in parts)
    return examples, hands


def learn(network: Network, examples: Floats, temperature: float, rate: float) -> None:
    """One step of least squares on the differences between the choices' worths."""
    ends = np.cumsum([1, LAYERS[0], CHOICE_COUNT, CHOICE_COUNT])
    _, features, legal, worths, rows_won = np.split(examples, ends, axis=1)
    values = network.forward(features)
    outputs = values[-1]
    attention = mix_of(outputs, legal, temperature) + _LEAST_ATTENTION * legal
    misses = outputs[:, :CHOICE_COUNT] - worths
    misses -= (attention * misses).sum(axis=1, keepdims=True) / attention.sum(axis=1, keepdims=True)
    slopes = np.zeros_like(outputs)
    slopes[:, :CHOICE_COUNT] = attention * misses
    rows = slice(CHOICE_COUNT, CHOICE_COUNT + 3)
    slopes[:, rows] = _ROWS_WEIGHT * (0.5 + 0.5 * np.tanh(outputs[:, rows] / 2) - rows_won)
    slopes /= len(examples)
    network.descend(values, slopes, rate)


def train(rounds: int, checkpoint: Path, *, examples_a_round: int = _EXAMPLES_A_ROUND) -> Floats:
    """The weights after `rounds`. It carries on from the checkpoint, if there is one, as if never stopped."""
    state, done, hands = _resumed(checkpoint)
    networks = [Network(*arrays[:_AVERAGE]) for arrays in state]
    for number in range(done, rounds):
        rng, progress = np.random.default_rng(number), number / rounds
        heat = _between(*_HEAT, min(1, progress / _COOLED))
        rate = _between(*_RATE, progress**2) * min(1, (number + 1) / _WARM_UP)
        temperatures = (heat * BET_TEMPERATURE, heat * FLIP_TEMPERATURE)
        examples, played = play(Policy(state[:, _WEIGHTS].tobytes(), *temperatures), rng, examples_a_round)
        for index, network in enumerate(networks):
            own = rng.permutation(np.flatnonzero(examples[:, 0] == index))
            for batch in np.array_split(own, max(1, len(own) // _BATCH)) if len(own) else ():
                learn(network, examples[batch], temperatures[index % 2], rate)
        state[:, _AVERAGE] += max(_AVERAGING, 5 / (number + 5)) * (state[:, _WEIGHTS] - state[:, _AVERAGE])
        hands += played
        if (number + 1) % _CHECKPOINT_EVERY == 0 or number + 1 == rounds:
            _save(checkpoint, state, number + 1, hands)
            print(f"round {number + 1} of {rounds}: {hands:,} hands, {time.process_time():.0f} s", flush=True)
    return state[:, _AVERAGE].ravel()


def _between(first: float, last: float, progress: float) -> float:
    return float(first * (last / first) ** progress)


def _resumed(checkpoint: Path) -> tuple[Floats, int, int]:
    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            return saved["state"], int(saved["rounds"]), int(saved["hands"])
    rng = np.random.default_rng(0)
    fresh = [Network.untrained(rng) for _ in range(NETWORK_COUNT)]
    return np.array([(n.weights, n.mean_gradient, n.mean_square, n.weights) for n in fresh]), 0, 0


def _save(checkpoint: Path, state: Floats, rounds: int, hands: int) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    unfinished = checkpoint.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(file, state=state, rounds=rounds, hands=hands)
    unfinished.replace(checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--checkpoint", type=Path, default=Path("training-run/poker.npz"))
    parser.add_argument("--out", type=Path, default=STORE, help="the default replaces the stored strategy")
    options = parser.parse_args()
    options.out.write_bytes(train(options.rounds, options.checkpoint).astype("<f4").tobytes())


if __name__ == "__main__":
    main()
