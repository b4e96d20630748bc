"""What a currency's sign or abbreviation stands for, from the Unicode CLDR as Babel has it.

Babel is imported only when it is asked something, since a plain "12.50" needs none of it.
"""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

_WORDS = {"$": "USD CAD AUD NZD US$ DOLLAR DOLLARS", "€": "EUR EURO EUROS", "£": "GBP POUND POUNDS"}
_SIGN_OF_WORD = {word: sign for sign, words in _WORDS.items() for word in words.split()}
# Countries whose own sign or abbreviation English does not use. Loading every locale takes 0.6 s.
_COUNTRIES_WITH_LOCAL_SIGNS = "CZ DK HU ID IS MY NG NO PK PL RU SE TH TR UA ZA"
_NOT_IN_CLDR = {"fr": "CHF", "sfr": "CHF", "rs": "INR", "元": "CNY", "円": "JPY"}
_ENGLISH = frozenset(".")


class Currency(NamedTuple):
    codes: frozenset[str] = frozenset()  # in ISO 4217. Several may share an abbreviation, as with "kr".
    has_cents: bool = True
    decimal_marks: frozenset[str] = _ENGLISH  # where it is at home


def usual_symbol(symbol: str) -> str:
    return _SIGN_OF_WORD.get(symbol.upper(), symbol)


@lru_cache(256)
def currency_of(symbol: str) -> Currency:
    """A symbol that Babel does not know, such as "beans", has no codes, and is written as in English."""
    from babel import numbers

    symbol = usual_symbol(symbol)
    codes = [symbol] if numbers.is_currency(symbol) else _codes_by_sign().get(_key(symbol), [])
    if not codes:
        return Currency()
    return Currency(
        frozenset(codes),
        has_cents=any(numbers.get_currency_precision(code) for code in codes),
        decimal_marks=frozenset(mark for code in codes for mark in _decimal_marks(code)),
    )


def is_currency(symbol: str) -> bool:
    """Without this question, a slip such as "1O" would be read as 1."""
    return any(unicodedata.category(letter) == "Sc" for letter in symbol) or bool(currency_of(symbol).codes)


def same_currency(one: str, other: str) -> bool:
    if _key(usual_symbol(one)) == _key(usual_symbol(other)):
        return True
    return bool(currency_of(one).codes & currency_of(other).codes)


def _key(symbol: str) -> str:
    return unicodedata.normalize("NFKC", symbol).casefold().removesuffix(".")


@cache
def _codes_by_sign() -> dict[str, list[str]]:
    from babel import Locale, numbers

    signs = [(sign, code) for code, sign in Locale("en").currency_symbols.items() if sign != code]
    for country in _COUNTRIES_WITH_LOCAL_SIGNS.split():
        for code in numbers.get_territory_currencies(country):
            signs.append((numbers.get_currency_symbol(code, f"und_{country}"), code))
    codes: dict[str, list[str]] = {}
    for sign, code in (*signs, *_NOT_IN_CLDR.items()):
        codes.setdefault(_key(sign), []).append(code)
    return codes


def _decimal_marks(code: str) -> str:
    """A code begins with its country's. One that many share, like the euro, is written both ways."""
    from babel import UnknownLocaleError, numbers

    try:
        return ".," if code == "EUR" else numbers.get_decimal_symbol(f"und_{code[:2]}")
    except UnknownLocaleError:
        return ".,"
