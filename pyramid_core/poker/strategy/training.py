"""Finds the strategy by self-play: `python -m pyramid_core.poker.strategy.training`.

Each round plays hands as the engine seats them, and plays out every choice at a sample of their turns. The
networks learn what each choice is worth, and the strategy is a softmax of those worths. That is smooth
fictitious play: the softmax stops it from going round in circles, and is sharpened as training goes on.
"""

import argparse
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pyramid_core.poker.strategy._engine import (
    CHOICE_COUNT,
    EXAMPLE_SIZE,
    LAYERS,
    NETWORK_COUNT,
    ExampleMaker,
    Policy,
)
from pyramid_core.poker.strategy.stored import BET_TEMPERATURE, FLIP_TEMPERATURE, STORE, TABLES, row_odds

Floats = NDArray[np.float32]

SIZE = sum((inputs + 1) * outputs for inputs, outputs in pairwise(LAYERS))
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.99  # Adam's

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


@dataclass
class Network:
    """A perceptron with two hidden layers, as the engine runs it, and its optimiser.

    Each array is flat, and is changed in place.
    """

    weights: Floats
    mean_gradient: Floats
    mean_square: Floats

    @classmethod
    def untrained(cls, rng: np.random.Generator) -> "Network":
        """Its outputs are all zero, so it makes every choice equally often."""
        network = cls(np.zeros(SIZE, np.float32), np.zeros(SIZE, np.float32), np.zeros(SIZE, np.float32))
        for layer in _layers(network.weights)[:-1]:
            layer[:-1] = rng.normal(0, (2 / len(layer)) ** 0.5, layer[:-1].shape)
        return network

    def forward(self, features: Floats) -> list[Floats]:
        """The inputs of each layer, and then the outputs."""
        values = [features]
        for depth, layer in enumerate(_layers(self.weights), start=1):
            summed = values[-1] @ layer[:-1]
            summed += layer[-1]
            values.append(np.maximum(summed, 0, out=summed) if depth < len(LAYERS) - 1 else summed)
        return values

    def descend(self, values: list[Floats], slopes: Floats, rate: float) -> None:
        """One step of Adam, given what `forward` returned and the loss's slope at each output."""
        gradient = np.empty(SIZE, np.float32)
        steps = zip(_layers(self.weights), _layers(gradient), values, strict=False)
        for layer, layer_gradient, inputs in reversed(list(steps)):
            layer_gradient[:-1], layer_gradient[-1] = inputs.T @ slopes, slopes.sum(axis=0)
            if inputs is not values[0]:
                slopes = slopes @ layer[:-1].T
                slopes *= inputs > 0
        # The floor keeps the moments of a silent weight from decaying into subnormal numbers, which are slow.
        gradient += 1e-12
        self.mean_gradient += (1 - _MOMENTUM) * (gradient - self.mean_gradient)
        self.mean_square += (1 - _SQUARES_MOMENTUM) * (gradient**2 - self.mean_square)
        self.weights -= rate * self.mean_gradient / (np.sqrt(self.mean_square) + 1e-6)


def mix_of(outputs: Floats, legal: Floats, temperature: float) -> Floats:
    """How often each choice is made."""
    logits = outputs[:, :CHOICE_COUNT] / temperature + (legal - 1) * 1e5
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30)) * legal
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _layers(flat: Floats) -> list[Floats]:
    layers, start = [], 0
    for inputs, outputs in pairwise(LAYERS):
        end = start + (inputs + 1) * outputs
        layers.append(flat[start:end].reshape(inputs + 1, outputs))
        start = end
    return layers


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
