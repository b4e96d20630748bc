"""Random training scenes, with the truth about every index in them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.plane import project
from vision.detect.symbols import GLYPHS
from vision.training import textures
from vision.training.artwork import Artwork
from vision.training.camera import photograph
from vision.training.canvas import Canvas, camera_view, pose
from vision.training.faces import Face, stamp
from vision.training.packs import Pack

SIZE = 384
INDEX = np.dtype(
    [
        ("at", "f4", 2),
        ("down", "f4", 2),  # the card's axes, each as long as the glyph is high
        ("right", "f4", 2),
        ("reach", "f4", 2),  # from the glyph to the card's middle, sideways and down, in glyph heights
        ("glyph", "i8"),
        ("suit", "i8"),
        ("on_right", "f4"),
        ("covered", "f4"),  # another card lies on this one, close by
        ("visible", "f4"),  # the share of the glyph that shows
    ]
)
SURFACES = ("table", "face", "back")
# Glyphs that are easily taken for one another, such as B and 8, get the most practice.
_PRACTICE = dict.fromkeys("VHE1", 0.6) | dict.fromkeys("RD", 0.85) | dict.fromkeys("B8JQK", 1.3)
_GLYPH_ODDS = np.array([_PRACTICE.get(glyph, 1) for glyph in GLYPHS])
_GRID = np.dstack(np.meshgrid(*[np.linspace(-0.45, 0.45, 4)] * 2)).reshape(-1, 2)


@dataclass(frozen=True)
class Scene:
    picture: Image
    surfaces: Image  # an index into SURFACES for every eighth pixel
    indices: Floats  # of INDEX


def render_scene(art: Artwork, rng: np.random.Generator) -> Scene:
    # Most scenes are in the finder's range. The rest show it how cards look when too large or too small.
    low, high = [(7.5, 15), (13, 26), (28, 60), (3, 5.5)][rng.choice(4, p=[0.47, 0.39, 0.11, 0.03])]
    glyph_height = float(np.exp(rng.uniform(np.log(low), np.log(high))))
    oversampling = rng.uniform(1.3, 1.8) if glyph_height < 17 else 1.1
    pack = Pack(art, glyph_height * oversampling, rng)
    tilt = np.radians(rng.choice([rng.uniform(0, 20), rng.uniform(15, 52)]))
    view = camera_view(SIZE, SIZE, tilt, rng.uniform(0, 2 * np.pi), rng.uniform(3, 7) * SIZE)
    view = view @ pose(0, 0, rng.uniform(0, 2 * np.pi), 1 / oversampling)
    canvas = Canvas(textures.table(art, SIZE, rng), shadow=rng.uniform(0.1, 0.75))
    extent = 0.6 * SIZE * oversampling
    for _ in range(rng.choice(3, p=[0.65, 0.25, 0.1])):
        place = _anywhere(extent, rng)
        canvas.lay(textures.clutter(art, min(pack.glyph_height, 30), rng), view @ place, 0)

    laid: list[tuple[Face, Floats]] = []
    face_down = rng.choice([0.05, 0.3], p=[0.58, 0.42])
    for place in _places(pack.width, pack.height, pack.index_x, extent, rng):
        middle = project(view @ place, np.zeros(2))
        if np.abs(middle - SIZE / 2).max() < SIZE / 2 + 0.4 * pack.height / oversampling and len(laid) < 70:
            laid.append((_pick_card(pack, face_down, rng), view @ place))
            canvas.lay(laid[-1][0].picture, laid[-1][1], len(laid))
    if rng.random() < 0.1:
        fingers, skin = textures.hand(SIZE, 0.25 * pack.width / oversampling, rng)
        stamp(canvas.picture, fingers, (SIZE - 1) / 2, (SIZE - 1) / 2, skin)
        canvas.owner[fingers > 128] = 0

    kinds = np.array([0, *(SURFACES.index(face.kind) for face, _ in laid)], np.uint8)
    owner = cv2.copyMakeBorder(canvas.owner, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    indices = [index for number, card in enumerate(laid, 1) for index in _label(*card, number, owner)]
    return Scene(
        photograph(canvas.picture, glyph_height, rng),
        kinds[canvas.owner[4::8, 4::8]],
        np.array(indices, INDEX),
    )


def _pick_card(pack: Pack, face_down: float, rng: np.random.Generator) -> Face:
    if rng.random() < face_down:
        return pack.back
    if rng.random() < 0.03:
        return pack.joker()
    return pack.face(GLYPHS[rng.choice(len(GLYPHS), p=_GLYPH_ODDS / _GLYPH_ODDS.sum())], int(rng.integers(4)))


def _places(
    width: int, height: int, index_x: float, extent: float, rng: np.random.Generator
) -> Iterator[Floats]:
    """Where cards lie, bottom one first: in overlapping rows, in columns, in fans, in heaps or scattered."""
    kind = rng.choice(["rows", "columns", "fans", "heaps", "scattered"], p=[0.32, 0.16, 0.2, 0.14, 0.18])
    if kind in ("rows", "columns"):
        across = width * rng.uniform(0.98, 1.4)
        down = height * (rng.uniform(0.33, 0.75) if kind == "rows" else rng.uniform(0.17, 0.36))
        untidy, missing = rng.uniform(0.005, 0.05), rng.choice([0.03, 0.35])
        for row, y in enumerate(
            np.arange(-extent - rng.uniform(0, down), extent * rng.uniform(0.4, 1.3), down)
        ):
            for x in np.arange(
                -extent - across * (row % 2 / 2 if kind == "rows" else 0), extent + across, across
            ):
                if rng.random() > missing:
                    yield pose(x, y, 0) @ _nudge(untidy * width, untidy, rng)
        return
    room = max(1.0, 4 * extent**2 / (width * height))
    for _ in range(int(np.ceil(room * {"fans": 0.2, "heaps": 0.35, "scattered": rng.uniform(0.3, 1)}[kind]))):
        place = _anywhere(0.8 * extent, rng)
        turn = rng.uniform(0, 0.2)
        for _ in range(1 if kind == "scattered" else rng.integers(2, 9 if kind == "fans" else 5)):
            yield place
            if kind == "fans":
                shift = max(index_x * rng.uniform(1.6, 3.3) - turn * height / 2, -0.1 * width)
                place = place @ pose(shift, rng.normal(0.02, 0.03) * height, turn)
            else:
                place = place @ _nudge(0.13 * width, 0.15, rng)


def _label(face: Face, placement: Floats, number: int, owner: Image) -> Iterator[tuple[object, ...]]:
    """An INDEX for each of a card's corners that shows at all. `owner` has a border of one pixel."""
    middle = (np.array(face.picture.shape[1::-1]) - 1) / 2
    for index in face.indices:
        centre = np.array([index.x, index.y]) - middle
        glyph = centre + _GRID * (index.width, index.height)
        nearby = (centre + (0, 0.7 * index.height) + _GRID * 2.9 * index.height).clip(
            -0.93 * middle, 0.93 * middle
        )
        axes = centre + index.height * np.array([(0, 0), (0, 1), (1, 0)])
        for end in (1, -1):
            points = project(placement, end * np.concatenate([axes, glyph, nearby]))
            x, y = (np.rint(points[3:]).clip(-1, SIZE) + 1).astype(int).T
            on_glyph, around = owner[y, x].reshape(2, -1)
            if (visible := (on_glyph == number).mean()) > 0.2:
                at, reach = points[0], np.abs(centre) / index.height
                covered = (around > number).any()
                yield (
                    at,
                    points[1] - at,
                    points[2] - at,
                    reach,
                    face.glyph,
                    face.suit,
                    centre[0] > 0,
                    covered,
                    visible,
                )


def _anywhere(extent: float, rng: np.random.Generator) -> Floats:
    return pose(rng.uniform(-extent, extent), rng.uniform(-extent, extent), rng.uniform(0, 2 * np.pi))


def _nudge(shift: float, turn: float, rng: np.random.Generator) -> Floats:
    return pose(rng.normal(0, shift), rng.normal(0, shift), rng.normal(0, turn))
