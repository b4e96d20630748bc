"""Reads deals and positions from text."""

import io
from collections.abc import Iterable, Iterator

from pyramid_core.cards import MAX_CARDS_TEXT
from pyramid_core.errors import InputError
from pyramid_core.patience.audit import DealError
from pyramid_core.patience.position import Position
from pyramid_core.patience.rules import Rules, RulesLike
from pyramid_core.patience.text.drafts import gather
from pyramid_core.patience.text.lines import read_lines
from pyramid_core.patience.text.positions import position_from

NO_CARDS = "no cards were found. Write a deal apex first, row by row, then the stock: 6d 5h Ah ..."


def read_deals(text: str | Iterable[str], rules: RulesLike | None = None) -> Iterator[Position | DealError]:
    """Each deal or position in a text, in order. One that cannot be read gives its error, and the rest go on.

    An open file, or any other source of lines, is read only as far as it is needed.
    A "Rules:" line holds until the next one, unless `rules` overrides them all.
    """
    chosen = Rules.parse(rules) if rules else None
    drafts = gather(read_lines(_lines_of(text)), chosen)
    draft, count = next(drafts, None), 1
    if draft is None:
        yield DealError(NO_CARDS)
    while draft:
        try:
            position = position_from(draft, chosen)
        except InputError as error:
            following = next(drafts, None)
            where = f"deal {count} (line {draft.line_number}): " if following or count > 1 else ""
            yield DealError(f"{where}{error}")
        else:
            yield position
            following = next(drafts, None)
        draft, count = following, count + 1


def read_deal(text: str, rules: RulesLike | None = None) -> Position:
    if not isinstance(text, str) or len(text) > MAX_CARDS_TEXT:
        raise DealError(f"a deal is text of at most {MAX_CARDS_TEXT:,} characters")
    deals = list(read_deals(text, rules))
    for deal in deals:
        if isinstance(deal, DealError):
            raise deal
    if len(deals) > 1:
        raise DealError(f"there are {len(deals)} deals here, and only one is wanted")
    assert isinstance(deals[0], Position)
    return deals[0]


def _lines_of(text: str | Iterable[str]) -> Iterator[str]:
    if not isinstance(text, Iterable):
        raise DealError(f"the deals must be text or lines of text, not {type(text).__name__}")
    for piece in io.StringIO(text, newline=None) if isinstance(text, str) else text:
        if not isinstance(piece, str):
            raise DealError(f"the deals must be text or lines of text, not {type(piece).__name__}")
        yield from piece.splitlines() or [""]
