"""Money as people write it, to and from whole chips (K8)."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyramid_core.errors import InputError
from pyramid_core.phrases import counted
from pyramid_core.poker.amounts import named_currency, read_amount
from pyramid_core.poker.currencies import currency_of, same_currency

MAX_CHIPS = 10**9
MAX_SYMBOL = 8
_USUAL_CHIPS = (100, 50, 25, 10, 5, 1)


def whole_chips(chips: object, what: str, *, least: int = 0) -> int:
    """`chips` as an int, refusing floats and anything out of range. `what` names it in the message."""
    if isinstance(chips, bool) or not hasattr(chips, "__index__"):
        raise InputError(f"{what} must be a whole number of chips, not {chips!r} (K8)")
    number: int = chips.__index__()
    if number < least:
        raise InputError(f"{what} must be at least {counted(least, 'chip')}")
    if number > MAX_CHIPS:
        raise InputError(f"{what} cannot be more than {MAX_CHIPS:,} chips")
    return number


@dataclass(frozen=True, slots=True)
class Money:
    """A table's currency, and what its smallest chip is worth in hundredths of it."""

    symbol: str = "$"
    chip: int = 100

    def __post_init__(self) -> None:
        if not isinstance(self.symbol, str) or len(self.symbol) > MAX_SYMBOL or not self.symbol.isprintable():
            raise InputError(
                f"a currency is a sign or a word of at most {MAX_SYMBOL} characters, such as $ or CHF"
            )
        if type(self.chip) is not int or not 1 <= self.chip <= MAX_CHIPS:
            raise InputError(f"a chip must be worth from 0.01 to {MAX_CHIPS // 100:,}, given in whole cents")

    @staticmethod
    def cents(text: str) -> int:
        """An amount such as "$12", "12,50" or "1,200.50", in hundredths."""
        return read_amount(text).cents

    @classmethod
    def fitting(cls, amounts: Iterable[str], *, symbol: str = "$") -> "Money":
        """The currency that the amounts name, or else `symbol`, and the largest usual chip that fits.

        A total under 2 cannot be antes of 1 each, so it gets chips that are small enough for thirds.
        """
        amounts = list(amounts)
        symbol = next(filter(None, (named_currency(amount, symbol) for amount in amounts)), symbol)
        worths = [read_amount(amount, symbol).cents for amount in amounts]
        fits = [chip for chip in _USUAL_CHIPS if all(cents % chip == 0 for cents in worths)]
        chip = next((chip for chip in fits if not 0 < sum(worths) < min(3 * chip, 200)), fits[-1])
        if chip < 100 and not currency_of(symbol).has_cents:
            chip = money_with_chip(symbol, fits[0]).chip
        return cls(symbol, chip)

    def parse(self, text: str) -> int:
        """An amount in chips."""
        symbol, cents = read_amount(text, self.symbol)
        if symbol and self.symbol and not same_currency(symbol, self.symbol):
            raise InputError(f"{text.strip()} is not in this table's currency, {self.symbol}")
        chips, change = divmod(cents, self.chip)
        if change:
            raise InputError(f"{text.strip()} cannot be made of chips worth {self.format(1)} (K8)")
        return whole_chips(chips, text.strip())

    def format(self, chips: int, *, signed: bool = False) -> str:
        """Chips as money: "$12", "$12.50", or with `signed`, "+$12"."""
        whole, cents = divmod(abs(chips) * self.chip, 100)
        number = f"{whole:,}.{cents:02}" if cents else f"{whole:,}"
        sign = "-" if chips < 0 else "+" if signed and chips else ""
        return f"{sign}{number} {self.symbol}" if self.symbol.isalpha() else f"{sign}{self.symbol}{number}"


def money_with_chip(symbol: str, chip: int) -> Money:
    """For a new table or pot. `Money` itself allows any chip, since a stored night must open as it was."""
    money = Money(symbol, chip)
    if chip % 100 and not currency_of(symbol).has_cents:
        raise InputError(f"{symbol} has no cents, so every amount must be a whole number")
    return money


def finest_money(symbol: str) -> Money:
    """Counts in the currency's smallest unit."""
    return Money(symbol, 1 if currency_of(symbol).has_cents else 100)
