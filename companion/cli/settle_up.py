"""`pyramid-cards settle-up`: who pays whom at the end of a night."""

import json
import os

import click

from companion.cli import tables


@click.command("settle-up")
@click.argument("books", nargs=-1, required=True, metavar="PLAYER PLAYER...|FILE")
@click.option("--currency", default="", metavar="SIGN", help="The currency, if the amounts name none.")
@click.option("--cents/--no-cents", default=None, help="Whether the amounts are in cents.")
@tables.options
@click.option("--count", type=int, multiple=True, metavar="LINE", help="That line is a player's.")
@click.option("--skip", type=int, multiple=True, metavar="LINE", help="Leave that line out.")
@click.option("--json", "as_json", is_flag=True, help="Print the payments as JSON, with amounts in chips.")
def command(
    books: tuple[str, ...],
    currency: str,
    cents: bool | None,
    columns: dict[str, str],
    sheet: str | None,
    count: tuple[int, ...],
    skip: tuple[int, ...],
    as_json: bool,
) -> None:
    """Work out the fewest payments that settle a night.

    Give each player's net, or their buy-in and cash-out. A FILE, or - for standard input, may be such a
    list, a spreadsheet (CSV, .xlsx or .ods), or a PokerNow ledger. If the books leave anything in doubt,
    the command says which option answers it.

    \b
      settle-up 'Ann +25' 'Bo -10' 'Cy -15'
      settle-up ledger.csv --cents --currency $
    """
    from pyramid_core.poker.text.typed_books import Answers, settle_books

    is_file = (
        len(books) == 1 and "\n" not in books[0] and (", " not in books[0] or os.access(books[0], os.F_OK))
    )
    answers = Answers(columns, dict.fromkeys(count, True) | dict.fromkeys(skip, False), cents, currency)
    with tables.answered_by_options():
        settled = settle_books(tables.read(books[0], sheet) if is_file else "\n".join(books), answers)
    if as_json:
        click.echo(json.dumps(settled.to_json()))
        return
    amount, width = settled.money.format, max(map(len, settled.nets))
    nets = [f"{name:{width}}  {amount(net, signed=True):>10}" for name, net in settled.nets.items()]
    payments = [f"{payer} pays {payee} {amount(chips)}" for payer, payee, chips in settled.payments]
    paragraphs = (nets, settled.notes, payments or ["Nobody owes anything."])
    click.echo("\n\n".join("\n".join(lines) for lines in paragraphs if lines))
