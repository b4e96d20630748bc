"""Adds a view to the evidence, and reads each card again as the evidence now has it."""

from dataclasses import replace

from pyramid_core.cards import Card
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import (
    Reading,
    Trust,
    admitted,
    plain,
    trust_of,
    with_reading,
    without,
)
from pyramid_core.patience.follow.seen.view import Glimpse, Spot, View
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.follow.state.memory import Memory, Outcome
from pyramid_core.patience.move import Place


def weigh_dealt_cards(memory: Memory, view: View) -> Outcome:
    held = spots.dealt_cards(memory.position)
    seen = {spot: glimpse for spot in held if (glimpse := view.at(spot)) and glimpse.cards}
    looks = [(spots.place_of(spot), held[spot], glimpse) for spot, glimpse in seen.items()]
    memory, events = _weigh(memory, looks)
    return Outcome(
        _with_first_readings(memory, {spot: seen[spot] for spot in seen if not held[spot]}), events
    )


def weigh_tops(memory: Memory, view: View) -> Outcome:
    """The view has been explained, so each pile's top card is the one that it shows."""
    names = spots.face_up_talon(memory.rules)
    memory, events = _weigh(
        memory, [(name, memory.position.pile(name).top, top) for name, top in view.tops(names)]
    )
    return Outcome(memory.reserving(len(names)), events)


def _with_first_readings(memory: Memory, seen: dict[Spot, Glimpse]) -> Memory:
    """Names dealt cards that were unknown, the clearest first."""
    if not seen:
        return memory
    record, position, evidence = memory.record, memory.position, memory.evidence
    named: dict[Spot, Card | None] = {}
    for spot, glimpse in sorted(seen.items(), key=lambda item: -trust_of(item[1])):
        named[spot] = card = admitted(position, glimpse.cards, evidence.next_serial, trust_of(glimpse))
        evidence = replace(evidence.with_look(card, glimpse), next_serial=card.serial + 1)
        position = spots.with_dealt_cards(position, spots.dealt_cards(position) | named)
    start = spots.with_dealt_cards(record.start, spots.dealt_cards(record.start) | named)
    return replace(memory, game=record.with_start(start), evidence=evidence)


def _weigh(memory: Memory, looks: list[tuple[Place, Card | None, Glimpse]]) -> Outcome:
    evidence, position = memory.evidence, memory.position
    readings, events = [], []
    for place, card, glimpse in looks:
        if not isinstance(card, Reading) or card.trust is Trust.TOLD:
            continue
        evidence = evidence.with_look(card, glimpse)
        best, trust = evidence.candidates(card)[0], evidence.trust(card)
        if (best, trust) == (card, card.trust):
            continue
        better = admitted(without(position, card), (best,), card.serial, trust)
        if (better, better.trust) != (card, card.trust):
            readings.append(better)
            position = with_reading(position, better)
            if better.trust and (better.rank != card.rank or not card.trust):
                events.append(
                    Event("correction", f"On a closer look, that is {plain(better).pretty}.", places=(place,))
                )
    return Outcome(replace(memory, game=memory.record.reread(readings), evidence=evidence), tuple(events))
