"""What `settle` and `settle-up` share: a file's table, and the options that answer questions about it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import click

from pyramid_core import InputError
from pyramid_core.phrases import listed
from pyramid_core.text import read_bytes

Command = TypeVar("Command", bound=Callable[..., object])


def options(command: Command) -> Command:
    column = click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="COLUMN=MEANING",
        callback=_by_column,
        help="What a column holds. Give its heading or its number.",
    )
    return column(click.option("--sheet", metavar="NAME", help="Which sheet of a workbook.")(command))


def read(source: str, sheet: str | None) -> str:
    from pyramid_core.poker.text import sheets

    return sheets.chosen_sheet(sheets.sheets_of(read_bytes(source, limit=sheets.MAX_FILE_BYTES)), sheet)


@contextmanager
def answered_by_options() -> Iterator[None]:
    """Adds to a question how to answer it."""
    from pyramid_core.poker.text.sheets import SheetQuestion

    try:
        yield
    except SheetQuestion as question:
        number, choices = question.number, question.choices
        match question.about:
            case "column":
                how = f"--column {number}=MEANING, where MEANING is {listed(choices, 'or')}"
            case "line":
                how = listed([f"--{choice} {number}" for choice in choices], "or")
            case "cents":
                how = "--cents or --no-cents"
            case "sheet":
                how = f"--sheet and {listed(map(repr, choices), 'or')}"
        raise InputError(
            f"{question}{'' if str(question).endswith('?') else '.'} Answer with {how}"
        ) from question


def _by_column(_context: click.Context, _option: click.Parameter, answers: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in answer for answer in answers):
        raise click.BadParameter("write it like 'Took home=cash-out', or 2=name")
    return {
        column.strip(): meaning.strip() for column, _, meaning in (each.rpartition("=") for each in answers)
    }
