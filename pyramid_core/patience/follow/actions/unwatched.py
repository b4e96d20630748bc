"""Takes in a view of a table that was not watched: a photo, or a camera that has come back."""

from dataclasses import replace

from pyramid_core.patience.follow.actions.weighing import weigh_dealt_cards, weigh_tops
from pyramid_core.patience.follow.gaps.gap import NOT_SEEN, Change
from pyramid_core.patience.follow.history import rewriting
from pyramid_core.patience.follow.history.explanations import returned_spots
from pyramid_core.patience.follow.history.record import Gap
from pyramid_core.patience.follow.seen import spots
from pyramid_core.patience.follow.seen.readings import Reading, trust_of
from pyramid_core.patience.follow.seen.view import Glimpse, View
from pyramid_core.patience.follow.state import events, questions
from pyramid_core.patience.follow.state.memory import Memory, Outcome
from pyramid_core.patience.piles import Pile

# Cards. If more were left in the pyramid, a bare table may only mean that they were gathered up.
MOST_CLEARED_UNASKED = 3


def see_after_a_gap(memory: Memory, view: View, *, is_asked_to: bool = False) -> Outcome:
    before, asked = memory.record, memory
    if back := returned_spots(before, view):
        if not is_asked_to:
            return memory.asking(questions.returned(before.start, back), view)
        memory = memory.with_record(rewriting.with_cards_back(before, back))
    kept = len(memory.record.entries)
    memory, corrections = weigh_dealt_cards(memory, view)
    gap = memory.record.gap_to(change_in(memory, view)) if is_asked_to else _fair_gap(memory, view)
    if not is_asked_to:
        if before.position.is_over and (before.position.is_won or not any(view.pyramid) or not gap.is_fair):
            return Outcome(asked)
        if not gap.is_fair:
            return asked.asking(questions.lost(before.position, view), view)
        if not any(view.pyramid) and memory.rules.places - before.position.score > MOST_CLEARED_UNASKED:
            return asked.asking(questions.CLEARED, view)
    memory = replace(
        memory.settled_on(memory.record.extended([gap]), view), is_dealing=False, may_throw_kings=False
    )
    for name, top in gap.change.tops.items():
        view = view.with_top(name, None) if top == NOT_SEEN else view
    memory, more = weigh_tops(memory, view)
    return Outcome(
        memory, (*events.undone(before, kept), *events.told(memory.record, kept), *corrections, *more)
    )


def _fair_gap(memory: Memory, view: View) -> Gap:
    """A pile that cannot be as it looks is likely misread, or the discards, and is left unknown."""
    change = change_in(memory, view)
    gap = memory.record.gap_to(change)
    if gap.is_fair or view.stock_is_gone:
        return gap
    unseen = memory.record.gap_to(change._replace(tops=dict.fromkeys(change.tops, NOT_SEEN)))
    return unseen if unseen.is_fair else gap


def change_in(memory: Memory, view: View, *, covered_stay: bool = True) -> Change:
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
