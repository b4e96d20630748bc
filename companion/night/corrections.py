"""Putting an earlier entry right, and carrying the difference through everything since.

The chips that went in and came out of later hands are facts, so no later hand is ruled on again, and none
can stand in a correction's way. One that the new stacks would not allow gets an adjustment before it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from companion.night import adjustments, counting, settling
from companion.night.ledger import Entry, place_of_hand, played
from companion.night.result import Result
from companion.night.state import Change, Night
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Adjust, Count, End, Leave, Paid, Rebuy


def betting_for(entry: Entry, before: poker.Table, paid: Paid | None) -> tuple[poker.Action, ...]:
    """A hand's betting under a correction: turn by turn as it was, unless `paid` says something else."""
    assert entry.result
    stored = Paid(entry.result.paid, entry.result.folded)
    if paid is None and not stored.paid:  # a void hand starts again from the antes
        paid = Paid({name: min(before.rules.ante, before.stacks[name]) for name in before.dealt_in})
    if paid in (None, stored) and entry.betting_fits(before):
        return entry.betting
    return (paid or stored,)


def correct_hand(
    night: Night, ledger: Sequence[Entry], number: int, actions: Sequence[poker.Action]
) -> Change:
    place = place_of_hand(ledger, number)
    entry = Entry.of(ledger[place - 1].table, actions)
    corrected = replace(entry, summary=f"Corrected: {entry.summary}")
    return _rewrite(night, ledger, place, corrected, f"Hand {number} is corrected: {entry.summary}")


def void_hand(night: Night, ledger: Sequence[Entry], number: int) -> Change:
    """All chips go back. Unlike at a misdeal the button moves on, because at the table it did."""
    place = place_of_hand(ledger, number)
    before, words = ledger[place - 1].table, "Void: all chips went back (K12)."
    nothing = Result(payouts={}, paid={}, folded=[], pyramids={}, winners={}, lines=[words])
    void = Entry(words, before, result=nothing).restated(before)
    return _rewrite(night, ledger, place, void, f"Hand {number} is void.")


def strike_rebuy(night: Night, ledger: Sequence[Entry], place: int) -> Change:
    if not 0 <= place < len(ledger) or ledger[place].kind != Rebuy.do:
        raise InputError("only a rebuy can be struck out")
    rebuy, before = ledger[place].actions[-1], ledger[place - 1].table
    assert isinstance(rebuy, Rebuy)
    remainder = None
    if night.settings.scoring == "stacks":
        # Nobody's own stack is known here, but people cannot have left with more than all had bought.
        shortfall = rebuy.chips - min(counting.on_table(entry.table) for entry in ledger[place:])
        if shortfall > 0:
            reason = "without that rebuy, people left with more than had been bought"
            remainder = adjustments.adjustment(before, {rebuy.player: shortfall}, reason)
    return _rewrite(night, ledger, place, remainder, f"Struck out: {ledger[place].summary}")


def _rewrite(
    night: Night, ledger: Sequence[Entry], place: int, instead: Entry | None, summary: str
) -> Change:
    """Puts an entry, or none, `instead` of the one at `place`, and lets the rest follow on from it."""
    start = place
    while ledger[start - 1].kind == Adjust.do:  # made for the entry as it was
        start -= 1
    # The entry before leads the new branch, so that a branch is never empty.
    branch = [ledger[start - 1]]
    for at in range(start, len(ledger)):
        if entry := instead if at == place else ledger[at]:
            branch += _following(night, entry, ledger[at - 1].table, branch[-1].table)
    table, as_played = branch[-1].table, night.last_entry.table
    if night.playing and not _open_hand_fits(night, table):
        branch.append(adjustments.back_to(as_played, table, f"hand {table.hands_played + 1}"))
    has_later_hands = any(entry.result for entry in ledger[place + 1 :])
    if has_later_hands and as_played.is_over and not as_played.ended and not table.is_over:
        branch.append(Entry.of(table, [End()], summary="The game ends here, as it did at the table."))
    payments = settling.plan(branch[-1].table, night.payments)
    return Change(summary, branch, len(ledger) - start + 1, night.playing, payments)


def _following(night: Night, entry: Entry, as_played: poker.Table, table: poker.Table) -> list[Entry]:
    """What becomes of an entry that followed `as_played`, and must now follow `table`."""
    if entry.kind == Adjust.do:
        # One that an earlier correction called for is made again below, if it is still needed.
        with suppress(InputError):
            if night.settings.scoring == "stacks":
                return [entry.restated(table)]
            if not adjustments.carried(entry.table):
                return [adjustments.into_stacks(table)]
        return []
    with suppress(InputError):
        if entry.result is None or _hand_fits(entry, as_played, table):
            redone = _redone(entry, table)
            if redone.table.button == entry.table.button:
                return [redone]
    what = f"hand {entry.table.hands_played}" if entry.result else f"“{entry.summary.removesuffix('.')}”"
    adjustment = adjustments.back_to(as_played, table, what)
    return [adjustment, _redone(entry, adjustment.table)]


def _redone(entry: Entry, table: poker.Table) -> Entry:
    if entry.kind == Leave.do and len(entry.steps) == 1:  # its summary names the stack
        return Entry.of(table, entry.actions)
    try:
        return entry.restated(table)
    except InputError:
        if entry.result or not isinstance(entry.actions[0], Count):
            raise
        return counting.recounted(entry, table)


def _hand_fits(entry: Entry, as_played: poker.Table, table: poker.Table) -> bool:
    """Whether a hand could have been played at `table` just as it was."""
    assert entry.result
    if not entry.result.paid:  # a void hand only moves the button
        return table.dealer == as_played.dealer
    if table.dealt_in != as_played.dealt_in:
        return False
    then, now = as_played.stacks, table.stacks
    # A stack matters only to a player who reaches the end of it. That spares replaying nearly every hand.
    unaffected = (
        then[name] == now[name] or paid < min(then[name], now[name])
        for name, paid in entry.result.paid.items()
    )
    return all(unaffected) or entry.betting_fits(table)


def _open_hand_fits(night: Night, table: poker.Table) -> bool:
    def state(hand: poker.Hand | None) -> object:
        return hand and (hand.phase, hand.round, hand.turn, [(seat.name, seat.paid) for seat in hand.seats])

    try:
        return state(played(table, night.playing).hand) == state(night.table.hand)
    except InputError:
        return False
