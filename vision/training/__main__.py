"""`python -m vision.training`"""

from pathlib import Path

import click
import cv2
import torch

from vision.training.training_loop import TrainingLoop


@click.command()
@click.option("--folder", type=Path, default="training-run", show_default=True, help="Where to keep the run.")
@click.option("--rounds", type=click.IntRange(1), default=8000, show_default=True)
@click.option("--threads", type=click.IntRange(1), default=1, show_default=True)
@click.option("--refine", type=Path, help="A folder of 32-bit .onnx files to start from.")
def train(folder: Path, rounds: int, threads: int, refine: Path | None) -> None:
    """Fetches the art, renders scenes and trains the reader. Run it again to resume.

    Leaves three .onnx files in the folder, and 8-bit copies in its `weights`. Copy those to vision/weights
    if they measure better.
    """
    torch.set_num_threads(threads)
    cv2.setNumThreads(threads)
    TrainingLoop(folder, refine).run(rounds, click.echo)


train()
