"""A night as it stands, and the changes that a tap can make to it.

The present is the ledger's last entry and the bets since, so a tap costs the same however long the night is.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, get_args

from companion.night import settling
from companion.night.ledger import Entry, played
from companion.night.settling import Payment
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Join, Rename
from pyramid_core.poker.money import whole_chips
from pyramid_core.poker.showdown.names import check_new_names

Scoring = Literal["bets", "paid", "stacks"]
"""What the table enters: every bet, what each paid in a hand, or only buy-ins and final stacks."""

SCORINGS: tuple[Scoring, ...] = get_args(Scoring)


@dataclass(frozen=True)
class Settings:
    scoring: Scoring
    buy_in: int  # offered for a rebuy or a newcomer

    @classmethod
    def of(cls, scoring: object, buy_in: object) -> "Settings":
        """Settings from a form or a file."""
        for known in SCORINGS:
            if scoring == known:
                return cls(known, whole_chips(buy_in, "the buy-in", least=1))
        raise InputError(f"a night is scored by one of: {', '.join(SCORINGS)}")

    def knows_stacks_at(self, table: poker.Table) -> bool:
        """Where only buy-ins are entered, the stacks mean nothing until they have been counted."""
        return self.scoring != "stacks" or table.is_over


@dataclass(frozen=True)
class Change:
    """One action on a night: what it adds to the ledger, and the bets and payments that stand after it."""

    summary: str
    entries: Sequence[Entry] = ()
    replaces: int = 0  # how many of the ledger's last entries give way to `entries`
    playing: Sequence[poker.Action] = ()
    payments: Sequence[Payment] = ()


@dataclass(frozen=True)
class Night:
    id: int
    uid: str
    started_at: datetime
    settings: Settings
    discarded: bool
    version: int  # the number of its last action
    latest: str  # that action's summary
    undoable: str | None  # the summary of the action that Undo would take back
    last_entry: Entry
    playing: tuple[poker.Action, ...]  # the hand in progress
    payments: tuple[Payment, ...]
    successor: int | None  # the newest night, if that is a later one

    @cached_property
    def table(self) -> poker.Table:
        return played(self.last_entry.table, self.playing)

    @property
    def seated(self) -> list[poker.Player]:
        return [player for player in self.table.players if player.status != "left"]

    @property
    def stacks_known(self) -> bool:
        return self.settings.knows_stacks_at(self.table)

    def play(self, actions: Sequence[poker.Action], *, summary: str | None = None) -> Change:
        """The change that `actions` make, as one step for Undo."""
        table, payments, sentences = self.table, self.payments, []
        for action in actions:
            _refuse_lookalike(table, action)
            sentences.append(table.narrate(action))
            table = table.apply(action)
            if isinstance(action, Rename):
                payments = settling.renamed(payments, action.player, action.name)
        playing = (*self.playing, *actions)
        if table.hand:
            return Change(summary or " ".join(sentences), playing=playing, payments=payments)
        entry = Entry.of(self.last_entry.table, playing, summary=summary)
        return Change(summary or " ".join(sentences), [entry], payments=settling.plan(table, payments))

    def add(self, make: Callable[[poker.Table], Entry]) -> Change:
        """The change that one more entry makes, between hands."""
        if self.playing:
            raise InputError("that must wait until this hand is finished or void (K11)")
        entry = make(self.table)
        return Change(entry.summary, [entry], payments=settling.plan(entry.table, self.payments))

    def tick(self, index: int) -> Change:
        """Marks a payment as made, or as not made after all."""
        if not 0 <= index < len(self.payments):
            raise InputError("there is no such payment")
        payments = list(self.payments)
        payer, payee, chips, made = payments[index] = payments[index]._replace(made=not payments[index].made)
        summary = (
            f"{payer} has {'' if made else 'not yet '}paid {payee} {self.table.rules.money.format(chips)}."
        )
        # What was paid and then paid back, after a correction, cancels out once neither has been paid.
        planned = payments if made else settling.plan(self.table, payments)
        return Change(summary, playing=self.playing, payments=planned)


def _refuse_lookalike(table: poker.Table, action: poker.Action) -> None:
    if isinstance(action, Join | Rename):
        name = action.name if isinstance(action, Rename) else action.player
        for other in table.stacks.keys() - {action.player}:
            check_new_names([other, name])
