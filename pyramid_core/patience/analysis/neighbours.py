"""Rules near those of a lost game, under which it could be won. They are often the ones that were meant."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pyramid_core.errors import InputError
from pyramid_core.patience.hints.losses import plain_loss
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import PRESETS, Rules
from pyramid_core.patience.solver.job import Job
from pyramid_core.patience.solver.solution import solve_batch

FOR_EACH = Job(nodes=1_000_000, memory=200_000_000)
MOST_NEIGHBOURS = 3


class Neighbour(NamedTuple):
    rules: Rules
    condition: str
    """What follows "It can be won", such as "with 3 passes through the stock"."""
    action: str
    """For a button, such as "Allow 3 passes"."""


def winning_neighbours(position: Position) -> list[Neighbour]:
    """Those under which it is proved winnable or, if some cards are unknown, is not lost on sight."""
    found: dict[object, Neighbour] = {}
    for kind, neighbour in _neighbours(position.rules):
        if kind in found or len(found) == MOST_NEIGHBOURS:
            continue
        with suppress(InputError):  # such as a fourth pass, under rules that have three
            there = position.with_rules(neighbour.rules).check()
            if solve_batch(FOR_EACH, [there])[0] if there.is_known else not plain_loss(there):
                found[kind] = neighbour
    return list(found.values())


def _neighbours(rules: Rules) -> Iterator[tuple[str, Neighbour]]:
    """Each with the kind of change that it is. Of one kind, the smallest comes first."""
    microsoft = PRESETS["microsoft"]
    if rules != microsoft and (rules.rows, rules.packs, rules.side_piles) == (microsoft.rows, 1, ()):
        yield "app", Neighbour(microsoft, "in Microsoft Solitaire Collection", "Use Microsoft’s rules")
    if rules.goal == "all":
        easier = replace(rules, goal="pyramid")
        yield "goal", Neighbour(easier, "if only the pyramid has to be cleared", "Clear only the pyramid")
    if rules.passes and rules.stock_size:
        for passes in (*range(rules.passes + 1, 4), None):
            easier, count = replace(rules, passes=passes), f"{passes or 'unlimited'} passes"
            yield "passes", Neighbour(easier, f"with {count} through the stock", f"Allow {count}")
    if rules.must_play:
        easier = replace(rules, must_play=False)
        yield "draws", Neighbour(easier, "if you may draw while a pair shows", "Allow a draw at any time")
    if not (rules.cover_pair or rules.face_down):
        easier = replace(rules, cover_pair=True)
        yield (
            "cover",
            Neighbour(easier, "if a card may pair with the last card lying on it", "Allow such pairs"),
        )
