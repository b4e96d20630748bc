"""Who wins each row of one pot: by the cards, or by the table's word (K5, K7)."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

from pyramid_core.errors import InputError
from pyramid_core.phrases import listed
from pyramid_core.poker.ranking.pyramid import ROWS, Pyramid
from pyramid_core.poker.ranking.row_names import plural
from pyramid_core.poker.showdown.ruling import Pot

RowWinners: TypeAlias = Sequence[str | Sequence[str]]
"""The winners of the top, the middle and the bottom: for each a name, or several for a split."""


class Verdict(NamedTuple):
    winners: tuple[str, ...]
    why: str


def by_cards(pyramids: Mapping[str, Pyramid], row: int) -> Verdict:
    """Compares one row, and then the rows below it for those who are still tied."""
    tied = list(pyramids)
    steps: list[str] = []
    for level in range(row, 3):
        ranks = {name: pyramids[name].ranks[level] for name in tied}
        best = max(ranks.values())
        before, tied = tied, [name for name in tied if ranks[name] == best]
        if len(tied) == 1:
            beaten = max(ranks[name] for name in before if name not in tied)
            holding = f"{ROWS[level]}, {best}," if steps or "," in best.name else best.name
            steps.append(f"{tied[0]}'s {holding} beats {beaten}")
            return Verdict(tuple(tied), f"{'; '.join(steps)} ({'K7' if len(steps) > 1 else 'K6'})")
        if not steps:
            steps.append(
                f"{listed(tied)} tie on {plural(pyramids[tied[0]].top[0].rank) if row == 0 else best}"
            )
        else:
            steps.append(f"{'they' if tied == before else listed(tied)} tie on the {ROWS[level]} too, {best}")
    return Verdict(tuple(tied), f"{'; '.join(steps)}, and split it (K7)")


def by_word(pots: Sequence[Pot], winners: Sequence[RowWinners]) -> list[list[Verdict]]:
    """Checks the winners that the table names for each contested pot, and infers those that follow."""
    if len(winners) > len(pots):
        raise InputError(f"winners are named for {len(winners)} pots, but the rows decide {len(pots)}")
    decided: list[list[tuple[str, ...]]] = []
    for index, pot in enumerate(pots):
        # Whoever had the best row among more players still has it among fewer.
        earlier = decided[-1] if decided else [(), (), ()]
        implied = [tuple(name for name in row if name in pot.contenders) for row in earlier]
        rows = _named(pot, winners[index]) if index < len(winners) else implied
        for row, names, expected in zip(ROWS, rows, implied, strict=True):
            if not names:
                raise InputError(f"name the winner of the {row} in the {pot.name.lower()}: {_choice(pot)}")
            if expected and names != expected:
                raise InputError(
                    f"with the best {row} in the {pots[index - 1].name.lower()}, {listed(expected)} "
                    f"must win it in the {pot.name.lower()} too (K9)"
                )
        _refuse_broken_tie(rows)
        decided.append(rows)
    return [[Verdict(names, _declared(names)) for names in rows] for rows in decided]


def _named(pot: Pot, winners: RowWinners) -> list[tuple[str, ...]]:
    if isinstance(winners, str) or len(winners) != 3:
        raise InputError("each pot needs the winners of three rows: top, middle and bottom (K5)")
    rows = [[names] if isinstance(names, str) else list(names) for names in winners]
    for name in (name for names in rows for name in names if name not in pot.contenders):
        raise InputError(f"{name} is not in the {pot.name.lower()}, which can go to {_choice(pot)}")
    return [tuple(name for name in pot.contenders if name in names) for names in rows]


def _refuse_broken_tie(rows: Sequence[tuple[str, ...]]) -> None:
    """Players split a row only when every row below it is tied between them as well."""
    for upper, lower in combinations(range(3), 2):
        ahead = [name for name in rows[upper] if name in rows[lower]]
        if ahead and len(ahead) < len(rows[upper]):
            raise InputError(
                f"{listed(rows[upper])} cannot split the {ROWS[upper]}: "
                f"the rows below break the tie, and the {ROWS[lower]} goes to {listed(ahead)} (K7)"
            )


def _declared(names: tuple[str, ...]) -> str:
    return f"{names[0]} has the best (K5)" if len(names) == 1 else f"{listed(names)} tie, and split it (K7)"


def _choice(pot: Pot) -> str:
    return listed(pot.contenders, "or")
