"""Reads what the poker forms send. A seat's fields go by number, as in `paid-0`, and not by name."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from flask import request

from companion.web.card_markup import sentence
from companion.web.confirming import confirm
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Deal, Paid, Show, Winners
from pyramid_core.poker.amounts import named_currency
from pyramid_core.poker.money import money_with_chip
from pyramid_core.poker.showdown.names import one_line

FAR_ABOVE = 4  # times the largest stack. A lost decimal point makes an amount 10 or 100 times too large.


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


def query_above(stacks: Iterable[int], chips: int, what: str, money: poker.Money, *, times: int = 1) -> None:
    """Asks whether an amount was meant, if it is more than `times` the largest of `stacks`."""
    if chips > times * (largest := max(stacks)):
        typed_in, most = money.format(chips), money.format(largest)
        confirm(
            sentence(f"{what} is {typed_in}, though stacks only go up to {most}. Did you mean {typed_in}?")
        )


def has_cards(seat: int) -> bool:
    return any(request.form.getlist(f"cards-{seat}"))


def pyramid(seat: int, owner: str) -> poker.Pyramid:
    cards = [card for card in request.form.getlist(f"cards-{seat}") if card]
    if not cards:
        raise InputError(f"{owner} has no cards yet, and has not folded")
    with about(owner):
        return poker.Pyramid.of(cards)


def hand_so_far(table: poker.Table) -> poker.Hand:
    """The hand being played, or else the next one with its antes in."""
    hand = table.hand or table.apply(Deal()).hand
    assert hand
    return hand


def paid(table: poker.Table) -> Paid:
    """Where an amount is blank, one who folded paid no more, and one still in called or went all in."""
    seats, money = hand_so_far(table).seats, table.rules.money
    folded = [seat.name for number, seat in enumerate(seats) if typed(f"folded-{number}")]
    given = [amount_if_given(f"paid-{n}", f"what {seat.name} paid", money) for n, seat in enumerate(seats)]
    each = amount_if_given("each", "what each paid", money)
    if each is None:
        each = max(seat.paid if chips is None else chips for seat, chips in zip(seats, given, strict=True))
    else:
        query_above((seat.paid + seat.stack for seat in seats), each, "what each paid", money)
    amounts = {
        seat.name: seat.paid if seat.name in folded else min(each, seat.paid + seat.stack) for seat in seats
    } | {seat.name: chips for seat, chips in zip(seats, given, strict=True) if chips is not None}
    total, pot = sum(amounts.values()), amount_if_given("pot", "the pot", money)
    if pot is not None and pot != total:
        fault = "is missing from it" if pot < total else "is not accounted for"
        raise InputError(
            f"that adds up to {money.format(total)}, but the pot is {money.format(pot)}: "
            f"{money.format(abs(pot - total))} {fault}"
        )
    return Paid(amounts, folded)


def showdown(hand: poker.Hand) -> Show | Winners:
    """The pyramids of those still in or, if the other button was tapped, the winners of each pot's rows."""
    if "owner" in request.form and typed("by") != "winners":
        owners = request.form.getlist("owner")
        if not all(owners) or len(set(owners)) < len(owners):
            raise InputError("say whose each pyramid is")
        return Show({owner: pyramid(seat, owner) for seat, owner in enumerate(owners)})
    pots = ([request.form.getlist(f"{row}-{pot}") for row in poker.ROWS] for pot in range(len(hand.pots)))
    return Winners(list(takewhile(any, pots)))
