"""Tables, and the designs on the backs of cards."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.training.artwork import Artwork
from vision.training.faces import filled, resized, stamp

_TABLES = {
    "wood": 0.2,
    "plain": 0.16,
    "white": 0.12,
    "speckled": 0.14,
    "cloth": 0.09,
    "ornament": 0.07,
    "photograph": 0.22,
}


def random_colour(rng: np.random.Generator) -> Floats:
    grey = rng.uniform(10, 240)
    return np.asarray(grey + (rng.uniform(0, 255, 3) - grey) * rng.random())


def clouds(width: int, height: int, across: float, down: float, rng: np.random.Generator) -> Floats:
    """Smooth noise of unit spread, with features about `across` by `down` pixels."""
    coarse = rng.standard_normal((int(height / down) + 2, int(width / across) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def _blend(share: Floats, first: Floats, second: Floats) -> Image:
    palette = np.linspace(first, second, 256).clip(0, 255).astype(np.uint8)[:, None]
    return cv2.applyColorMap((share.clip(0, 1) * 255).astype(np.uint8), palette)


def _weave(width: int, height: int, period: float, rng: np.random.Generator) -> Floats:
    """Stripes, checks, dots or a lattice, from 0 to 1."""
    x, y = (np.arange(size, dtype=np.float32) * (2 * np.pi / period) for size in (width, height))
    across, down = np.sin(x)[None], np.sin(y * rng.uniform(0.6, 1.2))[:, None]
    pattern = [across + 0 * down, across * down, across + down, np.sign(across) / 4 + np.sign(down) / 4][
        rng.integers(4)
    ]
    return np.asarray(pattern * rng.uniform(0.7, 4) + rng.uniform(0, 1))


def table(art: Artwork, size: int, rng: np.random.Generator) -> Image:
    """A square of wood, felt, carpet, cloth or plain table top."""
    kind = rng.choice(list(_TABLES), p=list(_TABLES.values()))
    colour = random_colour(rng)
    if kind == "wood":
        colour = np.array([rng.uniform(0.25, 0.8), rng.uniform(0.55, 0.88), 1]) * rng.uniform(60, 240)
        colour[0] = min(colour[0], colour[1])
        grain = clouds(size, size, 150, rng.uniform(1.5, 6), rng) + clouds(size, size, 200, 30, rng)
        picture = _blend(0.5 + grain / 6, colour * rng.uniform(0.4, 0.9), colour * 1.15)
    elif kind in ("plain", "white"):
        colour = (
            rng.uniform(195, 250) + rng.uniform(-12, 5, 3)
            if kind == "white"
            else colour * rng.uniform(0.2, 1)
        )
        picture = _blend(0.5 + clouds(size, size, 2, 2, rng) / 6, colour * rng.uniform(0.8, 1), colour)
    elif kind == "speckled":
        grain = np.exp(rng.uniform(0.5, 3.3))
        picture = _blend(
            0.5 + clouds(size, size, grain, grain, rng) / 3, colour * rng.uniform(0.1, 0.7), colour
        )
    elif kind == "cloth":
        picture = _blend(_weave(size, size, rng.uniform(5, 90), rng), colour, random_colour(rng))
    elif kind == "photograph":
        picture = snippet(art, size, size, rng)
    else:
        picture = ornament(art, size, size, rng)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(picture, turn, (size, size), borderMode=cv2.BORDER_REFLECT)


def snippet(art: Artwork, width: int, height: int, rng: np.random.Generator) -> Image:
    """Part of a photograph of something else."""
    whole = art.photographs[rng.integers(len(art.photographs))]
    size = (np.array(whole.shape[:2]) * rng.uniform(0.35, 0.99)).astype(int)
    top, left = rng.integers(whole.shape[:2] - size)
    return resized(whole[top : top + size[0], left : left + size[1]], width, height)


def ornament(art: Artwork, width: int, height: int, rng: np.random.Generator) -> Image:
    """A design such as the back of a card has."""
    kind = rng.choice(["published", "weave", "lace", "pips", "plain"], p=[0.34, 0.22, 0.2, 0.12, 0.12])
    ink = np.array(
        [(40, 35, 185), (140, 65, 30), (25, 25, 25), random_colour(rng)][rng.integers(4)]
    ) * rng.uniform(0.7, 1.2)
    light = ink + (250 - ink) * rng.uniform(0.3, 1)
    if kind == "published":
        return np.ascontiguousarray(
            resized(art.backs[rng.integers(len(art.backs))], width, height)[..., rng.permutation(3)]
        )
    if kind == "weave":
        return _blend(
            _weave(width, height, max(2.5, width * rng.triangular(0.015, 0.04, 0.18)), rng), light, ink
        )
    if kind == "lace":
        grain = max(1.5, width * rng.uniform(0.02, 0.09))
        lace = clouds(width, height, grain, grain, rng)
        return _blend(
            np.abs(lace + lace[::-1] + lace[:, ::-1] + lace[::-1, ::-1]) * rng.uniform(0.5, 1.5), light, ink
        )
    if kind == "plain":
        # Any fine pattern, from far enough away.
        return filled(width, height, (ink + (light - ink) * rng.uniform(0, 0.6)).clip(0, 255))
    step, on_white = max(4, round(width * rng.uniform(0.1, 0.25))), rng.random() < 0.5
    tile = filled(2 * step, 2 * step, (245, 245, 245) if on_white else ink.clip(0, 255))
    for suit, pip in enumerate(art.pips[rng.integers(len(art.pips))]):
        colour = (245, 245, 245) if not on_white else (40, 30, 210) if suit in (1, 2) else (25, 25, 25)
        stamp(
            tile,
            resized(pip, step * 0.65, step * 0.7),
            step * (suit % 2 + 0.5),
            step * (suit // 2 + 0.5),
            colour,
        )
    return np.tile(tile, (height // step + 1, width // step + 1, 1))[:height, :width]


def writing(art: Artwork, height: float, rng: np.random.Generator) -> Image:
    """The ink mask of a nonsense word."""
    font = art.fonts[rng.integers(len(art.fonts))][-1]
    letters = [font[letter] for letter in rng.choice(sorted(font), rng.integers(1, 10))]
    tallest, gap = max(map(len, letters)), int(rng.integers(3, 25))
    word = np.hstack([np.pad(letter, ((tallest - len(letter), 0), (0, gap))) for letter in letters])
    return resized(word, word.shape[1] * height / tallest, height)
