"""Rules on a showdown that is given as text."""

from collections.abc import Mapping
from typing import NamedTuple

from pyramid_core.errors import InputError, quoted
from pyramid_core.phrases import listed
from pyramid_core.poker.amounts import named_currency
from pyramid_core.poker.money import Money, money_with_chip
from pyramid_core.poker.showdown.names import name_key, one_line
from pyramid_core.poker.showdown.ruling import Ruling
from pyramid_core.poker.showdown.settlement import Seat, settle
from pyramid_core.poker.text.sheets import on_line
from pyramid_core.poker.text.typed_seats import TypedSeat, find_seats

MAX_SHOWDOWN_TEXT = 100_000


class TypedShowdown(NamedTuple):
    seats: list[Seat]  # from the dealer's left
    ruling: Ruling


def settle_text(
    text: str,
    *,
    pot: str | None = None,
    chip: str | None = None,
    dealer: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> TypedShowdown:
    """The pot, the chip and the dealer may be in the text too; given here, they overrule it."""
    if len(text) > MAX_SHOWDOWN_TEXT:
        raise InputError(f"that is too long for one showdown: the limit is {MAX_SHOWDOWN_TEXT:,} characters")
    typed, settings = find_seats(text, columns or {})
    if not typed:
        raise InputError("no player was found: write each like Ann: As / Kd Kc / 2c 3c 4c")
    given = {"pot": pot, "chip": chip, "dealer": dealer}
    settings |= {key: value for key, value in given.items() if value is not None}

    seats = [_seat(entry, number) for number, entry in enumerate(typed, start=1)]
    amounts = [entry.paid for entry in typed if entry.paid]
    money = Money.fitting(amounts + [settings[key] for key in ("pot", "chip") if key in settings])
    if "chip" in settings:
        money = money_with_chip(money.symbol, Money(money.symbol, chip=1).parse(settings["chip"]))
    for index, (entry, seat) in enumerate(zip(typed, seats, strict=True)):
        with on_line(entry.line):
            seats[index] = Seat(seat.name, seat.pyramid, money.parse(entry.paid) if entry.paid else None)
    if "dealer" in settings:
        seats = _from_left_of(settings["dealer"], seats)
    chips = money.parse(settings["pot"]) if "pot" in settings else None
    return TypedShowdown(seats, settle(seats, chips, money=money))


def _seat(entry: TypedSeat, number: int) -> Seat:
    with on_line(entry.line):
        seat = Seat(one_line(entry.name) or f"Player {number}", None if entry.folded else entry.cards)
        if entry.paid:
            named_currency(entry.paid)  # what is no amount in any currency is refused here, with its line
    return seat


def _from_left_of(dealer: str, seats: list[Seat]) -> list[Seat]:
    names = [name_key(seat.name) for seat in seats]
    if name_key(dealer) not in names:
        raise InputError(
            f"the dealer, {quoted(dealer)}, is not {listed((seat.name for seat in seats), 'or')}"
        )
    first = names.index(name_key(dealer)) + 1
    return seats[first:] + seats[:first]
