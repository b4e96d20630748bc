"""What the index reader is shown, and how its answers are marked."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.arrays import Floats, Image
from vision.detect.crops import upright_crop
from vision.detect.networks import USUAL_REACH, corrected_aim
from vision.detect.plane import right_of
from vision.detect.symbols import GLYPHS
from vision.training.scenes import SIZE, Scene

NO_INDEX = len(GLYPHS)


class Example(NamedTuple):
    scene: Scene
    number: int  # of one of its indices


class Negative(NamedTuple):
    """Somewhere to look that holds no index of about that size and that way up."""

    scene: Scene
    at: Floats
    down: Floats

    @property
    def is_fair(self) -> bool:
        indices, height = self.scene.indices, np.hypot(*self.down)
        heights = np.hypot(*indices["down"].T)
        near = np.hypot(*(indices["at"] - self.at).T) < 0.65 * np.maximum(heights, height)
        alike = (np.abs(np.log(heights / height)) < 0.7) & (
            indices["down"] @ self.down > 0.35 * heights * height
        )
        return bool(4 < height < 64 and not (near & alike).any())

    def crop(self) -> Image:
        if np.hypot(*self.down) < 27:
            return upright_crop(self.scene.picture, self.at, self.down)
        halved = cv2.resize(self.scene.picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return upright_crop(halved, self.at / 2, self.down / 2)

    def varied(self, rng: np.random.Generator, turn: float = 0) -> "Negative":
        down = _turned(self.down[None], rng.normal([turn], 0.1))[0] * np.exp(rng.normal(0, 0.08))
        return Negative(self.scene, self.at + rng.normal(0, 0.06, 2) * np.hypot(*down), down)

    def followed(self, pose: Floats) -> "Negative":
        """Where the reader, having been fooled here, would look next."""
        at, down, _ = corrected_aim(self.at[None], self.down[None], pose[None])
        return Negative(self.scene, at[0], down[0])


def readable(scene: Scene) -> list[Example]:
    heights = np.hypot(*scene.indices["down"].T)
    fit = (scene.indices["visible"] > 0.55) & (heights > 5.5) & (heights < 30)
    return [Example(scene, int(number)) for number in np.flatnonzero(fit)]


def _turned(vectors: Floats, angles: Floats) -> Floats:
    return np.asarray(vectors * np.cos(angles)[:, None] + right_of(vectors) * np.sin(angles)[:, None])


def true_crops(examples: Sequence[Example], rng: np.random.Generator) -> tuple[list[Image], Floats]:
    """Crops as the finder might aim them, some well and some badly, and the truth for each."""
    truth, count = np.array([scene.indices[number] for scene, number in examples]), len(examples)
    slack = rng.choice([0.4, 1, 1.8], (count, 1), p=[0.5, 0.39, 0.11])
    noise = rng.standard_normal((count, 4)).clip(-2.2, 2.2) * slack
    down = _turned(truth["down"], 0.16 * noise[:, 0]) * np.exp(0.11 * noise[:, 1:2])
    at = truth["at"] + 0.09 * noise[:, 2:] * np.hypot(*truth["down"].T)[:, None]
    to_crop = np.stack([right_of(down), down], 1) / (down**2).sum(1)[:, None, None]
    pose = np.einsum("nij,nkj->nki", to_crop, np.stack([truth["at"] - at, truth["down"], truth["right"]], 1))
    pose = pose.reshape(count, 6) - (0, 0, 0, 1, 1, 0)
    reach = np.log(truth["reach"] / USUAL_REACH)
    labels = [truth["glyph"], truth["suit"], pose, reach, truth["on_right"], truth["covered"]]
    crops = [upright_crop(scene.picture, *aim) for (scene, _), *aim in zip(examples, at, down, strict=True)]
    return crops, np.column_stack(labels)


def near_miss(example: Example, rng: np.random.Generator) -> Negative:
    """An index on its head (a 6 is not a 9) or its side, its suit, or anything at any size in its scene."""
    scene, number = example
    at, down = scene.indices[number]["at"], scene.indices[number]["down"]
    kind, any_way = rng.random(), rng.uniform(0, 2 * np.pi)
    if kind < 0.4:
        return Negative(scene, at, down).varied(rng, np.pi if kind < 0.22 else any_way)
    if kind < 0.6:
        return Negative(scene, at + down * rng.uniform(0.7, 1.3), down).varied(rng, any_way)
    return Negative(scene, rng.uniform(0, SIZE, 2), down * np.exp(rng.uniform(-0.9, 1.4))).varied(
        rng, any_way
    )


def reader_losses(outputs: Sequence[Tensor], truth: Tensor) -> dict[str, Tensor]:
    """Each crop's losses. `truth` describes the first crops of the batch; the rest hold no index."""
    count = len(truth)
    glyphs, suits, pose, flags = (output[:count] for output in outputs)
    negatives = outputs[0][count:]

    def missed(scores: Tensor, wanted: Tensor) -> Tensor:
        return functional.cross_entropy(scores, wanted.long(), label_smoothing=0.001, reduction="none")

    return {
        "glyph": missed(glyphs, truth[:, 0]),
        "negative": missed(negatives, torch.full((len(negatives),), NO_INDEX)),
        "suit": 0.8 * missed(suits, truth[:, 1]),
        "pose": 4 * functional.smooth_l1_loss(pose, truth[:, 2:10], beta=0.04, reduction="none").mean(1),
        "flags": 0.4
        * functional.binary_cross_entropy_with_logits(flags, truth[:, 10:], reduction="none").mean(1),
    }
