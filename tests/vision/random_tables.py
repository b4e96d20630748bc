"""Seeded games and showdowns, each dealt, lit and photographed in its own way."""

from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

import vision
from pyramid_core.patience import PRESETS, UNKNOWN, Game, Rules
from tests.vision.screens import photo_of, random_style, screenshot
from tests.vision.staging import (
    BACK,
    JOKER,
    LETTERS,
    Laid,
    Stage,
    heap,
    moved,
    photograph,
    pyramid,
    shuffled,
    table_of,
)
from vision.layout.lattice import triangle
from vision.patience.arrangement import arrangement, fan_size

_RANK_HEIGHT = 0.13  # card widths, in the plain pack
_LEGIBLE = 7  # pixels of the smallest rank's height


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


def random_position(preset, seed):
    """A game under these rules after any number of moves, mostly removals, with some pyramid left."""
    rng, rules = np.random.default_rng(seed), Rules.parse(preset)
    position = Game(shuffled(seed, rules.packs), rules).position
    for _ in range(0 if rng.random() < 0.15 else rng.integers(60)):
        moves = position.legal_moves()
        moves = [move for move in moves if move.cards and rng.random() < 0.9] or moves
        if not moves or not (after := position.apply(moves[rng.integers(len(moves))])).pyramid[0]:
            break
        position = after
    return position


def random_family(preset, seed):
    """A picture of such a game, and its position."""
    laid, position, rng = _laid_out(preset, seed)
    return _photograph(laid, rng), position


def random_view(seed):
    """Any preset from any distance and angle, or a screen: a picture, its position, and which kind it is."""
    rng = np.random.default_rng([seed, 3])
    if rng.random() < 0.2:
        picture, position, is_photo = _on_screen(seed)
        return picture, position, "photos of screens" if is_photo else "screenshots"
    laid, position, _ = _laid_out(rng.choice(list(PRESETS)), seed)
    size = [(1280, 720), (1920, 1080), (1080, 1920), (2048, 1536)][rng.choice(4, p=[0.15, 0.5, 0.1, 0.25])]
    camera = {"tilt": rng.uniform(0, 60), "fill": rng.triangular(0.35, 0.93, 0.95)}
    setting, light = _setting(rng, _pack(rng))
    stage = Stage(laid, size, **setting | camera)
    ranks = np.array([[stage.at(x, y + end * _RANK_HEIGHT) for end in (-0.5, 0.5)] for _, x, y, _ in laid])
    is_legible = np.hypot(*np.diff(ranks, axis=1).T).min() >= _LEGIBLE
    return stage.picture(laid, **light), position, "legible tables" if is_legible else "smaller tables"


def _laid_out(preset, seed):
    """Half have their piles where the aiming guide says."""
    position, rng = random_position(preset, seed), np.random.default_rng([seed, 1])
    rules, dealing = position.rules, _dealing(rng)
    guided, depth = arrangement(rules), (rules.rows - 1) * dealing["down"]
    edge, below = dealing["across"] * rules.rows / 2, depth + rng.uniform(1.65, 2.1)
    drawn = [pile.name for pile in rules.piles if pile.role != "reserve"]
    reserve = [pile.name for pile in rules.piles if pile.role == "reserve"]
    step, length = rng.uniform(1.2, 1.5), 1.5 * len(drawn)
    starts = [
        (2.5, 0),
        (-1.7 - length, 0),
        (rng.uniform(-2.5, 0), below + 1.9 * bool(reserve)),
        (edge + 1, depth),
    ]
    x, y = starts[rng.choice(4, p=[0.5, 0.2, 0.2, 0.1])]
    spots = {name: (x + step * at, y) for at, name in enumerate(drawn)}
    stretch, shift = rng.uniform(0.95, 1.15), rng.normal(0, 0.15)
    spots |= {name: (guided[name][0] * stretch + shift, below) for name in reserve}
    spread = {"fan": rng.uniform(0.27, 0.42), "column": rng.uniform(0.42, 0.62)}
    laid = table_of(position, spots, seed=seed, **dealing, **spread)
    if len(position.discards) > 3 and rng.random() < 0.3:
        discards = [str(card) for card in position.discards][:5] if rng.random() < 0.6 else [BACK] * 5
        laid += heap(discards, -edge - 1.8, depth - 0.3, 0.2, seed + 1)
    return laid, position, rng


def random_screen(seed):
    """A screenshot of a game, or now and then a photo of the screen; and its position."""
    return _on_screen(seed)[:2]


def _on_screen(seed):
    rng = np.random.default_rng([seed, 2])
    position = random_position(
        rng.choice(["standard", "microsoft", "standard,face_down"], p=[0.5, 0.2, 0.3]), seed
    )
    screen = screenshot(position, random_style(rng, position.rules.face_down))
    is_photo = rng.random() < 0.2
    return photo_of(screen, rng.uniform(0, 25), rng.normal(0, 4)) if is_photo else screen, position, is_photo


def misreadings(table, position):
    """Each card of a position that was not read as it lies: where, the truth, and the sighting.

    The reserve is compared in order with its gaps closed, since which card is which changes nothing.
    """
    places = [(place, card, table.pyramid[place]) for place, card in enumerate(position.view().pyramid)]
    reserve = [rule.name for rule in position.rules.piles if rule.role == "reserve"]
    piles = list(
        zip_longest(
            filter(None, (position.pile(name).cards for name in reserve)),
            filter(None, (table.piles[name] for name in reserve)),
            fillvalue=(),
        )
    )
    names = ["reserve"] * len(piles)
    for name in table.piles.keys() - reserve:
        names.append(name)
        piles.append((position.pile(name).cards[-fan_size(position.rules) :], table.piles[name]))
    for name, (cards, read) in zip(names, piles, strict=True):
        pairs = list(zip_longest(cards[::-1], read[::-1]))
        # What lies under a waste's top card need not be reported.
        places += [(name, *pair) for pair in (pairs if name == "reserve" else pairs[: len(read) or 1])]

    def is_right(place, card, seen):
        if card is UNKNOWN:
            return place in table.face_down
        return seen is card if not (card and seen) else bool(seen.card) and seen.card.rank == card.rank

    return [each for each in places if not is_right(*each)]


def verdict(picture, position):
    """One of "perfect", "refused", "doubted" if every miss is marked as unsure, or else "misleading".

    A card that is put in the wrong pile and marked there counts as marked.
    """
    try:
        misses = misreadings(vision.read_patience(picture, position.rules), position)
    except vision.LayoutError:
        return "refused"
    queried = {seen.card.rank for _, _, seen in misses if seen and seen.card and not seen.rank_sure}
    if any(
        seen.rank_sure if seen else isinstance(at, int) or card.rank not in queried
        for at, card, seen in misses
    ):
        return "misleading"
    return "doubted" if misses else "perfect"


def print_verdicts(title, verdicts):
    """`verdicts` has one for each picture, by its name."""
    tally = Counter(verdicts.values())
    counts = ", ".join(f"{tally[word]} {word}" for word in ("doubted", "refused", "misleading"))
    print(f"{title}: {tally['perfect']} of {len(verdicts)} perfect, {counts}")
    print(" ", *(f"{name} {word};" for name, word in verdicts.items() if word != "perfect"), flush=True)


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
    pack = _pack(rng)
    span = np.ptp([(x, y) for _, x, y, _ in laid], axis=0).max() + 1.4
    short = round(np.clip(span * rng.uniform(105, 170), 720, 2400) / 8) * 8
    size = (short * 4 // 3, short)[:: rng.choice([1, -1])]
    setting, light = _setting(rng, pack)
    return photograph(laid, size=size, **setting, **light)


def _pack(rng):
    return rng.choice(["plain", "jumbo", "four-colour"], p=[0.6, 0.2, 0.2])


def _setting(rng, pack):
    """The arguments for a `Stage`, and those for its picture."""
    setting = {
        "pack": pack,
        "language": rng.choice(list(LETTERS)) if pack == "plain" else "English",
        "table": rng.choice(["felt", "wood", "white", "cloth"]),
        "tilt": rng.uniform(0, 40),
        "roll": rng.uniform(0, 360) if rng.random() < 0.6 else rng.normal(0, 8),
    }
    return setting, {
        "light": rng.uniform(0.4, 1.05),
        "warmth": rng.uniform(0, 0.35),
        "blur": rng.uniform(0.4, 0.9),
    }
