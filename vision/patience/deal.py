"""A game to be solved, from pictures: the table as it stands, and then the stock's order."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from pyramid_core import Card
from pyramid_core.patience.entry import GONE, DealEntry, Given
from pyramid_core.patience.layout import row_of
from pyramid_core.patience.rules import Rules
from vision.detect.sighting import Sighting
from vision.layout.places import LayoutError
from vision.patience.photo import read_patience
from vision.patience.stock import read_spread
from vision.patience.table import PatienceTable
from vision.patience.views import plain_advice
from vision.pictures import Pixels
from vision.video.recordings import CHANGE, is_recording, settled_frames

LIKENESS_SIZE = (16, 22)  # pixels of a card, at which a suit still shows


class Draw(NamedTuple):
    """What one picture shows of the stock and the wastes."""

    cards: Sequence[Sighting]
    """In the order drawn."""
    in_wastes: int
    is_new: bool = False
    """A draw has been made since the last picture, even if the ranks are the same."""


def read_entry(picture: bytes, rules: Rules) -> tuple[DealEntry, tuple[str, ...]]:
    """Every card that the picture shows, where it shows it, with the reader's advice."""
    table = read_patience(picture, rules)
    cards, unsure = _cards(table.pyramid)
    given: list[Given] = [card if seen else GONE for card, seen in zip(cards, table.pyramid, strict=True)]
    entry = DealEntry.of(rules, given, unsure)
    for name, pile in table.piles.items():
        entry = entry.with_pile(name, *_cards(pile[::-1]))
    return entry, plain_advice(table)


def with_stock_from(entry: DealEntry, files: Iterable[bytes]) -> DealEntry:
    """Goes on with the stock, from a picture of it spread out, or screenshots or a recording of its draws."""
    stock = _Stock(entry)
    for file in files:
        if is_recording(file):
            for draw in _draws_in(file, entry):
                stock.add_draw(draw)
            continue
        try:
            table = read_patience(file, entry.rules)
        except LayoutError:
            stock.add_spread(read_spread(file, entry.rules.packs))
            continue
        if difference := _difference(table, entry):
            raise LayoutError(
                f"A picture of the stock shows another pyramid: {difference}. "
                "Take them all from the same game, and only draw between them."
            )
        stock.add_draw(_draw(table)._replace(is_new=not (entry.rules.face_up_stock or stock.is_untouched)))
    return entry.with_pile("stock", stock.cards, stock.doubtful)


class _Stock:
    """The stock's cards as they come to light."""

    def __init__(self, entry: DealEntry) -> None:
        self._entry, self._has_drawn, self._is_round = entry, False, False
        self.cards, self.doubtful = entry.pile("stock"), entry.doubts_in("stock")
        rules = entry.rules
        tops = (
            entry.pile(rule.name)[: rules.draw // rules.wastes]
            for rule in rules.piles
            if rule.role == "waste"
        )
        self._drawn_before = [card for top in tops for card in top[::-1]]
        self.is_untouched = bool(self._drawn_before) and not self.cards
        """A picture may still show the wastes as they were given."""

    def add_spread(self, spread: Sequence[Sighting]) -> None:
        shown, unsure = _cards(spread)
        self._add(shown, unsure, _overlap(self.cards, shown) if self._entry.rules.face_up_stock else 0)

    def add_draw(self, draw: Draw) -> None:
        # After a redeal there is nothing new to see.
        self._is_round |= self._has_drawn and not draw.in_wastes
        self._has_drawn |= draw.in_wastes > 0
        if self._is_round:
            return
        (shown, unsure), known = _cards(draw.cards), [*self._drawn_before, *self.cards]
        if (
            self._entry.rules.face_up_stock
            and len(shown) == 2
            and _overlap(known, shown[::-1]) > _overlap(known, shown)
        ):
            shown, unsure = (
                shown[::-1],
                [],
            )  # the reader cannot tell the two piles apart, but their order does
        old = _overlap(known, shown)
        if draw.is_new:
            # A face-up stock's top card shows once more, on the waste.
            old = min(old, draw.in_wastes * self._entry.rules.face_up_stock)
        if old == len(shown) or not draw.cards:
            return
        if _overlap(known, shown) == len(shown):
            unsure = list(range(len(shown)))  # only the picture says that this is not the same draw again
        self._add(shown, unsure, old)
        self.is_untouched = False

    def _add(self, shown: list[Card | None], unsure: list[int], start: int) -> None:
        for at, card in enumerate(shown[start:], start):
            # With one pack, a suit says for certain that a card has been seen before.
            if not (
                self._entry.rules.packs == 1
                and card
                and card.suit
                and card in (*self._entry.cards, *self.cards)
            ):
                self.doubtful += [len(self.cards)] * (at in unsure)
                self.cards.append(card)


def _draws_in(recording: bytes, entry: DealEntry) -> Iterator[Draw]:
    table, before, difference = None, None, None
    for frame in settled_frames(recording):
        try:
            seen = read_patience(frame, entry.rules, like=table)
        except LayoutError:
            continue  # a menu, or a hand in the way
        if unlike := _difference(seen, entry):
            difference = unlike
            continue
        table, draw = seen, _draw(seen)
        if before is None or before.shape != frame.shape:
            yield draw
        elif not draw.cards or any(_has_changed(card, before, frame) for card in draw.cards):
            yield draw._replace(is_new=True)
        before = frame
    if table is None and difference:
        raise LayoutError(f"This recording shows another pyramid: {difference}.")
    if table is None:
        raise LayoutError("No pyramid could be made out anywhere in this recording.")


def _has_changed(card: Sighting, before: Pixels, after: Pixels) -> bool:
    """Whether the spot where a card lies looked different in an earlier frame."""
    x, y, width, height = cv2.boundingRect(np.maximum(np.array(card.outline, np.float32), 0))
    one, other = (
        cv2.resize(frame[y : y + height, x : x + width], LIKENESS_SIZE, interpolation=cv2.INTER_AREA)
        for frame in (before, after)
    )
    return bool(cv2.absdiff(one, other).max() >= CHANGE)


def _difference(table: PatienceTable, entry: DealEntry) -> str | None:
    """The first place where a picture surely has another card than was given, in words."""
    for place, (seen, given) in enumerate(zip(table.pyramid, entry.table, strict=False)):
        if given is None or place in entry.doubtful or (seen and not (seen.card and seen.rank_sure)):
            continue
        card = seen.card if seen else None
        if (card and card.rank) != (None if given is GONE else given.rank):
            there, here = (each.pretty if isinstance(each, Card) else "a gap" for each in (card, given))
            return f"row {row_of(place) + 1} has {there} in place of {here}"
    return None


def _draw(table: PatienceTable) -> Draw:
    rules = table.rules
    in_a_draw = rules.draw // rules.wastes
    wastes = [
        seen for rule in rules.piles if rule.role == "waste" for seen in table.piles[rule.name][-in_a_draw:]
    ]
    return Draw([*wastes, *table.piles.get("stock", ())], len(wastes))


def _cards(sightings: Sequence[Sighting | None]) -> tuple[list[Card | None], list[int]]:
    """Each card as far as it is sure, and the indices of those whose very rank is in doubt."""
    cards = [
        (seen.card if seen.sure else Card(seen.card.rank)) if seen and seen.card else None
        for seen in sightings
    ]
    return cards, [at for at, seen in enumerate(sightings) if seen and not seen.rank_sure]


def _overlap(known: Sequence[Card | None], shown: Sequence[Card | None]) -> int:
    """How many of the first cards shown are the last ones known."""
    for count in range(min(len(known), len(shown)), 0, -1):
        pairs = zip(known[-count:], shown, strict=False)
        if all(old.could_be(new) if old and new else old == new for old, new in pairs):
            return count
    return 0
