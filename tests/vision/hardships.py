"""Faces and pictures that make reading hard, drawn without any of training's art, fonts or strokes."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.vision.staging import face
from vision.training.canvas import Canvas, camera_view, pose

WIDTH, HEIGHT = 200, 280  # of a face
RED, BLACK = (30, 30, 220), (20, 20, 20)
_PROSE = "A King takes 10 or 9 Queens and Jacks from 7 rows of 28 on page 365 of Book 4"


def printed(card):
    return face(card, "plain", "English", WIDTH).copy()


def _ink(card):
    return RED if card[1] in "dh" else BLACK


def _lettering(text, height, weight=1):
    """An ink mask in the font that comes with Pillow."""
    sheet = Image.new("L", (300, 200))
    ImageDraw.Draw(sheet).text((150, 100), text, 255, ImageFont.load_default(140), "mm", stroke_width=weight)
    mask = np.asarray(sheet.crop(sheet.getbbox()))
    return cv2.resize(mask, None, fx=height / len(mask), fy=height / len(mask), interpolation=cv2.INTER_AREA)


def _paint(art, mask, left, top, ink):
    part = art[top : top + len(mask), left : left + mask.shape[1]]
    part[:] = part + (np.array(ink) - part) * (mask[..., None] / 255)


def with_index(card, glyph):
    """The card's face, with another glyph in its corners: a text, or an ink mask."""
    mask = _lettering(glyph, 104) if isinstance(glyph, str) else glyph
    mask = cv2.resize(mask, (20, 26), interpolation=cv2.INTER_AREA)
    art = printed(card)
    for end in (art, art[::-1, ::-1]):
        end[6:39, 3:29] = 255
        _paint(end, mask, 7, 10, _ink(card))
    return art


def cyrillic_de():
    mask = np.zeros((104, 90), np.uint8)
    strokes = [[(6, 103), (6, 80), (84, 80), (84, 103)], [(70, 80), (70, 6), (32, 6), (27, 55), (16, 80)]]
    return cv2.polylines(mask, [np.array(stroke) for stroke in strokes], False, 255, 11, cv2.LINE_AA)


def level_barred_q():
    mask = np.pad(_lettering("O", 104, 2), ((0, 0), (0, 14)))
    mask[70:82, 30:] = 255
    return mask


def phone_face(card, suit_in_corner=True):
    """One large rank, and one large pip."""
    art, ace = np.full((HEIGHT, WIDTH, 3), 255, np.uint8), printed("3" + card[1])
    middle = 255 - ace[105:175, 65:135].min(2)
    x, y, width, height = cv2.boundingRect((middle > 128).astype(np.uint8))
    pip = cv2.normalize(middle[y : y + height, x : x + width], None, 0, 255, cv2.NORM_MINMAX)
    _paint(art, _lettering(card[0].replace("T", "10"), 66, 3), 16, 18, _ink(card))
    _paint(art, cv2.resize(pip, (116, 124)), 42, 136, _ink(card))
    if suit_in_corner:
        _paint(art, cv2.resize(pip, (52, 56)), 134, 22, _ink(card))
    return art


def bent(art, bow=9):
    """Curved along its length: each row slides sideways, and the ends turn from the light."""
    x, y = np.meshgrid(np.arange(WIDTH, dtype=np.float32), np.arange(HEIGHT, dtype=np.float32))
    along = 2 * y / HEIGHT - 1
    curved = cv2.remap(art, x + bow * (along**2 - 0.8), y + bow * along * (along**2 - 1), 1, None, 1)
    return (curved * (1 - 0.25 * along**2)[..., None]).astype(np.uint8)


def in_rows(faces, across=7, down=1.1, tilt=0, scale=0.55, backdrop=(60, 105, 35), shadow=0.4):
    """A 720p picture of the faces, in rows `down` card heights apart, every other row half a card aside."""
    canvas = Canvas(np.full((720, 1280, 3), backdrop, np.uint8), shadow)
    view, rows = camera_view(1280, 720, np.radians(tilt), 0, 1700), -(-len(faces) // across)
    for number, art in enumerate(faces):
        row, column = divmod(number, across)
        x, y = 1.08 * (column + row % 2 / 2 - (across - 0.5) / 2), down * (row - (rows - 1) / 2)
        small = cv2.resize(art, None, fx=1.3 * scale, fy=1.3 * scale, interpolation=cv2.INTER_AREA)
        canvas.lay(small, view @ pose(x * WIDTH * scale, y * HEIGHT * scale, 0, 1 / 1.3), 1)
    return canvas.picture


def through_a_lens(picture, light=0.9):
    grain = np.random.default_rng(0).normal(0, 2, picture.shape[:2]).astype(np.float32)[..., None]
    return (cv2.GaussianBlur(picture, (0, 0), 0.7) * np.float32(light) + grain).clip(0, 255).astype(np.uint8)


def under_a_hard_shadow(picture):
    shade = cv2.ellipse(np.ones(picture.shape[:2], np.float32), (640, 720), (290, 480), 10, 0, 360, 0.35, -1)
    return (picture * shade[..., None]).astype(np.uint8)


def with_moire(picture):
    x, y = np.meshgrid(np.arange(picture.shape[1]), np.arange(len(picture)), sparse=True)
    return (picture * (0.92 + 0.08 * np.sin(0.5 * x + 0.2 * y))[..., None]).astype(np.uint8)


def with_chips(picture):
    """A line of chips, each with its value, along the bottom."""
    for number, colour in enumerate([RED, (150, 70, 20), BLACK, (235, 235, 235)] * 2):
        middle, value = (150 + 130 * number, 650), _lettering(["5", "10", "2"][number % 3], 20, 3)
        cv2.circle(picture, middle, 40, colour, -1, cv2.LINE_AA)
        for angle in range(0, 360, 60):
            cv2.ellipse(picture, middle, (35, 35), angle, 0, 22, (240, 240, 240), 7, cv2.LINE_AA)
        cv2.circle(picture, middle, 23, (240, 240, 240), -1, cv2.LINE_AA)
        _paint(picture, value, middle[0] - value.shape[1] // 2, 640, BLACK)
    return picture


def page_of_text(size=(1920, 1080), letter_height=20):
    words = _PROSE.split()
    page, rng = Image.new("RGB", size, "white"), np.random.default_rng(0)
    lines = [" ".join(rng.choice(words, 60)) for _ in range(size[1] // letter_height)]
    ImageDraw.Draw(page).text(
        (40, 20), "\n".join(lines), BLACK, ImageFont.load_default(letter_height), spacing=9
    )
    return np.array(page)
