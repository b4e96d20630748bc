"""Many nights together: who is ahead, and who still owes whom. Amounts are in hundredths of the currency.

A payment that nets several nights belongs to none of them alone. So once one is ticked, those nights share a
plan, and are settled together from then on, whichever dates are being looked at.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from companion.night import settling
from companion.night.settling import PlannedPayment
from companion.night.state import Night, known_names
from pyramid_core import poker
from pyramid_core.phrases import counted
from pyramid_core.poker.showdown.names import name_key

StoredPlans = Mapping[int, Sequence[PlannedPayment]]
"""The payments of each plan that nights share, by its id."""


@dataclass
class PlayerResults:
    name: str
    nets: Counter[int] = field(default_factory=Counter)  # by the night's place in the season
    wins: int = 0

    @property
    def total(self) -> int:
        return self.nets.total()


class SharedPlan(NamedTuple):
    """Payments that square what some nights left owing."""

    nights: tuple[Night, ...]
    replaces: tuple[int, ...]  # the stored plans that it takes in
    payments: tuple[PlannedPayment, ...]

    @property
    def is_paid(self) -> bool:
        return all(payment.made for payment in self.payments)


@dataclass(frozen=True)
class Season:
    """The nights between two dates, of all those `finished` in one currency. Both run from the oldest."""

    nights: Sequence[Night]
    finished: Sequence[Night]
    stored: StoredPlans

    @property
    def money(self) -> poker.Money:
        return poker.Money(self.nights[0].table.rules.money.symbol, chip=1)

    @cached_property
    def ranked(self) -> list[PlayerResults]:
        results: dict[str, PlayerResults] = {}
        for place, night in enumerate(self.nights):
            nets = self._in_hundredths(night, night.table.nets)
            for name, net in nets.items():
                own = results.setdefault(name, PlayerResults(name))
                own.nets[place] = net
                own.wins += net == max(nets.values()) > 0
        return sorted(results.values(), key=lambda own: -own.total)

    @property
    def running_totals(self) -> dict[str, list[int]]:
        places = range(len(self.nights))
        return {own.name: list(accumulate((own.nets[at] for at in places), initial=0)) for own in self.ranked}

    @cached_property
    def plans(self) -> list[SharedPlan]:
        """One for all that is still owed, if anything is, and then those that are paid, the newest first."""
        ids = sorted({night.season_plan for night in self.nights if night.season_plan}, reverse=True)
        shared = [self._plan([plan_id]) for plan_id in ids]
        unpaid = [plan.replaces[0] for plan in shared if not plan.is_paid]
        alone = [
            night
            for night in self.nights
            if not night.season_plan and not all(payment.made for payment in night.payments)
        ]
        owing = self._plan(unpaid, alone)
        return [plan for plan in (owing, *(plan for plan in shared if plan.is_paid)) if plan.payments]

    @property
    def has_night_payments(self) -> bool:
        """Whether something has been paid for one night alone."""
        return any(payment.made for night in self.nights for payment in night.payments)

    def outside(self, plan: SharedPlan) -> list[Night]:
        """The nights that a plan settles, though they are not between the season's dates."""
        within = {night.id for night in self.nights}
        return [night for night in plan.nights if night.id not in within]

    @property
    def as_text(self) -> str:
        """The totals, and what is still to pay, for a chat."""
        days = dict.fromkeys(settling.date_in_words(self.nights[at].day) for at in (0, -1))
        title = f"Pyramid poker, {' to '.join(days)}, {counted(len(self.nights), 'night')}"
        owing = next((plan for plan in self.plans if not plan.is_paid), None)
        totals = {own.name: own.total for own in self.ranked}
        text = settling.as_text(title, totals, self.money, owing.payments if owing else ())
        others = len(self.outside(owing)) if owing else 0
        outside = f"\nThe payments also settle {counted(others, 'night')} outside these dates."
        return text + outside if others else text

    def _plan(self, ids: Sequence[int], alone: Sequence[Night] = ()) -> SharedPlan:
        nights = (*(night for night in self.finished if night.season_plan in ids), *alone)
        owed: Counter[str] = Counter()
        for night in nights:
            left = settling.still_owed(night.table.nets, settling.made_of(night.payments))
            owed.update(self._in_hundredths(night, left))
        so_far = [
            PlannedPayment(self._person(payer), self._person(payee), chips, made)
            for plan_id in ids
            for payer, payee, chips, made in self.stored[plan_id]
            if name_key(payer) != name_key(payee)  # two spellings that have since been joined
        ]
        return SharedPlan(nights, tuple(ids), settling.squaring(owed, so_far))

    def _in_hundredths(self, night: Night, amounts: Mapping[str, int]) -> Counter[str]:
        by_person: Counter[str] = Counter()
        for name, chips in amounts.items():
            by_person[self._person(name)] += chips * night.table.rules.money.chip
        return by_person

    def _person(self, name: str) -> str:
        """People are matched by name, and go by the spelling that they first had."""
        return self._spellings.get(name_key(name), name)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name_key(name): name for name in known_names(self.finished)}


def seasons(
    nights: Iterable[Night], stored: StoredPlans, first: date | None = None, last: date | None = None
) -> list[Season]:
    """One for each currency in which a night was finished from `first` to `last`."""
    by_currency: dict[str, list[Night]] = {}
    for night in sorted(nights, key=lambda night: (night.started_at, night.id)):
        if night.table.is_over:
            by_currency.setdefault(night.table.rules.money.symbol, []).append(night)
    return [
        Season(within, finished, stored)
        for finished in by_currency.values()
        if (within := [night for night in finished if (first or date.min) <= night.day <= (last or date.max)])
    ]
