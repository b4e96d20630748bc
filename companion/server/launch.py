"""Starting the app: the database, the port, what the terminal says, and the browser."""

import gc
import importlib
import secrets
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import click
import segno

from companion.server import listening
from companion.server.bridge import Bridge
from companion.server.phone_door import PhoneDoor
from companion.store.database import Database, StoreError
from companion.store.private_files import write_private
from companion.web import create_app, readers
from companion.web.access import Role
from companion.web.running import Running
from pyramid_core import InputError

DEFAULT_PORT = 8013
RUNNING = "running.txt"
"""In the data folder while the app runs: its port, and the token that it answers with."""
_STARTING_SECONDS = 20

WARNING_EXPLAINED = """\
The phone will warn that the connection is not private. It is encrypted: the warning only means that
this computer made its own certificate. Choose "Advanced" (or "Show Details"), and go on.
The certificate's SHA-256 fingerprint is"""


def launch(folder: Path, *, port: int | None = None, on_lan: bool = False, open_browser: bool = True) -> None:
    """Unless a port or phones are asked for, an app that already runs on this folder is shown instead."""
    note = folder.expanduser() / RUNNING
    if port is None and not on_lan and (running_at := _port_of_running(note)):
        click.echo(f"pyramid-cards is running already, at {_url(running_at)}")
        if open_browser:
            webbrowser.open(_url(running_at))
        return
    wanted = DEFAULT_PORT if port is None else port
    with closing(Database(folder)) as database, listening.listen(wanted, or_next=port is None) as listener:
        taken, token = listener.getsockname()[1], secrets.token_hex(16)
        with suppress(StoreError):  # a full disk
            write_private(note, f"{taken} {token}".encode())
        app = create_app(database)
        bridge, quitting = Bridge(app), threading.Event()
        door = PhoneDoor(app, bridge, database.path.parent, taken)
        app.extensions["running"] = Running(token, door, quitting.set)
        lan = door.open() if on_lan else None
        if wanted not in (0, taken):
            click.echo(f"Port {wanted} is in use, so this is on {taken}.")
        click.echo(f"pyramid-cards is at {_url(taken)}")
        click.echo(f"Games are saved in {database.path.parent}. Ctrl-C stops it.")
        if lan:
            _show_code(lan.link(Role.HOST), door.fingerprint)
        elif door.is_wanted:
            _let_phones_in_again(door)
        # The socket already listens, so a browser that is quicker than the server just waits.
        if open_browser:
            _in_background(webbrowser.open, _url(taken))
        _in_background(_warm_up)

        def close() -> None:
            with suppress(OSError):
                if note.read_text("ascii").endswith(token):
                    note.unlink()
            readers.stop()
            database.close()

        listening.serve(listening.Server(bridge, [listener]), until=quitting, close=close)


def _url(port: int) -> str:
    return f"http://{listening.LOOPBACK}:{port}/"


def _port_of_running(note: Path) -> int | None:
    """A crash leaves the note behind, and another program may have the port since."""
    with suppress(OSError, ValueError, OverflowError, HTTPException):
        port, token = note.read_text("ascii").split()
        with closing(HTTPConnection(listening.LOOPBACK, int(port), timeout=_STARTING_SECONDS)) as connection:
            connection.request("GET", "/running")
            if connection.getresponse().read(len(token)) == token.encode():
                return int(port)
    return None


def _let_phones_in_again(door: PhoneDoor) -> None:
    try:
        door.open()
        click.echo("Phones are let in, as they were last time. “Use a phone” shuts them out.")
    except (InputError, StoreError) as error:
        click.echo(f"Phones could not be let in. {error}", err=True)


def _show_code(link: str, fingerprint: str) -> None:
    click.echo("\nScan this with the host's phone. The guests' code is under “Use a phone”.\n")
    has_blocks = "▀▄█".encode(sys.stdout.encoding, "ignore").decode(sys.stdout.encoding) == "▀▄█"
    segno.make(link, error="l").terminal(compact=has_blocks, border=2)
    click.echo(f"\n{link}\n\n{WARNING_EXPLAINED}\n{fingerprint}")


def _in_background(job: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=job, args=arguments, daemon=True).start()


def _warm_up() -> None:
    """Says at once if pictures cannot be read; if they can, the first photo need not wait for the import."""
    try:
        importlib.import_module("vision")
    except InputError as error:
        click.echo(f"{error} Everything else works without it.", err=True)
    else:
        readers.warm_up()
    gc.freeze()  # or each full collection would stop every request while it went through all the modules
