"""A game as its list of actions, from which undo, replay, storage and narration all come."""

from collections.abc import Mapping
from typing import Any

from pyramid_core.errors import InputError
from pyramid_core.poker.actions import Action, IllegalAction
from pyramid_core.poker.play.hand import Hand
from pyramid_core.poker.play.rules import Rules
from pyramid_core.poker.play.table import Table


class Game:
    """Starts from the players' stacks, clockwise, or from a Table."""

    def __init__(
        self, start: Mapping[str, int] | Table, rules: Rules | None = None, *, dealer: str | None = None
    ) -> None:
        if isinstance(start, Table) and (rules or dealer):
            raise InputError("a table already has its rules and its dealer")
        self._tables = [start if isinstance(start, Table) else Table.start(start, rules, dealer=dealer)]
        self._actions: list[Action] = []

    @property
    def table(self) -> Table:
        return self._tables[-1]

    @property
    def hand(self) -> Hand | None:
        return self.table.hand

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(self._actions)

    def legal_actions(self) -> list[Action]:
        return self.table.legal_actions()

    def play(self, *actions: Action) -> None:
        """Plays all of the actions or, if one is illegal, none."""
        tables = [self.table]
        for action in actions:
            tables.append(tables[-1].apply(action))
        self._tables += tables[1:]
        self._actions += actions

    def undo(self) -> Action:
        if not self._actions:
            raise IllegalAction("there is nothing to undo")
        self._tables.pop()
        return self._actions.pop()

    def history(self) -> list[str]:
        """Each action so far, in words."""
        return [table.narrate(action) for table, action in zip(self._tables, self._actions, strict=False)]

    def to_json(self) -> dict[str, Any]:
        return {"start": self._tables[0].to_json(), "actions": [action.to_json() for action in self._actions]}

    @classmethod
    def from_json(cls, fields: object) -> "Game":
        """Replays what `to_json` wrote, naming the first action that does not fit."""
        if not isinstance(fields, Mapping) or not isinstance(fields.get("actions"), list):
            raise InputError("a poker game needs its 'start' and a list of 'actions'")
        game = cls(Table.from_json(fields.get("start", {})))
        for number, action in enumerate(fields["actions"], start=1):
            try:
                game.play(Action.from_json(action))
            except InputError as error:
                raise IllegalAction(f"action {number}: {error}") from error
        return game
