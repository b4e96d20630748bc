"""Starting the app: the database, the port, what the terminal says, and the browser."""

import gc
import importlib
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import click
import segno

from companion.server import addresses, listening
from companion.store.database import Database
from companion.store.phone_secrets import PhoneSecrets
from companion.web import create_app, readers
from companion.web.access import Lan, Role
from pyramid_core import InputError

WARNING_EXPLAINED = """\
Each browser will warn, once, that the connection is not private. It is encrypted: the warning only
means that this computer made its own certificate. Choose "Advanced" (or "Show Details"), and go on.
The certificate's SHA-256 fingerprint is"""


def launch(folder: Path, *, port: int, or_next_port: bool, on_lan: bool, open_browser: bool) -> None:
    address = listening.EVERY_NETWORK if on_lan else listening.LOOPBACK
    with (
        closing(Database(folder)) as database,
        listening.listen(address, port, or_next=or_next_port) as listener,
    ):
        taken = listener.getsockname()[1]
        if port not in (0, taken):
            click.echo(f"Port {port} is in use, so this is on {taken}.")
        lan, certificate = _prepare_for_phones(database.path.parent, taken) if on_lan else (None, None)
        app = create_app(database, lan=lan)
        url = lan.link(Role.HOST, name="localhost") if lan else f"http://{listening.LOOPBACK}:{taken}/"
        click.echo(f"pyramid-cards is at {url}")
        click.echo(f"Games are saved in {database.path.parent}. Ctrl-C stops it.")
        if lan and certificate:
            _show_code(lan, certificate)
        # The socket already listens, so a browser that is quicker than the server just waits.
        if open_browser:
            _in_background(webbrowser.open, url)
        _in_background(_try_opencv)
        listening.serve(app, listener, certificate, close=lambda: _close(database))


def _close(database: Database) -> None:
    readers.stop()
    database.close()


def _prepare_for_phones(folder: Path, port: int) -> tuple[Lan, Path]:
    # Only phones need cryptography, whose compiled library does not load on every system.
    from companion.server.certificate import kept_certificate

    own = addresses.own_addresses()
    if not own:
        raise InputError(
            "This computer is on no network. Join the phones' Wi-Fi or hotspot, or leave out --lan."
        )
    lan = Lan((*own, *addresses.local_names()), port, PhoneSecrets(folder))
    return lan, kept_certificate(folder, [*lan.names, "localhost", listening.LOOPBACK])


def _show_code(lan: Lan, certificate: Path) -> None:
    from companion.server.certificate import fingerprint

    link = lan.link(Role.HOST)
    click.echo("\nScan this with the host's phone. The guests' code is on the table page.\n")
    with suppress(UnicodeError):  # a console without block characters still gets the link
        segno.make(link, error="l").terminal(compact=True, border=2)
    click.echo(f"\n{link}\n\n{WARNING_EXPLAINED}\n{fingerprint(certificate)}")


def _in_background(job: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=job, args=arguments, daemon=True).start()


def _try_opencv() -> None:
    """Says at once if pictures cannot be read; if they can, the first photo need not wait for the import."""
    try:
        importlib.import_module("vision")
    except InputError as error:
        click.echo(f"{error} Everything else works without it.", err=True)
    else:
        readers.warm_up()
    gc.freeze()  # or each full collection would stop every request while it went through all the modules
