"""A survey's results as a CSV file, which a later run can carry on.

The file's columns do not say which rules were played. So while it is unfinished, a note beside it does.
"""

import csv
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyramid_core.errors import InputError
from pyramid_core.patience.rules import Rules

RESULT = np.dtype(
    [("deal", "i8"), ("winnable", "?"), ("undecided", "?"), ("best_score", "i1"), ("nodes", "i8")]
)
Results: TypeAlias = NDArray[np.void]
NO_SCORE = -1
HEADER = b"deal,winnable,best_score,nodes\r\n"


class SurveyFile:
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
        self._write(
            "".join(
                f"{deal},{'' if undecided else int(won)},{'' if score == NO_SCORE else score},{nodes}\r\n"
                for deal, won, undecided, score, nodes in results.tolist()
            )
        )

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


def can_be_resumed(path: Path) -> bool:
    return _note_beside(path).is_file() and path.is_file()


def _note_beside(path: Path) -> Path:
    return Path(f"{path}.unfinished")


def _result(row: list[str]) -> tuple[int, bool, bool, int, int]:
    deal, winnable, score, nodes = row
    return int(deal), ("0", "1", "").index(winnable) == 1, not winnable, int(score or NO_SCORE), int(nodes)
