"""What the finder is asked for, and how its answers are marked."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.arrays import Floats
from vision.detect.networks import CELL, USUAL_HEIGHT
from vision.training.scenes import SIZE, SURFACES, Scene

WINDOW = 144
_SURFACE_WEIGHTS = torch.tensor([1, 1, 2.5])  # backs are rare
_CELLS = SIZE // CELL
_CENTRES = (np.dstack(np.meshgrid(np.arange(_CELLS), np.arange(_CELLS))) + 0.5) * CELL - 0.5


def finder_targets(scene: Scene) -> Floats:
    """For each cell: closeness to a glyph, whether it is marked at all, then the finder's five figures."""
    targets = np.zeros((_CELLS, _CELLS, 7), np.float16)
    targets[..., 1] = 1
    for index in scene.indices:
        height = np.hypot(*index["down"])
        if height > 38 or height < 4:
            continue
        column, row = ((index["at"] + 0.5) // CELL).astype(int)
        near = np.s_[max(row - 4, 0) : max(row + 5, 0), max(column - 4, 0) : max(column + 5, 0)]
        offsets = index["at"] - _CENTRES[near]
        closeness = np.exp(-(offsets**2).sum(-1) / (2 * (1.6 + 0.13 * height) ** 2))
        cells = targets[near]
        if (
            index["visible"] < 0.65
            or not 5.5 < height < 30
            or not (0 <= row < _CELLS and 0 <= column < _CELLS)
        ):
            cells[closeness > 0.05, 1] = 0  # neither finding nor missing it is a fault
            continue
        mine = closeness > cells[..., 0]
        cells[mine, 0] = np.minimum(closeness[mine], 0.95)
        cells[mine, 2:4] = offsets[mine] / CELL
        cells[mine, 4:] = *index["down"] / height, np.log(height / USUAL_HEIGHT)
        targets[row, column, 0] = 1
    return targets


def finder_loss(
    glyphs: Tensor, surfaces: Tensor, targets: Tensor, true_surfaces: Tensor, heights: Tensor
) -> Tensor:
    """A focal loss on the scores, which forgives near misses, and the pose's error near each glyph.

    `heights` are the glyphs' in each window, in pixels.
    """
    glyphs = torch.unflatten(glyphs.float(), 3, (2, 2, -1)).transpose(2, 3).flatten(3, 4).flatten(1, 2)
    score, closeness, marked = glyphs[..., 0], targets[..., 0], targets[..., 1]
    centre, chance = closeness == 1, score.detach().sigmoid()
    missed = -(functional.logsigmoid(score[centre]) * (1 - chance[centre])).sum()
    invented = (functional.softplus(score) * chance**2 * (1 - closeness) ** 4 * marked).sum()
    near = closeness > 0.35
    errors = functional.smooth_l1_loss(glyphs[near][:, 1:], targets[near][:, 2:], reduction="none", beta=0.1)
    pose = (errors * torch.tensor([0.5, 0.5, 1.5, 1.5, 2])).sum() / near.sum().clamp(min=1)
    surfaces = surfaces.float().permute(0, 3, 1, 2)
    surface = functional.cross_entropy(surfaces[:, :3], true_surfaces, _SURFACE_WEIGHTS)
    on_face = true_surfaces == SURFACES.index("face")
    size_errors = (surfaces[:, 3] - (heights / USUAL_HEIGHT).log()[:, None, None]).abs()
    size = 0.5 * size_errors[on_face].sum() / on_face.sum().clamp(min=1)
    return (missed + invented) / centre.sum().clamp(min=20) + pose + surface + size


def window_origin(scene: Scene, rng: np.random.Generator) -> Floats:
    """The top left of a window to train on. Half are made to hold a glyph, since most of a scene has none."""
    origin = rng.uniform(0, SIZE - WINDOW + 8, 2)
    if len(scene.indices) and rng.random() < 0.5:
        origin = rng.choice(scene.indices["at"]) - rng.uniform(0.15, 0.85, 2) * WINDOW
    return np.asarray(origin.clip(0, SIZE - WINDOW) // 8 * 8, int)
