"""Turns a trained network's inner convolutions to 8 bits, which about halves its time."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization

from vision.arrays import Image


class _Batches(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: Iterable[Image]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, Image] | None:
        return next(({"pictures": batch} for batch in self._batches), None)


def quantise(source: Path, target: Path, batches: Iterable[Image]) -> None:
    """`batches` are pictures like those that it will meet, which set the range of each layer."""
    with tempfile.TemporaryDirectory() as folder:
        folded = Path(folder, "folded.onnx")
        quantization.quant_pre_process(source, folded, skip_symbolic_shape=True)
        nodes = onnx.load(folded).graph.node
        first = next(node for node in nodes if node.op_type == "Conv")
        is_finder = source.stem == "finder"
        # The heads' answers need their precision, and a reader's first layer would gain nothing.
        body = [
            node.name
            for node in nodes
            if "/body/" in node.name and node.op_type in ("Conv", "Add", "Relu")
            if is_finder or "/body.0/" not in node.name
        ]
        pixels = [{"scale": np.array(1 / 64, np.float32), "zero_point": np.array(128, np.uint8)}]
        quantization.quantize_static(
            folded,
            target,
            _Batches(batches),
            quant_format=quantization.QuantFormat.QOperator,
            nodes_to_quantize=body,
            per_channel=True,
            reduce_range=True,  # or the sums overflow on processors with only AVX2
            activation_type=quantization.QuantType.QUInt8,
            extra_options={
                "CalibMovingAverage": True,  # each layer's usual greatest value, not its rarest
                "TensorQuantOverrides": {first.input[0]: pixels} if is_finder else {},
            },
        )
    if is_finder:
        onnx.save(_on_raw_pixels(onnx.load(target)), target)


def _on_raw_pixels(model: onnx.ModelProto) -> onnx.ModelProto:
    """The first layer takes the picture's own bytes."""
    graph = model.graph
    at, first = next((at, node) for at, node in enumerate(graph.node) if node.op_type == "QLinearConv")
    del graph.node[:at]
    graph.node.insert(0, onnx.helper.make_node("Transpose", ["pictures"], first.input[:1], perm=(0, 3, 1, 2)))
    del graph.value_info[:]
    return model
