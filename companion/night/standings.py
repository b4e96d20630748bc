"""Who is ahead: over one night, and over many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from companion.night.ledger import Entry, latest_names
from companion.night.state import Night
from pyramid_core import poker
from pyramid_core.poker.showdown.names import name_key


def stacks_by_hand(ledger: Sequence[Entry]) -> dict[str, list[int | None]]:
    """Each stack at the start and after every hand, by its owner's latest name. None is not at the table."""
    series: dict[str, list[int | None]] = {}
    points = 0
    for entry, latest in zip(ledger, latest_names(ledger), strict=True):
        if entry.kind in ("start", "hand"):
            for player in entry.table.players:
                if latest[player.name] not in series:
                    series[latest[player.name]] = [None] * points
                series[latest[player.name]].append(None if player.status == "left" else player.stack)
            points += 1
    return series


@dataclass
class PlayerResults:
    """One person's results, in hundredths of the currency."""

    name: str
    nets: dict[int, int] = field(default_factory=dict)  # by the night's place in the league
    wins: int = 0

    @property
    def total(self) -> int:
        return sum(self.nets.values())


@dataclass
class League:
    """The finished nights that were played for one currency."""

    money: poker.Money
    nights: int = 0
    records: dict[str, PlayerResults] = field(default_factory=dict)

    def add(self, table: poker.Table) -> None:
        nets = table.nets
        for name, net in nets.items():
            record = self.records.setdefault(name_key(name), PlayerResults(name))
            record.nets[self.nights] = record.nets.get(self.nights, 0) + net * table.rules.money.chip
            record.wins += net == max(nets.values()) > 0
        self.nights += 1

    @property
    def ranked(self) -> list[PlayerResults]:
        return sorted(self.records.values(), key=lambda record: -record.total)

    @property
    def running_totals(self) -> dict[str, list[int]]:
        return {
            record.name: list(
                accumulate((record.nets.get(night, 0) for night in range(self.nights)), initial=0)
            )
            for record in self.ranked
        }


def known_names(nights: Iterable[Night]) -> list[str]:
    """Everyone who has played, once each, in the order of `nights`."""
    names: dict[str, str] = {}
    for name in (name for night in nights for name in night.table.stacks):
        names.setdefault(name_key(name), name)
    return list(names.values())


def leagues(nights: Iterable[Night]) -> list[League]:
    by_currency: dict[str, League] = {}
    for night in sorted(nights, key=lambda night: (night.started_at, night.id)):
        if night.table.is_over:
            symbol = night.table.rules.money.symbol
            by_currency.setdefault(symbol, League(poker.Money(symbol, chip=1))).add(night.table)
    return list(by_currency.values())
