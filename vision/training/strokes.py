"""Index glyphs drawn as pen strokes: the boxy lettering of most real packs, which no font has."""

import cv2
import numpy as np

from vision.arrays import Floats, Image

_HEIGHT = 72
# A glyph is a choice of forms. A form is strokes split by "|", each a run of x,y points on a 10 x 10 grid
# with y downward; "r" rounds the turn at a point, and a stroke that starts with "s" is a serif.
_FORMS = {
    "A": ["1,10 5,0 9,10|2.4,7 7.6,7|s -.8,10 3,10|s 7,10 10.8,10"],
    "2": [
        "0,2.6 0,0r 10,0r 10,4r 0,7r 0,10 10,10|s 10,10 10,8.2",
        "0,2.8 0,0r 10,0r 10,4.2r 0,10 10,10|s 10,10 10,8",
    ],
    "3": [
        "0,0 9.5,0 4,4 10,4r 10,10r 0,10r 0,7.8|s 0,0 0,1.8",
        "0,2 0,0r 9.5,0r 9.5,4.7r 4,4.7|4,4.7 10,4.7r 10,10r 0,10r 0,7.8",
    ],
    "4": ["7.5,10 7.5,0 -.5,7 10.5,7|s 5,10 10,10"],
    "5": ["9.3,0 .5,0 .5,4.8 2,3.7r 10,3.7r 10,10r 0,10r 0,7.8", "9.3,0 .5,0 .5,4 10,4r 10,10r 0,10r 0,8"],
    "6": ["9.5,1.8 9.5,0r 0,0r 0,10r 10,10r 10,4r 0,4r 0,7", "7.5,0 0,0r 0,10r 10,10r 10,4r 0,4"],
    "7": [
        "0,0 10,0 4,10|s 0,0 0,2",
        "0,0 10,0 4.3,5.5r 4,10|s 0,0 0,2",
        "0,0 10,0 4,10|s 0,0 0,2|s 2,10 6.5,10",
    ],
    "8": ["5,4.5 .6,4.5r .6,0r 9.4,0r 9.4,4.5r 5,4.5 0,4.5r 0,10r 10,10r 10,4.5r 5,4.5"],
    "9": [".5,8.2 .5,10r 10,10r 10,0r 0,0r 0,6r 10,6r 10,3", "2.5,10 10,10r 10,0r 0,0r 0,6r 10,6"],
    "10": [
        "-1,0 -1,10|7.5,0 11.5,0r 11.5,10r 3.5,10r 3.5,0r 7.5,0",
        "-2,1.3 0,0 0,10|s -2,10 2,10|8,0 12,0r 12,10r 4.5,10r 4.5,0r 8,0",
    ],
    "J": ["8,0 8,10r 0,10r 0,7|s 4.8,0 11,0"],
    "Q": [
        "5,0 9.5,0r 9.5,10r 0,10r 0,0r 5,0|4,7 11,10.8",
        "5,0 9.5,0r 9.5,9.6r 0,9.6r 0,0r 5,0|-1,7 5,6.5r 8,10.8r 11,10.5",
        "5,0 10,0r 10,9.3r 0,9.3r 0,0r 5,0|5,7 6,11r 10,11",
        # A level bar, through the bowl or under it, which makes a Q much like a 9.
        "5,0 9.5,0r 9.5,10r 0,10r 0,0r 5,0|3,7.2 12,7.2",
        "5,0 9.5,0r 9.5,10r 0,10r 0,0r 5,0|-1.5,6.8 11.5,7.4",
        "5,0 9.5,0r 9.5,10r 0,10r 0,0r 5,0|0,6.5 7,6.5r 9,9 12,9",
        "5,0 9.5,0r 9.5,9.4r 0,9.4r 0,0r 5,0|2,10.3 12,10.3",
    ],
    "K": [
        "1.5,0 1.5,10|8.5,0 1.5,6.3|4.2,4 9,10|s -.5,0 3.6,0|s -.5,10 3.6,10|s 6.4,0 10.5,0|s 6.6,10 11,10"
    ],
    "B": ["1,0 1,10|1,0 9,0r 9,4.7r 1,4.7|1,4.7 10,4.7r 10,10r 1,10|s -1,0 1,0|s -1,10 1,10"],
    "D": ["1,0 1,10|1,0 10,0r 10,10r 1,10|s -1,0 1,0|s -1,10 1,10"],
    "V": ["1,0 5,10 9,0|s -.8,0 3,0|s 7,0 10.8,0"],
    "R": ["1,0 1,10|1,0 9,0r 9,5.2r 1,5.2|5,5.2 9,10|s -1,0 1,0|s -1,10 3.3,10|s 9,10 10.8,10"],
    "H": ["1,0 1,10|9,0 9,10|1,5 9,5|s -1,0 3,0|s -1,10 3,10|s 7,0 11,0|s 7,10 11,10"],
    "E": ["10,0 1,0 1,10 10,10|1,5 7,5|s -1,0 1,0|s -1,10 1,10|s 10,0 10,2|s 10,10 10,8"],
    "T": ["0,0 10,0|5,0 5,10|s 0,0 0,2.3|s 10,0 10,2.3|s 2.5,10 7.5,10"],
    "Д": [
        "-.5,10.5 -.5,8.3 10.5,8.3 10.5,10.5|8.5,8.3 8.5,0 3,0 3,6r .8,8.3|s 1.3,0 10.3,0",
        "-.5,10.5 -.5,8.3 10.5,8.3 10.5,10.5|1.2,8.3 5,0 8.8,8.3",
    ],
    "1": ["2,2 5.5,0 5.5,10|s 2,10 9,10"],
}


def stroke_glyph(
    glyph: str, weight: float, roundness: float, serifs: bool, rng: np.random.Generator
) -> Image:
    """An ink mask. `weight` is the pen's width and `roundness` the turns' radius, as shares of the height."""
    forms = _FORMS[glyph]
    mask = np.zeros((_HEIGHT * 3 // 2, _HEIGHT * 3 // 2), np.uint8)
    for stroke in forms[rng.integers(len(forms))].split("|"):
        if stroke.startswith("s") and not serifs:
            continue
        words = stroke.removeprefix("s").split()
        points = np.array([word.rstrip("r").split(",") for word in words], float) * (0.055, 0.1)
        path = _rounded(points, [word.endswith("r") for word in words], roundness)
        pixels = np.round((path + (0.3, 0.17)) * _HEIGHT * 16).astype(np.int32)
        cv2.polylines(mask, [pixels], False, (255,), max(2, round(weight * _HEIGHT)), cv2.LINE_AA, 4)
    return mask


def _rounded(points: Floats, turns: list[bool], radius: float) -> Floats:
    """The path with a quadratic curve in place of each marked corner."""
    along = np.linspace(0, 1, 7)[:, None]
    path = []
    for i, corner in enumerate(points):
        if not turns[i]:
            path.append(corner[None])
            continue
        start, end = (
            corner
            + (points[j] - corner) * min(radius / np.hypot(*points[j] - corner), 0.5 if turns[j] else 1)
            for j in (i - 1, i + 1)
        )
        path.append((1 - along) ** 2 * start + 2 * along * (1 - along) * corner + along**2 * end)
    return np.concatenate(path)
