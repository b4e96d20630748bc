"""Solving one position."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pyramid_core.patience.game import Game, position_of
from pyramid_core.patience.move import Move
from pyramid_core.patience.position import Position
from pyramid_core.patience.solver import _batch
from pyramid_core.patience.solver.job import Job, Objective, SolverError, checked_job
from pyramid_core.patience.solver.reasons import why_lost


@dataclass(frozen=True)
class Solution:
    """What the solver proved about a position."""

    position: Position = field(repr=False)
    winnable: bool | None
    """None only if a limit ran out."""
    _line: tuple[int, bytes] | None = field(repr=False)
    score: int
    """The score (P9) once `moves` have been played."""
    nodes: int = field(compare=False, repr=False)
    """How much was searched. Unlike the time, it is the same on every machine."""

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """A winning line. Failing that, the best line if the objective was the score, and otherwise none.

        They are made when first asked for, since that needs the GIL and takes about as long as a search.
        """
        if self._line is None:
            return ()
        return _told_apart(self.position, _batch.spell_out(self.position, self._line, bool(self)))

    @property
    def reason(self) -> str | None:
        """Why the game cannot be won, in terms that can be checked on the table if there are any."""
        if self.winnable is not False:
            return None
        return why_lost(self.position) or "every way of playing it was searched, and none wins"

    def to_json(self) -> dict[str, object]:
        """The solution in plain values, ready for `json.dumps`."""
        moves = list(map(str, self.moves))
        return {"winnable": self.winnable, "moves": moves, "score": self.score, "reason": self.reason}

    def __bool__(self) -> bool:
        """Whether it was proved winnable."""
        return self.winnable is True

    def __str__(self) -> str:
        line = " ".join(map(str, self.moves))
        if self.winnable is None:
            return "Undecided: a limit ran out."
        if self.winnable:
            moves = f"{len(self.moves)} move{'s' * (len(self.moves) > 1)}"
            return f"Winnable in {moves}: {line}" if line else "Already won."
        best = f" The best score is {self.score}: {line}" if line else ""
        return f"Unwinnable: {self.reason}.{best}"


def solve(
    game: Game | Position,
    objective: Objective = "win",
    *,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Solution:
    """Proves whether a game whose cards are all known can be won from its present position.

    The objective is any "win", the "shortest" win, or the best "score". The limits are in seconds and bytes.
    """
    return solve_batch(checked_job(objective, time_limit, memory_limit), [solvable(position_of(game))])[0]


def solvable(position: Position) -> Position:
    """Returns the position, or raises SolverError to say why it cannot be solved."""
    if position.side_piles or position.rules.draw > 1 or not position.rules.fresh_pair:
        raise SolverError(f"the solver does not play the rules {position.rules}")
    if not position.is_known:
        raise SolverError("solve needs every card, and some are unknown here. Use hint, which does not")
    if not position.pass_known and position.rules.passes is not None:
        raise SolverError("solve needs to know which pass this is. Give the pass, or use hint")
    if (size := len(position.stock) + len(position.waste)) > _batch.LARGEST_PILE:
        raise SolverError(
            f"the solver takes a stock and waste of up to {_batch.LARGEST_PILE} cards, not {size}"
        )
    return position


def solve_batch(
    job: Job, positions: Sequence[Position], cancelled: Callable[[], bool] | None = None
) -> list[Solution]:
    results = _batch.solve_positions(positions, job, cancelled)
    return [Solution(position, *result) for position, result in zip(positions, results, strict=True)]


def _told_apart(position: Position, moves: tuple[Move, ...]) -> tuple[Move, ...]:
    """Where two cards look alike, only the position can say which moves need their places written out."""
    cards = [*filter(None, position.pyramid), *position.stock, *position.waste]
    if len(set(cards)) == len(cards):
        return moves
    told = []
    for move in moves:
        told.append(position.move_at(*move.places) if move.cards else move)
        position = position.apply(move)
    return tuple(told)
