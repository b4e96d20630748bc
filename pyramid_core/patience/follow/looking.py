"""Takes in a view: of a new deal, of a table that was watched, or of one that was not."""

from dataclasses import replace

from pyramid_core.cards import KING
from pyramid_core.errors import InputError
from pyramid_core.patience.follow import events, mending, opening, questions, spots
from pyramid_core.patience.follow.events import Event
from pyramid_core.patience.follow.explanations import Explanation, best_explanation, returned_spots
from pyramid_core.patience.follow.gap import NOT_SEEN, Change
from pyramid_core.patience.follow.memory import Memory, Outcome, Pending
from pyramid_core.patience.follow.questions import Question
from pyramid_core.patience.follow.readings import Reading, admitted, is_placed, trust_of
from pyramid_core.patience.follow.record import Gap, Record, Step
from pyramid_core.patience.follow.search import THROWN_KING, only_kings_left
from pyramid_core.patience.follow.view import Glimpse, Spot, View
from pyramid_core.patience.follow.weighing import weigh_dealt_cards, weigh_tops
from pyramid_core.patience.move import Move
from pyramid_core.patience.piles import Pile

# Cards. If more were left in the pyramid, a bare table may only mean that they were gathered up.
MOST_CLEARED_UNASKED = 3


def see(memory: Memory, view: View) -> Outcome | None:
    """None if the view cannot be believed until the hands are done."""
    if memory.game is None:
        return _open(memory, view) if view.steady else None
    record = memory.record
    if view.is_photo:
        view = opening.placed_by_name(view, record.position)
    if opening.is_another_deal(view, record.start) or _is_growing(memory, view):
        return _see_other_cards(memory, view) if view.steady else None
    view = memory.word.applied_to(view, record.position)
    if found := _found_spots(record, view):
        memory = memory.with_record(mending.with_found_cards(record, found))
    if view.continuous:
        return _see_watched(memory, view)
    if not view.steady:
        return None
    is_new_deal = not record.has_moves and events.opened(memory.position).kind == "deal"
    if is_new_deal or not view.is_photo:  # a camera that is back, or a retake, on a table that is as it was
        explanation = best_explanation(memory.record, memory.evidence, view, fouls=False)
        if explanation and not (explanation.moves or explanation.takes_back):
            return _accept(memory, explanation, view)
    return _see_after_a_gap(memory, view)


def carry_on(memory: Memory) -> Outcome:
    """Takes the table as it lies, foul and all."""
    if memory.pending is None:
        told = (events.opened(memory.position),) if memory.is_dealing else ()
        return Outcome(replace(memory, is_dealing=False), told)
    question, view = memory.pending
    if question.kind == "other-deal":
        return _open(memory, view, is_asked_to=True)
    if question.kind in ("foul", "hand") and (
        found := best_explanation(memory.record, memory.evidence, view)
    ):
        return _accept(memory, found, view)
    return _see_after_a_gap(memory, view, is_asked_to=True)


def excuse(memory: Memory) -> Outcome:
    """What looked like a foul was fair play, with cards that the camera did not see."""
    if memory.pending is None or memory.pending.question.kind != "hand":
        raise InputError("Nothing is in question that cards from the hand could explain.")
    return _accept_as_fair(memory, memory.pending.view)


# Deals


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
    return len(set(new) - memory.word.empty) > (0 if memory.is_dealing else 1)


def _see_other_cards(memory: Memory, view: View) -> Outcome:
    is_dealt = len(spots.all_spots(memory.rules)) - len(opening.held_spots(view, memory.rules)) <= 1
    is_over = memory.position.is_over
    if not memory.record.has_moves or (is_over if view.is_photo else is_dealt):
        return _open(memory, view)
    return Outcome(memory) if is_over else _ask(memory, questions.OTHER_DEAL, view)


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


# A table that was watched


def _see_watched(memory: Memory, view: View) -> Outcome | None:
    if _is_half_made(memory, view):
        return None
    explanation = best_explanation(memory.record, memory.evidence, view)
    if not view.steady and not (explanation and explanation.is_plain):
        return None
    if explanation and not explanation.foul:
        return _accept(memory, explanation, view)
    if memory.position.is_over:
        return Outcome(memory)  # the cards are being gathered up
    if played_on := _played_on(memory, view):
        return played_on
    if explanation is None or explanation.foul is None:
        return _ask(memory, questions.lost(memory.position, view), view)
    takes_dealt_cards = not all(map(view.at, spots.dealt_cards(memory.position)))
    may_be_fair = best_explanation(memory.record, memory.evidence, view, fouls=False) is not None or (
        takes_dealt_cards and memory.record.gap_to(_change(memory, view, covered_stay=False)).is_fair
    )
    return _ask(memory, questions.foul(explanation.foul, may_be_fair=may_be_fair), view)


def _is_half_made(memory: Memory, view: View) -> bool:
    """Whether a card has been laid on its partner, for both to be lifted together."""
    position, wastes = memory.position, spots.wastes(memory.rules)
    held, exposed = spots.dealt_cards(position), position.exposed()
    lifted = [card for spot, card in held.items() if card and not view.at(spot)]
    for spot, card in held.items():
        is_available = isinstance(spot, tuple) or spot in exposed
        if is_available and card and (now := view.at(spot)) and now.changed and now.rank == KING - card.rank:
            return True
    return any(
        top.cards
        and (under := position.pile(name).top)
        and top.rank == KING - under.rank
        and top.cards[0] in lifted
        for name, top in view.tops(wastes)
    )


def _played_on(memory: Memory, view: View) -> Outcome | None:
    """A fair removal from the table as it lay when we asked is the player's answer: they are carrying on."""
    if memory.pending is None or memory.pending.question.kind == "other-deal":
        return None
    question, asked_at = memory.pending
    taken = _accept_as_fair(memory, asked_at) if question.kind == "hand" else carry_on(memory)
    view = view.uncompared(spots.wastes(memory.rules))
    found = best_explanation(taken.memory.record, taken.memory.evidence, view, fouls=False)
    if not (found and found.is_plain and found.moves):
        return None
    is_removal = found.record.position.score > taken.memory.position.score
    return taken.then(_accept(taken.memory, found, view)) if is_removal or question.kind != "lost" else None


def _accept_as_fair(memory: Memory, view: View) -> Outcome:
    found = best_explanation(memory.record, memory.evidence, view, fouls=False)
    return _accept(memory, found, view) if found else _see_after_a_gap(memory, view, is_asked_to=True)


def _accept(memory: Memory, explanation: Explanation, view: View) -> Outcome:
    before, kept = memory.record, len(explanation.base.entries)
    record = explanation.record
    if explanation.reread:
        memory = replace(memory, evidence=memory.evidence.without(explanation.reread))
    if (view.stock_is_gone or record.plays_from_hand) and _is_bare_but_for_kings(record):
        record = record.extended(THROWN_KING * len(record.position.stock))
    outcome = weigh_tops(_settled(memory, record, view), view)
    outcome = outcome.then(weigh_dealt_cards(_with_fan(outcome.memory, view), view))
    told = [*events.undone(before, kept), *events.told(outcome.memory.record, kept)]
    if memory.is_dealing and told:
        told.insert(0, events.opened(before.position))
    if memory.pending and not told:
        told.append(Event("resume", "The table makes sense again."))
    after = replace(outcome.memory, is_dealing=memory.is_dealing and not told)
    return Outcome(
        replace(after, may_throw_kings=after.may_throw_kings or view.continuous), (*told, *outcome.events)
    )


def _with_fan(memory: Memory, view: View) -> Memory:
    """A draw of several cards that is left fanned out shows them all."""
    record, fan = memory.record, view.piles.get("waste", ())
    last = record.entries[-1] if record.entries else None
    if not (isinstance(last, Step) and last.move.kind == "draw" and len(last.move.cards) == 1):
        return memory
    before = record.up_to(len(record.entries) - 1)
    if not 1 < len(fan) == len(before.position.stock[: memory.rules.draw]) or memory.rules.wastes > 1:
        return memory
    if any(not seen.sure or is_placed(record.position, seen.cards[0]) for seen in fan[:-1]):
        return memory
    serials = enumerate(fan[:-1], memory.evidence.next_serial)
    under = [admitted(record.position, seen.cards, serial, trust_of(seen)) for serial, seen in serials]
    draw = last._replace(move=Move("draw", (*under, *last.move.cards)))
    return memory.reserving(len(under)).with_record(before.extended([draw]))


def _is_bare_but_for_kings(record: Record) -> bool:
    """Whether the game is as good as won, and its end may never show on the table."""
    position = record.position
    return (
        not position.is_won
        and only_kings_left(position)
        and len(position.cards_in_play()) == len(position.stock)
    )


# A table that was not


def _see_after_a_gap(memory: Memory, view: View, *, is_asked_to: bool = False) -> Outcome:
    before, asked = memory.record, memory
    if back := returned_spots(before, view):
        if not is_asked_to:
            return _ask(memory, questions.returned(before.start, back), view)
        memory = memory.with_record(mending.with_cards_back(before, back))
    kept = len(memory.record.entries)
    memory, corrections = weigh_dealt_cards(memory, view)
    gap = _fair_gap(memory, view)
    if not is_asked_to:
        if before.position.is_over and (before.position.is_won or not any(view.pyramid) or not gap.is_fair):
            return Outcome(asked)
        if not gap.is_fair:
            return _ask(asked, questions.lost(before.position, view), view)
        if not any(view.pyramid) and memory.rules.places - before.position.score > MOST_CLEARED_UNASKED:
            return _ask(asked, questions.CLEARED, view)
    memory = replace(
        _settled(memory, memory.record.extended([gap]), view), is_dealing=False, may_throw_kings=False
    )
    for name, top in gap.change.tops.items():
        view = view.with_top(name, None) if top == NOT_SEEN else view
    memory, more = weigh_tops(memory, view)
    return Outcome(
        memory, (*events.undone(before, kept), *events.told(memory.record, kept), *corrections, *more)
    )


def _fair_gap(memory: Memory, view: View) -> Gap:
    """A pile that cannot be as it looks is likely misread, or the discards, and is left unknown."""
    change = _change(memory, view)
    gap = memory.record.gap_to(change)
    if gap.is_fair or view.stock_is_gone:
        return gap
    unseen = memory.record.gap_to(change._replace(tops=dict.fromkeys(change.tops, NOT_SEEN)))
    return unseen if unseen.is_fair and not memory.pending else gap


def _change(memory: Memory, view: View, *, covered_stay: bool = True) -> Change:
    held = spots.dealt_cards(memory.position).keys()
    there = {spot for spot in held if view.at(spot)}
    names = enumerate(spots.face_up_talon(memory.rules), memory.evidence.next_serial)
    return Change(
        frozenset(held - (spots.with_spots_under(there) if covered_stay else there)),
        {name: _top(view.top(name), serial) for serial, name in names},
        0 if view.stock_is_gone else None,
    )


def _top(glimpse: Glimpse | None, serial: int) -> Pile:
    if glimpse is None or glimpse.hidden:
        return NOT_SEEN if glimpse else Pile()
    return Pile(
        (Reading.of(glimpse.cards[0], serial, trust_of(glimpse)) if glimpse.cards else None,), counted=False
    )


def _settled(memory: Memory, record: Record, view: View) -> Memory:
    return replace(memory, game=record, pending=None, word=memory.word.seeing(view))


def _ask(memory: Memory, question: Question, view: View) -> Outcome:
    """Tells of each foul, but only once of being lost."""
    asked = memory.pending and memory.pending.question
    is_old = (
        asked
        and not view.is_photo
        and (asked == question or asked.event.kind == question.event.kind == "lost")
    )
    return Outcome(replace(memory, pending=Pending(question, view)), () if is_old else (question.event,))
