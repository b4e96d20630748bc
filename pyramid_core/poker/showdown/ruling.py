"""Who gets which chips at the end of a hand, and why."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from pyramid_core.phrases import listed
from pyramid_core.poker.money import Money


@dataclass(frozen=True, slots=True)
class Third:
    """The part of a pot that one row wins (K5)."""

    row: str
    chips: int
    winners: tuple[str, ...]
    payouts: dict[str, int]
    reason: str


@dataclass(frozen=True, slots=True)
class Pot:
    """The main pot or a side pot (K9). It has no thirds before the showdown, or with one contender."""

    name: str
    chips: int
    contenders: tuple[str, ...]
    thirds: tuple[Third, ...] = ()


@dataclass(frozen=True, slots=True)
class Ruling:
    """The outcome of a hand. `payouts` has every seat, and includes the uncalled bet in `returned`."""

    payouts: dict[str, int]
    pots: tuple[Pot, ...]
    returned: dict[str, int]
    money: Money

    @property
    def depends_on_dealer(self) -> bool:
        """Whether a split left an odd chip, so that it matters who sits on the dealer's left (K8)."""
        return any(
            sum(other.chips for other in pot.thirds if other.winners == third.winners) % len(third.winners)
            for pot in self.pots
            for third in pot.thirds
        )

    @property
    def lines(self) -> tuple[str, ...]:
        """A line for each pot and each row. It cites only the rules that it turns on."""
        return tuple(line for _, line in self.headed_lines())

    def headed_lines(self) -> Iterator[tuple[str, str]]:
        """Each line, after the heading that it begins with, such as "Top", if it has one."""
        amount = self.money.format
        for name, chips in self.returned.items():
            yield "", f"{amount(chips)} goes back to {name}, uncalled."
        for pot in self.pots:
            whole = f"{pot.name} of {amount(pot.chips)}"
            if len(pot.contenders) > 1:
                yield "", f"{whole}, between {listed(pot.contenders)}{' (K9)' * (len(self.pots) > 1)}."
                yield from ((third.row.title(), third.reason) for third in pot.thirds)
            elif len(self.pots) == 1:
                yield "", f"{whole} to {pot.contenders[0]}, the last player in, without showing."
            else:
                yield "", f"{whole} to {pot.contenders[0]}, the only player left in it (K9)."
        takings = [f"{name} {amount(chips)}" for name, chips in self.payouts.items() if chips]
        yield "In all", f"In all: {', '.join(takings) or 'nothing to pay'}."

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, with amounts in chips."""
        return {**asdict(self), "depends_on_dealer": self.depends_on_dealer, "text": str(self)}

    def __str__(self) -> str:
        return "\n".join(self.lines)
