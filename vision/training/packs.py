"""Invents a pack of cards and prints its faces."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.symbols import GLYPHS, middle_of
from vision.training.artwork import Artwork, trimmed
from vision.training.faces import Face, Index, filled, resized, stamp
from vision.training.lettering import Lettering, distorted
from vision.training.textures import clouds, ornament, random_colour, snippet, writing

# Pip positions for the top half and the middle, from -1 to 1 across and down; the rest is the half turned.
_PAIR, _WAIST, _INNER = [(-1, -1), (1, -1)], [(-1, 0), (1, 0)], [(-1, -1 / 3), (1, -1 / 3)]
_PIPS: dict[str, tuple[list[tuple[float, float]], list[tuple[float, float]]]] = {
    "2": ([(0, -1)], []),
    "3": ([(0, -1)], [(0, 0)]),
    "4": ([*_PAIR], []),
    "5": ([*_PAIR], [(0, 0)]),
    "6": ([*_PAIR], [*_WAIST]),
    "7": ([*_PAIR], [*_WAIST, (0, -0.5)]),
    "8": ([*_PAIR, (0, -0.5)], [*_WAIST]),
    "9": ([*_PAIR, *_INNER], [(0, 0)]),
    "10": ([*_PAIR, *_INNER, (0, -2 / 3)], []),
}
_RARER_PIPS: dict[str, tuple[list[tuple[float, float]], list[tuple[float, float]]]] = {
    "7": ([*_PAIR], [*_WAIST, (0, 0)]),
    "8": ([*_PAIR, *_INNER], []),
    "9": ([*_PAIR, (0, -1)], [*_WAIST, (0, 0)]),
}
COURTS = {"J": 0, "B": 0, "V": 0, "Q": 1, "D": 1, "Д": 1, "K": 2, "R": 2, "H": 2}


class Pack:
    """A pack of the classic design, whose rank glyphs are `glyph_height` pixels high.

    One that is drawn `on_screen` takes more liberties than a printer would.
    """

    def __init__(
        self, art: Artwork, glyph_height: float, rng: np.random.Generator, on_screen: bool = False
    ) -> None:
        self.art, self.rng, self.glyph_height = art, rng, glyph_height
        self.jumbo = rng.random() < 0.13
        self.height = round(glyph_height / self._glyph_share())
        self.width = round(self.height * rng.uniform(0.62, 0.76 if on_screen else 0.73))
        self.lettering = Lettering(art, glyph_height, rng, typeset=on_screen and rng.random() < 0.7)
        self.four_indices = rng.random() < (0.15 if self.jumbo or on_screen else 0.4)
        self.right_handed = on_screen and not self.four_indices and rng.random() < 0.2
        self.two_way = not on_screen or (not self.right_handed and rng.random() < 0.75)
        odds = (
            [0.3, 0.1, 0.6] if self.right_handed else [0.7, 0.15, 0.15] if on_screen else [0.98, 0.01, 0.01]
        )
        self.suit_place = rng.choice(["below", "beside", "none"], p=odds)
        self.index_x = self.lettering.width * 0.65 + self.width * rng.uniform(0.012, 0.06)
        self.index_y = glyph_height / 2 + self.height * rng.uniform(0.012 if on_screen else 0.022, 0.07)
        self.pip_gap = glyph_height * rng.triangular(0.04, 0.15, 0.55)
        self.paper = 250 - rng.uniform(0, 1) ** 3 * np.array([70, 28, 14])
        self.panel = (
            self.paper * (rng.uniform(0.5, 0.9), rng.uniform(0.9, 1), 1) if rng.random() < 0.14 else None
        )
        self.outline = np.full(3, rng.uniform(0, 190)) if on_screen and rng.random() < 0.6 else None
        self.inner_frame = rng.random() < (0.25 if on_screen else 0.04)
        self.silhouettes = on_screen and rng.random() < 0.2
        self.inks = self._choose_inks()
        self.courts = art.courts[rng.integers(len(art.courts))]
        self.court_wash = rng.uniform(0.3, 0.85) if rng.random() < 0.35 else 0
        self.framed = rng.random() < 0.7
        self.frame_ink = [(30, 30, 30), (150, 70, 30), (40, 40, 190)][rng.choice(3, p=[0.6, 0.3, 0.1])]
        pip_height = glyph_height * rng.triangular(0.5, 0.72, 1.05)
        self.small_pips = self._cut_pips(
            pip_height, min(pip_height * rng.uniform(0.68, 1), 1.7 * self.index_x)
        )
        pip_height = self.height * (rng.uniform(0.1, 0.15) if self.jumbo else rng.uniform(0.13, 0.205))
        self.large_pips = self._cut_pips(pip_height, pip_height * rng.uniform(0.75, 0.98))
        beside_index = (
            self.index_x + self.lettering.width * 0.55 + self.large_pips[0].shape[1] * rng.uniform(0.35, 0.7)
        )
        self.pip_x = min(max(beside_index, self.width * rng.uniform(0.24, 0.31)), self.width * 0.41)
        low = self.jumbo or self.suit_place == "beside"
        self.pip_y = self.height * (rng.uniform(0.24, 0.32) if low else rng.uniform(0.14, 0.23))
        self.back = self._print_back()

    def face(self, glyph: str, suit: int) -> Face:
        picture, mask = self._blank(suit), self.lettering.glyph(glyph)
        # Now and then the middle belongs to another card, or a large pip nearby would pass for proof of an 8.
        body = glyph if self.rng.random() < 0.8 else GLYPHS[self.rng.integers(len(GLYPHS))]
        if body in COURTS:
            self._print_court(picture, COURTS[body], suit)
        elif body in _PIPS:
            picture = self._with_pips(picture, body, suit)
        else:
            self._print_ace(picture, suit)
        left = max(self.index_x, mask.shape[1] / 2 + 1)
        right = self.width - 1 - left
        columns = [left, right] if self.four_indices else [right] if self.right_handed else [left]
        for _ in range(1 + self.two_way):
            picture = cv2.flip(picture, -1) if self.two_way else picture
            for x in columns:
                self._print_index(picture, mask, x, suit)
        indices = tuple(Index(x, self.index_y, self.glyph_height, mask.shape[1]) for x in columns)
        labels = GLYPHS.index(glyph), suit, middle_of(body), self.two_way, self.suit_place != "none"
        return Face(picture, "face", indices, *labels)

    def _glyph_share(self) -> float:
        """Of the card's height."""
        return self.rng.uniform(0.125, 0.21) if self.jumbo else self.rng.triangular(0.055, 0.088, 0.125)

    def _blank(self, suit: int) -> Image:
        picture = filled(self.width, self.height, self.paper)
        inset = max(1, round(self.index_x * self.rng.uniform(0.5, 0.9)))
        if self.panel is not None:
            picture[inset:-inset, inset:-inset] = self.panel
        if self.inner_frame:
            far = self.width - 1 - inset, self.height - 1 - inset
            cv2.rectangle(picture, (inset, inset), far, (self.paper * 0.6).tolist())
            across, down = round(2.2 * self.index_x), round(self.index_y + self.glyph_height)
            for turned in (picture, picture[::-1, ::-1]):
                turned[:down, :across] = turned[:down, -across:] = self.paper
        if self.outline is not None:
            cv2.rectangle(picture, (0, 0), (self.width - 1, self.height - 1), self.outline.tolist(), 2)
        return picture

    def _print_index(self, picture: Image, mask: Image, x: float, suit: int) -> None:
        pip, ink = self.small_pips[suit], self.inks[suit]
        stamp(picture, mask, x, self.index_y, ink)
        if self.suit_place == "below":
            stamp(picture, pip, x, self.index_y + (self.glyph_height + len(pip)) / 2 + self.pip_gap, ink)
        elif self.suit_place == "beside":
            step = (mask.shape[1] + pip.shape[1]) / 2 + self.pip_gap
            stamp(picture, pip, x + step * np.sign(self.width / 2 - x), self.index_y, ink)

    def _with_pips(self, picture: Image, numeral: str, suit: int) -> Image:
        mirrored, middle = _PIPS[numeral]
        if numeral in _RARER_PIPS and self.rng.random() < 0.15:
            mirrored, middle = _RARER_PIPS[numeral]
        centre = np.array([self.width, self.height]) / 2
        for half in range(2):
            picture = cv2.flip(picture, -1)
            for place in mirrored + middle * half:
                x, y = centre + place * (centre - (self.pip_x, self.pip_y))
                stamp(picture, self.large_pips[suit], x, y, self.inks[suit])
        return cv2.flip(picture, -1) if self.two_way and self.rng.random() < 0.5 else picture

    def joker(self) -> Face:
        picture = resized(self.art.jokers[self.rng.integers(len(self.art.jokers))], self.width, self.height)
        if self.rng.random() < 0.6:  # JOKER down the side, where an index would be
            size, ink = self.glyph_height * self.rng.uniform(0.5, 0.9), self.inks[self.rng.integers(4)]
            for _ in range(2):
                picture[:, : round(2 * self.index_x)] = 250
                for row, letter in enumerate("JOKER"):
                    mask = resized(self.lettering.font[letter], size * 0.8, size)
                    stamp(picture, mask, self.index_x, self.index_y + row * size * 1.15, ink)
                picture = cv2.flip(picture, -1)
        return Face(picture)

    def _choose_inks(self) -> list[Floats]:
        rng = self.rng
        black = rng.uniform(5, 55) + rng.uniform(-5, 8, 3)
        red = np.array([rng.uniform(15, 85), rng.uniform(10, 65), rng.uniform(165, 250)])
        if rng.random() < 0.07:
            diamond = (200, 80, 20) if rng.random() < 0.7 else (20, 140, 240)
            return [rng.uniform(-15, 15, 3) + (45, 130, 20), rng.uniform(-15, 15, 3) + diamond, red, black]
        return [black, red, red, black]

    def _cut_pips(self, height: float, width: float) -> list[Image]:
        shapes = self.art.pips[self.rng.integers(len(self.art.pips))]
        widths = width * np.array([1.06, 0.9, 1, 0.97]) * self.rng.uniform(0.92, 1.08, 4)
        return [
            resized(trimmed(distorted(shape, self.rng)), w, height)
            for shape, w in zip(shapes, widths, strict=True)
        ]

    def _print_court(self, picture: Image, court: int, suit: int) -> None:
        rng, (height, width) = self.rng, picture.shape[:2]
        clear = round(self.index_x + self.lettering.width * rng.uniform(0.55, 0.85))
        x = min(clear if self.framed else round(self.index_x * rng.uniform(0.6, 1.6)), width // 3)
        y = round(height * rng.uniform(0.05, 0.12))
        figure = resized(self.courts[3 * suit + court], width - 2 * x, height - 2 * y)
        if self.court_wash:  # some printers leave much of a figure nearly white, and use other inks
            pale = clouds(figure.shape[1], len(figure), width / 4, width / 4, rng)
            pale = self.court_wash * (pale + pale[::-1, ::-1] + 0.7).clip(0, 1)[..., None]
            figure = figure[..., rng.permutation(3)] if rng.random() < 0.3 else figure
            figure = (figure + (250.0 - figure) * pale).astype(np.uint8)
        if self.silhouettes:
            dark = cv2.blur(figure[..., 1], (1 + width // 6,) * 2)
            figure = filled(width - 2 * x, height - 2 * y, (250, 250, 250))
            shape = (dark < np.percentile(dark, 40)).astype(np.uint8) * 255
            stamp(figure, shape, width / 2 - x, height / 2 - y, self.inks[suit])
        inside = picture[y:-y, x:-x]
        inside[:] = cv2.multiply(inside, figure[:, ::-1] if rng.random() < 0.3 else figure, scale=1 / 250)
        if self.framed or rng.random() < 0.3:
            cv2.rectangle(picture, (x, y), (width - 1 - x, height - 1 - y), self.frame_ink, 1 + height // 300)
        notch, pip = round(self.index_y + 1.6 * self.glyph_height), self.large_pips[suit]
        beside, on_bare_paper = rng.random() < 0.65, rng.random() < 0.6
        for turned in (picture, picture[::-1, ::-1]):
            if x < clear:
                paper = self.paper if self.panel is None or self.framed else self.panel
                turned[y:notch, x:clear] = paper
                if self.four_indices or self.right_handed:
                    turned[y:notch, -clear:-x] = paper
            if beside and on_bare_paper:
                turned[y + 2 : y + round(1.3 * len(pip)), clear + 2 : clear + round(1.3 * pip.shape[1])] = (
                    self.paper
                )
            if beside:
                stamp(turned, pip, clear + pip.shape[1] * 0.6, y + len(pip) * 0.62, self.inks[suit])

    def _print_ace(self, picture: Image, suit: int) -> None:
        rng, pip = self.rng, self.large_pips[suit]
        middle = self.width / 2, self.height / 2
        if suit == 3 and rng.random() < 0.6:  # the maker's ornate ace of spades, with its small print
            shape = resized(pip, self.width * rng.uniform(0.4, 0.6), self.height * rng.uniform(0.35, 0.5))
            lace = ornament(self.art, shape.shape[1], shape.shape[0], rng)[..., 1]
            stamp(picture, shape * (lace <= np.median(lace)), *middle, self.inks[suit])
            for row in (0.78, 0.84):
                stamp(
                    picture,
                    writing(self.art, self.height * 0.03, rng),
                    middle[0],
                    row * self.height,
                    self.inks[suit],
                )
        else:
            scale = rng.choice([1, rng.uniform(1, 2.2)])
            stamp(picture, resized(pip, pip.shape[1] * scale, len(pip) * scale), *middle, self.inks[suit])

    def _print_back(self) -> Face:
        rng = self.rng
        border = round(self.width * rng.uniform(0.03, 0.1)) if rng.random() < 0.8 else 0
        picture = filled(self.width, self.height, self.paper if rng.random() < 0.9 else random_colour(rng))
        print_design = ornament if rng.random() < 0.88 else snippet
        design = print_design(self.art, self.width - 2 * border, self.height - 2 * border, rng)
        picture[border : self.height - border, border : self.width - border] = design
        return Face(picture, "back")
