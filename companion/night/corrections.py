"""Putting an earlier entry right, and carrying the difference through everything since.

The chips that went in and came out of later hands are facts, so no later hand is ruled on again, and none
can stand in a correction's way. One that the new stacks would not allow gets an adjustment before it:
what people are owed, or owe, because it stands with the stacks that they had at the time.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from companion.night import counting, settling
from companion.night.ledger import Entry, place_of_hand, played
from companion.night.result import Result
from companion.night.settling import PlannedPayment
from companion.night.state import Night, NightChange
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Adjust, Count, Deal, End, Join, Leave, Paid, Rebuy


def betting_for(entry: Entry, before: poker.Table, paid: Paid | None) -> tuple[poker.Action, ...]:
    """A hand's betting under a correction: turn by turn as it was, unless `paid` says something else.

    Anyone whom `paid` does not name is left out of the hand.
    """
    assert entry.result
    stored = Paid(entry.result.paid, entry.result.folded)
    if paid is None and not stored.paid:  # a void hand starts again from the antes
        paid = Paid({name: min(before.rules.ante, before.stacks[name]) for name in before.dealt_in})
    if paid in (None, stored) and entry.betting_fits(before):
        return entry.betting
    paid = paid or stored
    absent = [name for name in before.dealt_in if name not in paid.paid]
    return (Deal(without=absent), paid) if absent else (paid,)


def correct_hand(
    night: Night, ledger: Sequence[Entry], number: int, actions: Sequence[poker.Action]
) -> NightChange:
    place = place_of_hand(ledger, number)
    entry = Entry.of(ledger[place - 1].table, actions)
    corrected = replace(entry, summary=f"Corrected: {entry.summary}")
    return _rewrite(night, ledger, place, corrected, f"Hand {number} is corrected: {entry.summary}")


def void_hand(night: Night, ledger: Sequence[Entry], number: int) -> NightChange:
    """All chips go back. Unlike at a misdeal the button moves on, because at the table it did."""
    place = place_of_hand(ledger, number)
    before, words = ledger[place - 1].table, "Void: all chips went back."
    nothing = Result(payouts={}, paid={}, folded=[], pyramids={}, winners={}, lines=[words])
    void = Entry(words, before, result=nothing).restated(before)
    return _rewrite(night, ledger, place, void, f"Hand {number} is void.")


def strike_rebuy(night: Night, ledger: Sequence[Entry], place: int) -> NightChange:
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
            remainder = adjustment(before, {rebuy.player: shortfall}, reason)
    return _rewrite(night, ledger, place, remainder, f"Struck out: {ledger[place].summary}")


def mend_amount(night: Night, ledger: Sequence[Entry], place: int, chips: int) -> NightChange:
    """Changes what somebody bought in for, or left with."""
    if not 0 <= place < len(ledger) or ledger[place].typed_amount is None:
        raise InputError("only a rebuy, a newcomer’s buy-in or a counted departure has an amount to mend")
    action, before = ledger[place].actions[-1], ledger[place - 1].table
    assert isinstance(action, Rebuy | Join | Leave)
    if isinstance(action, Leave):
        entry = counting.cash_out(before, action.player, chips)
    else:
        entry = Entry.of(before, [replace(action, chips=chips)])
    return _rewrite(night, ledger, place, entry, f"Corrected: {entry.summary}")


def _rewrite(
    night: Night, ledger: Sequence[Entry], place: int, instead: Entry | None, summary: str
) -> NightChange:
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
        branch.append(back_to(as_played, table, f"hand {table.hands_played + 1}"))
    has_later_hands = any(entry.result for entry in ledger[place + 1 :])
    if has_later_hands and as_played.is_over and not as_played.ended and not table.is_over:
        branch.append(Entry.of(table, [End()], summary="The game ends here, as it did at the table."))
    payments = settling.plan(branch[-1].table, night.payments)
    return NightChange(summary, branch, len(ledger) - start + 1, night.playing, payments)


def _following(night: Night, entry: Entry, as_played: poker.Table, table: poker.Table) -> list[Entry]:
    """What becomes of an entry that followed `as_played`, and must now follow `table`."""
    if entry.kind == Adjust.do:
        # One that an earlier correction called for is made again below, if it is still needed.
        with suppress(InputError):
            if night.settings.scoring == "stacks":
                return [entry.restated(table)]
            if not carried(entry.table):
                return [into_stacks(table)]
        return []
    if night.settings.scoring == "stacks":  # nobody's stack is known, so an adjustment would be a guess
        try:
            return [_redone(entry, table)]
        except InputError as error:
            raise InputError(
                f"that does not fit a later entry, so put that one right first: {error}"
            ) from error
    with suppress(InputError):
        if entry.result is None or _hand_fits(entry, as_played, table):
            redone = _redone(entry, table)
            if redone.table.button == entry.table.button:
                return [redone]
    what = f"hand {entry.table.hands_played}" if entry.result else f"“{entry.summary.removesuffix('.')}”"
    adjustment = back_to(as_played, table, what)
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


def carried(table: poker.Table) -> dict[str, int]:
    return {player.name: player.adjustment for player in table.players if player.adjustment}


def back_to(as_played: poker.Table, table: poker.Table, what: str) -> Entry:
    """Gives everyone at `table` the chips that they had when `what` happened, and carries the difference."""
    holdings = {player.name: player.holding for player in table.players}
    changes = {player.name: player.holding - holdings[player.name] for player in as_played.players}
    return adjustment(table, changes, f"{what} stands as played, with the stacks of the time")


def adjustment(table: poker.Table, changes: Mapping[str, int], reason: str) -> Entry:
    changes = {name: chips for name, chips in changes.items() if chips}
    owed = _signed({name: -chips for name, chips in changes.items()}, table.rules.money)
    return Entry.of(
        table, [Adjust(changes)], summary=f"Adjustment: {reason}. Carried to the settling up: {owed}."
    )


def into_stacks(table: poker.Table) -> Entry:
    """Pays every adjustment in chips, so that none is carried any more."""
    amount, owed = table.rules.money.format, carried(table)
    if not owed:
        raise InputError("there is no adjustment to move")
    for player in table.players:
        if player.holding + player.adjustment < 0:
            raise InputError(
                f"{player.name} owes {amount(-player.adjustment)} but has only {amount(player.holding)}, "
                "so the adjustments wait for the settling up"
            )
    summary = f"The adjustments are moved into the stacks: {_signed(owed, table.rules.money)}."
    return Entry.of(table, [Adjust(owed)], summary=summary)


def can_move_adjustments(table: poker.Table) -> bool:
    try:
        into_stacks(table)
    except InputError:
        return False
    return True


def _signed(amounts: Mapping[str, int], money: poker.Money) -> str:
    return ", ".join(f"{name} {money.format(chips, signed=True)}" for name, chips in amounts.items())


class Figure(NamedTuple):
    label: str
    before: int
    after: int
    is_signed: bool = False


class Differences(NamedTuple):
    figures: dict[str, list[Figure]]  # for those whom it touches
    entries: list[str]  # the summaries of those that are new
    payments: list[PlannedPayment] | None  # None if they stay as they are
    reopens: bool
    ends: bool


def differences(night: Night, change: NightChange) -> Differences:
    before = night.last_entry.table
    after = change.entries[-1].table if change.entries else before
    is_counted = all(map(night.settings.knows_stacks_at, (before, after)))
    figures = {
        name: list(_figures(_player(before, name), _player(after, name), is_counted))
        for name in before.stacks | after.stacks
    }
    return Differences(
        {name: changed for name, changed in figures.items() if changed},
        [entry.summary for entry in change.entries if entry.event_id is None],
        None if tuple(change.payments) == night.payments else list(change.payments),
        reopens=before.is_over and not after.is_over,
        ends=after.is_over and not before.is_over,
    )


def _player(table: poker.Table, name: str) -> poker.Player:
    return next((player for player in table.players if player.name == name), poker.Player(name, 0, 0))


def _figures(before: poker.Player, after: poker.Player, is_counted: bool) -> Iterator[Figure]:
    figures = [Figure("Bought", before.bought, after.bought)]
    if is_counted or before.status == after.status == "left":
        figures = [
            Figure("Net", before.net, after.net, is_signed=True),
            *figures,
            Figure("Has", before.stack + before.cashed, after.stack + after.cashed),
        ]
    figures.append(Figure("Adjustment", before.adjustment, after.adjustment, is_signed=True))
    return (figure for figure in figures if figure.before != figure.after)
