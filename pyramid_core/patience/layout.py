"""The pyramid's geometry. Places are numbered from 0 at the apex, each row left to right."""

from collections.abc import Sequence
from math import isqrt
from typing import TypeVar

T = TypeVar("T")


def row_of(place: int) -> int:
    """The row, counting from 0 at the apex."""
    return (isqrt(8 * place + 1) - 1) // 2


def row_start(row: int) -> int:
    return row * (row + 1) // 2


def split_rows(pyramid: Sequence[T]) -> list[tuple[T, ...]]:
    return [tuple(pyramid[row_start(row) : row_start(row + 1)]) for row in range(row_of(len(pyramid)))]


def lying_on(place: int, rows: int) -> tuple[int, ...]:
    """The two places that overlap this one; none in the bottom row."""
    row = row_of(place)
    return (place + row + 1, place + row + 2) if row + 1 < rows else ()


def lies_under(deep: int, shallow: int) -> bool:
    """Whether `shallow` has to go before `deep` can be exposed."""
    rows_apart = row_of(shallow) - row_of(deep)
    across = (shallow - row_start(row_of(shallow))) - (deep - row_start(row_of(deep)))
    return rows_apart > 0 and 0 <= across <= rows_apart
