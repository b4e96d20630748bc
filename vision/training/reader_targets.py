"""What the index reader and the face reader are shown, and how their answers are marked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.arrays import Floats, Image
from vision.detect.networks import USUAL_REACH, corrected_aims
from vision.detect.plane import right_of
from vision.detect.scales import FACE_CROP, INDEX_CROP, CropShape, face_aims
from vision.detect.symbols import GLYPHS, middle_of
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
    right: Floats | None = None  # square to `down`, unless given

    @property
    def aim(self) -> Floats:
        return np.array([self.at, right_of(self.down) if self.right is None else self.right, self.down])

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
        return np.asarray(self.scene.scales.crops(INDEX_CROP, self.aim[None])[0])

    def varied(self, rng: np.random.Generator, turn: float = 0) -> "Negative":
        right, down = _turned(self.aim[1:], np.full(2, rng.normal(turn, 0.1))) * np.exp(rng.normal(0, 0.08))
        if rng.random() < 0.3:  # or a crop that is not square would pass for proof of an index
            right = right * np.exp(rng.normal(0, 0.15)) + down * rng.normal(0, 0.12)
        return Negative(self.scene, self.at + rng.normal(0, 0.06, 2) * np.hypot(*down), down, right)

    def followed(self, pose: Floats) -> "Negative":
        """Where the reader, having been fooled here, would look next."""
        at, right, down = corrected_aims(self.aim[None], pose[None])[0]
        return Negative(self.scene, at, down, right)


def readable(scene: Scene) -> list[Example]:
    heights = np.hypot(*scene.indices["down"].T)
    fit = (scene.indices["visible"] > 0.55) & (heights > 5.5) & (heights < 30)
    return [Example(scene, int(number)) for number in np.flatnonzero(fit)]


def shows_its_middle(example: Example) -> bool:
    index = example.scene.indices[example.number]
    inward = -index["right"] if index["on_right"] else index["right"]
    middle = index["at"] + index["reach"] @ (inward, index["down"])
    return bool(((middle > 0) & (middle < SIZE)).all())


def belies_its_index(example: Example) -> bool:
    index = example.scene.indices[example.number]
    return bool(index["middle"] != middle_of(GLYPHS[index["glyph"]]))


def _turned(vectors: Floats, angles: Floats) -> Floats:
    return np.asarray(vectors * np.cos(angles)[:, None] + right_of(vectors) * np.sin(angles)[:, None])


def true_crops(examples: Sequence[Example], rng: np.random.Generator) -> tuple[Image, Floats]:
    """Crops aimed well or badly, and the truth for each.

    Some are square, as the finder aims them. The rest undo the perspective, as a second look does.
    """
    truth, count = np.array([scene.indices[number] for scene, number in examples]), len(examples)
    slack = rng.choice([0.4, 1, 1.8], (count, 1), p=[0.52, 0.39, 0.09])
    noise = rng.standard_normal((count, 6)).clip(-2.2, 2.2) * slack
    turn, scale = 0.16 * noise[:, 0], np.exp(0.11 * noise[:, 1:2])
    at = truth["at"] + 0.09 * noise[:, 2:4] * np.hypot(*truth["down"].T)[:, None]
    down = _turned(truth["down"], turn) * scale
    rectified = _turned(truth["right"], turn + 0.06 * noise[:, 4]) * scale * np.exp(0.08 * noise[:, 5:])
    right = np.where(rng.random((count, 1)) < 0.45, rectified, right_of(down))
    true_aims = np.stack([truth["at"] - at, truth["right"], truth["down"]], 1)
    pose = (true_aims @ np.linalg.inv(np.stack([right, down], 1))).reshape(count, 6) - (0, 0, 1, 0, 0, 1)
    reach = np.log(truth["reach"] / USUAL_REACH)
    labels = [truth["glyph"], truth["suit"], pose, reach, truth["on_right"], truth["covered"]]
    return crops_of(examples, INDEX_CROP, np.stack([at, right, down], 1)), np.column_stack(labels)


def face_crops(examples: Sequence[Example], rng: np.random.Generator) -> tuple[Image, Floats]:
    """Whole cards, framed as roughly as one corner frames them, and each one's middle and suit."""
    truth, count = np.array([scene.indices[number] for scene, number in examples]), len(examples)
    noise = rng.standard_normal((count, 5)) * rng.choice([0.5, 1.2], (count, 1))
    sides = np.where(truth["on_right"], -1, 1)[:, None]
    inward = _turned(truth["right"], 0.05 * noise[:, 0] + 0.04 * noise[:, 1]) * sides
    down = _turned(truth["down"], 0.05 * noise[:, 0])
    reach = truth["reach"] * np.exp(0.06 * noise[:, 2:3] + 0.05 * noise[:, 3:])
    aims = face_aims(np.stack([truth["at"], inward, down], 1), reach)
    return crops_of(examples, FACE_CROP, aims), np.column_stack([truth["middle"], truth["suit"]])


def crops_of(examples: Sequence[Example], shape: CropShape, aims: Floats) -> Image:
    pairs = zip(examples, aims, strict=True)
    return np.vstack([scene.scales.crops(shape, aim[None]) for (scene, _), aim in pairs])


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
