"""The piles and columns beside the pyramid, and the order of the cards that show in each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, pairwise

import cv2
import numpy as np

from vision.arrays import Bools, Floats
from vision.detect.cards import DetectedCard, within
from vision.detect.corners import Scan
from vision.detect.scales import INDEX_MARGIN
from vision.layout.places import CORNERS
from vision.layout.surfaces import Patch, Surfaces
from vision.layout.tabletop import Tabletop
from vision.patience.arrangement import CARD_HEIGHT, COLUMN_STEP, HALF_CARD

# Distances are in card widths between middles. These were set on rendered tables.
BESIDE = 2.6  # a waste lies this close to its stock
_ONE_PILE = 0.85
_SIZES = 0.6, 1.7  # of the pyramid's cards: an app may draw its piles larger or smaller
_CREDIBLE, _CREDIBLE_BY_ONE_END = 0.9, 0.98  # presence: a pile has no neighbours to vouch for it
_LIKELY = 0.5  # presence, below which a mark cannot join two piles into one
_UNMISTAKABLE = 0.98  # clarity, which writing and jokers do not reach
_BEYOND_DOUBT = 0.995  # clarity, which outweighs the finder's map
_UNCOVERED = 0.2  # the reader's chance that another card lies on this one
_CORNER_WORTH, _COVERED_COST = 0.4, 1.5  # in `_uppermost`, where showing both ends is worth 1
_CLEARLY_UPPERMOST = 0.5  # a lead in `_uppermost`: more than one corner's worth
_HEAPED = np.radians(14)  # the turn between cards that were thrown down rather than laid
_THICK = 2  # cards that show under a pile's top one
_PILE_AREAS = 0.55, 3.2  # in cards: from one that is partly hidden to a long fan
_LARGEST_PAD = 2  # in cards
_BACK_AREAS = 0.25, 6  # square card widths, of a face-down pile on video
_LINES_OF_WRITING = 4  # this many marks on one card's room, none printed at both ends, are a score pad
_FAN_STEPS = 0.12, 0.62  # the least and the most, from one card of a fan to the next
_ROOM_BETWEEN = 0.5  # a fan's only step, beyond which a card may have been missed
_SLIVER = 0.9  # the chance that an index is covered, and the clarity that it then needs
_UNEVEN = 1.7  # the ratio of two steps in a fan, beyond which a card may have been missed
# In half widths and half heights from the middle of a frame:
_ON_THE_CARD = 0.88  # another card's index that is this far in shows where this card would hide it
_ON_THE_PATCH = 1.1  # an index
_CENTRED = 0.7  # a patch's middle, on a card that fits it

# Set on rendered tables.
_SAME_CARD = 0.17  # card widths down a column: any closer, and an index would be hidden
_OVERLAP = 0.4, CARD_HEIGHT  # card widths across and down, within which two cards are of one column
_TWO_WIDE = 0.85  # card widths across, between cards that cannot be of one column
_CROWDED = 0.6  # steps from a clearer card, within which a mark is part of its picture
_MISSED = 1.55  # steps between two cards, beyond which another lies between
_USUAL_STEP = 40  # a percentile of the steps: under the median, since a missed card doubles one
_STRIP = 0.6, 0.15  # shares of what would show of a further card, from its end: the part that is looked at
_SOLID, _CLEAR = 0.8, 0.97  # presence
_ON_THE_PYRAMID = 0.1  # the share of that strip, beyond which its ink and paper may be the pyramid's
_FACE = 0.6  # the share of paper, in the strip where a further card would show


@dataclass(frozen=True, eq=False)
class UnreadCard(DetectedCard):
    """A face with no index read on it."""

    seen_at: Floats

    @staticmethod
    def at(frame: Floats) -> "UnreadCard":
        return UnreadCard(corners=(), reach=np.zeros(2), seen_at=frame)

    @cached_property
    def frame(self) -> Floats:
        return self.seen_at


@dataclass(frozen=True, eq=False)
class DetectedPile:
    cards: tuple[DetectedCard, ...]
    patch: Patch | None = None
    """What showed it to be there, if its indices are too faint to."""
    is_half_hidden: bool = False
    """Only one end of it shows, as under a hand."""

    @cached_property
    def _ranking(self) -> list[tuple[float, DetectedCard]]:
        return sorted(((self._uppermost(card), card) for card in self.cards), key=lambda pair: -pair[0])

    @property
    def top(self) -> DetectedCard:
        return self._ranking[0][1] if len(self.cards) > 1 else self.cards[0]

    @property
    def top_is_clear(self) -> bool:
        """A top card shows both ends; one that shows a single corner may be peeping from under another."""
        if self.is_half_hidden:
            return False
        if not self.top.corners or not (self.top.shows_both_ends or self.top.corners[0].covered < _UNCOVERED):
            return False
        return len(self.cards) == 1 or self._ranking[0][0] > self._ranking[1][0] + _CLEARLY_UPPERMOST

    @property
    def is_heap(self) -> bool:
        """Whether it looks like discards."""
        if self.patch:
            return not self.patch.is_card_shaped
        return any(
            turn_between(card.frame, self.top.frame) > _HEAPED
            for card in self.cards
            if card.presence > _CREDIBLE
        )

    def is_neat(self, fan: int = 1) -> bool:
        """Whether it looks laid with care. Then few cards show, besides as many as may be fanned out."""
        return not self.is_heap and len(self.cards) - len(self.fan(fan)) < _THICK

    def distance(self, point: Floats) -> float:
        """From its nearest card, in card widths."""
        return min(float(np.hypot(*card.middle - point)) for card in self.cards) / self.top.width

    def distance_to_nearest(self, points: Sequence[Floats]) -> float:
        return min(map(self.distance, points), default=np.inf)

    def fan(self, most: int) -> list[DetectedCard]:
        """The top card, after those that are fanned out evenly beneath it."""
        cards = [card for card in self.cards if card is self.top or not _is_a_sliver(card)]
        fan = sorted(cards, key=lambda card: float(np.hypot(*card.middle - self.top.middle)))[:most]
        steps = [
            within(self.top.frame, self.top.middle + b.middle - a.middle)[0] / 2 for a, b in pairwise(fan)
        ]
        for at, step in enumerate(steps):
            if not (_FAN_STEPS[0] < abs(step) < _FAN_STEPS[1] and 1 / _UNEVEN < step / steps[0] < _UNEVEN):
                # A first step that is much the longer has passed over a card.
                fan = fan[: 1 if at and steps[0] / step > _UNEVEN else at + 1]
                break
        return fan[:1] if len(fan) == 2 and abs(steps[0]) > _ROOM_BETWEEN else fan[::-1]

    def _uppermost(self, card: DetectedCard) -> float:
        others = [corner for other in self.cards if other is not card for corner in other.corners]
        showing_through = sum(
            c.presence for c in others if (np.abs(within(card.frame, c.at)) < _ON_THE_CARD).all()
        )
        covered = np.mean([corner.covered for corner in card.corners])
        shown = sum(corner.presence for corner in card.corners)
        return float(card.shows_both_ends + _CORNER_WORTH * shown - _COVERED_COST * covered - showing_through)


def legibility(card: DetectedCard) -> float:
    """The chance that its best index is one, and has the rank that it was read as."""
    return max((corner.presence * float(corner.glyphs.max()) for corner in card.corners), default=0)


def _is_a_sliver(card: DetectedCard) -> bool:
    """A faint mark, or part of an index that peeps from under other cards."""
    return card.presence < _LIKELY or all(c.clarity < _SLIVER < c.covered for c in card.corners)


def turn_between(frame: Floats, other: Floats) -> float:
    """In radians, whichever end of each is the top."""
    (x, y), (other_x, other_y) = frame[2], other[2]
    return float(np.arctan2(abs(x * other_y - y * other_x), abs(x * other_x + y * other_y)))


def find_piles(cards: Sequence[DetectedCard]) -> list[DetectedPile]:
    piles: list[list[DetectedCard]] = []
    for card in sorted(cards, key=lambda card: card.presence <= _LIKELY):
        touching = [
            pile
            for pile in piles
            if any(np.hypot(*card.middle - b.middle) < _ONE_PILE * b.width for b in pile)
        ][: None if card.presence > _LIKELY else 1]
        piles = [pile for pile in piles if pile not in touching] + [[card, *chain(*touching)]]
    return [DetectedPile(tuple(pile)) for pile in piles]


def piles_beside(
    top: Tabletop, surfaces: Surfaces, cards: Sequence[DetectedCard], pyramid: Floats
) -> tuple[list[DetectedPile], list[Patch]]:
    """The face-up piles outside the pyramid's frames, read or not, and all faces that no index explains."""
    cards = [card for card in cards if _SIZES[0] < card.width < _SIZES[1]]
    on_paper = [card for card in cards if _is_on_paper(surfaces, card)]
    piles = [pile for pile in find_piles(on_paper) if _is_credible(top, pile)]
    unclear = [card for card in cards if not _is_unmistakable(surfaces, card)]
    taken = [card.frame for pile in piles for card in pile.cards]
    piles += [
        replace(pile, patch=Patch.of_card(pile.top.frame), is_half_hidden=True)
        for pile in find_piles([card for card in cards if card not in unclear])
        if not surfaces.share(surfaces.mask([*pyramid, *taken]), pile.top.frame)
        and sum(pile.distance(card.middle) < _ONE_PILE for card in unclear) < _LINES_OF_WRITING - 1
    ]
    patches = surfaces.face_patches([*pyramid, *(card.frame for pile in piles for card in pile.cards)])
    for patch in patches:
        marks = [
            card
            for card in cards
            if any((np.abs(within(patch.frame, c.at)) < _ON_THE_PATCH).all() for c in card.corners)
        ]
        is_pad = patch.area < _LARGEST_PAD and len(marks) >= _LINES_OF_WRITING
        if _PILE_AREAS[0] < patch.area < _PILE_AREAS[1] and not is_pad:
            card = _card_on(top, patch, marks)
            is_cut_off = bool(card.corners) and not top.shows(card.frame[0] + CORNERS @ card.frame[1:]).all()
            piles.append(DetectedPile((card,), None if is_cut_off else patch))
    return piles, patches


def _is_on_paper(surfaces: Surfaces, card: DetectedCard) -> bool:
    """Rather than a mark on a chip or a cloth. Indices at both ends outweigh the finder's map."""
    if card.shows_both_ends and card.presence > _CREDIBLE_BY_ONE_END:
        return True
    return all(surfaces.share(paper, card.frame) > 0.5 for paper in (surfaces.face_chance, surfaces.faces))


def _is_unmistakable(surfaces: Surfaces, card: DetectedCard) -> bool:
    """Whether one end of it is plainly a card's, whatever covers the other."""
    corner = max(card.corners, key=lambda corner: corner.clarity)
    if not _UNMISTAKABLE < corner.clarity < _BEYOND_DOUBT:
        return corner.clarity > _UNMISTAKABLE
    return surfaces.share(surfaces.face_chance, card.facing(corner.down), -0.8, -0.3) > 0.5


def _is_credible(top: Tabletop, pile: DetectedPile) -> bool:
    card = pile.top
    if any(each.shows_both_ends and each.presence > _CREDIBLE for each in pile.cards):
        return True
    if card.presence < _CREDIBLE_BY_ONE_END:
        return False
    # One end is enough only where the other is out of view, or the pack has no index there.
    other_end = 2 * card.middle - card.corners[0].at
    return not top.shows(other_end) or not any(each.shows_both_ends for each in top.cards)


def _card_on(top: Tabletop, patch: Patch, marks: Sequence[DetectedCard]) -> DetectedCard:
    """The best that can be made of a patch: a faint card that fits it, another look, or an unread card."""
    if fitting := [card for card in marks if (np.abs(within(card.frame, patch.frame[0])) < _CENTRED).all()]:
        return max(fitting, key=lambda card: card.presence)
    looks = (
        top.look_again(np.array([patch.frame, patch.frame * [[1], [-1], [-1]]]))
        if patch.is_card_shaped
        else []
    )
    return max(filter(None, looks), key=lambda card: card.presence, default=UnreadCard.at(patch.frame))


def find_backs(scan: Scan, card_width: float) -> list[Floats]:
    """The middle of each patch of card backs that is about a card in size, or larger."""
    cell = scan.size[0] / scan.surfaces.shape[2]
    _, _, stats, middles = cv2.connectedComponentsWithStats((scan.surfaces[2] > 0.5).astype(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA] * (cell / card_width) ** 2
    return list((middles[1:][(areas > _BACK_AREAS[0]) & (areas < _BACK_AREAS[1])] + 0.5) * cell)


def joined_in_columns(piles: Iterable[DetectedPile], axes: Floats) -> list[DetectedPile]:
    """A column whose middle card was missed is found as two piles, one overlapping the other."""
    columns: list[DetectedPile] = []
    for pile in sorted(piles, key=lambda pile: bool(pile.patch)):
        for at, column in enumerate(columns):
            apart = np.abs(
                [within(axes, a.middle) - within(axes, b.middle) for a in pile.cards for b in column.cards]
            )
            if not column.patch and (apart < _OVERLAP).all(1).any():
                columns[at] = DetectedPile(column.cards + (() if pile.patch else pile.cards))
                break
        else:
            columns.append(pile)
    return columns


def side_by_side(pile: DetectedPile, axes: Floats, deepest: int) -> list[DetectedPile]:
    """Columns or reserve cards that lie close are found as one pile. So is a heap, which is deeper."""
    xs = np.array([within(axes, card.middle)[0] for card in pile.cards])
    if np.ptp(xs) < _TWO_WIDE:
        return [pile]
    order = np.argsort(xs)
    widest_gap = int(np.diff(xs[order]).argmax()) + 1
    halves = (DetectedPile(tuple(pile.cards[at] for at in half)) for half in np.split(order, [widest_gap]))
    parts = [part for half in halves for part in side_by_side(half, axes, deepest)]
    depth = max(sum(legibility(card) > _CLEAR for card in part.cards) for part in parts)
    return parts if depth <= deepest else [pile]


def column_step(columns: Iterable[DetectedPile], axes: Floats) -> float:
    """How far down from one card the next was laid."""
    depths = [
        sorted(_depth(card, axes) for card in column.cards if card.presence > _SOLID) for column in columns
    ]
    steps = [
        lower - upper for column in depths for upper, lower in pairwise(column) if lower - upper > _SAME_CARD
    ]
    return float(np.percentile(steps, _USUAL_STEP)) if steps else COLUMN_STEP


def column_cards(
    top: Tabletop,
    surfaces: Surfaces,
    column: DetectedPile,
    axes: Floats,
    step: float,
    most: int,
    pyramid: Bools,
) -> list[DetectedCard]:
    """`pyramid` maps its cards, which may lie just beyond the column's ends."""
    depth = partial(_depth, axes=axes)
    cards: list[DetectedCard] = []
    for card in sorted(column.cards, key=lambda card: -card.presence):
        gaps = [abs(depth(other) - depth(card)) for other in cards]
        if gaps and min(gaps) < _SAME_CARD:
            twin = gaps.index(min(gaps))
            cards[twin] = cards[twin].joined(card)
        elif not cards or (card.presence > _SOLID and min(gaps) > _CROWDED * step):
            cards.append(card)
    cards = sorted(cards[:most], key=depth)
    while len(cards) < most and (missed := _missed(top, surfaces, cards, axes, step, pyramid)):
        cards = sorted([*cards, missed], key=depth)
    return cards


def _depth(card: DetectedCard, axes: Floats) -> float:
    """Of its middle. An index's place is exact, but the size that a single one gives its card is not."""
    if card.shows_both_ends or not card.corners:
        return float(within(axes, card.middle)[1])
    corner, reach = card.corners[0], card.reach[1] / (card.reach[1] + INDEX_MARGIN[1]) * CARD_HEIGHT / 2
    return float(within(axes, corner.at)[1] + np.sign(corner.down @ axes[2]) * reach)


def _missed(
    top: Tabletop, surfaces: Surfaces, cards: list[DetectedCard], axes: Floats, step: float, pyramid: Bools
) -> DetectedCard | None:
    """A card that is not yet listed: in a gap, beyond the last, or before the first."""
    depths = [_depth(card, axes) for card in cards]

    def frame_at(depth: float, beside: DetectedCard) -> Floats:
        return np.vstack([axes[0] + (within(axes, beside.middle)[0], depth) @ axes[1:], axes[1:] * HALF_CARD])

    def read(frame: Floats) -> DetectedCard | None:
        card = top.look_again(frame[None])[0]
        return card if card and all(abs(_depth(card, axes) - at) > _SAME_CARD for at in depths) else None

    for card, (upper, lower) in zip(cards, pairwise(depths), strict=False):
        if lower - upper > _MISSED * step:
            frame = frame_at((upper + lower) / 2, card)
            return read(frame) or UnreadCard.at(frame)
    showing = 2 * step / CARD_HEIGHT  # of a further card, in half heights
    for end, way in ((0, -1),) if cards[-1].shows_both_ends else ((-1, 1), (0, -1)):
        frame = frame_at(depths[end] + way * step, cards[end])
        strip = way * (1 - _STRIP[0] * showing), way * (1 - _STRIP[1] * showing)
        is_face = surfaces.share(surfaces.face_chance, frame, *strip) > _FACE and top.shows_ink(frame, *strip)
        is_face &= surfaces.share(pyramid, frame, *strip) < _ON_THE_PYRAMID
        if (found := read(frame)) and (is_face or found.presence > _CLEAR):
            return found
        if is_face and surfaces.share(surfaces.faces, frame, *strip) > _FACE:
            return UnreadCard.at(frame)
    return None
