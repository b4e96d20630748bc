"""`pyramid-cards restore`: adds a backup's games to those that are here."""

from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import click

from companion.cli import data_folder


@click.command("restore")
@click.argument("file", type=click.File("rb"))
@data_folder.option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(file: BinaryIO, data: Path | None, yes: bool) -> None:
    """Add the games in a backup FILE. It shows what it will add, and nothing here is lost."""
    from companion.store import backups
    from companion.store.database import Database

    content = file.read()
    with data_folder.chosen(data) as folder, closing(Database(folder)) as database:
        additions = backups.restore(database, content, for_real=False)
        verdict = "This will add:" if additions else "Every night and game in that backup is here already."
        click.echo("\n  ".join([verdict, *additions.lines()]))
        if additions and (yes or click.confirm("Restore?", abort=True)):
            backups.restore(database, content)
            click.echo("Restored.")
