"""Numbered deals, which are the same on every machine and in every release."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pyramid_core.cards import DECK
from pyramid_core.errors import quoted
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver import _solver
from pyramid_core.patience.solver.arrays import solve_decks
from pyramid_core.patience.solver.job import Job, SolverError, whole_number

# A spreadsheet keeps fifteen digits.
LAST_DEAL = 10**15 - 1

# What `winnable_deal` spends on one deal before it passes on to the next, and on all before it gives up.
_FOR_ONE = Job(nodes=1_000_000, memory=500_000_000)
_NODES_FOR_ALL = 100_000_000
_MOST_DEALS_TRIED = 100_000
_MOST_DEALS_UNDECIDED = 10


def numbered_deal(number: int, rules: RulesLike = "standard") -> Position:
    """The deal with this number. Rules with as many packs put the same cards in the same order."""
    rules = Rules.parse(rules)
    return Position.deal([DECK[code] for code in _solver.shuffled([_checked(number)], rules.packs)], rules)


def numbered_decks(numbers: Iterable[int], rules: RulesLike = "standard") -> NDArray[np.uint8]:
    """The deals with these numbers, such as `range(1, 1001)`, as `solve_array` takes them: a row each."""
    if not isinstance(numbers, Iterable) or isinstance(numbers, str | bytes):
        raise SolverError(
            f"numbered_decks takes several numbers, such as range(1, 101), not {quoted(numbers)}"
        )
    packs = Rules.parse(rules).packs
    if isinstance(numbers, range) and numbers:
        _checked(numbers[0]), _checked(numbers[-1])
    else:
        numbers = list(map(_checked, numbers))
    return np.frombuffer(_solver.shuffled(numbers, packs), np.uint8).reshape(-1, len(DECK) * packs).copy()


def winnable_deal(rules: RulesLike = "standard", start: int = 1) -> int:
    """The number of a deal that is proved winnable: the first from `start` on that takes no long search."""
    rules, nodes, undecided = Rules.parse(rules), 0, 0
    for number in range(_checked(start), min(start + _MOST_DEALS_TRIED, LAST_DEAL + 1)):
        (row,) = solve_decks(_FOR_ONE, rules, _solver.shuffled([number], rules.packs))
        if row["winnable"]:
            return number
        nodes, undecided = nodes + int(row["nodes"]), undecided + int(row["undecided"])
        if nodes > _NODES_FOR_ALL or undecided == _MOST_DEALS_UNDECIDED:
            break
    raise SolverError(f"no winnable deal was found from {start} to {number} under the rules {rules}")


def _checked(number: int) -> int:
    return whole_number(number, "a deal's number", 1, LAST_DEAL)
