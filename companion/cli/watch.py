"""`pyramid-cards watch`: follows a game of patience in the terminal."""

import click

from companion.cli import options
from pyramid_core import InputError
from pyramid_core.patience import Rules


@click.command()
@click.argument("source", metavar="CAMERA|VIDEO", required=False)
@options.rules
@click.option("--no-hints", is_flag=True, help="Only follow the game and referee it.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each event.")
def command(source: str | None, rules: str | None, no_hints: bool, as_json: bool) -> None:
    """Follow a game from a camera or a video, with hints.

    CAMERA is a number, or the http:// or rtsp:// address of a stream. With neither, lists the cameras.
    """
    chosen = Rules.parse(rules or "standard")

    # Only now, so that --help works where OpenCV cannot load.
    from companion.table import terminal
    from vision.video.sources import list_cameras, permission_advice

    if source is not None:
        terminal.watch(source, terminal.Commentary(chosen, hints=not no_hints, as_json=as_json))
        return
    if not (cameras := list_cameras()):
        advice = f"Plug one in, or give a video file or a stream's address. {permission_advice()}"
        raise InputError(f"No camera was found. {advice}".strip())
    for camera in cameras:
        click.echo(terminal.camera_line(camera, as_json=as_json))
