"""Turns of phrase that both games and the reader use."""

from collections.abc import Iterable


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Words as a sentence lists them: "Ann, Bo and Cy"."""
    *most, last = words
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def counted(count: int, noun: str) -> str:
    """Such as "1 game" or "2 games"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
