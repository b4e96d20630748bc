"""A file of deals, in which one mistake does not lose the other deals."""

from collections.abc import Callable, Iterator

import click

from pyramid_core import InputError
from pyramid_core.patience import Position, read_deals
from pyramid_core.text import read_text


class DealFile:
    def __init__(self, source: str, rules: str | None) -> None:
        self._text, self._rules = read_text(source), rules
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
