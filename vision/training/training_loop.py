"""Trains the three networks from one endless stream of freshly rendered scenes."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch.nn import functional

from vision.arrays import Floats
from vision.detect.networks import CELL, glyph_peaks, in_blocks
from vision.detect.scales import FACE_CROP, INDEX_CROP
from vision.training.artwork import load_artwork
from vision.training.finder_targets import WINDOW, finder_loss, finder_targets, window_origin
from vision.training.learner import Learner, quick_arithmetic
from vision.training.nets import FaceReader, Finder, Reader
from vision.training.quantising import quantise
from vision.training.reader_targets import (
    Example,
    Negative,
    belies_its_index,
    face_crops,
    near_miss,
    readable,
    reader_losses,
    shows_its_middle,
    true_crops,
)
from vision.training.scenes import Scene, render_scene

T = TypeVar("T")
_WARM_UP, _SAVE_EVERY = 60, 100  # rounds
_REFINING = 0.15  # of the full learning rate
_COOLING = 0.4  # the share of the run over which the learning rate falls to nothing
_SHARP = 11  # pixels of a glyph's height, above which the cut of its lettering shows
_FINDER_WINDOWS, _FACES = 20, 64  # in a batch
_SAMPLE_SCENES, _SAMPLE_CROPS = 48, 512  # that set the ranges of the 8-bit nets
_BELIED = 3  # further copies of each card whose middle is not that of its index
_FRESH, _HARD, _NEGATIVES = 66, 26, 36  # crops in a batch of the reader's
_HARD_LOSS, _HARD_NEGATIVE_LOSS = 0.1, 0.06  # a crop that cost more than this is shown again
# Once the reader is competent, a crop that costs it this much is most often illegible, so is not repeated.
# Nor is there much more to learn from the 31st index of one pack under one light.
_COMPETENT_FROM, _HOPELESS_LOSS, _MOST_FROM_A_SCENE = 2750, 2.5, 30


class TrainingLoop:
    """A round renders a scene or two, and gives the finder one batch and each reader two.

    With `weights`, a folder of .onnx files, the run refines those gently instead of starting afresh.
    """

    def __init__(self, folder: Path, weights: Path | None = None) -> None:
        self.folder, self.art = folder, load_artwork(folder / "art")
        torch.manual_seed(0)
        self.finder, self.reader, self.faces = Learner(Finder()), Learner(Reader()), Learner(FaceReader())
        self.learners = {"finder": self.finder, "reader": self.reader, "faces": self.faces}
        self.round, self.is_refining = 0, weights is not None
        if weights:
            for name, learner in self.learners.items():
                learner.load(weights / f"{name}.onnx")
        if (folder / "checkpoint.pt").exists():
            saved = torch.load(folder / "checkpoint.pt")
            for name, learner in self.learners.items():
                learner.restore(saved[name])
            self.round = saved["round"]
        self.rng = np.random.default_rng(self.round)
        self.scenes: deque[tuple[Scene, Floats]] = deque(maxlen=2000)
        self.examples: deque[Example] = deque(maxlen=50_000)
        self.whole_cards: deque[Example] = deque(maxlen=25_000)
        self.negatives: deque[Negative] = deque(maxlen=20_000)  # what the finder took for an index, wrongly
        # What the reader has lately got wrong. Most crops are soon easy, and teach it nothing.
        self.hard_examples: deque[Example] = deque(maxlen=6000)
        self.hard_negatives: deque[Negative] = deque(maxlen=1500)
        self.losses: dict[str, list[float]] = defaultdict(list)

    def run(self, rounds: int, report: Callable[[str], None]) -> None:
        began = time.monotonic()
        self._render(min(300, 8 * rounds))
        while self.round < rounds:
            self.round += 1
            pace = min(self.round / _WARM_UP, 1, 0.01 + (1 - self.round / rounds) / _COOLING)
            self._render(1 + self.round % 2)
            gentle = pace * _REFINING if self.is_refining else pace
            self._train_finder(gentle)
            for _ in range(2):
                self._train_reader(gentle)
                self._train_faces(gentle)
            if self.round % _SAVE_EVERY == 0 or self.round == rounds:
                self._save()
                figures = "  ".join(f"{name} {np.mean(losses):.4f}" for name, losses in self.losses.items())
                report(f"round {self.round}/{rounds}  {(time.monotonic() - began) / 60:.1f} min  {figures}")
                self.losses.clear()
        self._quantise()

    @property
    def _is_competent(self) -> bool:
        return self.is_refining or self.round >= _COMPETENT_FROM

    def _render(self, count: int) -> None:
        for _ in range(count):
            scene = render_scene(self.art, self.rng)
            self.scenes.append((scene, finder_targets(scene)))
            examples = readable(scene)
            if self._is_competent:
                examples = [examples[i] for i in self.rng.permutation(len(examples))[:_MOST_FROM_A_SCENE]]
            # A scene of small cards holds many more, which would crowd out the sharp lettering of large ones.
            self.examples.extend(examples * (2 if scene.glyph_height > _SHARP else 1))
            # Or the face reader would learn to copy the index, and be no second witness.
            whole = list(filter(shows_its_middle, examples))
            self.whole_cards.extend(whole + list(filter(belies_its_index, whole)) * _BELIED)

    def _pick(self, pool: deque[T], count: int) -> list[T]:
        return [pool[i] for i in self.rng.integers(len(pool), size=count)] if pool else []

    def _train_finder(self, pace: float) -> None:
        scenes, maps = zip(*self._pick(self.scenes, _FINDER_WINDOWS), strict=True)
        origins = np.array([window_origin(scene, self.rng) for scene in scenes])

        def windows(wholes: list[Floats], step: int) -> Floats:
            side, starts = WINDOW // step, origins // step
            return np.stack([m[y : y + side, x : x + side] for m, (x, y) in zip(wholes, starts, strict=True)])

        pictures = np.stack(list(map(in_blocks, windows([scene.picture for scene in scenes], 1))))
        with quick_arithmetic():
            glyphs, surfaces = self.finder.net(torch.from_numpy(pictures))
        loss = finder_loss(
            glyphs,
            surfaces,
            torch.from_numpy(windows(list(maps), CELL)).float(),
            torch.from_numpy(windows([scene.surfaces for scene in scenes], 8)).long(),
            torch.tensor([scene.glyph_height for scene in scenes]),
        )
        self.finder.learn(loss, pace)
        self.losses["finder"].append(loss.item())
        for scene, origin, answer in zip(scenes, origins, glyphs.detach().float().numpy(), strict=True):
            places, downs, _ = glyph_peaks(answer, least=0.06, most=8)
            found = (Negative(scene, at, down) for at, down in zip(places + origin, downs, strict=True))
            self.negatives.extend(negative for negative in found if negative.is_fair)

    def _train_reader(self, pace: float) -> None:
        fresh, negatives = self._pick(self.examples, _FRESH), self._pick_negatives()
        crops, truth = true_crops(fresh + self._pick(self.hard_examples, _HARD), self.rng)
        batch = np.stack([*crops, *(negative.crop() for negative in negatives)])
        with quick_arithmetic():
            outputs = self.reader.net(torch.from_numpy(batch))
        losses = reader_losses(outputs, torch.from_numpy(truth).float())
        self.reader.learn(torch.cat(list(losses.values())).sum() / len(crops), pace)
        for name, loss in losses.items():
            self.losses[name].append(loss[:_FRESH].mean().item())

        for example, glyph, suit in zip(
            fresh, losses["glyph"].tolist(), losses["suit"].tolist(), strict=False
        ):
            if glyph > _HOPELESS_LOSS and self._is_competent:
                continue
            # No practice will tell a suit that does not show.
            if glyph + 0.5 * suit * example.scene.indices[example.number]["suit_shows"] > _HARD_LOSS:
                self.hard_examples.append(example)
        poses = outputs[2][len(crops) :].detach().numpy()
        for negative, loss, pose in zip(negatives, losses["negative"].tolist(), poses, strict=True):
            if loss > _HARD_NEGATIVE_LOSS:
                self.hard_negatives.append(negative.followed(pose) if self.rng.random() < 0.7 else negative)

    def _train_faces(self, pace: float) -> None:
        crops, truth = face_crops(self._pick(self.whole_cards, _FACES), self.rng)
        with quick_arithmetic():
            outputs = self.faces.net(torch.from_numpy(crops))
        middle, suit = map(functional.cross_entropy, outputs, torch.from_numpy(truth).T)
        self.faces.learn(middle + 0.7 * suit, pace)
        self.losses["face's middle"].append(middle.item())
        self.losses["face's suit"].append(suit.item())

    def _pick_negatives(self) -> list[Negative]:
        """Always as many, since a batch of a new size makes PyTorch plan its convolutions again."""
        rng = self.rng
        negatives = [negative.varied(rng) for negative in self._pick(self.hard_negatives, _NEGATIVES // 3)]
        for negative in self._pick(self.negatives, _NEGATIVES // 2):
            negatives.append(negative.varied(rng, np.pi / 2 * rng.choice(4, p=[0.64, 0.12, 0.12, 0.12])))
        negatives = [negative for negative in negatives if negative.is_fair]
        while len(negatives) < _NEGATIVES:
            if (negative := near_miss(self._pick(self.examples, 1)[0], rng)).is_fair:
                negatives.append(negative)
        return negatives

    def _quantise(self) -> None:
        examples = self._pick(self.examples, _SAMPLE_CROPS)
        samples = {
            "finder": np.stack(
                [in_blocks(scene.picture) for scene, _ in self._pick(self.scenes, _SAMPLE_SCENES)]
            ),
            "reader": true_crops(examples, self.rng)[0],
            "faces": face_crops(examples, self.rng)[0],
        }
        (self.folder / "weights").mkdir(exist_ok=True)
        for name, pictures in samples.items():
            file = f"{name}.onnx"
            quantise(self.folder / file, self.folder / "weights" / file, np.array_split(pictures, 8))

    def _save(self) -> None:
        draft = self.folder / "checkpoint.draft"
        states = {name: learner.state() for name, learner in self.learners.items()}
        torch.save({"round": self.round, **states}, draft)
        draft.replace(self.folder / "checkpoint.pt")
        blocks = in_blocks(np.zeros((WINDOW, WINDOW, 3), np.uint8)).shape
        self.finder.export(self.folder / "finder.onnx", blocks, {0: "batch", 1: "height", 2: "width"})
        self.reader.export(
            self.folder / "reader.onnx", (INDEX_CROP.height, INDEX_CROP.width, 3), {0: "batch"}
        )
        self.faces.export(self.folder / "faces.onnx", (FACE_CROP.height, FACE_CROP.width, 3), {0: "batch"})
