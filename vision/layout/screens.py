"""What is different about an app: no lens or lamp, bars and buttons, and cards that are mostly index."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Bools, Floats, Image
from vision.detect.corners import Corner, Scan, read_corners
from vision.detect.scales import INDEX_MARGIN

# Set on screenshots of apps, and on real and rendered photos.
_FLAT, _BLANK = 0.25, 0.8  # shares of pixels that equal their neighbour exactly, as noise seldom lets them
_PLUMB, _PLAINLY_PLUMB = 0.05, 0.12  # the share of edges that run straight down the picture, to the pixel
_EDGE, _SAME = 50, 5  # differences in brightness, of 255
_UPRIGHT = 0.93  # the cosine of the most that the reader turns an upright index by
_SAME_SIZE = 0.25  # in the logarithm of an index's height
_ONE_WAY = 0.8  # the length of the indices' mean direction: real cards show some upside down
_FEWEST_NEIGHBOURS = 6
_SOLID = 0.8  # presence
_RIGHT_HANDED = 0.8  # the indices' mean chance of being top right ones, above which they all are
_SAME_ROW, _NEXT_CARD = 0.4, 1.5  # glyph heights: the most down, and the least across, to a neighbour
_USUAL_STEP = 30  # a percentile of those steps: under the median, since a row has gaps
_STAGGER_ERROR, _NEXT_ROW = 0.15, (0.3, 1.6)  # steps: off half a step aside, and down, to the next row
_TOO_CLOSE = 0.72  # card widths between neighbours in a row: nobody deals so, since ranks would be hidden
_FILL = 0.94  # of the step along a row, that an app's card takes up
_LARGE_MARGIN = np.array([0.62, 0.8])  # glyph heights from a large index to its card's edges
_LEAST_REACH = 0.2  # and to its middle

_SMALLEST_GLYPH = 6  # pixels, in the copy that is cut into regions
_SMOOTH = 9  # of 255: the most that a region's colour changes from pixel to pixel
_ALIKE = 12  # of 255: between the colours of two regions that are of one thing
_NEAR_CARDS = 12  # glyph heights around the indices, where the backdrop shows
_RIVAL = 0.35  # of what the most prominent region shows there
_ROUND_A_GLYPH = np.array([(x, y) for x in np.linspace(-0.3, 1.6, 7) for y in np.linspace(-0.4, 1.6, 7)])
_CARD_SHAPES, _CARD_FILL = (0.55, 0.95), 0.6  # width to height, and the share of that box that is paper
_BAR = 8  # width to height: a row of cards has less
_SAME_CARD, _ABOUT_A_CARD = 0.06, 0.12  # of its sides: a court's paper is only a rim
_CARD_WIDTHS = 1.5, 16  # glyph heights
_MID_CARD = 0.35, 0.2  # of its sides: a rank that is nearer its middle than this is in no corner
_MISJUDGED = 0.6, 1.7  # how far the reader's guess at a card's size can be out
_CLEAR = 0.95  # clarity, which a button or a menu does not reach
_FOUND = 0.3  # the presence of a rank on a card that must have one


class Screen:
    """A screenshot, cut into regions of smooth colour. One of them is the backdrop that the cards lie on."""

    def __init__(self, seen: Scan) -> None:
        corners = [corner for corner in seen.corners if corner.presence > _SOLID] or seen.corners
        glyph = float(np.median([corner.height for corner in corners]))
        level = min(int(np.log2(max(glyph / _SMALLEST_GLYPH, 1))), len(seen.scales.halvings) - 1)
        self._scales, self.size = seen.scales, seen.size
        image, self._scale = seen.scales.halvings[level], 0.5**level
        steps = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        smooth = cv2.inRange(steps, (0,) * 3, (_SMOOTH,) * 3)
        count, self.regions, stats, _ = cv2.connectedComponentsWithStats(smooth, connectivity=4)
        self.boxes = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]) / self._scale
        self._sizes, self._glyph = stats[:, 2:4].clip(1) / self._scale, glyph
        self.areas = stats[:, 4] / self._scale**2
        some, its_colours = self.regions[::2, ::2].ravel(), image[::2, ::2].reshape(-1, 3).T
        sums = np.column_stack([np.bincount(some, channel, count) for channel in its_colours])
        self.colours = sums / np.bincount(some, minlength=count).clip(1)[:, None]
        self.colours[0] = -255  # the edges, which are like nothing

        papers = np.array([self._paper_under(corner) for corner in corners])
        alike = np.abs(self.colours[papers] - self.colours[papers, None]).max(2) < _ALIKE
        votes = alike @ [corner.clarity**2 for corner in corners] * (papers > 0)
        self.is_paper = self.is_like([papers[votes.argmax()]])
        places = np.array([corner.at for corner in corners])
        self.is_backdrop = self._backdrop(places)
        # Dimmed cards have paper of another colour.
        clear = papers[[corner.clarity > _CLEAR for corner in corners]]
        self.is_paper |= self.is_like(clear[~self.is_backdrop[clear]]) & ~self.is_backdrop

    def _at(self, points: Floats) -> Floats:
        x, y = (points * self._scale).clip(0, np.array(self.regions.shape[::-1]) - 1).astype(int).T
        return np.asarray(self.regions[y, x])

    def _paper_under(self, corner: Corner) -> int:
        inward = corner.right * (-1 if corner.on_right > 0.5 else 1)
        regions = self._at(corner.at + _ROUND_A_GLYPH @ np.array([inward, corner.down]))
        return int(np.bincount(regions, regions > 0).argmax())

    def _backdrop(self, places: Floats) -> Bools:
        """The innermost region that goes round most of the indices, and any others of its colour."""
        near = np.zeros(self.regions.shape, np.uint8)
        for place in np.rint(places * self._scale).astype(int).tolist():
            cv2.circle(near, place, round(_NEAR_CARDS * self._glyph * self._scale), (1,), -1)
        showing = np.bincount(self.regions[near > 0], minlength=len(self.areas))
        inside = ((places >= self.boxes[:, None, :2]) & (places < self.boxes[:, None, 2:])).all(2).mean(1)
        merits = showing * (inside >= 0.5) * ~self.is_paper
        merits[0] = 0
        for region in np.flatnonzero(merits).tolist():
            merits[region] *= self._fills_its_edges(region)
        # A desktop goes round them too, and further out.
        extents = np.where(merits > _RIVAL * merits.max(), self._sizes.prod(1), np.inf)
        return np.asarray(self.is_like([int(extents.argmin())]) & merits.any())

    def _fills_its_edges(self, region: int) -> bool:
        """As a window's backdrop does, and a pyramid of plain backs does not."""
        left, top, right, bottom = np.rint(self.boxes[region] * self._scale).astype(int)
        inside = self.regions[top:bottom, left:right] == region
        inset = min(2, min(inside.shape) - 1)
        edges = inside[inset], inside[-1 - inset], inside[:, inset], inside[:, -1 - inset]
        return bool(np.mean([edge.mean() for edge in edges]) > 0.5)

    def is_like(self, regions: Sequence[int] | Floats) -> Bools:
        """For each region, whether it has the colour of any of these."""
        apart = np.abs(self.colours[:, None] - self.colours[list(regions)]).max(2)
        return np.asarray((apart < _ALIKE).any(1) & (self.colours[:, 0] >= 0))

    @cached_property
    def _extent(self) -> Floats:
        areas = self.areas * self.is_backdrop
        parts = self.boxes[areas >= _RIVAL * areas.max()]  # cards that reach its edges cut it in two
        return np.concatenate([parts[:, :2].min(0), parts[:, 2:].max(0)])

    @property
    def middle(self) -> float:
        """Of the backdrop, across the picture."""
        return float(self._extent[::2].mean())

    @property
    def window(self) -> Image:
        """A map of the backdrop's extent, less any bar. Beyond that are margins and the desktop."""
        widths, heights = self._sizes.T
        is_bar = (widths > _BAR * heights) & (self.areas > _CARD_FILL * widths * heights) & ~self.is_backdrop
        return self._map([self._extent]) & ~self._map(self.boxes[is_bar & (heights > self._glyph)])

    @property
    def whole_cards(self) -> Image:
        """A map of the faces that nothing covers."""
        return self._map(self.boxes[self._whole_cards()])

    def _map(self, boxes: Iterable[Floats]) -> Image:
        marked = np.zeros(self.regions.shape, np.uint8)
        for box in boxes:
            left, top, right, bottom = np.rint(box * self._scale).astype(int)
            marked[top:bottom, left:right] = 1
        return marked

    def measured(self, corners: Sequence[Corner]) -> list[Corner]:
        """The indices that are on cards, with the size that whole cards show them to have."""
        low, high = self._extent.reshape(2, 2)
        corners = [c for c in corners if c.clarity > _CLEAR or ((c.at > low) & (c.at < high)).all()]
        papers = {c: paper for c in corners if not self.is_backdrop[paper := self._paper_under(c)]}
        corners, whole = list(papers), self._whole_cards()
        if corners and np.mean([corner.on_right for corner in corners]) > _RIGHT_HANDED:
            corners = [replace(corner, on_right=1) for corner in corners]
        if not (corners and whole):
            return corners + self._missed(papers)
        size = np.median(self._sizes[whole], 0)
        offsets = np.array([c.at - self.boxes[paper, :2] for c, paper in papers.items() if paper in whole])
        if len(offsets) and (np.median(np.abs(offsets / size - 0.5), 0) < _MID_CARD).all():
            return self._from_the_middle(papers, whole, np.median(offsets, 0))
        reach = size / np.median([corner.height for corner in corners]) / 2 - INDEX_MARGIN
        error = reach / np.median([corner.reach for corner in corners], 0)
        is_credible = len(whole) > 1 and ((error > _MISJUDGED[0]) & (error < _MISJUDGED[1])).all()
        corners += self._missed(papers)
        return [replace(corner, reach=reach) for corner in corners] if is_credible else corners

    def _missed(self, papers: dict[Corner, int]) -> list[Corner]:
        """Indices on card-sized paper that has none, read where another card has its own."""
        model = next(
            (at for c, at in papers.items() if c.clarity > _CLEAR and self._is_card_shaped[at]), None
        )
        if model is None:
            return []
        middles, found = self.boxes.reshape(-1, 2, 2).mean(1), list(papers)

        def on(region: int) -> list[Corner]:
            return [c for c in found if (np.abs(c.at - middles[region]) < self._sizes[region] / 2).all()]

        aims = np.array([(c.at - middles[model], c.right, c.down) for c in on(model)]).reshape(-1, 3, 2)
        is_as_large = np.abs(self._sizes / self._sizes[model] - 1).max(1) < _ABOUT_A_CARD
        for region in np.flatnonzero(is_as_large & self.is_paper).tolist():
            if not on(region):
                read = read_corners(self._scales, aims + np.outer([1, 0, 0], middles[region]))
                found += [corner for corner in read if corner.clarity > _CLEAR]
        return found[len(papers) :]

    @cached_property
    def _is_card_shaped(self) -> Bools:
        shapes, widths = np.divide(*self._sizes.T), self._sizes[:, 0] / self._glyph
        is_oblong = (shapes > _CARD_SHAPES[0]) & (shapes < _CARD_SHAPES[1])
        return np.asarray(is_oblong & (widths > _CARD_WIDTHS[0]) & (widths < _CARD_WIDTHS[1]))

    def _whole_cards(self) -> list[int]:
        """The regions that are the paper of a card that nothing covers."""
        is_filled = self.areas > _CARD_FILL * self._sizes.prod(1)
        found = np.flatnonzero(self._is_card_shaped & is_filled & self.is_paper)
        alike = np.abs(self._sizes[found] / self._sizes[found, None] - 1).max(2, initial=0) < _SAME_CARD
        return list(map(int, found[alike[(alike @ self.areas[found]).argmax()]])) if len(found) else []

    def _from_the_middle(self, papers: dict[Corner, int], whole: list[int], offset: Floats) -> list[Corner]:
        """Ranks in the middle of their cards, moved to the corners, where every later stage expects them."""
        height = np.median([corner.height for corner, paper in papers.items() if paper in whole])
        right, down = height * np.eye(2)
        origins = {
            corner: self.boxes[paper, :2] if paper in whole else corner.at - offset
            for corner, paper in papers.items()
            if corner.down[1] > _UPRIGHT * corner.height
        }
        for origin in self.boxes[sorted({*whole} - {papers[corner] for corner in origins}), :2]:
            aims = np.array([(origin + offset + aside * right, right, down) for aside in (0, -0.3, 0.3)])
            best = max(read_corners(self._scales, aims), key=lambda corner: corner.clarity)
            if best.presence > _FOUND:
                origins[best] = origin
        reach = np.median(self._sizes[whole], 0) / height / 2 - INDEX_MARGIN
        return [
            replace(
                corner,
                at=at + INDEX_MARGIN * height,
                right=right,
                down=down,
                reach=reach,
                presence=1 if papers.get(corner, whole[0]) in whole else corner.presence,  # each has one
                on_right=0,
                covered=0,
            )
            for corner, at in origins.items()
        ]


def is_screenshot(seen: Scan) -> bool:
    """By the whole picture or, since a desktop may have a photograph on it, by the part with the cards."""
    green, places = (
        seen.scales.image[..., 1],
        [corner.at for corner in seen.corners if corner.presence > _SOLID],
    )
    flat, plumb = _exactness(green)
    if flat > _BLANK or plumb > _PLUMB:
        return True
    if not places:
        return False
    margin = 2 * seen.corners[0].height
    left, top, right, bottom = (
        np.hstack([np.min(places, 0) - margin, np.max(places, 0) + margin]).clip(0).astype(int)
    )
    return _exactness(green[top:bottom, left:right])[1] > _PLAINLY_PLUMB


def _exactness(green: Image) -> tuple[float, float]:
    """The share of pixels that are flat, and of edges that are plumb. Both are 0 if too few are flat."""
    height, width = green.shape
    drop = max(8, height // 100)
    if width < 3 or height <= drop:
        return 0, 0
    rows, lower = (
        np.ascontiguousarray(part[:: max(1, height // 40)]) for part in (green[:-drop], green[drop:])
    )
    steps = cv2.absdiff(rows[:, 2:], rows[:, :-2])
    flat, edges = 1 - np.count_nonzero(steps) / steps.size, steps > _EDGE
    if flat < _FLAT or not edges.any():
        return 0, 0
    same = cv2.absdiff(rows, lower) < _SAME
    return flat, float((edges & same[:, 2:] & same[:, 1:-1] & same[:, :-2]).sum() / edges.sum())


def squared_up(corners: Sequence[Corner]) -> list[Corner]:
    """An app's rows are exact, so an index that is nearly upright and of the usual size is just that."""
    usual = float(np.median([corner.height for corner in corners]))
    squared = []
    for corner in corners:
        if abs(corner.down[1]) > _UPRIGHT * corner.height:
            is_usual = abs(np.log(corner.height / usual)) < _SAME_SIZE
            height = np.sign(corner.down[1]) * (usual if is_usual else corner.height)
            corner = replace(corner, down=np.array([0, height]), right=np.array([height, 0]))
        squared.append(corner)
    return squared


def sized_by_rows(corners: Sequence[Corner]) -> list[Corner]:
    """Corrects the size of cards that have one large index each, from the step between them in a row.

    The reader judges a card's size by its index, and a phone's card is hardly wider than two of them.
    """
    clear = [corner for corner in corners if corner.presence > _SOLID]
    if len(clear) <= _FEWEST_NEIGHBOURS:
        return list(corners)
    frames = np.array([(corner.right, corner.down) for corner in clear])
    axes = frames.mean(0)
    if np.hypot(*axes[1]) < _ONE_WAY * np.hypot(*frames[:, 1].T).mean():
        return list(corners)
    axes = np.median(frames, 0)
    down_the_rows = axes[1] / np.hypot(*axes[1])
    x, y = (np.array([corner.at for corner in clear]) @ np.linalg.pinv(axes)).T
    across, down = x[None] - x[:, None], y[None] - y[:, None]
    steps = np.where((np.abs(down) < _SAME_ROW) & (across > _NEXT_CARD), across, np.inf).min(1)
    step = (
        float(np.percentile(steps[np.isfinite(steps)], _USUAL_STEP)) if np.isfinite(steps).any() else np.inf
    )
    width = 2 * (np.median([corner.reach[0] for corner in clear]) + _LARGE_MARGIN[0])
    if step > _TOO_CLOSE * width:
        return list(corners)
    # A fanned hand is as close, but has no next row half a step aside.
    is_half_aside = np.abs(np.abs(across) / step - 0.5) < _STAGGER_ERROR
    staggered = is_half_aside & (down > _NEXT_ROW[0] * step) & (down < _NEXT_ROW[1] * step)
    if staggered.any(1).sum() < _FEWEST_NEIGHBOURS:
        return list(corners)
    reach = (_FILL * step * np.array([0.5, 0.7]) - _LARGE_MARGIN).clip(_LEAST_REACH)
    side = float(np.mean([corner.on_right for corner in clear]) > _RIGHT_HANDED)
    upright = [corner for corner in corners if corner.down @ down_the_rows > _UPRIGHT * corner.height]
    return [replace(corner, reach=reach, on_right=side) for corner in upright]
