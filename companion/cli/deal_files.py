"""A file of deals, in which one mistake does not lose the other deals."""

from collections.abc import Callable, Iterator
from pathlib import Path

import click

from pyramid_core import InputError
from pyramid_core.cards import MAX_CARDS_TEXT
from pyramid_core.patience import Position, read_deals
from pyramid_core.text import stream_lines

FEWEST_TYPED_WORDS = 28  # an argument with a pyramid's worth of words is the deal itself, not a file's name
PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp", ".gif"}
PICTURE_MARKS = (b"\xff\xd8\xff", b"\x89PNG", b"WEBP", b"ftyp")


def is_picture(path: Path) -> bool:
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return True
    try:
        if not path.is_file():  # a peek would take a pipe's first bytes away
            return False
        with path.open("rb") as file:
            head = file.read(12)
    except (OSError, ValueError):
        return False  # reading it as text names the cause
    return any(mark in head for mark in PICTURE_MARKS)


class DealFile:
    def __init__(self, source: str, rules: str | None) -> None:
        is_typed = len(source.split()) >= FEWEST_TYPED_WORDS
        self._text = source if is_typed else stream_lines(source, longest=MAX_CARDS_TEXT)
        self._rules = rules
        self._has_mistakes = False

    def sound_deals(self, check: Callable[[Position], object] = id) -> Iterator[tuple[int, Position]]:
        """Each deal that can be read and passes `check`, with its place in the file. Reports the others."""
        for number, deal in enumerate(read_deals(self._text, self._rules), 1):
            if isinstance(deal, InputError):
                self._report(str(deal))
                continue
            try:
                check(deal)
            except InputError as error:
                self._report(f"deal {number}: {error}")
            else:
                yield number, deal

    def exit_if_mistaken(self) -> None:
        if self._has_mistakes:
            raise click.exceptions.Exit(2)

    def _report(self, message: str) -> None:
        self._has_mistakes = True
        click.ClickException(message).show()
