"""Who pays whom. The plan is made once, and a payment that has been made is never planned away."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from pyramid_core import InputError, poker
from pyramid_core.poker.money import MAX_CHIPS
from pyramid_core.poker.showdown.payments import MAX_PEOPLE


class PlannedPayment(NamedTuple):
    payer: str
    payee: str
    chips: int
    made: bool = False


def plan(table: poker.Table, so_far: Sequence[PlannedPayment]) -> tuple[PlannedPayment, ...]:
    """A night's payments. Until it is over, there are only those already made."""
    return squaring(table.nets, so_far) if table.is_over else made_of(so_far)


def squaring(nets: Mapping[str, int], so_far: Sequence[PlannedPayment]) -> tuple[PlannedPayment, ...]:
    """The payments already made, and the fewest more. `so_far` stands for as long as no plan is better."""
    made = made_of(so_far)
    fewest = (*made, *_few_payments(still_owed(nets, made)))
    is_as_good = len(so_far) <= len(fewest) and _total(so_far) <= _total(fewest)
    return tuple(so_far) if is_as_good and not any(still_owed(nets, so_far).values()) else fewest


def made_of(payments: Iterable[PlannedPayment]) -> tuple[PlannedPayment, ...]:
    return tuple(payment for payment in payments if payment.made)


def still_owed(nets: Mapping[str, int], payments: Iterable[PlannedPayment]) -> Counter[str]:
    owed = Counter(nets)
    for payment in payments:
        owed[payment.payer] += payment.chips
        owed[payment.payee] -= payment.chips
    return owed


def ticked(payments: Sequence[PlannedPayment], index: int) -> list[PlannedPayment]:
    """With one marked as made, or as not made after all."""
    if not 0 <= index < len(payments):
        raise InputError("there is no such payment")
    return [each._replace(made=each.made != (at == index)) for at, each in enumerate(payments)]


def renamed(payments: Iterable[PlannedPayment], old: str, new: str) -> tuple[PlannedPayment, ...]:
    return tuple(
        PlannedPayment(new if payer == old else payer, new if payee == old else payee, chips, made)
        for payer, payee, chips, made in payments
    )


def as_text(
    title: str, nets: Mapping[str, int], money: poker.Money, payments: Sequence[PlannedPayment] | None
) -> str:
    """The results and the payments, for a chat. With None, the results alone."""
    amount, ranked = money.format, sorted(nets.items(), key=lambda pair: -pair[1])
    results = f"{title}: " + ", ".join(f"{name} {amount(net, signed=True)}" for name, net in ranked)
    if payments is None:
        return results
    lines = [
        f"{payer} pays {payee} {amount(chips)}{' (paid)' * made}" for payer, payee, chips, made in payments
    ]
    return "\n".join([results, *(lines or ["Nobody owes anything."])])


def date_in_words(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _few_payments(owed: Mapping[str, int]) -> Iterator[PlannedPayment]:
    """The fewest. Where a season is too large for that, its biggest loser first pays its biggest winner."""
    owed = {name: chips for name, chips in owed.items() if chips}
    while len(owed) > MAX_PEOPLE or any(abs(chips) > MAX_CHIPS for chips in owed.values()):
        payer, payee = min(owed, key=owed.__getitem__), max(owed, key=owed.__getitem__)
        yield (payment := PlannedPayment(payer, payee, min(-owed[payer], owed[payee])))
        owed = {name: chips for name, chips in still_owed(owed, [payment]).items() if chips}
    yield from (PlannedPayment(*payment) for payment in poker.fewest_payments(owed))


def _total(payments: Iterable[PlannedPayment]) -> int:
    return sum(payment.chips for payment in payments)
