"""What the player tells by hand: moves and counts."""

from dataclasses import replace

from pyramid_core.cards import KING, Card
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience import news
from pyramid_core.patience.follow.actions.corrections import corrected, with_room_for
from pyramid_core.patience.follow.history import rewriting
from pyramid_core.patience.follow.history.record import Count, Step
from pyramid_core.patience.follow.history.search import THROWN_KING, only_kings_left
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import Trust, certain
from pyramid_core.patience.follow.state import events, facts
from pyramid_core.patience.follow.state.memory import Memory, Outcome
from pyramid_core.patience.move import Move, Place, read_move
from pyramid_core.patience.position import Position


def play(memory: Memory, move: Move | str) -> Outcome:
    meant = move if isinstance(move, Move) else read_move(move)
    if not isinstance(meant, Move) or meant.kind == "remove":
        return _played(memory, _open_to_a_fresh_pair(memory).resolve(move))
    if meant.kind == "show" and not meant.cards and meant.places == ("stock",):
        return count_stock(memory, 0)
    before = Outcome(memory)
    if meant.kind == "redeal" and memory.position.stock and not facts.stock_range(memory)[0]:
        before = count_stock(memory, 0)
    # A card that the player names is checked against those that are sure, and outweighs any that are not.
    memory = before.memory
    checked = spots.with_each_card(memory.position, certain).resolve(meant)
    cards = []
    for card in checked.cards:
        memory, told = _numbered(memory, card, is_drawn=checked.kind == "draw")
        cards.append(told)
    return before.then(_played(memory, replace(checked, cards=tuple(cards))))


def take(memory: Memory, places: tuple[Place, ...]) -> Outcome:
    """One card of a pair may be unknown, since the other gives its rank."""
    position = _open_to_a_fresh_pair(memory)
    on_table = (*range(memory.rules.places), *position.piles, "under")
    cards = [position.card_at(place) for place in places if place in on_table]
    if len(cards) == len(places) == 2 and cards.count(None) == 1:
        blank, partner = places[cards.index(None)], next(filter(None, cards))
        if partner.rank != KING:
            show = news.shown_card(position, Move("show", (Card(KING - partner.rank),), (blank,)))
            position, memory = position.apply(show), memory.with_record(memory.record.extended([Step(show)]))
    return _played(memory, position.move_at(*places))


def count_stock(memory: Memory, size: int) -> Outcome:
    position, most = memory.position, memory.rules.stock_size
    if type(size) is not int or not 0 <= size <= most:
        raise InputError(f"The stock holds 0 to {most} cards, not {quoted(size)}.")
    record, missing = memory.record, len(position.stock) - size
    is_of_kings = size >= facts.stock_range(memory)[0] or only_kings_left(position)
    if missing > 0 and position.stock_counted and is_of_kings:
        record = record.extended(THROWN_KING * missing)
    kept = len(memory.record.entries)
    told = tuple(events.told(record, kept))
    record = rewriting.with_count(record, Count(size))
    after = record.position
    in_the_pack = len(after.cards_in_play()) + len(after.discards)
    if (over := max(in_the_pack - 52 * memory.rules.packs, len(spots.talon(after)) - most)) > 0:
        raise InputError(f"With the cards that are elsewhere, the stock can hold {size - over} at most.")
    return Outcome(replace(memory, game=record, may_throw_kings=False), (*told, events.counted(Count(size))))


def set_pass(memory: Memory, number: int) -> Outcome:
    last = memory.rules.passes
    if type(number) is not int or not 1 <= number <= (last or number):
        raise InputError(
            f"There is no pass {quoted(number)}: these rules allow {last or 'any number from 1'}."
        )
    count = Count(pass_number=number)
    return Outcome(memory.with_record(rewriting.with_count(memory.record, count)), (events.counted(count),))


def _numbered(memory: Memory, card: Card, *, is_drawn: bool) -> tuple[Memory, Card]:
    turned = memory.position.stock[: memory.rules.draw] if is_drawn else ()
    if known := next((each for each in turned if certain(each) == card), None):
        return memory, known
    return with_room_for(memory, card).numbering(card, Trust.TOLD)


def _open_to_a_fresh_pair(memory: Memory) -> Position:
    """After a gap only the player knows whether the last move was a draw (P6)."""
    record = memory.record
    return replace(record.position, fresh=record.may_be_fresh)


def _played(memory: Memory, move: Move) -> Outcome:
    record = memory.record.extended([Step(move)])
    told = tuple(events.told(record, len(record.entries) - 1))
    if move.kind == "show":
        told = (corrected(move.places[0], move.cards[0] if move.cards else None),)
    return Outcome(replace(memory, game=record, is_dealing=False), told)
