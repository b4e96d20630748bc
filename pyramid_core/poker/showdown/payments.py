"""Settling up at the end of the night."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyramid_core.errors import InputError, require
from pyramid_core.phrases import counted
from pyramid_core.poker.money import MAX_CHIPS, whole_chips
from pyramid_core.poker.showdown._zero_sum_groups import zero_sum_groups

MAX_PEOPLE = 20
"""In one game. It is also the most whose payments can be proved fewest: each more doubles the work."""


class Payment(NamedTuple):
    payer: str
    payee: str
    chips: int


def fewest_payments(nets: Mapping[str, int]) -> list[Payment]:
    """The shortest list of payments that settles what each player won (above zero) or lost (below).

    A group of k people whose nets cancel needs k - 1 payments, so the fewest come from the most groups.
    A crowd is first thinned by a rule of thumb, and `are_proved_fewest` then says whether that cost nothing.
    """
    require(nets, Mapping, "nets")
    nets = {name: whole_chips(net, f"{name}'s net", least=-MAX_CHIPS) for name, net in nets.items()}
    if gap := sum(nets.values()):
        over, under = ("winnings", "losses") if gap > 0 else ("losses", "winnings")
        raise InputError(f"the {over} are {counted(abs(gap), 'chip')} more than the {under}")
    owed = {name: net for name, net in nets.items() if net}
    payments = _settle_until(MAX_PEOPLE, owed)
    names = list(owed)
    for group in zero_sum_groups(list(owed.values())):
        payments += _settle_until(0, {names[member]: owed[names[member]] for member in group})
    order = {name: place for place, name in enumerate(nets)}
    return sorted(payments, key=lambda payment: (order[payment.payer], -payment.chips))


def are_proved_fewest(payments: Sequence[Payment]) -> bool:
    """For what `fewest_payments` gave. No plan has fewer payments than there are losers, or winners."""
    payers, payees = {each.payer for each in payments}, {each.payee for each in payments}
    return len(payers | payees) <= MAX_PEOPLE or len(payments) == max(len(payers), len(payees))


def _settle_until(people_left: int, owed: dict[str, int]) -> list[Payment]:
    """A loser pays whoever won just as much, or else the biggest loser pays the biggest winner."""
    payments = []
    while len(owed) > people_left:
        by_net = {net: name for name, net in reversed(owed.items())}
        matched = max((net for net in by_net if -net in by_net), default=0)
        payer, payee = by_net[-matched or min(by_net)], by_net[matched or max(by_net)]
        chips = min(-owed[payer], owed[payee])
        payments.append(Payment(payer, payee, chips))
        for name, change in ((payer, chips), (payee, -chips)):
            owed[name] += change
            if not owed[name]:
                del owed[name]
    return payments
