"""A game at a real table. Unlike a `Game`, it may have gaps, break the rules, and be corrected later."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from pyramid_core.cards import KING, Card
from pyramid_core.patience.follow import spots
from pyramid_core.patience.follow.evidence import (
    CardReading,
    Trust,
    certain,
    trust_in,
)
from pyramid_core.patience.follow.gaps import (
    Standing,
    TableChange,
    after_gap,
    as_it_lies,
    top_alone,
    top_cards,
    tops_of,
)
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.move import Move, Place
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules


class TableMove(NamedTuple):
    move: Move
    seen: bool = True
    """False for a move that nobody saw, but that has to have happened."""
    foul: str | None = None
    """The rule that it broke."""


class StockCount(NamedTuple):
    """The stock's size, or the pass, as it turned out to be."""

    stock_size: int | None = None
    pass_number: int | None = None


class Gap(NamedTuple):
    """A time when nobody watched. Its outcome is kept, so that a saved game opens as it was left."""

    change: TableChange
    outcome: Standing
    is_fair: bool


Steps: TypeAlias = tuple[TableMove | StockCount, ...]
DealEntry: TypeAlias = TableMove | StockCount | Gap


def is_play(entry: DealEntry) -> bool:
    """False for mere news."""
    return isinstance(entry, Gap) or (isinstance(entry, TableMove) and entry.move.kind != "show")


def advance(position: Position, entry: TableMove | StockCount) -> Position:
    """The position after something that was done, allowed or not."""
    if isinstance(entry, StockCount):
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


def _counted(position: Position, count: StockCount) -> Position:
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
    entries: tuple[DealEntry, ...] = ()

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
        if (last := self.last_play) is None:
            return True
        return self.position.fresh or (
            isinstance(gap := self.entries[last], Gap) and gap.change.may_end_fresh
        )

    @property
    def plays_from_hand(self) -> int:
        """How often a drawn card was paired without touching the table."""
        return sum(isinstance(e, TableMove) and e.move.kind == "draw" and not e.seen for e in self.entries)

    def extended(self, entries: Iterable[DealEntry]) -> "Record":
        standings, entries = list(self.standings), tuple(entries)
        for entry in entries:
            standings.append(_after(standings[-1], entry))
        return Record(tuple(standings), self.entries + entries)

    def gap_to(self, change: TableChange) -> Gap:
        fair = after_gap(self.standings[-1], change, may_be_fresh=self.may_be_fresh)
        return Gap(change, fair or as_it_lies(self.standings[-1], change), fair is not None)

    def up_to(self, index: int) -> "Record":
        return Record(self.standings[: index + 1], self.entries[:index])

    def replayed(self, entries: Iterable[DealEntry]) -> "Record":
        """Like `extended`, but works each gap out again."""
        record = self
        for entry in entries:
            record = record.extended([record.gap_to(entry.change) if isinstance(entry, Gap) else entry])
        return record

    def with_start(self, start: Position) -> "Record":
        return Record.starting_at(start).replayed(self.entries)

    def reread(self, readings: Iterable[CardReading]) -> "Record":
        """The same game, had the cards with these serial numbers been read so from the first."""
        by_serial = {reading.serial: reading for reading in readings}
        if not by_serial:
            return self

        def new(card: Card) -> Card:
            return by_serial.get(card.serial, card) if isinstance(card, CardReading) else card

        start = Record.starting_at(spots.with_each_card(self.start, new))
        return start.replayed(_with_each_card(entry, new) for entry in self.entries)


def _with_each_card(entry: DealEntry, change: Callable[[Card], Card]) -> DealEntry:
    if isinstance(entry, TableMove):
        return entry._replace(move=replace(entry.move, cards=tuple(map(change, entry.move.cards))))
    if isinstance(entry, Gap):
        tops = entry.change.tops.items()
        piles = {name: Pile((change(pile.top),), counted=False) if pile.top else pile for name, pile in tops}
        return entry._replace(change=entry.change._replace(tops=piles))
    return entry


def _after(before: Standing, entry: DealEntry) -> Standing:
    if isinstance(entry, Gap):
        return entry.outcome
    position = advance(before.position, entry)
    if isinstance(entry, TableMove) and entry.move.kind == "redeal":
        return Standing.of(position)
    return Standing.of(position, before.most_in_stock - taken_from_stock(before.position, entry))


def taken_from_stock(position: Position, entry: DealEntry) -> int:
    """At most."""
    if not isinstance(entry, TableMove) or entry.move.kind == "show":
        return 0
    return position.rules.draw if entry.move.kind == "draw" else entry.move.places.count("stock")


def removal_at(position: Position, *places: Place) -> Move:
    """Takes whatever lies in these places, without asking whether it may."""
    return Move("remove", tuple(filter(None, map(position.card_at, places))), places)


def laid_out(rules: Rules, dealt: dict[Spot, Card | None], tops: dict[PileName, Card | None]) -> Position:
    """A table with no known past. If every dealt card is there and no waste, it is taken for a new deal."""
    position = spots.with_dealt_cards(Position.deal([None] * 52 * rules.packs, rules), dealt)
    is_new = len(dealt) == len(spots.all_spots(rules)) and tops.keys() <= {"stock"}
    if is_new or not rules.stock_size:
        return replace(position, stock=(tops.get("stock"), *position.stock[1:])[: rules.stock_size])
    position = replace(position, stock=(), stock_counted=rules.face_up_stock, pass_known=rules.passes == 1)
    for name, card in tops.items():
        position = position.with_pile(name, Pile((card,), counted=False))
    return position


def only_kings_left(position: Position) -> bool:
    """Whether the rest of the stock is kings, which may all have been thrown away unseen by now."""
    unknown = bool(position.stock) and position.stock_counted and not any(position.stock)
    return unknown and all(card.rank == KING for card in position.unseen())


THROWN_KING: Steps = (
    TableMove(Move("draw", (Card(KING),)), seen=False),
    TableMove(Move("remove", (Card(KING),), ("waste",)), seen=False),
)


# Changes to the past: cards that were there after all, and things learnt later about a gap


def with_count(record: Record, count: StockCount) -> Record:
    """A count also tells how things stood after the last gap, which may settle much that was open there."""
    at = _last_gap_of_this_pass(record)
    if at is not None and isinstance(gap := record.entries[at], Gap):
        change, later = gap.change, record.entries[at + 1 :]
        if count.stock_size is None:
            change = change._replace(pass_number=count.pass_number)
        else:
            drawn = sum(taken_from_stock(record.position, entry) for entry in later)
            # The draw that empties the stock may be short.
            is_exact = count.stock_size or not drawn or record.position.rules.draw == 1
            change = change._replace(stock_size=count.stock_size + drawn if is_exact else None)
        earlier = record.up_to(at)
        if (sharper := earlier.gap_to(change)).is_fair or not gap.is_fair:
            record = earlier.extended([sharper, *(entry for entry in later if not _is_like(entry, count))])
    if record.entries and _is_like(record.entries[-1], count):  # a miscount, put right
        record = record.up_to(len(record.entries) - 1)
    return record.extended([count])


def _last_gap_of_this_pass(record: Record) -> int | None:
    for at, entry in reversed(list(enumerate(record.entries))):
        if isinstance(entry, Gap):
            return at
        if isinstance(entry, TableMove) and entry.move.kind == "redeal":
            break
    return None


def _is_like(entry: DealEntry, count: StockCount) -> bool:
    return isinstance(entry, StockCount) and (entry.stock_size is None) == (count.stock_size is None)


def with_cards_back(record: Record, back: set[Spot]) -> Record:
    """Winds the record back to when all these spots last held their cards."""
    held = (at for at in reversed(range(len(record.standings))) if back <= _held(record, at).keys())
    return record.up_to(next(held))


def with_found_cards(record: Record, found: set[Spot]) -> Record:
    """These spots were taken for empty from the first, but hold cards that were only hard to see."""
    dealt = dict.fromkeys(spots.with_spots_under(found)) | _held(record, 0)
    return record.with_start(_started_again(record, dealt, tops_of(record.start)))


def as_if_seen(record: Record, held: set[Spot], tops: dict[PileName, Pile]) -> Record:
    """The record, had the table been seen so: at the last look if nothing was played since, or else now.

    `held` are spots that were dealt. `tops` are as `TableChange` has them, for the piles that differ.
    """
    position, last = record.position, record.last_play
    tops = tops_of(position) | tops
    if last is None:
        counts = [entry for entry in record.entries if isinstance(entry, StockCount)]
        dealt = {spot: card for spot, card in _held(record, 0).items() if spot in held}
        return Record.starting_at(_started_again(record, dealt, tops)).extended(counts)
    # A move that was missed may have been a draw, so only a count made of this very look still holds.
    change = TableChange(frozenset(), tops, None, position.pass_number if position.pass_known else None)
    if isinstance(gap := record.entries[last], Gap):
        record, change = record.up_to(last), gap.change._replace(tops=tops)
    earlier = with_cards_back(record, held)
    change = change._replace(gone=frozenset(_held(earlier, -1).keys() - held))
    return earlier.extended([earlier.gap_to(change)])


def says_more_than_a_look(start: Position) -> bool:
    """As a position that was typed may."""
    tops = top_cards(tops_of(start))
    return Standing.of(laid_out(start.rules, spots.dealt_cards(start), tops)).position != start


def _held(record: Record, at: int) -> dict[Spot, Card | None]:
    return spots.dealt_cards(record.standings[at].position)


def _started_again(record: Record, dealt: dict[Spot, Card | None], tops: dict[PileName, Pile]) -> Position:
    start = record.start
    if says_more_than_a_look(start):
        start = spots.with_dealt_cards(start, dealt)
        for name, top in tops.items():
            start = start if top == top_alone(start.pile(name)) else start.with_pile(name, top)
        return replace(start, discards=tuple(card for card in start.discards if card not in dealt.values()))
    return laid_out(start.rules, dealt, top_cards(tops))
