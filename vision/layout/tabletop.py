"""The picture as if taken from straight above. Points on the table are in card widths."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice
from statistics import median
from typing import TypeVar

import cv2
import numpy as np

from vision.arrays import Bools, Floats
from vision.detect.cards import DetectedCard, find_cards
from vision.detect.corners import Corner, Scan, scan
from vision.detect.plane import project
from vision.detect.scales import INDEX_MARGIN
from vision.detect.sighting import Outline
from vision.layout.perspective import fit_plane, map_frames
from vision.layout.places import CORNERS, Layout, LayoutError, grid
from vision.layout.rereading import reread
from vision.layout.screen_photos import square_on
from vision.layout.screens import Screen, is_screenshot, sized_by_rows, squared_up

T = TypeVar("T")

# Set on rendered tables.
_HORIZON = 0.2  # a mark five times as far off as the cards' median is not on the table
_AROUND_CARDS = 6  # card widths beyond the cards found, within which a pile or a player may lie
_FEW_CARDS, _AROUND_FEW_CARDS = 15, 11  # a whole pyramid may lie face down beyond these
_BOUNDS_GRID = 32  # points each way, tried for being in view
_GLYPH_FROM_ABOVE = 15  # pixels: the readers are at their best from here up
_MOST_PIXELS_FROM_ABOVE = 2_600_000
_MOST_ENLARGEMENT = 4
_MOST_UNAVERAGED = 1.5  # the reduction that a warp may make by itself
_COARSEST, _STEEPEST = 10, 90  # percentiles of the indices' detail and slant: the worst but for a few
_WORTH_ANOTHER_LOOK = 1.2  # how much the view from above must stretch some card
_CARDS_ACROSS = 12  # a picture in which none was found
_EASY, _MOSTLY = 0.95, 0.8  # a clarity, and the share of indices that have it
_LEGIBLE_GLYPH, _GENTLE_SLANT = 13, 1.35  # pixels; and about 40 degrees from overhead
_STEEP = 1.75  # a slant of about 55 degrees
_DISTANT = 0.04  # a card's width, over the side of a square as large as the picture
_SCALE_ERROR = 0.07  # that the thresholds in card widths can bear
_INK_OR_EDGE = 0.78  # of the paper's brightness
_INK_AND_PAPER = 0.7, 95  # percentiles of a band's brightness
_SAME_INDEX = 0.7  # glyph heights


@dataclass(frozen=True, eq=False)
class Tabletop:
    picture: Scan
    to_picture: Floats
    cards: list[DetectedCard]
    is_app: bool
    closest: Scan
    """The best view of the table that has been scanned: the picture, or its copy from above."""
    to_closest: Floats
    screen: Screen | None = None
    """An app's regions, if its cards lie on a smooth backdrop."""
    to_screen: Floats = field(default_factory=lambda: np.eye(3))

    @staticmethod
    def of(seen: Scan) -> "Tabletop":
        return _tabletop(seen, seen.corners, seen, np.eye(3), is_screenshot(seen))

    @property
    def is_steep(self) -> bool:
        """Whether it is seen from so low that a whole pile may have been missed."""
        return bool(self.cards) and bool(
            self.slant(np.array([card.middle for card in self.cards[::4]])).max() > _STEEP
        )

    @property
    def is_distant(self) -> bool:
        """Whether its cards take so little of the picture that the survey may have missed a lone one."""
        widths = self.detail(np.array([card.middle for card in self.cards[::4]]).reshape(-1, 2))[:, 1]
        return bool((widths < _DISTANT * np.sqrt(np.prod(self.picture.size))).any())

    @property
    def is_legible(self) -> bool:
        """Whether indices read so easily here that a second scan would find no others."""
        corners = [corner for card in self.cards for corner in card.corners]
        if not corners or np.mean([corner.clarity > _EASY for corner in corners]) < _MOSTLY:
            return False
        spots = np.array([corner.at for corner in corners])
        glyph = self.detail(spots)[:, 1].min() * corners[0].height
        return (
            bool(glyph > _LEGIBLE_GLYPH and self.slant(spots).max() < _GENTLE_SLANT) and not self.is_distant
        )

    @cached_property
    def from_above(self) -> "Tabletop | None":
        """With what a second scan finds in an upright, enlarged copy. None if it would show nothing new."""
        if not self.cards:
            return None
        corners = [corner for card in self.cards for corner in card.corners]
        low, high = self.bounds
        glyph = float(np.median([corner.height for corner in corners]))
        spots = np.array([corner.at for corner in corners])
        coarsest = np.percentile(self.detail(spots)[:, 1], _COARSEST)
        slant = np.percentile(self.slant(spots), _STEEPEST)
        scale = min(
            _GLYPH_FROM_ABOVE / glyph,
            _MOST_ENLARGEMENT * coarsest,
            np.sqrt(_MOST_PIXELS_FROM_ABOVE / np.prod(high - low)),
        )
        if max(scale / coarsest, slant) < _WORTH_ANOTHER_LOOK and (self.is_app or self.is_legible):
            return None
        to_copy = np.array([[scale, 0, -scale * low[0]], [0, scale, -scale * low[1]], [0, 0, 1]])
        copy_to_picture = self.to_picture @ np.linalg.inv(to_copy)
        copy = scan(
            self._warped(copy_to_picture, scale * (high - low), coarsest / scale), glyph_height=glyph * scale
        )
        found = [c for c in _mapped(copy.corners, copy_to_picture) if self.picture.shows(c.at)]
        corners = _merged(found, self.picture.corners)
        return _tabletop(self.picture, corners, copy, np.linalg.inv(copy_to_picture), self.is_app)

    def reread(self) -> "Tabletop":
        """With a second reading of its doubtful cards. An app's are seen square on the first time."""
        return self if self.is_app else replace(self, cards=reread(self.cards, self.closest, self.to_closest))

    @cached_property
    def as_screen(self) -> "Tabletop | None":
        """A photo of an app, read as its screenshot would be. None if it is no such photo."""
        if self.is_app or (squared := square_on(self.picture)) is None:
            return None
        copy = scan(squared[0])
        top = _tabletop(copy, copy.corners, copy, np.eye(3), is_app=True)
        return (
            replace(top, picture=self.picture, to_picture=squared[1] @ top.to_picture) if top.screen else None
        )

    def _warped(self, to_picture: Floats, size: Floats, reduction: float) -> Floats:
        image = self.picture.scales.image
        if reduction > _MOST_UNAVERAGED:  # a warp takes no averages, and would alias
            image = cv2.resize(image, None, fx=1 / reduction, fy=1 / reduction, interpolation=cv2.INTER_AREA)
            to_picture = np.diag([1, 1, reduction]) @ to_picture
        backdrop = np.median(image[::16, ::16], (0, 1)).tolist()
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            image, to_picture, size.clip(8).astype(int).tolist(), None, flags, borderValue=backdrop
        )

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest coordinates of the part of the table that matters and is in view."""
        middles = np.array([card.middle for card in self.cards] or [np.full(2, _CARDS_ACROSS / 2)])
        centre = np.sort(middles, 0)[len(middles) // 2]
        middles = middles.clip(centre - 3 * _AROUND_CARDS, centre + 3 * _AROUND_CARDS)
        around = _AROUND_CARDS if len(middles) > _FEW_CARDS else _AROUND_FEW_CARDS
        low, high = middles.min(0) - around, middles.max(0) + around
        points = (low + high) / 2 + grid(-1, 1, 1, _BOUNDS_GRID) * (high - low) / 2
        shown, step = (
            np.vstack([points[self.shows(points)], middles]).T.copy(),
            (high - low) / (_BOUNDS_GRID - 1),
        )
        return shown.min(1) - step, shown.max(1) + step

    def shows(self, points: Floats) -> Bools:
        is_ahead = points @ self.to_picture[2, :2] + self.to_picture[2, 2] > 0
        return np.asarray(is_ahead & self.picture.shows(project(self.to_picture, points)))

    def slant(self, points: Floats) -> Floats:
        """How much the picture squeezes the table at each point: 1 from overhead, and 2 from 60 degrees."""
        return np.asarray(np.divide(*self.detail(points).T))

    def detail(self, points: Floats) -> Floats:
        """The most and the fewest pixels that a card's width takes at each point, as it turns."""
        frames = np.hstack([points[:, None], np.tile(np.eye(2), (len(points), 1, 1))])
        steps = map_frames(self.to_picture, frames)[:, 1:]
        return np.asarray(np.linalg.svd(steps, compute_uv=False))

    def colours(self, points: Floats) -> Floats:
        return self.picture.colours(project(self.to_picture, points))

    def shades(self, points: Floats) -> Floats:
        return self.picture.shades(project(self.to_picture, points))

    def shows_ink(self, frame: Floats, top: float, bottom: float) -> bool:
        """Whether a band of a card has ink or an edge in it, as a pale table has not."""
        points = frame[0] + grid(top, bottom, 0.9, 28) @ frame[1:]
        darkest, lightest = np.percentile(self.shades(points), _INK_AND_PAPER)
        return bool(darkest < _INK_OR_EDGE * lightest)

    def surface(self, points: Floats) -> Floats:
        """The mean chances of table, face and back over some points."""
        return self.closest.surface(project(self.to_closest, points))

    def look_again(self, frames: Floats) -> list[DetectedCard | None]:
        """For each of these frames, the card in it if the finder missed one."""
        if not (len(frames) and self.cards):  # without a card, there is no telling where an index would be
            return [None] * len(frames)
        layout = Layout(map_frames(self.to_closest, frames), {})
        found = layout.look_again(self.closest, range(len(frames)), self.cards[0])
        to_table = np.linalg.inv(self.to_closest)
        on_table = dict(zip(found, map_cards(to_table, found.values()), strict=True))
        return [on_table.get(at) for at in range(len(frames))]

    def outlines(self, frames: Floats) -> tuple[Outline, ...]:
        """Where cards on the table are in the picture."""
        corners = project(self.to_picture, frames[:, :1] + CORNERS @ frames[:, 1:])
        return tuple(tuple(map(tuple, outline)) for outline in corners.round(1).tolist())

    def outline(self, frame: Floats) -> Outline:
        return self.outlines(frame[None])[0]


def read_closely(top: Tabletop, read: Callable[[Tabletop], T], is_settled: Callable[[T], bool]) -> T:
    """Reads the picture as it is, and then from above if it is steep, or leaves any doubt, or is refused."""
    try:
        reading = read(top.reread())
    except LayoutError:
        if top.is_legible or (closer := top.from_above) is None:
            raise
    else:
        if (is_settled(reading) and not top.is_steep) or (closer := top.from_above) is None:
            return reading
    return read(closer.reread())


def map_cards(homography: Floats, cards: Collection[DetectedCard]) -> list[DetectedCard]:
    corners = iter(_mapped([corner for card in cards for corner in card.corners], homography))
    return [DetectedCard(tuple(islice(corners, len(card.corners))), card.reach) for card in cards]


def _tabletop(
    picture: Scan, corners: Sequence[Corner], closest: Scan, picture_to_closest: Floats, is_app: bool
) -> Tabletop:
    screen = Screen(picture) if is_app and picture.corners else None
    if screen:
        corners, screen = screen.measured(corners), screen if screen.is_backdrop.any() else None
    if not corners:
        to_picture = np.diag([1, 1, _CARDS_ACROSS / max(picture.size)])
        return Tabletop(picture, to_picture, [], is_app, closest, picture_to_closest @ to_picture)
    glyph = median(corner.height for corner in corners)
    to_table = np.diag([1, 1, glyph]) if is_app else fit_plane(corners, picture.size)
    to_table[2] *= 2 * (median(corner.reach[0] for corner in corners) + INDEX_MARGIN[0])
    nearness = (np.array([corner.at for corner in corners]) @ to_table[2, :2] + to_table[2, 2]).tolist()
    near = list(compress(corners, np.greater_equal(nearness, _HORIZON * abs(median(nearness)))))
    cards = find_cards(sized_by_rows(_mapped(squared_up(near) if is_app else near, to_table)))
    # That scale was the reader's guess at a card's width, which whole cards can better.
    width = median(card.width for card in cards) if cards else 1
    if abs(width - 1) > _SCALE_ERROR:
        to_table[2] *= width
        cards = map_cards(np.diag([1, 1, width]), cards)
    to_picture = np.linalg.inv(to_table)
    return Tabletop(
        picture, to_picture, cards, is_app, closest, picture_to_closest @ to_picture, screen, to_picture
    )


def _mapped(corners: Sequence[Corner], homography: Floats) -> list[Corner]:
    frames = map_frames(homography, np.array([(c.at, c.right, c.down) for c in corners]).reshape(-1, 3, 2))
    return [
        Corner(at, down, right, c.reach, c.presence, c.glyphs, c.suits, c.on_right, c.covered, c.is_belied)
        for c, (at, right, down) in zip(corners, frames, strict=True)
    ]


def _merged(from_above: Sequence[Corner], slanting: Sequence[Corner]) -> list[Corner]:
    """Each index once. Where both scans read it they share a vote, and the pose is that from above."""
    corners = list(from_above)
    places = np.array([corner.at for corner in corners]).reshape(-1, 2)
    for corner in slanting:
        distances = np.hypot(*((places - corner.at) @ np.linalg.pinv([corner.right, corner.down])).T)
        if not len(places) or distances.min() > _SAME_INDEX:
            corners.append(corner)
            continue
        twin = corners[at := int(distances.argmin())]
        weights = [twin.clarity**2 + 1e-9, corner.clarity**2 / 2]
        corners[at] = replace(
            twin if twin.presence > corner.presence / 2 else corner,
            presence=max(twin.presence, corner.presence),
            glyphs=np.average([twin.glyphs, corner.glyphs], 0, weights),
            suits=np.average([twin.suits, corner.suits], 0, weights),
        )
    return corners
