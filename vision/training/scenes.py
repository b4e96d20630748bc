"""Random training scenes, with the truth about every index in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.plane import project
from vision.detect.scales import Scales
from vision.detect.symbols import GLYPHS
from vision.training import clutter, textures
from vision.training.arrangements import anywhere, card_places, screen_places
from vision.training.artwork import Artwork
from vision.training.camera import photograph, screenshot, with_moire
from vision.training.canvas import Canvas, camera_view, pose
from vision.training.faces import Face, stamp
from vision.training.packs import Pack
from vision.training.phone_packs import LabelPack, PhonePack

SIZE = 384
INDEX = np.dtype(
    [
        ("at", "f4", 2),
        ("down", "f4", 2),  # the card's axes, each as long as the glyph is high
        ("right", "f4", 2),
        ("reach", "f4", 2),  # from the glyph to the card's middle, sideways and down, in glyph heights
        ("glyph", "i8"),
        ("suit", "i8"),
        ("middle", "i8"),
        ("suit_shows", "?"),  # beside the rank, and clear of other cards and the picture's edge
        ("on_right", "f4"),
        ("covered", "f4"),  # another card lies on this one, close by
        ("visible", "f4"),  # the share of the glyph that shows
    ]
)
SURFACES = ("table", "face", "back")
# Glyphs that are easily taken for one another, such as B and 8, get the most practice.
_PRACTICE = dict.fromkeys("VHE1TДR", 0.5) | {"D": 0.8, "Q": 1.6} | dict.fromkeys("8JKA", 1.2)
_GLYPH_ODDS = np.array([_PRACTICE.get(glyph, 1) for glyph in GLYPHS])
_GRID = np.dstack(np.meshgrid(*[np.linspace(-0.45, 0.45, 4)] * 2)).reshape(-1, 2)
_MOST_CARDS = 70
_LEAST_REACH = 0.4, 0.7  # a rank in the middle of its card has none, and the reader gives its logarithm


@dataclass(frozen=True)
class Scene:
    scales: Scales
    surfaces: Image  # an index into SURFACES for every eighth pixel
    indices: Floats  # of INDEX
    glyph_height: float  # in pixels, mid-picture, between its foreshortened and its full height

    @property
    def picture(self) -> Image:
        return self.scales.image


def render_scene(art: Artwork, rng: np.random.Generator) -> Scene:
    medium = rng.choice(["table", "screenshot", "photo of a screen"], p=[0.72, 0.23, 0.05])
    on_screen = medium != "table"
    # Most scenes are in the finder's range. The rest show it how cards look when too large or too small.
    low, high = [(7, 14), (12, 26), (28, 60), (2.5, 6)][rng.choice(4, p=[0.52, 0.33, 0.09, 0.06])]
    glyph_height = float(np.exp(rng.uniform(np.log(low), np.log(high))))
    steepest = {"table": rng.choice([20, 45, 63], p=[0.38, 0.32, 0.3]), "screenshot": 0}.get(medium, 35)
    tilt = np.radians(rng.uniform(max(0, steepest - 25), steepest))
    oversampling = rng.uniform(1.3, 1.8) if glyph_height < 17 else 1.1
    printed = glyph_height * oversampling / np.cos(tilt) ** 0.5
    design = (None, PhonePack, LabelPack)[rng.choice(3, p=[0.38, 0.37, 0.25]) if on_screen else 0]
    pack = design(art, printed, rng) if design else Pack(art, printed, rng, on_screen)
    view = _view(medium, tilt, rng) @ pose(0, 0, 0, 1 / oversampling)
    width, height, extent = pack.width / oversampling, pack.height / oversampling, 0.6 * SIZE * oversampling

    if on_screen:
        canvas = Canvas(clutter.app_window(art, SIZE, (width, height), rng), rng.choice([0, 0.4, 0.7]))
        places = screen_places(pack.width, pack.height, pack.index_y + printed / 2, extent, rng)
    else:
        canvas = Canvas(textures.table(art, SIZE, rng), shadow=rng.uniform(0.1, 0.75))
        places = card_places(pack.width, pack.height, pack.index_x, extent / np.cos(tilt) ** 0.5, rng)
    for _ in range(rng.choice(3, p=[0.75, 0.25, 0] if on_screen else [0.6, 0.28, 0.12])):
        thing = (clutter.box if rng.random() < 0.55 else clutter.page)(
            art, float(np.clip(printed, 7, 26)), rng
        )
        place = anywhere(0.8 * extent, rng)
        if on_screen:  # upright, and as often light on dark
            thing, place = 255 - thing if rng.random() < 0.5 else thing, pose(place[0, 2], place[1, 2], 0)
        canvas.lay(thing, view @ place, 0)
    in_view = (
        view @ place
        for place in places
        if np.abs(project(view @ place, np.zeros(2)) - SIZE / 2).max() < SIZE / 2 + 0.4 * height
    )
    laid = _lay_cards(canvas, pack, islice(in_view, _MOST_CARDS), on_screen, rng)
    if not on_screen and rng.random() < 0.15:
        clutter.scatter_chips(art, canvas.picture, canvas.owner, min(0.31 * width, 90), np.cos(tilt), rng)
    if not on_screen and rng.random() < 0.1:
        fingers, skin = clutter.hand(SIZE, 0.25 * width, rng)
        stamp(canvas.picture, fingers, (SIZE - 1) / 2, (SIZE - 1) / 2, skin)
        canvas.owner[fingers > 128] = 0

    if medium == "screenshot":
        picture = screenshot(canvas.picture, rng)
    else:
        lit = with_moire(canvas.picture, rng) if on_screen else canvas.picture
        picture = photograph(lit, glyph_height * np.cos(tilt) ** 0.25, rng)
    kinds = np.array([0, *(SURFACES.index(face.kind) for face, _ in laid)], np.uint8)
    owner = cv2.copyMakeBorder(canvas.owner, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    indices = [index for number, card in enumerate(laid, 1) for index in _label(*card, number, owner)]
    return Scene(Scales(picture), kinds[canvas.owner[4::8, 4::8]], np.array(indices, INDEX), glyph_height)


def _view(medium: str, tilt: float, rng: np.random.Generator) -> Floats:
    """A screen is upright, or nearly. Cards on a table most often face the camera, which is held level."""
    distance = rng.uniform(3, 7) * SIZE
    roll, turn = rng.normal(0, 0.12, 2) * (medium != "screenshot")
    if medium == "table" and rng.random() < 0.75:
        roll, turn = rng.uniform(0, 2 * np.pi, 2)
    return np.asarray(camera_view(SIZE, SIZE, tilt, roll, distance) @ pose(0, 0, turn))


def _lay_cards(
    canvas: Canvas, pack: Pack, placements: Iterable[Floats], on_screen: bool, rng: np.random.Generator
) -> list[tuple[Face, Floats]]:
    face_down = rng.choice([0.04, 0.3], p=[0.65, 0.35])
    dimming = rng.uniform(0.4, 0.85) if on_screen and rng.random() < 0.35 else 1
    worn = not on_screen and rng.random() < 0.25
    laid = []
    for number, placement in enumerate(placements, 1):
        face = _pick_card(pack, face_down, rng)
        picture = face.picture
        if dimming < 1 and rng.random() < 0.7:
            picture = cv2.convertScaleAbs(picture, alpha=dimming)
        if worn:
            picture, placement = _bent(picture, placement, rng)
        canvas.lay(picture, placement, number)
        laid.append((face, placement))
    return laid


def _bent(picture: Image, placement: Floats, rng: np.random.Generator) -> tuple[Image, Floats]:
    """A card that does not lie flat: it leans out of the table's plane, and its ends catch other light."""
    height, width = picture.shape[:2]
    lean = np.eye(3)
    lean[:2, :2] += rng.normal(0, 0.045, (2, 2))
    lean[2, :2] = rng.normal(0, 0.07, 2) / (width, height)
    shading = cv2.resize(rng.uniform(185, 255, (3, 2)).astype(np.uint8), (width, height))
    return cv2.multiply(picture, cv2.merge([shading] * 3), scale=1 / 245), placement @ lean


def _pick_card(pack: Pack, face_down: float, rng: np.random.Generator) -> Face:
    if rng.random() < face_down:
        return pack.back
    if rng.random() < 0.03:
        return pack.joker()
    return pack.face(GLYPHS[rng.choice(len(GLYPHS), p=_GLYPH_ODDS / _GLYPH_ODDS.sum())], int(rng.integers(4)))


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
        for end in (1, -1)[: 1 + face.two_way]:
            points = project(placement, end * np.concatenate([axes, glyph, nearby]))
            x, y = (np.rint(points[3:]).clip(-1, SIZE) + 1).astype(int).T
            on_glyph, around = owner[y, x].reshape(2, -1)
            if (visible := (on_glyph == number).mean()) > 0.2:
                at, reach = points[0], np.maximum(np.abs(centre) / index.height, _LEAST_REACH)
                covered = (around > number).any()
                yield (
                    at,
                    points[1] - at,
                    points[2] - at,
                    reach,
                    face.glyph,
                    face.suit,
                    face.middle,
                    face.suit_by_rank and (around == number).mean() > 0.8,
                    centre[0] > 0,
                    covered,
                    visible,
                )
