"""The one way to put a card right: the player says what lies in a place, or that nothing does."""

from dataclasses import replace

from pyramid_core.cards import Card
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.follow.history import rewriting
from pyramid_core.patience.follow.history.record import Step
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import (
    Reading,
    Trust,
    certain,
    certain_rank,
    known_cards,
    plain,
    without,
)
from pyramid_core.patience.follow.seen.view import Spot
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.follow.state.memory import Memory, Outcome
from pyramid_core.patience.move import Move, Place, place_name
from pyramid_core.patience.piles import Pile, PileName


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


def corrected(place: Place, card: Card | None) -> Event:
    return Event(
        "correction", f"That card is {card.pretty}." if card else "No card is there.", places=(place,)
    )


def with_room_for(memory: Memory, card: Card, old: Card | None = None) -> Memory:
    """Casts doubt on cards that the pack has no room for, if `card` is to take the place of `old`."""
    position, packs = memory.position, memory.rules.packs
    others = known_cards(without(position, old) if isinstance(old, Reading) else position)
    same_rank = sorted((other for other in others if other.rank == card.rank), key=_order_of_doubt)
    twins = [other for other in same_rank if card.suit and other == card]
    is_fifth = sum(map(bool, map(certain_rank, same_rank))) >= 4 * packs
    readings = []
    if len(twins) >= packs and isinstance(twin := twins[0], Reading):
        # With a place to spare in the rank, it is the suit that was wrong.
        trust = (
            Trust.DOUBTED if is_fifth or not (old and old.rank == card.rank) else min(twin.trust, Trust.RANK)
        )
        readings = [Reading.of(Card(card.rank), twin.serial, trust)]
    elif is_fifth:
        read = [other for other in same_rank if isinstance(other, Reading) and other.trust < Trust.TOLD]
        if not read:
            raise InputError(f"Every {Card(card.rank).pretty} is somewhere else. Correct one of those first.")
        readings = [
            Reading.of(other, other.serial, Trust.DOUBTED) for other in read if other.trust == read[0].trust
        ]
    evidence = memory.evidence
    for reading in readings:
        evidence = evidence.without(reading)
    return replace(memory, game=memory.record.reread(readings), evidence=evidence)


def _order_of_doubt(card: Card) -> int:
    return card.trust if isinstance(card, Reading) else len(Trust)


def _renamed(memory: Memory, old: Reading, card: Card) -> Memory:
    memory = with_room_for(memory, card, old)
    record = memory.record.reread([Reading.of(card, old.serial, Trust.TOLD)])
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
            record = rewriting.as_if_seen(record, held - {spot}, {})
        return replace(memory, game=record, overrides=replace(overrides, empty=overrides.empty | {spot}))
    if spot not in held:
        back = spots.with_spots_under([spot]) - held
        if not back <= spots.dealt_cards(record.start).keys():
            record = rewriting.with_found_cards(record, back)
        if not back <= spots.dealt_cards(record.position).keys():
            record = rewriting.as_if_seen(record, back | held, {})
        memory = replace(
            memory,
            game=record,
            overrides=replace(overrides, empty=overrides.empty - back, missed=overrides.missed | back),
        )
    if isinstance(old := spots.dealt_cards(record.position)[spot], Reading):
        return _renamed(memory, old, card)
    memory, told = with_room_for(memory, card).numbering(card, Trust.TOLD)
    start = memory.record.start
    return memory.with_record(
        memory.record.with_start(spots.with_dealt_cards(start, spots.dealt_cards(start) | {spot: told}))
    )


def _correct_top(memory: Memory, name: PileName, card: Card | None) -> Memory:
    pile = memory.position.pile(name)
    if isinstance(old := pile.top, Reading) and old.trust < Trust.TOLD:
        misread = (*memory.overrides.misread, (plain(old), card))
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
    return _renamed(memory, old, card) if isinstance(old, Reading) else _shown(memory, name, card)


def _as_if_seen(memory: Memory, name: PileName, top: Pile) -> Memory:
    held = set(spots.dealt_cards(memory.position))
    return memory.with_record(rewriting.as_if_seen(memory.record, held, {name: top}))


def _shown(memory: Memory, place: Place, card: Card | None) -> Memory:
    cards: tuple[Card, ...] = ()
    if card:
        memory, told = with_room_for(memory, card).numbering(card, Trust.TOLD)
        cards = (told,)
    return memory.with_record(memory.record.extended([Step(Move("show", cards, (place,)))]))


def _correct_under(memory: Memory, card: Card | None) -> Memory:
    position = memory.position
    if card and isinstance(old := position.card_at("under"), Reading):
        return _renamed(memory, old, card)
    size = len(position.waste)
    if (size < 2 and position.waste_counted) if card else size > 1:
        raise InputError(f"The waste is known to hold {size}. Count the stock to put that right.")
    return _shown(memory, "under", card)
