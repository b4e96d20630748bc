"""Reads what the poker forms send. A seat's fields go by number, as in `paid-0`, and not by name."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from itertools import takewhile

from flask import request

from companion.night.state import Night, Settings
from companion.web.card_markup import sentence
from companion.web.components.poker_fields import about, amount, amount_if_given, typed
from companion.web.confirming import confirm
from companion.web.poker_night.saved import bare
from pyramid_core import InputError, poker
from pyramid_core.errors import quoted
from pyramid_core.poker.actions import Deal, Paid, Show, Winners
from pyramid_core.poker.money import finest_money

EARLIEST_DAY = date(2000, 1, 2)  # an export from before 2000, in UTC, is taken to be spoilt
FAR_ABOVE = 4  # times the largest stack. A lost decimal point makes an amount 10 or 100 times too large.


def query_above(stacks: Iterable[int], chips: int, what: str, money: poker.Money, *, times: int = 1) -> None:
    """Asks whether an amount was meant, if it is more than `times` the largest of `stacks`."""
    if chips > times * (largest := max(stacks)):
        typed_in, most = money.format(chips), money.format(largest)
        confirm(
            sentence(f"{what} is {typed_in}, though stacks only go up to {most}. Did you mean {typed_in}?")
        )


def day(field: str, what: str) -> date | None:
    text = request.values.get(field, "").strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InputError(f"{what} must be written as 2025-01-31, not {quoted(text)}") from None


def night_date() -> datetime | None:
    """When a night of an earlier day is taken to have started. None for today."""
    chosen, today = day("date", "the date"), date.today()
    if chosen and not EARLIEST_DAY <= chosen <= today:
        raise InputError(f"a night can be dated from {EARLIEST_DAY.year} up to today")
    return datetime.combine(chosen, time(12)).astimezone(UTC) if chosen and chosen < today else None


def has_cards(seat: int) -> bool:
    return any(request.form.getlist(f"cards-{seat}"))


def pyramid(seat: int, owner: str) -> poker.Pyramid:
    cards = [card for card in request.form.getlist(f"cards-{seat}") if card]
    if not cards:
        raise InputError(f"{owner} has no cards yet, and has not folded")
    with about(owner):
        return poker.Pyramid.of(cards)


def chips_bought(night: Night, what: str) -> int:
    money, holdings = night.table.rules.money, (player.holding for player in night.table.players)
    chips = amount("chips", what, money)
    query_above((night.settings.buy_in, *holdings), chips, what, money, times=FAR_ABOVE)
    return chips


def hand_so_far(table: poker.Table) -> poker.Hand:
    """The hand being played, or else the next one with its antes in."""
    hand = table.hand or table.apply(Deal()).hand
    assert hand
    return hand


def paid(table: poker.Table, *, may_leave_out: bool = False) -> Paid:
    """Where an amount is blank, one who folded paid no more, and one still in called or went all in."""
    money = table.rules.money
    numbered = {
        number: seat
        for number, seat in enumerate(hand_so_far(table).seats)
        if not (may_leave_out and typed(f"absent-{number}"))
    }
    if len(numbered) < 2:
        raise InputError("a hand needs two players: void it instead")
    seats = list(numbered.values())
    folded = [seat.name for number, seat in numbered.items() if typed(f"folded-{number}")]
    given = [amount_if_given(f"paid-{n}", f"what {seat.name} paid", money) for n, seat in numbered.items()]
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


def own_chip(rules: poker.Rules, settings: Settings) -> str:
    """A night's chip for a field, if the host chose it. One that the app chose is left to be chosen again."""
    money = rules.money
    if settings.scoring == "stacks":
        unasked = money.chip in (1, finest_money(money.symbol).chip)
    else:
        stakes = (bare(chips, money) for chips in (settings.buy_in, rules.ante, rules.bet))
        unasked = money.chip == poker.Money.fitting(stakes).chip
    return "" if unasked else bare(1, money)
