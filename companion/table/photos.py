"""A photo of a game, read for the follower and cropped for the page."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, NamedTuple

from pyramid_core import InputError
from pyramid_core.patience import Position, Rules
from pyramid_core.patience.follow import Follower, GameEvent, TableView
from pyramid_core.patience.move import Place

if TYPE_CHECKING:
    from vision import PatienceTable
    from vision.detect.sighting import Outline
    from vision.pictures import Pixels

LONGEST_SIDE = 1280  # pixels, of a picture that a page is sent
MARGIN = 0.06  # of the longer side of what the cards cover


class OtherRulesError(InputError):
    """The picture shows a game under other rules than those chosen."""

    def __init__(
        self, message: str, rules_that_fit: tuple[Rules, ...] = (), can_be_kept: bool = False
    ) -> None:
        super().__init__(message)
        self.rules_that_fit, self.can_be_kept = rules_that_fit, can_be_kept


class Crop(NamedTuple):
    """A rectangle, in the picture's pixels."""

    x: int
    y: int
    width: int
    height: int


class Shot(NamedTuple):
    view: TableView
    crop: Crop
    outlines: dict[Place, Outline]
    """Where each place and each pile's top card lie, in the picture's pixels."""
    advice: tuple[str, ...] = ()
    table: PatienceTable | None = None
    jpeg: bytes = b""
    """Of the crop. The app makes it, since few browsers can show a HEIC file."""
    token: str = ""
    """Tells this photo from the last, so that no page keeps old pixels under new outlines."""

    def show_to(self, follower: Follower, *, insist: bool) -> list[GameEvent]:
        """A new deal that fits other rules better raises OtherRulesError, unless the player insists."""
        if self.table and self.table.rules_that_fit and not insist and self._is_new_to(follower):
            raise OtherRulesError(self.table.observation, self.table.rules_that_fit, can_be_kept=True)
        events = follower.see(self.view)
        if follower.position is None:
            raise InputError(" ".join(["Too little of that pyramid could be read.", *self.advice]))
        return events

    def named_for(self, follower: Follower) -> Shot:
        """With the reserve's outlines under the game's names: the reader only counts from the left."""
        names = follower.pile_names(self.view)
        reserves = {pile.name for pile in follower.rules.piles if pile.role == "reserve"}
        outlines = {at: outline for at, outline in self.outlines.items() if at not in reserves}
        outlines.update((name, self.outlines[read]) for read, name in names.items() if read in self.outlines)
        return self._replace(outlines=outlines, token=secrets.token_hex(6))

    def _is_new_to(self, follower: Follower) -> bool:
        trial = Follower.loads(follower.dumps())
        trial.see(self.view)
        is_asked = trial.question is not None and trial.question.kind == "other-deal"
        return follower.position is None or trial.deals != follower.deals or is_asked


def read_shot(picture: bytes, rules: Rules, game: Position | None, earlier: PatienceTable | None) -> Shot:
    """For a worker process. A bare table is refused, unless a `game` is under way."""
    # Only now, so that the rest of the app works where OpenCV cannot load.
    from vision.patience.other_rules import OtherGameError
    from vision.patience.views import plain_advice, read_photo
    from vision.pictures import load_picture

    pixels = load_picture(picture)
    try:
        view, table = read_photo(pixels, rules, game, earlier)
    except OtherGameError as error:
        raise OtherRulesError(error.observation, error.rules_that_fit) from error
    outlines: dict[Place, Outline] = {}
    if table:
        outlines.update([*enumerate(table.outlines), *table.pile_outlines.items()])
        outlines.update((place, sighting.outline) for place, sighting in table.sightings.items())
    x, y, width, height = crop = _crop(pixels, outlines)
    advice = plain_advice(table) if table else ()
    return Shot(view, crop, outlines, advice, table, as_jpeg(pixels[y : y + height, x : x + width]))


def as_jpeg(pixels: Pixels) -> bytes:
    import cv2

    if (scale := LONGEST_SIDE / max(pixels.shape)) < 1:
        size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
        method = cv2.INTER_LINEAR if scale > 0.5 else cv2.INTER_AREA
        pixels = cv2.resize(pixels, size, interpolation=method).astype("uint8", copy=False)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def _crop(pixels: Pixels, outlines: dict[Place, Outline]) -> Crop:
    """The part of the picture that shows the game."""
    height, width = pixels.shape[:2]
    corners = [corner for outline in outlines.values() for corner in outline]
    xs, ys = zip(*(corners or [(0, 0), (width, height)]), strict=True)
    margin = MARGIN * max(max(xs) - min(xs), max(ys) - min(ys))
    left, top = int(max(min(xs) - margin, 0)), int(max(min(ys) - margin, 0))
    right, bottom = int(min(max(xs) + margin, width)), int(min(max(ys) + margin, height))
    return Crop(left, top, right - left, bottom - top)
