"""Who pays whom. The plan is made once, and a payment that has been made is never planned away."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pyramid_core import poker


class PlannedPayment(NamedTuple):
    payer: str
    payee: str
    chips: int
    made: bool = False


Payment = PlannedPayment  # until web/poker_night/books.py has switched


def plan(table: poker.Table, so_far: Sequence[PlannedPayment]) -> tuple[PlannedPayment, ...]:
    """The payments already made, and the fewest more. `so_far` stands for as long as no plan is better."""
    made = tuple(payment for payment in so_far if payment.made)
    if not table.is_over:
        return made
    fewest = (
        *made,
        *(PlannedPayment(*payment) for payment in poker.fewest_payments(_still_owed(table, made))),
    )
    is_as_good = len(so_far) <= len(fewest) and _total(so_far) <= _total(fewest)
    return tuple(so_far) if is_as_good and not any(_still_owed(table, so_far).values()) else fewest


def renamed(payments: Iterable[PlannedPayment], old: str, new: str) -> tuple[PlannedPayment, ...]:
    return tuple(
        PlannedPayment(new if payer == old else payer, new if payee == old else payee, chips, made)
        for payer, payee, chips, made in payments
    )


def as_text(
    title: str, nets: Mapping[str, int], money: poker.Money, payments: Sequence[PlannedPayment]
) -> str:
    """The results and the payments, for a chat."""
    amount, ranked = money.format, sorted(nets.items(), key=lambda pair: -pair[1])
    results = ", ".join(f"{name} {amount(net, signed=True)}" for name, net in ranked)
    lines = [
        f"{payer} pays {payee} {amount(chips)}{' (paid)' * made}" for payer, payee, chips, made in payments
    ]
    return "\n".join([f"{title}: {results}", *(lines or ["Nobody owes anything."])])


def _total(payments: Iterable[PlannedPayment]) -> int:
    return sum(payment.chips for payment in payments)


def _still_owed(table: poker.Table, payments: Iterable[PlannedPayment]) -> dict[str, int]:
    owed = table.nets
    for payment in payments:
        owed[payment.payer] += payment.chips
        owed[payment.payee] -= payment.chips
    return owed
