"""The piles as if seen from straight above, for when they lie far off and foreshortened."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats
from vision.detect.cards import DetectedCard
from vision.detect.corners import Scan, scan
from vision.detect.plane import project
from vision.layout.perspective import map_frames
from vision.layout.tabletop import map_cards
from vision.patience.live.spots import cards_in, looked_for, shows_paper
from vision.pictures import Pixels
from vision.video.outlines import Outline
from vision.video.scene import TableScene

_GLYPH = 15  # pixels in the copy: the readers are at their best from here up
_SMALLER, _SLANT = 0.8, 1.6  # than the pyramid's indices; and the squeeze of about 50 degrees from overhead
_AROUND = 1.0, 2.6  # card widths around the piles' middles: once every pile has been seen, and until then
_MOST_PIXELS = 1_000_000


@dataclass(frozen=True)
class PileScan:
    """A scan in which to look for the piles. Outlines and cards are in the frame's own pixels."""

    scan: Scan
    to_frame: Floats
    cards: Sequence[DetectedCard]

    def shows(self, point: Floats) -> bool:
        return bool(self.scan.shows(self._in_scan(point)))

    def shows_paper(self, outline: Outline, scene: TableScene) -> bool:
        return shows_paper(self._in_scan(outline), self.scan, scene)

    def looked_for(self, outline: Outline, pack: DetectedCard) -> list[DetectedCard]:
        return map_cards(self.to_frame, looked_for(self._in_scan(outline), self.scan, pack))

    def _in_scan(self, outline: Outline) -> Outline:
        return project(np.linalg.inv(self.to_frame), outline)


def from_above(
    frame: Pixels, plane: Floats, piles: Sequence[Outline], pack: DetectedCard, *, are_all: bool
) -> PileScan | None:
    """None if the frame itself shows these piles about as well as it does the pyramid."""
    to_table = np.linalg.inv(plane)
    middles = project(to_table, np.array([outline.mean(axis=0) for outline in piles]))
    glyph = map_cards(to_table, [pack])[0].corners[0].height
    steps = map_frames(plane, np.array([(middles.mean(axis=0), (1, 0), (0, 1))]))[0, 1:]
    most, fewest = np.linalg.svd(steps, compute_uv=False)  # pixels to a card's width, as the card turns
    if fewest * glyph > _SMALLER * pack.corners[0].height and most < _SLANT * fewest:
        return None
    around, scale = _AROUND[not are_all], _GLYPH / glyph
    low, high = middles.min(axis=0) - around, middles.max(axis=0) + around
    if not np.prod(size := scale * (high - low)) < _MOST_PIXELS:
        return None
    to_frame = plane @ [[1 / scale, 0, low[0]], [0, 1 / scale, low[1]], [0, 0, 1]]
    flags, backdrop = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, np.median(frame[::16, ::16], (0, 1)).tolist()
    copy = cv2.warpPerspective(frame, to_frame, size.astype(int).tolist(), None, flags, borderValue=backdrop)
    seen = scan(copy, glyph_height=_GLYPH)
    return PileScan(seen, to_frame, map_cards(to_frame, cards_in(seen, pack)))
