"""How often a rule set can be won, over numbered deals."""

import csv
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from math import sqrt
from pathlib import Path
from typing import TextIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyramid_core.errors import InputError, quoted
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.solver import _solver
from pyramid_core.patience.solver.arrays import solve_decks
from pyramid_core.patience.solver.job import (
    Cancelled,
    Job,
    SolverError,
    checked_job,
    in_order,
    whole_number,
    worker_count,
)
from pyramid_core.patience.solver.numbered import LAST_DEAL

RESULT = np.dtype(
    [("deal", "i8"), ("winnable", "?"), ("undecided", "?"), ("best_score", "i1"), ("nodes", "i8")]
)
Results: TypeAlias = NDArray[np.void]
NO_SCORE = -1
Z_95 = 1.959964
HEADER = b"deal,winnable,best_score,nodes\r\n"


class SurveyFile:
    """A survey's results as a CSV file, which a later run can carry on.

    The file's columns do not say which rules were played. So while it is unfinished, a note beside it does.
    """

    def __init__(self, path: str | os.PathLike[str], rules: Rules, numbers: range) -> None:
        self._path, self._numbers = Path(path), numbers
        self._note = _note_beside(self._path)
        self._title = f"deals {numbers[0]} to {numbers[-1]} under the rules {rules}"
        self._file: TextIO

    @contextmanager
    def opened(self) -> Iterator[Results]:
        """Gives the results that an unfinished run of this survey left. Any other file is written over."""
        with self._blamed():
            earlier, size = self._earlier_results()
            if size:
                os.truncate(self._path, size)
            self._file = self._path.open("a" if size else "w", newline="", encoding="ascii")
        try:
            if not size:
                self._write(HEADER.decode())
                if self._path.is_file():  # rather than a pipe
                    with suppress(PermissionError):
                        self._note.write_text(self._title, encoding="utf-8")
            yield earlier
            with self._blamed():
                self._note.unlink(missing_ok=True)
        finally:
            with suppress(OSError):  # every write was flushed, and any failure reported then
                self._file.close()

    def add(self, results: Results) -> None:
        self._write(as_csv(results))

    def _write(self, text: str) -> None:
        with self._blamed():
            self._file.write(text)
            self._file.flush()

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}") from error

    def _earlier_results(self) -> tuple[Results, int]:
        """With the number of bytes that they take. A last row that was cut short is left out."""
        if not can_be_resumed(self._path):
            return np.empty(0, RESULT), 0
        afresh = f"To start afresh, delete {self._note}"
        if (title := self._note.read_text(encoding="utf-8", errors="replace").strip()) != self._title:
            raise InputError(f"{self._path} holds an unfinished survey of {title[:200]}. {afresh}")
        with self._path.open("rb") as file:
            try:
                if file.readline().strip() != HEADER.strip():
                    raise ValueError
                size = file.tell()

                def whole_lines() -> Iterator[str]:
                    nonlocal size
                    for line in file:
                        if line.endswith(b"\n"):
                            size += len(line)
                            yield line.decode("ascii")

                results = np.fromiter(map(_result, csv.reader(whole_lines())), RESULT)
                if not np.array_equal(results["deal"], self._numbers[: len(results)]):
                    raise ValueError
            except (ValueError, OverflowError, csv.Error):
                raise InputError(f"{self._path} was changed after its survey stopped. {afresh}") from None
        return results, size


def as_csv(results: Results) -> str:
    """The rows that follow HEADER."""
    return "".join(
        f"{deal},{'' if undecided else int(won)},{'' if score == NO_SCORE else score},{nodes}\r\n"
        for deal, won, undecided, score, nodes in results.tolist()
    )


def can_be_resumed(path: Path) -> bool:
    return _note_beside(path).is_file() and path.is_file()


def _note_beside(path: Path) -> Path:
    return Path(f"{path}.unfinished")


def _result(row: list[str]) -> tuple[int, bool, bool, int, int]:
    deal, winnable, score, nodes = row
    return int(deal), ("0", "1", "").index(winnable) == 1, not winnable, int(score or NO_SCORE), int(nodes)


class Survey(Mapping[str, object]):
    """What can be done with the stock known, over a run of numbered deals.

    It is also a mapping, the same as `to_json`, so that a list of surveys makes a DataFrame.
    """

    def __init__(self, rules: Rules, results: Results) -> None:
        scores = results["best_score"][results["best_score"] != NO_SCORE]
        self.rules, self.deals, self.wins = rules, len(results), int(results["winnable"].sum())
        self.undecided = int(results["undecided"].sum())
        """Deals on which a limit ran out."""
        self.mean_score = int(scores.sum()) / len(scores) if len(scores) else None
        """The mean of the best scores, under rules that are played for the score."""
        self.results = results
        """A record for each deal: `deal`, `winnable`, `undecided`, `best_score` (or -1) and `nodes`."""

    @property
    def rate(self) -> float:
        """The share of deals that were proved winnable."""
        return self.wins / self.deals

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the true rate, widened to let every undecided deal go either way."""
        return wilson(self.wins, self.deals, -Z_95), wilson(self.wins + self.undecided, self.deals, Z_95)

    def to_json(self) -> dict[str, object]:
        """The survey in plain values, ready for `json.dumps`."""
        counts = {
            "rules": str(self.rules),
            "deals": self.deals,
            "wins": self.wins,
            "undecided": self.undecided,
        }
        return {**counts, "rate": self.rate, "interval": list(self.interval), "mean_score": self.mean_score}

    def __getitem__(self, name: str) -> object:
        return self.to_json()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.to_json())

    def __len__(self) -> int:
        return len(self.to_json())

    def __repr__(self) -> str:
        return f"<Survey of {self.rules}: {self.wins:,} of {self.deals:,} deals can be won>"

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
    csv: str | os.PathLike[str] | None = None,
    progress: Callable[[int], object] | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Survey:
    """Solves so many numbered deals, from `start` on. The limits and the workers are as for `solve_many`.

    Each deal's result is written to the file `csv` as it comes. If the survey is stopped, the same call
    carries on from there. `progress` is told now and then how many deals are done.
    """
    rules, workers = Rules.parse(rules), worker_count(workers)
    start = whole_number(start, "a deal's number", 1, LAST_DEAL)
    numbers = range(start, start + whole_number(deals, "the number of deals", 1, LAST_DEAL - start + 1))
    job = checked_job("score" if rules.for_score else "win", time_limit, memory_limit, workers=workers)
    if not isinstance(csv, str | os.PathLike | None):
        raise SolverError(f"csv is the name of a file, not {quoted(csv)}")
    file = None if csv is None else SurveyFile(csv, rules, numbers)
    with file.opened() if file else nullcontext(np.empty(0, RESULT)) as earlier:
        kept = bytearray(earlier.tobytes())
        with closing(
            in_order(partial(_judge, job, rules), numbers[len(earlier) :], workers, executor)
        ) as parts:
            for part in parts:
                if file:
                    file.add(part)
                kept += part.tobytes()
                if progress:
                    progress(len(kept) // RESULT.itemsize)
    return Survey(rules, np.frombuffer(kept, RESULT))


def _judge(job: Job, rules: Rules, numbers: list[int], cancelled: Cancelled) -> list[Results]:
    rows = solve_decks(job, rules, _solver.shuffled(numbers, rules.packs), cancelled)
    results = np.empty(len(numbers), RESULT)
    results["deal"], results["best_score"] = numbers, rows["score"]
    results["best_score"][rows["undecided"] | (job.objective != "score")] = NO_SCORE
    for name in ("winnable", "undecided", "nodes"):
        results[name] = rows[name]
    return [results]


def wilson(wins: int, deals: int, z: float) -> float:
    spread = z * sqrt(wins * (deals - wins) / deals + z * z / 4)
    return min(max((wins + z * z / 2 + spread) / (deals + z * z), 0), 1)
