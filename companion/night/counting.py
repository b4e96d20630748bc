"""Counted stacks, for a table that bets with real chips and enters only its buy-ins."""

from collections.abc import Mapping

from companion.night.state import Change, Night
from pyramid_core import InputError
from pyramid_core.poker.actions import Action, Count, End, Leave


def count_up(night: Night, counted: Mapping[str, int], *, share_difference: bool) -> Change:
    """Ends the night at the counted stacks. The core names a discrepancy, unless it is to be shared out."""
    amount = night.table.rules.money.format
    gap = sum(counted.values()) - sum(night.table.stacks.values())
    summary = f"Stacks counted: {', '.join(f'{name} {amount(chips)}' for name, chips in counted.items())}."
    if gap and share_difference:
        summary += f" That is {amount(abs(gap))} too {'much' if gap > 0 else 'little'}, shared by stack size."
        counted = _in_proportion(sum(counted.values()) - gap, counted)
    return _count_then(night, Count(counted), End(), summary)


def cash_out(night: Night, name: str, chips: int) -> Change:
    """A player leaves with `chips`. The others' stacks stand in for the rest until they are counted too."""
    table, amount = night.table, night.table.rules.money.format
    on_table = sum(table.stacks.values())
    if chips > on_table:
        raise InputError(f"{name} cannot leave with {amount(chips)}: only {amount(on_table)} is on the table")
    others = {player.name: 1 for player in night.seated if player.name != name}
    if not others:
        raise InputError(f"{name} is the last at the table, so end the night instead")
    count = Count({name: chips, **_in_proportion(on_table - chips, others)})
    return _count_then(night, count, Leave(name), f"{name} leaves with {amount(chips)}.")


def _count_then(night: Night, count: Count, then: Action, summary: str) -> Change:
    """A count that gives one player every chip can end the game by itself (K11)."""
    return night.play([count] if night.table.apply(count).is_over else [count, then], summary=summary)


def _in_proportion(chips: int, weights: Mapping[str, int]) -> dict[str, int]:
    """`chips` shared by weight, with the odd ones going to the largest remainders."""
    total = sum(weights.values())
    if not total:
        raise InputError("no chips were counted")
    shares = {name: chips * weight // total for name, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda name: -(chips * weights[name] % total))
    for name in by_remainder[: chips - sum(shares.values())]:
        shares[name] += 1
    return shares
