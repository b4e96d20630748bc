"""The lines of a text that may have come from a spreadsheet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyramid_core.errors import InputError

MAX_LINE = 1000  # characters

# A spreadsheet quotes a cell that has a line break in it. A stray quotation mark must not swallow the file.
_QUOTED_CELL = r"""(?<![^\n,;\t|])"(?:[^"]|""){0,200}"(?![^\n,;\t|])"""
_LINE = re.compile(rf"(?:{_QUOTED_CELL}|[^\n])*\n?")
_BREAK = re.compile(r"[\n\v\f\x1c-\x1e\x85\u2028\u2029]")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line and its number. A line break inside a cell becomes a space."""
    number = 1
    for line in _LINE.findall(text.replace("\r\n", "\n").replace("\r", "\n")):
        plain = _BREAK.sub(" ", line.removesuffix("\n"))
        if len(plain) > MAX_LINE:
            raise InputError(f"line {number} is too long for a player: the limit is {MAX_LINE:,} characters")
        yield number, plain
        number += line.count("\n")


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Says which line a complaint is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from error
