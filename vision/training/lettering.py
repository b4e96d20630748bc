"""One pack's index lettering: a font, a published deck's glyphs or pen strokes, reshaped at random."""

import cv2
import numpy as np

from vision.arrays import Image
from vision.training.artwork import Artwork, trimmed
from vision.training.faces import resized
from vision.training.strokes import stroke_glyph


class Lettering:
    def __init__(self, art: Artwork, height: float, rng: np.random.Generator, typeset: bool = False) -> None:
        """`typeset` lettering is a font in its own proportions, as most apps use."""
        self.rng, self.height, self.typeset = rng, height, typeset
        family = art.fonts[rng.integers(len(art.fonts))]
        self.font = family[rng.integers(len(family))]
        self.source = rng.choice(["font", "deck", "strokes"], p=[0.5, 0.2, 0.3])
        self.deck = art.deck_glyphs[rng.integers(len(art.deck_glyphs))]
        self.pen = rng.uniform(0.075, 0.18), rng.uniform(0.14, 0.4), rng.random() < 0.75
        self.width = height * rng.triangular(0.42, 0.62, 0.92)
        if typeset:
            self.width = height * self.font["8"].shape[1] / len(self.font["8"])
        self._printed: dict[str, Image] = {}

    def glyph(self, glyph: str) -> Image:
        if glyph not in self._printed and self.typeset and glyph in self.font:
            mask = self.font[glyph]
            scale = self.height / len(self.font["O" if glyph == "Q" else glyph])
            width = min(mask.shape[1] * scale, self.height * self.rng.uniform(1.1, 1.6))
            self._printed[glyph] = resized(mask, width, min(len(mask) * scale, 1.25 * self.height))
        if glyph not in self._printed:
            mask = trimmed(distorted(self._master(glyph), self.rng))
            stretch = {"10": (1.05, 1.55), "1": (0.5, 0.85), "J": (0.75, 1.1)}.get(
                glyph, (0.92, 1.1) if glyph.isdigit() else (1, 1.3)
            )
            tail = self.rng.uniform(1, 1.18) if glyph == "Q" else 1
            width = min(self.width * self.rng.uniform(*stretch), 1.12 * self.height)
            self._printed[glyph] = resized(mask, width, self.height * tail)
        return self._printed[glyph]

    def _master(self, glyph: str) -> Image:
        if self.source == "strokes" or glyph not in self.font:
            return stroke_glyph(glyph, *self.pen, self.rng)
        if self.source == "deck" and glyph in self.deck:
            return self.deck[glyph]
        if glyph == "10" and self.rng.random() < 0.55:  # a bare bar for the 1, to save room
            zero = self.font["0"]
            bar, gap = (max(2, round(zero.shape[0] * self.rng.uniform(0.09, 0.22))) for _ in range(2))
            return np.hstack(
                [np.full((len(zero), bar), 255, np.uint8), np.zeros((len(zero), gap), np.uint8), zero]
            )
        if glyph == "Q" and self.rng.random() < 0.25:
            return _with_level_bar(self.font["O"], self.rng)
        return self.font[glyph]


def _with_level_bar(bowl: Image, rng: np.random.Generator) -> Image:
    """A Q made of an O and a level bar."""
    height, width = bowl.shape
    mask = np.pad(bowl, ((0, height // 4), (width // 4, width // 4)))
    top, left = round(height * rng.uniform(0.6, 0.92)), round(width * rng.uniform(0.1, 0.8))
    mask[top : top + round(height * rng.uniform(0.08, 0.17)), left : round(width * rng.uniform(1.3, 1.5))] = (
        255
    )
    return mask


def distorted(mask: Image, rng: np.random.Generator) -> Image:
    """The same shape as another printer might have cut it: bent a little, and heavier or lighter."""
    size = 64
    mask = cv2.resize(trimmed(mask), (size - 16, size - 16), interpolation=cv2.INTER_AREA)
    mask = cv2.copyMakeBorder(mask, 8, 8, 8, 8, cv2.BORDER_CONSTANT, value=(0,))
    bend = cv2.resize(
        rng.normal(0, rng.uniform(0.2, 1.3), (3, 3, 2)).astype(np.float32),
        (size, size),
        interpolation=cv2.INTER_CUBIC,
    )
    grid = np.dstack(np.meshgrid(*[np.arange(size, dtype=np.float32)] * 2))
    soft = cv2.GaussianBlur(cv2.remap(mask, grid + bend, None, cv2.INTER_LINEAR), (0, 0), 0.9)
    level = soft.max() * rng.uniform(0.2, 0.52)
    return np.asarray(np.clip((soft - level) * 3 + 128, 0, 255), np.uint8)
