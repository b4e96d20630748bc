"""Renders screenshots of Pyramid apps that do not exist, and photos of them."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pyramid_core.patience import UNKNOWN
from tests.vision.staging import BACK, face
from vision.layout.lattice import triangle
from vision.training.canvas import Canvas, camera_view, pose

# The stock's and the waste's middles, in card widths: from the apex, or if `below`, from the bottom row.
PILES = {
    "left": ((-3.4, 0), (-2.1, 0), False),
    "right": ((2.1, 0), (3.4, 0), False),
    "either side": ((-2.9, 0), (2.9, 0), False),
    "below": ((-0.8, 1.9), (0.8, 1.9), True),
    "below, stock on the right": ((1.3, 1.9), (-1.3, 1.9), True),
    "lower right": ((3, 1.9), (1.2, 1.9), True),
}


class Style(NamedTuple):
    # "classic"; "phone", with a large rank and its suit; "ranks", with no suit there; or "labels", mid-card
    faces: str = "classic"
    piles: str = "below"
    dimmed: bool = False  # covered cards are greyed
    width: int = 110  # of a card, in pixels
    across: float = 1.06
    down: float = 0.62
    colour: tuple = (60, 105, 30)
    back: tuple | None = None  # the colour of plain ones
    slots: bool = False  # empty places are marked
    margin: int = 0  # pixels of desktop round the window


def screenshot(position, style=Style()):  # noqa: B008
    rules, width = position.rules, style.width
    depth = (rules.rows - 1) * style.down
    size = round(width * max(rules.rows * style.across + 0.5, 8.3)), round(width * (depth + 5.6))
    shading = np.linspace(1, 0.75, size[1])[:, None, None] * np.ones((size[0], 1)) * style.colour
    canvas = Canvas(_with_controls(shading.astype(np.uint8), width), shadow=0.5)

    def lay(card, x, y, dimmed=False):
        art = (
            face(card or BACK, "plain", "English", width)
            if card in (BACK, None) or style.faces == "classic"
            else _phone_face(card, style.faces, width)
        )
        if card == BACK and style.back:
            art = np.full_like(art, style.back)
        if card is None:
            art = np.full_like(art, 0.8 * np.array(style.colour) + 30)
        at = size[0] // 2 + round(x * width) + 0.5, round((y + 2) * width) + 0.5
        canvas.lay((art * 0.62).astype(np.uint8) if dimmed else art, pose(*at, 0), 1)

    for row, column in triangle(rules.rows) * style.slots:
        lay(None, (column - row / 2) * style.across, row * style.down)
    for place, (card, (row, column)) in enumerate(
        zip(position.view().pyramid, triangle(rules.rows), strict=True)
    ):
        if card:
            dimmed = style.dimmed and place not in position.exposed()
            lay(
                BACK if card is UNKNOWN else str(card),
                (column - row / 2) * style.across,
                row * style.down,
                dimmed,
            )
    stock, waste, is_below = PILES[style.piles]
    tops = [
        position.stock and (position.stock_top if rules.face_up_stock else BACK),
        position.waste and position.waste[-1],
    ]
    for top, (x, y) in zip(tops, (stock, waste), strict=True):
        if top:
            lay(str(top), x * (1 if is_below else style.across / Style().across), y + depth * is_below)
    return cv2.copyMakeBorder(canvas.picture, *[style.margin] * 4, cv2.BORDER_CONSTANT, value=(110, 70, 90))


def photo_of(screen, tilt=18, roll=4):
    """On a dark desk, with the screen's rows of pixels beating against the camera's."""
    height, width = screen.shape[:2]
    size = round(1.3 * width), round(1.2 * height)
    lined = screen * (0.9 + 0.05 * np.sin(np.arange(width) * 2.4))[:, None] + 12
    view = camera_view(*size, np.radians(tilt), np.radians(roll), 1.3 * max(size)) @ pose(
        -width / 2, -height / 2, 0
    )
    picture = cv2.GaussianBlur(cv2.warpPerspective(lined, view, size, borderValue=(30, 28, 26)), (0, 0), 0.8)
    return (picture + np.random.default_rng(0).normal(0, 2.5, picture.shape)).clip(0, 255).astype(np.uint8)


def random_style(rng, face_down=False):
    faces = rng.choice(["classic", "phone", "ranks", "labels"][: 3 + face_down])
    return Style(
        faces,
        rng.choice(list(PILES)),
        dimmed=rng.random() < 0.3 and not face_down,
        width=int(rng.integers(90, 150) if faces == "classic" else rng.integers(56, 140)),
        across=rng.uniform(1.02, 1.15 if rng.random() < 0.7 else 1.7),
        down=rng.uniform(0.55, 0.8),
        colour=[(60, 105, 30), (140, 80, 30), (40, 45, 100), (38, 32, 30), (240, 222, 205)][rng.integers(5)],
        back=[None, None, (160, 70, 40), (75, 70, 70)][rng.integers(4)],
        slots=rng.random() < 0.3,
        margin=int(rng.choice([0, 30, 300])),
    )


def _with_controls(picture, width):
    image = Image.fromarray(picture)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(0.26 * width)
    draw.rectangle((0, 0, image.width, 0.7 * width), (242, 240, 238))
    draw.text(
        (image.width / 2, 0.35 * width), "Score 245     Time 3:07     Moves 9", (40, 40, 40), font, "mm"
    )
    draw.text(
        (image.width / 2, image.height - 0.4 * width), "Undo      Hint      New", (250, 250, 250), font, "mm"
    )
    return np.array(image)


@cache
def _phone_face(card, faces, width):
    """Drawn at 200 by 280. The pip is the middle one of the suit's three."""
    image = Image.new("RGB", (200, 280), "white")
    ink = (30, 30, 205) if card[1] in "dh" else (25, 22, 20)
    rank = card[0].replace("T", "10")
    at, size = ((102, 160), 58) if faces == "labels" else ((14, 82), 92)
    anchor = "rs" if faces == "labels" else "ls"
    ImageDraw.Draw(image).text(at, rank, ink, ImageFont.load_default(size), anchor, stroke_width=2)
    pip = 255 - face("3" + card[1], "plain", "English", 200)[112:168, 72:128, 0]
    pips = {"labels": [(48, (106, 116))], "ranks": [(130, (35, 132))]}
    for side, at in pips.get(faces, [*pips["ranks"], (64, (128, 16))]):
        image.paste(ink, at, Image.fromarray(pip).resize((side, side), Image.Resampling.BICUBIC))
    return cv2.resize(np.array(image), (width, round(1.4 * width)), interpolation=cv2.INTER_AREA)
