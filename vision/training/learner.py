"""One network under training: its optimisers, a running average of its weights, and its export."""

import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from vision.training.muon import Muon

_RATE = 3e-3


def quick_arithmetic() -> torch.autocast:
    """Half precision, on the processors where it is faster."""
    return torch.autocast(
        "cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    )


class Learner:
    def __init__(self, net: nn.Module) -> None:
        self.net = net
        averaging = get_ema_multi_avg_fn(0.995)  # type: ignore[no-untyped-call]
        self.average = AveragedModel(net, multi_avg_fn=averaging, use_buffers=True)
        matrices = {name: p for name, p in net.body.named_parameters() if p.ndim == 2}  # type: ignore[union-attr]
        others = [p for name, p in net.named_parameters() if name.removeprefix("body.") not in matrices]
        self.optimisers = [
            Muon(matrices.values(), _RATE, weight_decay=0.05, momentum=0.9),
            torch.optim.AdamW(others, _RATE, weight_decay=0.01, fused=True),
        ]

    def learn(self, loss: Tensor, pace: float) -> None:
        """One step down the gradient, at `pace` times the full learning rate."""
        loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * pace
            optimiser.step()
            optimiser.zero_grad()
        self.average.update_parameters(self.net)

    def state(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts()]

    def restore(self, state: list[dict[str, Any]]) -> None:
        for part, saved in zip(self._parts(), state, strict=True):
            part.load_state_dict(saved)

    def load(self, path: Path) -> None:
        """Takes the weights from an export, which keeps every name but those of the body's matrices."""
        saved = {
            each.name: torch.tensor(onnx.numpy_helper.to_array(each))
            for each in onnx.load(path).graph.initializer
        }
        unnamed = (saved[name] for name in saved if name.startswith("onnx::"))
        for name, tensor in self.net.state_dict().items():
            if name in saved:
                tensor.copy_(saved[name])
            elif tensor.ndim == 2:
                matrix = next(unnamed)
                tensor.copy_(matrix.permute(0, 2, 3, 1).flatten(1) if matrix.ndim == 4 else matrix.T)

    def export(self, path: Path, shape: tuple[int, ...], free_axes: dict[int, str]) -> None:
        example = torch.zeros(2, *shape, dtype=torch.uint8)
        with warnings.catch_warnings(action="ignore"):
            # The tracing exporter needs no further package, and writes no source paths into the file.
            torch.onnx.export(
                self.average.module.eval(),
                (example,),
                path,
                input_names=["pictures"],
                dynamic_axes={"pictures": free_axes},
                dynamo=False,
            )

    def _parts(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.net, self.average, *self.optimisers]
