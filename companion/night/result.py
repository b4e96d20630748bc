"""A ruling as it was given. It is stored whole, so that no later version can alter it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pyramid_core import poker


@dataclass(frozen=True)
class Result:
    payouts: dict[str, int]  # for every seat, from the dealer's left
    paid: dict[str, int]  # empty if only the size of the pot is known
    folded: list[str]
    pyramids: dict[str, str]  # those that were shown
    winners: dict[str, list[str]]  # for each row, who won it in any pot
    lines: list[str]
    headings: list[str] = field(default_factory=list)  # the one that each line begins with, or ""
    pots: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # each one's `winners`, by its name

    @classmethod
    def of(cls, ruling: poker.Ruling, seats: Iterable[poker.Seat]) -> "Result":
        seats = list(seats)
        thirds = [third for pot in ruling.pots for third in pot.thirds]
        return cls(
            payouts=dict(ruling.payouts),
            paid={seat.name: seat.paid for seat in seats if seat.paid is not None},
            folded=[seat.name for seat in seats if seat.pyramid is None],
            pyramids={
                seat.name: str(seat.pyramid) for seat in seats if isinstance(seat.pyramid, poker.Pyramid)
            },
            winners={
                row: list(
                    dict.fromkeys(name for third in thirds if third.row == row for name in third.winners)
                )
                for row in poker.ROWS
            },
            lines=list(ruling.lines),
            headings=[heading for heading, _ in ruling.headed_lines()],
            pots={
                pot.name: {third.row: list(third.winners) for third in pot.thirds}
                for pot in ruling.pots
                if pot.thirds
            },
        )

    @classmethod
    def of_hand(cls, hand: poker.Hand, ruling: poker.Ruling) -> "Result":
        return cls.of(ruling, (seat.at_showdown() for seat in hand.seats))

    def pyramid_of(self, name: str) -> poker.Pyramid | None:
        return poker.Pyramid.of(self.pyramids[name]) if name in self.pyramids else None

    def rows_won(self, name: str) -> list[int]:
        return [index for index, row in enumerate(poker.ROWS) if name in self.winners.get(row, ())]

    def rows_won_by_pot(self, name: str) -> dict[str, list[str]]:
        """Empty unless there were side pots."""
        won = {pot: [row for row in rows if name in rows[row]] for pot, rows in self.pots.items()}
        return {pot: rows for pot, rows in won.items() if rows and len(won) > 1}

    @property
    def headed_lines(self) -> list[tuple[str, str]]:
        """Each line's heading, and the rest of it. A ruling from before format 3 has no headings."""
        headings = self.headings or [""] * len(self.lines)
        return [
            (head, line[len(f"{head}: ") :] if head else line)
            for head, line in zip(headings, self.lines, strict=False)
        ]

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Result":
        return cls(**fields)
