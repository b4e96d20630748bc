"""The `--data` option, for the commands that use saved games."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from companion.cli.failures import BadInput

option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where games are saved.  [default: your data folder]",
)


@contextmanager
def chosen(data: Path | None) -> Iterator[Path]:
    """The folder. What goes wrong with it ends the command with a plain message."""
    from companion.store.database import StoreError, default_folder

    try:
        yield data or default_folder()
    except StoreError as error:
        raise BadInput(str(error)) from error
