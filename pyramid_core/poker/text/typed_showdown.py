"""Rules on a showdown that is given as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from pyramid_core.errors import InputError, quoted
from pyramid_core.phrases import listed
from pyramid_core.poker.money import Money
from pyramid_core.poker.showdown.ruling import Ruling
from pyramid_core.poker.showdown.settlement import Seat, settle
from pyramid_core.poker.text.typed_seats import TypedSeat, find_seats

MAX_SHOWDOWN_TEXT = 100_000


class TypedShowdown(NamedTuple):
    seats: list[Seat]  # from the dealer's left
    ruling: Ruling


def settle_text(
    text: str, *, pot: str | None = None, chip: str | None = None, dealer: str | None = None
) -> TypedShowdown:
    """The pot, the chip and the dealer may be in the text too; given here, they overrule it."""
    if len(text) > MAX_SHOWDOWN_TEXT:
        raise InputError(f"that is too long for one showdown: the limit is {MAX_SHOWDOWN_TEXT:,} characters")
    typed, settings = find_seats(text)
    if not typed:
        raise InputError("no player was found: write each like Ann: As / Kd Kc / 2c 3c 4c")
    given = {"pot": pot, "chip": chip, "dealer": dealer}
    settings |= {key: value for key, value in given.items() if value is not None}

    seats = [_seat(entry, number) for number, entry in enumerate(typed, start=1)]
    amounts = [entry.paid for entry in typed if entry.paid]
    money = Money.fitting(amounts + [settings[key] for key in ("pot", "chip") if key in settings])
    if "chip" in settings:
        money = replace(money, chip=Money.cents(settings["chip"]))
    for index, (entry, seat) in enumerate(zip(typed, seats, strict=True)):
        with _on_line(entry):
            seats[index] = Seat(seat.name, seat.pyramid, money.parse(entry.paid) if entry.paid else None)
    if "dealer" in settings:
        seats = _from_left_of(settings["dealer"], seats)
    chips = money.parse(settings["pot"]) if "pot" in settings else None
    return TypedShowdown(seats, settle(seats, chips, money=money))


def _seat(entry: TypedSeat, number: int) -> Seat:
    with _on_line(entry):
        seat = Seat(entry.name or f"Player {number}", None if entry.folded else entry.cards)
        if entry.paid:
            Money.cents(entry.paid)
    return seat


@contextmanager
def _on_line(entry: TypedSeat) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {entry.line}: {error}") from error


def _from_left_of(dealer: str, seats: list[Seat]) -> list[Seat]:
    names = [seat.name.casefold() for seat in seats]
    if dealer.casefold() not in names:
        raise InputError(
            f"the dealer, {quoted(dealer)}, is not {listed((seat.name for seat in seats), 'or')}"
        )
    first = names.index(dealer.casefold()) + 1
    return seats[first:] + seats[:first]
