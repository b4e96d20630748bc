"""The Muon optimiser: momentum, with each matrix's step made nearly orthogonal.

PyTorch's own always works in half precision, which doubles the training time on a processor that lacks it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_QUINTIC = (3.4445, -4.7750, 2.0315)  # drives every singular value towards 1
_ITERATIONS = 4
_ADAM_SIZE = 0.2  # the typical size of a step of Adam's, so that both can share one learning rate


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float, momentum: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay, "momentum": momentum})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            velocity = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
            velocity.lerp_(matrix.grad, 1 - group["momentum"])
            direction = _orthogonal(matrix.grad.lerp(velocity, group["momentum"]))
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(direction, alpha=group["lr"] * _ADAM_SIZE * max(matrix.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, on the small Gram matrix, so that the wide one is multiplied only twice."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    a, b, c = _QUINTIC
    matrix = matrix / (matrix.norm() + 1e-7)
    gram = matrix @ matrix.T
    product = identity = torch.eye(len(gram))
    for _ in range(_ITERATIONS):
        factor = a * identity + b * gram + c * gram @ gram
        product, gram = factor @ product, factor @ gram @ factor
    return product @ matrix
