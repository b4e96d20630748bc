"""Seeded games and showdowns, each dealt, lit and photographed in its own way."""

from typing import NamedTuple

import numpy as np

from tests.vision.staging import BACK, JOKER, LETTERS, Laid, heap, moved, photograph, pyramid, shuffled
from vision.layout.lattice import triangle


class Patience(NamedTuple):
    picture: np.ndarray
    rules: str
    pyramid: list
    waste: str | None


def random_patience(seed):
    rng = np.random.default_rng(seed)
    rules, rows = ("double", 9) if rng.random() < 0.1 else ("standard", 7)
    pack, cells = shuffled(seed, 1 + (rules == "double")), triangle(rows)
    cards, rest = pack[: len(cells)], pack[len(cells) :]
    taken = 0 if rng.random() < 0.2 else rng.integers(len(cells))
    for _ in range(taken):
        held = {cell for cell, card in zip(cells, cards, strict=True) if card}
        exposed = sorted((r, c) for r, c in held if not {(r + 1, c), (r + 1, c + 1)} & held)
        cards[cells.index(exposed[rng.integers(len(exposed))])] = None
    dealing = _dealing(rng)
    laid = pyramid(cards, seed=seed, **dealing)

    width, depth = rows * dealing["across"] / 2, (rows - 1) * dealing["down"]
    sides = [(width + 0.2, 0), (-width - 0.2, 0), (0, depth + 2), (width + 2, depth), (-width - 2, depth)]
    stock_side, other_side = rng.permutation(len(sides))[:2]
    x, y = sides[stock_side]
    gap = rng.choice([-1, 1]) * rng.uniform(0.62, 0.8)
    waste = rest[: rng.integers(5) if taken else rng.integers(2)]
    laid += heap([BACK] * 3, x - gap, y, 0.015, seed) + heap(waste, x + gap, y, rng.uniform(0.02, 0.13), seed)
    if taken > 3 and rng.random() < 0.4:
        laid += heap(rest[5:10] if rng.random() < 0.6 else [BACK] * 5, *sides[other_side], 0.18, seed + 1)
    elif rng.random() < 0.25:
        laid.append(Laid(JOKER, *sides[other_side], rng.uniform(0, 360)))
    return Patience(_photograph(laid, rng), rules, cards, waste[-1] if waste else None)


def random_showdown(seed):
    """A picture, and the hands in it clockwise, with None for a card that is face down."""
    rng = np.random.default_rng(seed)
    players, pack, dealing = rng.integers(1, 9), shuffled(seed), _dealing(rng)
    hands = [pack[6 * seat : 6 * seat + 6] for seat in range(players)]
    for hand in hands:
        for place in rng.permutation(6)[: rng.choice(4, p=[0.7, 0.15, 0.1, 0.05])]:
            hand[place] = None
    laid = []
    for seat, hand in enumerate(hands):
        cards = pyramid([card or BACK for card in hand], seed=seed + seat, **dealing)
        cards = moved(cards, 0, max(1.8, 0.62 * players), rng.normal(0, 5))
        laid += moved(cards, 0, 0, 360 * seat / players)
    return _photograph(laid, rng), hands


def _dealing(rng):
    down = rng.uniform(0.5, 0.95) if rng.random() < 0.85 else rng.uniform(1.45, 1.6)
    return {"across": rng.uniform(1.03, 1.35), "down": down, "untidy": rng.uniform(0.005, 0.045)}


def _photograph(laid, rng):
    pack = rng.choice(["plain", "jumbo", "four-colour"], p=[0.6, 0.2, 0.2])
    span = np.ptp([(x, y) for _, x, y, _ in laid], axis=0).max() + 1.4
    short = round(np.clip(span * rng.uniform(105, 170), 720, 2400) / 8) * 8
    return photograph(
        laid,
        size=(short * 4 // 3, short)[:: rng.choice([1, -1])],
        pack=pack,
        language=rng.choice(list(LETTERS)) if pack == "plain" else "English",
        table=rng.choice(["felt", "wood", "white", "cloth"]),
        tilt=rng.uniform(0, 40),
        roll=rng.uniform(0, 360) if rng.random() < 0.6 else rng.normal(0, 8),
        light=rng.uniform(0.4, 1.05),
        warmth=rng.uniform(0, 0.35),
        blur=rng.uniform(0.4, 0.9),
    )
