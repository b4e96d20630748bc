"""Takes published decks and fonts apart into the pieces from which new packs are printed."""

import gzip
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import resvg_py
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from pyramid_core.cards import SUITS
from vision.arrays import Image
from vision.detect.symbols import GLYPHS, NUMERALS
from vision.training import sources

WIDTH, HEIGHT = 400, 580
_CYRILLIC = ("Д",)
_LATIN = tuple(sorted({*GLYPHS, *"0OICFGLMNPSUWXYZacdeghiklmnorstuy"} - {*_CYRILLIC}))
# Each deck's letters for ace, jack, queen and king; "?" where its index is not to be used.
GNOME_DECKS = {
    "ancient_french": "1VDR",
    "anglo": "AJQK",
    "anglo_bitmap": "AJQK",
    "anglo_modern": "AJQK",
    "anglo_poker": "AJQK",
    "atlasnye": "AJQK",
    "atlasnye_skat": "ABDK",
    "bellot": "AJQK",
    "berlin": "ABDK",
    "dondorf": "AJQK",
    "gnomangelo_bitmap": "AJQK",
    "guyenne-classic": "A???",
    "lattmann": "ABDK",
    "neoclassical": "AJQK",
    "orell": "A???",
    "paris": "AJQK",
    "plastic": "AJQK",
    "rheinland": "ABDK",
    "slavic_costumes": "????",
    "tarocco": "A?DR",
    "tigullio": "AJQK",
}


@dataclass
class Artwork:
    """Ink masks (255 is ink) and colour pictures, cropped tight."""

    fonts: list[list[dict[str, Image]]] = field(default_factory=list)  # family, weight, glyph
    deck_glyphs: list[dict[str, Image]] = field(default_factory=list)
    pips: list[list[Image]] = field(default_factory=list)  # deck, suit
    courts: list[list[Image]] = field(default_factory=list)  # deck, then jack to king within each suit
    jokers: list[Image] = field(default_factory=list)
    backs: list[Image] = field(default_factory=list)
    photographs: list[Image] = field(default_factory=list)


def load_artwork(folder: Path) -> Artwork:
    """Fetches and prepares the artwork the first time, and keeps it in `folder`."""
    kept = folder / "artwork.pickle"
    if not kept.exists():
        sources.fetch(folder)
        art = Artwork()
        for family in sources.font_families(folder):
            art.fonts.append(list(map(_font, family)))
        for name, letters in GNOME_DECKS.items():
            take_apart(_gnome_cards(sources.gnome_deck(folder, name)), letters, art)
        take_apart(_npm_cards(sources.npm_deck(folder)), "AJQK", art)
        art.photographs = list(map(_photograph, sources.photographs(folder)))
        kept.write_bytes(pickle.dumps(art))
    loaded: Artwork = pickle.loads(kept.read_bytes())
    return loaded


def trimmed(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[y : y + height, x : x + width].copy()


def _font(path: Path) -> dict[str, Image]:
    glyphs = font_glyphs(ImageFont.truetype(path, 90))
    if cyrillic := sources.cyrillic_font(path):
        glyphs |= font_glyphs(ImageFont.truetype(cyrillic, 90), _CYRILLIC)
    return glyphs


def font_glyphs(font: ImageFont.FreeTypeFont, wanted: Sequence[str] = _LATIN) -> dict[str, Image]:
    glyphs = {}
    for glyph in wanted:
        sheet = Pillow.new("L", (220, 180))
        ImageDraw.Draw(sheet).text((30, 20), glyph, fill=255, font=font)
        glyphs[glyph] = trimmed(np.asarray(sheet))
    return glyphs


def _photograph(path: Path) -> Image:
    with Pillow.open(path) as picture:
        picture.thumbnail((900, 900))
        return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def _render(svg: str, width: int, size: tuple[int, int]) -> Image:
    png = resvg_py.svg_to_bytes(svg_string=svg, width=width, background="#fff")
    picture = cv2.imdecode(np.frombuffer(bytes(png), np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _gnome_cards(path: Path) -> list[Image]:
    """Ace to king of each suit, a joker and a back."""
    sheet = _render(gzip.decompress(path.read_bytes()).decode(), 13 * WIDTH, (13 * WIDTH, 5 * HEIGHT))
    cells = [cell for row in np.vsplit(sheet, 5) for cell in np.hsplit(row, 13)]
    return [*cells[:53], cells[54]]


def _npm_cards(folder: Path) -> list[Image]:
    names = [f"{rank}{suit}" for suit in SUITS for rank in range(1, 14)] + ["joker", "back"]
    return [_render((folder / f"{name}.svg").read_text(), WIDTH, (WIDTH, HEIGHT)) for name in names]


def take_apart(cards: list[Image], letters: str, art: Artwork) -> None:
    def inner(card: Image, x: float, y: float) -> Image:
        part = card[round(y * HEIGHT) : -round(y * HEIGHT), round(x * WIDTH) : -round(x * WIDTH)]
        return cv2.resize(part, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)

    art.courts.append(
        [inner(cards[13 * suit + rank], 0.18, 0.09) for suit in range(4) for rank in (10, 11, 12)]
    )
    art.jokers.append(inner(cards[52], 0.025, 0.02))
    art.backs.append(inner(cards[53], 0.07, 0.05))
    art.pips.append([_centre_pip(cards[13 * suit + 2]) for suit in range(4)])
    index_pips = [_index(cards[13 * suit + 1])[1] for suit in range(4)]
    if all(pip.size for pip in index_pips):
        art.pips.append(index_pips)
    glyphs = {}
    for rank, glyph in enumerate((letters[0], *NUMERALS, *letters[1:])):
        # Court figures run into some indices, so take the narrowest of the four suits' cuts.
        cuts = [
            cut for suit in range(4) if (cut := _index(cards[13 * suit + rank])[0]).shape[0] > 0.05 * HEIGHT
        ]
        if cuts and glyph != "?":
            glyphs[glyph] = sorted(cuts, key=np.size)[len(cuts) // 3]
    art.deck_glyphs.append(glyphs)


def _ink(part: Image) -> Image:
    green = part[..., 1].astype(np.float32)
    paper, ink = np.percentile(green, (85, 2))
    return np.asarray(np.clip((paper - 12 - green) / max(paper - ink - 30, 60), 0, 1) * 255, np.uint8)


def _only(mask: Image, keep: Image) -> Image:
    return trimmed(mask * cv2.dilate(keep.astype(np.uint8), np.ones((3, 3), np.uint8)))


def _centre_pip(three: Image) -> Image:
    mask = _ink(three[int(0.36 * HEIGHT) : int(0.64 * HEIGHT), int(0.25 * WIDTH) : int(0.75 * WIDTH)])
    _, labels, stats, _ = cv2.connectedComponentsWithStats((mask > 110).astype(np.uint8))
    return _only(mask, labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())


def _index(card: Image) -> tuple[Image, Image]:
    """The rank glyph and the small pip in the top left corner; empty where there is none."""
    mask = _ink(card[: int(0.33 * HEIGHT), : int(0.24 * WIDTH)])
    _, labels, stats, centres = cv2.connectedComponentsWithStats((mask > 110).astype(np.uint8))
    blobs = [
        blob
        for blob, (x, y, width, height, area) in enumerate(stats)
        if blob and area > 60 and x + width < mask.shape[1] and 20 < height < 0.19 * HEIGHT
        if centres[blob, 0] < 0.18 * WIDTH and y > 2
    ]
    glyph = [blob for blob in blobs if centres[blob, 1] < 0.125 * HEIGHT]
    pip = [blob for blob in blobs if blob not in glyph][:1]
    return _only(mask, np.isin(labels, glyph)), _only(mask, np.isin(labels, pip))
