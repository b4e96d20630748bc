"""What the player tells by hand: moves, counts, other rules, and what really lies in a place."""

from dataclasses import replace

from pyramid_core.cards import KING, Card
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience import news
from pyramid_core.patience.follow import events, spots
from pyramid_core.patience.follow.events import GameEvent
from pyramid_core.patience.follow.evidence import (
    CardReading,
    Trust,
    certain,
    certain_rank,
    is_same_card,
    known_cards,
    plain,
    without,
)
from pyramid_core.patience.follow.gaps import NOT_SEEN, TableChange, top_cards, tops_of
from pyramid_core.patience.follow.memory import Memory, Outcome, plainly, stock_range
from pyramid_core.patience.follow.record import (
    THROWN_KING,
    Gap,
    Record,
    StockCount,
    TableMove,
    as_if_seen,
    laid_out,
    only_kings_left,
    says_more_than_a_look,
    with_count,
    with_found_cards,
)
from pyramid_core.patience.follow.spots import Spot
from pyramid_core.patience.move import Move, Place, place_name, read_move
from pyramid_core.patience.piles import Pile, PileName
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules


def play(memory: Memory, move: Move | str) -> Outcome:
    meant = move if isinstance(move, Move) else read_move(move)
    if not isinstance(meant, Move) or meant.kind == "remove":
        return _played(memory, _open_to_a_fresh_pair(memory).resolve(move))
    if meant.kind == "show" and not meant.cards and meant.places == ("stock",):
        return count_stock(memory, 0)
    before = Outcome(memory)
    if meant.kind == "redeal" and memory.position.stock and not stock_range(memory)[0]:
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
            position, memory = (
                position.apply(show),
                memory.with_record(memory.record.extended([TableMove(show)])),
            )
    return _played(memory, position.move_at(*places))


def count_stock(memory: Memory, size: int) -> Outcome:
    position, most = memory.position, memory.rules.stock_size
    if type(size) is not int or not 0 <= size <= most:
        raise InputError(f"The stock holds 0 to {most} cards, not {quoted(size)}.")
    record, missing = memory.record, len(position.stock) - size
    is_of_kings = size >= stock_range(memory)[0] or only_kings_left(position)
    if missing > 0 and position.stock_counted and is_of_kings:
        record = record.extended(THROWN_KING * missing)
    kept = len(memory.record.entries)
    told = tuple(events.told(record, kept))
    record = with_count(record, StockCount(size))
    after = record.position
    in_the_pack = len(after.cards_in_play()) + len(after.discards)
    if (over := max(in_the_pack - 52 * memory.rules.packs, len(spots.talon(after)) - most)) > 0:
        raise InputError(f"With the cards that are elsewhere, the stock can hold {size - over} at most.")
    return Outcome(
        replace(memory, game=record, may_throw_kings=False), (*told, events.counted(StockCount(size)))
    )


def set_pass(memory: Memory, number: int) -> Outcome:
    last = memory.rules.passes
    if type(number) is not int or not 1 <= number <= (last or number):
        raise InputError(
            f"There is no pass {quoted(number)}: these rules allow {last or 'any number from 1'}."
        )
    count = StockCount(pass_number=number)
    return Outcome(memory.with_record(with_count(memory.record, count)), (events.counted(count),))


def clear(memory: Memory, *, every_card: bool) -> Outcome:
    """The player's word that the pyramid has gone in play, and perhaps every other card too."""
    record, position, rules = memory.record, memory.position, memory.rules
    if position.is_won or (position.score == rules.places and not every_card):
        return Outcome(replace(memory, pending=None))
    gone = frozenset(at for at in spots.dealt_cards(position) if every_card or isinstance(at, int))
    tops = dict.fromkeys(spots.face_up_talon(rules), Pile() if every_card else NOT_SEEN)
    gap = record.gap_to(TableChange(gone, tops, 0 if every_card else None))
    after = replace(
        memory, game=record.extended([gap]), pending=None, is_dealing=False, may_throw_kings=False
    )
    return Outcome(after, tuple(events.told(after.record, len(record.entries))))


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
    record = memory.record.extended([TableMove(move)])
    told = tuple(events.told(record, len(record.entries) - 1))
    if move.kind == "show":
        told = (corrected(move.places[0], move.cards[0] if move.cards else None),)
    return Outcome(replace(memory, game=record, is_dealing=False), told)


def under_other_rules(memory: Memory, rules: Rules) -> Outcome:
    """The same looks, moves and corrections, which have to be as fair under the new rules as they were."""
    told = (GameEvent("correction", "The rules were changed."),)
    if memory.game is None:
        return Outcome(replace(memory, rules=rules), told)
    old, start = memory.record, memory.record.start
    if (rules.rows, rules.packs, rules.side_piles) != (
        memory.rules.rows,
        memory.rules.packs,
        memory.rules.side_piles,
    ):
        raise InputError("Those rules lay the cards out differently. Start a new game with them.")
    if says_more_than_a_look(start):
        start = replace(start, rules=rules)
    else:
        tops = top_cards(tops_of(start))
        if rules.face_up_stock != memory.rules.face_up_stock:
            tops = {name: top for name, top in tops.items() if name != "stock"} | (
                {"stock": None} if rules.face_up_stock else {}
            )
        start = laid_out(rules, spots.dealt_cards(start), tops)
    record = Record.starting_at(start)
    for entry in old.entries:
        if isinstance(entry, Gap):
            seen = {name: entry.change.tops.get(name, NOT_SEEN) for name in spots.face_up_talon(rules)}
            was_fair, entry = entry.is_fair, record.gap_to(entry.change._replace(tops=seen))
            if was_fair and not entry.is_fair:
                raise InputError("Under those rules, no fair moves lead from one picture to the next.")
        elif isinstance(entry, TableMove) and not entry.foul and entry.move.kind != "show":
            position = replace(plainly(record.position), fresh=record.may_be_fresh)
            try:
                if entry.move.places:
                    position.move_at(*entry.move.places)
                else:
                    position.resolve(entry.move.kind)
            except InputError as error:
                raise InputError(f"The game so far does not fit those rules: {error}") from None
        record = record.extended([entry])
    if (record.position.passes_left or 0) < 0:
        raise InputError(f"Those rules have no pass {record.position.pass_number}.")
    return Outcome(replace(memory, rules=rules, game=record), told)


def with_another_pass(memory: Memory) -> Outcome:
    """What was deduced under the old number of passes still holds."""
    rules, record = memory.rules, memory.record
    if not (rules.passes and rules.stock_size):
        raise InputError("These rules have no limit on passes to raise.")
    rules = replace(rules, passes=rules.passes + 1)

    def pinned(gap: Gap) -> Gap:
        position = replace(gap.outcome.position, rules=rules)
        change = gap.change._replace(pass_number=position.pass_number if position.pass_known else None)
        return gap._replace(change=change, outcome=gap.outcome._replace(position=position))

    entries = (pinned(entry) if isinstance(entry, Gap) else entry for entry in record.entries)
    record = Record.starting_at(replace(record.start, rules=rules)).extended(entries)
    told = GameEvent("correction", "Another pass through the stock is allowed.")
    return Outcome(replace(memory, rules=rules, game=record, is_helped=True), (told,))


# Corrections


def correct(memory: Memory, place: Place, card: Card | None, depth: int) -> Outcome:
    rules, position = memory.rules, memory.position
    if place in spots.face_up_talon(rules) and not depth:
        memory = _correct_top(memory, str(place), card)
    elif place == "under" and position.waste and not depth:
        memory = _correct_under(memory, card)
    elif type(place) is int and 0 <= place < rules.places and not depth:
        memory = _correct_spot(memory, place, card)
    elif place in spots.reserves(rules):
        spot = (str(place), max(0, len(position.pile(str(place)).cards) - 1) - depth)
        if spot not in spots.all_spots(rules):
            raise InputError(f"There is no card {quoted(depth)} deep in {place}.")
        memory = _correct_spot(memory, spot, card)
    else:
        raise InputError(f"There is no face-up card at {quoted(place)} to correct.")
    return Outcome(memory, (corrected(place, card),))


def corrected(place: Place, card: Card | None) -> GameEvent:
    return GameEvent(
        "correction", f"That card is {card.pretty}." if card else "No card is there.", places=(place,)
    )


def with_room_for(memory: Memory, card: Card, old: Card | None = None, serial: int | None = None) -> Memory:
    """Casts doubt on cards that the pack has no room for, if `card` is to take the place of `old`.

    It will have the next serial number, unless another is given.
    """
    position, packs = memory.position, memory.rules.packs
    others = known_cards(without(position, old) if isinstance(old, CardReading) else position)
    same_rank = sorted((other for other in others if other.rank == card.rank), key=_order_of_doubt)
    twins = [other for other in same_rank if card.suit and other == card]
    is_fifth = sum(map(bool, map(certain_rank, same_rank))) >= 4 * packs
    readings = []
    if len(twins) >= packs and isinstance(twin := twins[0], CardReading):
        # With a place to spare in the rank, it is the suit that was wrong.
        trust = (
            Trust.DOUBTED if is_fifth or not (old and old.rank == card.rank) else min(twin.trust, Trust.RANK)
        )
        readings = [CardReading.of(Card(card.rank), twin.serial, trust)]
    elif is_fifth:
        read = [other for other in same_rank if isinstance(other, CardReading) and other.trust < Trust.TOLD]
        if not read:
            raise InputError(f"Every {Card(card.rank).pretty} is somewhere else. Correct one of those first.")
        readings = [
            CardReading.of(other, other.serial, Trust.DOUBTED)
            for other in read
            if other.trust == read[0].trust
        ]
    evidence, by = memory.evidence, memory.evidence.next_serial if serial is None else serial
    displaced = list(memory.overrides.displaced)
    for reading in readings:
        evidence = evidence.without(reading)
        displaced += [
            (by, was) for was in same_rank if isinstance(was, CardReading) and is_same_card(was, reading)
        ]
    overrides = replace(memory.overrides, displaced=tuple(displaced))
    return replace(memory, game=memory.record.reread(readings), evidence=evidence, overrides=overrides)


def _without_doubts_cast_by(memory: Memory, told: CardReading) -> Memory:
    """Cards that have been read clearly or told since then stay as they are."""
    cast = [card for by, card in memory.overrides.displaced if by == told.serial]
    now = {card.serial: card for card in known_cards(memory.position) if isinstance(card, CardReading)}
    back = [
        card
        for card in cast
        if card.serial not in now or now[card.serial].trust < min(card.trust, Trust.SURE)
    ]
    others = tuple(each for each in memory.overrides.displaced if each[0] != told.serial)
    return replace(
        memory, game=memory.record.reread(back), overrides=replace(memory.overrides, displaced=others)
    )


def _order_of_doubt(card: Card) -> int:
    return card.trust if isinstance(card, CardReading) else len(Trust)


def _renamed(memory: Memory, old: CardReading, card: Card) -> Memory:
    if old.trust is Trust.TOLD and old == card:
        return memory
    memory = with_room_for(_without_doubts_cast_by(memory, old), card, old, old.serial)
    record = memory.record.reread([CardReading.of(card, old.serial, Trust.TOLD)])
    return replace(memory, game=record, evidence=memory.evidence.without(old))


def _correct_spot(memory: Memory, spot: Spot, card: Card | None) -> Memory:
    record, overrides = memory.record, memory.overrides
    held = spots.dealt_cards(record.position).keys()
    if card is None:
        if covers := [other for other in held if spot in spots.spots_under(other)]:
            raise InputError(
                f"A card has to be there, since {place_name(spots.place_of(covers[0]))} lies on it."
            )
        if spot in held:
            record = as_if_seen(record, held - {spot}, {})
        return replace(memory, game=record, overrides=replace(overrides, empty=overrides.empty | {spot}))
    if spot not in held:
        back = spots.with_spots_under([spot]) - held
        if not back <= spots.dealt_cards(record.start).keys():
            record = with_found_cards(record, back)
        if not back <= spots.dealt_cards(record.position).keys():
            record = as_if_seen(record, back | held, {})
        memory = replace(
            memory,
            game=record,
            overrides=replace(overrides, empty=overrides.empty - back, missed=overrides.missed | back),
        )
    if isinstance(old := spots.dealt_cards(record.position)[spot], CardReading):
        return _renamed(memory, old, card)
    memory, told = with_room_for(memory, card).numbering(card, Trust.TOLD)
    start = memory.record.start
    return memory.with_record(
        memory.record.with_start(spots.with_dealt_cards(start, spots.dealt_cards(start) | {spot: told}))
    )


def _correct_top(memory: Memory, name: PileName, card: Card | None) -> Memory:
    pile = memory.position.pile(name)
    if isinstance(old := pile.top, CardReading):
        misread = memory.overrides.misread
        if old.trust < Trust.TOLD:
            misread += ((plain(old), card),)
        else:  # a correction, corrected
            misread = tuple((read, card if told == old else told) for read, told in misread)
        memory = replace(memory, overrides=replace(memory.overrides, misread=misread))
    if card is None:
        if pile.cards:
            return _as_if_seen(memory, name, Pile())
        return memory if pile.counted else _shown(memory, name, None)
    record = memory.record
    is_deeper = bool(card.suit) and card != old and card in map(certain, spots.talon(record.position))
    if is_deeper and (record.is_after_a_gap or (record.has_moves and certain(old))):
        # Nothing was misread: a move was missed, and another card that we know has come to the top.
        memory, told = memory.numbering(card, Trust.TOLD)
        return _as_if_seen(memory, name, Pile((told,), counted=False))
    if pile.is_empty or record.is_after_a_gap:
        memory, told = with_room_for(memory, card, old).numbering(card, Trust.TOLD)
        memory = _as_if_seen(memory, name, Pile((told,), counted=False))
        old = memory.position.pile(name).top
    return _renamed(memory, old, card) if isinstance(old, CardReading) else _shown(memory, name, card)


def _as_if_seen(memory: Memory, name: PileName, top: Pile) -> Memory:
    held = set(spots.dealt_cards(memory.position))
    return memory.with_record(as_if_seen(memory.record, held, {name: top}))


def _shown(memory: Memory, place: Place, card: Card | None) -> Memory:
    cards: tuple[Card, ...] = ()
    if card:
        memory, told = with_room_for(memory, card).numbering(card, Trust.TOLD)
        cards = (told,)
    return memory.with_record(memory.record.extended([TableMove(Move("show", cards, (place,)))]))


def _correct_under(memory: Memory, card: Card | None) -> Memory:
    position = memory.position
    if card and isinstance(old := position.card_at("under"), CardReading):
        return _renamed(memory, old, card)
    size = len(position.waste)
    if (size < 2 and position.waste_counted) if card else size > 1:
        raise InputError(f"The waste is known to hold {size}. Count the stock to put that right.")
    return _shown(memory, "under", card)
