"""What the index reader is shown, and how its answers are marked."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.arrays import Floats, Image
from vision.crops import upright_crop
from vision.networks import USUAL_REACH
from vision.plane import right_of
from vision.symbols import GLYPHS
from vision.training.scenes import SIZE, Scene

NO_INDEX = len(GLYPHS)
Example = tuple[Scene, int]  # a scene, and the number of one of its indices


def readable(scene: Scene) -> list[Example]:
    heights = np.hypot(*scene.indices["down"].T)
    fit = (scene.indices["visible"] > 0.55) & (heights > 5.5) & (heights < 30)
    return [(scene, int(number)) for number in np.flatnonzero(fit)]


def is_clear_of_indices(scene: Scene, at: Floats) -> bool:
    distances = np.hypot(*(scene.indices["at"] - at).T)
    return bool((distances > 0.6 * np.hypot(*scene.indices["down"].T)).all())


def _turned(vectors: Floats, angles: Floats) -> Floats:
    return np.asarray(vectors * np.cos(angles)[:, None] + right_of(vectors) * np.sin(angles)[:, None])


def true_crops(examples: Sequence[Example], rng: np.random.Generator) -> tuple[list[Image], Floats]:
    """Crops as the finder might aim them, some well and some badly, and the truth for each."""
    truth, count = np.array([scene.indices[number] for scene, number in examples]), len(examples)
    slack = rng.choice([0.4, 1, 1.8], (count, 1), p=[0.45, 0.4, 0.15])
    noise = rng.standard_normal((count, 4)).clip(-2.2, 2.2) * slack
    down = _turned(truth["down"], 0.16 * noise[:, 0]) * np.exp(0.11 * noise[:, 1:2])
    at = truth["at"] + 0.09 * noise[:, 2:] * np.hypot(*truth["down"].T)[:, None]
    to_crop = np.stack([right_of(down), down], 1) / (down**2).sum(1)[:, None, None]
    pose = np.einsum("nij,nkj->nki", to_crop, np.stack([truth["at"] - at, truth["down"], truth["right"]], 1))
    pose = pose.reshape(count, 6) - (0, 0, 0, 1, 1, 0)
    labels = [
        truth["glyph"],
        truth["suit"],
        pose,
        np.log(truth["reach"] / USUAL_REACH),
        truth["on_right"],
        truth["covered"],
    ]
    crops = [upright_crop(scene.picture, *aim) for (scene, _), *aim in zip(examples, at, down, strict=True)]
    return crops, np.column_stack(labels)


def false_crops(examples: Sequence[Example], rng: np.random.Generator) -> list[Image]:
    """Crops of true indices on their sides or heads (a 6 is not a 9), of their suits, and of anything."""
    crops = []
    for scene, number in examples:
        at, down = scene.indices[number]["at"], scene.indices[number]["down"]
        kind = rng.random()
        if kind < 0.55:
            angle = np.pi + rng.normal(0, 0.25) if kind < 0.3 else rng.uniform(1.2, 2 * np.pi - 1.2)
        else:
            at, angle = (
                at + down * rng.uniform(0.9, 1.3) if kind < 0.7 else rng.uniform(0, SIZE, 2),
                rng.uniform(0, 2 * np.pi),
            )
        aim = _turned(down[None], np.array([angle]))[0] * np.exp(rng.normal(0, 0.15))
        if kind < 0.55 or is_clear_of_indices(scene, at):
            crops.append(upright_crop(scene.picture, at, aim))
    return crops


def reader_losses(outputs: Sequence[Tensor], truth: Tensor) -> dict[str, Tensor]:
    """`truth` describes the first crops of the batch; the rest hold no index."""
    glyphs, count = outputs[0], len(truth)
    suits, pose, flags = (output[:count] for output in outputs[1:])
    wanted = torch.cat([truth[:, 0].long(), torch.full((len(glyphs) - count,), NO_INDEX)])
    return {
        "glyph": functional.cross_entropy(glyphs, wanted, label_smoothing=0.002),
        "suit": 0.8 * functional.cross_entropy(suits, truth[:, 1].long(), label_smoothing=0.002),
        "pose": 4 * functional.smooth_l1_loss(pose, truth[:, 2:10], beta=0.04),
        "flags": 0.4 * functional.binary_cross_entropy_with_logits(flags, truth[:, 10:]),
    }
