"""The strategy's networks in NumPy, for training. `_engine` runs the same ones in play."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pyramid_core.poker.strategy._engine import CHOICE_COUNT, LAYERS

Floats = NDArray[np.float32]

SIZE = sum((inputs + 1) * outputs for inputs, outputs in pairwise(LAYERS))
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.99  # Adam's


@dataclass
class Network:
    """A perceptron with two hidden layers, and its optimiser. Each array is flat, and is changed in place."""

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
