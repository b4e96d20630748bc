"""Settling up at the end of the night."""

from collections.abc import Mapping
from typing import NamedTuple

from pyramid_core.errors import InputError, require
from pyramid_core.poker.money import MAX_CHIPS, whole_chips
from pyramid_core.poker.showdown._zero_sum_groups import zero_sum_groups

MAX_PEOPLE = 20


class Payment(NamedTuple):
    payer: str
    payee: str
    chips: int


def fewest_payments(nets: Mapping[str, int]) -> list[Payment]:
    """The shortest list of payments that settles what each player won (above zero) or lost (below).

    A group of k people whose nets cancel needs k - 1 payments, so the fewest come from the most groups.
    """
    require(nets, Mapping, "nets")
    nets = {name: whole_chips(net, f"{name}'s net", least=-MAX_CHIPS) for name, net in nets.items()}
    if gap := sum(nets.values()):
        over, under = ("winnings", "losses") if gap > 0 else ("losses", "winnings")
        raise InputError(f"the {over} are {abs(gap)} chip{'s' * (abs(gap) > 1)} more than the {under}")
    names = [name for name, net in nets.items() if net]
    if len(names) > MAX_PEOPLE:
        raise InputError(f"at most {MAX_PEOPLE} people can settle up together, not {len(names)}")

    payments = []
    for group in zero_sum_groups([nets[name] for name in names]):
        payments += _settle_group({names[member]: nets[names[member]] for member in group})
    return sorted(payments, key=lambda payment: (names.index(payment.payer), -payment.chips))


def _settle_group(owed: dict[str, int]) -> list[Payment]:
    """The biggest loser pays the biggest winner, which clears one of them each time."""
    payments = []
    while any(owed.values()):
        payer, payee = min(owed, key=owed.__getitem__), max(owed, key=owed.__getitem__)
        chips = min(-owed[payer], owed[payee])
        owed[payer] += chips
        owed[payee] -= chips
        payments.append(Payment(payer, payee, chips))
    return payments
