"""Changes to the past: cards that were there after all, and things learnt later about a gap."""

from dataclasses import replace

from pyramid_core.cards import Card
from pyramid_core.patience.follow.gaps.gap import NOT_SEEN, Change, Standing
from pyramid_core.patience.follow.history.opening import laid_out
from pyramid_core.patience.follow.history.record import Count, Entry, Gap, Record, Step, taken_from_stock
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.view import Spot
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position


def with_count(record: Record, count: Count) -> Record:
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
        if isinstance(entry, Step) and entry.move.kind == "redeal":
            break
    return None


def _is_like(entry: Entry, count: Count) -> bool:
    return isinstance(entry, Count) and (entry.stock_size is None) == (count.stock_size is None)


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

    `held` are spots that were dealt. `tops` are as `Change` has them, for the piles that differ.
    """
    position, last = record.position, record.last_play
    tops = tops_of(position) | tops
    if last is None:
        counts = [entry for entry in record.entries if isinstance(entry, Count)]
        dealt = {spot: card for spot, card in _held(record, 0).items() if spot in held}
        return Record.starting_at(_started_again(record, dealt, tops)).extended(counts)
    # A move that was missed may have been a draw, so only a count made of this very look still holds.
    change = Change(frozenset(), tops, None, position.pass_number if position.pass_known else None)
    if isinstance(gap := record.entries[last], Gap):
        record, change = record.up_to(last), gap.change._replace(tops=tops)
    earlier = with_cards_back(record, held)
    change = change._replace(gone=frozenset(_held(earlier, -1).keys() - held))
    return earlier.extended([earlier.gap_to(change)])


def tops_of(position: Position) -> dict[PileName, Pile]:
    piles = {name: position.pile(name) for name in spots.face_up_talon(position.rules)}
    return {name: _top_alone(pile) for name, pile in piles.items()}


def top_cards(piles: dict[PileName, Pile]) -> dict[PileName, Card | None]:
    return {name: pile.top for name, pile in piles.items() if pile.cards}


def _top_alone(pile: Pile) -> Pile:
    return Pile(pile.cards[-1:], counted=False) if pile.cards else pile if pile.counted else NOT_SEEN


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
            start = start if top == _top_alone(start.pile(name)) else start.with_pile(name, top)
        return replace(start, discards=tuple(card for card in start.discards if card not in dealt.values()))
    return laid_out(start.rules, dealt, top_cards(tops))
