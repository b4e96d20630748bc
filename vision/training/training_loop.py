"""Trains both networks from one endless stream of freshly rendered scenes."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from vision.arrays import Floats
from vision.detect import crops
from vision.detect.networks import CELL, glyph_peaks
from vision.training.artwork import load_artwork
from vision.training.finder_targets import WINDOW, finder_loss, finder_targets
from vision.training.learner import Learner, quick_arithmetic
from vision.training.nets import Finder, Reader
from vision.training.reader_targets import Example, Negative, near_miss, readable, reader_losses, true_crops
from vision.training.scenes import SIZE, Scene, render_scene

T = TypeVar("T")
_WARM_UP, _SAVE_EVERY = 60, 250  # rounds
_COOLING = 0.35  # the share of the run over which the learning rate falls to nothing


class TrainingLoop:
    """A round renders a scene or two, gives the finder one batch, and gives the reader two."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.art = folder, load_artwork(folder / "art")
        torch.manual_seed(0)
        self.finder, self.reader, self.round = Learner(Finder()), Learner(Reader()), 0
        if (folder / "checkpoint.pt").exists():
            saved = torch.load(folder / "checkpoint.pt")
            self.finder.restore(saved["finder"])
            self.reader.restore(saved["reader"])
            self.round = saved["round"]
        self.rng = np.random.default_rng(self.round)
        self.scenes: deque[tuple[Scene, Floats]] = deque(maxlen=2500)
        self.examples: deque[Example] = deque(maxlen=60_000)
        self.negatives: deque[Negative] = deque(maxlen=20_000)  # what the finder took for an index, wrongly
        # What the reader has lately got wrong. Most crops are soon easy, and teach it nothing.
        self.hard_examples: deque[Example] = deque(maxlen=5000)
        self.hard_negatives: deque[Negative] = deque(maxlen=1500)
        self.losses: dict[str, list[float]] = defaultdict(list)

    def run(self, rounds: int, report: Callable[[str], None]) -> None:
        began = time.monotonic()
        self._render(min(300, 8 * rounds))
        while self.round < rounds:
            self.round += 1
            pace = min(self.round / _WARM_UP, 1, 0.01 + (1 - self.round / rounds) / _COOLING)
            self._render(1 + self.round % 2)
            self._train_finder(pace)
            self._train_reader(pace)
            self._train_reader(pace)
            if self.round % _SAVE_EVERY == 0 or self.round == rounds:
                self._save()
                figures = "  ".join(f"{name} {np.mean(losses):.4f}" for name, losses in self.losses.items())
                report(f"round {self.round}/{rounds}  {(time.monotonic() - began) / 60:.1f} min  {figures}")
                self.losses.clear()

    def _render(self, count: int) -> None:
        for _ in range(count):
            scene = render_scene(self.art, self.rng)
            self.scenes.append((scene, finder_targets(scene)))
            self.examples.extend(readable(scene))

    def _pick(self, pool: deque[T], count: int) -> list[T]:
        return [pool[i] for i in self.rng.integers(len(pool), size=count)] if pool else []

    def _train_finder(self, pace: float) -> None:
        chosen = self._pick(self.scenes, 14)
        origins = self.rng.integers((SIZE - WINDOW) // 8 + 1, size=(len(chosen), 2)) * 8

        def windows(maps: list[Floats], step: int) -> torch.Tensor:
            side, starts = WINDOW // step, origins // step
            return torch.from_numpy(
                np.stack([m[y : y + side, x : x + side] for m, (x, y) in zip(maps, starts, strict=True)])
            )

        with quick_arithmetic():
            glyphs, surfaces = self.finder.net(windows([scene.picture for scene, _ in chosen], 1))
        targets = windows([targets for _, targets in chosen], CELL).float()
        loss = finder_loss(
            glyphs, surfaces, targets, windows([scene.surfaces for scene, _ in chosen], 8).long()
        )
        self.finder.learn(loss, pace)
        self.losses["finder"].append(loss.item())
        for (scene, _), origin, maps in zip(chosen, origins, glyphs.detach().float().numpy(), strict=True):
            places, downs, _ = glyph_peaks(maps, least=0.06, most=12)
            found = (Negative(scene, at, down) for at, down in zip(places + origin, downs, strict=True))
            self.negatives.extend(negative for negative in found if negative.is_fair)

    def _train_reader(self, pace: float) -> None:
        fresh = self._pick(self.examples, 70)
        batch, truth = true_crops(fresh + self._pick(self.hard_examples, 16), self.rng)
        negatives = self._pick_negatives()
        with quick_arithmetic():
            outputs = self.reader.net(
                torch.from_numpy(np.stack(batch + [negative.crop() for negative in negatives]))
            )
        losses = reader_losses(outputs, torch.from_numpy(truth).float())
        self.reader.learn(torch.cat(list(losses.values())).sum() / len(batch), pace)
        for name, loss in losses.items():
            self.losses[name].append(loss.mean().item())

        doubts = (losses["glyph"] + 0.5 * losses["suit"]).tolist()
        self.hard_examples.extend(
            example for example, doubt in zip(fresh, doubts, strict=False) if doubt > 0.08
        )
        poses = outputs[2][len(batch) :].detach().numpy()
        for negative, loss, pose in zip(negatives, losses["negative"].tolist(), poses, strict=True):
            if loss > 0.06:
                self.hard_negatives.append(negative.followed(pose) if self.rng.random() < 0.7 else negative)

    def _pick_negatives(self) -> list[Negative]:
        """Always as many, since a batch of a new size makes PyTorch plan its convolutions again."""
        rng = self.rng
        negatives = [negative.varied(rng) for negative in self._pick(self.hard_negatives, 12)]
        for negative in self._pick(self.negatives, 21):
            negatives.append(negative.varied(rng, np.pi / 2 * rng.choice(4, p=[0.64, 0.12, 0.12, 0.12])))
        negatives = [negative for negative in negatives if negative.is_fair]
        while len(negatives) < 42:
            if (negative := near_miss(self._pick(self.examples, 1)[0], rng)).is_fair:
                negatives.append(negative)
        return negatives

    def _save(self) -> None:
        draft = self.folder / "checkpoint.draft"
        torch.save({"round": self.round, "finder": self.finder.state(), "reader": self.reader.state()}, draft)
        draft.replace(self.folder / "checkpoint.pt")
        self.finder.export(self.folder / "finder.onnx", WINDOW, WINDOW, {0: "batch", 1: "height", 2: "width"})
        self.reader.export(self.folder / "reader.onnx", crops.HEIGHT, crops.WIDTH, {0: "batch"})
