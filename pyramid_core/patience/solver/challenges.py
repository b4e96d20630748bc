"""Challenges (P15): the most points or cards of a rank, or a target of them, in the fewest moves."""

import time
from dataclasses import dataclass, field, replace
from functools import reduce

from pyramid_core.cards import RANK_NAMES
from pyramid_core.patience.layout import split_rows
from pyramid_core.patience.points import REMOVAL_POINTS, cards_removed, points, row_points
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import MAX_ROWS
from pyramid_core.patience.solver import _solver
from pyramid_core.patience.solver.job import HIGHEST_TARGET, Cancelled, Job
from pyramid_core.patience.solver.solution import Solution, count_of, solve_batch, undecided

SHORTEST_WAIT = 1e-6  # seconds. A limit of zero would be none


@dataclass(frozen=True, kw_only=True)
class ChallengeSolution(Solution):
    """The fewest `moves` that meet a target, or else that get as near to it as can be.

    `winnable` is still the verdict on the game, whether or not these moves win it.
    """

    rank: int | None
    """Whose cards count, from 1 (ace) to 13; None if points do."""
    target: int | None
    """None if the most was asked for. Like `value`, it includes what was earned before this position."""
    value: int
    """The points, or the cards of the rank, that the deal has given once `moves` have been played."""
    met: bool | None
    """Whether `value` reaches the target or, with none, is proved the most. None if a limit ran out."""
    wins: bool
    """Whether `moves` also win the game."""
    clearing: "ChallengeSolution | None" = field(default=None, repr=False)
    """The best line that wins, if there is one and `moves` neither win nor meet a target."""

    def to_json(self) -> dict[str, object]:
        """The solution in plain values, ready for `json.dumps`."""
        return super().to_json() | {
            "rank": self.rank,
            "target": self.target,
            "value": self.value,
            "met": self.met,
            "wins": self.wins,
            "clearing": None if self.clearing is None else self.clearing.to_json(),
        }

    def __bool__(self) -> bool:
        """Whether the challenge is met."""
        return self.met is True

    @property
    def summary(self) -> str:
        """What was proved, in words and without the moves."""
        if self.met is None:
            return undecided(self.limit)
        if self.target is None:
            return f"The most is {self._amount()}."
        if self.met:
            return f"The target is met, with {self._amount()}."
        return f"The target of {self.target:,} is out of reach. The most is {self._amount()}."

    def __str__(self) -> str:
        if self.met is None:
            return self.summary
        text = self.summary[:-1] + self._written_line()
        if self.clearing is None:
            return text
        if self.clearing.met is None:
            return f"{text} The game can be won instead, but a limit ran out before the best way was found."
        instead = self.clearing._amount() + self.clearing._written_line()
        return f"{text} To win the game instead, the most is {instead}"

    def _amount(self) -> str:
        unit = RANK_NAMES[self.rank - 1] if self.rank else "point"
        amount = f"{self.value:,} {unit}{'' if self.value == 1 else 'es' if unit == 'six' else 's'}"
        return f"{amount}, in {count_of(self.moves)}" if self.moves else f"{amount}, with no move"

    def _written_line(self) -> str:
        return f": {' '.join(map(str, self.moves))}." if self.moves else "."


def meet_challenge(job: Job, position: Position, cancelled: Cancelled = None) -> ChallengeSolution:
    """The time limit is for the whole answer, which may take three searches."""
    began = time.monotonic()

    def time_left() -> Job:
        return job._replace(
            seconds=job.seconds and max(began + job.seconds - time.monotonic(), SHORTEST_WAIT)
        )

    best = _best_line(job, position, cancelled, must_win=False)
    if best.wins or best.met is None:
        return best
    (verdict,) = solve_batch(time_left()._replace(objective="win"), [position], cancelled)
    best = replace(best, winnable=verdict.winnable, nodes=best.nodes + verdict.nodes, limit=verdict.limit)
    if not verdict or (best.met and job.target is not None):
        return best
    clearing = replace(_best_line(time_left(), position, cancelled, must_win=True), winnable=True)
    return replace(best, clearing=clearing, nodes=best.nodes + clearing.nodes)


def _best_line(job: Job, position: Position, cancelled: Cancelled, *, must_win: bool) -> ChallengeSolution:
    wanted = HIGHEST_TARGET if job.target is None else max(job.target - _value(position, job.rank), 0)
    per_removal, for_rows = (
        (1, [0] * (MAX_ROWS + 1)) if job.rank else (REMOVAL_POINTS, _row_bonuses(position))
    )
    challenge = wanted, job.rank, per_removal, for_rows, must_win
    ((met, line, score, nodes, limit),) = _solver.solve_positions([position], job, cancelled, challenge)
    end = reduce(Position.apply, Solution(position, None, line, score, nodes).moves, position)
    return ChallengeSolution(
        position,
        end.is_won or None,
        line,
        score,
        nodes,
        limit,
        rank=job.rank or None,
        target=job.target,
        value=_value(end, job.rank),
        met=None if met is None else met or job.target is None,
        wins=end.is_won,
    )


def _value(position: Position, rank: int) -> int:
    return cards_removed(position, rank) if rank else points(position)


def _row_bonuses(position: Position) -> list[int]:
    """What emptying rows earns from here, by how many are left."""
    rows = sum(map(any, split_rows(position.pyramid)))
    return [sum(row_points(position.rules)[left:rows]) for left in range(MAX_ROWS + 1)]
