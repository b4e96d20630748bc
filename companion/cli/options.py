"""Options that several commands share."""

import click

MEGABYTE = 1_000_000

rules = click.option("--rules", metavar="R", help="A preset and any house rules, such as relaxed,cover_pair.")
time_limit = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Leave a deal undecided if it takes longer."
)
memory_limit = click.option(
    "--memory-limit",
    type=click.IntRange(min=1),
    default=2000,
    show_default=True,
    callback=lambda _context, _option, megabytes: megabytes * MEGABYTE,
    metavar="MB",
    help="Leave a deal undecided if it takes more.",
)
workers = click.option(
    "--workers", type=int, metavar="N", help="Deals to solve at once.  [default: all cores]"
)
