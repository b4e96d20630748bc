"""`pyramid-cards backup`: every saved game, in one file."""

from contextlib import closing
from pathlib import Path

import click

from companion.cli import data_folder
from companion.cli.failures import BadInput


@click.command("backup")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@data_folder.option
def command(file: Path | None, data: Path | None) -> None:
    """Write every poker night and game of patience to one FILE. The app may be running."""
    from companion.store import backups
    from companion.store.database import FILE_NAME, Database
    from companion.store.private_files import write_private

    file = file or Path(backups.file_name())
    if file.exists():
        raise BadInput(f"{file} exists already. Name another file.")
    with data_folder.chosen(data) as folder:
        if not (folder.expanduser() / FILE_NAME).exists():
            raise BadInput(f"There are no games in {folder}.")
        with closing(Database(folder)) as database:
            write_private(file, backups.back_up(database))
    click.echo(f"Backed up to {file}")
