"""Invents the faces that apps draw for small screens: one large rank, and little else."""

import numpy as np

from vision.arrays import Image
from vision.detect.symbols import GLYPHS, middle_of
from vision.training.artwork import Artwork
from vision.training.faces import Face, Index, resized, stamp
from vision.training.packs import COURTS, Pack


class PhonePack(Pack):
    def __init__(self, art: Artwork, glyph_height: float, rng: np.random.Generator) -> None:
        super().__init__(art, glyph_height, rng, on_screen=True)
        self.suit_place = rng.choice(["across", "beside", "below", "none"], p=[0.45, 0.15, 0.12, 0.28])
        self.two_way, self.right_handed = rng.random() < 0.12, rng.random() < 0.06
        self.margin = self.width * rng.uniform(0.03, 0.13)
        self.index_y = glyph_height / 2 + self.height * rng.uniform(0.03, 0.1)
        self.index_x = self.margin + self.lettering.width / 2
        size = min(glyph_height * rng.uniform(0.65, 1.1), 0.36 * self.width)
        self.small_pips = self._cut_pips(size, size * rng.uniform(0.85, 1))
        size = self.height * rng.uniform(0.28, 0.52)
        self.large_pips = self._cut_pips(size, size * rng.uniform(0.85, 1))
        self.large_pip_at = (
            self.width * rng.choice([0.5, 0.5, 0.62]),
            self.height * rng.uniform(0.93, 0.97) - size / 2,
        )
        self.shows_courts, self.large_rank = rng.random() < 0.45, rng.random() < 0.1
        self.papers = [np.full(3, 255.0) if rng.random() < 0.5 else self.paper] * 4
        theme = rng.choice(["light", "dark", "coloured"], p=[0.86, 0.09, 0.05])
        if theme == "dark":
            self.papers = [rng.uniform(20, 60) + rng.uniform(0, 15, 3)] * 4
            pale, red = (
                rng.uniform(200, 250) + rng.uniform(-20, 5, 3),
                rng.uniform((70, 70, 225), (150, 140, 255)),
            )
            self.inks = [pale, red, red, pale]
        elif theme == "coloured":
            self.papers, self.inks = self.inks, self.papers

    def face(self, glyph: str, suit: int) -> Face:
        mask = self.lettering.glyph(glyph)
        mask = resized(mask, min(mask.shape[1], 0.52 * self.width), len(mask))
        x = self.margin + mask.shape[1] / 2
        x = self.width - 1 - x if self.right_handed else x
        self.paper, self.panel, self.inner_frame = self.papers[suit], None, False
        picture = self._blank(suit)
        self._print_middle(picture, glyph, suit)
        for turned in (picture, picture[::-1, ::-1])[: 1 + self.two_way]:
            self._print_index(turned, mask, x, suit)
            if self.suit_place == "across":
                pip = self.small_pips[suit]
                inset = self.margin + pip.shape[1] / 2
                stamp(
                    turned,
                    pip,
                    inset if self.right_handed else self.width - inset,
                    self.index_y,
                    self.inks[suit],
                )
        index = Index(x, self.index_y, self.glyph_height, mask.shape[1])
        suit_by_rank = self.suit_place in ("below", "beside")
        return Face(
            picture, "face", (index,), GLYPHS.index(glyph), suit, middle_of(glyph), self.two_way, suit_by_rank
        )

    def joker(self) -> Face:
        return self.back

    def _glyph_share(self) -> float:
        return self.rng.triangular(0.14, 0.23, 0.36)

    def _print_middle(self, picture: Image, glyph: str, suit: int) -> None:
        top = round(self.index_y + 0.65 * self.glyph_height)
        if self.two_way:
            pip = self.large_pips[suit]
            pip = resized(pip, 0.6 * pip.shape[1], 0.6 * len(pip))
            stamp(picture, pip, self.width / 2, self.height / 2, self.inks[suit])
        elif self.large_rank:  # which is no index
            mask = self.lettering.glyph(glyph)
            scale = min(0.8 * (self.height - top) / len(mask), 0.85 * self.width / mask.shape[1])
            if scale > 1.5:
                mask = resized(mask, scale * mask.shape[1], scale * len(mask))
                stamp(picture, mask, self.width / 2, (top + self.height) / 2, self.inks[suit])
        elif glyph in COURTS and self.shows_courts:
            figure = self.courts[3 * suit + COURTS[glyph]]
            inside = picture[top:-2, 2:-2]
            inside[:] = resized(figure[: len(figure) // 2], inside.shape[1], len(inside))
        else:
            stamp(picture, self.large_pips[suit], *self.large_pip_at, self.inks[suit])


class LabelPack(PhonePack):
    """As a simple web page or a terminal draws cards: rank and suit in the middle, and nothing else."""

    def __init__(self, art: Artwork, glyph_height: float, rng: np.random.Generator) -> None:
        super().__init__(art, glyph_height, rng)
        self.suit_place, self.two_way = rng.choice(["beside", "below"], p=[0.75, 0.25]), False
        size = glyph_height * rng.uniform(0.7, 1.4)
        self.small_pips = self._cut_pips(size, size * rng.uniform(0.8, 1))
        self.width = max(self.width, round(glyph_height * rng.uniform(3.3, 4.5)))
        self.pip_gap = glyph_height * rng.uniform(0.03, 0.35)
        if self.suit_place == "beside" and rng.random() < 0.2:
            self.height = round(glyph_height * rng.uniform(1.7, 2.6))
        self.index_y = self.height / 2 - (self.suit_place == "below") * (size + self.pip_gap) / 2
        self.papers = [paper * rng.uniform(0.65, 1) for paper in self.papers[:1]] * 4
        self.inks = self._choose_inks() if self.papers[0].min() > 110 else [np.full(3, 240.0)] * 4
        self.back = self._print_back()

    def face(self, glyph: str, suit: int) -> Face:
        mask = self.lettering.glyph(glyph)
        self.paper, self.panel, self.inner_frame = self.papers[suit], None, False
        picture = self._blank(suit)
        beside = (self.suit_place == "beside") * (self.small_pips[suit].shape[1] + self.pip_gap)
        x = (self.width - beside) / 2 - 1
        self._print_index(picture, mask, x, suit)
        index = Index(x, self.index_y, self.glyph_height, mask.shape[1])
        return Face(picture, "face", (index,), GLYPHS.index(glyph), suit, middle_of(glyph), two_way=False)

    def _glyph_share(self) -> float:
        return self.rng.uniform(0.12, 0.26)
