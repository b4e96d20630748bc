"""The ledger: the opening table, and then an entry for each finished hand, rebuy, arrival and so on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from companion.night.result import Result
from pyramid_core import InputError, poker
from pyramid_core.phrases import listed
from pyramid_core.poker.actions import Count, End, Join, Leave, Rebuy, Rename, Settled, Show, Void, Winners
from pyramid_core.poker.play.narration import takings

Steps = tuple[dict[str, Any], ...]


@dataclass(frozen=True)
class Entry:
    summary: str
    table: poker.Table  # as this entry left it
    steps: Steps = ()  # its actions as JSON. A long night has 100,000, and few are ever needed.
    result: Result | None = None  # only a hand has one
    counted: dict[str, int] | None = None  # the stacks as they were counted, if they did not add up
    event_id: int | None = field(default=None, compare=False)  # where all but its table is stored already

    @classmethod
    def opening(cls, table: poker.Table) -> "Entry":
        if table.ended:
            return cls("Saved from books that were kept elsewhere.", table)
        stacks = {name: table.rules.money.format(chips) for name, chips in table.stacks.items()}
        if len(set(stacks.values())) == 1:
            return cls(f"The game starts with {stacks[table.button]} each.", table)
        return cls(f"The game starts: {listed(map(' '.join, stacks.items()))}.", table)

    @classmethod
    def of(
        cls, table: poker.Table, actions: Sequence[poker.Action], *, summary: str | None = None
    ) -> "Entry":
        """The entry for `actions`, which lead from `table` to the next moment between hands."""
        before = played(table, actions[:-1])
        after = played(before, actions[-1:])
        if after.hand:
            raise InputError("the hand would not be finished")
        hand = after.last_hand if after.hands_played > table.hands_played else None
        if hand is None or hand.ruling is None:
            return cls(summary or before.narrate(actions[-1]), after, steps_of(actions))
        return cls(takings(hand.ruling), after, steps_of(actions), Result.of_hand(hand, hand.ruling))

    @cached_property
    def actions(self) -> tuple[poker.Action, ...]:
        return tuple(map(poker.Action.from_json, self.steps))

    @property
    def kind(self) -> str:
        """One word for it: start, hand, or the word of its last action, such as rebuy."""
        return "hand" if self.result else self.steps[-1]["do"] if self.steps else "start"

    @property
    def betting(self) -> tuple[poker.Action, ...]:
        """A hand's actions before its showdown."""
        return tuple(action for action in self.actions if not isinstance(action, Show | Winners))

    @property
    def typed_amount(self) -> int | None:
        """What somebody bought in for, or was counted to leave with. It can be mended later."""
        match self.actions if self.kind in (Rebuy.do, Join.do, Leave.do) else ():
            case [Rebuy(chips=chips) | Join(chips=chips)]:
                return chips
            case [Count(stacks=stacks), Leave(player=name)]:
                return stacks.get(name)
        return None

    def betting_fits(self, table: poker.Table) -> bool:
        """Whether a hand's betting could have gone the same way at `table`, to the same amounts."""
        try:
            after = played(table, self.betting)
        except InputError:
            return False
        hand = after.hand or after.last_hand
        if not (self.betting and self.result and hand and hand.phase in ("showdown", "over")):
            return False
        return {seat.name: seat.paid for seat in hand.seats} == self.result.paid

    def replays_from(self, table: poker.Table) -> bool:
        """Whether its actions still lead to its result. If the rules have moved on, the result stands."""
        try:
            return bool(self.actions) and Entry.of(table, self.actions).table == self.table
        except InputError:
            return False

    def restated(self, table: poker.Table) -> "Entry":
        """This entry following on from `table`. A hand moves the chips that it moved before."""
        if self.result:
            return replace(self, table=table.apply(Settled(self.result.paid, self.result.payouts)))
        if self.kind == Void.do or (self.kind == End.do and table.is_over):
            return replace(self, table=table)
        return replace(self, table=played(table, self.actions))

    def event_json(self) -> dict[str, Any]:
        """All of it but the table."""
        return {
            "summary": self.summary,
            "actions": list(self.steps),
            "result": self.result and self.result.to_json(),
            **({} if self.counted is None else {"counted": self.counted}),
        }

    @classmethod
    def from_json(cls, event: Mapping[str, Any], table: poker.Table, event_id: int | None = None) -> "Entry":
        result = None if event["result"] is None else Result.from_json(event["result"])
        return cls(event["summary"], table, tuple(event["actions"]), result, event.get("counted"), event_id)


def steps_of(actions: Iterable[poker.Action]) -> Steps:
    return tuple(action.to_json() for action in actions)


def played(table: poker.Table, actions: Iterable[poker.Action]) -> poker.Table:
    for action in actions:
        table = table.apply(action)
    return table


def place_of_hand(ledger: Sequence[Entry], number: int) -> int:
    for place, entry in enumerate(ledger):
        if entry.result and entry.table.hands_played == number:
            return place
    raise InputError(f"there is no hand {number} in this night")


def latest_names(ledger: Sequence[Entry]) -> list[dict[str, str]]:
    """For each entry, what the people in it are called by the end of the night."""
    latest = {name: name for name in ledger[-1].table.stacks}
    names = []
    for entry in reversed(ledger):
        names.append(latest)
        if entry.kind == Rename.do and isinstance(action := entry.actions[-1], Rename):
            # Somebody who joins later may take the name that is given up here.
            latest = latest | {action.player: latest[action.name]}
    return names[::-1]


def stacks_by_hand(ledger: Sequence[Entry]) -> dict[str, list[int | None]]:
    """Each stack at the start and after every hand, by its owner's latest name. None is not at the table."""
    series: dict[str, list[int | None]] = {}
    points = 0
    for entry, latest in zip(ledger, latest_names(ledger), strict=True):
        if entry.kind in ("start", "hand"):
            for player in entry.table.players:
                if latest[player.name] not in series:
                    series[latest[player.name]] = [None] * points
                series[latest[player.name]].append(None if player.status == "left" else player.stack)
            points += 1
    return series
