"""Cuts what was paid into pots, and pots into thirds (K8, K9, K10)."""

from collections.abc import Collection, Mapping, Sequence

from pyramid_core.errors import InputError
from pyramid_core.poker.money import Money
from pyramid_core.poker.showdown.ruling import Pot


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
