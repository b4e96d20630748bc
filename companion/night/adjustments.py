"""What a correction leaves people owed, or owing, when later hands stand with the stacks that they had."""

from collections.abc import Mapping

from companion.night.ledger import Entry
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Adjust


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


def _signed(amounts: Mapping[str, int], money: poker.Money) -> str:
    return ", ".join(f"{name} {money.format(chips, signed=True)}" for name, chips in amounts.items())
