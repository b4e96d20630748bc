"""Reads what the poker forms send. A seat's fields go by number, as in `paid-0`, and not by name."""

from collections.abc import Iterable
from itertools import takewhile

from flask import request

from companion.web.card_markup import sentence
from companion.web.components.poker_fields import about as about
from companion.web.components.poker_fields import amount as amount
from companion.web.components.poker_fields import amount_if_given as amount_if_given
from companion.web.components.poker_fields import money_for as money_for
from companion.web.components.poker_fields import typed as typed
from companion.web.confirming import confirm
from pyramid_core import InputError, poker
from pyramid_core.poker.actions import Deal, Paid, Show, Winners

FAR_ABOVE = 4  # times the largest stack. A lost decimal point makes an amount 10 or 100 times too large.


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
