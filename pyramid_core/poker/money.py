"""Money as people write it, to and from whole chips (K8)."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from pyramid_core.errors import InputError

MAX_CHIPS = 10**9
MAX_SYMBOL = 8
_USUAL_CHIPS = (100, 50, 25, 10, 5, 1)

_AMOUNT = re.compile(
    r"(?P<before>[^\d\s.,-]{0,8})\s*(?P<number>[\d.,' ]*\d)(?:[.,]-?)?\s*(?P<after>[^\d\s,-]{0,8})"
)
# Three digits after a mark are thousands and one or two are cents, whichever mark it is.
_NUMBER = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<cents>\d\d?))?"
)
_WORDS = {"$": "USD CAD AUD NZD US$ DOLLAR DOLLARS", "€": "EUR EURO EUROS", "£": "GBP POUND POUNDS"}
_SYMBOL_OF = {word: symbol for symbol, words in _WORDS.items() for word in words.split()}
_CENT_SIGNS = ("c", "¢", "p", "ct", "cent", "cents")
_CURRENCY_WORDS = ("kr", "kr.", "fr", "fr.", "zł", "kč", "ft", "rs", "rs.", "r")


def whole_chips(chips: object, what: str, *, least: int = 0) -> int:
    """`chips` as an int, refusing floats and anything out of range. `what` names it in the message."""
    if isinstance(chips, bool) or not hasattr(chips, "__index__"):
        raise InputError(f"{what} must be a whole number of chips, not {chips!r} (K8)")
    number: int = chips.__index__()
    if number < least:
        raise InputError(f"{what} must be at least {least} chip{'s' * (least != 1)}")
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
        return _read(text)[1]

    @classmethod
    def fitting(cls, amounts: Iterable[str], *, symbol: str = "$") -> "Money":
        """The currency that the amounts name, or else `symbol`, and the largest usual chip that fits.

        A total under 2 cannot be antes of 1 each, so it gets chips that are small enough for thirds.
        """
        read = [_read(amount, symbol) for amount in amounts]
        symbol, total = next((named for named, _ in read if named), symbol), sum(cents for _, cents in read)
        fits = [chip for chip in _USUAL_CHIPS if all(cents % chip == 0 for _, cents in read)]
        return cls(symbol, next((chip for chip in fits if not 0 < total < min(3 * chip, 200)), fits[-1]))

    def parse(self, text: str) -> int:
        """An amount in chips."""
        symbol, cents = _read(text, self.symbol)
        if symbol and self.symbol and symbol.upper() != _usual_symbol(self.symbol).upper():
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


def is_amount(text: str) -> bool:
    try:
        _read(text)
    except InputError:
        return False
    return True


def _usual_symbol(symbol: str) -> str:
    return _SYMBOL_OF.get(symbol.upper(), symbol)


def _is_currency(symbol: str) -> bool:
    """Whether this could be a currency. Without the question, a slip such as "1O" would be read as 1."""
    has_sign = any(unicodedata.category(letter) == "Sc" for letter in symbol)
    return has_sign or symbol.lower() in _CURRENCY_WORDS or re.fullmatch("[A-Z]{3}", symbol) is not None


def _read(text: str, own_symbol: str = "") -> tuple[str, int]:
    """The currency that an amount names, if any, and its worth in hundredths."""
    plain = " ".join(unicodedata.normalize("NFKC", text[:40]).replace("’", "'").split())
    if re.match(r"\D*[-−]\D*\d", plain):
        raise InputError(f"{plain} is below zero, which an amount cannot be")
    amount = _AMOUNT.fullmatch(plain) if len(text) <= 40 else None
    number = _NUMBER.fullmatch(amount["number"]) if amount else None
    if amount and number and not (amount["before"] and amount["after"]):
        symbol = _usual_symbol(amount["before"] or amount["after"])
        whole = int(re.sub(r"\D", "", number["whole"]) or 0)
        if symbol != own_symbol and symbol.lower() in _CENT_SIGNS and not number["cents"]:
            return "£" * (symbol.lower() == "p"), whole
        if symbol.upper() in ("", own_symbol.upper()) or _is_currency(symbol):
            return symbol, 100 * whole + int((number["cents"] or "").ljust(2, "0"))
    raise InputError(f"{plain or 'nothing'} is not an amount: write it like 12, $12 or 12.50")
