"""Reads an amount of money as people write it. One that can be read in two ways is refused with both."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from pyramid_core.errors import InputError
from pyramid_core.poker.currencies import currency_of, is_currency, same_currency, usual_symbol

MAX_TEXT = 40

_AMOUNT = re.compile(
    r"(?P<before>[^\d\s.,-]{0,8})(?P<point>(?<=[^\W\d])\.)?\s*"
    r"(?P<number>[\d.,' ]*\d)(?:[.,/][-–—]{0,2})?\s*(?P<after>[^\d\s,-]{0,8})"
)
_FRACTION = re.compile(r"(?P<whole>.*)(?P<mark>[.,])(?P<digits>\d+)")
_NEGATIVE = re.compile(r"([^\d+]*)\(([^+]*)\)([^\d+]*)|([^\d+]*)-([^+]*)|([^+]*\d)-")
_NOTHING = re.compile(
    r"(broke )?even|nil|-?\d(\.\d+)?e-[1-9]\d", re.IGNORECASE
)  # the last is a formula's residue
_ROUNDING_ERROR = re.compile(r"\d+[.,]\d\d(0{6}|9{6})\d+")
_CENT_SIGNS = ("c", "¢", "p", "ct", "cent", "cents")
_MAX_GROUPED_DIGITS = 20  # within the precision of Decimal, which Babel formats with
_GROUPING_LOCALES = ("en", "en_IN")  # 150,000 and 1,50,000


class Amount(NamedTuple):
    symbol: str  # the currency that it names, if any
    cents: int


class AmbiguousAmount(InputError):  # noqa: N818
    def __init__(self, text: str, *readings: Decimal) -> None:
        small, large = (re.sub(r"\.000$|(?<=\.\d\d)0$", "", f"{reading:.3f}") for reading in sorted(readings))
        super().__init__(f"{text} could mean {small} or {large}: write it as one of those")


def read_amount(text: str, own_symbol: str = "") -> Amount:
    """An amount, or a sum such as 60+10. `own_symbol` is the currency that goes without saying."""
    plain = " ".join(unicodedata.normalize("NFKC", text[:MAX_TEXT]).replace("’", "'").split())
    if re.match(r"\D*[-−]\D*\d", plain):
        raise InputError(f"{plain} is below zero, which an amount cannot be")
    has_power = any(letter.isdigit() and not letter.isdecimal() for letter in text)
    terms = [_term(term.strip(), own_symbol) for term in plain.split("+")]
    amounts = [term for term in terms if term]
    if len(amounts) < len(terms) or len(text) > MAX_TEXT or has_power:
        raise InputError(f"{plain or 'nothing'} is not an amount: write it like 12, $12 or 12.50")
    symbols = [symbol for symbol, _ in amounts if symbol]
    if not all(same_currency(symbol, symbols[0]) for symbol in symbols):
        raise InputError(f"{plain} adds up different currencies")
    return Amount(symbols[0] if symbols else "", sum(cents for _, cents in amounts))


def named_currency(text: str, own_symbol: str = "") -> str:
    """The currency that an amount names, which may decide how the amounts beside it are read."""
    try:
        return read_amount(text, own_symbol).symbol
    except AmbiguousAmount:
        return ""


def is_amount(text: str) -> bool:
    """An ambiguous one is too, so that it is refused for what it is."""
    try:
        read_amount(text)
    except InputError as error:
        return isinstance(error, AmbiguousAmount)
    return True


def sign_and_size(text: str) -> tuple[int, str]:
    """A loss may be written -5, $-5, (5) or 5-. A dash alone is nothing, and so is "even"."""
    text, sign = re.sub("[−–—]", "-", text).strip(), 1
    if _NOTHING.fullmatch(text):
        return sign, "0"
    if negative := _NEGATIVE.fullmatch(text):
        text, sign = "".join(filter(None, negative.groups())).strip(), -1
    if _ROUNDING_ERROR.fullmatch(text):
        text = f"{Decimal(text.replace(',', '.')):.2f}"
    return sign, re.sub(r"^(\D*)\+", r"\1", text).strip() if sign > 0 or re.search(r"\w", text) else "0"


def is_signed_amount(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text)) or (
        any(map(str.isdigit, text)) and is_amount(sign_and_size(text)[1])
    )


def _term(text: str, own_symbol: str) -> Amount | None:
    found = _AMOUNT.fullmatch(text)
    if not found or (found["before"] and found["after"]):
        return None
    symbol, number = usual_symbol(found["before"] or found["after"]), found["number"]
    number = "".join(str(unicodedata.decimal(letter, letter)) for letter in number)
    if symbol != own_symbol and symbol.lower() in _CENT_SIGNS:
        count = _whole(number)
        return None if count is None or found["point"] else Amount("£" * (symbol.lower() == "p"), count)
    if symbol and not same_currency(symbol, own_symbol) and not is_currency(symbol):
        return None
    # The point of "Rs.90" ends an abbreviation. A code or a single letter takes none, so there it may not.
    could_be_cents = found["point"] and re.search(r"\.\d\d?$", text) and number.isdigit()
    if could_be_cents and (len(symbol) == 1 or re.fullmatch("[A-Z]{3}", found["before"])):
        raise AmbiguousAmount(text, Decimal(f"0.{number}"), Decimal(number))
    cents = _cents(number, text, symbol or own_symbol)
    return None if cents is None else Amount(symbol.removesuffix("."), cents)


def _cents(number: str, text: str, symbol: str) -> int | None:
    """The number in hundredths, with its last mark taken for thousands or for decimals, whichever fits."""
    whole, fractional = _whole(number), _fractional(number)
    if fractional is None:
        return None if whole is None else 100 * whole
    if whole is None:
        cents = 100 * Fraction(fractional)
        return int(cents) if cents.denominator == 1 else None
    # What is left is like 12.500. The comma is how the app itself writes thousands, in any currency.
    currency, is_whole_cents = currency_of(symbol), number.endswith("0")
    is_our_way = "," in number and (text[-1].isdigit() or symbol.isalpha())
    may_be_decimal = number[-4] in currency.decimal_marks
    may_be_thousands = currency.decimal_marks != {number[-4]}
    if (
        is_our_way
        or not currency.has_cents
        or not may_be_decimal
        or (may_be_thousands and not is_whole_cents)
    ):
        return 100 * whole
    raise AmbiguousAmount(text, fractional, Decimal(whole))


def _whole(number: str) -> int | None:
    """Digits, which one mark may group in threes or in the Indian way."""
    marks, digits = set(re.findall(r"\D", number)), re.sub(r"\D", "", number)
    if not marks:
        return int(digits or 0)
    if len(marks) > 1 or not number[-3:].isdigit() or len(digits) > _MAX_GROUPED_DIGITS:
        return None
    from babel.numbers import format_decimal

    with_commas = number.replace(marks.pop(), ",")
    is_grouped = any(with_commas == format_decimal(int(digits), locale=each) for each in _GROUPING_LOCALES)
    return int(digits) if is_grouped else None


def _fractional(number: str) -> Decimal | None:
    found = _FRACTION.fullmatch(number)
    whole = _whole(found["whole"]) if found and found["mark"] not in found["whole"] else None
    return None if found is None or whole is None else Decimal(f"{whole}.{found['digits']}")
