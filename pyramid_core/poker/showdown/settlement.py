"""Rules on a hand: cuts the pots, finds each row's winners, and shares out the chips (K5 to K10)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import combinations
from typing import NamedTuple, TypeAlias

from pyramid_core.errors import InputError, require
from pyramid_core.phrases import listed
from pyramid_core.poker.money import Money, whole_chips
from pyramid_core.poker.ranking.pack import check_players, refuse_repeats
from pyramid_core.poker.ranking.pyramid import ROWS, Pyramid, PyramidLike
from pyramid_core.poker.ranking.rows import plural
from pyramid_core.poker.showdown.names import check_names, check_new_names
from pyramid_core.poker.showdown.ruling import Pot, Ruling, Third

RowWinners: TypeAlias = Sequence[str | Sequence[str]]
"""The winners of the top, the middle and the bottom: for each a name, or several for a split."""


class Verdict(NamedTuple):
    winners: tuple[str, ...]
    why: str


class Unseen(Enum):
    UNSEEN = "unseen"


UNSEEN = Unseen.UNSEEN
"""In place of a pyramid: the player is still in, but the cards are not given."""


@dataclass(frozen=True, slots=True, init=False)
class Seat:
    """A player at the showdown. The pyramid is None for one who folded; `paid` is in chips, ante included."""

    name: str
    pyramid: Pyramid | Unseen | None
    paid: int | None

    def __init__(self, name: str, pyramid: PyramidLike | Unseen | None, paid: int | None = None) -> None:
        check_names([name])
        try:
            laid = pyramid if pyramid is None or isinstance(pyramid, Unseen) else Pyramid.of(pyramid)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "pyramid", laid)
        object.__setattr__(self, "paid", None if paid is None else whole_chips(paid, f"what {name} paid"))


def settle(
    seats: Iterable[Seat],
    pot: int | None = None,
    *,
    winners: Sequence[RowWinners] | None = None,
    money: Money | None = None,
) -> Ruling:
    """The ruling on a hand, with seats listed from the dealer's left.

    Give what every seat paid or, when nobody was all in, just the `pot`. In place of the cards, `winners`
    may name the winners of the three rows for each pot in turn. `money` words the amounts.
    """
    require(seats, Iterable, "seats")
    seats, money = list(seats), money or Money()
    require(money, Money, "money")
    for seat in seats:
        require(seat, Seat, "each seat")
    check_players(len(seats))
    check_new_names(seat.name for seat in seats)
    return rule_on(seats, pot, winners, money)


def rule_on(
    seats: Sequence[Seat], pot: int | None, winners: Sequence[RowWinners] | None, money: Money
) -> Ruling:
    """`settle`, for seats that a table has checked already."""
    shown = {seat.name: seat.pyramid for seat in seats if isinstance(seat.pyramid, Pyramid)}
    refuse_repeats(
        {
            f"{name}'s {row}": cards
            for name in shown
            for row, cards in zip(ROWS, shown[name].rows, strict=True)
        }
    )

    pots, returned = _pots(seats, pot, money)
    contested = [pot for pot in pots if len(pot.contenders) > 1]
    if winners is None:
        verdicts = [_cards_speak(pot, shown) for pot in contested]
    elif shown:
        raise InputError("give the pyramids or the rows' winners, not both: the cards speak (K12)")
    else:
        verdicts = by_word(contested, winners)

    payouts = {seat.name: returned.get(seat.name, 0) for seat in seats}
    ruled = [_rule(pot, rows, money) for pot, rows in zip(contested, verdicts, strict=True)]
    for third in (third for pot in ruled for third in pot.thirds):
        for name, chips in third.payouts.items():
            payouts[name] += chips
    uncontested = pots[len(contested) :]
    for last in uncontested:
        payouts[last.contenders[0]] += last.chips
    return Ruling(payouts, (*ruled, *uncontested), returned, money)


def _pots(seats: Sequence[Seat], pot: int | None, money: Money) -> tuple[tuple[Pot, ...], dict[str, int]]:
    still_in = tuple(seat.name for seat in seats if seat.pyramid is not None)
    paid = {seat.name: seat.paid for seat in seats if seat.paid is not None}
    refuse_overpaid_fold(paid if len(paid) == len(seats) else dict.fromkeys(still_in, 0), still_in, money)
    if pot is not None:
        pot = whole_chips(pot, "the pot")
    if not paid:
        if pot is None:
            raise InputError("give the size of the pot, or what each player paid")
        return (Pot("Pot", pot, still_in),), {}
    if missing := [seat.name for seat in seats if seat.paid is None]:
        raise InputError(f"say what {listed(missing)} paid too, or give only the size of the pot")
    if pot not in (None, total := sum(paid.values())):
        raise InputError(
            f"the players paid {money.format(total)} in all, but the pot is {money.format(pot or 0)}"
        )
    return cut_pots(paid, still_in)


def _cards_speak(pot: Pot, shown: dict[str, Pyramid]) -> list[Verdict]:
    if missing := [name for name in pot.contenders if name not in shown]:
        raise InputError(f"the showdown needs the cards of {listed(missing)}, or the winners of the rows")
    pyramids = {name: shown[name] for name in pot.contenders}
    return [by_cards(pyramids, row) for row in range(3)]


def _rule(pot: Pot, verdicts: Sequence[Verdict], money: Money) -> Pot:
    """Thirds that the same players split are put together first (K8)."""
    chips = [third_of(pot.chips, row) for row in range(3)]
    thirds = []
    for row, (winners, why) in enumerate(verdicts):
        together = [other for other in range(3) if verdicts[other].winners == winners]
        payouts = split(chips[row], winners, already=sum(chips[other] for other in together if other < row))
        if len(together) == 1 or not any(chips[other] % len(winners) for other in together):
            award = _award(payouts, money, with_odd_chip=chips[row] > pot.chips // 3)
        elif row < together[-1]:
            award = f"Its {money.format(chips[row])} is split together with the {ROWS[together[-1]]} (K8)."
        else:
            total = sum(chips[other] for other in together)
            award = (
                f"With the {listed(ROWS[other] for other in together[:-1])}, that is {money.format(total)}: "
                + _award(split(total, winners), money, with_odd_chip=False)
            )
        thirds.append(Third(ROWS[row], chips[row], winners, payouts, f"{ROWS[row].title()}: {why}. {award}"))
    return replace(pot, thirds=tuple(thirds))


def _award(payouts: dict[str, int], money: Money, *, with_odd_chip: bool) -> str:
    amounts = set(payouts.values())
    if len(amounts) > 1:
        parts = listed(f"{money.format(chips)} to {name}" for name, chips in payouts.items())
        return f"{parts}: odd chips go from the dealer's left (K8)."
    award = f"{money.format(amounts.pop())} {'each ' * (len(payouts) > 1)}to {listed(payouts)}"
    return f"{award}, with the odd chip." if with_odd_chip else f"{award}."


def cut_pots(paid: Mapping[str, int], still_in: Collection[str]) -> tuple[tuple[Pot, ...], dict[str, int]]:
    """The pots, the main one first, and the uncalled bet that goes back."""
    second, most = sorted([0, *paid.values()])[-2:]
    returned = {name: most - second for name, chips in paid.items() if chips > second}

    # A layer ends wherever somebody's money does. Layers with the same contenders are one pot.
    layers: dict[tuple[str, ...], int] = {}
    floor = 0
    for level in sorted({min(chips, second) for chips in paid.values()} - {0}):
        payers = [name for name, chips in paid.items() if chips >= level]
        contenders = tuple(name for name in payers if name in still_in)
        layers[contenders] = layers.get(contenders, 0) + (level - floor) * len(payers)
        floor = level
    pots = (
        Pot(_pot_name(index, len(layers)), chips, contenders)
        for index, (contenders, chips) in enumerate(layers.items())
    )
    return tuple(pots), returned


def refuse_overpaid_fold(paid: Mapping[str, int], still_in: Collection[str], money: Money) -> None:
    if not still_in:
        raise InputError("everyone folded, which cannot be: the last player in takes the pot (K10)")
    most = max(paid[name] for name in still_in)
    for name, chips in paid.items():
        if chips > most:
            raise InputError(
                f"{name} folded, so cannot have paid {money.format(chips)} when nobody still in "
                f"paid more than {money.format(most)} (K10)"
            )


def third_of(chips: int, row: int) -> int:
    """What row 0, 1 or 2 plays for: the first odd chip goes with the bottom, the second with the middle."""
    return chips // 3 + (chips % 3 > 2 - row)


def split(chips: int, winners: Sequence[str], *, already: int = 0) -> dict[str, int]:
    """Equal parts, with any odd chips going one each from the dealer's left.

    If they have `already` split some chips of this pot, the odd ones go on from where those stopped.
    """
    each, odd = divmod(chips, len(winners))
    return {name: each + ((place - already) % len(winners) < odd) for place, name in enumerate(winners)}


def _pot_name(index: int, pots: int) -> str:
    if index == 0:
        return "Pot" if pots == 1 else "Main pot"
    return "Side pot" if pots == 2 else f"Side pot {index}"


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
            return Verdict(tuple(tied), "; ".join(steps) + " (K7)" * (len(steps) > 1))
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
    return f"{names[0]} has the best" if len(names) == 1 else f"{listed(names)} tie, and split it (K7)"


def _choice(pot: Pot) -> str:
    return listed(pot.contenders, "or")
