"""A file of deals, in which one mistake does not lose the other deals."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import click
import filetype

from pyramid_core import InputError
from pyramid_core.cards import MAX_CARDS_TEXT
from pyramid_core.patience import Position, numbered_deal, read_deals
from pyramid_core.patience.analysis.swaps import chance_in_words, plan_swaps, swap_instructions, swapped
from pyramid_core.text import stream_lines

T = TypeVar("T")

FEWEST_TYPED_WORDS = 28  # an argument with a pyramid's worth of words is the deal itself, not a file's name
PICTURE_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".png",
    ".webp",
    ".heic",
    ".heif",
    ".avif",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
}


def is_picture(path: Path) -> bool:
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return True
    try:
        # A peek would take a pipe's first bytes away. Text can begin with a bitmap's short mark.
        return path.is_file() and filetype.is_image(path) and filetype.guess_extension(path) != "bmp"
    except (OSError, ValueError):
        return False  # reading it as text names the cause


class Swapped(NamedTuple):
    """A deal after any swaps that were asked for, and what to print of them."""

    position: Position
    lines: list[str]
    fields: dict[str, object]

    @staticmethod
    def of(deal: Position, is_wanted: bool, *, sees_all: bool) -> "Swapped":
        if not is_wanted:
            return Swapped(deal, [], {})
        plan = plan_swaps(deal if sees_all else deal.view())
        lines = [f"{line}." for line in swap_instructions(deal, plan.pairs)]
        if not (sees_all or deal.view().is_known):
            chance = chance_in_words(plan.share)
            lines.append(
                f"Then, with perfect play, {chance}."
                if lines
                else f"No swap helps much: with perfect play {chance}."
            )
        elif not lines:
            lines = ["No swap is needed."]
        elif not plan.is_fewest:
            lines.append("Fewer swaps may do, but none were found.")
        after = swapped(deal, plan.pairs)
        return Swapped(after, lines, {"swaps": plan.pairs, "position": after.one_line()})


class DealFile:
    """A file's name, "-" for standard input, a deal's number, or the deal itself."""

    def __init__(self, source: str, rules: str | None) -> None:
        if (
            source.isascii()
            and source.isdigit()
            and len(source) < FEWEST_TYPED_WORDS
            and not Path(source).exists()
        ):
            source = numbered_deal(int(source), rules or "standard").one_line()
        is_typed = len(source.split()) >= FEWEST_TYPED_WORDS or source.startswith("Rules: ")
        self._text = source if is_typed else stream_lines(source, longest=MAX_CARDS_TEXT)
        self._rules = rules
        self._has_mistakes = False

    def sound_deals(self, prepare: Callable[[Position], T]) -> Iterator[tuple[int, T]]:
        """Each deal that can be read and prepared, with its place in the file. Reports the others."""
        for number, deal in enumerate(read_deals(self._text, self._rules), 1):
            if isinstance(deal, InputError):
                self._report(str(deal))
                continue
            try:
                prepared = prepare(deal)
            except InputError as error:
                self._report(f"deal {number}: {error}")
            else:
                yield number, prepared

    def exit_if_mistaken(self) -> None:
        if self._has_mistakes:
            raise click.exceptions.Exit(2)

    def _report(self, message: str) -> None:
        self._has_mistakes = True
        click.ClickException(message).show()
