"""The one way to put a card right: the player says what lies in a place, or that nothing does."""

from dataclasses import replace

from pyramid_core.cards import Card
from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.follow import mending, spots
from pyramid_core.patience.follow.events import Event
from pyramid_core.patience.follow.memory import Memory, Outcome
from pyramid_core.patience.follow.readings import (
    Reading,
    Trust,
    certain,
    certain_rank,
    known_cards,
    plain,
    without,
)
from pyramid_core.patience.follow.record import Gap, Step
from pyramid_core.patience.follow.view import Spot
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
    record, word = memory.record, memory.word
    held = spots.dealt_cards(record.position).keys()
    if card is None:
        if covers := [other for other in held if spot in spots.spots_under(other)]:
            raise InputError(
                f"A card has to be there, since {place_name(spots.place_of(covers[0]))} lies on it."
            )
        if spot in held:
            record = mending.as_if_seen(record, held - {spot}, {})
        return replace(memory, game=record, word=replace(word, empty=word.empty | {spot}))
    if spot not in held:
        back = spots.with_spots_under([spot]) - held
        if not back <= spots.dealt_cards(record.start).keys():
            record = mending.with_found_cards(record, back)
        if not back <= spots.dealt_cards(record.position).keys():
            record = mending.as_if_seen(record, back | held, {})
        memory = replace(
            memory, game=record, word=replace(word, empty=word.empty - back, missed=word.missed | back)
        )
    if isinstance(old := spots.dealt_cards(record.position)[spot], Reading):
        return _renamed(memory, old, card)
    memory, told = with_room_for(memory, card).numbering(card, Trust.TOLD)
    start = memory.record.start
    return memory.with_record(
        memory.record.with_start(spots.with_dealt_cards(start, spots.dealt_cards(start) | {spot: told}))
    )


def _correct_top(memory: Memory, name: PileName, card: Card | None) -> Memory:
    record, pile = memory.record, memory.position.pile(name)
    old, held = pile.top, set(spots.dealt_cards(memory.position))
    if isinstance(old, Reading) and old.trust < Trust.TOLD:
        misread = (*memory.word.misread, (plain(old), card))
        memory = replace(memory, word=replace(memory.word, misread=misread))
    if card is None:
        if pile.cards:
            return memory.with_record(mending.as_if_seen(record, held, {name: Pile()}))
        return (
            memory.with_record(record.extended([Step(Move("show", (), (name,)))]))
            if not pile.counted
            else memory
        )
    last = None if record.last_play is None else record.entries[record.last_play]
    is_elsewhere = card.suit and card != old and card in map(certain, spots.talon(memory.position))
    is_in_the_look = isinstance(last, Gap) and not (
        isinstance(old, Reading) and last.change.tops[name].top is old
    )
    if pile.is_empty or is_in_the_look or (is_elsewhere and last and certain(old)):
        # It is not this card that was misread: another lies there, since a move was missed or made up.
        memory, told = (memory if is_elsewhere else with_room_for(memory, card)).numbering(card, Trust.TOLD)
        record = mending.as_if_seen(memory.record, held, {name: Pile((told,), counted=False)})
        memory, old = memory.with_record(record), record.position.pile(name).top
    if isinstance(old, Reading):
        if isinstance(last, Gap) and is_elsewhere:  # the gap may now find it to be a card that we know
            return memory.with_record(memory.record.reread([Reading.of(card, old.serial, Trust.TOLD)]))
        return _renamed(memory, old, card)
    memory, told = with_room_for(memory, card).numbering(card, Trust.TOLD)
    return memory.with_record(memory.record.extended([Step(Move("show", (told,), (name,)))]))


def _correct_under(memory: Memory, card: Card | None) -> Memory:
    position = memory.position
    if card and isinstance(old := position.card_at("under"), Reading):
        return _renamed(memory, old, card)
    if (card is None and len(position.waste) > 1) or (
        card and len(position.waste) < 2 and position.waste_counted
    ):
        raise InputError(
            f"The waste is known to hold {len(position.waste)}. Count the stock to put that right."
        )
    cards: tuple[Card, ...] = ()
    if card:
        memory, told = with_room_for(memory, card).numbering(card, Trust.TOLD)
        cards = (told,)
    return memory.with_record(memory.record.extended([Step(Move("show", cards, ("under",)))]))
