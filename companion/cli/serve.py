"""`pyramid-cards serve`: the app."""

from pathlib import Path

import click

from companion.cli import data_folder


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port, or 0 for any free one.  [default: 8013, or the next that is free]",
)
@click.option("--lan", is_flag=True, help="Let phones in for this run, and print their QR code.")
@data_folder.option
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def command(port: int | None, lan: bool, data: Path | None, no_open: bool) -> None:
    """Run the app and open it in a browser."""
    from companion.server.launch import launch

    with data_folder.chosen(data) as folder:
        launch(folder, port=port, on_lan=lan, open_browser=not no_open)
