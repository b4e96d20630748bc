"""`pyramid-cards serve`: the app."""

from pathlib import Path

import click

from companion.cli.failures import BadInput

DEFAULT_PORT = 8013


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"The port, or 0 for any free one.  [default: {DEFAULT_PORT}, or the next that is free]",
)
@click.option("--lan", is_flag=True, help="Let phones on this network in, by QR code and over HTTPS.")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where games are saved.  [default: your data folder]",
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def command(port: int | None, lan: bool, data: Path | None, no_open: bool) -> None:
    """Run the app and open it in a browser."""
    from companion.server.launch import launch
    from companion.store.database import StoreError, default_folder

    try:
        launch(
            data or default_folder(),
            port=DEFAULT_PORT if port is None else port,
            or_next_port=port is None,
            on_lan=lan,
            open_browser=not no_open,
        )
    except StoreError as error:
        raise BadInput(str(error)) from error
