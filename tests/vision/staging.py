"""Renders cards on a table as a camera would see them, from art and a font that are kept out of training.

Lengths on the table are in card widths, with y toward the player. A card is 1 by 1.4.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pyramid_core.cards import DECK, RANKS, SUITS
from pyramid_core.patience import UNKNOWN, Game
from vision.detect.plane import project
from vision.layout.lattice import triangle
from vision.patience.arrangement import COLUMN_STEP, FAN_STEP, arrangement, fan_size
from vision.training.canvas import Canvas, camera_view, pose

BACK, JOKER = "back", "joker"
LETTERS = {"English": "AJQK", "German": "ABDK", "Danish": "EBDK", "French": "1VDR", "Dutch": "ABVH"}
_WIDTH, _HEIGHT = 200, 280


class Laid(NamedTuple):
    card: str  # "Th", BACK or JOKER
    x: float
    y: float
    turn: float = 0  # degrees, clockwise


def shuffled(seed, packs=1):
    return [str(DECK[i % 52]) for i in np.random.default_rng(seed).permutation(52 * packs)]


def pyramid(cards, across=1.12, down=0.72, untidy=0.02, seed=0):
    """Rows from the apex at the origin. A card that is None leaves a gap, and moves no other."""
    rng = np.random.default_rng(seed)
    laid = []
    for card, (row, column) in zip(cards, triangle(9), strict=False):
        x, y, turn = rng.normal(((column - row / 2) * across, row * down, 0), (untidy, untidy, 60 * untidy))
        laid += [Laid(card, x, y, turn)] if card else []
    return laid


def heap(cards, x, y, untidy=0.06, seed=0):
    """A pile, bottom card first. Adding a card moves none of those beneath it."""
    rng = np.random.default_rng(seed)
    return [Laid(card, *rng.normal((x, y, 0), (untidy, untidy, 70 * untidy))) for card in cards]


def moved(laid, x, y, turn=0):
    """The same cards, turned about the origin and then shifted."""
    motion = pose(x, y, np.radians(turn))
    return [Laid(card, *project(motion, np.array(at)), own + turn) for card, *at, own in laid]


def patience_table(cards, waste=(), stock=True, **dealing):
    """A pyramid, with the stock and the waste to the right of its apex."""
    return pyramid(cards, **dealing) + heap([BACK] * 3 * stock, 3.1, 0.1, 0.015) + heap(waste, 4.45, 0.1)


def table_of(
    position, spots=None, untidy=0.02, seed=0, across=1.08, down=0.66, fan=FAN_STEP, column=COLUMN_STEP
):
    """A position under any rules, laid out as the aiming guide shows, or with piles at `spots`.

    Each card lies where it did before the last move, but for those of a fan, which is spread afresh.
    """
    rules, shown = position.rules, position.view().pyramid
    laid = pyramid(
        [BACK if card is UNKNOWN else card and str(card) for card in shown], across, down, untidy, seed
    )
    spots = arrangement(rules) | (spots or {})
    for number, rule in enumerate(rules.piles, 1):
        cards = [str(card or BACK) for card in position.pile(rule.name).cards]
        if rule.role == "stock":
            cards = [BACK] * len(cards[:3]) if rule.shows == "none" else cards[-1:]
        pile = heap(cards, *spots[rule.name], untidy, seed + number)
        if rule.shows == "all":
            pile = [card._replace(y=card.y + column * at) for at, card in enumerate(pile)]
        elif rule.role == "waste":
            pile, spread = pile[-4:], fan_size(rules)
            pile[-spread:] = [card._replace(x=card.x + fan * at) for at, card in enumerate(pile[-spread:])]
        laid += pile
    return laid


def extent_of(rules, spots=None):
    """Backs wherever a card can come to lie under these rules, to aim a `Stage` at."""
    dealt = table_of(Game(shuffled(0, rules.packs), rules).position, spots)
    spots = arrangement(rules) | (spots or {})
    wastes = [spots[rule.name] for rule in rules.piles if rule.role == "waste"]
    return [
        *(card._replace(card=BACK) for card in dealt),
        *(Laid(BACK, x + FAN_STEP * (fan_size(rules) - 1), y) for x, y in wastes),
    ]


def showdown_table(hands, radius=4.6, **dealing):
    """Six cards for each player, clockwise from the bottom, with each pyramid facing its owner."""
    laid = []
    for seat, hand in enumerate(hands):
        laid += moved(
            moved(pyramid(hand, seed=seat, **dealing), 0, radius - 2), 0, 0, 360 * seat / len(hands)
        )
    return laid


class Stage:
    """A table and a camera that is aimed to take in `laid`, and stays so for every picture."""

    def __init__(
        self,
        laid,
        size=(1280, 720),
        pack="plain",
        language="English",
        table="felt",
        tilt=12,
        roll=0,
        fill=0.93,
    ):
        self.pack, self.language = pack, language
        corners = np.array([(-0.5, -0.7), (0.5, -0.7), (0.5, 0.7), (-0.5, 0.7)])
        extent = np.vstack([project(pose(x, y, np.radians(turn)), corners) for _, x, y, turn in laid])
        camera = camera_view(*size, np.radians(tilt), 0, 1.3 * max(size))
        self.scale, aim = min(size) / 10, pose(0, 0, np.radians(roll)) @ pose(*-extent.mean(0), 0)
        for _ in range(8):
            seen = project(camera @ pose(0, 0, 0, self.scale) @ aim, extent)
            aim = pose(*(np.array(size) - seen.min(0) - seen.max(0)) / (2 * self.scale), 0) @ aim
            self.scale *= fill * (size / np.ptp(seen, axis=0)).min()
        self.view = camera @ pose(0, 0, 0, self.scale) @ aim
        self.table = _table_top(table, size)
        self.grain = np.random.default_rng(0).normal(0, 2, (*size[::-1], 1)).repeat(3, 2).astype(np.int16)

    def at(self, x, y):
        """Where a point on the table is in the picture."""
        return project(self.view, np.array([x, y], float))

    def picture(self, laid, light=1.0, warmth=0.1, blur=0.6, glare=None, hand=None, nudge=(0, 0, 0)):
        """A BGR picture. `glare` and `hand` are points on the table; `nudge` is x, y, degrees."""
        view = self.view @ pose(*nudge[:2], np.radians(nudge[2]))
        canvas, width = Canvas(self.table.copy(), shadow=0.45), round(1.4 * self.scale)
        for card, x, y, turn in laid:
            placement = view @ pose(x, y, np.radians(turn), 1 / width)
            canvas.lay(face(card, self.pack, self.language, width), placement, 1)
        picture = canvas.picture
        if hand is not None:
            self._reach(picture, *hand)
        if glare is not None:
            x, y = (np.arange(n) - at for n, at in zip(picture.shape[1::-1], self.at(*glare), strict=True))
            shine = (1.1 * np.exp(-(((x[None] ** 2 + y[:, None] ** 2) / (0.6 * self.scale) ** 2) ** 2))).clip(
                max=1
            )
            picture = (picture + (255 - picture) * shine[..., None]).astype(np.uint8)
        picture = cv2.transform(picture, 0.93 * light * np.diag([1 - warmth, 1 - 0.35 * warmth, 1]))
        return cv2.add(cv2.GaussianBlur(picture, (0, 0), blur), self.grain, dtype=cv2.CV_8U)

    def _reach(self, picture, x, y):
        def limb(start, end, width):
            ends = (self.at(x + across, y + down).astype(int).tolist() for across, down in (start, end))
            cv2.line(picture, *ends, (128, 158, 208), round(width * self.scale), cv2.LINE_AA)

        limb((0.5, 1.5), (3.5, 12), 1.15)
        for finger in range(4):
            limb((0.3 * finger - 0.4, 0.12 * abs(finger - 1.5)), (0.2 + 0.22 * finger, 1.3), 0.26)


def photograph(laid, light=1.0, warmth=0.1, blur=0.6, glare=None, **camera):
    """One picture of these cards, from a camera aimed at them."""
    return Stage(laid, **camera).picture(laid, light, warmth, blur, glare)


def jpeg(picture, quality=88):
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


@cache
def _sheet(name):
    return cv2.imread(str(Path(__file__).with_name("packs") / f"{name}.webp"))


@cache
def face(card, pack, language, width):
    if card == BACK:
        art = np.maximum(cv2.GaussianBlur(_sheet("extras")[:, :_WIDTH], (0, 0), 0.8), (60, 45, 170))
    elif card == JOKER:
        art = _sheet("extras")[:, _WIDTH:]
    else:
        left, top = RANKS.index(card[0]) * _WIDTH, SUITS.index(card[1]) * _HEIGHT
        art = _sheet(pack)[top : top + _HEIGHT, left : left + _WIDTH]
        if language != "English" and card[0] in "AJQK":
            art = _relettered(art, LETTERS[language]["AJQK".index(card[0])], card[1] in "dh")
    return cv2.resize(art.astype(np.uint8), (width, round(1.4 * width)), interpolation=cv2.INTER_AREA)


def _relettered(art, letter, red):
    """The plain pack's card with another letter, in the font that comes with Pillow."""
    sheet = Image.new("RGB", (160, 160), "white")
    ink = (0, 0, 255) if red else (0, 0, 0)
    ImageDraw.Draw(sheet).text((80, 80), letter, ink, ImageFont.load_default(140), "mm", stroke_width=1)
    x, y, width, height = cv2.boundingRect((np.asarray(sheet)[..., 0] < 128).astype(np.uint8))
    narrowed = round(min(20, 0.85 * 26 * width / height))
    glyph = cv2.resize(
        np.asarray(sheet)[y : y + height, x : x + width], (narrowed, 26), None, 0, 0, cv2.INTER_AREA
    )
    art, left = art.copy(), 17 - narrowed // 2
    for end in (art, art[::-1, ::-1]):
        end[6:39, 3:29] = 255
        end[10:36, left : left + narrowed] = glyph
    return art


@cache
def _table_top(kind, size):
    rng = np.random.default_rng(1)

    def mottle(across, down):
        coarse = rng.standard_normal((size[1] // down + 2, size[0] // across + 2), np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)

    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) / size[0] for side in size), sparse=True)
    if kind == "cloth":
        checks = (np.sign(np.sin(130 * x + 20 * y)) + np.sign(np.sin(130 * y - 20 * x)) + 2) / 4
        top = (235, 238, 240) - checks[..., None] * (60, 130, 170)
    elif kind == "wood":
        top = (1 + 0.045 * mottle(420, 4) + 0.05 * mottle(600, 50))[..., None] * (70, 112, 160)
    else:
        top = (1 + 0.02 * mottle(2, 2))[..., None] * {"felt": (72, 112, 36), "white": (232, 236, 238)}[kind]
    lamp = 1.05 - 0.5 * ((x - 0.45) ** 2 + (y - 0.25) ** 2)
    return (top * lamp[..., None]).clip(0, 255).astype(np.uint8)
