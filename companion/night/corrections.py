"""Putting an earlier entry right, and carrying the difference through everything since."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from companion.night import settling
from companion.night.ledger import Entry, place_of_hand, played
from companion.night.result import Result
from companion.night.state import Change, Night
from pyramid_core import InputError, poker
from pyramid_core.phrases import listed
from pyramid_core.poker.actions import Leave, Paid, Rebuy


class ConflictError(InputError):
    """A correction that would make something later impossible."""


def betting_for(entry: Entry, before: poker.Table, paid: Paid | None) -> tuple[poker.Action, ...]:
    """A hand's betting under a correction: turn by turn as it was, unless `paid` says something else."""
    assert entry.result
    stored = Paid(entry.result.paid, entry.result.folded)
    if paid is None and not stored.paid:  # a void hand starts again from the antes
        paid = Paid({name: min(before.rules.ante, before.stacks[name]) for name in before.dealt_in})
    if paid in (None, stored):
        with suppress(InputError):
            hand = played(before, entry.betting).hand
            if entry.betting and (hand is None or hand.phase == "showdown"):
                return entry.betting
    return (paid or stored,)


def correct_hand(
    night: Night, ledger: Sequence[Entry], number: int, actions: Sequence[poker.Action]
) -> Change:
    place = place_of_hand(ledger, number)
    entry = Entry.of(ledger[place - 1].table, actions)
    corrected = replace(entry, summary=f"Corrected: {entry.summary}")
    return _rewrite(night, ledger, place, [corrected], f"Hand {number} is corrected: {entry.summary}")


def void_hand(night: Night, ledger: Sequence[Entry], number: int) -> Change:
    """All chips go back. Unlike at a misdeal the button moves on, because at the table it did."""
    place = place_of_hand(ledger, number)
    before, words = ledger[place - 1].table, "Void: all chips went back (K12)."
    nothing = Result(payouts={}, paid={}, folded=[], pyramids={}, winners={}, lines=[words])
    void = Entry(words, before, result=nothing).restated(before)
    return _rewrite(night, ledger, place, [void], f"Hand {number} is void.")


def strike_rebuy(night: Night, ledger: Sequence[Entry], place: int) -> Change:
    if not 0 <= place < len(ledger) or ledger[place].kind != Rebuy.do:
        raise InputError("only a rebuy can be struck out")
    return _rewrite(night, ledger, place, [], f"Struck out: {ledger[place].summary}")


def _rewrite(night: Night, ledger: Sequence[Entry], place: int, entries: list[Entry], summary: str) -> Change:
    """Puts `entries` where the one at `place` was, and redoes the rest."""
    table = (entries or ledger[:place])[-1].table
    for entry in ledger[place + 1 :]:
        with _blaming(f"hand {entry.table.hands_played}" if entry.result else f"“{entry.summary[:-1]}”"):
            entries.append(_redo(entry, table))
        table = entries[-1].table
    if night.playing:
        with _blaming("the hand being played (finish or void it first)"):
            _refuse_other_players(table, night.table.dealt_in)
            if played(table, night.playing).hand is None:
                raise InputError("it would be over already")
    return Change(summary, entries, len(ledger) - place, night.playing, settling.plan(table, night.payments))


def _redo(entry: Entry, table: poker.Table) -> Entry:
    """A hand keeps its stored payouts, unless the new stacks change what somebody was all in for."""
    result = entry.result
    if entry.kind == Leave.do and len(entry.actions) == 1:  # its summary names the stack
        return Entry.of(table, entry.actions)
    if result is None or not result.paid:
        return entry.restated(table)
    _refuse_other_players(table, list(result.paid))
    try:
        redone = Entry.of(table, entry.actions)
    except InputError:
        # The turns no longer fit (someone who was all in now has chips to bet), but the totals still may.
        showdown = entry.actions[len(entry.betting) :]
        redone = Entry.of(table, [Paid(result.paid, result.folded), *showdown])
    if redone.result and redone.result.paid == result.paid:
        return replace(entry, actions=redone.actions).restated(table)
    return replace(redone, summary=f"Recomputed: {redone.summary}")


def _refuse_other_players(table: poker.Table, dealt_in: Sequence[str]) -> None:
    if broke := [name for name in dealt_in if name not in table.dealt_in]:
        raise InputError(f"{listed(broke)} would have had no chips to play it with")
    if left_out := [name for name in table.dealt_in if name not in dealt_in]:
        raise InputError(f"it was dealt without {listed(left_out)}, who would still have had chips")


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ConflictError(f"That conflicts with {what}: {error}. Nothing has been changed.") from error
