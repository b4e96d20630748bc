"""A night as it stands, and the changes that a tap can make to it.

The present is the ledger's last entry and the bets since, so a tap costs the same however long the night is.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from companion.night import settling
from companion.night.ledger import Entry, played
from companion.night.settling import PlannedPayment
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Deal, Join, Raise, Rename, Void
from pyramid_core.poker.money import whole_chips
from pyramid_core.poker.play import roster
from pyramid_core.poker.showdown.names import check_new_names, name_key

Scoring = Literal["bets", "paid", "stacks", "nets"]
"""What is entered: every bet, what each paid in a hand, buy-ins and final stacks, or the nets alone."""

SCORINGS: tuple[Scoring, ...] = ("bets", "paid", "stacks")  # those by which a game can be played


@dataclass(frozen=True)
class Settings:
    scoring: Scoring
    buy_in: int  # offered for a rebuy or a newcomer

    @classmethod
    def of(cls, scoring: object, buy_in: object) -> "Settings":
        """Settings from a form or a file."""
        for known in get_args(Scoring):
            if scoring == known:
                return cls(known, whole_chips(buy_in, "the buy-in", least=1))
        raise InputError(f"a night is scored by one of: {', '.join(SCORINGS)}")

    def knows_stacks_at(self, table: poker.Table) -> bool:
        """Where only buy-ins are entered, the stacks mean nothing until they have been counted."""
        return self.scoring != "stacks" or table.is_over


@dataclass(frozen=True)
class NightChange:
    """One action on a night: what it adds to the ledger, and the bets and payments that stand after it."""

    summary: str
    entries: Sequence[Entry] = ()
    replaces: int = 0  # how many of the ledger's last entries give way to `entries`
    playing: Sequence[poker.Action] = ()
    payments: Sequence[PlannedPayment] = ()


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
    payments: tuple[PlannedPayment, ...]
    successor: int | None  # the newest night, if that is a later one
    changed_at: datetime
    season_plan: int | None  # if its debts have been netted with other nights'

    @property
    def day(self) -> date:
        return self.started_at.astimezone().date()

    @cached_property
    def table(self) -> poker.Table:
        return played(self.last_entry.table, self.playing)

    @property
    def seated(self) -> list[poker.Player]:
        return [player for player in self.table.players if player.status != "left"]

    @property
    def stacks_known(self) -> bool:
        return self.settings.knows_stacks_at(self.table)

    @property
    def is_played_by_turns(self) -> bool:
        """Whether the app is the chips, and the game is still on."""
        return self.settings.scoring == "bets" and not self.discarded and not self.table.is_over

    def play(self, actions: Sequence[poker.Action], *, summary: str | None = None) -> NightChange:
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
            return NightChange(summary or " ".join(sentences), playing=playing, payments=payments)
        entry = Entry.of(self.last_entry.table, playing, summary=summary)
        return NightChange(summary or " ".join(sentences), [entry], payments=settling.plan(table, payments))

    def add(self, make: Callable[[poker.Table], Entry]) -> NightChange:
        """The change that one more entry makes, between hands."""
        if self.playing:
            raise InputError("that must wait until this hand is finished or void (K11)")
        entry = make(self.table)
        return NightChange(entry.summary, [entry], payments=settling.plan(entry.table, self.payments))

    def tick(self, index: int) -> NightChange:
        """Marks a payment as made, or as not made after all."""
        if self.season_plan:
            raise InputError("this night is being settled together with others: tick the season’s payments")
        payments = settling.ticked(self.payments, index)
        payer, payee, chips, made = payments[index]
        summary = (
            f"{payer} has {'' if made else 'not yet '}paid {payee} {self.table.rules.money.format(chips)}."
        )
        # What was paid and then paid back, after a correction, cancels out once neither has been paid.
        planned = payments if made else settling.plan(self.table, payments)
        return NightChange(summary, playing=self.playing, payments=planned)


def table_of_nets(nets: Mapping[str, int], money: poker.Money) -> poker.Table:
    """A finished game of which only the results are known."""
    if len(nets) < 2:
        raise InputError("a night needs two people or more")
    check_new_names(nets)
    rules = poker.Rules(money=money)
    players = (poker.Player(name, 0, max(-net, 0), max(net, 0), "left") for name, net in nets.items())
    return poker.Table(rules, roster.checked(tuple(players), rules), button=next(iter(nets)), ended=True)


def known_names(nights: Iterable[Night]) -> list[str]:
    """Everyone who has played, once each, in the order of `nights`."""
    names: dict[str, str] = {}
    for name in (name for night in nights for name in night.table.stacks):
        names.setdefault(name_key(name), name)
    return list(names.values())


def _refuse_lookalike(table: poker.Table, action: poker.Action) -> None:
    if isinstance(action, Join | Rename):
        name = action.name if isinstance(action, Rename) else action.player
        for other in table.stacks.keys() - {action.player}:
            check_new_names([other, name])


class Tap(NamedTuple):
    """A button under the table: a legal action, or a shortcut that stands for several."""

    label: str
    actions: Sequence[poker.Action]
    note: str = ""
    summary: str | None = None  # in place of a sentence for each action


def taps_offered(table: poker.Table) -> dict[str, Tap]:
    """Each tap that is possible now, by the word that its button sends."""
    hand = table.hand
    if hand is None:
        return (
            {Deal.do: Tap(f"Deal hand {table.hands_played + 1}", [Deal()])} if table.legal_actions() else {}
        )
    taps = {action.do: _turn(hand, action) for action in hand.legal_actions()}
    if calls := hand.everyone_calls():
        taps["everyone-calls"] = Tap(
            "Everyone calls", calls, summary=f"Everyone calls in round {hand.round}."
        )
    if checks := hand.checks_round():
        taps["checks-round"] = Tap("Checks round", checks, summary=f"Round {hand.round} is checked round.")
        if len(to_the_end := _checks_to_showdown(hand)) > len(checks):
            taps["checks-down"] = Tap("Checks to the end", to_the_end, summary="Checked to the showdown.")
    return {**taps, Void.do: Tap("Void a misdeal", [Void()])}


def _turn(hand: poker.Hand, action: poker.Action) -> Tap:
    amount, cost = hand.rules.money.format, hand.cost(action)
    if not cost or not hand.turn:
        return Tap(action.do.title(), [action])
    raising = isinstance(action, Raise)
    note = "all in" if cost == hand.seat(hand.turn).stack else f"puts in {amount(cost)}" * raising
    return Tap(f"{action.do.title()} {amount(cost - hand.to_call * raising)}", [action], note)


def _checks_to_showdown(hand: poker.Hand) -> list[poker.Action]:
    checks: list[poker.Action] = []
    while waiting := hand.checks_round():
        checks.append(waiting[0])
        hand = hand.apply(waiting[0])
    return checks
