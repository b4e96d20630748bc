"""Rules on a pot (K5 to K10)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from pyramid_core.errors import InputError, require
from pyramid_core.phrases import listed
from pyramid_core.poker.money import Money, whole_chips
from pyramid_core.poker.ranking.pack import check_players, refuse_repeats
from pyramid_core.poker.ranking.pyramid import ROWS, Pyramid, PyramidLike
from pyramid_core.poker.showdown.names import check_names, check_new_names
from pyramid_core.poker.showdown.pots import cut_pots, refuse_overpaid_fold, split, third_of
from pyramid_core.poker.showdown.ruling import Pot, Ruling, Third
from pyramid_core.poker.showdown.verdicts import RowWinners, Verdict, by_cards, by_word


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
    return f"{award}, with the odd chip (K8)." if with_odd_chip else f"{award}."
