"""Numbered deals, which are the same on every machine and in every release."""

from pyramid_core.cards import DECK
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver import _batch
from pyramid_core.patience.solver.job import Job, SolverError, whole_number
from pyramid_core.patience.solver.solution import solvable

# A spreadsheet keeps fifteen digits.
LAST_DEAL = 10**15 - 1

# What `winnable_deal` spends on one deal before it passes on to the next, and on all before it gives up.
_NODES_FOR_ONE = 1_000_000
_NODES_FOR_ALL = 100_000_000
_MOST_DEALS_TRIED = 100_000


def numbered_deal(number: int, rules: RulesLike = "standard") -> Position:
    """The deal with this number. Rules with as many packs put the same cards in the same order."""
    rules = Rules.parse(rules)
    order = _batch.shuffled(whole_number(number, "a deal's number", 1, LAST_DEAL), rules.packs == 2)
    return Position.deal([DECK[index] for index in order], rules)


def winnable_deal(rules: RulesLike = "standard", start: int = 1) -> int:
    """The number of a deal that is proved winnable: the first from `start` on that takes no long search."""
    example, nodes = solvable(numbered_deal(start, rules)), 0
    for number in range(start, min(start + _MOST_DEALS_TRIED, LAST_DEAL + 1)):
        ((winnable, _, spent),) = _batch.solve_numbered(example, [number], Job(nodes=_NODES_FOR_ONE))
        if winnable:
            return number
        if (nodes := nodes + spent) > _NODES_FOR_ALL:
            break
    raise SolverError(f"no winnable deal was found from {start} to {number} under the rules {example.rules}")
