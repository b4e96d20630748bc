"""What lies among the cards and is none: print, chips, fingers, and the controls of an app."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.training.artwork import Artwork
from vision.training.faces import filled, resized, stamp
from vision.training.textures import random_colour, snippet, writing

_CHIP_COLOURS = [(235, 235, 235), (40, 35, 190), (160, 80, 25), (60, 130, 30), (30, 30, 30)]


def box(art: Artwork, letter_height: float, rng: np.random.Generator) -> Image:
    """A box, a score sheet or a keyboard: something with a few words on it."""
    width, height = (round(letter_height * rng.uniform(5, 18)) for _ in range(2))
    paper = random_colour(rng) if rng.random() < 0.7 else np.full(3, 240.0)
    picture = filled(width, height, paper) if rng.random() < 0.7 else snippet(art, width, height, rng)
    for _ in range(rng.integers(3, 12)):
        ink = (245, 245, 245) if paper.mean() < 110 else (25, 25, rng.choice([25, 200]))
        word = writing(art, letter_height * rng.uniform(0.5, 1.6), rng)
        stamp(picture, word, rng.uniform(0, width), rng.uniform(0, height), ink)
    return picture


def page(art: Artwork, letter_height: float, rng: np.random.Generator) -> Image:
    """Lines of prose, or columns of figures."""
    font = art.fonts[rng.integers(len(art.fonts))][0]
    scale, figures = letter_height / len(font["H"]), rng.random() < 0.3
    names = [name for name in font if name.isdigit() or not figures]
    odds = np.array([4 if name.islower() else 1 for name in names])
    pitch, gap = round(letter_height * rng.uniform(1.5, 2.6)), round(letter_height * rng.uniform(0.05, 0.2))
    letters = [
        resized(font[name], font[name].shape[1] * scale, len(font[name]) * scale)[:pitch] for name in names
    ]
    letters = [np.pad(letter, ((pitch - len(letter), 0), (0, gap))) for letter in letters]
    space = np.zeros((pitch, round(letter_height * (rng.uniform(1, 3) if figures else 0.5))), np.uint8)
    width, lines = round(letter_height * rng.uniform(8, 30)), int(rng.integers(4, 14))
    picks = rng.choice(len(letters), 70 * lines, p=odds / odds.sum())
    spaced = rng.random(len(picks)) < (0.4 if figures else 0.2)
    run = np.hstack([space if blank else letters[pick] for pick, blank in zip(picks, spaced, strict=True)])
    mask = np.vstack(np.hsplit(np.resize(run.T, (width * lines, pitch)).T, lines))
    picture = filled(width + pitch, len(mask) + pitch, 250 - rng.uniform(0, 25, 3))
    stamp(picture, mask, picture.shape[1] / 2, len(picture) / 2, np.full(3, rng.uniform(0, 70)))
    return picture


def scatter_chips(
    art: Artwork, picture: Image, owner: Image, radius: float, squash: float, rng: np.random.Generator
) -> None:
    """A few poker chips, seen from an angle that makes them `squash` times as high as wide."""
    size = 2 * round(radius) + 1
    across, down = np.meshgrid(*[np.linspace(-1, 1, size)] * 2)
    distance, spokes = np.hypot(across, down), np.sin(np.arctan2(across, down) * rng.choice([4, 6, 8]))
    marks = ((distance > 0.76) & (spokes > 0.3)) | ((abs(distance - 0.6) < 0.04) & (spokes < 0.5))
    marks |= (distance < 0.52) & (rng.random() < 0.5)
    disc, marks = (
        resized(mask.astype(np.uint8) * 255, size, size * squash)
        for mask in (distance < 1, marks & (distance < 1))
    )
    value = art.fonts[rng.integers(len(art.fonts))][-1][rng.choice(["1", "2", "5", "10"])]
    value = resized(value, 0.55 * radius, 0.6 * radius * squash)
    centre, valued = rng.uniform(0, len(picture), 2), rng.random() < 0.5
    for _ in range(rng.integers(1, 7)):
        x, y = centre + rng.normal(0, 1.3 * radius, 2)
        colour = _CHIP_COLOURS[rng.integers(len(_CHIP_COLOURS))]
        stamp(picture, disc, x, y, colour)
        stamp(picture, marks, x, y, (240, 240, 240) if min(colour) < 200 else (150, 70, 30))
        if valued:
            stamp(picture, value, x, y, (30, 30, 30))
        cv2.ellipse(owner, (round(x), round(y)), (round(radius), round(radius * squash)), 0, 0, 360, (0,), -1)


def hand(size: int, finger_width: float, rng: np.random.Generator) -> tuple[Image, Floats]:
    """The mask of some fingers reaching in, and their colour."""
    mask = np.zeros((size, size), np.uint8)
    tip, angle = rng.uniform(0, size, 2), rng.uniform(0, 2 * np.pi)
    along, aside = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    for finger in range(rng.integers(1, 5)):
        start = tip + finger_width * (1.15 * finger * aside + rng.uniform(0, 1) * along)
        cv2.line(
            mask,
            start.astype(int).tolist(),
            (start + 2 * size * along).astype(int).tolist(),
            (255,),
            max(1, int(finger_width)),
        )
    skin = np.array([rng.uniform(0.5, 0.72), rng.uniform(0.68, 0.8), 1]) * rng.uniform(90, 240)
    return cv2.GaussianBlur(mask, (0, 0), 1.2), skin


def app_window(art: Artwork, size: int, card: tuple[float, float], rng: np.random.Generator) -> Image:
    """An app's backdrop, with scores, counters and the outlines of empty piles. `card` is a card's size."""
    colour = random_colour(rng) if rng.random() < 0.6 else rng.uniform((10, 70, 0), (90, 170, 60))
    ends = np.array([[colour], [colour * rng.choice([1, rng.uniform(0.5, 1.4)])]]).clip(0, 255)
    picture = cv2.resize(ends.astype(np.uint8), (size, size))
    if rng.random() < 0.2:
        picture = snippet(art, size, size, rng)
    for _ in range(rng.integers(3)):
        corner = rng.uniform(-0.1, 0.9, 2) * size
        shade = (colour + (rng.choice([0, 255]) - colour) * rng.uniform(0.1, 0.4)).tolist()
        far = (corner + card).astype(int).tolist()
        cv2.rectangle(picture, corner.astype(int).tolist(), far, shade, int(rng.choice([-1, 1, 2])))
    if rng.random() < 0.3:  # a menu bar or a status bar
        bar = picture[:: rng.choice([1, -1])][: round(size * rng.uniform(0.05, 0.3))]
        bar[:] = rng.uniform(225, 255) if rng.random() < 0.7 else rng.uniform(20, 70)
    font = art.fonts[rng.integers(len(art.fonts))][0]
    for _ in range(rng.integers(7)):
        height, (x, y) = rng.uniform(7, 24), rng.uniform(0, size, 2)
        ink = (245, 245, 245) if colour.mean() < 150 else (20, 20, 20)
        digits = np.hstack(
            [resized(font[str(d)], 0.65 * height, height) for d in rng.integers(10, size=rng.integers(1, 4))]
        )
        if rng.random() < 0.25:  # a badge that counts a pile's cards
            cv2.circle(picture, (round(x), round(y)), round(0.5 * digits.shape[1] + 0.5 * height), ink, -1)
            stamp(picture, digits, x, y, colour)
        else:
            stamp(picture, digits if rng.random() < 0.5 else writing(art, height, rng), x, y, ink)
    return picture
