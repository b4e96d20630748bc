"""How often a rule set can be won, over numbered deals."""

from collections.abc import Generator, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from math import sqrt
from typing import NamedTuple

from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver import _batch
from pyramid_core.patience.solver.job import Job, checked_job, whole_number
from pyramid_core.patience.solver.numbered import LAST_DEAL, numbered_deal
from pyramid_core.patience.solver.parallel import Cancelled, in_order, worker_count
from pyramid_core.patience.solver.solution import solvable

Z_95 = 1.959964


class Verdict(NamedTuple):
    deal: int
    winnable: bool | None
    best_score: int | None
    """Only under rules that are played for the score."""
    nodes: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Survey:
    """What can be done with the stock known, over a run of numbered deals."""

    rules: Rules
    deals: int
    wins: int
    undecided: int
    """Deals on which a limit ran out."""
    mean_score: float | None
    """The mean of the best scores, under rules that are played for the score."""

    @property
    def rate(self) -> float:
        """The share of deals that were proved winnable."""
        return self.wins / self.deals

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the true rate, widened to let every undecided deal go either way."""
        return _wilson(self.wins, self.deals, -Z_95), _wilson(self.wins + self.undecided, self.deals, Z_95)

    def to_json(self) -> dict[str, object]:
        """The survey in plain values, ready for `json.dumps`."""
        counts = {
            "rules": str(self.rules),
            "deals": self.deals,
            "wins": self.wins,
            "undecided": self.undecided,
        }
        return {**counts, "rate": self.rate, "interval": list(self.interval), "mean_score": self.mean_score}

    def __str__(self) -> str:
        low, high = self.interval
        text = f"{self.rules}: {self.wins:,} of {self.deals:,} deals can be won, {self.rate:.2%}"
        text += f" (95% interval {low:.2%} to {high:.2%})."
        if self.undecided:
            text += f" A limit ran out on {self.undecided:,}."
        if self.mean_score is not None:
            text += f" The best score averages {self.mean_score:.2f}."
        return text


def survey(
    rules: RulesLike = "standard",
    deals: int = 10_000,
    *,
    start: int = 1,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Survey:
    """Solves so many numbered deals, from `start` on. The other arguments are those of `solve_many`."""
    rules = Rules.parse(rules)
    return summarise(rules, verdicts(rules, deals, start, time_limit, memory_limit, workers, executor))


def verdicts(
    rules: Rules,
    deals: int,
    start: int,
    time_limit: float | None,
    memory_limit: int | None,
    workers: int | None,
    executor: Executor | None = None,
) -> Generator[Verdict, None, None]:
    example = solvable(numbered_deal(start, rules))
    numbers = range(start, start + whole_number(deals, "the number of deals", 1, LAST_DEAL - start + 1))
    job = checked_job("score" if rules.for_score else "win", time_limit, memory_limit)
    return in_order(partial(_judge, example, job), numbers, worker_count(workers), executor)


def summarise(rules: Rules, results: Iterable[Verdict]) -> Survey:
    deals = wins = undecided = points = 0
    for result in results:
        deals += 1
        wins += result.winnable is True
        undecided += result.winnable is None
        points += result.best_score or 0
    mean_score = points / (deals - undecided) if rules.for_score and deals > undecided else None
    return Survey(rules=rules, deals=deals, wins=wins, undecided=undecided, mean_score=mean_score)


def _judge(example: Position, job: Job, numbers: list[int], cancelled: Cancelled) -> list[Verdict]:
    results = _batch.solve_numbered(example, numbers, job, cancelled)
    return [
        Verdict(number, winnable, score if job.objective == "score" and winnable is not None else None, nodes)
        for number, (winnable, score, nodes) in zip(numbers, results, strict=True)
    ]


def _wilson(wins: int, deals: int, z: float) -> float:
    spread = z * sqrt(wins * (deals - wins) / deals + z * z / 4)
    return min(max((wins + z * z / 2 + spread) / (deals + z * z), 0), 1)
