"""Counted stacks, for a table that bets with real chips and enters only its buy-ins."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from companion.night.ledger import Entry
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Count, End, Leave


def count_up(table: poker.Table, counted: Mapping[str, int], *, share_difference: bool) -> Entry:
    """Ends the night at the counted stacks. The core names a discrepancy, unless it is to be shared out."""
    if not (share_difference and discrepancy(table, counted)):
        return _final(table, Count(counted), _in_words(table, counted))
    shares = _in_proportion(on_table(table), counted)
    entry = _final(table, Count(shares), _in_words(table, counted, "shared by stack size."))
    return replace(entry, counted=dict(counted))


def cash_out(table: poker.Table, name: str, chips: int) -> Entry:
    """A player leaves with `chips`. The others' stacks stand in for the rest until they are counted too."""
    total, amount = on_table(table), table.rules.money.format
    if chips > total:
        raise InputError(f"{name} cannot leave with {amount(chips)}: only {amount(total)} is on the table")
    others = {player.name: 1 for player in table.players if player.status != "left" and player.name != name}
    if not others:
        raise InputError(f"{name} is the last at the table, so end the night instead")
    count = Count({name: chips, **_in_proportion(total - chips, others)})
    if table.apply(count).is_over:  # and the departure would go unrecorded
        raise InputError("that leaves one player with every chip, so end the night instead")
    return Entry.of(table, [count, Leave(name)], summary=f"{name} leaves with {amount(chips)}.")


def recounted(entry: Entry, table: poker.Table) -> Entry:
    """A count, after a correction has changed how much is on the table. What was counted is a fact."""
    count, last = entry.actions[0], entry.actions[-1]
    assert isinstance(count, Count)
    if isinstance(last, Leave):
        return cash_out(table, last.player, count.stacks[last.player])
    # A count that did not add up either set the stacks to their shares, or set none and left the night open.
    counted, is_shared = entry.counted or dict(count.stacks), bool(entry.counted and count.stacks)
    if is_shared or not discrepancy(table, counted):
        return count_up(table, counted, share_difference=is_shared)
    # Sharing the difference unasked would be a guess: a rebuy that was struck out may be somebody else's.
    summary = _in_words(table, counted, "so the night is open again until it adds up.")
    return replace(Entry.of(table, [Count({})], summary=summary), counted=counted)


def last_count(entries: Iterable[Entry]) -> dict[str, int]:
    """The stacks as they were last counted, to be offered again. `entries` run from the newest."""
    for entry in entries:
        if entry.kind in (Count.do, End.do) and isinstance(count := entry.actions[0], Count):
            return entry.counted or dict(count.stacks)
    return {}


def on_table(table: poker.Table) -> int:
    return sum(table.stacks.values())


def discrepancy(table: poker.Table, counted: Mapping[str, int]) -> int:
    return sum(counted.values()) - on_table(table)


def _in_words(table: poker.Table, counted: Mapping[str, int], outcome: str = "") -> str:
    amount, gap = table.rules.money.format, discrepancy(table, counted)
    words = f"Stacks counted: {', '.join(f'{name} {amount(chips)}' for name, chips in counted.items())}."
    if outcome:
        words += f" That is {amount(abs(gap))} too {'much' if gap > 0 else 'little'}, {outcome}"
    return words


def _final(table: poker.Table, count: Count, summary: str) -> Entry:
    """A count that gives one player every chip can end the game by itself (K11)."""
    return Entry.of(table, [count] if table.apply(count).is_over else [count, End()], summary=summary)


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
