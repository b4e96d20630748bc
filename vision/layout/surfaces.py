"""Where faces and backs lie on the table, whether or not an index was read on them.

A layout must account for these. The finder's map of surfaces takes a pale table for a face and a patterned
one for a back, and misses plain backs, so colour, ink and shape have a say.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Bools, Floats, Image
from vision.layout.places import CORNERS, grid
from vision.layout.tabletop import Tabletop

CARD_AREA = 1.4  # square card widths
PIXELS = 16  # to a card's width: a pip is three across

# Set on rendered tables.
_CRACK = 0.15  # card widths: a thinner gap is filled
_NARROWEST = 0.5  # card widths: a thinner strip is the edge of a pile, or a badly placed frame
_CARD_SIDES = (0.72, 1.4), (1.0, 1.95)  # card widths: the shorter and longer sides of a card or a neat pile
_STOCK_SIDES = (0.55, 1.38), (0.8, 1.85)
_CORNERED = 0.93  # an ellipse fills 0.79 of its rectangle, and a map's coarse pixels add about 0.1
_OBLONG, _MOST_OF_A_CARD = 1.25, 0.85  # a ratio of sides, and an area in cards
_RECTANGULAR = 0.72  # of its bounding rectangle, that a card fills

# These were set on rendered tables and on photos of other games.
_PAPER_TINT = 0.2  # the most that paper's colour varies over a table, in the logarithm of a ratio of channels
_TABLE_TINT, _TABLE_BRIGHTNESS = 0.06, 0.15  # likewise, within which a spot is just the table's colour
_DEEPEST_SHADOW = 0.25  # of the paper's usual brightness
_MOST_PLAIN_BACKS = 4  # cards' worth of the table's own colour: any more is a pattern on the table
_INK = 0.72  # of the paper's brightness nearby
_LEAST_INK = 0.008  # of a face's area: an ace has about twice this
_WIDEST_INK = 0.45  # card widths, of a mark that the paper is closed over
_NEAR_INK = 0.45  # card widths: all of a face is this near some
_INK_GROWN, _INK_SHRUNK = 0.7, 0.45  # card widths: the squares that make faces of the ink on a pale table
_FEW_LIKE_TABLE = 0.1  # the share of cards with the table's colour, below which that colour is no paper
_PALE_TABLE = 0.3  # the share of the bare table that passes for paper
_FRAME_SLACK = 0.13  # card widths by which a card may overstep its frame
_EDGE = 0.06  # card widths beyond its frame, where a card still colours the table
_PATCHY = 0.3  # card widths: on a finely patterned back, the finder may mark only the rim
_BACK_CRACK = 0.25  # card widths: a thinner gap in a plain back is filled
_SOLID, _CERTAIN = 0.9, 0.99  # presence
_NEARBY = 1.5  # card widths
_JUST_ABOVE = 0.35  # half heights: the strip over a card in which the two that it lies on show
_LEAST_ABOVE, _LEAST_SLOT = 0.03, 0.3  # square card widths
_SHARE_ABOVE = 0.15
_MOST_ABOVE = 12  # regions: a patterned back is in many small ones
_FAINT = 110  # of 255, from the backdrop's colour

# These were set on rendered tables.
_PATTERN = 0.3  # card widths, over which a back's design and its border average out
_NOISE = 8  # of 255: added to each channel, so that a dark one's noise does not count as tint
_LEAST_SPREAD = np.array([0.02, 0.02, 0.45])  # of a table's tints, and of its brightness, which has shadows
_USUAL = 3  # spreads from the table's colour, within which a spot tells what the table is like
_UNLIKE = 5  # and beyond which it is something else
_LEAST_BACK = 0.3 * CARD_AREA * PIXELS**2  # pixels, to take a colour from
_SAMPLE = 1500  # spots, that are enough to tell what the table is like
_MOSTLY = 0.4  # of the way from the table's colour to the back's


@dataclass(frozen=True, eq=False)
class Patch:
    frame: Floats  # of its bounding rectangle, as `DetectedCard.frame`: its longer side runs down
    area: float  # in cards
    points: Floats
    inked_area: float = 0  # the part of a face that is near ink, as all of a card is

    @staticmethod
    def of_card(frame: Floats) -> "Patch":
        return Patch(frame, 1, frame[0] + grid(-1, 1, 1, 5) @ frame[1:], 1)

    @property
    def is_squared_up(self) -> bool:
        """Whether it could be the back of a stock, even half in view, rather than a heap of discards."""
        return self._is_rectangle(_STOCK_SIDES)

    @property
    def has_corners(self) -> bool:
        """As a back has, and a mug has not. The finder rounds them off, but leaves it oblong."""
        across, down = np.linalg.norm(self.frame[1:], axis=1).tolist()
        is_oblong = down > _OBLONG * across and self.area > _MOST_OF_A_CARD
        return bool(is_oblong or self.area * CARD_AREA > _CORNERED * 4 * across * down)

    @property
    def is_card_shaped(self) -> bool:
        return self._is_rectangle(_CARD_SIDES)

    def _is_rectangle(self, limits: Sequence[tuple[float, float]]) -> bool:
        sides = 2 * np.linalg.norm(self.frame[1:], axis=1)
        fits = all(least < side < most for side, (least, most) in zip(sides, limits, strict=True))
        return fits and self.area * CARD_AREA > _RECTANGULAR * float(sides.prod())


def find_patches(mask: Bools, origin: Floats) -> list[Patch]:
    """`origin` is where the mask's first pixel is on the table."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return []
    x, y, reach = max(x - PIXELS, 0), max(y - PIXELS, 0), 2 * PIXELS  # most of the map is empty
    origin = origin + np.array([x, y]) / PIXELS
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(
        solid(mask[y : y + height + reach, x : x + width + reach])
    )
    patches = []
    for label in range(1, count):
        left, top, width, height, area = boxes[label]
        inside = np.argwhere(labels[top : top + height, left : left + width] == label)[:, ::-1]
        points = (inside + (left, top)) / PIXELS + origin
        a, b, c, _ = cv2.boxPoints(cv2.minAreaRect(points.astype(np.float32))).astype(float)
        down = max((b - a) / 2, (c - b) / 2, key=lambda side: float(side @ side))
        across = min(np.hypot(*b - a), np.hypot(*c - b)) / 2
        frame = np.array([(a + c) / 2, (down[1], -down[0]) / (np.hypot(*down) + 1e-9) * across, down])
        patches.append(Patch(frame, area / PIXELS**2 / CARD_AREA, points))
    return patches


def solid(mask: Bools) -> Image:
    """With cracks filled, and thin strips gone."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, square(_NARROWEST).shape)
    return cv2.morphologyEx(
        cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, square(_CRACK)), cv2.MORPH_OPEN, disc
    )


def square(side: float) -> Image:
    return np.ones((round(side * PIXELS) | 1,) * 2, np.uint8)


class Surfaces:
    """Small maps of the table from above."""

    def __init__(self, top: Tabletop) -> None:
        self._top = top
        self._low, high = top.bounds
        self._size = ((high - self._low) * PIXELS).astype(int).clip(2).tolist()
        self._to_table = np.array([[1 / PIXELS, 0, self._low[0]], [0, 1 / PIXELS, self._low[1]], [0, 0, 1]])
        self.shown: Bools = self._warped(np.ones((64, 64), np.uint8), top.to_picture, top.picture.size) > 0
        if top.screen:
            self.shown &= self._warped(top.screen.window, top.to_screen, top.screen.size) > 0
        self.face_chance, self.back_chance = (
            self._warped(chances, top.to_closest, top.closest.size) * self.shown
            for chances in top.closest.surfaces[1:].astype(np.float32)
        )
        if top.screen:  # the finder may miss a face that has no index it knows
            self.face_chance[self._warped(top.screen.whole_cards, top.to_screen, top.screen.size) > 0] = 1

    def _warped(
        self, image: Image, to_picture: Floats, size: tuple[int, int], blending: int = cv2.INTER_LINEAR
    ) -> Image:
        """`image` covers a picture of that size, at any resolution."""
        across, down = np.divide(image.shape[1::-1], size)
        to_image = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
        flags = blending | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(image, to_image @ to_picture @ self._to_table, self._size, flags=flags)

    @cached_property
    def _colours(self) -> Image:
        picture = self._top.picture
        return self._warped(picture.scales.image, self._top.to_picture, picture.size)

    @cached_property
    def _unprinted(self) -> Image:
        """The colours, with the paper closed over the ink."""
        return cv2.morphologyEx(self._colours, cv2.MORPH_CLOSE, square(_WIDEST_INK))

    @cached_property
    def _ink(self) -> Bools:
        here, around = (
            np.minimum(image[..., 0], image[..., 1]) for image in (self._colours, self._unprinted)
        )
        return np.asarray(here < np.float32(_INK) * around)

    @cached_property
    def _shades(self) -> list[Image]:
        return shades(self._unprinted)

    def _difference(self, shade: Floats) -> tuple[Image, Image]:
        """From a shade: in tint, and in brightness."""
        blue, red, green = (
            image - np.float32(value) for image, value in zip(self._shades, shade, strict=True)
        )
        return np.maximum(np.abs(blue), np.abs(red)), green

    @cached_property
    def _surroundings(self) -> Bools:
        """Near the cards. Further off may be the floor, or the desk that a screen stands on."""
        return np.asarray(self.shown & self.mask((card.frame for card in self._top.cards), _NEARBY))

    @cached_property
    def _table_shade(self) -> Floats | None:
        bare = (self._surroundings & (self.face_chance + self.back_chance < 0.5))[::3, ::3]
        return np.array([np.median(image[::3, ::3][bare]) for image in self._shades]) if bare.any() else None

    @cached_property
    def _like_table(self) -> Bools:
        if self._table_shade is None:
            return np.zeros_like(self.shown)
        tint, brightness = self._difference(self._table_shade)
        return np.asarray((tint < _TABLE_TINT) & (np.abs(brightness) < _TABLE_BRIGHTNESS))

    @cached_property
    def _paper(self) -> Bools:
        if not self._top.cards:
            return np.asarray(self.face_chance > 0.5)
        middles = np.array([card.middle for card in self._top.cards])
        shade = np.median([self.at(image, middles) for image in self._shades], 1)
        tint, brightness = self._difference(shade)
        paper = (tint < _PAPER_TINT) & (brightness > np.log(_DEEPEST_SHADOW)) & (self.face_chance > 0.5)
        if self._table_shade is not None and self.at(self._like_table, middles).mean() < _FEW_LIKE_TABLE:
            paper &= ~self._like_table
        return np.asarray(paper & ~self.vacant)

    @cached_property
    def _near_ink(self) -> Bools:
        return _widened(self._ink & self._paper, _NEAR_INK)

    @cached_property
    def is_pale(self) -> bool:
        """Whether the table itself passes for paper, so that only ink shows where a card is."""
        blank = self.shown & ~self._near_ink
        return bool((self._paper & blank).sum() > _PALE_TABLE * blank.sum())

    @cached_property
    def faces(self) -> Bools:
        if not self.is_pale:
            return self._paper
        # A card reaches a little way beyond its ink.
        inked = cv2.dilate((self._ink & self._paper).view(np.uint8), square(_INK_GROWN))
        return np.asarray(self._paper & cv2.erode(inked, square(_INK_SHRUNK)).view(np.bool_))

    @cached_property
    def inked_faces(self) -> Bools:
        return np.asarray(self.faces & self._near_ink)

    @cached_property
    def backs(self) -> Bools:
        """The finder says roughly where, and their colour says exactly."""
        found = self._found_backs
        if self._top.screen:
            return np.asarray(self.rows_of_backs & (~self.inked_faces | _widened(found, _PATCHY)))
        if self._coloured_backs is not None:
            return np.asarray(self._coloured_backs & _widened(found, _NEARBY))
        if found.sum() > _MOST_PLAIN_BACKS * CARD_AREA * PIXELS**2:
            return np.zeros_like(found)
        return cv2.morphologyEx(found.view(np.uint8), cv2.MORPH_CLOSE, square(_BACK_CRACK)).view(np.bool_)

    @cached_property
    def _found_backs(self) -> Bools:
        return np.asarray((self.back_chance > 0.5) & self._faceless & ~self._like_table)

    @cached_property
    def _coloured_backs(self) -> Bools | None:
        likely = _widened(self._found_backs, _PATCHY) & ~self._paper
        return backs_by_colour(self._colours, self._faceless, likely)

    @cached_property
    def rows_of_backs(self) -> Bools:
        """For face-down rows, which lie about the face-up cards."""
        if self._top.screen:
            disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, square(_NARROWEST / 2).shape)
            things = cv2.morphologyEx((self.shown & ~self.vacant).view(np.uint8), cv2.MORPH_OPEN, disc)
            return np.asarray(things.view(np.bool_) & self._faceless)
        backs = backs_by_colour(self._colours, self._faceless, self._surroundings)
        return self.backs if backs is None else backs

    @cached_property
    def _regions(self) -> Floats:
        top = self._top
        assert top.screen
        labels = top.screen.regions.astype(np.float32)
        return self._warped(labels, top.to_screen, top.screen.size, cv2.INTER_NEAREST).astype(int)

    def paper_around(self, frames: Floats, explained: Iterable[Floats]) -> float:
        """How many cards' worth of a screenshot's paper lies close by these frames, and outside all."""
        if not self._top.screen:
            return 0
        near = self.mask(frames, _NARROWEST) & ~self.mask([*frames, *explained], _FRAME_SLACK) & self.shown
        return float(self._top.screen.is_paper[self._regions[near]].sum() / PIXELS**2 / CARD_AREA)

    @cached_property
    def vacant(self) -> Bools:
        """A screenshot's backdrop, and the faint shapes with which an app marks an empty place.

        A plain back is just like one of those, but shows above a face-up card, where no place is empty.
        """
        if not (screen := self._top.screen):
            return np.zeros_like(self.shown)
        regions = self._regions
        frames = [card.facing(np.array([0, 1])) for card in self._top.cards if card.presence > _SOLID]
        above = self.mask(np.vstack([frame[0] - _JUST_ABOVE * frame[2], frame[1:]]) for frame in frames)
        areas, areas_above = (
            np.bincount(regions[part], minlength=len(screen.areas)) / PIXELS**2
            for part in (self.shown, above & self._faceless)
        )
        # A pile beneath the pyramid may have a little of its empty places above it.
        least = max(_LEAST_ABOVE, _SHARE_ABOVE * areas_above[~screen.is_backdrop].sum())
        seen = np.argsort(-areas_above)[: min(np.count_nonzero(areas_above), _MOST_ABOVE)].tolist()
        is_card = screen.is_paper | screen.is_like(
            [at for at in seen if areas_above @ screen.is_like([at]) > least]
        )
        is_faint = np.abs(screen.colours - screen.colours[screen.is_backdrop][0]).max(1) < _FAINT
        is_slot = (areas > _LEAST_SLOT) & is_faint & ~is_card
        is_vacant = screen.is_backdrop | (screen.is_like(np.flatnonzero(is_slot)) & ~is_card)
        return np.asarray(is_vacant[regions] & self.shown)

    @cached_property
    def _faceless(self) -> Bools:
        faces = (card.frame for card in self._top.cards if card.presence > _SOLID)
        return np.asarray(self.shown & ~self.mask(faces, _EDGE))

    @cached_property
    def _read_faces(self) -> list[Floats]:
        """The frames of cards that are face up beyond doubt."""
        return [card.frame for card in self._top.cards if card.shows_both_ends and card.presence > _CERTAIN]

    def at(self, image: Image, points: Floats) -> Floats:
        """What one of the maps holds at these points of the table."""
        x, y = np.moveaxis(np.rint(self.pixels(points)).clip(0, np.array(self._size) - 1).astype(int), -1, 0)
        return np.asarray(image[y, x])

    def pixels(self, points: Floats) -> Floats:
        return np.asarray((points - self._low) * PIXELS)

    def points(self, pixels: Floats) -> Floats:
        return np.asarray(pixels / PIXELS + self._low)

    def share(self, image: Image, frame: Floats, top: float = -0.8, bottom: float = 0.8) -> float:
        """A map's mean over a band of a card, as far as that is in view."""
        points = frame[0] + grid(top, bottom, 0.75, 6) @ frame[1:]
        points = points[self._top.shows(points)]
        return float(self.at(image, points).mean()) if len(points) else 0

    def mask(self, frames: Iterable[Floats], slack: float = 0) -> Bools:
        """Where cards in these frames are."""
        mask = np.zeros(self._size[::-1], np.uint8)
        frames = np.array(list(frames)).reshape(-1, 3, 2)
        for corners in np.rint(16 * self.pixels(frames[:, :1] + CORNERS @ frames[:, 1:])).astype(np.int32):
            cv2.fillConvexPoly(mask, corners, 1, shift=4)
        return _widened(mask.view(np.bool_), slack) if slack else mask.view(np.bool_)

    def face_patches(self, explained: Iterable[Floats]) -> list[Patch]:
        """The faces that lie outside these frames."""
        free = ~self.mask(explained, _FRAME_SLACK)
        if not solid((self.face_chance > 0.5) & free).any():
            return []  # as on most tables, which then need no study of their colours
        patches = find_patches(self.faces & free, self._low)
        return [
            replace(patch, inked_area=patch.area * self.at(self._near_ink, patch.points).mean())
            for patch in patches
            if self.at(self._ink, patch.points).mean() > _LEAST_INK
        ]

    def back_patches(self, explained: Iterable[Floats], *, in_rows: bool = False) -> list[Patch]:
        """The backs that lie outside these frames."""
        backs = self.rows_of_backs if in_rows else self.backs
        return find_patches(backs & ~self.mask(explained, _FRAME_SLACK), self._low)

    def face_down_piles(self, explained: Iterable[Floats]) -> list[Floats]:
        """Their middles. A court card's picture can pass for a back, so cards that were read are left out."""
        free = ~self.mask([*explained, *self._read_faces], _FRAME_SLACK)
        patches = find_patches((self.back_chance > 0.5) & free, self._low)
        if len(patches) != 1 or not (patches[0].is_card_shaped and patches[0].is_squared_up):
            patches = find_patches(self.backs & free, self._low)
        piles = [patch for patch in patches if patch.is_squared_up]
        if (cornered := [pile for pile in piles if pile.has_corners]) or self._coloured_backs is None:
            piles = cornered
        return [pile.frame[0] for pile in piles]


def _widened(mask: Bools, by: float) -> Bools:
    return cv2.dilate(mask.view(np.uint8), square(2 * by)).view(np.bool_)


def shades(colours: Image) -> list[Image]:
    """As logarithms, so that a shadow changes only the last: blue and red against green, and then green."""
    blue, green, red = cv2.split(cv2.log(colours + np.float32(_NOISE)))
    return [blue - green, red - green, green]


def backs_by_colour(colours: Image, bare: Bools, likely: Bools) -> Bools | None:
    """Wherever has the colour that is common in the `likely` parts and is not the table's; None if none is.

    `bare` is all that is in view but for the face-up cards.
    """
    if (bare & likely).sum() < _LEAST_BACK:
        return None
    weights, size = bare.astype(np.float32), square(_PATTERN).shape
    averaged = cv2.blur(colours * weights[..., None], size) / (cv2.blur(weights, size)[..., None] + 1e-6)
    spots = _against_the_table(np.dstack(shades(averaged.clip(0)))[bare])
    unlike = spots[likely[bare] & (np.linalg.norm(spots, axis=1) > _UNLIKE)]
    if len(unlike) < _LEAST_BACK:
        return None
    back = np.median(unlike, 0)
    along = spots @ back / (back @ back)
    aside = np.linalg.norm(spots - along[:, None] * back, axis=1)
    backs = np.zeros_like(bare)
    backs[bare] = (along > _MOSTLY) & (aside < _USUAL + along * np.linalg.norm(back) / 2)
    closed = cv2.morphologyEx(backs.view(np.uint8), cv2.MORPH_CLOSE, square(_PATTERN)).view(np.bool_)
    return np.asarray((solid(closed | ~bare) > 0) & closed)  # a strip beside a face is no sliver


def _against_the_table(spots: Floats) -> Floats:
    """These shades measured from the table's, in units of its own spread. Most of them are the table."""
    sample = spots[:: max(7, len(spots) // _SAMPLE)]
    middle = np.median(sample, 0)
    whitening = np.diag(1 / np.maximum(1.5 * np.median(np.abs(sample - middle), 0), _LEAST_SPREAD))
    # The nearest half first, or a large pyramid would pass for the table's own variety.
    for takes_half in (True, True, False, False, False):
        distances = np.linalg.norm((sample - middle) @ whitening, axis=1)
        usual = sample[distances <= max(np.median(distances), 0 if takes_half else _USUAL)]
        middle = usual.mean(0)
        whitening = np.linalg.cholesky(np.linalg.inv(np.cov(usual.T) + np.diag(_LEAST_SPREAD**2)))
    return np.asarray((spots - middle) @ whitening)
