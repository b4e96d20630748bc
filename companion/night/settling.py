"""Who pays whom. The plan is made once, and a payment that has been made is never planned away."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyramid_core import poker


class Payment(NamedTuple):
    payer: str
    payee: str
    chips: int
    made: bool = False


def plan(table: poker.Table, so_far: Sequence[Payment]) -> tuple[Payment, ...]:
    """`so_far` if it still settles the table; otherwise the payments already made, and the fewest more."""
    made = tuple(payment for payment in so_far if payment.made)
    if not table.is_over:
        return made
    if not any(_still_owed(table, so_far).values()):
        return tuple(so_far)
    return (*made, *(Payment(*payment) for payment in poker.fewest_payments(_still_owed(table, made))))


def renamed(payments: Iterable[Payment], old: str, new: str) -> tuple[Payment, ...]:
    return tuple(
        Payment(new if payer == old else payer, new if payee == old else payee, chips, made)
        for payer, payee, chips, made in payments
    )


def as_text(table: poker.Table, payments: Sequence[Payment]) -> str:
    """The results and the payments, for a chat."""
    amount = table.rules.money.format
    nets = sorted(table.nets.items(), key=lambda pair: -pair[1])
    results = ", ".join(f"{name} {amount(net, signed=True)}" for name, net in nets)
    lines = [
        f"{payer} pays {payee} {amount(chips)}{' (paid)' * made}" for payer, payee, chips, made in payments
    ]
    return "\n".join([f"Pyramid poker: {results}", *(lines or ["Nobody owes anything."])])


def _still_owed(table: poker.Table, payments: Iterable[Payment]) -> dict[str, int]:
    owed = table.nets
    for payment in payments:
        owed[payment.payer] += payment.chips
        owed[payment.payee] -= payment.chips
    return owed
