"""A game at a real table. Unlike a `Game`, it may have gaps, break the rules, and be corrected later."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import Card
from pyramid_core.patience.follow.gaps.gap import Change, Standing, after_gap, as_it_lies
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import Reading, Trust, certain, trust_in
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.piles import Pile
from pyramid_core.patience.position import Position


class Step(NamedTuple):
    move: Move
    seen: bool = True
    """False for a move that nobody saw, but that has to have happened."""
    foul: str | None = None
    """The rule that it broke."""


class Count(NamedTuple):
    """The stock's size, or the pass, as it turned out to be."""

    stock_size: int | None = None
    pass_number: int | None = None


class Gap(NamedTuple):
    """A time when nobody watched. Its outcome is kept, so that a saved game opens as it was left."""

    change: Change
    outcome: Standing
    is_fair: bool


Entry: TypeAlias = Step | Count | Gap


def is_play(entry: Entry) -> bool:
    """False for mere news."""
    return isinstance(entry, Gap) or (isinstance(entry, Step) and entry.move.kind != "show")


def advance(position: Position, entry: Step | Count) -> Position:
    """The position after something that was done, allowed or not."""
    if isinstance(entry, Count):
        return _counted(position, entry)
    move = entry.move
    if move.kind == "remove" and any(trust_in(card) is Trust.DOUBTED for card in move.cards):
        vouched_for = not entry.foul and any(map(certain, move.cards))  # a pair's one card names the other
        move = replace(
            move, cards=tuple(certain(card) or Card(card.rank) for card in move.cards if vouched_for)
        )
    after = position.apply(move)
    if move.kind == "redeal":
        unplaced = (None,) * (len(spots.talon(position)) - len(after.stock))
        pass_number = position.pass_number if position.passes_left == 0 else after.pass_number
        is_last = pass_number == position.rules.passes
        return replace(
            after,
            stock=after.stock + unplaced,
            pass_number=pass_number,
            pass_known=after.pass_known or is_last,
        )
    return after


def _counted(position: Position, count: Count) -> Position:
    if count.pass_number is not None:
        position = replace(position, pass_number=count.pass_number, pass_known=True)
    size, stock = count.stock_size, position.stock
    if size is None:
        return position
    if size == len(stock) or (size > len(stock) and not position.stock_counted):
        return replace(position, stock=stock + (None,) * (size - len(stock)), stock_counted=True)
    # Draws were missed or made up, so the talon is not as we thought: only what shows still holds.
    for name in spots.wastes(position.rules):
        pile = position.pile(name)
        position = position.with_pile(name, Pile(pile.cards[-1:], pile.is_empty))
    return replace(position, stock=(position.stock_top, *[None] * size)[:size], stock_counted=True)


@dataclass(frozen=True, slots=True)
class Record:
    standings: tuple[Standing, ...]
    """How things stood before each entry, and then how they stand."""
    entries: tuple[Entry, ...] = ()

    @staticmethod
    def starting_at(position: Position) -> "Record":
        return Record((Standing.of(position),))

    @property
    def start(self) -> Position:
        return self.standings[0].position

    @property
    def position(self) -> Position:
        return self.standings[-1].position

    @property
    def has_moves(self) -> bool:
        return any(map(is_play, self.entries))

    @property
    def last_play(self) -> int | None:
        """The index of the last move or gap."""
        return next((at for at in reversed(range(len(self.entries))) if is_play(self.entries[at])), None)

    @property
    def is_after_a_gap(self) -> bool:
        """Whether no move has been made since the last gap."""
        last = self.last_play
        return last is not None and isinstance(self.entries[last], Gap)

    @property
    def may_be_fresh(self) -> bool:
        """Whether the last move can have been a draw (P6)."""
        return self.position.fresh or not self.has_moves or self.is_after_a_gap

    @property
    def plays_from_hand(self) -> int:
        """How often a drawn card was paired without touching the table."""
        return sum(isinstance(e, Step) and e.move.kind == "draw" and not e.seen for e in self.entries)

    def extended(self, entries: Iterable[Entry]) -> "Record":
        standings, entries = list(self.standings), tuple(entries)
        for entry in entries:
            standings.append(_after(standings[-1], entry))
        return Record(tuple(standings), self.entries + entries)

    def gap_to(self, change: Change) -> Gap:
        fair = after_gap(self.standings[-1], change, may_be_fresh=self.may_be_fresh)
        return Gap(change, fair or as_it_lies(self.standings[-1], change), fair is not None)

    def up_to(self, index: int) -> "Record":
        return Record(self.standings[: index + 1], self.entries[:index])

    def replayed(self, entries: Iterable[Entry]) -> "Record":
        """Like `extended`, but works each gap out again."""
        record = self
        for entry in entries:
            record = record.extended([record.gap_to(entry.change) if isinstance(entry, Gap) else entry])
        return record

    def with_start(self, start: Position) -> "Record":
        return Record.starting_at(start).replayed(self.entries)

    def reread(self, readings: Iterable[Reading]) -> "Record":
        """The same game, had the cards with these serial numbers been read so from the first."""
        by_serial = {reading.serial: reading for reading in readings}
        if not by_serial:
            return self

        def new(card: Card) -> Card:
            return by_serial.get(card.serial, card) if isinstance(card, Reading) else card

        start = Record.starting_at(spots.with_each_card(self.start, new))
        return start.replayed(_with_each_card(entry, new) for entry in self.entries)


def _with_each_card(entry: Entry, change: Callable[[Card], Card]) -> Entry:
    if isinstance(entry, Step):
        return entry._replace(move=replace(entry.move, cards=tuple(map(change, entry.move.cards))))
    if isinstance(entry, Gap):
        tops = entry.change.tops.items()
        piles = {name: Pile((change(pile.top),), counted=False) if pile.top else pile for name, pile in tops}
        return entry._replace(change=entry.change._replace(tops=piles))
    return entry


def _after(before: Standing, entry: Entry) -> Standing:
    if isinstance(entry, Gap):
        return entry.outcome
    position = advance(before.position, entry)
    if isinstance(entry, Step) and entry.move.kind == "redeal":
        return Standing.of(position)
    return Standing.of(position, before.most_in_stock - taken_from_stock(before.position, entry))


def taken_from_stock(position: Position, entry: Entry) -> int:
    """At most."""
    if not isinstance(entry, Step) or entry.move.kind == "show":
        return 0
    return position.rules.draw if entry.move.kind == "draw" else entry.move.places.count("stock")


def removal_at(position: Position, *places: Place) -> Move:
    """Takes whatever lies in these places, without asking whether it may."""
    return Move("remove", tuple(filter(None, map(position.card_at, places))), places)
