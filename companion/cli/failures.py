"""How a command ends when it cannot do its job."""

import click


class BadInput(click.ClickException):
    exit_code = 2
