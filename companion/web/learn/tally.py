"""Where a player loses most at the practice table. It travels in the page's address, as the hand does."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyramid_core import poker

KINDS = {
    "Laying": ("arrange",),
    "Flips": ("flip",),
    "Checks": ("check",),
    "Bets and raises": ("bet", "raise"),
    "Calls": ("call",),
    "Folds": ("fold",),
}


@dataclass(frozen=True)
class Tally:
    hands: int = 0
    lost: tuple[int, ...] = (0,) * len(KINDS)  # in hundredths of a chip

    @classmethod
    def parse(cls, text: str) -> "Tally":
        """Reads what `str` wrote, or raises ValueError. No text is no hands."""
        if not text:
            return cls()
        hands, *lost = map(int, text[:100].split("."))
        if len(lost) != len(KINDS) or min(hands, *lost) < 0:
            raise ValueError(f"{text} is not a tally")
        return cls(hands, tuple(lost))

    def __str__(self) -> str:
        return ".".join(map(str, (self.hands, *self.lost))) if self.hands else ""

    def after(self, grades: Iterable[poker.Grade]) -> "Tally":
        losses = [(grade.action.do, round(100 * grade.loss)) for grade in grades]
        added = (sum(loss for do, loss in losses if do in words) for words in KINDS.values())
        return Tally(self.hands + 1, tuple(map(sum, zip(self.lost, added, strict=True))))

    @property
    def worst_first(self) -> list[tuple[str, float]]:
        """Each kind of choice that has lost anything, with the chips."""
        rows = ((kind, lost / 100) for kind, lost in zip(KINDS, self.lost, strict=True) if lost)
        return sorted(rows, key=lambda row: -row[1])
