"""What a change to a night would do, and to whom, for showing before it is saved."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.night.settling import Payment
from companion.night.state import Change, Night
from pyramid_core import poker


class Figure(NamedTuple):
    label: str
    before: int
    after: int
    is_signed: bool = False


class Differences(NamedTuple):
    figures: dict[str, list[Figure]]  # for those whom it touches
    entries: list[str]  # the summaries of those that are new
    payments: list[Payment] | None  # None if they stay as they are
    reopens: bool
    ends: bool


def differences(night: Night, change: Change) -> Differences:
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
