"""Takes in a view of a table that was watched since the last one."""

from dataclasses import replace

from pyramid_core.cards import KING
from pyramid_core.patience.follow.actions.unwatched import change_in, see_after_a_gap
from pyramid_core.patience.follow.actions.weighing import weigh_dealt_cards, weigh_tops
from pyramid_core.patience.follow.history import rewriting
from pyramid_core.patience.follow.history.explanations import Explanation, best_explanation
from pyramid_core.patience.follow.history.record import Count, Record, Step
from pyramid_core.patience.follow.history.search import THROWN_KING, only_kings_left
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import Trust, admitted, is_placed, trust_in, trust_of
from pyramid_core.patience.follow.seen.view import View
from pyramid_core.patience.follow.state import events, questions
from pyramid_core.patience.follow.state.events import Event
from pyramid_core.patience.follow.state.memory import Memory, Outcome
from pyramid_core.patience.follow.state.questions import Question
from pyramid_core.patience.move import Move


def see_watched(memory: Memory, view: View) -> Outcome | None:
    if _is_half_made(memory, view):
        return None
    explanation = best_explanation(memory.record, memory.evidence, view)
    if not view.steady and not (explanation and explanation.is_plain):
        return None
    if explanation and explanation.takes_back and _may_be_on_its_way(memory, explanation):
        return None
    if explanation and not explanation.foul:
        return accept(memory, explanation, view)
    if memory.position.is_over:
        return Outcome(memory)  # the cards are being gathered up
    if played_on := _played_on(memory, view):
        return played_on
    if explanation is None or explanation.foul is None:
        return memory.asking(questions.lost(memory.position, view), view)
    takes_dealt_cards = not all(map(view.at, spots.dealt_cards(memory.position)))
    may_be_fair = best_explanation(memory.record, memory.evidence, view, fouls=False) is not None or (
        takes_dealt_cards and memory.record.gap_to(change_in(memory, view, covered_stay=False)).is_fair
    )
    return memory.asking(questions.foul(explanation.foul, may_be_fair=may_be_fair), view)


def _is_half_made(memory: Memory, view: View) -> bool:
    """Whether a card has been laid on its partner, for both to be lifted together."""
    position, wastes = memory.position, spots.wastes(memory.rules)
    held, exposed = spots.dealt_cards(position), position.exposed()
    lifted = [card for spot, card in held.items() if card and not view.at(spot)]
    for name, top in view.tops(wastes):
        under = position.pile(name).top
        if under and top.rank == KING - under.rank and any(map(top.cards[0].could_be, lifted)):
            return True
    tops = ((position.pile(name).top, view.top(name)) for name in spots.face_up_talon(memory.rules))
    lifted += [card for card, now in tops if card and not (now and now.rank == card.rank)]
    for spot, card in held.items():
        now = view.at(spot)
        if card and now and now.rank == KING - card.rank and (isinstance(spot, tuple) or spot in exposed):
            is_from_the_hand = trust_in(card) is Trust.SURE and (now.rank_sure or now.changed)
            if is_from_the_hand or any(other.rank == now.rank for other in lifted):
                return True
    return False


def _may_be_on_its_way(memory: Memory, explanation: Explanation) -> bool:
    """A card with a partner that has left the waste is likelier half played than put back."""
    now, then = memory.position, explanation.record.position
    lifted = {
        name for name in spots.wastes(memory.rules) if then.pile(name).cards == now.pile(name).cards[:-1]
    }
    is_pairable = any(
        len(move.places) == 2 and lifted.intersection(move.places) for move in now.legal_moves()
    )
    return is_pairable and not explanation.moves and spots.dealt_cards(now) == spots.dealt_cards(then)


def _played_on(memory: Memory, view: View) -> Outcome | None:
    """A fair removal from the table as it lay when we asked is the player's answer: they are carrying on."""
    if memory.pending is None or memory.pending.question.kind == "other-deal":
        return None
    question, asked_at = memory.pending
    is_fair = question.kind == "hand"
    taken = accept_as_fair(memory, asked_at) if is_fair else accept_as_it_lies(memory, question, asked_at)
    view = view.uncompared(spots.wastes(memory.rules))
    found = best_explanation(taken.memory.record, taken.memory.evidence, view, fouls=False)
    if not (found and found.is_plain and found.moves):
        return None
    is_removal = found.record.position.score > taken.memory.position.score
    return taken.then(accept(taken.memory, found, view)) if is_removal or question.kind != "lost" else None


def accept_as_it_lies(memory: Memory, question: Question, view: View) -> Outcome:
    found = (
        best_explanation(memory.record, memory.evidence, view) if question.kind in ("foul", "hand") else None
    )
    return accept(memory, found, view) if found else see_after_a_gap(memory, view, is_asked_to=True)


def accept_as_fair(memory: Memory, view: View) -> Outcome:
    found = best_explanation(memory.record, memory.evidence, view, fouls=False)
    return accept(memory, found, view) if found else see_after_a_gap(memory, view, is_asked_to=True)


def accept(memory: Memory, explanation: Explanation, view: View) -> Outcome:
    before, kept = memory.record, len(explanation.base.entries)
    record = explanation.record
    if explanation.reread:
        memory = replace(memory, evidence=memory.evidence.without(explanation.reread))
    if (view.stock_is_gone or record.plays_from_hand) and _is_bare_but_for_kings(record):
        record = record.extended(THROWN_KING * len(record.position.stock))
    elif view.stock_is_gone and not record.position.is_won and not record.position.cards_in_play():
        record = rewriting.with_count(record, Count(0))
    outcome = weigh_tops(memory.settled_on(record, view), view)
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
