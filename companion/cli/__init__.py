"""The `pyramid-cards` command. Each subcommand is the `command` of the module that has its name."""

import codecs
import errno
import importlib
import io
import sys
from contextlib import suppress

import click

from companion.cli.failures import BadInput
from pyramid_core import InputError
from pyramid_core.cards import SUIT_SYMBOLS

COMMANDS = (
    *("serve", "backup", "restore"),
    *("hint", "read", "watch", "solve", "survey", "deal"),
    *("settle", "settle-up", "arrange"),
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Commands(click.Group):
    """Imports a subcommand only when it is wanted, so that `solve` never waits for OpenCV or Flask."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from error
        except OSError as error:
            if error.errno not in _NO_ROOM:  # click ends quietly at a closed pipe
                raise
            _drop_unwritten_output()
            raise click.ClickException(
                f"cannot write {error.filename or 'the output'}: {error.strerror}"
            ) from error


def _drop_unwritten_output() -> None:
    """Or Python would try it again on its way out, and print a second error."""
    with suppress(OSError):
        sys.stdout.close()


@click.group(
    cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="pyramid-cards")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """A companion for Pyramid Patience and Pyramid poker. With no command, opens the app."""
    if ctx.invoked_subcommand is None:
        from companion.cli import serve

        ctx.invoke(serve.command)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """A console that has no ♥ gets an h, and one that has no Иван gets Ivan."""
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    letters = {ord(symbol): suit for suit, symbol in SUIT_SYMBOLS.items()}
    return anyascii(error.object[error.start : error.end].translate(letters)), error.end


def main() -> None:
    codecs.register_error("stand-in", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="stand-in")
    cli(prog_name="pyramid-cards")
