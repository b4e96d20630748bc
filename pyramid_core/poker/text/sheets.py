"""Reads a table that was typed, pasted or saved from a spreadsheet, and finds what its columns mean.

A column has its meaning from a known heading or from the user. What neither settles is asked.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pyramid_core.errors import InputError, quoted
from pyramid_core.phrases import listed
from pyramid_core.poker.amounts import is_signed_amount
from pyramid_core.poker.showdown.names import name_key, one_line
from pyramid_core.text import TextError, decode

MAX_FILE_BYTES = 1_000_000
MAX_LINES = 20_000
MAX_LINE = 1000  # characters
MAX_COLUMNS = 100
SKIP = "skip"
"""The meaning of a column that is left out."""

Vocabulary = Mapping[str, tuple[str, ...]]
"""For the pattern of each known heading, what it may mean. The first pattern that fits counts."""

NAME_HEADINGS: Vocabulary = {
    r"((player|first|last|given|family|full|user) )?(nick ?|sur)?names?|players?|who|person|guest": ("name",)
}
_LABEL_HEADING = re.compile(
    r"#|no\.?|nr\.?|id|seat|rank|place|position|date|day|time|night|game|week|e ?mail|phone|venmo|paypal"
)
_REMARK_HEADING = re.compile(r"notes?|comments?|remarks?|description|category")
_TICK = re.compile(r"|y|n|yes|no|true|false|ok|x|paid|unpaid|done|\W+", re.IGNORECASE)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t?ember|t|ober)?\b\.?"
_DATE_OR_TIME = re.compile(
    rf"\b(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}(?!\d)|\d\d?(st|nd|rd|th)?[ -]{_MONTH}(,? (19|20)\d\d\b)?"
    rf"|{_MONTH} \d\d?(st|nd|rd|th|,)(,? (19|20)\d\d\b)?)|T?\d\d?:\d\d(:[\d.]+Z?)?",
    re.IGNORECASE,
)

# A spreadsheet quotes a cell that has a line break in it. A stray quotation mark must not swallow the file.
_QUOTED_CELL = r"""(?<![^\n,;\t|])"(?:[^"]|""){0,200}"(?![^\n,;\t|])"""
_LINE = re.compile(rf"(?:{_QUOTED_CELL}|[^\n])*\n?")
_BREAK = re.compile(r"[\n\v\f\x1c-\x1e\x85\u2028\u2029]")
_DIRECTION_MARK = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")  # chat apps put these round names
_DELIMITERS = "\t;|,"
_LINES_LOOKED_AT = 50  # to find the delimiter and the headings


class SheetQuestion(InputError):  # noqa: N818
    """What only the user can tell. `number` is the column's or the line's, counted from 1."""

    def __init__(
        self,
        text: str,
        about: Literal["column", "line", "cents", "sheet"],
        number: int | None = None,
        choices: Sequence[str] = (),
    ) -> None:
        super().__init__(text)
        self.about, self.number, self.choices = about, number, list(choices)

    def to_json(self) -> dict[str, Any]:
        return {"about": self.about, "number": self.number, "choices": self.choices}


class Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


@dataclass
class Sheet:
    """Every line but the headings', each with a cell for every column."""

    headings: list[str]
    """Blank where a column has none."""
    lines: list[Line]
    heading_line: int = 0
    """0 if there are no headings."""

    def __post_init__(self) -> None:
        self.lines = [Line(n, cells + [""] * (len(self.headings) - len(cells))) for n, cells in self.lines]

    def column(self, at: int) -> list[str]:
        """Its filled cells, below the heading."""
        return [cells[at] for number, cells in self.lines if number > self.heading_line and cells[at]]

    def title(self, at: int) -> str:
        return f"column {at + 1}, {quoted(self.headings[at])}," if self.headings[at] else f"column {at + 1}"

    def question(self, at: int, choices: Sequence[str]) -> SheetQuestion:
        return SheetQuestion(f"what does {self.title(at)} hold?", "column", at + 1, choices)

    def readings(self, vocabulary: Vocabulary) -> list[tuple[str, ...]]:
        """What each column may mean by its heading. It is nothing where the user must be asked."""
        return [
            known(heading, vocabulary) or (SKIP,) * self._is_beside_the_point(at)
            for at, heading in enumerate(self.headings)
        ]

    def answered(self, answers: Mapping[str, str], choices: Sequence[str]) -> dict[int, str]:
        """The user's meanings, each given for a heading or a column's number, by the column's index."""
        meanings: dict[int, str] = {}
        for key, meaning in answers.items():
            if meaning not in choices:
                raise InputError(f"a column is {listed(choices, 'or')}, not {quoted(meaning)}")
            numbered = [at for at in range(len(self.headings)) if key == str(at + 1)]
            headed = [at for at, heading in enumerate(self.headings) if name_key(heading) == name_key(key)]
            if not numbered + headed:
                raise InputError(f"there is no column {quoted(key)}")
            meanings |= dict.fromkeys(numbered or headed, meaning)
        return meanings

    def _is_beside_the_point(self, at: int) -> bool:
        """Whether it is certain that the column holds nobody's name and no amount."""
        words, cells = heading_words(self.headings[at]), self.column(at)
        counts_up = any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))
        return bool(
            all(_TICK.fullmatch(_DATE_OR_TIME.sub("", cell).strip()) for cell in cells)
            or (
                _LABEL_HEADING.fullmatch(words)
                and not any(cell[0] in "-−(" and is_signed_amount(cell) for cell in cells)
            )
            # An amount there may be the second half of an unquoted 12,50.
            or (_REMARK_HEADING.fullmatch(words) and not any(map(is_signed_amount, cells)))
            or (counts_up and not words and not at)
        )


def heading_words(heading: str) -> str:
    """A heading without its punctuation, its capitals and its currency."""
    return one_line(re.sub(r"[(\[]?[$€£¥₹][)\]]?|[(\[][A-Z]{3}[)\]]|[-−–_:?]", " ", heading)).lower()


def known(heading: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    words = heading_words(heading)
    return next((meanings for pattern, meanings in vocabulary.items() if re.fullmatch(pattern, words)), ())


def has_figures(text: str) -> bool:
    """Whether there is a digit in it that is not part of a date or a time."""
    return any(map(str.isdigit, _DATE_OR_TIME.sub("", text)))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """Each line that says something, and its number. A line break inside a cell becomes a space."""
    number, lines = 1, []
    for line in _LINE.findall(_DIRECTION_MARK.sub("", text).replace("\r\n", "\n").replace("\r", "\n")):
        plain = _BREAK.sub(" ", line.removesuffix("\n"))
        if len(plain) > MAX_LINE:
            raise InputError(f"line {number} is too long for a player: the limit is {MAX_LINE:,} characters")
        if re.search(r"\w", plain) and not re.match(r"\s*#( [^|]|$)|\"?sep=.\"?$", plain):
            lines.append((number, plain))
        if len(lines) > MAX_LINES:
            raise InputError(f"that is too long: the limit is {MAX_LINES:,} lines")
        number += line.count("\n")
    return lines


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Says which line a complaint is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from error


def read_table(
    lines: Sequence[tuple[int, str]], vocabulary: Vocabulary, is_value: Callable[[str], bool]
) -> Sheet | None:
    """The lines as a table, or None if they are not cut into cells. `is_value` is true of no heading."""
    first = [line for _, line in lines[:_LINES_LOOKED_AT]]

    def is_heading(cells: Sequence[str]) -> bool:
        meanings = [known(cell, vocabulary) for cell in cells]
        return sum(map(bool, meanings)) > 1 and (("name",) in meanings or not any(map(is_value, cells)))

    def fit(delimiter: str) -> tuple[bool, int]:
        rows = [_cells(line, delimiter) for line in first if delimiter in line]
        if delimiter == "," and not any(re.search(r"[^\d\s],\S|\d,[^\d\s]", line) for line in first):
            # The comma of 12,50 parts no cells.
            rows = [
                _cells(line, delimiter) for line in first if "," in line and not re.search(r"\d,\d", line)
            ]
        return any(map(is_heading, rows)), sum(any(map(is_value, cells)) for cells in rows)

    delimiter = max(_DELIMITERS, key=fit)
    has_known_headings, rows_that_fit = fit(delimiter)
    if not has_known_headings and 2 * rows_that_fit < max(1, sum(map(has_figures, first))):
        return None
    rows = [Line(number, _cells(line, delimiter)) for number, line in lines]
    if has_known_headings:
        heading = next(row for row in rows if is_heading(row.cells))
    else:
        start = next(at for at, row in enumerate(rows) if any(map(is_value, row.cells)))
        above = [row for row in rows[:start] if any(row.cells[1:])]  # a title has its one cell at the left
        heading = above[-1] if above else Line(0, [])
    rows = [row for row in rows if row.cells != heading.cells]
    width = max(len(row.cells) for row in (heading, *rows))
    if width > MAX_COLUMNS:
        raise InputError(f"that table is too wide: the limit is {MAX_COLUMNS} columns")
    for number, cells in rows:
        if heading.number and number > heading.number:
            if is_heading(cells):
                raise InputError(
                    f"line {number} starts a table with other headings: give one table at a time"
                )
            if delimiter == "," and any(cells[len(heading.cells) :]):
                raise InputError(
                    f"line {number} has more cells than there are headings: put quotes round 12,50"
                )
    return Sheet(heading.cells + [""] * (width - len(heading.cells)), rows, heading.number)


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    return [one_line(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def sheets_of(data: bytes) -> dict[str, str]:
    """The text of each sheet of a workbook that has something in it, by name. A text file is one sheet."""
    try:
        return {"": decode(data)}
    except TextError:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in shown}
        except CalamineError:
            raise InputError(
                "this is neither text nor a workbook that can be opened: save it as CSV"
            ) from None
    texts = {}
    for name, sheet in sheets.items():
        if sheet.end:
            if (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_FILE_BYTES:
                raise InputError(f"the sheet {quoted(name)} is too large: it has cells far from the others")
            text = io.StringIO()
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
                map(_written, row) for row in rows
            )
            texts[name] = text.getvalue()
    return texts or {"": ""}


def chosen_sheet(sheets: Mapping[str, str], name: str | None = None) -> str:
    for each, text in sheets.items():
        if len(sheets) == 1 if name is None else name_key(each) == name_key(name):
            return text
    if "" in sheets:
        raise InputError("only a workbook has sheets")
    raise SheetQuestion("which sheet of that workbook is meant?", "sheet", choices=list(sheets))


def _written(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    number = f"{value:.6f}".rstrip("0").removesuffix(".")
    return number + "0" * (number[-4:-3] == ".")  # 1.125 could be taken for 1,125
