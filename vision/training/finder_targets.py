"""What the finder is asked for, and how its answers are marked."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.arrays import Floats
from vision.detect.networks import CELL, USUAL_HEIGHT
from vision.training.scenes import SIZE, Scene

WINDOW = 192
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


def finder_loss(glyphs: Tensor, surfaces: Tensor, targets: Tensor, true_surfaces: Tensor) -> Tensor:
    """A focal loss on the scores, which forgives near misses, and the pose's error near each glyph."""
    glyphs = glyphs.float().permute(0, 2, 3, 1)
    score, closeness, marked = glyphs[..., 0], targets[..., 0], targets[..., 1]
    centre, chance = closeness == 1, score.detach().sigmoid()
    missed = -(functional.logsigmoid(score[centre]) * (1 - chance[centre])).sum()
    invented = (functional.softplus(score) * chance**2 * (1 - closeness) ** 4 * marked).sum()
    near = closeness > 0.35
    errors = functional.smooth_l1_loss(glyphs[near][:, 1:], targets[near][:, 2:], reduction="none", beta=0.1)
    pose = (errors * torch.tensor([0.5, 0.5, 1.5, 1.5, 2])).sum() / near.sum().clamp(min=1)
    surface = functional.cross_entropy(
        surfaces.float(), true_surfaces, torch.tensor([1, 1, 2.5])
    )  # backs are rare
    return (missed + invented) / centre.sum().clamp(min=20) + pose + surface
