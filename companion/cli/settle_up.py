"""`pyramid-cards settle-up`: who pays whom at the end of a night."""

import json
import os

import click

from pyramid_core.text import read_text


@click.command("settle-up")
@click.argument("books", nargs=-1, required=True, metavar="PLAYER PLAYER...|FILE")
@click.option("--currency", default="", metavar="SIGN", help="The currency, if the amounts name none.")
@click.option("--cents", is_flag=True, help="The amounts are in cents, as in PokerNow games that use them.")
@click.option("--json", "as_json", is_flag=True, help="Print the payments as JSON, with amounts in chips.")
def command(books: tuple[str, ...], currency: str, cents: bool, as_json: bool) -> None:
    """Work out the fewest payments that settle a night.

    Give each player's net, or their buy-in and cash-out. A FILE, or - for standard input, may be such a
    list, a spreadsheet saved as CSV, or a PokerNow ledger.

    \b
      settle-up 'Ann +25' 'Bo -10' 'Cy -15'
      settle-up ledger.csv --cents --currency $
    """
    from pyramid_core.poker.text.typed_books import MAX_BOOKS_TEXT, settle_books

    is_file = (
        len(books) == 1 and "\n" not in books[0] and (", " not in books[0] or os.access(books[0], os.F_OK))
    )
    text = read_text(books[0], limit=MAX_BOOKS_TEXT) if is_file else "\n".join(books)
    settled = settle_books(text, currency=currency, in_cents=cents)
    if as_json:
        click.echo(json.dumps(settled.to_json()))
        return
    amount, width = settled.money.format, max(map(len, settled.nets))
    nets = [f"{name:{width}}  {amount(net, signed=True):>10}" for name, net in settled.nets.items()]
    payments = [f"{payer} pays {payee} {amount(chips)}" for payer, payee, chips in settled.payments]
    paragraphs = (nets, settled.notes, payments or ["Nobody owes anything."])
    click.echo("\n\n".join("\n".join(lines) for lines in paragraphs if lines))
