"""What the solver answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver import _solver
from pyramid_core.patience.solver.job import Cancelled, Job, Limit, SolverError
from pyramid_core.patience.solver.reasons import why_lost
from pyramid_core.phrases import counted

_STOPPED_BY = {
    "time": "the time limit ran out",
    "memory": "the memory limit ran out",
    "nodes": "a limit ran out",
    "cancelled": "the search was cancelled",
}


@dataclass(frozen=True)
class Solution:
    """What the solver proved about a position."""

    position: Position = field(repr=False)
    winnable: bool | None
    """None only if a limit ran out."""
    _line: bytes | None = field(repr=False)
    score: int
    """The score (P9) once `moves` have been played."""
    nodes: int = field(compare=False, repr=False)
    """How much was searched. Unlike the time, it is the same on every machine."""
    limit: Limit | None = field(default=None, compare=False, repr=False)
    """What stopped the search, if anything did."""

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """A winning line. Failing that, the best line if the objective was the score, and otherwise none.

        They are made when first asked for, since that needs the GIL and takes longer than most searches.
        """
        if self._line is None:
            return ()
        return _told_apart(self.position, _solver.moves_of(self.position, self._line))

    @property
    def reason(self) -> str | None:
        """Why the game cannot be won, in terms that can be checked on the table if there are any."""
        if self.winnable is not False:
            return None
        return why_lost(self.position) or "every way of playing it was searched, and none wins"

    def to_json(self) -> dict[str, object]:
        """The solution in plain values, ready for `json.dumps`."""
        moves = list(map(str, self.moves))
        answer = {"winnable": self.winnable, "moves": moves, "score": self.score, "reason": self.reason}
        return {**answer, "limit": self.limit} if self.limit else {**answer}

    def __bool__(self) -> bool:
        """Whether it was proved winnable."""
        return self.winnable is True

    @property
    def summary(self) -> str:
        """What was proved, in words and without the moves."""
        if self.winnable is None:
            return undecided(self.limit)
        if self.winnable:
            return f"Winnable in {count_of(self.moves)}." if self.moves else "Already won."
        return f"Unwinnable: {self.reason}." + (f" The best score is {self.score}." if self.moves else "")

    def __str__(self) -> str:
        if self.winnable is None or not self.moves:
            return self.summary
        return f"{self.summary[:-1]}: {' '.join(map(str, self.moves))}"


def count_of(moves: Sequence[Move]) -> str:
    return counted(len(moves), "move")


def undecided(limit: Limit | None) -> str:
    return f"Undecided: {_STOPPED_BY[limit or 'nodes']}."


def solvable(position: Position) -> Position:
    """Returns the position, or raises SolverError to say why it cannot be solved."""
    if not position.is_known:
        raise SolverError("solve needs every card, and some are unknown here. Use hint, which does not")
    if not position.pass_known and position.rules.passes is not None:
        raise SolverError("solve needs to know which pass this is. Give the pass, or use hint")
    return position


def solve_batch(job: Job, positions: Sequence[Position], cancelled: Cancelled = None) -> list[Solution]:
    """For positions that are `solvable`, and any objective but a challenge."""
    results = _solver.solve_positions(positions, job, cancelled)
    return [Solution(position, *result) for position, result in zip(positions, results, strict=True)]


def _told_apart(position: Position, moves: tuple[Move, ...]) -> tuple[Move, ...]:
    """Where two cards look alike, only the position can say which moves need their places written out."""
    cards = position.cards_in_play()
    if len(set(cards)) == len(cards):
        return moves
    told = []
    for move in moves:
        told.append(position.move_at(*move.places) if move.cards else move)
        position = position.apply(move)
    return tuple(told)
