"""Reads what the forms of a poker night and of the learning pages both send: text, amounts and bets."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from flask import request

from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Bet, Call, Check, Fold, Raise
from pyramid_core.poker.amounts import named_currency
from pyramid_core.poker.money import money_with_chip
from pyramid_core.poker.showdown.names import one_line

# A turn at betting as one letter, for addresses and hidden fields, in the order of their buttons.
KIND_OF = {"f": Fold, "k": Check, "c": Call, "b": Bet, "r": Raise}
LETTER_OF = {kind.do: letter for letter, kind in KIND_OF.items()}


def typed(field: str) -> str:
    """A field's text, without the stray spaces that a phone's keyboard leaves."""
    return one_line(request.form.get(field, ""))


@contextmanager
def about(what: str) -> Iterator[None]:
    """Says which field a complaint is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from error


def amount(field: str, what: str, money: poker.Money) -> int:
    if not typed(field):
        raise InputError(f"{what} is needed")
    with about(what):
        return money.parse(typed(field))


def amount_if_given(field: str, what: str, money: poker.Money) -> int | None:
    return amount(field, what, money) if typed(field) else None


def money_for(fields: Iterable[tuple[str, str]], symbol: str) -> poker.Money:
    """The currency and chip that suit the amounts in `fields`, each a name and what to call it in a message.

    The field `chip` overrules the chip, and an amount that names a currency overrules `symbol`.
    """
    amounts = [
        (typed(field), what) for field, what in (*fields, ("chip", "the smallest chip")) if typed(field)
    ]
    named = []
    for text, what in amounts:
        with about(what):
            named.append(named_currency(text, symbol))
    symbol = next(filter(None, named), symbol)
    for text, what in amounts:
        with about(what):
            poker.Money.fitting([text], symbol=symbol)
    money = poker.Money.fitting((text for text, _ in amounts), symbol=symbol)
    chip = amount_if_given("chip", "the smallest chip", poker.Money(money.symbol, chip=1))
    return money if chip is None else money_with_chip(money.symbol, chip)
