"""NumPy in and out: a deck is a row of card codes, each an index into `cards.DECK`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyramid_core.cards import DECK
from pyramid_core.errors import quoted
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver import _solver
from pyramid_core.patience.solver.job import (
    CHALLENGES,
    Cancelled,
    Job,
    Objective,
    SolverError,
    checked_job,
    in_order,
    worker_count,
)

# As `Row` in _solver.pyx.
ROW = np.dtype(
    [("nodes", "i8"), ("length", "i4"), ("score", "u1"), ("winnable", "?"), ("undecided", "?")], align=True
)


@dataclass(frozen=True, kw_only=True, eq=False, slots=True)
class Solutions:
    """What the solver proved about each deck, as arrays in the order of the decks."""

    winnable: NDArray[np.bool_]
    """Whether it was proved winnable."""
    undecided: NDArray[np.bool_]
    """Whether a limit ran out, so that nothing was proved."""
    scores: NDArray[np.uint8]
    """As `Solution.score`: the best under the objective "score", and otherwise 0 unless it is winnable."""
    lengths: NDArray[np.int32]
    """The number of moves in the line found, which is the fewest only under the objective "shortest"."""
    nodes: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.winnable)

    def __iter__(self) -> Iterator[dict[str, int]]:
        """A row for each deck, so that the solutions make a DataFrame."""
        columns = {field.name: getattr(self, field.name).tolist() for field in fields(self)}
        return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def solve_array(
    decks: ArrayLike,
    objective: Objective = "win",
    *,
    rules: RulesLike = "standard",
    time_limit: float | None = None,
    memory_limit: float | None = None,
    workers: int | None = None,
) -> Solutions:
    """Solves a new deal for each row of `decks`, on every core and without the GIL.

    The objective is "win", "shortest" or "score", and the other arguments are those of `solve_many`.
    """
    if objective in CHALLENGES:
        raise SolverError(f"solve_array takes no challenge such as {objective!r}. Use solve_many")
    rules, workers = Rules.parse(rules), worker_count(workers)
    job, checked = (
        checked_job(objective, time_limit, memory_limit, workers=workers),
        checked_decks(decks, rules),
    )
    if workers == 1:
        rows = solve_decks(job, rules, checked.tobytes())
    else:
        parts = in_order(partial(_solve_rows, job, rules, checked), range(len(checked)), workers, None)
        rows = np.concatenate([np.empty(0, ROW), *parts])
    return Solutions(
        winnable=rows["winnable"].copy(),
        undecided=rows["undecided"].copy(),
        scores=rows["score"].copy(),
        lengths=rows["length"].copy(),
        nodes=rows["nodes"].copy(),
    )


def solve_decks(job: Job, rules: Rules, decks: bytes, cancelled: Cancelled = None) -> NDArray[np.void]:
    """A ROW for each of these whole decks."""
    return np.frombuffer(_solver.solve_decks(_any_deal(rules), decks, job, cancelled), ROW)


@lru_cache(maxsize=16)
def _any_deal(rules: Rules) -> Position:
    return Position.deal(DECK * rules.packs, rules)


def checked_decks(decks: ArrayLike, rules: Rules) -> NDArray[np.uint8]:
    """The decks as bytes, a row each; or SolverError, with the first bad row and what is wrong with it."""
    size = len(DECK) * rules.packs
    array = _table(decks, size)
    if (outside := np.flatnonzero(((array < 0) | (array >= len(DECK))).any(axis=1))).size:
        row = int(outside[0])
        code = next(code for code in array[row].tolist() if not 0 <= code < len(DECK))
        raise SolverError(f"row {row}: {code} is not a card. The codes run from 0 to {len(DECK) - 1}")
    codes = np.ascontiguousarray(array, np.uint8)
    if (bad := _solver.first_bad_deck(codes.tobytes(), rules.packs)) is not None:
        raise SolverError(f"row {bad}: {_what_is_wrong(codes[bad].tolist(), rules.packs)}")
    return codes


def _table(decks: ArrayLike, size: int) -> NDArray[Any]:
    if np.ma.is_masked(decks):
        raise SolverError("decks cannot have masked cards: every card has to be known")
    try:
        array = np.asarray(decks)
    except ValueError:
        rows = enumerate(decks) if isinstance(decks, Iterable) else ()
        row = next((row for row, deck in rows if np.array(deck, object).shape != (size,)), 0)
        raise SolverError(f"row {row} is not a deck of {size} cards") from None
    if array.shape == (0,):
        return np.empty((0, size), np.uint8)
    if array.dtype.kind not in "iu":
        advice = ". For deals as text or games, use solve_many" if array.dtype.kind in "OSU" else ""
        raise SolverError(f"decks are whole numbers, not {quoted(array.dtype.name)}{advice}")
    if array.ndim != 2 or array.shape[1] != size:
        advice = ". For one deck, pass [deck]" if array.shape == (size,) else ""
        raise SolverError(f"under these rules decks have the shape (n, {size}), not {array.shape}{advice}")
    return array


def _what_is_wrong(deck: list[int], packs: int) -> str:
    counts = Counter(deck)
    extra = next(code for code in deck if counts[code] > packs)
    short = next(code for code in range(len(DECK)) if counts[code] < packs)
    lack = "is there only once" if counts[short] else "is missing"
    return f"{extra} ({DECK[extra]}) is there {counts[extra]} times, and {short} ({DECK[short]}) {lack}"


def _solve_rows(
    job: Job, rules: Rules, decks: NDArray[np.uint8], rows: list[int], cancelled: Cancelled
) -> list[NDArray[np.void]]:
    return [solve_decks(job, rules, decks[rows[0] : rows[-1] + 1].tobytes(), cancelled)] if rows else []
