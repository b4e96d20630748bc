"""Takes in a view: of a new deal, of a table that was watched, or of one that was not."""

from dataclasses import replace

from pyramid_core.errors import InputError
from pyramid_core.patience.follow.actions.unwatched import see_after_a_gap
from pyramid_core.patience.follow.actions.watched import (
    accept,
    accept_as_fair,
    accept_as_it_lies,
    see_watched,
)
from pyramid_core.patience.follow.actions.weighing import weigh_dealt_cards, weigh_tops
from pyramid_core.patience.follow.history import opening, rewriting
from pyramid_core.patience.follow.history.explanations import best_explanation
from pyramid_core.patience.follow.history.record import Record
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import admitted, is_placed, trust_of
from pyramid_core.patience.follow.seen.view import Spot, View
from pyramid_core.patience.follow.state import events, questions
from pyramid_core.patience.follow.state.memory import Memory, Outcome


def see(memory: Memory, view: View) -> Outcome | None:
    """None if the view cannot be believed until the hands are done."""
    if memory.game is None:
        return _open(memory, view) if view.steady else None
    record = memory.record
    as_read, names = view, opening.reserve_names(view, record.start)
    view = replace(view, piles={names.get(name, name): pile for name, pile in view.piles.items()})
    if view.is_photo:
        view = opening.placed_by_name(view, record.position)
    if opening.is_another_deal(view, record.start) or _is_growing(memory, view):
        return _see_other_cards(memory, as_read) if view.steady else None
    view = memory.overrides.applied_to(view, record.position)
    if found := _found_spots(record, view):
        memory = memory.with_record(rewriting.with_found_cards(record, found))
    if view.continuous:
        return see_watched(memory, view)
    if not view.steady:
        return None
    is_new_deal = not record.has_moves and events.opened(memory.position).kind == "deal"
    if is_new_deal or not view.is_photo:  # a camera that is back, or a retake, on a table that is as it was
        explanation = best_explanation(memory.record, memory.evidence, view, fouls=False)
        if explanation and not (explanation.moves or explanation.takes_back):
            return accept(memory, explanation, view)
    return see_after_a_gap(memory, view)


def carry_on(memory: Memory) -> Outcome:
    """Takes the table as it lies, foul and all."""
    if memory.pending is None:
        told = (events.opened(memory.position),) if memory.is_dealing else ()
        return Outcome(replace(memory, is_dealing=False), told)
    question, view = memory.pending
    if question.kind == "other-deal":
        return _open(memory, view, is_asked_to=True)
    return accept_as_it_lies(memory, question, view)


def excuse(memory: Memory) -> Outcome:
    """What looked like a foul was fair play, with cards that the camera did not see."""
    if memory.pending is None or memory.pending.question.kind != "hand":
        raise InputError("Nothing is in question that cards from the hand could explain.")
    return accept_as_fair(memory, memory.pending.view)


def _is_growing(memory: Memory, view: View) -> bool:
    """Before the first move, cards that arrive are still being dealt."""
    if view.is_photo or memory.record.has_moves:
        return False
    held = spots.dealt_cards(memory.position)
    new = [
        spot
        for spot in spots.all_spots(memory.rules)
        if spot not in held and (at := view.at(spot)) and at.cards
    ]
    return len(set(new) - memory.overrides.empty) > (0 if memory.is_dealing else 1)


def _see_other_cards(memory: Memory, view: View) -> Outcome:
    is_dealt = len(spots.all_spots(memory.rules)) - len(opening.held_spots(view, memory.rules)) <= 1
    is_over = memory.position.is_over
    if not memory.record.has_moves or (is_over if view.is_photo else is_dealt):
        return _open(memory, view)
    return Outcome(memory) if is_over else memory.asking(questions.OTHER_DEAL, view)


def _open(memory: Memory, view: View, *, is_asked_to: bool = False) -> Outcome:
    rules = memory.rules
    if not opening.is_legible(view, rules):
        return Outcome(memory)
    position = opening.laid_out(rules, dict.fromkeys(opening.held_spots(view, rules)), {})
    is_dealing = opening.is_half_dealt(view, rules) and not (is_asked_to or view.is_photo)
    new = Memory(rules, Record.starting_at(position), is_dealing=is_dealing, deals=memory.deals + 1)
    new = weigh_dealt_cards(new, view).memory
    tops = {
        name: admitted(new.position, top.cards, serial, trust_of(top)) if top.cards else None
        for serial, (name, top) in enumerate(view.tops(spots.face_up_talon(rules)), new.evidence.next_serial)
    }
    start = opening.laid_out(rules, spots.dealt_cards(new.position), dict(tops))
    new = weigh_tops(new.with_record(Record.starting_at(start)), view).memory
    return Outcome(new, () if is_dealing else (events.opened(new.position),))


def _found_spots(record: Record, view: View) -> set[Spot]:
    """Those taken for empty from the first, where a card not seen elsewhere now shows clearly."""
    dealt, held = spots.dealt_cards(record.start), spots.dealt_cards(record.position)
    return {
        spot
        for spot in spots.all_spots(record.start.rules)
        if spot not in dealt
        and (glimpse := view.at(spot))
        and glimpse.sure
        and not is_placed(record.position, glimpse.cards[0])
        and all(under in held or under not in dealt for under in spots.spots_under(spot))
    }
